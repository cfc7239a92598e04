// Making: one plan that takes a recipe's ingredients and adds its products.
#include "core/rules/rules.h"

// For a planted defect, as are the next two.
static void note_checked_cells(const job *self, stash_amount checked[STASH_MAX_RECIPE_AMOUNTS]) {
    memset(checked, 0, STASH_MAX_RECIPE_AMOUNTS * sizeof *checked);
    for (uint32_t i = 0; i < MIN(job_edit_count(self), STASH_MAX_RECIPE_AMOUNTS); i++) {
        const edit *change = &job_edits(self)[i];
        const stack *before = contents_find(&self->inventory->contents, change->after.id);
        int32_t left = change->kind == EDIT_ERASE ? 0 : change->after.count;
        if (before != NULL && before->count > left) {
            checked[i] = (stash_amount){.item = (uint32_t)(before->y << 16 | before->x),
                                        .count = before->count - left};
        }
    }
}

static bool take_from_checked_cells(job *self, contents *draft, const stash_amount *checked) {
    for (uint32_t i = 0; i < STASH_MAX_RECIPE_AMOUNTS && !self->out_of_memory; i++) {
        area cell = {(int32_t)(checked[i].item & 0xFFFF), (int32_t)(checked[i].item >> 16), 1, 1};
        const stack *found = NULL;
        uint32_t first = self->world->edits.count;
        if (checked[i].count == 0) {
            continue;
        }
        if (!area_is_inside(cell, &self->state->layout) ||
            contents_under(self->state, cell, 0, &found) == 0) {
            return false;
        }
        plan_loss(self, self->inventory, found, MIN(found->count, checked[i].count));
        draft_advance(self, draft, &self->state, first);
    }
    return true;
}

static bool is_taken_at_finish(const job *self, stash_amount amount) {
    return self->origin == FROM_TIMER && amount.count < 0;
}

static stash_result plan_recipe(job *self, const recipe_type *recipe, contents *draft, int64_t *made) {
    const player_state *players = self->world->players;
    if (DEFECT(MAKE_NOT_RECHECKED) && self->origin == FROM_TIMER &&
        !take_from_checked_cells(self, draft, players[self->op->player].action->checked)) {
        return STASH_INVALID_COUNT;
    }
    for (uint32_t i = 0; i < recipe->count && !self->out_of_memory; i++) {
        stash_amount amount = recipe->amounts[i];
        if ((DEFECT(MAKE_NOT_RECHECKED) && is_taken_at_finish(self, amount)) ||
            (DEFECT(MAKE_SURVIVES_DEATH) && is_taken_at_finish(self, amount) &&
             players[self->op->player].action->paid)) {
            continue;
        }
        uint32_t first = self->world->edits.count;
        stash_result result = plan_signed_amount(self, amount.item, amount.count);
        if (result != STASH_SUCCESS) {
            return result;
        }
        *made += MAX(amount.count, 0);
        draft_advance(self, draft, &self->state, first);
    }
    return STASH_SUCCESS;
}

stash_result plan_make(job *self) {
    stash_world *world = self->world;
    const stash_op *op = self->op;
    if (op->value < 1 || op->value > world->catalog->recipes.count) {
        return STASH_INVALID_DEFINITION;
    }
    stash_player player = self->guess ? world->def.client_of : op->player;
    if (stash_busy_until(world, player) != 0) {
        return STASH_NOT_ALLOWED;
    }
    const recipe_type *recipe = &world->catalog->recipes.at[op->value - 1];
    contents draft = draft_borrow(world);
    int64_t made = 0;
    stash_result result = plan_recipe(self, recipe, &draft, &made);
    draft_return(world, &draft);
    self->state = &self->inventory->contents;
    self->outcome.count = result == STASH_SUCCESS ? made : 0;
    if (result != STASH_SUCCESS || recipe->ticks == 0 || player == 0 || op->verb != STASH_MAKE) {
        return result;
    }
    stash_amount checked[STASH_MAX_RECIPE_AMOUNTS];
    if (DEFECT(MAKE_NOT_RECHECKED)) {
        note_checked_cells(self, checked);
    }
    result = plan_timed(self, VERB_FINISH, recipe->ticks);
    if (DEFECT(MAKE_NOT_RECHECKED) && self->apply != NULL) {
        memcpy(world->players[player].action->checked, checked, sizeof checked);
    }
    return result;
}
