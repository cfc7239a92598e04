// `stashsim explore`.
#include "sim/campaign/exploration.h"
#include "sim/campaign/illustration.h"
#include "sim/campaign/publish.h"
#include "sim/campaign/scenario_files.h"
#include "sim/cli/commands.h"
#include "sim/language/words.h"
#include "sim/search/generator/verb_list.h"

enum {
    DEFAULT_TIME_MS = 60000
};

// All but those that --without or the game leaves out. Both lists have been checked by now.
static uint32_t fault_kinds_of(const invocation *self, const command_line *line) {
    const stashsim_game *game = runner_target(self->run)->game;
    const flag_value *lists = &line->flags[FLAG_WITHOUT];
    verb_set without = {0};
    text unused = {0};
    for (uint32_t i = 0; i < lists->texts.count; i++) {
        (void)read_verb_list(lists->texts.at[i], &without, &unused);
    }
    if (game != NULL && game->without != NULL) {
        (void)read_verb_list(game->without, &without, &unused);
    }
    text_free(&unused);
    uint32_t kinds = 0;
    for (uint32_t verb = 0; generator_verb_name(verb) != NULL; verb++) {
        for (fault_kind kind = FAULT_LOSE; kind <= FAULT_DELAY && !without.has[verb]; kind++) {
            kinds |= strcmp(generator_verb_name(verb), fault_words.at[kind]) == 0 ? 1U << kind : 0;
        }
    }
    return kinds;
}

int command_explore(invocation *self, const command_line *line) {
    const flag_value *flags = line->flags;
    subject what = {.kind = SUBJECT_SCENARIO, .path = line->operands[0]};
    int status = STATUS_BAD_USAGE;
    if (load_scenario_file(&what.scenario, what.path)) {
        warn_if_found_in_game(&self->record, &what.scenario);
        what.scenario.settings.seed += flags[FLAG_SEED].number;
        explore(self, &what,
                &(exploration_options){
                    .faults = flags[FLAG_FAULTS].given ? (uint32_t)flags[FLAG_FAULTS].number : 1,
                    .fault_kinds = fault_kinds_of(self, line),
                    .time_ms = flags[FLAG_TIME].given ? flags[FLAG_TIME].number : DEFAULT_TIME_MS});
        illustrate_reproducers(self);
        status = publish(self);
    }
    subject_free(&what);
    return status;
}
