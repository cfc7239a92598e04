// Runs steps through a target, under simulated links, with every oracle that the target allows.
#ifndef SIM_ENGINE_RUNNER_H
#define SIM_ENGINE_RUNNER_H

#include "sim/engine/departures.h"
#include "sim/spec/failure.h"
#include "sim/spec/probes.h"
#include "sim/spec/target.h"
#include "sim/support/text.h"
#include "stashsim/target.h"

enum {
    TALLY_SWAP = VERB_LIMIT, // moves and transfers that swapped, or asked to and were refused
    TALLY_ROWS
};

// Nothing but uint64_t counters, so that runs add up field by field.
typedef struct run_stats {
    uint64_t actions;   // operations that the server handled; not timers, walks, connects or dry runs
    uint64_t succeeded; // of those
    uint64_t requests;  // of those, the players'
    uint64_t requests_changing;
    uint64_t ticks, steps;
    uint64_t packets[2], bytes[2], payload_bytes[2]; // sent; [0] up, [1] down
    uint64_t lost, doubled, damaged, delayed, held, cut, stalls;
    uint64_t verbs[TALLY_ROWS][RESULT_COUNT];
    uint64_t probed_runs; // those of libstash with its probes
    uint64_t probes[PROBE_LIMIT];
} run_stats;

typedef struct run_result {
    failure failure;
    uint64_t digest; // of states, packets and results; the same on every machine
    uint64_t ticks;
    openings openings; // with `departures`
    bool stopped;      // by `until_tick` or `most_waiting`
} run_result;

typedef struct runner runner;
typedef struct tracer tracer; // sim/engine/tracer.h

// Steps that are chosen as the run goes.
typedef struct step_source {
    bool (*next)(struct step_source *self, runner *run, step *out); // false when there are no more
} step_source;

typedef struct run_options {
    uint64_t seed_offset;  // added to settings.seed, for `run --seeds`
    uint64_t until_tick;   // stop there, without the closing checks; 0 for no limit
    uint32_t most_waiting; // likewise, after so many ticks that weren't idle and commands of timers
    bool skips_closing;    // stop after the last step
    bool every_tick;       // don't skip idle time
    bool trap;             // raise SIGTRAP at a failing check
    uint32_t break_line;   // raise SIGTRAP just before the server handles the step of this line
    run_stats *stats;      // added to; may be NULL
    text *shown;           // receives the output of `show`; may be NULL
    text *warnings;        // one a line, such as a fault that never fired; may be NULL
    bool
        more_follows; // other runs go on from here, so what is still armed at the end is no cause for warning
    tracer *tracer;   // may be NULL
    struct transaction_watcher *watcher; // sim/engine/facts.h; may be NULL
    // Receives the world and each step before it runs, with its uid, and its reference both resolved to a
    // cell or id and tied to its maker. Running it gives the same digest. May be NULL.
    scenario *transcript;
    // With a transcript: write random loss, duplication, damage and jitter as explicit fault steps instead.
    bool explicit_faults;
    const departures *departures;    // may be NULL
    volatile run_position *position; // kept up to date; may be NULL
} run_options;

// A runner copies the table, and keeps its memory between runs. `oracles` are by oracle_id, and those that
// the target doesn't allow are skipped.
struct oracle_def;
runner *runner_create(const target_table *target, const struct oracle_def *const *oracles);
runner *runner_create_like(const runner *other);
// With its oracles and skipped checks, but another target.
runner *runner_create_judging_like(const target_table *target, const runner *other);
const target_table *runner_target(const runner *run);
void runner_destroy(runner *run);
// From now on that check never fails a run, or with "" none of the oracle's. A runner made like it does the
// same.
void runner_skip(runner *run, oracle_id oracle, const char *check);
// Bit for each oracle_id that the target doesn't allow.
uint32_t runner_skipped_oracles(const runner *run);

// Appends a line for each rule that the world states and the target doesn't honour.
void warn_of_unhonoured_rules(const target_table *target, const scenario *world, text *out);

// Runs the steps of `world`, then those of `more` if given, then the closing checks. `more` may add blobs to
// `world` meanwhile. The first failure ends the run.
void runner_run(runner *run, const scenario *world, step_source *more, const run_options *options,
                run_result *result);

// Runs a second time, and fails as `determinism`, naming the first tick that differs, if the digest isn't
// that of `result`. `rewind` puts `more` back to its start.
void runner_check_determinism(runner *run, const scenario *world, step_source *more,
                              void (*rewind)(step_source *more), const run_options *options,
                              run_result *result);

// For step sources and tracers. A view is what the endpoint shows, and is valid until the run goes on.
const stashsim_view *runner_view(runner *run, uint16_t endpoint, uint16_t holder);
// The stack that covers a cell of such a view, or NULL.
const stashsim_row *runner_row_at(runner *run, uint16_t endpoint, uint16_t holder, int32_t x, int32_t y);
// Containers included, so it grows as the run goes on.
uint16_t runner_holder_count(const runner *run);
// On the server: the holder that a container lies in, which may be the ground. Otherwise STASHSIM_NOWHERE.
uint16_t runner_parent(const runner *run, uint16_t holder);
// What a row of any endpoint's view holds, or STASHSIM_NOWHERE.
uint16_t runner_holder_in(const runner *run, const stashsim_row *row);
// The holder that an entry of the world's inventories means for that endpoint, or STASHSIM_NOWHERE.
uint16_t runner_resolve(const runner *run, uint16_t endpoint, uint16_t holder);
// As the server has them.
const stashsim_player_view *runner_player(const runner *run, uint16_t player);
bool runner_is_connected(const runner *run, uint16_t player);
// Whether a target that reports nothing has, in this run, changed things in a tick and not as a message
// arrived.
bool runner_sees_late_changes(const runner *run);
uint64_t runner_now(const runner *run);

#endif
