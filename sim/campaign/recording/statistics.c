// Puts a run's counters, its failure and its warnings into a record.
#include "sim/campaign/recording/recording.h"
#include "sim/language/language.h"
#include "sim/support/name_index.h"

static void record_verbs(record *out, const run_stats *stats) {
    for (uint32_t row = 0; row < TALLY_ROWS; row++) {
        for (uint32_t result = 0; result < RESULT_COUNT; result++) {
            if (stats->verbs[row][result] == 0) {
                continue;
            }
            const char *name = row == TALLY_SWAP ? "swap" : verb_name(row);
            record_add_verb(out, name != NULL ? name : record_printf(out, "verb_%u", (unsigned)row),
                            result_name((stashsim_result)result), stats->verbs[row][result]);
        }
    }
}

void record_verbs_to_run(record *out, const target_table *target) {
    for (uint32_t verb = 0; verb < VERB_LIMIT; verb++) {
        const verb_info *info = verb_numbered(verb);
        bool is_counted = !verb_takes(info, ARG_FORGERY) && (info->traits & ARMS_FAULT) == 0;
        bool is_drawn = info->speaker != BY_TARGET && (info->traits & NEVER_GENERATED) == 0;
        if (verb_name(verb) != NULL && is_counted && is_drawn && target->has_verb(target, verb)) {
            record_add_string(out, &out->verbs_never_run, verb_name(verb));
        }
    }
}

static void record_traffic_of(record_traffic *out, const run_stats *stats, int direction) {
    out->packets += stats->packets[direction];
    out->bytes += stats->bytes[direction];
    out->payload_bytes += stats->payload_bytes[direction];
}

void record_stats(record *out, const run_stats *stats) {
    const record_count faults[] = {{"lost", stats->lost},       {"doubled", stats->doubled},
                                   {"damaged", stats->damaged}, {"delayed", stats->delayed},
                                   {"held", stats->held},       {"cut", stats->cut},
                                   {"stalls", stats->stalls}};
    out->actions += stats->actions;
    out->succeeded += stats->succeeded;
    out->requests += stats->requests;
    out->requests_changing += stats->requests_changing;
    out->ticks += stats->ticks;
    record_traffic_of(&out->traffic.up, stats, 0);
    record_traffic_of(&out->traffic.down, stats, 1);
    record_verbs(out, stats);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        record_add_count(out, &out->faults, faults[i].name, faults[i].count);
    }
    for (uint32_t probe = stats->probed_runs > 0 ? 0 : PROBE_COUNT; probe < PROBE_COUNT + game_probes().count;
         probe++) {
        record_add_count(out, &out->probes, probe_name(probe), stats->probes[probe]);
    }
}

void record_skipped_oracles(record *out, uint32_t skipped) {
    out->skipped_oracles.count = 0;
    for (uint32_t oracle = 0; oracle < ORACLE_COUNT; oracle++) {
        if (skipped >> oracle & 1U) {
            record_add_string(out, &out->skipped_oracles, oracle_name((oracle_id)oracle));
        }
    }
}

record_failure record_failure_of(record *out, const scenario *world, const failure *how) {
    record_failure report = {0};
    report.oracle = oracle_name(how->oracle);
    report.signature =
        record_printf(out, "%s%s%s", report.oracle, how->check[0] != '\0' ? "/" : "", how->check);
    report.message = record_keep(out, how->message);
    report.count = 1;
    report.tick = how->tick;
    report.file = record_keep(out, world->path);
    report.line = how->line;
    report.steps = world->steps.count;
    if (how->player > 0 && how->player < world->players.count) {
        report.player = record_keep(out, world->players.at[how->player].name);
    }
    if (how->holder == STASHSIM_GROUND) {
        report.inventory = "ground";
    } else if (how->holder < world->inventories.count) {
        report.inventory = record_keep(out, world->inventories.at[how->holder].name);
    }
    if (how->item > 0 && how->item < world->items.count) {
        report.item = record_keep(out, world->items.at[how->item].name);
    }
    return report;
}

void add_new_lines(record *owner, record_strings *list, const text *lines) {
    name_index known = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        name_index_add(&known, list->at[i], i);
    }
    text copy = {0};
    text_put(&copy, text_string(lines));
    for (const char *line = strtok(copy.bytes, "\n"); line != NULL; line = strtok(NULL, "\n")) {
        if (name_index_find(&known, line) == NULL) {
            name_index_add(&known, line, list->count);
            record_add_string(owner, list, line);
        }
    }
    text_free(&copy);
    name_index_free(&known);
}
