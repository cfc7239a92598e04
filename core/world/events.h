// The queue of events, and the watchers that hear them and answer checks.
#ifndef CORE_WORLD_EVENTS_H
#define CORE_WORLD_EVENTS_H

#include "core/items/stack.h"

typedef struct inventory inventory;

typedef struct watcher_list {
    VEC(stash_watch_def) all;
    uint32_t checks, events; // of any of them
} watcher_list;

typedef struct queued_event {
    stash_event event;
    inventory *inventory; // NULL if it is about none
    uint32_t depth;
} queued_event;

typedef struct event_queue {
    VEC(queued_event) queue;
    size_t reserved; // the count that there is sure to be room for; only assertions read it
    bool delivering;
    // What new events are marked with.
    stash_player player;
    uint32_t operation, depth;
    queued_event unheard; // stands in for an event that nobody listens to
} event_queue;

enum {
    EVENTS_PER_STACK = 3,
    EVENTS_PER_INVENTORY = 5
};

INTERNAL bool events_reserve(stash_world *world, size_t more);
// Queues an event, for which there is room, and returns it for the caller to finish. `about` and `entry` may
// be NULL.
INTERNAL stash_event *emit(stash_world *world, stash_event_kind kind, inventory *about, const stack *entry,
                           int64_t amount);
// Delivers the events from `first` on, and those that their listeners cause.
INTERNAL void events_deliver(stash_world *world, uint32_t first);
// Takes back the event that `emit` has just returned, and delivers it at once.
INTERNAL void deliver_now(stash_world *world, const stash_event *event);
// Forgets the watches that callbacks have ended.
INTERNAL void watchers_sweep(stash_world *world);
// Whether every hook agrees. It stops at one that refuses or changes something.
INTERNAL bool watchers_allow(stash_world *world, const inventory *about, const stash_question *question);

#endif
