// Worker processes that run numbered tickets in any order, and hand back their outcomes in order. What the
// caller sees is therefore the same for any number of workers.
#ifndef SIM_CAMPAIGN_POOL_H
#define SIM_CAMPAIGN_POOL_H

#include "sim/engine/runner.h"
#include "sim/os/isolation.h"

typedef struct ticket_outcome {
    run_result result;    // the pool fills it if the worker died
    uint64_t verbs;       // of a campaign's run, as in cause.h
    uint32_t ingredients; // likewise, as in ingredients.h
    uint64_t culprit;     // a hash of both for the command that its failure is charged to; 0 if none
    uint64_t text_hash;   // of what a scenario showed and warned of; 0 for nothing
    uint64_t elapsed_us;
    run_stats stats;
} ticket_outcome;

typedef struct pool_options {
    uint32_t workers; // 0: run each ticket in this process when it is asked for
    uint64_t tickets;
    uint32_t hang_ms;
    void (*run)(void *user, uint64_t ticket, ticket_outcome *zeroed);
    void *user;
} pool_options;

typedef struct pool pool;

pool *pool_create(const pool_options *options);
// Kills the workers.
void pool_destroy(pool *self);

// The next outcome, valid until the next call. If it isn't ready, waits a few milliseconds and returns NULL.
const ticket_outcome *pool_next(pool *self, uint64_t *ticket);
// Hands back none before this one, and wastes no more time on them.
void pool_skip_to(pool *self, uint64_t ticket);
// Starts no more tickets. Those that are running are still handed back, so that a hang isn't missed.
void pool_close(pool *self);
bool pool_is_drained(const pool *self);
// How many workers something outside has killed. Their tickets ran again.
uint32_t pool_workers_killed(const pool *self);

#endif
