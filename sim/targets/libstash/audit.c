// Starts and ends an audit, and checks wake-ups.
#include "sim/targets/libstash/audit.h"

#include <stdio.h>

enum {
    LONGEST_SLEEP_TICKS = 7,
    MAX_IDLE_WAKES = 8
};

audit *audit_create(stash_adapter *adapter) {
    audit *self = must_calloc(1, sizeof *self);
    self->adapter = adapter;
    self->random = pcg32_seeded(adapter->scenario->settings.audit, 0);
    self->endpoints = must_calloc(adapter->players + 1U, sizeof *self->endpoints);
    ARRAY_RESERVE(self->marks, adapter->scenario->inventories.count);
    return self;
}

void audit_destroy(audit *self) {
    promise(self, AUDIT_MEMORY, !self->memory.overrun, "it writes only inside its blocks");
    promise(self, AUDIT_MEMORY, self->memory.live_blocks == 0,
            "all that it allocates is released in the end");
    for (audited_endpoint *each = self->endpoints; each <= self->endpoints + self->adapter->players; each++) {
        FREE_ALL(each->on_server.sender.flight.at, each->on_client.sender.flight.at, each->outcomes.at);
    }
    free(self->endpoints);
    ARRAY_FREE(self->refusals);
    ARRAY_FREE(self->marks);
    free(self);
}

void audit_restarted(audit *self) {
    memset(self->marks.at, 0, self->marks.capacity * sizeof *self->marks.at);
}

bool promise(audit *self, audit_check check, bool holds, const char *words) {
    static const struct {
        oracle_id oracle;
        const char *check;
    } signatures[] = {[AUDIT_QUERY] = {ORACLE_STRUCTURE, "audit-query"},
                      [AUDIT_MEMORY] = {ORACLE_STRUCTURE, "audit-memory"},
                      [AUDIT_WIRE] = {ORACLE_DELIVERY, "audit-wire"},
                      [AUDIT_PACE] = {ORACLE_DELIVERY, "audit-pace"},
                      [AUDIT_EVENT] = {ORACLE_EVENTS, "audit-event"},
                      [AUDIT_WAKE] = {ORACLE_LIVENESS, "audit-wake"}};
    if (!holds && !self->breached) {
        self->breached = true;
        char message[200];
        (void)snprintf(message, sizeof message, "libstash broke its promise that %s", words);
        target_host *host = self->adapter->host;
        host->fail(host, signatures[check].oracle, signatures[check].check, message);
    }
    return holds;
}

// Wakes the world early, to see that it really had nothing to do.
uint64_t audit_wake(const stash_world *world) {
    uint64_t due = stash_next_wake(world);
    return MIN(due, world->now + LONGEST_SLEEP_TICKS);
}

// A new value is listed as unused until the next sweep, though something has come to refer to it.
static bool has_garbage(const stash_world *world) {
    bool found = world->destroyed != NULL;
    for (const shared *each = world->store.unused; each != NULL; each = each->next_unused) {
        found |= each->references == 0;
    }
    return found;
}

void audit_tick(audit *self, uint16_t endpoint, uint64_t now) {
    stash_world *world = self->adapter->endpoints[endpoint].world;
    uint64_t due = stash_next_wake(world);
    uint64_t activity = self->adapter->callbacks;
    bool advances = now > world->now;
    promise(self, AUDIT_WAKE, due > world->now, "the next wake-up lies ahead");
    stash_tick(world, now);
    bool worked = self->adapter->callbacks != activity;
    promise(self, AUDIT_WAKE, !worked || !advances || due <= now, "it has no work before its next wake-up");
    uint32_t *idle_wakes = &self->endpoints[endpoint].idle_wakes;
    *idle_wakes = worked || due > now ? 0 : *idle_wakes + 1;
    promise(self, AUDIT_WAKE, *idle_wakes <= MAX_IDLE_WAKES, "it wakes up only for work");
    promise(self, AUDIT_MEMORY, !has_garbage(world), "what nothing refers to is released when a call ends");
    audit_nothing_overdue(self, endpoint);
    if (worked && draw_one_in(self, 8)) {
        audit_queries(self, endpoint);
    }
}
