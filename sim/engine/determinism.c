// determinism: the same input gives the same digest. The one oracle that judges whole runs.
#include <inttypes.h>
#include <stdio.h>

#include "sim/engine/state.h"

static uint64_t first_different_tick(const digest_trail *a, const digest_trail *b) {
    uint32_t last = (a->count < b->count ? a->count : b->count) - 1;
    uint32_t i = 0;
    while (i < last && a->at[i].tick == b->at[i].tick && a->at[i].digest == b->at[i].digest) {
        i++;
    }
    return a->at[i].tick < b->at[i].tick ? a->at[i].tick : b->at[i].tick;
}

// The oracles have passed the first run, and the digest says whether the second is the same. But they also
// have holders observed, which alters the digest unless every change is reported, and the model has a say in
// how containers are numbered.
static bool can_repeat_unjudged(const runner *run) {
    return target_has(&run->facts, REPORTS_CHANGES | REPORTS_NESTING | RUNS_NO_GAME_CODE) &&
           run->skips.count == 0 && !run->facts.has_containers;
}

static void set_unjudged(runner *run, bool is_unjudged) {
    if (run->host.is_unjudged != is_unjudged) {
        run->host.is_unjudged = is_unjudged;
        oracle_set_mute(&run->oracles, is_unjudged);
    }
}

// Leaves the trail of the run before in `earlier`.
static uint64_t run_again(runner *run, const scenario *world, step_source *more,
                          void (*rewind)(step_source *more), const run_options *options,
                          digest_trail *earlier) {
    ARRAY_ASSIGN(*earlier, run->trail.at, run->trail.count);
    if (more != NULL && rewind != NULL) {
        rewind(more);
    }
    run_result again;
    set_unjudged(run, can_repeat_unjudged(run));
    runner_run(run, world, more, options, &again);
    set_unjudged(run, false);
    return again.digest;
}

void runner_check_determinism(runner *run, const scenario *world, step_source *more,
                              void (*rewind)(step_source *more), const run_options *options,
                              run_result *result) {
    if (result->failure.failed || is_skipped(run, ORACLE_DETERMINISM, "digest")) {
        return;
    }
    run_options quiet = {0};
    if (options != NULL) {
        quiet = (run_options){.seed_offset = options->seed_offset,
                              .until_tick = options->until_tick,
                              .every_tick = options->every_tick,
                              .position = options->position};
    }
    bool has_trail = run->trail.count > 0 && run->trail.at[run->trail.count - 1].digest == result->digest;
    digest_trail earlier = {0};
    uint64_t digest = run_again(run, world, more, rewind, &quiet, &earlier);
    if (digest != result->digest) {
        if (!has_trail) {
            (void)run_again(run, world, more, rewind, &quiet, &earlier);
        }
        failure *out = &result->failure;
        *out = (failure){.failed = true,
                         .oracle = ORACLE_DETERMINISM,
                         .check = "digest",
                         .tick = first_different_tick(&earlier, &run->trail),
                         .step = run->step.index,
                         .holder = STASHSIM_NOWHERE};
        (void)snprintf(out->message, sizeof out->message,
                       "the same input gave the digest %016" PRIx64 " and then %016" PRIx64
                       "; the runs first differ in this tick",
                       result->digest, digest);
    }
    free(earlier.at);
}
