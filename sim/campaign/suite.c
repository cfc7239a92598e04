// Runs scenario files.
#include "sim/campaign/suite.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/campaign/finding.h"
#include "sim/campaign/illustration.h"
#include "sim/campaign/pool.h"
#include "sim/campaign/publish.h"
#include "sim/campaign/recording/recording.h"
#include "sim/campaign/scenario_files.h"
#include "sim/language/source_text.h"
#include "sim/os/system.h"

enum {
    MAX_TIMELINES = 20 // keeps the report small when one bug fails every file
};

// Ticket N is seed N % seeds of file N / seeds. Outcomes are counted in that order, whoever ran them.
typedef struct suite {
    invocation *invocation;
    suite_options options;
    subject *files;
    uint64_t *own_seeds;
    pool *workers;
    text shown, warnings;
} suite;

// NULL if it is too long to show, or was a stream, which can't be read again.
static const char *text_of_file(record *owner, const char *path) {
    enum {
        MAX_SHOWN_BYTES = 100000
    };
    text bytes = {0};
    text error = {0};
    const char *kept = NULL;
    if (strcmp(path, "-") != 0 && kind_of_file(path) == FILE_REGULAR &&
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
        report.timeline = safe_timeline(self, &what->scenario, &result->failure, report.replay, 0);
        add_log(self, &what->scenario, &report);
        publish_page(self, &report, subject_stem(self, what, report.oracle));
    }
    *RECORD_ADD(owner, owner->failures) = report;
}

static void add_complaint(record *owner, const subject *what, const char *signature, const char *message,
                          uint64_t line) {
    record_failure report = {.oracle = oracle_name(ORACLE_EXPECTATION),
                             .signature = signature,
                             .message = message,
                             .count = 1,
                             .steps = what->scenario.steps.count,
                             .file = what->path,
                             .line = line,
                             .scenario = what->path};
    *RECORD_ADD(owner, owner->failures) = report;
    owner->failed++;
}

static void add_stale_known(record *owner, const subject *what) {
    add_complaint(owner, what, "expectation/known-passes",
                  record_printf(owner, "it is known to fail as %s, but passes: remove its `known` line",
                                what->scenario.known_oracle),
                  0);
}

// A warning is "PATH:LINE: message" or "PATH: message".
static void add_warning_as_failure(record *owner, const subject *what, const char *warning) {
    char *rest = NULL;
    bool has_place = strncmp(warning, what->path, strlen(what->path)) == 0;
    uint64_t line = has_place ? strtoull(warning + strlen(what->path) + 1, &rest, 10) : 0;
    add_complaint(owner, what, "expectation/warning", has_place ? rest + strspn(rest, ": ") : warning, line);
}

static subject *subject_of(suite *self, uint64_t ticket) {
    uint64_t file = ticket / self->options.seeds;
    subject *what = &self->files[file];
    what->seed = self->options.first_seed + ticket % self->options.seeds;
    what->scenario.settings.seed = self->own_seeds[file] + what->seed;
    return what;
}

// Each run has a process of its own, so that none can affect another. Fills `shown` and `warnings`.
static void run_for_text(suite *self, uint64_t ticket, bool is_repeat, ticket_outcome *outcome) {
    bool is_first = ticket % self->options.seeds == 0;
    uint64_t started_us = steady_clock_us();
    isolated_job job = subject_job(self->invocation, subject_of(self, ticket));
    text_clear(&self->shown);
    text_clear(&self->warnings);
    job.options.stats = &outcome->stats;
    job.options.shown = is_first ? &self->shown : NULL;
    job.options.warnings = &self->warnings;
    job.check_determinism = is_first && !is_repeat;
    run_job(self->invocation, &job, &outcome->result);
    outcome->elapsed_us = steady_clock_us() - started_us;
    if (self->shown.length + self->warnings.length > 0) {
        outcome->text_hash = XXH64(text_string(&self->warnings), self->warnings.length, 0) | 1;
    }
}

static void run_ticket(void *user, uint64_t ticket, ticket_outcome *outcome) {
    run_for_text(user, ticket, false, outcome);
}

// Text has no bound, so a worker only says that there is some, and the run is repeated for it.
static void fetch_text(suite *self, uint64_t ticket, record_case *report) {
    record *owner = &self->invocation->record;
    if (self->invocation->workers > 0) {
        run_for_text(self, ticket, true, &(ticket_outcome){0});
    }
    if (self->shown.length > 0) {
        report->shown = record_keep(owner, self->shown.bytes);
    }
    add_new_lines(owner, &report->warnings, &self->warnings);
}

// NULL if the command is stopping.
static const ticket_outcome *await_outcome(suite *self, uint64_t *ticket) {
    const ticket_outcome *outcome = NULL;
    while (outcome == NULL && !is_stopping()) {
        publish_unfinished_if_due(self->invocation);
        outcome = pool_next(self->workers, ticket);
    }
    return is_stopping() ? NULL : outcome;
}

static void run_case(suite *self, uint32_t file) {
    record *owner = &self->invocation->record;
    subject *what = &self->files[file];
    const char *known = what->scenario.known_oracle;
    record_case *report = RECORD_ADD(owner, owner->cases);
    *report = (record_case){.path = what->path, .status = RECORD_UNFINISHED};
    bool failed_as_known = false;
    uint64_t elapsed_us = 0;
    uint64_t text_hash = 0;
    while (report->runs < self->options.seeds && report->status != RECORD_FAILED) {
        uint64_t ticket = 0;
        const ticket_outcome *outcome = await_outcome(self, &ticket);
        if (outcome == NULL) {
            return;
        }
        if (outcome->text_hash != 0 && outcome->text_hash != text_hash) {
            text_hash = outcome->text_hash;
            fetch_text(self, ticket, report);
        }
        report->runs++;
        owner->runs++;
        owner->digest += outcome->result.digest;
        add_stats(&self->invocation->stats, &outcome->stats);
        elapsed_us += outcome->elapsed_us;
        report->elapsed_ms = elapsed_us / 1000;
        const failure *how = &outcome->result.failure;
        if (how->failed && known != NULL && strcmp(known, oracle_name(how->oracle)) == 0) {
            failed_as_known = true;
        } else if (how->failed) {
            report->status = RECORD_FAILED;
            owner->failed++;
            add_failure(self->invocation, subject_of(self, ticket), &outcome->result);
        }
    }
    if (report->status == RECORD_FAILED) {
        pool_skip_to(self->workers, (file + 1) * self->options.seeds);
    } else if (failed_as_known) {
        report->status = RECORD_KNOWN;
        report->reason = record_keep(owner, what->scenario.known_reason);
    } else if (known != NULL) {
        report->status = RECORD_FAILED;
        add_stale_known(owner, what);
    } else if (self->options.strict && report->warnings.count > 0) {
        report->status = RECORD_FAILED;
        add_warning_as_failure(owner, what, report->warnings.at[0]);
    } else {
        report->status = RECORD_PASSED;
    }
}

static void run_files(suite *self, uint32_t count) {
    // So many would take centuries anyway, and tickets can't wrap.
    self->options.seeds = self->options.seeds < INT64_MAX / count ? self->options.seeds : INT64_MAX / count;
    start_clock(self->invocation);
    self->workers = pool_create(&(pool_options){.workers = self->invocation->workers,
                                                .tickets = self->options.seeds * count,
                                                .hang_ms = self->invocation->hang_ms,
                                                .run = run_ticket,
                                                .user = self});
    for (uint32_t file = 0; file < count && !is_stopping(); file++) {
        run_case(self, file);
    }
    pool_destroy(self->workers);
    update_totals(self->invocation);
}

bool run_suite(invocation *self, const record_strings *paths, const suite_options *options) {
    suite state = {.invocation = self,
                   .options = *options,
                   .files = must_calloc(paths->count, sizeof *state.files),
                   .own_seeds = must_calloc(paths->count, sizeof *state.own_seeds)};
    bool loaded = true;
    for (uint32_t i = 0; i < paths->count && !is_stopping(); i++) {
        state.files[i] = (subject){.kind = SUBJECT_SCENARIO, .path = paths->at[i]};
        loaded = load_scenario_file(&state.files[i].scenario, paths->at[i]) && loaded;
        warn_if_found_in_game(&self->record, &state.files[i].scenario);
        state.own_seeds[i] = state.files[i].scenario.settings.seed;
    }
    if (loaded && paths->count > 0) {
        run_files(&state, paths->count);
    }
    for (uint32_t i = 0; i < paths->count; i++) {
        subject_free(&state.files[i]);
    }
    text_free(&state.shown);
    text_free(&state.warnings);
    free(state.files);
    free(state.own_seeds);
    return loaded;
}
