// Where a container may go, and what becomes of its inventory when a commit makes, moves or ends it.
#include "core/items/runtime.h"
#include "core/replication/replication.h"
#include "core/rules/rules.h"

// The longest chain that starts with this container, up to `most`.
static uint32_t chain_from(const stash_world *world, const inventory *holder, uint32_t most) {
    uint32_t below = 0;
    uint32_t next = 0;
    for (const inventory *inner; holder != NULL && below + 1 < most &&
                                 (inner = next_inner(world, &holder->contents, &next)) != NULL;) {
        uint32_t chain = inner->item.parent == holder->handle ? chain_from(world, inner, most - 1) : 0;
        below = MAX(below, chain);
    }
    return below + 1;
}

stash_result check_nesting(const job *self, const inventory *holder, const stack *units) {
    const stash_world *world = self->world;
    if (!stack_is_container(world->catalog, units)) {
        return STASH_SUCCESS;
    }
    const inventory *inner = container_find(world, units->key);
    if (inner != NULL && is_within(world, holder, inner)) {
        PROBE(CONTAINER_ENTERS_ITSELF);
        bool overlooked = (DEFECT(TRANSFER_ALL_TO_SELF) && holder == inner && self->origin == FROM_PARENT) ||
                          (DEFECT(CONTAINER_CYCLE) && holder != inner);
        return overlooked ? STASH_SUCCESS : STASH_REJECTED_BY_INVENTORY;
    }
    bool too_deep =
        nesting_of(world, holder) + chain_from(world, inner, STASH_MAX_NESTING + 1) > world->def.max_nesting;
    PROBE_IF(too_deep, NESTING_TOO_DEEP);
    return too_deep ? STASH_REJECTED_BY_INVENTORY : STASH_SUCCESS;
}

void add_unborn(job *self, inventory *made) {
    made->next = self->unborn;
    self->unborn = made;
    self->unborn_count++;
}

inventory *take_unborn(job *self) {
    inventory *made = self->unborn;
    self->unborn = made->next;
    made->next = NULL;
    return made;
}

// Those of its end, and of the end of all within it.
static size_t events_of_end(const stash_world *world, const inventory *holder, uint32_t level) {
    size_t events = (size_t)holder->contents.stacks.count * EVENTS_PER_STACK + 1;
    uint32_t next = 0;
    for (const inventory *inner;
         level < STASH_MAX_NESTING && (inner = next_inner(world, &holder->contents, &next)) != NULL;) {
        events += events_of_end(world, inner, level + 1);
    }
    return events;
}

// New stacks get their keys in the order of the edits, so each container's is known beforehand.
bool reserve_containers(job *self, size_t *events) {
    stash_world *world = self->world;
    uint64_t next_key = self->least_next_key = MAX(world->next_key, self->least_next_key);
    for (uint32_t i = 0; i < job_edit_count(self); i++) {
        const edit *change = &job_edits(self)[i];
        bool is_new = change->kind == EDIT_CREATE && change->after.key == 0;
        next_key += is_new;
        if (!stack_is_container(world->catalog, &change->after)) {
            continue;
        }
        inventory *inner =
            is_new ? container_allocate(world, change->after.item) : container_find(world, change->after.key);
        if (is_new && inner == NULL) {
            return false;
        }
        if (is_new) {
            inner->item.key = next_key - 1;
            add_unborn(self, inner);
        } else if (inner != NULL && change->kind == EDIT_ERASE) {
            *events += events_of_end(world, inner, 0);
        }
    }
    for (const inventory *made = self->unborn; made != NULL; made = made->next) {
        *events += (size_t)made->contents.stacks.count * EVENTS_PER_STACK + EVENTS_PER_INVENTORY;
    }
    return self->unborn == NULL || containers_reserve(world, self->unborn_count);
}

void set_rate(stash_world *world, inventory *holder, uint32_t rate) {
    if (is_inner(holder) && holder->clock.rate == rate) {
        return;
    }
    holder->clock = (rate_clock){holder_clock(world, holder), world->now, rate};
    inventory_touch(world, holder);
    replicate_header(world, holder);
    uint32_t next = 0;
    for (inventory *inner; (inner = next_inner(world, &holder->contents, &next)) != NULL;) {
        set_rate(world, inner, rate);
    }
}

void container_place(stash_world *world, inventory *inner, const inventory *outer, const stack *item) {
    inner->item.parent = outer != NULL ? outer->handle : 0;
    inner->item.id = item->id;
    inner->open_to_anyone = catalog_item(world->catalog, item->item)->lootable;
    set_rate(world, inner, outer != NULL ? outer->clock.rate : NORMAL_RATE);
}

static void move_container(job *self, inventory *inner, const edit *created) {
    stash_world *world = self->world;
    if (DEFECT(CONTAINER_KEEPS_ACCESS) && outermost_of(world, inner)->carrier != 0) {
        inner->item.last_carrier = outermost_of(world, inner)->carrier;
    }
    container_place(world, inner, created->inventory, &created->after);
    end_windows_within(self, inner);
    replicate_header(world, inner);
    relevancy_of_inventory(world, inner);
}

static void end_container(job *self, inventory *inner) {
    contents *state = &inner->contents;
    PROBE_IF(state->stacks.count > 0, CONTAINER_ENDS_FULL);
    end_inventory(self, inner);
    uint32_t next = 0;
    for (inventory *within; (within = next_inner(self->world, state, &next)) != NULL;) {
        end_container(self, within);
    }
    while (state->stacks.count > 0) {
        erase_stack(self, inner, &state->stacks.at[state->stacks.count - 1]);
    }
    emit(self->world, STASH_EVENT_DESTROYED, inner, NULL, 0);
    OBSERVE(self->world, changed, inner->handle, ANY_STACK);
}

// Puts a new inventory, with all that a load has brought within it, under its item.
static void adopt_container(job *self, inventory *outer, stack *item) {
    stash_world *world = self->world;
    inventory *inner = container_find(world, item->key);
    container_place(world, inner, outer, item);
    for (uint32_t i = 0; i < inner->contents.stacks.count; i++) {
        if (stack_is_container(world->catalog, &inner->contents.stacks.at[i])) {
            adopt_container(self, inner, &inner->contents.stacks.at[i]);
        }
    }
    for (uint32_t i = 0; i < inner->contents.stacks.count; i++) {
        stack *entry = &inner->contents.stacks.at[i];
        if (entry->runtime != NULL) {
            entry->runtime->holder = inner->handle;
        }
        introduce_stack(self, inner, entry);
    }
    container_sum_up(&outer->contents, item, inner);
    if (self->op->verb == (stash_verb)VERB_LOAD) {
        list_if_ticking(world, inner);
        emit(world, STASH_EVENT_UPDATED, inner, NULL, 0);
        OBSERVE(world, changed, inner->handle, ANY_STACK);
    }
}

static void make_containers(job *self) {
    stash_world *world = self->world;
    while (self->unborn != NULL) {
        inventory *made = take_unborn(self);
        made->handle = free_handle(world);
        inventory_install(world, made);
    }
    uint64_t next_key = self->least_next_key;
    for (uint32_t i = 0; i < job_edit_count(self); i++) {
        const edit *change = &job_edits(self)[i];
        uint64_t key = change->after.key != 0 || change->kind != EDIT_CREATE ? change->after.key : next_key++;
        inventory *inner = change->kind == EDIT_CREATE ? container_find(world, key) : NULL;
        stack *item = inner != NULL ? contents_find(&change->inventory->contents, change->after.id) : NULL;
        if (item != NULL) {
            adopt_container(self, change->inventory, item);
            relevancy_of_inventory(world, inner);
        } else if (inner != NULL) { // a later step of the same plan has taken it
            inventory_retire(world, inner);
        }
    }
}

// The inventory of the container that an edit of that kind is about, as the world had it before the commit.
static inventory *edited_container(const job *self, const edit *change, edit_kind kind) {
    return change->kind == kind && stack_is_container(self->world->catalog, &change->after)
               ? container_find(self->world, change->after.key)
               : NULL;
}

// One that has moved has been erased in one holder and created in another. No operation both moves and makes.
void apply_containers(job *self) {
    const edit *edits = job_edits(self);
    for (uint32_t i = 0; self->unborn == NULL && i < job_edit_count(self); i++) {
        inventory *inner = edited_container(self, &edits[i], EDIT_CREATE);
        if (inner != NULL) {
            move_container(self, inner, &edits[i]);
        }
    }
    for (uint32_t i = 0; i < job_edit_count(self); i++) {
        inventory *inner = edited_container(self, &edits[i], EDIT_ERASE);
        if (inner != NULL && parent_of(self->world, inner) == edits[i].inventory) {
            end_container(self, inner);
        }
    }
    if (self->unborn != NULL) {
        make_containers(self);
    }
}
