// Sorting an inventory: merging its stacks, and packing those that are left.
#include <stdlib.h>

#include "core/rules/rules.h"

static int by_stack_id(const void *a, const void *b) {
    return ORDER(((const edit *)a)->after.id, ((const edit *)b)->after.id, 0);
}

static bool is_plain(const stack *entry) {
    return entry->traits == NULL || DEFECT(MERGE_IGNORES_TRAITS);
}

// Stacks that can merge, whatever their counts, end up next to each other.
static int by_merge_class(const void *a, const void *b) {
    const stack *first = &((const edit *)a)->after;
    const stack *second = &((const edit *)b)->after;
    int rest = by_stack_id(a, b);
    rest = DEFECT(SORT_MERGES_FLAGS) ? rest : ORDER(first->flags, second->flags, rest);
    return ORDER(is_plain(first), is_plain(second), ORDER(first->item, second->item, rest));
}

// An edit's `note` is the footprint's area.
static int in_sorted_order(const void *a, const void *b) {
    const edit *first = a;
    const edit *second = b;
    return ORDER(second->note, first->note, ORDER(first->after.item, second->after.item, by_stack_id(a, b)));
}

static int32_t room_in(const job *self, const edit *target, stack units) {
    units.flags = DEFECT(SORT_MERGES_FLAGS) ? target->after.flags : units.flags;
    return target->kind == EDIT_UPDATE
               ? stack_room_for(catalog_item(self->world->catalog, units.item), &target->after, &units)
               : 0;
}

// A stack that one has passed by is full, gone or of another class, and so of no use to the next.
static void merge_stacks(job *self, edit *edits, uint32_t count) {
    uint32_t target = 0;
    for (uint32_t i = 1; i < count; i++) {
        stack *source = &edits[i].after;
        cargo units = cargo_of(self, self->inventory, source, 0);
        while (target < i && units.landed < source->count) {
            int32_t room = room_in(self, &edits[target], *source);
            if (room > 0) {
                PROBE(SORT_MERGES);
                cargo_land_on(self, &units, MIN(room, source->count - units.landed), self->inventory,
                              &edits[target].after);
            } else {
                target++;
            }
        }
        if (units.landed == source->count) {
            edits[i].kind = EDIT_ERASE;
        } else if (units.landed > 0) {
            *source = stack_less(self, self->inventory, source, units.landed);
        }
    }
}

stash_result plan_sort(job *self) {
    const contents *state = self->state;
    self->layout = state->layout;
    self->internal = true;
    for (uint32_t i = 0; i < state->stacks.count; i++) {
        area part = stack_area(state, &state->stacks.at[i]);
        job_noted_edit(self, EDIT_UPDATE, self->inventory, &state->stacks.at[i], part.width * part.height);
    }
    if (job_edit_count(self) == 0) {
        return STASH_SUCCESS;
    }
    qsort(job_edits(self), job_edit_count(self), sizeof(edit), by_merge_class);
    merge_stacks(self, job_edits(self), job_edit_count(self));
    self->outcome.id = 0;
    if (!repack(self, in_sorted_order)) {
        return STASH_NO_SPACE;
    }
    qsort(job_edits(self), job_edit_count(self), sizeof(edit), by_stack_id);
    forget_unchanged(self);
    return STASH_SUCCESS;
}
