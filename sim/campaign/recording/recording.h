// Joins runs to reports: prints a run's trace, and puts its counts, failure and timeline into a record.
#ifndef SIM_CAMPAIGN_RECORDING_RECORDING_H
#define SIM_CAMPAIGN_RECORDING_RECORDING_H

#include <stdio.h>

#include "reports/record.h"
#include "sim/engine/runner.h"

// Adds actions, requests, ticks, verbs, faults, probes and traffic; not runs, failed or the digest.
void record_stats(record *out, const run_stats *stats);
// Lists what random runs can have the target do as never run, until record_stats counts it.
void record_verbs_to_run(record *out, const target_table *target);
// `skipped` is from runner_skipped_oracles.
void record_skipped_oracles(record *out, uint32_t skipped);
// A failure of `world` with a count of 1, and its oracle, signature, message, tick, player, inventory, item,
// file (world->path), line and steps. Its strings live in `out`.
record_failure record_failure_of(record *out, const scenario *world, const failure *how);

// Appends each line of `lines`, such as a run's warnings, that the list doesn't have yet.
void add_new_lines(record *owner, record_strings *list, const text *lines);

// Runs the steps of `world` in this process, and returns what happened, which lives in `out`. A long run
// keeps its end. Of `options`, which may be NULL, outputs, tracer and traps are ignored. For a seed, pass its
// transcript.
timeline *record_timeline(record *out, runner *run, const scenario *world, const run_options *options);
// Likewise for a run that crashes or hangs, up to the step or tick in which it does.
timeline *record_timeline_before(record *out, runner *run, const scenario *world, const failure *death,
                                 run_options options);

typedef struct trace_options {
    FILE *out;
    bool json;             // JSON Lines instead of text
    const char *player;    // only what concerns the player of this name; NULL for all
    const char *inventory; // likewise; "ground" is the ground
} trace_options;

// A tracer, for run_options.tracer, that prints as the run goes. `world` has its declarations already.
// Returns NULL, with the cause in `error`, if a filter names nothing in it.
tracer *trace_printer_create(const scenario *world, const trace_options *options, text *error);
void trace_printer_destroy(tracer *printer);

#endif
