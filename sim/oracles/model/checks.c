// "Access" and "Acceptance".
#include "sim/oracles/model/checks.h"

#include "sim/oracles/model/containers.h"
#include "sim/oracles/model/holder.h"

bool model_within(model_point a, model_point b, int32_t distance) {
    int64_t across = llabs((int64_t)a.x - b.x);
    int64_t down = llabs((int64_t)a.y - b.y);
    return distance == 0 || (across <= distance && down <= distance &&
                             across * across + down * down <= (int64_t)distance * distance);
}

model_point model_position(const model *self, const model_holder *inventory) {
    const model_stack *pickup = model_pickup_around(inventory);
    if (pickup != NULL) {
        return (model_point){pickup->x, pickup->y};
    }
    const inventory_decl *declared = declared_as(self, model_outermost(inventory));
    return declared->carrier != 0 ? self->players.at[declared->carrier].at
                                  : (model_point){declared->x, declared->y};
}

bool model_in_reach(const model *self, uint16_t player, const model_holder *inventory) {
    model_point from = self->players.at[player].at;
    model_point to = model_position(self, inventory);
    return model_within(from, to, declared_as(self, model_outermost(inventory))->range) &&
           model_within(from, to, self->world->settings.max_interaction_distance);
}

bool model_may_reach(const model *self, uint16_t player, const model_holder *inventory) {
    const model_holder *outermost = model_outermost(inventory);
    return model_in_reach(self, player, inventory) &&
           (is_container(outermost) || !model_vetoed(self, STASHSIM_HOOK_ACCESS, outermost, 0));
}

static bool welcomes(const model *self, const model_holder *outermost, uint16_t player) {
    if (is_container(outermost)) {
        return item_of(self, model_pickup_around(outermost))->lootable;
    }
    return outermost->owner != 0 ? outermost->owner == player : declared_as(self, outermost)->open_to_anyone;
}

bool model_may_access(const model *self, uint16_t who, const model_holder *inventory) {
    if (who == STASHSIM_SERVER || self->guessing) {
        return true;
    }
    return (model_is_within(inventory, self->players.at[who].window) ||
            welcomes(self, model_outermost(inventory), who)) &&
           model_may_reach(self, who, inventory);
}

static bool holds_incompatible(const model_holder *inventory, const item_decl *item, uint32_t leaving) {
    for (unsigned entry = 0; entry < MAX_INCOMPATIBLE && item->incompatible[entry] != 0; entry++) {
        for (uint32_t i = 0; i < inventory->stacks.count; i++) {
            const model_stack *stack = &inventory->stacks.at[i];
            if (stack->item == item->incompatible[entry] && stack->id != leaving) {
                return true;
            }
        }
    }
    return false;
}

static bool is_wrong_host(const model *self, const trait_value *host, const item_decl *item) {
    if (!host->set || item->hosts == 0) {
        return false;
    }
    const name_list *tags = &self->world->tags;
    for (uint32_t i = 0; host->value >= 0 && host->value < tags->count && i < tags->count; i++) {
        if ((item->hosts >> i & 1U) != 0 && tag_is_a(tags->at[host->value], tags->at[i])) {
            return false;
        }
    }
    return true;
}

static bool is_filtered_out(const trait_value *filter, const item_decl *item) {
    uint32_t required = (uint32_t)filter->value;
    uint32_t blocked = (uint32_t)((uint64_t)filter->value >> 32);
    return filter->set &&
           ((required != 0 && (item->tag_mask & required) == 0) || (item->tag_mask & blocked) != 0);
}

// How many of `count` units every weight limit on their way takes.
static int64_t bearable(const model *self, const model_holder *inventory, const model_holder *from,
                        const model_stack *units, int64_t count, uint32_t leaving) {
    for (const model_holder *above = inventory; above != NULL && !model_is_within(from, above);
         above = above->parent) {
        const trait_value *limit = &above->settings.traits[TRAIT_MAX_WEIGHT];
        int64_t weight = limit->set ? model_gross_weight(self, units, NULL) : 0;
        if (weight > 0) {
            int64_t held =
                model_weight_within(self, above, leaving != 0 ? model_find_stack(inventory, leaving) : NULL);
            int64_t room = held < limit->value ? (limit->value - held) / weight : 0;
            count = room < count ? room : count;
        }
    }
    return count;
}

static stashsim_outcome within_stack_limit(const model_holder *inventory, uint32_t item, uint32_t leaving,
                                           stashsim_outcome taken) {
    int64_t limit = inventory->settings.traits[TRAIT_MAX_STACKS].value;
    if ((int64_t)inventory->stacks.count - (leaving != 0 ? 1 : 0) >= most_stacks(limit)) {
        return outcome_of(STASHSIM_REJECTED_BY_TRAIT, 0);
    }
    int64_t room = most_units(limit);
    for (uint32_t i = 0; i < inventory->stacks.count; i++) {
        const model_stack *held = &inventory->stacks.at[i];
        room -= held->item == item && held->id != leaving ? held->count : 0;
    }
    return most_units(limit) == 0 || taken.count <= room
               ? taken
               : outcome_of(STASHSIM_STACK_FULL, room > 0 ? room : 0);
}

stashsim_outcome model_acceptance(model *self, const model_holder *inventory, const model_holder *from,
                                  const model_stack *units, int32_t count, uint32_t leaving) {
    const item_decl *item = item_of(self, units);
    const trait_value *traits = inventory->settings.traits;
    if (model_hook_refuses(self, STASHSIM_HOOK_ITEM_ADD, inventory, units, count)) {
        return outcome_of(STASHSIM_REJECTED_BY_DEFINITION, 0);
    }
    if (model_hook_refuses(self, STASHSIM_HOOK_ACCEPT, inventory, units, count)) {
        return outcome_of(STASHSIM_REJECTED_BY_INVENTORY, 0);
    }
    if (is_wrong_host(self, &traits[TRAIT_HOST], item) || holds_incompatible(inventory, item, leaving) ||
        is_filtered_out(&traits[TRAIT_FILTER], item)) {
        return outcome_of(STASHSIM_REJECTED_BY_TRAIT, 0);
    }
    int64_t borne = bearable(self, inventory, from, units, count, leaving);
    stashsim_outcome taken = outcome_of(borne < count ? STASHSIM_WEIGHT_EXCEEDED : STASHSIM_SUCCESS, borne);
    return taken.count > 0 && traits[TRAIT_MAX_STACKS].set
               ? within_stack_limit(inventory, units->item, leaving, taken)
               : taken;
}
