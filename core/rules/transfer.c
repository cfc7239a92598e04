// Moving, splitting, merging and swapping, within an inventory and between two.
#include "core/rules/rules.h"

static bool is_across(const job *self) {
    return self->inventory != self->target;
}

static stash_result accept_all(job *self, const inventory *holder, uint32_t leaving, const stack *units,
                               int32_t count) {
    const inventory *from = holder == self->target ? self->inventory : self->target;
    return is_across(self) ? check_acceptance(self, holder, &holder->contents, from, leaving, units, &count)
                           : STASH_SUCCESS;
}

static bool is_told_of_arrival(const job *self) {
    const stash_event *event = self->world->being_told;
    return event != NULL && event->kind == STASH_EVENT_ADDED && event->inventory == self->inventory->handle &&
           event->stack.id == self->stack.id;
}

// Onto `other`, or with NULL to a free place.
static stash_result plan_landing(job *self, spot place, const stack *other, int32_t count) {
    stack target = other != NULL ? *other : (stack){0};
    PROBE_IF(count < self->count, PARTIAL_MERGE);
    if (!DEFECT(MERGE_KEEPS_REST) || count >= self->count) {
        plan_loss(self, self->inventory, &self->stack, count);
    }
    stash_result result = accept_all(self, self->target, 0, &self->stack, count);
    if (result != STASH_SUCCESS) {
        if (DEFECT(REMOVE_BEFORE_CHECK) && result != STASH_INVALID_ITEM && !self->op->dry) {
            job_commit(self);
        }
        return result;
    }
    cargo units = cargo_of(self, self->inventory, &self->stack, count);
    if (other != NULL) {
        cargo_land_on(self, &units, count, self->target, &target);
    } else {
        target = cargo_land_alone(self, &units, count, self->target, self->target->contents.next_id);
        stack_put(&target, place);
    }
    bool loses_both = DEFECT(ARRIVAL_MERGE_LOSES_BOTH) && count == self->stack.count && !is_across(self) &&
                      is_told_of_arrival(self);
    job_edit(self,
             other == NULL ? EDIT_CREATE
             : loses_both  ? EDIT_ERASE
                           : EDIT_UPDATE,
             self->target, &target);
    self->outcome.count = count;
    return STASH_SUCCESS;
}

static stash_result plan_relocation(job *self, stack moved, spot place) {
    if (moved.x != place.x || moved.y != place.y || moved.rotated != place.rotated) {
        stack_put(&moved, place);
        job_edit(self, EDIT_UPDATE, self->inventory, &moved);
    }
    self->outcome.count = self->count;
    return STASH_SUCCESS;
}

// Whether the displaced stack fits there once the moved one is at `taken`.
static bool displaced_fits(job *self, const stack *displaced, spot place, area taken) {
    const contents *source = self->state;
    area part = item_area(catalog_item(source->catalog, displaced->item), &source->layout, place);
    if (!area_is_inside(part, &source->layout) ||
        (!is_across(self) && areas_overlap(part, taken) && !DEFECT(SWAP_OVERLAP))) {
        PROBE_IF(area_is_inside(part, &source->layout), SWAP_WOULD_OVERLAP);
        return false;
    }
    uint64_t *cells = borrow_cells(self, &source->layout, source->cells.at);
    if (cells == NULL) {
        return false;
    }
    cells_flip(cells, &source->layout, stack_area(source, &self->stack));
    if (!is_across(self)) {
        cells_flip(cells, &source->layout, stack_area(source, displaced));
    }
    return cells_are_free(cells, &source->layout, part);
}

static bool place_displaced(job *self, const stack *displaced, area taken, spot *place) {
    bool may_turn =
        item_can_rotate(catalog_item(self->world->catalog, displaced->item), &self->state->layout);
    *place = (spot){self->stack.x, self->stack.y, displaced->rotated && may_turn};
    if (displaced_fits(self, displaced, *place, taken)) {
        return true;
    }
    place->rotated = !place->rotated;
    bool fits = may_turn && displaced_fits(self, displaced, *place, taken);
    PROBE_IF(fits, SWAP_ROTATES);
    return fits;
}

// One side of a swap between inventories.
static void plan_exchange(job *self, inventory *holder, const stack *leaving, const inventory *from,
                          const stack *arriving, spot place) {
    bool id_is_taken = arriving->id != leaving->id && contents_find(&holder->contents, arriving->id) != NULL;
    PROBE_IF(id_is_taken, SWAP_RENUMBERS);
    cargo units = cargo_of(self, from, arriving, arriving->count);
    stack made = cargo_land_alone(self, &units, arriving->count, holder,
                                  id_is_taken ? holder->contents.next_id : arriving->id);
    stack_put(&made, place);
    job_edit(self, EDIT_ERASE, holder, leaving);
    job_edit(self, EDIT_CREATE, holder, &made);
}

static stash_result may_leave_for(const job *self, const stack *units, const inventory *holder) {
    return (stack_binding(units) & BINDING_NO_TRANSFER) != 0 ? STASH_NOT_ALLOWED
                                                             : check_nesting(self, holder, units);
}

static stash_result may_take_displaced(job *self, const stack *displaced) {
    if (!is_across(self)) {
        return STASH_SUCCESS;
    }
    bool asks = self->world->def.gifts && !DEFECT(GIFT_SWAP_STEALS);
    stash_result result = asks ? check_access(self, self->target) : STASH_SUCCESS;
    PROBE_IF(result == STASH_NOT_ALLOWED, GIFT_SWAP_REFUSED);
    return result == STASH_SUCCESS ? may_leave_for(self, displaced, self->inventory) : result;
}

static stash_result plan_swap(job *self, spot place, area taken, stack displaced) {
    stash_result result = may_take_displaced(self, &displaced);
    spot vacated;
    if (result == STASH_SUCCESS && !place_displaced(self, &displaced, taken, &vacated)) {
        result = STASH_OCCUPIED;
    }
    if (result == STASH_SUCCESS) {
        result = accept_all(self, self->target, displaced.id, &self->stack, self->count);
    }
    if (result == STASH_SUCCESS && !DEFECT(SWAP_CHECKS_ONE_SIDE)) {
        result = accept_all(self, self->inventory, self->stack.id, &displaced, displaced.count);
        PROBE_IF(result != STASH_SUCCESS, SWAP_REFUSED_BY_SOURCE);
    }
    if (result != STASH_SUCCESS) {
        return result;
    }
    if (is_across(self)) {
        plan_exchange(self, self->inventory, &self->stack, self->target, &displaced, vacated);
        plan_exchange(self, self->target, &displaced, self->inventory, &self->stack, place);
    } else {
        plan_relocation(self, self->stack, place);
        plan_relocation(self, displaced, vacated);
    }
    self->outcome.count = self->count;
    self->outcome.swapped = true;
    return STASH_SUCCESS;
}

static stash_result plan_at_place(job *self, const item_type *type) {
    const contents *into = &self->target->contents;
    spot place = {self->op->at.x, self->op->at.y, self->op->rotated && item_can_rotate(type, &into->layout)};
    area taken = item_area(type, &into->layout, place);
    if (!area_is_inside(taken, &into->layout)) {
        return STASH_OUT_OF_BOUNDS;
    }
    bool whole = self->count == self->stack.count;
    bool stays = whole && !is_across(self);
    const stack *other = NULL;
    uint32_t under = contents_under(into, taken, stays && !DEFECT(SELF_MERGE) ? self->stack.id : 0, &other);
    if (under == 0) {
        return stays ? plan_relocation(self, self->stack, place)
                     : plan_landing(self, place, NULL, self->count);
    }
    bool is_itself = !is_across(self) && other->id == self->stack.id;
    PROBE_IF(is_itself, SPLIT_ONTO_ITSELF);
    if (under > 1 || (is_itself && !DEFECT(SELF_MERGE))) {
        return STASH_OCCUPIED;
    }
    int32_t room = stack_room_for(type, other, &self->stack);
    if (room > 0) {
        return plan_landing(self, place, other, MIN(room, self->count));
    }
    return whole && self->op->swap ? plan_swap(self, place, taken, *other) : STASH_OCCUPIED;
}

stash_result plan_transfer(job *self) {
    const item_type *type = catalog_item(self->world->catalog, self->stack.item);
    self->internal = !is_across(self);
    stash_result result = is_across(self) ? may_leave_for(self, &self->stack, self->target) : STASH_SUCCESS;
    if (result != STASH_SUCCESS) {
        return result;
    }
    if (self->op->verb == STASH_MOVE || self->op->placed) {
        return plan_at_place(self, type);
    }
    if (is_across(self)) {
        return plan_passage(self, self->inventory, &self->stack, self->count);
    }
    if (self->count == self->stack.count) {
        return plan_relocation(self, self->stack, stack_spot(&self->stack));
    }
    spot place = {0};
    return cells_find(self->state->cells.at, &self->state->layout, type, &place)
               ? plan_landing(self, place, NULL, self->count)
               : STASH_NO_SPACE;
}
