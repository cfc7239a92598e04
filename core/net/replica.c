// Applies the server's records to a client's confirmed state.
//
// An inventory without a guess shows its confirmed state, and its events fire from here. One with a guess is
// changed in silence, and the rebase that follows fires them.
#include "core/items/runtime.h"
#include "core/net/client.h"
#include "core/wire/records.h"
#include "core/world/containers.h"

typedef struct applier {
    stash_world *world;
    reader *in;
    inventory *updated; // has had events, and is owed its last
} applier;

static bool have_memory(applier *self, bool allocated) {
    if (!allocated) {
        channel_fail(&self->world->client->channel, STASH_ENDED_BY_MEMORY);
    }
    return allocated;
}

static void finish_update(applier *self) {
    if (self->updated != NULL) {
        container_changed(self->world, self->updated);
        emit(self->world, STASH_EVENT_UPDATED, self->updated, NULL, 0);
        self->updated = NULL;
    }
}

static void note_change(applier *self, inventory *holder, uint32_t id) {
    (void)id; // only the harness observes it
    self->world->client->replica_changed = true;
    if (holder != self->updated) {
        finish_update(self);
        self->updated = holder;
        inventory_touch(self->world, holder);
    }
    OBSERVE(self->world, changed, holder->handle, id);
}

static void tell(applier *self, stash_event_kind kind, inventory *holder, const stack *entry,
                 int64_t amount) {
    note_change(self, holder, entry != NULL ? entry->id : ANY_STACK);
    if (!holder->guessed) {
        emit(self->world, kind, holder, entry, amount);
    }
}

static void remove_entry(applier *self, inventory *holder, stack *entry) {
    tell(self, STASH_EVENT_REMOVED, holder, entry, entry->count);
    uint64_t key = entry->key;
    contents_erase(&self->world->store, confirmed_of(holder), entry);
    // While a loss is repaired a container may have two entries, of which only one is kept up to date.
    container_changed(self->world, container_find(self->world, key));
}

static void remove_inventory(applier *self, inventory *holder) {
    const contents *shown = &holder->contents;
    if (!client_reserve_events(self->world, shown->stacks.count + 2 * EVENTS_PER_INVENTORY)) {
        return;
    }
    note_change(self, holder, ANY_STACK);
    for (uint32_t i = 0; i < shown->stacks.count; i++) {
        emit(self->world, STASH_EVENT_REMOVED, holder, &shown->stacks.at[i], shown->stacks.at[i].count);
    }
    emit(self->world, STASH_EVENT_DESTROYED, holder, NULL, 0);
    self->updated = NULL;
    inventory_retire(self->world, holder);
    container_changed(self->world, holder);
}

// The inventory that a header is about, emptied if the server has begun sending it afresh.
static inventory *inventory_for_header(applier *self, const record *header) {
    stash_world *world = self->world;
    uint32_t slot = slot_index(header->holder);
    inventory *holder = slot < world->slots.count ? world->slots.at[slot].inventory : NULL;
    if (holder != NULL && holder->handle == header->holder && holder->epoch == header->epoch) {
        return reader_require(self->in, holder->item.key == header->item.key) ? holder : NULL;
    }
    if (holder != NULL) {
        PROBE(WITHDRAWAL_OVERTAKEN);
        remove_inventory(self, holder);
    }
    inventory *replaced = container_find(world, header->item.key); // by a load
    if (replaced != NULL) {
        remove_inventory(self, replaced);
    }
    bool has_room = !world->client->channel.failed && (header->item.key == 0 || containers_reserve(world, 1));
    holder = has_room ? inventory_prepare(world, header->holder, &header->layout) : NULL;
    if (have_memory(self, holder != NULL)) {
        holder->epoch = header->epoch;
        holder->item = header->item;
        inventory_install(world, holder);
        tell(self, STASH_EVENT_LAYOUT, holder, NULL, 0);
    }
    return holder;
}

static void apply_header(applier *self, const record *header) {
    stash_world *world = self->world;
    inventory *holder = inventory_for_header(self, header);
    if (holder == NULL) {
        return;
    }
    contents *state = confirmed_of(holder);
    if (!layouts_equal(&state->layout, &header->layout) &&
        have_memory(self, contents_reserve(&world->store, state, &header->layout, 0))) {
        contents_set_layout(state, &header->layout);
        tell(self, STASH_EVENT_LAYOUT, holder, NULL, 0);
    }
    blob_data *traits = NULL;
    if (!spans_equal(blob_span(state->traits), header->traits) &&
        have_memory(self, blob_create(&world->store, header->traits.bytes, header->traits.size, &traits))) {
        contents_set_traits(&world->store, state, traits);
        tell(self, STASH_EVENT_TRAITS, holder, NULL, 0);
    }
    if (holder->owner != header->owner) {
        holder->owner = header->owner;
        note_change(self, holder, ANY_STACK);
        emit(world, STASH_EVENT_OWNER, holder, NULL, 0);
    }
    if (holder->clock.reading != header->clock.reading || holder->clock.tick != header->clock.tick ||
        holder->clock.rate != header->clock.rate) {
        holder->clock = header->clock;
        note_change(self, holder, ANY_STACK);
    }
    if (holder->hand.consents != header->consents) {
        holder->hand.consents = header->consents;
        note_change(self, holder, ANY_STACK);
    }
    if (holder->item.parent != header->item.parent ||
        (header->item.parent == 0 && holder->item.id != header->item.id)) {
        holder->item.parent = header->item.parent;
        holder->item.id = header->item.id;
        container_changed(world, holder);
    }
    holder->carrier = header->carrier;
    holder->label = header->label;
}

static bool is_same_thing(const stack *a, const stack *b) {
    return a->key == b->key && a->item == b->item;
}

// Runtime state is updated in place, so that the game's pointer to it lasts; `shaped` counts the updates.
static bool take_runtime(applier *self, const record *entry, stack *after) {
    if (after->runtime == NULL) {
        after->runtime = runtime_create(self->world, after->item, NULL, entry->holder, after->id);
        if (!have_memory(self, after->runtime != NULL)) {
            return false;
        }
    } else {
        uint8_t bytes[STASH_MAX_RUNTIME_BYTES];
        if (spans_equal(runtime_write(after->runtime, bytes), entry->runtime)) {
            return true;
        }
    }
    after->shaped++;
    return reader_require(self->in, runtime_read(after->runtime, entry->runtime));
}

// The stack that a record makes of `old`, which may be NULL. False if there is none.
static bool read_stack(applier *self, const record *entry, const stack *old, stack *after) {
    const stash_catalog *catalog = self->world->catalog;
    if (entry->kind == RECORD_COUNT) {
        if (old == NULL) {
            return false;
        }
        *after = *old;
        after->count = entry->stack.count;
        return reader_require(self->in, after->count >= 1 &&
                                            after->count <= catalog_item(catalog, old->item)->max_stack);
    }
    *after = entry->stack;
    const item_type *type = catalog_has(catalog, after->item) ? catalog_item(catalog, after->item) : NULL;
    if (!reader_require(self->in, type != NULL && after->count >= 1 && after->count <= type->max_stack &&
                                      (!entry->has_runtime || type->runtime_type != 0))) {
        return false;
    }
    store *memory = &self->world->store;
    if (!have_memory(self, blob_create(memory, entry->traits.bytes, entry->traits.size, &after->traits) &&
                               cooling_store(memory, &entry->cooling, &after->cooldowns))) {
        return false;
    }
    stack_refresh(catalog, after);
    if (type->is_container) {
        container_sum_up(NULL, after, container_find(self->world, after->key));
    }
    if (old != NULL && is_same_thing(old, after)) {
        after->runtime = old->runtime;
        after->shaped = old->shaped;
    }
    return !entry->has_runtime || take_runtime(self, entry, after);
}

static void apply_entry(applier *self, inventory *holder, const record *entry) {
    contents *state = confirmed_of(holder);
    stack *old = contents_find(state, entry->stack.id);
    stack after;
    bool exists = entry->kind != RECORD_GONE;
    if (exists && !read_stack(self, entry, old, &after)) {
        return;
    }
    if (exists && old != NULL && is_same_thing(old, &after)) {
        if (after.count != old->count || after.shaped != old->shaped || !stacks_alike(old, &after)) {
            int32_t difference = after.count - old->count;
            contents_update(&self->world->store, state, old, &after);
            tell(self, STASH_EVENT_CHANGED, holder, old, difference);
        }
        return;
    }
    if (old != NULL) {
        PROBE_IF(exists, SAME_ID_NEW_KEY);
        remove_entry(self, holder, old);
    }
    if (exists && have_memory(self, VEC_ROOM(world_heap(self->world), state->stacks, 1))) {
        tell(self, STASH_EVENT_ADDED, holder, contents_insert(state, &after), after.count);
    }
}

void replica_announce_pickup(stash_world *world, pickup *shown) {
    if (shown->stack.count != shown->announced_count && client_reserve_events(world, 2)) {
        emit(world, STASH_EVENT_PICKUP, NULL, &shown->stack, shown->stack.count)->stack.at = shown->at;
        shown->announced_count = shown->stack.count;
    }
}

static void update_pickup(applier *self, pickup *found, const record *entry, const stack *after) {
    stash_world *world = self->world;
    stash_point at = entry->kind == RECORD_WHOLE ? entry->at : found->at;
    bool alike = after->shaped == found->stack.shaped && stacks_alike(&found->stack, after) &&
                 at.x == found->at.x && at.y == found->at.y;
    if (alike && after->count == found->confirmed_count) {
        return;
    }
    stack_retain(after);
    stack_release(&world->store, &found->stack);
    found->stack = *after;
    found->at = at;
    found->confirmed_count = after->count;
    found->announced_count = alike || found->announced_count == 0 ? found->announced_count : -1;
    if (!found->guessed) {
        replica_announce_pickup(world, found);
    }
    world->client->replica_changed = true;
    OBSERVE(world, changed, 0, after->id);
}

static void apply_pickup(applier *self, const record *entry) {
    stash_world *world = self->world;
    pickup *found = ground_find(&world->ground, entry->stack.id);
    stack after;
    finish_update(self);
    if (entry->kind == RECORD_GONE) {
        if (found != NULL) {
            if (found->announced_count != 0) {
                found->stack.count =
                    found->announced_count > 0 ? found->announced_count : found->confirmed_count;
                emit(world, STASH_EVENT_PICKUP, NULL, &found->stack, 0)->stack.at = found->at;
            }
            ground_erase(&world->store, &world->ground, found);
            world->client->replica_changed = true;
            OBSERVE(world, changed, 0, entry->stack.id);
        }
        return;
    }
    if (!read_stack(self, entry, found != NULL ? &found->stack : NULL, &after)) {
        return;
    }
    if (found == NULL) {
        found = ground_prepare(&world->store, &world->ground);
        if (!have_memory(self, found != NULL)) {
            return;
        }
        found->stack.id = after.id;
        ground_insert(&world->store, &world->ground, found);
    }
    update_pickup(self, found, entry, &after);
}

void replica_apply(stash_world *world, reader *in) {
    ASSERT(world->client != NULL && world->nesting > 0);
    applier self = {world, in, NULL};
    record_reader records = {.in = in};
    record next;
    // Each record leaves room for the event that `finish_update` may owe.
    while (!world->client->channel.failed && records_next(&records, &next) &&
           client_reserve_events(world, 2 * EVENTS_PER_INVENTORY)) {
        inventory *holder = inventory_find(world, next.holder);
        if (next.kind == RECORD_HEADER) {
            apply_header(&self, &next);
        } else if (next.kind == RECORD_PLAYER) {
            world->own_window = next.window;
            world->own_busy_until = next.busy_until;
        } else if (next.holder == 0) {
            apply_pickup(&self, &next);
        } else if (holder != NULL && next.kind == RECORD_INVENTORY_GONE) {
            remove_inventory(&self, holder);
        } else if (holder != NULL) {
            apply_entry(&self, holder, &next);
        }
    }
    finish_update(&self);
}
