// Turns the record into the output folder's reports and what standard output shows.
#include "sim/campaign/publish.h"

#include <errno.h>

#include "reports/reports.h"
#include "sim/isolation/system.h"

typedef void report_writer(FILE *out, const record *source);

static text render(report_writer *writer, const record *source) {
    text rendered = {0};
    FILE *stream = open_memstream(&rendered.bytes, &rendered.length);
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
    record page = {.command = self->record.command,
                   .revision = self->record.revision,
                   .target = self->record.target,
                   .plant = self->record.plant,
                   .options = self->record.options,
                   .runs = report->count,
                   .failed = report->count,
                   .failures = {&only, 1, 1}};
    (void)save_report(self, name, report_html, &page);
}

static const char *save_reports(invocation *self, const record *source) {
    (void)save_report(self, "summary.json", report_json, source);
    (void)save_report(self, "junit.xml", report_junit, source);
    return save_report(self, "index.html", report_html, source);
}

bool publish_unfinished(invocation *self) {
    const char *problem = "the campaign is still running, was killed, or could not write its last report";
    record unfinished = self->record;
    unfinished.interrupted = true;
    unfinished.problems = (record_strings){&problem, 1, 1};
    if (!self->output.failed) {
        (void)save_reports(self, &unfinished);
    }
    return !self->output.failed;
}

static void tell_github(invocation *self) {
    const char *in_actions = getenv("GITHUB_ACTIONS");
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (in_actions != NULL && strcmp(in_actions, "true") == 0) {
        report_annotations(self->json ? stderr : stdout, &self->record); // the runner reads both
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

int publish(invocation *self) {
    record *result = &self->record;
    result->interrupted |= was_interrupted();
    result->report = save_reports(self, result);
    if (self->json_lines) {
        print_json_line(result);
    } else if (self->json) {
        report_json(stdout, result);
    } else {
        report_text(stdout, result, report_wants_colour(stdout));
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
