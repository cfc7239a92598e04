// Cursors, crafting grids and trade offers, which give back what they hold.
#include "core/rules/rules.h"

inventory *home_of(const stash_world *world, const inventory *hand) {
    inventory *home = inventory_find(world, hand->hand.returns);
    return home != NULL && home->owner == hand->owner && home->hand.returns == 0 ? home : NULL;
}

static void mark_due(stash_world *world, inventory *hand) {
    hand->hand.due = DUE_NOW;
    set_add(&world->owed, hand->owner);
    world->has_due_hands = true;
}

// Listeners may make hands due again and again, so after so many in a chain the next waits for a tick.
void hand_falls_due(const job *cause, inventory *hand) {
    stash_world *world = cause->world;
    hand_state *state = &hand->hand;
    state->budgeted = (state->due != NOT_DUE && state->budgeted) || cause->op->player == hand->owner;
    state->by_leaving = DEFECT(HAND_LOST_WHEN_FULL) && cause->op->verb == STASH_LEAVE;
    state->chain = world->emptying;
    if (state->chain > STASH_MAX_DEPTH && cause->op->verb != STASH_KILL) {
        state->due = DUE_AT_TICK;
        world->has_waiting_hands = true;
    } else {
        mark_due(world, hand);
    }
    void_consents(world, hand);
}

void hands_fall_due(const job *cause, stash_player player) {
    for (inventory *hand = cause->world->players[player].hands; hand != NULL; hand = hand->hand.next) {
        hand_falls_due(cause, hand);
    }
}

static stash_outcome give_back(job *self, const stack *listed) {
    const inventory *hand = self->inventory;
    const inventory *home = home_of(self->world, hand);
    stash_op op = {.verb = STASH_TRANSFER, .inventory = hand->handle, .stack = listed->id};
    stash_outcome outcome = {0};
    if (home != NULL) {
        op.target = home->handle;
        outcome = run_own_op(self->world, &op, FROM_PARENT);
    }
    if (outcome.result == STASH_OUT_OF_MEMORY || !is_still_there(self, listed) ||
        (DEFECT(HAND_LOST_WHEN_FULL) && hand->hand.by_leaving)) {
        return outcome;
    }
    PROBE(HAND_SPILLS);
    op = (stash_op){
        .verb = STASH_DROP, .subject = self->op->subject, .inventory = hand->handle, .stack = listed->id};
    int64_t returned = outcome.count;
    outcome = run_own_op(self->world, &op, FROM_PARENT);
    outcome.count += returned;
    return outcome;
}

// The subject is the player whose budget its drops count against, or 0.
stash_result plan_empty(job *self) {
    stash_result result = run_for_each_stack(self, give_back);
    if (DEFECT(HAND_LOST_WHEN_FULL) && self->inventory->hand.by_leaving) {
        for (uint32_t i = 0; i < self->state->stacks.count; i++) {
            job_edit(self, EDIT_ERASE, self->inventory, &self->state->stacks.at[i]);
        }
    }
    return result == STASH_OUT_OF_MEMORY ? result : STASH_SUCCESS;
}

static bool empty_hand(stash_world *world, inventory *hand, op_origin origin) {
    stash_op op = {.verb = (stash_verb)VERB_EMPTY,
                   .subject = hand->hand.budgeted ? hand->owner : 0,
                   .inventory = hand->handle};
    hand->hand.due = NOT_DUE;
    return hand->contents.stacks.count == 0 || run_own_op(world, &op, origin).result != STASH_OUT_OF_MEMORY;
}

// The player's first hand that is due, of those made after `born`.
static inventory *next_due(const stash_world *world, stash_player player, uint64_t born) {
    inventory *hand = world->players[player].hands;
    while (hand != NULL && (hand->hand.due != DUE_NOW || hand->hand.born <= born)) {
        hand = hand->hand.next;
    }
    return hand;
}

bool empty_hands_now(job *self, stash_player player) {
    hands_fall_due(self, player);
    uint64_t born = 0;
    for (inventory *hand; (hand = next_due(self->world, player, born)) != NULL;) {
        born = hand->hand.born;
        if (!empty_hand(self->world, hand, FROM_PARENT)) {
            return false;
        }
    }
    return true;
}

static inventory *first_due(stash_world *world) {
    inventory *first = NULL;
    EACH_PLAYER(player, &world->owed, world) {
        inventory *hand = next_due(world, player, 0);
        if (hand == NULL) {
            set_remove(&world->owed, player);
        } else if (first == NULL || hand->hand.born < first->hand.born) {
            first = hand;
        }
    }
    return first;
}

void empty_due_hands(stash_world *world) {
    if (world->emptying > 0) {
        return;
    }
    for (inventory *hand; (hand = first_due(world)) != NULL;) {
        world->emptying = hand->hand.chain + 1;
        empty_hand(world, hand, FROM_TIMER);
    }
    world->emptying = 0;
    world->has_due_hands = false;
}

void empty_waiting_hands(stash_world *world) {
    if (!world->has_waiting_hands) {
        return;
    }
    world->has_waiting_hands = false;
    for (stash_player player = 1; player <= world->def.max_players; player++) {
        for (inventory *hand = world->players[player].hands; hand != NULL; hand = hand->hand.next) {
            if (hand->hand.due == DUE_AT_TICK) {
                hand->hand.chain = 0;
                mark_due(world, hand);
            }
        }
    }
    empty_due_hands(world);
}
