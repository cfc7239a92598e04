// Puts a record's verdict, totals and failures into words.
#include "reports/phrases.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *verdict_word(const record *source) {
    if (source->failed > 0 || source->failures.count > 0) {
        return "failed";
    }
    return source->problems.count > 0 ? "incomplete"
           : source->interrupted      ? "interrupted"
           : source->stopped_at > 0   ? "stopped"
                                      : "passed";
}

const char *grouped(record *scratch, uint64_t number) {
    if (number < 1000) {
        return record_printf(scratch, "%u", (unsigned)number);
    }
    return record_printf(scratch, "%s,%03u", grouped(scratch, number / 1000), (unsigned)(number % 1000));
}

const char *counted(record *scratch, uint64_t number, const char *noun) {
    return record_printf(scratch, "%s %s%s", grouped(scratch, number), noun, number == 1 ? "" : "s");
}

const char *joined(record *scratch, const char *left, const char *separator, const char *right) {
    if (left == NULL || right == NULL) {
        return left == NULL ? right : left;
    }
    return record_printf(scratch, "%s%s%s", left, separator, right);
}

static const char *cases_phrase(record *scratch, const record *source) {
    static const char *const words[] = {"passed", "failed", "skipped as known", "unfinished"};
    uint64_t counts[RECORD_UNFINISHED + 1] = {0};
    for (uint32_t i = 0; i < source->cases.count; i++) {
        counts[source->cases.at[i].status]++;
    }
    const char *phrase = NULL;
    for (size_t i = 0; i <= RECORD_UNFINISHED; i++) {
        if (counts[i] > 0) {
            phrase =
                joined(scratch, phrase, ", ", joined(scratch, grouped(scratch, counts[i]), " ", words[i]));
        }
    }
    return joined(scratch, counted(scratch, source->cases.count, "scenario"), ": ", phrase);
}

static const char *runs_phrase(record *scratch, const record *source) {
    if (source->command != NULL && strcmp(source->command, "explore") == 0) {
        return record_printf(scratch, "%s, %s", counted(scratch, source->runs, "schedule"),
                             source->failed > 0 ? "of which the last failed"
                             : source->exhausted
                                 ? "no failure, and that was all of them"
                                 : "no failure, but there are more: raise --time or lower --faults");
    }
    if (source->stopped_at > 0 && source->failed == 0) {
        return record_printf(scratch, "Stopped at tick %" PRIu64 ", closing checks not run",
                             source->stopped_at);
    }
    const char *runs = counted(scratch, source->runs, "run");
    if (source->failed == 1 && source->runs == 1) {
        return "1 run failed";
    }
    if (source->failed > 0) {
        const char *phrase =
            record_printf(scratch, "%s of %s failed", grouped(scratch, source->failed), runs);
        bool has_groups = source->failed > 1 && source->failures.count > 0;
        return joined(scratch, phrase, ", from ",
                      has_groups ? counted(scratch, source->failures.count, "cause") : NULL);
    }
    uint64_t cut_short = 0;
    for (uint32_t i = 0; i < source->known.count; i++) {
        cut_short += source->known.at[i].runs;
    }
    if (cut_short > 0) {
        return record_printf(scratch, "%s, no new failure; known bugs cut %s short", runs,
                             grouped(scratch, cut_short));
    }
    return joined(scratch, runs, ", ", source->failures.count == 0 ? "no failure" : NULL);
}

const char *verdict_phrase(record *scratch, const record *source) {
    const char *phrase =
        source->cases.count > 0 ? cases_phrase(scratch, source) : runs_phrase(scratch, source);
    bool unsaid = source->interrupted && strcmp(verdict_word(source), "interrupted") != 0;
    return joined(scratch, phrase, "; ", unsaid ? "interrupted" : NULL);
}

static const char *with_part(record *scratch, const char *phrase, const char *label, const char *value) {
    return value == NULL ? phrase : joined(scratch, phrase, ", ", joined(scratch, label, " ", value));
}

const char *failure_place(record *scratch, const record_failure *failure) {
    const char *place = with_part(scratch, NULL, "seed", failure->seed);
    place = with_part(scratch, place, "tick", record_printf(scratch, "%" PRIu64, failure->tick));
    place = with_part(scratch, place, "player", failure->player);
    place = with_part(scratch, place, "inventory", failure->inventory);
    return with_part(scratch, place, "item", failure->item);
}

const char *known_phrase(record *scratch, const record_known *known) {
    const char *phrase =
        record_printf(scratch, "%s cut %s short", known->scenario, counted(scratch, known->runs, "run"));
    return joined(scratch, phrase, ": ", known->reason);
}

bool failure_is_of(const record_failure *failure, const record_case *scenario) {
    return scenario->status == RECORD_FAILED && failure->file != NULL && scenario->path != NULL &&
           strcmp(failure->file, scenario->path) == 0;
}

uint64_t counts_total(const record_counts *counts) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < counts->count; i++) {
        total += counts->at[i].count;
    }
    return total;
}

static int commonest_first(const void *left, const void *right) {
    const record_count *a = left;
    const record_count *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->name, b->name);
}

const char *counts_phrase(record *scratch, const record_counts *counts) {
    record_count *sorted = record_allocate(scratch, counts->count, sizeof *sorted);
    for (uint32_t i = 0; i < counts->count; i++) {
        sorted[i] = counts->at[i];
    }
    qsort(sorted, counts->count, sizeof *sorted, commonest_first);
    const char *phrase = NULL;
    for (uint32_t i = 0; i < counts->count && sorted[i].count > 0; i++) {
        phrase = with_part(scratch, phrase, grouped(scratch, sorted[i].count), sorted[i].name);
    }
    return phrase;
}

static double percent(uint64_t part, uint64_t whole) {
    return whole == 0 ? 0 : 100.0 * (double)part / (double)whole;
}

static const char *size_phrase(record *scratch, uint64_t bytes) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1000 && unit < 4; unit++) {
        size /= 1000;
    }
    return record_printf(scratch, "%.*f %s", unit > 0, size, units[unit]);
}

static const char *traffic_phrase(record *scratch, const record_traffic *traffic, const char *direction) {
    if (traffic->packets == 0) {
        return NULL;
    }
    return record_printf(scratch, "%s %s in %s (%.0f%% payload)", size_phrase(scratch, traffic->bytes),
                         direction, counted(scratch, traffic->packets, "packet"),
                         percent(traffic->payload_bytes, traffic->bytes));
}

static const char *seeds_phrase(record *scratch, const record *source) {
    if (source->first_seed == NULL) {
        return NULL;
    }
    const char *count = source->seeds > 0 ? grouped(scratch, source->seeds) : NULL;
    if (source->shards == 0 && source->runs < source->seeds) {
        count = joined(scratch, grouped(scratch, source->runs), " of ", count);
    }
    const char *phrase = source->seeds == 1
                             ? source->first_seed
                             : joined(scratch, count, " ", joined(scratch, "from", " ", source->first_seed));
    if (source->shards == 0) {
        return phrase;
    }
    return record_printf(scratch, "%s, shard %" PRIu64 "/%" PRIu64, phrase, source->shard, source->shards);
}

static bool skips_oracle(const record *source, const char *name) {
    for (uint32_t i = 0; i < source->skipped_oracles.count; i++) {
        if (strcmp(source->skipped_oracles.at[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static const char *actions_phrase(record *scratch, const record *source) {
    if (source->actions == 0) {
        return NULL;
    }
    if (source->requests > 0 && skips_oracle(source, "delivery")) {
        return record_printf(scratch, "%s; %s by players, whose results the target doesn't report",
                             grouped(scratch, source->actions),
                             counted(scratch, source->requests, "request"));
    }
    const char *phrase = record_printf(scratch, "%s, %.0f%% succeeded", grouped(scratch, source->actions),
                                       percent(source->succeeded, source->actions));
    if (source->requests == 0) {
        return phrase;
    }
    return record_printf(scratch, "%s; %s by players, of which %.0f%% changed state", phrase,
                         counted(scratch, source->requests, "request"),
                         percent(source->requests_changing, source->requests));
}

static const char *time_phrase(record *scratch, const record *source) {
    const char *phrase = record_printf(scratch, "%s in %.2f s", counted(scratch, source->ticks, "tick"),
                                       (double)source->elapsed_ms / 1000);
    if (source->elapsed_ms < 100) {
        return phrase;
    }
    return record_printf(scratch, "%s, %s actions a second", phrase,
                         grouped(scratch, source->actions * 1000 / source->elapsed_ms));
}

// A single scenario isn't meant to reach them all, so only a campaign names those missed.
static const char *probes_phrase(record *scratch, const record *source) {
    const char *missed = NULL;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < source->probes.count; i++) {
        const record_count *probe = &source->probes.at[i];
        reached += probe->count > 0;
        if (probe->count == 0 && source->cases.count == 0 && source->runs > 1 && source->failed == 0) {
            missed = joined(scratch, missed, ", ", probe->name);
        }
    }
    const char *phrase =
        record_printf(scratch, "%u of %u reached", (unsigned)reached, (unsigned)source->probes.count);
    return source->probes.count == 0 ? NULL : joined(scratch, phrase, "; never reached: ", missed);
}

static const char *listed_with(record *scratch, const record_strings *list, const char *reason) {
    const char *names = NULL;
    for (uint32_t i = 0; i < list->count; i++) {
        names = joined(scratch, names, ", ", list->at[i]);
    }
    return names == NULL ? NULL : joined(scratch, names, " ", reason);
}

static void add_fact(record *scratch, fact_list *facts, const char *label, const char *value) {
    if (value != NULL && value[0] != '\0') {
        *RECORD_ADD(scratch, *facts) = (fact){label, value};
    }
}

fact_list summary_facts(record *scratch, const record *source) {
    fact_list facts = {0};
    const char *target = with_part(scratch, source->target, "revision", source->revision);
    add_fact(scratch, &facts, "target", target);
    add_fact(scratch, &facts, "planted", source->plant);
    add_fact(scratch, &facts, "options", source->options);
    for (uint32_t i = 0; i < source->inputs.count; i++) {
        const record_input *input = &source->inputs.at[i];
        const char *digest = record_printf(scratch, "(%016" PRIx64 ")", input->digest);
        add_fact(scratch, &facts, input->role, joined(scratch, input->path, " ", digest));
    }
    add_fact(scratch, &facts, "seeds", seeds_phrase(scratch, source));
    add_fact(scratch, &facts, "actions", actions_phrase(scratch, source));
    add_fact(scratch, &facts, "never ran", listed_with(scratch, &source->verbs_never_run, NULL));
    add_fact(scratch, &facts, "time", time_phrase(scratch, source));
    add_fact(scratch, &facts, "faults", counts_phrase(scratch, &source->faults));
    const char *up = traffic_phrase(scratch, &source->traffic.up, "up");
    add_fact(scratch, &facts, "traffic",
             joined(scratch, up, ", ", traffic_phrase(scratch, &source->traffic.down, "down")));
    add_fact(scratch, &facts, "probes", probes_phrase(scratch, source));
    add_fact(
        scratch, &facts, "skipped",
        listed_with(scratch, &source->skipped_oracles, "(oracles that need more than the target declares)"));
    add_fact(scratch, &facts, "left out", listed_with(scratch, &source->skipped_checks, "(by --skip)"));
    for (uint32_t i = 0; i < source->unchecked.count; i++) {
        add_fact(scratch, &facts, "unchecked", source->unchecked.at[i]);
    }
    add_fact(scratch, &facts, "digest", record_printf(scratch, "%016" PRIx64, source->digest));
    return facts;
}
