#include "core/world/events.h"

#include "core/world/world.h"

static watcher_list *watchers_of(stash_world *world, stash_inventory handle) {
    inventory *found = inventory_find(world, handle);
    return handle == 0 ? &world->watchers : found != NULL ? &found->watchers : NULL;
}

static bool watcher_has_ended(const stash_watch_def *watcher) {
    return watcher->checks == 0 && watcher->events == 0;
}

// Ended watchers keep their places while anything may be walking the list.
static void forget_ended_watchers(watcher_list *list) {
    uint32_t kept = 0;
    list->checks = list->events = 0;
    for (uint32_t i = 0; i < list->all.count; i++) {
        if (!watcher_has_ended(&list->all.at[i])) {
            list->checks |= list->all.at[i].checks;
            list->events |= list->all.at[i].events;
            list->all.at[kept++] = list->all.at[i];
        }
    }
    list->all.count = kept;
}

stash_result stash_watch(stash_world *world, const stash_watch_def *def) {
    stash_watch_def copy = stash_default_watch_def();
    if (!read_sized(&copy, sizeof copy, def)) {
        return STASH_INVALID_DEFINITION;
    }
    watcher_list *list = watchers_of(world, copy.inventory);
    if (list == NULL) {
        return STASH_INVALID_TARGET;
    }
    if ((copy.checks != 0 && copy.allow == NULL) || (copy.events != 0 && copy.listen == NULL)) {
        return STASH_INVALID_DEFINITION;
    }
    if (!VEC_ROOM(world_heap(world), list->all, 1)) {
        return STASH_OUT_OF_MEMORY;
    }
    list->all.at[list->all.count++] = copy;
    list->checks |= copy.checks;
    list->events |= copy.events;
    return STASH_SUCCESS;
}

static void end_watches(watcher_list *list, const void *user) {
    for (uint32_t i = 0; list != NULL && i < list->all.count; i++) {
        if (list->all.at[i].user == user) {
            list->all.at[i].checks = list->all.at[i].events = 0;
        }
    }
}

void stash_unwatch(stash_world *world, stash_inventory handle, const void *user) {
    watcher_list *list = watchers_of(world, handle);
    end_watches(list, user);
    // One that has been destroyed is heard of until its last events are delivered.
    for (inventory *gone = world->destroyed; gone != NULL; gone = gone->next) {
        end_watches(gone->handle == handle ? &gone->watchers : NULL, user);
    }
    if (world_is_busy(world)) {
        world->has_ended_watchers = true;
    } else if (list != NULL) {
        forget_ended_watchers(list);
    }
}

void watchers_sweep(stash_world *world) {
    world->has_ended_watchers = false;
    forget_ended_watchers(&world->watchers);
    for (uint32_t i = 0; i < world->slots.count; i++) {
        if (world->slots.at[i].inventory != NULL) {
            forget_ended_watchers(&world->slots.at[i].inventory->watchers);
        }
    }
}

static inline bool list_allows(stash_world *world, const watcher_list *list, const stash_question *question) {
    uint64_t accepted = world->accepted;
    for (uint32_t i = 0, count = list->all.count; i < count; i++) {
        const stash_watch_def *watcher = &list->all.at[i];
        if ((watcher->checks & STASH_BIT(question->check)) == 0 ||
            (watcher->item != 0 && watcher->item != question->item)) {
            continue;
        }
        void *user = watcher->user; // the hook may make the list move
        bool allowed =
            watcher->allow(user, world, question) && (world->accepted == accepted || DEFECT(STALE_PLAN));
#ifdef STASH_HARNESS
        if (!allowed || question->check == STASH_CHECK_LANDING) {
            OBSERVE(world, decided, user);
        }
#endif
        if (!allowed) {
            return false;
        }
    }
    return true;
}

bool watchers_allow(stash_world *world, const inventory *about, const stash_question *question) {
    return list_allows(world, &about->watchers, question) && list_allows(world, &world->watchers, question);
}

bool events_reserve(stash_world *world, size_t more) {
    event_queue *events = &world->events;
#ifdef STASH_HARNESS
    events->reserved = MAX(events->reserved, events->queue.count + more);
#endif
    return VEC_ROOM(world_heap(world), events->queue, more);
}

stash_event *emit(stash_world *world, stash_event_kind kind, inventory *about, const stack *entry,
                  int64_t amount) {
    event_queue *events = &world->events;
    uint32_t heard = world->watchers.events | (about != NULL ? about->watchers.events : 0);
    if ((heard & STASH_BIT(kind)) == 0) {
        return &events->unheard.event;
    }
    ASSERT(events->queue.count < MIN(events->reserved, events->queue.capacity));
    queued_event *queued = &events->queue.at[events->queue.count++];
    queued->inventory = about;
    queued->depth = events->depth;
    stash_event *event = &queued->event;
    event->kind = kind;
    event->inventory = about != NULL ? about->handle : 0;
    event->player = events->player;
    event->operation = events->operation;
    event->amount = amount;
    event->stack = entry != NULL ? stack_snapshot(world->catalog, entry,
                                                  about == NULL || about->contents.layout.single_cell)
                                 : (stash_stack){0};
    event->pickup = event->trigger = 0;
    event->verb = 0;
    event->payload = NULL;
    event->result = STASH_SUCCESS;
    return event;
}

static inline void tell_list(stash_world *world, const watcher_list *list, const stash_event *event) {
    for (uint32_t i = 0, count = list->all.count; i < count; i++) {
        const stash_watch_def *watcher = &list->all.at[i];
        if ((watcher->events & STASH_BIT(event->kind)) != 0 &&
            (watcher->item == 0 || watcher->item == event->stack.item)) {
            watcher->listen(watcher->user, world, event);
        }
    }
}

// Takes a copy, because listeners may make the queue move.
static inline void tell_watchers(stash_world *world, queued_event queued) {
    uint32_t depth = world->depth;
    const stash_event *outer = DEFECT(ARRIVAL_MERGE_LOSES_BOTH) ? world->being_told : NULL;
    world->depth = queued.depth + 1;
    if (DEFECT(ARRIVAL_MERGE_LOSES_BOTH)) {
        world->being_told = &queued.event;
    }
    if (queued.inventory != NULL) {
        ASSERT(queued.inventory->handle == queued.event.inventory);
        tell_list(world, &queued.inventory->watchers, &queued.event);
    }
    tell_list(world, &world->watchers, &queued.event);
    if (DEFECT(ARRIVAL_MERGE_LOSES_BOTH)) {
        world->being_told = outer;
    }
    world->depth = depth;
}

void events_deliver(stash_world *world, uint32_t first) {
    event_queue *events = &world->events;
    bool was_delivering = events->delivering;
    events->delivering = true;
    for (uint32_t i = first; i < events->queue.count; i++) {
        tell_watchers(world, events->queue.at[i]);
    }
    events->queue.count = first;
    events->delivering = was_delivering;
}

void deliver_now(stash_world *world, const stash_event *event) {
    if (event != &world->events.unheard.event) {
        tell_watchers(world, world->events.queue.at[--world->events.queue.count]);
    }
}
