// Starts and ends an audit, checks wake-ups, and runs the drills.
#include "sim/targets/audit/drills.h"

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
    promise(self, AUDIT_MEMORY, self->live_blocks == 0, "all that it allocates is released in the end");
    free(self->endpoints);
    ARRAY_FREE(self->marks);
    free(self);
}

void audit_restarted(audit *self) {
    memset(self->marks.at, 0, self->marks.capacity * sizeof *self->marks.at);
}

bool promise(audit *self, audit_check check, bool holds, const char *words) {
    if (!holds && !self->breached) {
        self->breached = true;
        self->adapter->host->breach(self->adapter->host, check, words);
    }
    return holds;
}

uint64_t draw_wide(audit *self) {
    uint64_t bits = (uint64_t)pcg32_next(&self->random) << 32;
    bits |= pcg32_next(&self->random);
    return bits >> draw(self, 64);
}

int64_t draw_edge(audit *self, int64_t low, int64_t high) {
    const int64_t edges[] = {low - 1, low, high, high + 1};
    return DRAW_FROM(self, edges);
}

// Wakes the world early, to see that it really had nothing to do.
uint64_t audit_wake(const stash_world *world) {
    uint64_t due = stash_next_wake(world);
    return MIN(due, world->now + LONGEST_SLEEP_TICKS);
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
    audit_nothing_overdue(self, endpoint);
    if (worked && draw_one_in(self, 8)) {
        audit_queries(self, endpoint);
    }
}

void audit_drill(audit *self) {
    static const struct {
        void (*run)(audit *self);
        uint32_t rounds;
    } drills[] = {{drill_catalog, 2},        {drill_definitions, 8},   {drill_arguments, 2},
                  {drill_callbacks, 1},      {drill_watchers, 1},      {drill_plans, 1},
                  {drill_starved_world, 1},  {drill_forged_saves, 1},  {drill_forged_checkpoints, 12},
                  {drill_session, 1},        {drill_large_state, 1},   {drill_starved_session, 2},
                  {drill_forged_packets, 1}, {drill_steady_memory, 1}, {drill_out_of_sight, 1}};
    for (uint16_t endpoint = 0; endpoint <= self->adapter->players; endpoint++) {
        audit_queries(self, endpoint);
    }
    // So that the drills stay the same while the shrinker deletes steps.
    self->random = pcg32_seeded(self->adapter->scenario->settings.audit, 1);
    bool ready = define_extra_items(self);
    for (uint32_t i = 0; ready && i < COUNT_OF(drills); i++) {
        for (uint32_t round = 0; round < drills[i].rounds && !self->breached; round++) {
            drills[i].run(self);
        }
    }
}
