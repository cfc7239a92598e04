// Turns the record into the output folder's reports and what standard output shows.
#include "sim/campaign/publish.h"

#include <errno.h>

#include "reports/reports.h"
#include "sim/campaign/recording/recording.h"
#include "sim/os/system.h"
#include "sim/support/give_up.h"

enum {
    SNAPSHOT_PERIOD_US = 1000000,
    RESERVE_BYTES = 4 << 20
};

typedef void report_writer(FILE *out, const record *source);

static text render(report_writer *writer, const record *source) {
    text rendered = {0};
    FILE *stream = open_text_stream(&rendered);
    if (stream != NULL) {
        writer(stream, source);
    }
    if (stream == NULL || fclose(stream) != 0) {
        system_refused("make a report");
    }
    return rendered;
}

static const char *save_report(invocation *self, const char *name, report_writer *writer,
                               const record *source) {
    text rendered = render(writer, source);
    const char *path = output_replace(&self->output, name, rendered.bytes, rendered.length);
    text_free(&rendered);
    return path;
}

void publish_page(invocation *self, const record_failure *report, const char *stem) {
    const char *name = record_printf(&self->record, "%s.html", stem);
    record_failure only = *report;
    // `run` writes a file's page before the other files have run.
    bool is_of_campaign = strcmp(self->record.command, "run") != 0 && self->record.runs > report->count;
    record page = {.command = self->record.command,
                   .revision = self->record.revision,
                   .target = self->record.target,
                   .plant = self->record.plant,
                   .options = self->record.options,
                   .runs = is_of_campaign ? self->record.runs : report->count,
                   .overview = "index.html",
                   .failed = report->count,
                   .failures = {&only, 1, 1}};
    (void)save_report(self, name, report_html, &page);
}

static const char *save_reports(invocation *self, const record *source) {
    (void)save_report(self, "summary.json", report_json, source);
    (void)save_report(self, "junit.xml", report_junit, source);
    const char *page = save_report(self, "index.html", report_html, source);
    if (!self->output.failed) {
        output_forget_old_reports(&self->output);
    }
    self->published_us = steady_clock_us();
    return page;
}

void start_clock(invocation *self) {
    self->started_us = self->published_us = steady_clock_us();
}

uint64_t elapsed_ms(const invocation *self) {
    return (steady_clock_us() - self->started_us) / 1000;
}

void update_totals(invocation *self) {
    record_stats(&self->record, &self->stats);
    self->stats = (run_stats){0};
    self->record.elapsed_ms = elapsed_ms(self);
}

bool publish_unfinished(invocation *self) {
    update_totals(self);
    const char *problem = "the command is still running, was killed, or could not write its last report";
    record unfinished = self->record;
    unfinished.interrupted = true;
    unfinished.problems = (record_strings){&problem, 1, 1};
    if (!self->output.failed) {
        (void)save_reports(self, &unfinished);
    }
    return !self->output.failed;
}

void publish_unfinished_if_due(invocation *self) {
    if (steady_clock_us() - self->published_us >= SNAPSHOT_PERIOD_US) {
        (void)publish_unfinished(self);
    }
}

static const char *path_in_workspace(record *owner, const char *path) {
    const char *workspace = getenv("GITHUB_WORKSPACE");
    char *top = real_path(workspace != NULL ? workspace : ".");
    char *file = real_path(path);
    if (top != NULL && file != NULL) {
        size_t length = strlen(top);
        bool is_inside = strncmp(file, top, length) == 0 && file[length] == '/';
        path = record_keep(owner, is_inside ? file + length + 1 : file);
    }
    free(top);
    free(file);
    return path;
}

static void tell_github(invocation *self) {
    const char *in_actions = getenv("GITHUB_ACTIONS");
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (in_actions != NULL && strcmp(in_actions, "true") == 0) {
        report_annotations(self->json ? stderr : stdout, &self->record, path_in_workspace); // it reads both
    }
    if (path == NULL || path[0] == '\0') {
        return;
    }
    FILE *summary = fopen(path, "a");
    if (summary != NULL) {
        report_markdown(summary, &self->record);
    }
    if (summary == NULL || fclose(summary) != 0) {
        self->output.failed = true;
        (void)complain("cannot write the job summary %s: %s", path, strerror(errno));
    }
}

// In JSON a line end, and the indentation after it, is never part of a value.
static void print_json_line(const record *source) {
    text rendered = render(report_json, source);
    for (const char *at = rendered.bytes; *at != '\0'; at += strspn(at, "\n ")) {
        size_t length = strcspn(at, "\n");
        (void)fwrite(at, 1, length, stdout);
        at += length;
    }
    (void)putchar('\n');
    text_free(&rendered);
}

static struct {
    invocation *invocation;
    void *reserve; // given back, so that there is memory to write reports with
} last_resort;

static void release_reserve(void) {
    if (last_resort.reserve != NULL) {
        shared_free(last_resort.reserve, RESERVE_BYTES);
        last_resort.reserve = NULL;
    }
}

static void publish_mishap(const char *why) {
    note_mishap(why);
    (void)publish(last_resort.invocation);
    (void)fflush(stdout);
}

static void give_up_for_memory(void) {
    give_up(OUT_OF_MEMORY);
}

void publish_if_given_up(invocation *self) {
    release_reserve();
    last_resort.invocation = self;
    last_resort.reserve = self != NULL ? shared_alloc(RESERVE_BYTES) : NULL;
    record_out_of_memory = give_up_for_memory;
    on_giving_up(self != NULL ? publish_mishap : NULL);
}

int publish(invocation *self) {
    record *result = &self->record;
    on_giving_up(NULL);
    release_reserve();
    result->interrupted |= was_interrupted();
    if (first_mishap() != NULL) {
        (void)complain("%s", first_mishap());
        record_add_string(result, &result->problems, first_mishap());
    }
    result->report = save_reports(self, result);
    if (self->json_lines) {
        print_json_line(result);
    } else if (self->json) {
        report_json(stdout, result);
    } else {
        report_text(stdout, result, report_wants_colour(is_terminal(stdout)));
    }
    tell_github(self);
    if (self->output.failed) {
        return STATUS_BAD_USAGE;
    }
    if (was_interrupted()) {
        return STATUS_INTERRUPTED;
    }
    if (result->problems.count > 0) {
        return STATUS_BAD_USAGE;
    }
    return result->failures.count > 0 ? STATUS_FAILED : STATUS_HELD;
}
