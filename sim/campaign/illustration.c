// Runs failures again, for the timelines that reports show.
#include "sim/campaign/illustration.h"

#include "reports/timeline.h"
#include "sim/campaign/publish.h"
#include "sim/campaign/recording/recording.h"
#include "sim/language/language.h"

enum {
    TIMELINE_HANG_MS = 30000,
    LOG_LINES = 30
};

typedef struct timeline_job {
    invocation *invocation;
    const scenario *world;
    const failure *how;
    run_options options;
    timeline *recorded;
} timeline_job;

static void record_now(void *user) {
    timeline_job *job = user;
    invocation *self = job->invocation;
    const failure *how = job->how;
    job->options.position = isolation_position();
    job->recorded = is_death(how)
                        ? record_timeline_before(&self->record, self->run, job->world, how, job->options)
                        : record_timeline(&self->record, self->run, job->world, &job->options);
}

const timeline *safe_timeline(invocation *self, const scenario *world, const failure *how, const char *replay,
                              uint64_t until_tick) {
    if (is_death(how) && how->step == 0 && how->tick == 0) {
        return NULL;
    }
    // A rehearsal in a child shows that this process will survive it.
    timeline_job job = {self, world, how, {.until_tick = until_tick}, NULL};
    failure death;
    if (self->debug || isolate(record_now, &job, TIMELINE_HANG_MS, &death)) {
        record_now(&job);
        job.recorded->replay = replay;
        job.recorded->until_tick = until_tick;
    }
    return job.recorded;
}

#define LEAK_ADVICE \
    "Look for state that outlives `destroy`, such as a global or a cache, and for real clocks."

// A game in another process is one that has just started, so that no other run can have had a part.
static void run_alone(invocation *self, const scenario *world, record_failure *report, run_result *result) {
    const target_table *target = runner_target(self->run);
    isolated_job job = {
        .run = self->run, .world = world, .check_determinism = true, .hang_ms = self->hang_ms};
    if (target->start_afresh != NULL) {
        target->start_afresh();
    }
    isolated_run(&job, result);
    const char *log = target->fresh_log != NULL ? target->fresh_log() : "";
    result->failure.failed &= strcmp(oracle_name(result->failure.oracle), report->oracle) == 0;
    if (result->failure.failed && result->failure.oracle == ORACLE_DETERMINISM &&
        target->start_afresh != NULL) {
        report->detail = "Both runs were in one process. " LEAK_ADVICE;
    }
    if (result->failure.failed && log[0] != '\0') {
        report->log = record_keep(&self->record, last_lines(log, LOG_LINES));
    }
}

static const char leak_hint[] = "It does not fail alike in a game that has just started. " LEAK_ADVICE;

void add_log(invocation *self, const scenario *world, record_failure *report) {
    run_result result;
    if (runner_target(self->run)->start_afresh != NULL && !self->debug) {
        run_alone(self, world, report, &result);
        report->detail = result.failure.failed || is_stopping() ? report->detail : leak_hint;
    }
}

// False, with any words of the parser's in `error`, unless the reproducer fails as it did.
static bool illustrate(invocation *self, record_failure *report, text *error) {
    scenario parsed = {0};
    run_result result = {0};
    if (scenario_parse(&parsed, "reproducer", report->reproducer, strlen(report->reproducer), error)) {
        run_alone(self, &parsed, report, &result);
    }
    if (result.failure.failed) {
        report->file = report->scenario;
        report->line = result.failure.line;
        report->timeline = safe_timeline(self, &parsed, &result.failure, report->replay_reproducer, 0);
    }
    scenario_free(&parsed);
    return result.failure.failed;
}

static void publish_page_beside_reproducer(invocation *self, const record_failure *report) {
    if (report->scenario != NULL) {
        const char *name = file_name(report->scenario);
        int stem_length = (int)(strlen(name) - strlen(".scn"));
        publish_page(self, report, record_printf(&self->record, "%.*s", stem_length, name));
    }
}

void illustrate_reproducers(invocation *self) {
    for (uint32_t i = 0; i < self->record.failures.count; i++) {
        record_failure *report = &self->record.failures.at[i];
        text error = {0};
        if (report->reproducer != NULL && !illustrate(self, report, &error) && !is_stopping()) {
            report->detail =
                error.length == 0 && runner_target(self->run)->start_afresh != NULL
                    ? leak_hint
                    : record_printf(&self->record,
                                    "The reproducer did not fail alike when it was read back. %s",
                                    text_string(&error));
        }
        text_free(&error);
        publish_page_beside_reproducer(self, report);
    }
}

void illustrate_merged_reproducers(invocation *self) {
    text unwanted = {0};
    for (uint32_t i = 0; i < self->record.failures.count; i++) {
        record_failure *report = &self->record.failures.at[i];
        if (report->reproducer != NULL && illustrate(self, report, &unwanted)) {
            publish_page_beside_reproducer(self, report);
        }
    }
    text_free(&unwanted);
}
