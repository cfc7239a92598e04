// Worker processes around a ring of outcomes in shared memory. A ticket costs two atomic operations and no
// system call.
#include "sim/campaign/pool.h"

#include <stdatomic.h>

#include "sim/os/system.h"

enum {
    SLOTS_PER_WORKER = 256, // how far the others can run ahead of a slow ticket
    MAX_SLOTS = 16384,
    NAP_US = 4000,
    KILLS_BLAMED_ON_TICKET = 3 // a run that takes all memory gets killed each time
};

#define NO_TICKET UINT64_MAX

typedef _Atomic uint64_t shared_count;

typedef struct slot {
    _Alignas(64) shared_count finished; // 1 + the ticket whose outcome this is
    ticket_outcome outcome;
} slot;

typedef struct shared_state {
    _Alignas(64) shared_count next; // to be started
    _Alignas(64) shared_count limit;
    shared_count released; // tickets whose slots may be used again
} shared_state;

typedef struct worker {
    _Alignas(64) shared_count ticket;
    child process;
    pool *owner;
} worker;

struct pool {
    pool_options options;
    shared_state *shared;
    worker *workers; // shared
    slot *slots;     // shared
    uint32_t slot_count;
    uint64_t handed; // tickets handed back
    uint64_t last_killed_ticket;
    uint32_t kills, kills_of_ticket;
    uint32_t nap_us;
};

static slot *slot_of(const pool *self, uint64_t ticket) {
    return &self->slots[ticket % self->slot_count];
}

static void run_ticket(const pool *self, uint64_t ticket) {
    slot *place = slot_of(self, ticket);
    memset(&place->outcome, 0, sizeof place->outcome);
    self->options.run(self->options.user, ticket, &place->outcome);
    place->finished = ticket + 1;
}

static void work(void *user) {
    worker *self = user;
    const pool *owner = self->owner;
    shared_state *shared = owner->shared;
    for (uint64_t ticket = shared->next++; ticket < shared->limit; ticket = shared->next++) {
        while (ticket >= shared->released + owner->slot_count) {
            isolation_progress();
            sleep_us(NAP_US / 4);
        }
        isolation_progress();
        if (slot_of(owner, ticket)->finished <= ticket) { // after a restart, some are done already
            self->ticket = ticket;
            run_ticket(owner, ticket);
            self->ticket = NO_TICKET;
        }
    }
}

static void start_worker(pool *self, worker *which) {
    child started;
    which->ticket = NO_TICKET;
    which->owner = self;
    child_start(&started, work, which, self->options.hang_ms);
    which->process = started; // only now, as `which` is shared with the child
}

static void start_workers(pool *self) {
    self->shared->next = self->handed;
    for (uint32_t i = 0; i < self->options.workers; i++) {
        start_worker(self, &self->workers[i]);
    }
}

static void kill_workers(pool *self) {
    for (uint32_t i = 0; i < self->options.workers; i++) {
        child_kill(&self->workers[i].process);
    }
}

pool *pool_create(const pool_options *options) {
    pool *self = must_calloc(1, sizeof *self);
    self->options = *options;
    self->options.workers =
        options->tickets < options->workers ? (uint32_t)options->tickets : options->workers;
    self->slot_count = self->options.workers * SLOTS_PER_WORKER + 1;
    self->slot_count = self->slot_count < MAX_SLOTS ? self->slot_count : MAX_SLOTS;
    self->shared = shared_alloc(sizeof *self->shared);
    self->workers = shared_alloc((self->options.workers + 1) * sizeof *self->workers);
    self->slots = shared_alloc(self->slot_count * sizeof *self->slots);
    self->shared->limit = options->tickets;
    self->nap_us = NAP_US / 16;
    start_workers(self);
    return self;
}

void pool_destroy(pool *self) {
#ifdef STASHSIM_COVERAGE
    sleep_us(300000); // workers that have just finished are still writing their counters
#endif
    kill_workers(self);
    shared_free(self->shared, sizeof *self->shared);
    shared_free(self->workers, (self->options.workers + 1) * sizeof *self->workers);
    shared_free(self->slots, self->slot_count * sizeof *self->slots);
    free(self);
}

static bool ticket_is_to_blame(pool *self, uint64_t ticket, const failure *death) {
    if (death->oracle != ORACLE_CRASH || strcmp(death->check, CHECK_KILLED) != 0) {
        return ticket != NO_TICKET;
    }
    self->kills++;
    self->kills_of_ticket = ticket == self->last_killed_ticket ? self->kills_of_ticket + 1 : 1;
    self->last_killed_ticket = ticket;
    return ticket != NO_TICKET && self->kills_of_ticket >= KILLS_BLAMED_ON_TICKET;
}

// Returns whether any had died.
static bool replace_dead_workers(pool *self) {
    bool replaced = false;
    for (uint32_t i = 0; i < self->options.workers; i++) {
        worker *each = &self->workers[i];
        failure death;
        if (each->process.pid == 0 || child_poll(&each->process, &death) != CHILD_DIED) {
            continue;
        }
        replaced = true;
        uint64_t ticket = each->ticket;
        if (ticket_is_to_blame(self, ticket, &death)) {
            slot_of(self, ticket)->outcome.result = (run_result){.failure = death, .ticks = death.tick};
            slot_of(self, ticket)->finished = ticket + 1;
            start_worker(self, each);
        } else {
            // It may have held a ticket that it had not yet written down, so all unfinished ones run again.
            kill_workers(self);
            start_workers(self);
        }
    }
    return replaced;
}

const ticket_outcome *pool_next(pool *self, uint64_t *ticket) {
    self->shared->released = self->handed;
    if (self->options.workers == 0) {
        run_ticket(self, self->handed);
    }
    slot *place = slot_of(self, self->handed);
    if (place->finished == self->handed + 1) {
        *ticket = self->handed++;
        return &place->outcome;
    }
    // Short naps while workers die, so that they are soon replaced; long ones while all is well.
    if (replace_dead_workers(self)) {
        self->nap_us = NAP_US / 16;
    } else {
        sleep_us(self->nap_us);
        self->nap_us = self->nap_us < NAP_US ? self->nap_us * 2 : NAP_US;
    }
    return NULL;
}

void pool_skip_to(pool *self, uint64_t ticket) {
    if (ticket > self->handed) {
        kill_workers(self);
        self->shared->released = self->handed = ticket;
        start_workers(self);
    }
}

void pool_close(pool *self) {
    uint64_t started = self->options.workers > 0 ? self->shared->next : self->handed;
    started = started > 0 ? started : 1;
    if (started < self->shared->limit) {
        self->shared->limit = started;
    }
}

bool pool_is_drained(const pool *self) {
    return self->handed >= self->shared->limit;
}

uint32_t pool_workers_killed(const pool *self) {
    return self->kills;
}
