// Takes a failing run to a saved, shrunk reproducer.
#include "sim/campaign/finding.h"

#include <inttypes.h>

#include "sim/campaign/cause.h"
#include "sim/campaign/harm.h"
#include "sim/campaign/recording/recording.h"
#include "sim/campaign/scenario_files.h"
#include "sim/campaign/trigger.h"
#include "sim/language/language.h"
#include "sim/search/shrinker/shrinker.h"

enum {
    MOST_REPRODUCERS = 4 // a wrong guess, a wrong result, some harm, a dupe
};

typedef struct shrinking {
    invocation *invocation;
    finding *found;
    const shortcut *early;
} shrinking;

record_failure describe_failure(invocation *self, const subject *what, const scenario *world,
                                const run_result *result) {
    record *owner = &self->record;
    record_failure report = record_failure_of(owner, world, &result->failure);
    if (what->kind == SUBJECT_SEED || what->seed != 0) {
        report.seed = record_printf(owner, "%" PRIu64, what->seed);
    }
    report.cause = report.signature;
    report.replay = replay_command(self, what, result);
    return report;
}

static const char *origin_mark(const invocation *self) {
    return runner_target(self->run)->game != NULL ? FOUND_IN_A_GAME : "";
}

void print_transcript(text *out, const invocation *self, const subject *what, const scenario *transcript) {
    text comment = {0};
    scenario shown = *transcript;
    if (what->kind == SUBJECT_SEED) {
        text_printf(&comment, "The whole run of seed %" PRIu64, what->seed);
    } else {
        text_put(&comment, "The whole run of a fuzzer's input");
    }
    if (self->record.stopped_at > 0) {
        text_printf(&comment, " as far as tick %" PRIu64, self->record.stopped_at);
    }
    text_printf(&comment, ", at revision %s%s.", self->record.revision, origin_mark(self));
    shown.comment = what->kind == SUBJECT_SCENARIO ? transcript->comment : comment.bytes;
    scenario_print(out, &shown);
    text_free(&comment);
}

static bool stop_on_interrupt(void *user) {
    (void)user;
    return is_stopping();
}

static void save_best_so_far(void *user, const scenario *best, const failure *how) {
    (void)how;
    shrinking *state = user;
    output *out = &state->invocation->output;
    finding *found = state->found;
    if (out->failed) {
        return;
    }
    text printed = {0};
    scenario_print(&printed, best);
    if (found->unfinished == NULL) {
        const char *path = output_keep(out, found->stem, ".unfinished.scn", text_string(&printed));
        bool ours = out->made.count > 0 && out->made.at[out->made.count - 1] == path;
        found->unfinished = ours ? path : NULL;
    } else {
        out->failed = !write_file(found->unfinished, printed.bytes, printed.length);
    }
    text_free(&printed);
}

static const char *explain_ending(shrink_ending ending) {
    if (ending == SHRINK_FINISHED) {
        return NULL;
    }
    if (ending == SHRINK_STOPPED || is_stopping()) {
        return "Shrinking was interrupted. `stashsim shrink` on the reproducer goes on from here.";
    }
    if (ending == SHRINK_OUT_OF_BUDGET) {
        return "Shrinking reached the limit of its effort. `stashsim shrink` on the reproducer may get "
               "further.";
    }
    return "This was not shrunk, as it did not fail alike again. Look for state that outlives a run.";
}

static bool takes_shortcut(void *user, const scenario *best, const failure *how) {
    shrinking *state = user;
    state->found->was_cut_short =
        state->early != NULL && state->early->is_enough(state->early->user, best, how);
    return state->found->was_cut_short;
}

static const char *print_reproducer(invocation *self, const scenario *source) {
    record *owner = &self->record;
    scenario shown = *source;
    if (shown.comment != NULL && strstr(shown.comment, FOUND_IN_A_GAME) == NULL) {
        shown.comment = record_printf(owner, "%s%s", shown.comment, origin_mark(self));
    }
    text printed = {0};
    scenario_print(&printed, &shown);
    const char *kept = record_keep(owner, text_string(&printed));
    text_free(&printed);
    return kept;
}

static finding shrink_until(invocation *self, const subject *what, const scenario *whole,
                            const run_result *result, const shortcut *early) {
    record *owner = &self->record;
    finding found = {.stem = subject_stem(self, what, oracle_name(result->failure.oracle))};
    const char *whole_run = what->path;
    if (what->kind != SUBJECT_SCENARIO) {
        text printed = {0};
        print_transcript(&printed, self, what, whole);
        whole_run = output_keep(&self->output, found.stem, ".whole.scn", text_string(&printed));
        text_free(&printed);
    }

    shrinking state = {self, &found, early};
    shrink_options options = {.like = self->run,
                              .hang_ms = self->hang_ms,
                              .should_stop = stop_on_interrupt,
                              .improved = save_best_so_far,
                              .is_enough = takes_shortcut,
                              .user = &state};
    shrunk_failure chain[MOST_REPRODUCERS] = {{.how = result->failure}}; // each borrows from those before it
    shrunk_failure *best = chain;
    shrink_ending ending = SHRINK_FINISHED;
    if (result->failure.oracle == ORACLE_EXPECTATION) {
        scenario_copy(&best->scenario, whole); // without its steps, any expectation is wrong
    } else {
        ending = shrink(whole, &options, &best->scenario, &best->how);
    }
    best->cause = cause_of_reproducer(self, &best->scenario, &best->how);
    found.first_cause = best->cause;
    found.symptom = name_cause(owner, &best->how, verbs_of_scenario(&best->scenario), 0);
    options.improved = NULL;
    if (early != NULL && !found.was_cut_short) {
        found.was_cut_short = early->is_excused(early->user, &best->scenario, &best->how);
    }
    while (ending == SHRINK_FINISHED && !found.was_cut_short && best < chain + MOST_REPRODUCERS - 1 &&
           find_better_reproducer(self, &options, best, best + 1)) {
        best++;
    }

    run_result shrunk = *result;
    shrunk.failure = found.how = best->how;
    found.report = describe_failure(self, what, &best->scenario, &shrunk);
    found.report.file = NULL; // until it is saved and run
    found.report.line = 0;
    found.report.whole_run = whole_run;
    found.report.detail = explain_ending(ending);
    found.report.reproducer = print_reproducer(self, &best->scenario);
    found.report.cause = best->cause;
    found.stem = subject_stem(self, what, oracle_name(best->how.oracle));
    for (size_t i = 0; i < COUNT_OF(chain); i++) {
        scenario_free(&chain[i].scenario);
    }
    return found;
}

finding shrink_finding(invocation *self, const subject *what, const scenario *whole,
                       const run_result *result) {
    return shrink_until(self, what, whole, result, NULL);
}

// A hang has been waited out once already, so a short wait will do if it ends at the same place.
static void run_again(isolated_job job, const failure *seen, run_result *again) {
    if (seen->oracle == ORACLE_HANG) {
        isolated_job brief = job;
        brief.hang_ms = short_hang_ms(job.hang_ms);
        isolated_run(&brief, again);
        const failure *how = &again->failure;
        if (same_signature(how, seen) && how->step == seen->step && how->tick == seen->tick &&
            strcmp(how->check, seen->check) == 0) {
            return;
        }
    }
    isolated_run(&job, again);
}

finding investigate_seed(invocation *self, uint64_t seed, const run_result *seen, const shortcut *early) {
    subject what = {.kind = SUBJECT_SEED, .seed = seed};
    scenario whole = {0};
    isolated_job job = subject_job(self, &what);
    job.options.transcript = &whole;
    job.options.trap = false;
    run_result again;
    run_again(job, &seen->failure, &again);

    finding found = {0};
    bool killed = first_mishap() != NULL ||
                  (again.failure.oracle == ORACLE_CRASH && strcmp(again.failure.check, CHECK_KILLED) == 0);
    if (again.failure.failed && !killed) {
        found = shrink_until(self, &what, &whole, &again, early);
    } else {
        found.report = describe_failure(self, &what, job.world, seen);
        found.report.steps = whole.steps.count;
        found.symptom = found.report.cause;
        text printed = {0};
        print_transcript(&printed, self, &what, &whole);
        if (!killed) {
            const char *stem = subject_stem(self, &what, found.report.oracle);
            found.report.whole_run = output_keep(&self->output, stem, ".whole.scn", text_string(&printed));
            found.report.detail = "The seed holds when it runs alone. Look for state that outlives a run, or "
                                  "memory that is read before it is written.";
        }
        text_free(&printed);
    }
    scenario_free(&whole);
    return found;
}

void save_finding(invocation *self, finding *found) {
    record_failure *report = &found->report;
    if (report->reproducer != NULL) {
        report->scenario = output_keep(&self->output, found->stem, ".scn", report->reproducer);
    }
    if (report->scenario != NULL) {
        output_discard(&self->output, found->unfinished);
        subject saved = {.kind = SUBJECT_SCENARIO, .path = report->scenario};
        report->replay_reproducer = replay_command(self, &saved, &(run_result){0});
    } else if (report->reproducer != NULL) {
        (void)complain("this reproducer could not be saved:\n%s", report->reproducer);
    }
}

void discard_finding(invocation *self, finding *found) {
    output_discard(&self->output, found->unfinished);
    output_discard(&self->output, found->report.whole_run);
}
