// "Trades".
#include "sim/oracles/model/checks.h"
#include "sim/oracles/model/containers.h"
#include "sim/oracles/model/holder.h"
#include "sim/oracles/model/verbs.h"
#include "sim/support/mix.h"

void model_void_consents(model *self, const model_holder *hand) {
    for (uint32_t i = 0; is_hand(self, hand) && is_for_real(self) && i < self->hands.count; i++) {
        model_holder *other = self->hands.at[i];
        if (other == hand || other->consents_to == hand) {
            other->consents_to = NULL;
        }
    }
}

// It goes by rows, which have been compared or adopted, since only they show a game's own traits and state.
void model_review_consents(model *self, model_holder *holder, const stashsim_view *view) {
    if (!is_container(holder) && !is_hand(self, holder)) {
        return;
    }
    uint64_t looks = 0;
    for (uint32_t i = 0; i < view->row_count; i++) {
        const stashsim_row *row = &view->rows[i];
        looks = mix(mix(looks, row->key), pair_of(row->id, (uint32_t)row->count));
        looks =
            mix(mix(looks, pair_of((uint32_t)row->x, (uint32_t)row->y)), pair_of(row->rotated, row->flags));
        looks = mix(mix(looks, pair_of(row->data, row->state)), row->item);
    }
    if (looks != holder->looks) {
        holder->looks = looks;
        model_void_consents(self, model_outermost(holder));
    }
}

static bool may_be_offered_to(const model *self, const model_holder *hand, uint16_t player) {
    const inventory_decl *declared = declared_as(self, hand);
    const model_player *asker = &self->players.at[player];
    return hand->owner != player && self->players.at[hand->owner].connected &&
           (!declared->owner_only || asker->window == hand) &&
           (declared->carrier != 0 ||
            model_within(asker->at, model_position(self, hand), self->world->settings.cull_distance));
}

static stashsim_result hand_over(model *self, model_holder *hand, model_holder *home, int64_t *units) {
    while (hand->stacks.count > 0) {
        model_stack *stack = &hand->stacks.at[0];
        stashsim_outcome moved =
            home == NULL ? outcome_of(STASHSIM_NO_SPACE, 0)
                         : rule_transfer(self, &(model_operation){.command = &(stashsim_command){0},
                                                                  .holder = hand,
                                                                  .target = home,
                                                                  .stack = stack,
                                                                  .count = stack->count});
        if (moved.result != STASHSIM_SUCCESS) {
            return moved.result;
        }
        *units += moved.count;
    }
    return STASHSIM_SUCCESS;
}

static stashsim_outcome exchange(model *self, const model_operation *operation) {
    int64_t units = 0;
    stashsim_result result =
        hand_over(self, operation->holder, model_home_of(self, operation->target), &units);
    if (result == STASHSIM_SUCCESS) {
        result = hand_over(self, operation->target, model_home_of(self, operation->holder), &units);
    }
    return outcome_of(result, result == STASHSIM_SUCCESS ? units : 0);
}

stashsim_outcome rule_trade(model *self, const model_operation *operation) {
    model_holder *mine = operation->holder;
    model_holder *theirs = operation->target;
    uint16_t who = operation->command->who;
    if (!is_hand(self, mine) || !is_hand(self, theirs)) {
        return outcome_of(STASHSIM_INVALID_TARGET, 0);
    }
    if (mine->owner != who || !may_be_offered_to(self, theirs, who)) {
        return outcome_of(STASHSIM_NOT_ALLOWED, 0);
    }
    if (operation->command->value != TRADE_AS_SHOWN) {
        return outcome_of(STASHSIM_INVALID_ITEM, 0);
    }
    if (theirs->consents_to != mine) {
        mine->consents_to = is_for_real(self) ? theirs : mine->consents_to;
        self->may_have_consents = true;
        return outcome_of(STASHSIM_SUCCESS, 0);
    }
    stashsim_outcome outcome = model_all_or_nothing(self, exchange, operation);
    if (outcome.result == STASHSIM_SUCCESS && is_for_real(self)) {
        mine->consents_to = theirs->consents_to = NULL;
    }
    return outcome;
}
