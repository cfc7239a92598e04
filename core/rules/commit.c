// Applies a plan. All memory is reserved first, so that it happens whole or not at all.
#include "core/replication/replication.h"
#include "core/rules/rules.h"

// A restore links its containers at its end.
static bool minds_containers(const job *self) {
    return self->world->catalog->has_containers && !self->guess && !self->restores;
}

static uint32_t count_creations(const edit *edits, uint32_t count, const inventory *holder) {
    uint32_t creations = 0;
    for (uint32_t i = 0; i < count; i++) {
        creations += edits[i].kind == EDIT_CREATE && edits[i].inventory == holder;
    }
    return creations;
}

static bool reserve_inventory(job *self, inventory *holder) {
    const stash_layout *layout = self->sets_layout ? &self->layout : &holder->contents.layout;
    uint32_t creations = count_creations(job_edits(self), job_edit_count(self), holder);
    return contents_reserve(&self->world->store, &holder->contents, layout, creations);
}

// Only a trade changes inventories that it doesn't name.
static bool reserve_others(job *self) {
    const edit *edits = job_edits(self);
    for (uint32_t i = 1; self->op->verb == STASH_TRADE && i < job_edit_count(self); i++) {
        if (edits[i].inventory != edits[i - 1].inventory && !reserve_inventory(self, edits[i].inventory)) {
            return false;
        }
    }
    return true;
}

// `*made` gets the new pickup, if there is to be one.
static bool reserve_plan(job *self, pickup **made) {
    stash_world *world = self->world;
    // Besides the two inventories that it names, it may release each that is open.
    size_t events =
        (size_t)job_edit_count(self) * EVENTS_PER_STACK + 2 * (EVENTS_PER_INVENTORY + world->opened.count);
    if ((minds_containers(self) && !reserve_containers(self, &events)) || !events_reserve(world, events) ||
        !VEC_ROOM(world_heap(world), world->ticking, 2 + self->unborn_count) || !reserve_others(self) ||
        (self->inventory != NULL && !reserve_inventory(self, self->inventory)) ||
        (self->target != self->inventory && !reserve_inventory(self, self->target))) {
        return false;
    }
    if (self->op->verb == STASH_DROP && count_creations(job_edits(self), job_edit_count(self), NULL) > 0) {
        *made = ground_prepare(&world->store, &world->ground);
        return *made != NULL;
    }
    return true;
}

static void announce(job *self, stash_event_kind kind, inventory *holder, const stack *entry,
                     int64_t amount) {
    if (!self->silent) {
        emit(self->world, kind, holder, entry, amount);
    }
}

static void announce_flow(job *self, inventory *holder, const stack *entry, int32_t difference) {
    if (!self->internal && !self->guess && difference != 0) {
        announce(self, difference > 0 ? STASH_EVENT_GAINED : STASH_EVENT_LOST, holder, entry,
                 MAX(difference, -difference));
    }
}

static void announce_mount(job *self, inventory *holder, const stack *entry, int32_t count) {
    if (!self->guess && item_answers(catalog_item(self->world->catalog, entry->item), STASH_TRIGGER_MOUNT)) {
        announce(self, STASH_EVENT_MOUNTED, holder, entry, count);
    }
}

static void give_key(job *self, stack *entry) {
    if (entry->key == 0 && !self->guess) {
        entry->key = self->world->next_key++;
    }
    entry->shaped = self->world->round;
    entry->queued = self->world->round - 1;
}

void introduce_stack(job *self, inventory *holder, stack *entry) {
    give_key(self, entry);
    announce_flow(self, holder, entry, entry->count);
    announce(self, STASH_EVENT_ADDED, holder, entry, entry->count);
    announce_mount(self, holder, entry, entry->count);
    replicate_stack(self->world, &holder->audience, holder->handle, entry, true);
}

// A plan may be older than the key and the marks for sending.
static void carry_over(job *self, const stack *entry, stack *after) {
    after->key = entry->key;
    after->queued = entry->queued;
    after->shaped = stacks_alike(entry, after) ? entry->shaped : self->world->round;
}

static void update_stack(job *self, inventory *holder, stack *entry, stack after) {
    int32_t difference = after.count - entry->count;
    carry_over(self, entry, &after);
    contents_update(&self->world->store, &holder->contents, entry, &after);
    announce(self, STASH_EVENT_CHANGED, holder, entry, difference);
    announce_flow(self, holder, entry, difference);
    if (difference != 0) {
        announce_mount(self, holder, entry, entry->count);
    }
    if (!DEFECT(COUNT_NOT_DIRTY) || self->op->verb != STASH_USE) {
        replicate_stack(self->world, &holder->audience, holder->handle, entry, self->op->verb == STASH_TOUCH);
    }
}

void erase_stack(job *self, inventory *holder, stack *entry) {
    announce_flow(self, holder, entry, -entry->count);
    announce(self, STASH_EVENT_REMOVED, holder, entry, entry->count);
    announce_mount(self, holder, entry, 0);
    replicate_removal(self->world, &holder->audience, holder->handle, entry->id);
    contents_erase(&self->world->store, &holder->contents, entry);
}

static void apply_stack_edit(job *self, const edit *change) {
    if (change->kind == EDIT_CREATE) {
        introduce_stack(self, change->inventory,
                        contents_insert(&change->inventory->contents, &change->after));
        return;
    }
    stack *entry = contents_find(&change->inventory->contents, change->after.id);
    ASSERT(entry != NULL);
    if (change->kind == EDIT_UPDATE) {
        update_stack(self, change->inventory, entry, change->after);
    } else {
        erase_stack(self, change->inventory, entry);
    }
}

static void announce_pickup(job *self, const pickup *about, int32_t count) {
    if (!self->silent) {
        emit(self->world, STASH_EVENT_PICKUP, NULL, &about->stack, count)->stack.at = about->at;
    }
}

static void create_pickup(job *self, pickup *made, const stack *units) {
    stash_world *world = self->world;
    made->stack = *units;
    made->at = self->landing;
    made->velocity = self->velocity;
    made->rolling = self->velocity.x != 0 || self->velocity.y != 0;
    made->made_at = (int64_t)world->now;
    give_key(self, &made->stack);
    world->ground.next_id = units->id + 1;
    ground_insert(&world->store, &world->ground, made);
    announce_pickup(self, made, units->count);
    relevancy_of_pickup(world, made);
}

static void apply_pickup_edit(job *self, const edit *change) {
    stash_world *world = self->world;
    pickup *found = ground_find(&world->ground, change->after.id);
    ASSERT(found != NULL);
    if (self->guess) {
        found->stack.count = change->kind == EDIT_UPDATE ? change->after.count : 0;
    } else if (change->kind == EDIT_UPDATE) {
        stack after = change->after;
        carry_over(self, &found->stack, &after);
        stack_retain(&after);
        stack_release(&world->store, &found->stack);
        found->stack = after;
        announce_pickup(self, found, after.count);
        if (!DEFECT(DORMANT_NOT_WOKEN) || found->rolling) {
            replicate_stack(world, &found->audience, 0, &found->stack, false);
        }
    } else if (DEFECT(PICKUP_REMOVED_LATE) && self->op->verb == STASH_PICKUP) {
        world->lingering_pickup = found->stack.id;
    } else {
        if (self->op->verb == STASH_DROP) {
            OBSERVE(world, evicted, &found->stack);
        }
        announce_pickup(self, found, 0);
        replicate_removal(world, &found->audience, 0, found->stack.id);
        ground_erase(&world->store, &world->ground, found);
    }
}

// Before the edits, whose places are in the new layout.
static void apply_shape(job *self) {
    contents *state = &self->inventory->contents;
    self->sets_layout = self->sets_layout && !layouts_equal(&state->layout, &self->layout);
    self->sets_traits = self->sets_traits && !blobs_equal(state->traits, self->traits);
    if (self->sets_layout) {
        contents_set_layout(state, &self->layout);
    }
    if (self->sets_traits) {
        contents_set_traits(&self->world->store, state, self->traits);
    }
    if ((self->sets_layout && !DEFECT(CAPACITY_NOT_SENT)) || self->sets_traits) {
        replicate_header(self->world, self->inventory);
    }
}

void list_if_ticking(stash_world *world, inventory *holder) {
    if (holder->contents.ticking == 0 || holder->listed_as_ticking) {
        return;
    }
    uint32_t index = 0;
    while (index < world->ticking.count && world->ticking.at[index] != 0) {
        index++;
    }
    world->ticking.count = MAX(world->ticking.count, index + 1);
    world->ticking.at[index] = holder->handle;
    holder->listed_as_ticking = true;
}

static void finish_inventory(job *self, inventory *holder) {
    stash_world *world = self->world;
    if (self->announces && !self->guess) {
        bool dropped = self->op->verb == STASH_DROP;
        stash_event *event = emit(world, dropped ? STASH_EVENT_DROPPED : STASH_EVENT_USED, holder,
                                  &self->announced, self->outcome.count);
        event->pickup = dropped ? self->outcome.id : 0;
    }
    if (self->sets_layout) {
        announce(self, STASH_EVENT_LAYOUT, holder, NULL, 0);
    }
    if (self->sets_traits) {
        announce(self, STASH_EVENT_TRAITS, holder, NULL, 0);
    }
    announce(self, self->op->verb == STASH_DESTROY ? STASH_EVENT_DESTROYED : STASH_EVENT_UPDATED, holder,
             NULL, 0);
    bool seems_saved = DEFECT(TAKE_NOT_MARKED_FOR_SAVING) && holder->saved_revision == holder->revision + 1 &&
                       self->op->player != 0 && self->op->verb == STASH_TRANSFER && holder != self->target &&
                       !self->outcome.swapped;
    inventory_touch(world, holder);
    if (seems_saved) {
        holder->saved_revision = holder->revision + 1;
    }
    if (!self->guess) {
        list_if_ticking(world, holder);
    }
    if (DEFECT(OWNER_CHANGE_NOT_SENT) && !self->guess) {
        relevancy_of_inventory(world, holder);
    }
}

static void apply_edits(job *self, pickup *made) {
    const edit *edits = job_edits(self);
    uint32_t count = job_edit_count(self);
    for (uint32_t i = 0; i < count; i++) {
        inventory *holder = edits[i].inventory;
        if (holder != NULL) {
            apply_stack_edit(self, &edits[i]);
            if (i + 1 == count || edits[i + 1].inventory != holder) {
                finish_inventory(self, holder);
            }
        } else if (edits[i].kind == EDIT_CREATE) {
            create_pickup(self, made, &edits[i].after);
        } else {
            apply_pickup_edit(self, &edits[i]);
        }
        OBSERVE(self->world, changed, holder != NULL ? holder->handle : 0, edits[i].after.id);
    }
}

// Tells what lies above each inventory that has changed.
static void pass_changes_up(job *self) {
    const edit *edits = job_edits(self);
    for (uint32_t i = 0; i < job_edit_count(self); i++) {
        inventory *holder = edits[i].inventory;
        if (holder != NULL && (i == 0 || holder != edits[i - 1].inventory)) {
            container_changed(self->world, holder);
            review_consents(self, holder);
        }
    }
}

void job_commit(job *self) {
    ASSERT(outcome_accepted(&self->outcome) && !self->op->dry);
    stash_world *world = self->world;
    pickup *made = NULL;
    bool has_work = job_edit_count(self) > 0 || self->sets_layout || self->sets_traits || self->announces ||
                    self->apply != NULL;
    if (has_work && !reserve_plan(self, &made)) {
        if (self->prepared_target) {
            inventory_free(world, self->target);
            self->target = NULL;
        }
        job_refuse(self, STASH_OUT_OF_MEMORY);
        return;
    }
    world->accepted++;
    world->next_key = MAX(world->next_key, self->least_next_key);
    if (!self->guess) {
        job_mark_events(self);
    }
    if (self->sets_layout || self->sets_traits) {
        apply_shape(self);
    }
    if (job_edit_count(self) > 0) {
        apply_edits(self, made);
    } else if (self->sets_layout || self->sets_traits || self->announces || self->op->verb == STASH_DESTROY) {
        finish_inventory(self, self->inventory);
        OBSERVE(world, changed, self->inventory->handle, 0);
    }
    if (minds_containers(self)) {
        apply_containers(self);
    }
    if (minds_containers(self) || world->consents.count > 0) {
        pass_changes_up(self);
    }
    if (self->apply != NULL) {
        self->apply(self);
    }
}
