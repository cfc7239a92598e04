// The report for a terminal or a log.
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "reports/escape.h"
#include "reports/phrases.h"
#include "reports/reports.h"
#include "reports/terminal.h"

enum {
    LINE_WIDTH = 110,
    MAX_REPRODUCER_LINES = 60
};

bool report_wants_colour(bool at_terminal) {
    const char *forbidden = getenv("NO_COLOR");
    const char *kind = getenv("TERM");
    return (forbidden == NULL || forbidden[0] == '\0') && (kind == NULL || strcmp(kind, "dumb") != 0) &&
           at_terminal;
}

void paint(const terminal *to, const char *style, const char *string) {
    bool styled = to->colour && style != NULL;
    if (styled) {
        fprintf(to->out, "\033[%sm", style);
    }
    write_escaped(to->out, string, ESCAPE_LINE);
    fputs(styled ? "\033[0m" : "", to->out);
}

// Pads `label` to `width`. Writes nothing if there is no value.
static void write_labelled(const terminal *to, const char *style, const char *label, int width,
                           const char *value) {
    if (value != NULL) {
        paint(to, style, label);
        fprintf(to->out, "%*s ", width > (int)strlen(label) ? width - (int)strlen(label) : 0, "");
        paint(to, NULL, value);
        fputc('\n', to->out);
    }
}

// Breaks a long list after its commas.
static void write_wrapped(const terminal *to, const char *label, int width, const char *value) {
    size_t room = (size_t)(LINE_WIDTH - width);
    while (value != NULL && strlen(value) > room) {
        size_t cut = room;
        while (cut > 0 && strncmp(value + cut - 1, ", ", 2) != 0) {
            cut--;
        }
        if (cut == 0) {
            break;
        }
        write_labelled(to, STYLE_DIM, label, width, record_printf(to->scratch, "%.*s", (int)cut, value));
        value += cut + 1;
        label = "";
    }
    write_labelled(to, STYLE_DIM, label, width, value);
}

static void write_notes(const terminal *to, const char *style, const char *label,
                        const record_strings *notes) {
    for (uint32_t i = 0; i < notes->count; i++) {
        write_labelled(to, style, label, 0, notes->at[i]);
    }
}

static void write_case(const terminal *to, const record_case *scenario) {
    static const char *const labels[] = {"ok", "FAIL", "known", "unfinished"};
    static const char *const styles[] = {STYLE_GOOD, STYLE_BAD, STYLE_WARNING, STYLE_WARNING};
    write_labelled(
        to, styles[scenario->status], labels[scenario->status], 5,
        joined(to->scratch, scenario->path, ": ",
               scenario->status == RECORD_UNFINISHED
                   ? joined(to->scratch, "stopped after", " ", counted(to->scratch, scenario->runs, "run"))
                   : scenario->reason));
    write_indented(to->out, "      ", scenario->shown);
    write_notes(to, STYLE_WARNING, "      warning:", &scenario->warnings);
}

static uint64_t count_lines(const char *string) {
    uint64_t count = 0;
    for (; *string != '\0'; string++) {
        count += *string == '\n' || string[1] == '\0';
    }
    return count;
}

// A long one is cut to the lines that lead up to the failing one, which gets an arrow.
static void write_reproducer(const terminal *to, const record_failure *failure) {
    bool is_the_file =
        failure->scenario == NULL || failure->file == NULL || strcmp(failure->scenario, failure->file) == 0;
    uint64_t failing = is_the_file ? failure->line : 0;
    uint64_t total = count_lines(failure->reproducer);
    uint64_t last = total > MAX_REPRODUCER_LINES && failing > 0 && failing < total ? failing : total;
    uint64_t first = last > MAX_REPRODUCER_LINES ? last - MAX_REPRODUCER_LINES + 1 : 1;
    fputc('\n', to->out);
    if (first > 1 || last < total) {
        fprintf(to->out, "    (lines %" PRIu64 " to %" PRIu64 " of %" PRIu64 ")\n", first, last, total);
    }
    const char *line = failure->reproducer;
    for (uint64_t number = 1; number <= last; number++) {
        size_t length = strcspn(line, "\n");
        if (number >= first) {
            paint(to, STYLE_BAD, number == failing ? "  > " : NULL);
            write_indented(to->out, number == failing ? "" : "    ",
                           record_printf(to->scratch, "%.*s\n", (int)length, line));
        }
        line += length + (line[length] == '\n');
    }
}

static void write_failure(const terminal *to, const record_failure *failure) {
    record *scratch = to->scratch;
    fputc('\n', to->out);
    if (failure->file != NULL && failure->line > 0) {
        paint(to, STYLE_BOLD, record_printf(scratch, "%s:%" PRIu64 ": ", failure->file, failure->line));
    } else if (failure->file != NULL) {
        paint(to, STYLE_BOLD, record_printf(scratch, "%s: ", failure->file));
    }
    paint(to, STYLE_BAD, failure->signature);
    paint(to, NULL, joined(scratch, "", ": ", failure->message));
    fputs("\n  ", to->out);
    paint(to, NULL, failure_place(scratch, failure));
    if (failure->count > 1) {
        fprintf(to->out, "; %s failed this way", counted(scratch, failure->count, "run"));
    }
    fputc('\n', to->out);
    if (failure->reproducer != NULL) {
        write_reproducer(to, failure);
    }
    if (failure->detail != NULL) {
        fputc('\n', to->out);
        write_indented(to->out, "    ", failure->detail);
    }
    if (failure->log != NULL) {
        fputs("\n  the game's log\n", to->out);
        write_indented(to->out, "    ", failure->log);
    }
    if (failure->timeline != NULL) {
        write_evidence(to, failure->timeline);
    }
    if (failure->scenario != NULL || failure->whole_run != NULL || failure->replay != NULL) {
        fputc('\n', to->out);
    }
    if (failure->scenario != NULL) {
        write_labelled(
            to, STYLE_DIM, "  reproducer", 12,
            record_printf(scratch, "%s (%s)", failure->scenario, counted(scratch, failure->steps, "step")));
    }
    write_labelled(to, STYLE_DIM, "  replay", 12, command_of_failure(failure));
    write_labelled(to, STYLE_DIM, "  whole run", 12, failure->whole_run);
    if (failure->replay != NULL && strcmp(failure->replay, command_of_failure(failure)) != 0) {
        write_labelled(to, STYLE_DIM, "  unshrunk", 12, failure->replay);
    }
}

static void write_verbs(const terminal *to, const record *source) {
    for (uint32_t i = 0; i < source->verbs.count; i++) {
        const record_verb *verb = &source->verbs.at[i];
        write_wrapped(to, verb->name, 10, counts_phrase(to->scratch, &verb->results));
    }
    fputs(source->verbs.count > 0 ? "\n" : "", to->out);
}

static void write_totals(const terminal *to, const record *source) {
    fact_list facts = summary_facts(to->scratch, source);
    // What is unchecked matters most when a campaign passes. Elsewhere it would bury the result.
    bool is_brief = source->unchecked.count > 0 && (source->first_seed == NULL || source->runs < 2 ||
                                                    source->cases.count > 0 || source->failures.count > 0);
    for (uint32_t i = 0; i < facts.count; i++) {
        const char *label = facts.at[i].label;
        if (!is_brief || (strcmp(label, "skipped") != 0 && strcmp(label, "unchecked") != 0)) {
            write_wrapped(to, label, 10, facts.at[i].value);
        }
    }
    write_labelled(to, STYLE_DIM, "unchecked", 10,
                   is_brief ? "what the adapter doesn't declare; the report lists it" : NULL);
    for (uint32_t i = 0; i < source->known.count; i++) {
        write_labelled(to, STYLE_WARNING, "known", 10, known_phrase(to->scratch, &source->known.at[i]));
    }
    write_labelled(to, STYLE_DIM, "report", 10, source->report);
}

static void write_verdict(const terminal *to, const record *source) {
    const char *word = verdict_word(source);
    char label[16] = "";
    for (size_t i = 0; word[i] != '\0'; i++) {
        label[i] = (char)toupper((unsigned char)word[i]);
    }
    bool passed = strcmp(word, "passed") == 0;
    const char *style = passed ? STYLE_GOOD : strcmp(word, "failed") == 0 ? STYLE_BAD : STYLE_WARNING;
    write_notes(to, STYLE_WARNING, "warning:", &source->warnings);
    write_notes(to, STYLE_BAD, "problem:", &source->problems);
    write_labelled(to, style, label, 10, verdict_phrase(to->scratch, source));
}

void report_text(FILE *out, const record *source, bool colour) {
    record scratch = {0};
    const terminal to = {out, colour, &scratch};
    for (uint32_t i = 0; i < source->cases.count; i++) {
        write_case(&to, &source->cases.at[i]);
    }
    for (uint32_t i = 0; i < source->failures.count; i++) {
        write_failure(&to, &source->failures.at[i]);
    }
    if (source->cases.count > 0 || source->failures.count > 0) {
        fputc('\n', out);
    } else if (source->runs > 1) {
        // The table would push a failure off the screen, and the other formats have it.
        write_verbs(&to, source);
    }
    write_totals(&to, source);
    write_verdict(&to, source);
    record_free(&scratch);
}
