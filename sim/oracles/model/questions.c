#include "sim/oracles/model/questions.h"

#include <inttypes.h>

#include "sim/language/words.h"
#include "sim/oracles/model/difference.h"
#include "sim/oracles/model/holder.h"
#include "sim/oracles/model/verbs.h"

bool model_vetoed(const model *self, stashsim_hook moment, const model_holder *holder, uint32_t item) {
    for (uint32_t i = 0; i < self->vetoes.count && !self->guessing; i++) {
        const hook *veto = &self->vetoes.at[i];
        if (veto->moment == moment && model_inventory(self, veto->holder) == holder &&
            (veto->item == 0 || veto->item == item)) {
            return true;
        }
    }
    return false;
}

static hook_question asked_by(const stashsim_command *command) {
    return (hook_question){.player = command->verb == STASHSIM_FINISH ? command->player : command->who,
                           .dry = command_has(command, STASHSIM_DRY)};
}

void model_expect_questions(model *self) {
    self->hears_questions = true;
}

void model_asked(model *self, const hook_question *question) {
    if (self->open.count == 0) {
        return;
    }
    // The rules don't say how often these two are asked, so all that is compared is who asks, and how.
    hook_question due = asked_by(&self->open.at[self->open.count - 1].command);
    bool is_loose = question->moment == STASHSIM_HOOK_ACCESS || question->moment == STASHSIM_HOOK_FIRE;
    if (!is_loose || question->player != due.player || question->dry != due.dry) {
        *ARRAY_ADD(self->questions) = (model_question){*question, .by_target = true};
    }
}

static void note_due(model *self, const open_command *open, const hook_question *due) {
    bool is_known = false;
    for (uint32_t i = open->first_question; i < self->questions.count; i++) {
        if (memcmp(&self->questions.at[i].told, due, sizeof *due) == 0) {
            is_known = self->questions.at[i].by_rules = true;
        }
    }
    if (!is_known) {
        *ARRAY_ADD(self->questions) = (model_question){*due, .by_rules = true};
    }
}

bool model_hook_refuses(model *self, stashsim_hook moment, const model_holder *holder,
                        const model_stack *units, int32_t count) {
    if (self->hears_questions && self->open.count > 0) {
        const open_command *open = &self->open.at[self->open.count - 1];
        hook_question due = asked_by(&open->command);
        due.moment = moment;
        due.holder = model_number_of(self, holder);
        due.item = units->item;
        due.stack = units->id;
        due.count = count;
        note_due(self, open, &due);
    }
    return self->vetoes.count > 0 && model_vetoed(self, moment, holder, units->item);
}

static void print_question(const model *self, text *out, const hook_question *question) {
    if (question == NULL) {
        text_put(out, "nothing more");
        return;
    }
    const scenario *world = self->world;
    text_printf(out, "`%s` about %" PRId32 " %s of stack %" PRIu32 " for %s%s",
                moment_words.at[question->moment], question->count,
                question->item > 0 && question->item < world->items.count
                    ? world->items.at[question->item].name
                    : "units",
                question->stack,
                question->player > 0 && question->player < world->players.count
                    ? world->players.at[question->player].name
                    : "the server",
                question->dry ? ", as a dry run" : "");
}

bool model_compare_questions(model *self, const open_command *open, model_difference *difference) {
    const hook_question *due = NULL;
    const hook_question *found = NULL;
    for (uint32_t i = self->questions.count; i-- > open->first_question;) {
        const model_question *each = &self->questions.at[i];
        due = each->by_target ? due : &each->told;
        found = each->by_rules ? found : &each->told;
    }
    if ((due == NULL && found == NULL) ||
        (self->accepted != open->accepted_before && !model_is_compound(open->command.verb))) {
        return true;
    }
    text *out = model_about_command(self, &open->command);
    text_put(out, "by the rules it asks hooks ");
    print_question(self, out, due);
    text_put(out, ", but it asked ");
    print_question(self, out, found);
    return model_differs(self, "question", (uint16_t)(due != NULL ? due : found)->holder, "", difference);
}
