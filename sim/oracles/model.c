// model: results and state equal those of the reference model.
//
// The model runs first, since what it changes must be observed, but speaks last: where another oracle fails
// too, that one says better what went wrong.
#include "sim/oracles/model/model.h"
#include "sim/engine/oracle.h"
#include "sim/oracles/numbering.h"

typedef struct model_check {
    model *model;
    bool differs;
    bool adopts; // the command in hand
    model_difference difference;
} model_check;

static void reset(void *state, const run_facts *facts) {
    model_check *self = state;
    *self = (model_check){.model = self->model != NULL ? self->model : model_create()};
    model_reset(self->model, facts->world, numbering_of(facts));
    model_expect_questions(self->model);
}

static void release(void *state) {
    model_destroy(((model_check *)state)->model);
}

static bool rules_define(const stashsim_command *command) {
    const verb_info *verb = verb_in(command);
    if (verb->effect == RESTORES_HOLDER && verb_takes(verb, ARG_SAVED_BYTES)) {
        return command->who != STASHSIM_SERVER; // who is refused outright
    }
    return !is_of_game(verb) && command->trait < TRAIT_FIRST_GAME;
}

static void report_difference(model_check *self, const run_facts *facts, uint16_t player) {
    const model_difference *found = &self->difference;
    if (self->differs) {
        report_failure(facts, ORACLE_MODEL, found->check, (failure_subject){player, found->holder, 0}, "%s",
                       found->message);
    }
}

static void begin(void *state, const run_facts *facts, const stashsim_command *command, command_origin origin,
                  uint32_t depth, bool is_outermost) {
    (void)facts, (void)is_outermost;
    model_check *self = state;
    self->differs = self->differs || !model_begin(self->model, command, origin, depth, &self->difference);
}

static void run_model(void *state, const run_facts *facts, const transaction *done) {
    model_check *self = state;
    if (self->differs) {
        return;
    }
    self->adopts = !rules_define(&done->command) || model_is_overruled(self->model);
    if (self->adopts) {
        model_skip(self->model, &done->outcome);
        look_at_holder(facts, done->command.holder, done->took_effect);
        return;
    }
    self->differs = !model_handled(self->model, &done->command, &done->outcome, &self->difference);
    const id_set *ids;
    for (uint16_t holder; !self->differs && (ids = model_next_changed(self->model, &holder)) != NULL;) {
        look_at_row(facts, holder, id_set_is_all(ids) ? EVERY_ID : 0, true);
        for (uint32_t i = 0; !id_set_is_all(ids) && i < ids->count; i++) {
            look_at_row(facts, holder, ids->at[i], true);
        }
    }
}

static void follow_players(model_check *self, const run_facts *facts) {
    for (uint16_t player = 1; player <= facts->player_count && !self->differs; player++) {
        const stashsim_player_view *view = &facts->players.at[player].view;
        if (model_is_killing(self->model, player)) {
            continue;
        }
        if (self->adopts) {
            model_adopt_player(self->model, player, view);
        } else {
            self->differs = !model_compare_player(self->model, player, view, &self->difference);
            report_difference(self, facts, player);
        }
    }
}

static void compare(void *state, const run_facts *facts, const transaction *done) {
    model_check *self = state;
    model_source source = {&facts->target, facts->instance, STASHSIM_SERVER};
    for (uint32_t i = 0; i < done->observed.count && !self->differs; i++) {
        uint16_t holder = done->observed.at[i];
        if (!facts->holders.at[holder].reported) {
            continue;
        }
        if (!self->adopts) {
            self->differs = !model_compare(self->model, holder, server_view(facts, holder),
                                           &facts->holders.at[holder].due.ids, &source, &self->difference);
        } else {
            model_adopt(self->model, holder, server_view(facts, holder), &source);
        }
    }
    report_difference(self, facts, done->command.who);
    if (self->adopts) {
        model_link_adopted(self->model);
    }
    follow_players(self, facts);
    self->adopts = false;
}

static void rest(void *state, const run_facts *facts) {
    model_check *self = state;
    self->differs = self->differs || !model_rests(self->model, &self->difference) ||
                    !model_compare_consents(self->model,
                                            &(model_source){&facts->target, facts->instance, STASHSIM_SERVER},
                                            &self->difference);
    report_difference(self, facts, 0);
}

static void end_tick(void *state, const run_facts *facts) {
    model_check *self = state;
    self->differs = self->differs || !model_tick_ends(self->model, &self->difference);
    report_difference(self, facts, 0);
}

static void begin_tick(void *state, const run_facts *facts) {
    model_tick_begins(((model_check *)state)->model, facts->now);
}

static void note_question(void *state, const run_facts *facts, const hook_question *question) {
    (void)facts;
    model_asked(((model_check *)state)->model, question);
}

static void overrule(void *state, const run_facts *facts) {
    (void)facts;
    model_overrule(((model_check *)state)->model);
}

static void follow_hooks(void *state, const run_facts *facts, const step *source) {
    (void)facts;
    if (source->kind == STEP_UNHOOK) {
        model_unhook(((model_check *)state)->model, source->hook.holder);
    } else if (source->hook.veto) {
        model_arm_veto(((model_check *)state)->model, &source->hook);
    }
}

const oracle_def model_oracle = {.needs = HONOURS_EVERY_RULE | REPORTS_NESTING | REPORTS_CONNECTIONS |
                                          SHOWS_DETAILS,
                                 .state_size = sizeof(model_check),
                                 .free = release,
                                 .on = {.reset = reset,
                                        .begun = begin,
                                        .asked = note_question,
                                        .overruled = overrule,
                                        .handled = run_model,
                                        .transaction = compare,
                                        .server_returned = rest,
                                        .tick_begins = begin_tick,
                                        .tick_ends = end_tick,
                                        .hooks_changed = follow_hooks}};
