// Warns of steps that test nothing, so that a scenario can't pass by mistake. A `->` that states what
// happens shows that it is meant.
#include <stdarg.h>
#include <stdio.h>

#include "sim/engine/state.h"
#include "sim/engine/wording.h"
#include "sim/language/language.h"
#include "sim/language/words.h"

enum {
    MOST_FUTILE_STEPS = 10 // that get a warning each
};

void add_warning(runner *run, uint32_t line, const char *format, ...) {
    text *out = run->options.warnings;
    if (out == NULL) {
        return;
    }
    char message[600];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *path = run->facts.world->path;
    if (line != 0) {
        text_printf(out, "%s%s%u: ", path != NULL ? path : "line", path != NULL ? ":" : " ", line);
    } else if (path != NULL) {
        text_printf(out, "%s: ", path);
    }
    text_put(out, message);
    text_put(out, "\n");
}

static bool wants_warnings(const runner *run) {
    return run->options.warnings != NULL && !is_over(run);
}

// A run that was saved without its results has hundreds, which would bury every other warning.
static bool tells_of_futile_step(runner *run) {
    return run->options.warnings != NULL && run->futile_steps++ < MOST_FUTILE_STEPS;
}

void warn_if_no_stack(runner *run, const step *source, const stashsim_command *command) {
    bool names_no_inventory =
        (command->holder == STASHSIM_NOWHERE && source->command.holder != STASHSIM_NOWHERE) ||
        (command->target == STASHSIM_NOWHERE && source->command.target != STASHSIM_NOWHERE);
    bool names_no_stack = source->stack.by_cell && command->stack == 0 && command->who != STASHSIM_SERVER;
    bool is_meant = source->verdict.checked && source->verdict.result != STASHSIM_SUCCESS;
    if (!(names_no_inventory || names_no_stack) || is_meant || !tells_of_futile_step(run)) {
        return;
    }
    if (names_no_inventory) {
        add_warning(run, source->line, "%s sees no container there, so this names no inventory%s",
                    player_words(&run->facts, command->who),
                    command->who != STASHSIM_SERVER ? "; is a `settle` missing?" : "");
    } else {
        add_warning(run, source->line,
                    "this player sees no stack at %d,%d, so the request names none; is a `settle` missing?",
                    (int)source->stack.x, (int)source->stack.y);
    }
}

void warn_if_refused(runner *run, const sent_request *asked, const stashsim_outcome *outcome) {
    const stashsim_command *command = &asked->command;
    bool is_meant =
        asked->verdict.checked || (command->flags & (STASHSIM_TORN | STASHSIM_FAILED | STASHSIM_DRY)) != 0;
    bool is_race = command->who != STASHSIM_SERVER && outcome->result != STASHSIM_NOT_CONNECTED;
    // The last step sets nothing up, and a reproducer's is often one that should be refused.
    is_meant |= command->who == STASHSIM_SERVER && asked->cause.index + 1 == run->facts.world->steps.count &&
                !run->options.more_follows && outcome->result != STASHSIM_INVALID_TARGET;
    // An import has warnings of its own.
    if (outcome->result != STASHSIM_SUCCESS && !is_meant && !is_race &&
        !verb_takes(verb_in(command), ARG_SAVED_BYTES) && tells_of_futile_step(run)) {
        add_warning(run, asked->cause.line, "this step gave %s; if that is meant, end it with `-> %s`",
                    verdict_words(outcome->result), verdict_words(outcome->result));
    }
}

void warn_of_unsent_requests(runner *run, uint16_t player) {
    const player_facts *state = &run->facts.players.at[player];
    const connection_facts *current = &state->connection;
    for (uint32_t i = (uint32_t)later(current->left_client, current->forgotten);
         wants_warnings(run) && i < current->submitted; i++) {
        const sent_request *unsent = request_at(state, i);
        if (!unsent->expects_only_sending && tells_of_futile_step(run)) {
            add_warning(
                run, unsent->cause.line,
                "this request never leaves the client, whose connection ends first; put `tick` after it");
        }
    }
}

static bool is_about(const expectation *wanted, const stashsim_command *command) {
    if (wanted->kind == EXPECT_WINDOW || wanted->kind == EXPECT_BUSY) {
        return wanted->item == command->who && verb_in(command)->speaker == BY_PLAYER;
    }
    return wanted->kind == EXPECT_TOTAL || wanted->holder == command->holder ||
           (wanted->holder == command->target && command->target != STASHSIM_GROUND) ||
           (wanted->holder == STASHSIM_GROUND && (verb_in(command)->ground & MAY_GAIN) != 0);
}

static bool is_held_up(const runner *run, uint16_t player) {
    return link_is_blocked(&run->links.players.at[player]) ||
           later(run->clocks.at[player].stalled_until, run->clocks.at[STASHSIM_SERVER].stalled_until) >
               run->facts.now;
}

// A request that could change what is expected, and that nothing but time holds up. NULL if there is none.
static const sent_request *find_request_on_its_way(const runner *run, const step *expect) {
    const run_facts *facts = &run->facts;
    for (uint16_t player = 1; oracle_runs(run, ORACLE_DELIVERY) && player <= facts->player_count; player++) {
        const player_facts *state = &facts->players.at[player];
        const connection_facts *current = &state->connection;
        bool shows_guesses = facts->predicts && expect->player == player;
        for (uint32_t i = (uint32_t)later(current->handled, current->forgotten);
             !shows_guesses && !is_held_up(run, player) && i < current->submitted; i++) {
            const sent_request *waiting = request_at(state, i);
            if (!waiting->verdict.checked && !waiting->expects_only_sending &&
                is_about(&expect->expect, &waiting->command)) {
                return waiting;
            }
        }
    }
    return NULL;
}

static bool lies_outside(const stashsim_view *view, const expectation *wanted) {
    return view->width > 0 &&
           (wanted->x < 0 || wanted->y < 0 || wanted->x >= view->width || wanted->y >= view->height);
}

void warn_if_expectation_is_idle(runner *run, const step *expect) {
    run_facts *facts = &run->facts;
    step resolved = *expect;
    const expectation *wanted = &resolved.expect;
    resolved.expect.holder = resolve_holder(facts, expect->player, wanted->holder);
    if (!wants_warnings(run) || wanted->kind == EXPECT_REACHED || wanted->kind == EXPECT_CONNECTED ||
        wanted->holder == STASHSIM_NOWHERE) {
        return;
    }
    const char *name = holder_words(facts, wanted->holder);
    const stashsim_view *held = server_view(facts, wanted->holder);
    const player_facts *viewer = &facts->players.at[expect->player];
    bool on_client = expect->player != STASHSIM_SERVER && !viewer->is_host;
    const sent_request *waiting = find_request_on_its_way(run, &resolved);
    if ((wanted->kind == EXPECT_WINDOW || wanted->kind == EXPECT_BUSY) &&
        facts->target.observe_player == NULL) {
        add_warning(run, expect->line, "the target has no `observe_player`, so this tests nothing");
    } else if (is_container(facts, wanted->holder) && container_key(facts, wanted->holder) == 0) {
        add_warning(run, expect->line, "no add has made %s, so this can't fail", name);
    } else if (!on_client && wanted->holder != STASHSIM_GROUND && !held->present &&
               wanted->kind != EXPECT_GONE) {
        add_warning(run, expect->line,
                    "%s doesn't exist here, so this can't fail; to say so, write `expect %s gone`", name,
                    name);
    } else if (on_client && !viewer->has_client) {
        add_warning(run, expect->line, "%s has no client here and sees nothing, so this can't fail",
                    player_words(facts, expect->player));
    } else if (wanted->kind == EXPECT_FREE_CELL && lies_outside(held, wanted)) {
        add_warning(run, expect->line, "%s has no such cell, so this can't fail", name);
    } else if (waiting != NULL) {
        add_warning(run, expect->line,
                    "the request on line %u hasn't reached the server yet; is a `settle` missing?",
                    waiting->cause.line);
    } else if (on_client && !is_held_up(run, expect->player) &&
               facts->holders.at[wanted->holder].changed_at > facts->replicated_moment) {
        add_warning(run, expect->line,
                    "no time has passed since %s changed on the server; is a `settle` missing?", name);
    }
}

void warn_if_hook_is_idle(runner *run, const armed_hook *armed) {
    if (!armed->fired && wants_warnings(run)) {
        add_warning(run, armed->step.line, "this hook never fired: %s had no such `%s`",
                    holder_words(&run->facts, armed->step.hook.holder),
                    moment_words.at[armed->step.hook.moment]);
    }
}

void warn_if_block_is_idle(runner *run, player_link *link, link_block *block, const char *word) {
    if (block->line != 0 && block->packets_before == link->packets_blocked) {
        add_warning(run, block->line, "this `%s` caught no packet; does time pass before it ends?", word);
    }
    block->line = 0;
}

void warn_of_idle_faults(runner *run, player_link *link) {
    if (run->options.more_follows) {
        return;
    }
    warn_if_block_is_idle(run, link, &link->hold, "hold");
    warn_if_block_is_idle(run, link, &link->cut, "cut");
    for (way direction = 0; direction < WAY_COUNT; direction++) {
        const lane *path = &link->lanes[direction];
        for (uint32_t i = 0; i < path->faults.count; i++) {
            if (!path->faults.at[i].fired) {
                add_warning(run, path->faults.at[i].line, "this `%s` never fired: no packet matched it",
                            fault_words.at[path->faults.at[i].fault.kind]);
            }
        }
    }
}

void warn_at_end(runner *run) {
    if (run->options.more_follows) {
        return;
    }
    for (uint32_t i = 0; i < run->hooks.count; i++) {
        warn_if_hook_is_idle(run, &run->hooks.at[i]);
    }
    warn_of_idle_fault_points(run);
    if (run->step.index == 0 && wants_warnings(run)) {
        add_warning(run, 0, "this scenario has no steps");
    }
}

void warn_of_untold_steps(runner *run) {
    if (run->futile_steps > MOST_FUTILE_STEPS) {
        add_warning(
            run, 0,
            "of %u steps that are refused, name nothing or are never sent, only the first %d are listed",
            run->futile_steps, MOST_FUTILE_STEPS);
    }
}
