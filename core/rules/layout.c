// Changing an inventory's layout, with repacking.
#include <stdlib.h>

#include "core/rules/rules.h"

// An edit's `note` holds the footprint's area here.
static int biggest_first(const void *a, const void *b) {
    const edit *first = a;
    const edit *second = b;
    return ORDER(second->note, first->note, ORDER(first->after.id, second->after.id, 0));
}

static const item_type *edited_item(const job *self, const edit *change) {
    return catalog_item(self->world->catalog, change->after.item);
}

static bool all_fit_in_place(job *self, uint64_t *cells) {
    for (uint32_t i = 0; i < job_edit_count(self); i++) {
        const edit *change = &job_edits(self)[i];
        area part = item_area(edited_item(self, change), &self->layout, stack_spot(&change->after));
        if (!cells_are_free(cells, &self->layout, part)) {
            return false;
        }
        cells_flip(cells, &self->layout, part);
    }
    return true;
}

bool repack(job *self, int (*compare)(const void *, const void *)) {
    uint64_t *cells = borrow_cells(self, &self->layout, NULL);
    qsort(job_edits(self), job_edit_count(self), sizeof(edit), compare);
    for (uint32_t i = 0; cells != NULL && i < job_edit_count(self); i++) {
        edit *change = &job_edits(self)[i];
        spot place = {0};
        if (change->kind == EDIT_ERASE) {
            continue;
        }
        if (cells_find(cells, &self->layout, edited_item(self, change), &place)) {
            stack_put(&change->after, place);
            cells_flip(cells, &self->layout, item_area(edited_item(self, change), &self->layout, place));
        } else if (DEFECT(SHRINK_LOSES_STACK) && self->sets_layout) {
            change->kind = EDIT_ERASE;
        } else {
            return false;
        }
    }
    PROBE_IF(self->sets_layout, REPACK);
    return true;
}

void forget_unchanged(job *self) {
    uint32_t kept = 0;
    edit *edits = job_edits(self);
    for (uint32_t i = 0; i < job_edit_count(self); i++) {
        const stack *before = contents_find(self->state, edits[i].after.id);
        if (edits[i].kind != EDIT_UPDATE || before->count != edits[i].after.count ||
            !stacks_alike(before, &edits[i].after)) {
            edits[kept++] = edits[i];
        }
    }
    self->world->edits.count = self->first_edit + kept;
}

stash_result plan_layout(job *self) {
    const stash_op *op = self->op;
    if (!layout_is_sound(&op->layout)) {
        return STASH_OUT_OF_BOUNDS;
    }
    self->layout = op->layout;
    self->sets_layout = self->internal = true;
    for (uint32_t i = 0; i < self->state->stacks.count; i++) {
        stack kept = self->state->stacks.at[i];
        const item_type *type = catalog_item(self->world->catalog, kept.item);
        extent size = item_extent(type, self->layout.single_cell, false);
        kept.rotated = kept.rotated && item_can_rotate(type, &self->layout);
        job_noted_edit(self, EDIT_UPDATE, self->inventory, &kept, size.width * size.height);
    }
    uint64_t *cells = borrow_cells(self, &self->layout, NULL);
    if (self->out_of_memory) {
        return STASH_OUT_OF_MEMORY;
    }
    if (!all_fit_in_place(self, cells) && !repack(self, biggest_first)) {
        return STASH_LAYOUT_TOO_SMALL;
    }
    forget_unchanged(self);
    return plan_inventory_traits(self, op->replace ? NULL : self->state->traits, 0, op->traits,
                                 op->trait_count);
}
