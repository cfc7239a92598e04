// Runs scenario files.
#include "sim/campaign/suite.h"

#include <sys/stat.h>

#include "sim/campaign/finding.h"
#include "sim/campaign/illustration.h"
#include "sim/campaign/publish.h"
#include "sim/campaign/scenario_files.h"
#include "sim/isolation/system.h"
#include "sim/recording/recording.h"
#include "sim/support/source_text.h"

enum {
    MAX_TIMELINES = 20 // keeps the report small when one bug fails every file
};

typedef struct suite {
    invocation *invocation;
    uint64_t first_seed, seeds;
    run_stats stats;
    text shown, warnings;
} suite;

void add_new_lines(record *owner, record_strings *list, const text *lines) {
    for (const char *line = text_string(lines); *line != '\0'; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        bool is_new = true;
        for (uint32_t i = 0; is_new && i < list->count; i++) {
            is_new = strlen(list->at[i]) != length || strncmp(list->at[i], line, length) != 0;
        }
        if (is_new) {
            const char *kept = record_printf(owner, "%.*s", (int)length, line);
            *RECORD_ADD(owner, *list) = kept;
        }
        line += length;
    }
}

// NULL if it is too long to show, or was a stream, which can't be read again.
static const char *text_of_file(record *owner, const char *path) {
    enum {
        MAX_SHOWN_BYTES = 100000
    };
    struct stat status;
    text bytes = {0};
    text error = {0};
    const char *kept = NULL;
    if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        source_read(&bytes, path, MAX_SHOWN_BYTES, &error)) {
        kept =
            record_keep(owner, text_string(&bytes) + source_mark_length(text_string(&bytes), bytes.length));
    }
    text_free(&bytes);
    text_free(&error);
    return kept;
}

static void add_failure(invocation *self, const subject *what, const run_result *result) {
    record *owner = &self->record;
    record_failure report = describe_failure(self, what, &what->scenario, result);
    report.file = report.scenario = what->path;
    report.reproducer = text_of_file(owner, what->path);
    if (owner->failures.count < MAX_TIMELINES) {
        report.timeline = safe_timeline(self, &what->scenario, &result->failure, 0);
        publish_page(self, &report, subject_stem(self, what, report.oracle));
    }
    *RECORD_ADD(owner, owner->failures) = report;
}

static void add_stale_known(invocation *self, const subject *what) {
    record *owner = &self->record;
    record_failure report = {
        .oracle = oracle_name(ORACLE_EXPECTATION),
        .signature = "expectation/known-passes",
        .message = record_printf(owner, "it is known to fail as %s, but passes: remove its `known` line",
                                 what->scenario.known_oracle),
        .count = 1,
        .steps = what->scenario.steps.count,
        .file = what->path,
        .scenario = what->path};
    *RECORD_ADD(owner, owner->failures) = report;
    owner->failed++;
}

static void run_once(suite *self, const subject *what, record_case *report, run_result *result) {
    record *owner = &self->invocation->record;
    isolated_job job = subject_job(self->invocation, what);
    text_clear(&self->shown);
    text_clear(&self->warnings);
    job.options.stats = &self->stats;
    job.options.shown = report->runs == 0 ? &self->shown : NULL;
    job.options.warnings = &self->warnings;
    job.check_determinism = report->runs == 0;
    run_job(self->invocation, &job, result);
    if (self->shown.length > 0) {
        report->shown = record_keep(owner, self->shown.bytes);
    }
    add_new_lines(owner, &report->warnings, &self->warnings);
}

static void run_case(suite *self, subject *what) {
    record *owner = &self->invocation->record;
    const char *known = what->scenario.known_oracle;
    record_case report = {.path = what->path};
    uint64_t started_us = clock_us(CLOCK_MONOTONIC);
    uint64_t own_seed = what->scenario.settings.seed;
    while (report.runs < self->seeds && report.status != RECORD_FAILED) {
        what->seed = self->first_seed + report.runs;
        what->scenario.settings.seed = own_seed + what->seed;
        run_result result;
        run_once(self, what, &report, &result);
        if (was_interrupted()) {
            break;
        }
        report.runs++;
        owner->digest += result.digest;
        if (result.failure.failed && known != NULL &&
            strcmp(known, oracle_name(result.failure.oracle)) == 0) {
            report.status = RECORD_KNOWN;
            report.reason = record_keep(owner, what->scenario.known_reason);
        } else if (result.failure.failed) {
            report.status = RECORD_FAILED;
            owner->failed++;
            add_failure(self->invocation, what, &result);
        }
    }
    if (known != NULL && report.status == RECORD_PASSED && report.runs == self->seeds) {
        report.status = RECORD_FAILED;
        add_stale_known(self->invocation, what);
    }
    report.elapsed_ms = (clock_us(CLOCK_MONOTONIC) - started_us) / 1000;
    owner->runs += report.runs;
    if (report.runs > 0) {
        *RECORD_ADD(owner, owner->cases) = report;
    }
}

bool run_suite(invocation *self, const record_strings *paths, uint64_t first_seed, uint64_t seeds) {
    subject *files = must_calloc(paths->count, sizeof *files);
    bool loaded = true;
    for (uint32_t i = 0; i < paths->count; i++) {
        files[i] = (subject){.kind = SUBJECT_SCENARIO, .path = paths->at[i]};
        loaded = load_scenario_file(&files[i].scenario, files[i].path) && loaded;
    }
    suite state = {.invocation = self, .first_seed = first_seed, .seeds = seeds};
    uint64_t started_us = clock_us(CLOCK_MONOTONIC);
    for (uint32_t i = 0; i < paths->count; i++) {
        if (loaded && !was_interrupted()) {
            run_case(&state, &files[i]);
        }
        subject_free(&files[i]);
    }
    self->record.elapsed_ms = (clock_us(CLOCK_MONOTONIC) - started_us) / 1000;
    record_stats(&self->record, &state.stats);
    text_free(&state.shown);
    text_free(&state.warnings);
    free(files);
    return loaded;
}
