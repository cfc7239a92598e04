// `stashsim check-target`.
#include <stdio.h>

#include "reports/escape.h"
#include "sim/campaign/examination/examination.h"
#include "sim/campaign/illustration.h"
#include "sim/campaign/publish.h"
#include "sim/cli/commands.h"
#include "sim/cli/setup.h"
#include "sim/support/give_up.h"
#include "sim/targets/library/install.h"

static void print_oracles(const char *heading, uint32_t oracles) {
    (void)printf("%-8s", heading);
    for (uint32_t oracle = 0; oracle < ORACLE_COUNT; oracle++) {
        if (oracles >> oracle & 1) {
            (void)printf(" %s", oracle_name((oracle_id)oracle));
        }
    }
    (void)putchar('\n');
}

static void print_lines(const char *heading, const record_strings *lines) {
    for (uint32_t i = 0; i < lines->count; i++) {
        (void)printf("%-8s %s\n", heading, lines->at[i]);
    }
}

static void print_advice(const invocation *self, const stashsim_target *target) {
    print_oracles("oracles", ~runner_skipped_oracles(self->run));
    print_oracles("skipped", runner_skipped_oracles(self->run));
    for (uint32_t i = 0; i < self->record.known.count; i++) {
        (void)printf("known    %s: %s\n", self->record.known.at[i].signature,
                     self->record.known.at[i].reason);
    }
    print_lines("warning", &self->record.warnings);
    print_lines("unchecked", &self->record.unchecked);
    if (target->tick != NULL && target->idle == NULL) {
        (void)puts("hint     runs are faster if the adapter has `idle`, which says that a link has nothing "
                   "left to send");
    }
    if (target->tick != NULL && target->wake == NULL) {
        (void)puts(
            "hint     runs are faster if the adapter has `wake`, which names the next tick that has work");
    }
}

static int examine(invocation *self, examiner *state) {
    const flaw *first = &state->first;
    for (size_t i = 0; i < EXAMINATION_COUNT && first->topic[0] == '\0'; i++) {
        examinations[i].run(state);
        if (first_mishap() != NULL) {
            give_up(first_mishap());
        }
        if (was_interrupted()) {
            return STATUS_INTERRUPTED;
        }
        (void)printf("%-8s %s\n", first->topic[0] == '\0' ? "ok" : "wrong", examinations[i].name);
    }
    if (first->topic[0] == '\0') {
        print_advice(self, installed_target()->library);
        (void)printf("PASSED   the adapter of '%s' is ready for `fuzz`\n", installed_target()->name);
        return STATUS_HELD;
    }
    if (self->record.failures.count > 0) {
        self->record.failed = 1;
        illustrate_reproducers(self);
        (void)publish(self);
    }
    (void)printf("FAILED   %s: ", first->topic);
    write_escaped(stdout, first->message, ESCAPE_LINE);
    (void)puts(has_suffix(first->message, ".") ? "" : ".");
    return STATUS_FAILED;
}

int command_check_target(invocation *self, const command_line *line) {
    const stashsim_game *game = installed_target()->game;
    if (game == NULL || game->target == NULL) {
        return complain(game == NULL
                            ? "`check-target` needs --game LIB.so, --exec COMMAND or --listen PORT"
                            : "this game has no `target` to check: it runs on libstash, so just `fuzz` it");
    }
    command_line brief = *line; // as a flag, so that a replay command has it
    brief.flags[FLAG_ACTIONS] = (flag_value){.given = true, .text = "80", .number = 80};
    self->record.command = "check-target";
    setup inputs = {.spares_output = !line->flags[FLAG_OUT].given};
    const char *known = line->flags[FLAG_KNOWN].text;
    examiner *state = shared_alloc(sizeof *state);
    state->triage.invocation = self;
    state->world = line->flags[FLAG_WORLD].given ? &inputs.world : installed_target()->world;
    bool ready = setup_begin(&inputs, self, &brief) &&
                 (known == NULL || known_load(&state->triage.known, self, known));
    int status = ready ? examine(self, state) : STATUS_BAD_USAGE;
    triage_free(&state->triage);
    shared_free(state, sizeof *state);
    setup_end(&inputs, self);
    return status;
}
