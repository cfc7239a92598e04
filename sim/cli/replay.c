// `stashsim replay` and `stashsim shrink`: the commands that are about one run.
#include <inttypes.h>

#include "sim/campaign/finding.h"
#include "sim/campaign/illustration.h"
#include "sim/campaign/publish.h"
#include "sim/campaign/recording/recording.h"
#include "sim/campaign/scenario_files.h"
#include "sim/cli/commands.h"
#include "sim/cli/operand.h"
#include "sim/cli/origin.h"
#include "sim/os/system.h"

typedef struct single_run {
    subject what;
    scenario transcript;
    run_result result;
    text shown;
} single_run;

// A scenario is its own transcript, and has line numbers.
static const scenario *steps_of(const single_run *run) {
    return run->what.kind == SUBJECT_SCENARIO ? &run->what.scenario : &run->transcript;
}

static void free_single_run(single_run *run) {
    scenario_free(&run->transcript);
    subject_free(&run->what);
    text_free(&run->shown);
}

static bool start_trace(invocation *self, const command_line *line, isolated_job *job) {
    trace_options options = {stdout, self->json, line->flags[FLAG_PLAYER].text,
                             line->flags[FLAG_INVENTORY].text};
    if (!line->flags[FLAG_TRACE].given && options.player == NULL && options.inventory == NULL) {
        return true;
    }
    text error = {0};
    job->options.tracer = trace_printer_create(job->world, &options, &error);
    if (job->options.tracer == NULL) {
        (void)complain("%s", text_string(&error));
    }
    text_free(&error);
    self->json_lines = self->json;
    (void)setvbuf(stdout, NULL, _IOLBF, 0); // so that a crash loses no line
    return job->options.tracer != NULL;
}

static void count_run(record *owner, const single_run *run, const run_stats *stats) {
    owner->runs = 1;
    owner->failed = run->result.failure.failed ? 1 : 0;
    owner->digest = run->result.digest;
    owner->stopped_at = run->result.stopped ? run->result.ticks : 0;
    record_stats(owner, stats);
    if (run->what.kind == SUBJECT_SEED) {
        owner->first_seed = record_printf(owner, "%" PRIu64, run->what.seed);
        owner->seeds = 1;
    }
}

static bool run_operand(invocation *self, const command_line *line, single_run *run) {
    if (!load_subject(&run->what, line)) {
        return false;
    }
    warn_if_found_in_game(&self->record, &run->what.scenario);
    isolated_job job = subject_job(self, &run->what);
    if (!start_trace(self, line, &job)) {
        return false;
    }
    run_stats stats = {0};
    text warnings = {0};
    job.options.stats = &stats;
    job.options.shown = &run->shown;
    job.options.warnings = run->what.kind == SUBJECT_SCENARIO ? &warnings : NULL;
    job.options.transcript = &run->transcript;
    job.options.until_tick = line->flags[FLAG_UNTIL].number;
    uint64_t started_us = steady_clock_us();
    // A pager may keep a trace waiting for as long as it likes.
    job.may_block = job.options.tracer != NULL;
    run_job(self, &job, &run->result);
    self->record.elapsed_ms = (steady_clock_us() - started_us) / 1000;
    if (job.options.tracer != NULL) {
        trace_printer_destroy(job.options.tracer);
    }
    if (!is_stopping()) {
        count_run(&self->record, run, &stats);
    }
    add_new_lines(&self->record, &self->record.warnings, &warnings);
    text_free(&warnings);
    return true;
}

static void save_as(invocation *self, const char *path, const char *contents) {
    if (!write_file(path, contents, strlen(contents))) {
        self->output.failed = true;
    }
}

static void check_digest(invocation *self, const command_line *line, const single_run *run) {
    record *owner = &self->record;
    const flag_value *expected = &line->flags[FLAG_EXPECT];
    if (!expected->given || expected->number == run->result.digest) {
        return;
    }
    // A printed command has the digest of the whole run, and stays right with --until added.
    run_result whole = run->result;
    if (whole.stopped) {
        isolated_job job = subject_job(self, &run->what);
        job.options = (run_options){0};
        job.check_determinism = false;
        run_job(self, &job, &whole);
    }
    if (expected->number == whole.digest || is_stopping()) {
        return;
    }
    const char *why = explain_difference(owner, line->flags[FLAG_ORIGIN].text);
    record_failure report = {.seed = owner->first_seed,
                             .oracle = oracle_name(ORACLE_DETERMINISM),
                             .signature = "determinism/expected-digest",
                             .message =
                                 record_printf(owner, "the digest is %016" PRIx64 ", not %016" PRIx64 ": %s",
                                               whole.digest, expected->number, why),
                             .count = 1,
                             .tick = run->result.ticks,
                             .steps = steps_of(run)->steps.count};
    *RECORD_ADD(owner, owner->failures) = report;
    owner->failed = 1;
}

static void report_replay(invocation *self, const command_line *line, const single_run *run) {
    record *owner = &self->record;
    const char *saved = line->flags[FLAG_SAVE].text;
    if (saved != NULL) {
        text printed = {0};
        print_transcript(&printed, self, &run->what, steps_of(run));
        save_as(self, saved, text_string(&printed));
        text_free(&printed);
    }
    if (!self->json) {
        (void)fputs(text_string(&run->shown), stdout);
    }
    const failure *how = &run->result.failure;
    owner->timeline = safe_timeline(self, steps_of(run), how, replay_command(self, &run->what, NULL),
                                    line->flags[FLAG_UNTIL].number);
    if (how->failed) {
        record_failure report = describe_failure(self, &run->what, steps_of(run), &run->result);
        add_log(self, steps_of(run), &report);
        bool is_scenario = run->what.kind == SUBJECT_SCENARIO;
        report.file = is_scenario ? run->what.path : NULL;
        report.scenario = is_scenario ? run->what.path : saved;
        report.timeline = owner->timeline;
        owner->timeline = NULL;
        *RECORD_ADD(owner, owner->failures) = report;
    }
    check_digest(self, line, run);
}

int command_replay(invocation *self, const command_line *line) {
    single_run run = {0};
    int status = STATUS_BAD_USAGE;
    if (run_operand(self, line, &run)) {
        if (!is_stopping()) {
            report_replay(self, line, &run);
        }
        status = publish(self);
    }
    free_single_run(&run);
    return status;
}

static int shrink_run(invocation *self, const command_line *line, const single_run *run) {
    const failure *how = &run->result.failure;
    if (is_stopping()) {
        return publish(self);
    }
    if (!how->failed) {
        return complain("%s does not fail, so there is nothing to shrink; does it need the campaign's flags, "
                        "such as --exec, --game or --plant?",
                        line->operands[0]);
    }
    if (how->oracle == ORACLE_EXPECTATION) {
        return complain(
            "%s:%u fails only its own expectation, which would be just as wrong without the steps "
            "before it: %s",
            line->operands[0], how->line, how->message);
    }
    finding found = shrink_finding(self, &run->what, steps_of(run), &run->result);
    save_finding(self, &found);
    if (line->flags[FLAG_SAVE].given) {
        save_as(self, line->flags[FLAG_SAVE].text, found.report.reproducer);
    }
    *RECORD_ADD(&self->record, self->record.failures) = found.report;
    illustrate_reproducers(self);
    return publish(self);
}

int command_shrink(invocation *self, const command_line *line) {
    single_run run = {0};
    int status = run_operand(self, line, &run) ? shrink_run(self, line, &run) : STATUS_BAD_USAGE;
    free_single_run(&run);
    return status;
}
