// Simplifies settings and declarations: defaults where they do, else smaller numbers.
#include "sim/search/shrinker/edits.h"
#include "sim/spec/game_words.h"

enum {
    METRE = 100,
    WHOLE_WEIGHT = 1000
};

// The default is a number of seconds.
static uint32_t usual_lifetime_ticks(uint32_t tick_rate) {
    return default_settings().pickup_lifetime_ticks / default_settings().tick_rate * tick_rate;
}

static void set_tick_rate(settings *rules, uint32_t tick_rate) {
    if (rules->pickup_lifetime_ticks == usual_lifetime_ticks(rules->tick_rate)) {
        rules->pickup_lifetime_ticks = usual_lifetime_ticks(tick_rate);
    }
    rules->tick_rate = tick_rate;
}

// Either ticks or seconds keep their meaning.
static bool restore_tick_rate(edit *self, uint32_t usual) {
    scenario *world = self->world;
    uint64_t rate = world->settings.tick_rate;
    if (offer(self, rate != usual)) {
        set_tick_rate(&world->settings, usual);
        return true;
    }
    if (!offer(self, rate != usual)) {
        return false;
    }
    for (uint32_t i = 0; i < world->steps.count; i++) {
        uint32_t *ticks = &world->steps.at[i].ticks;
        if (*ticks > 2 && *ticks < MAX_STEPS) {
            *ticks = (uint32_t)(((uint64_t)*ticks * usual + rate - 1) / rate);
        }
    }
    set_tick_rate(&world->settings, usual);
    return true;
}

// The default, or else a lower number. 0 would turn the rule off, which is no plainer than the default.
#define OFFER_SETTING(self, type, field, usual, unit) \
    ((field) != (usual) &&                            \
     (OFFER_SET(self, field, usual) || ((field) > (unit) && OFFER_LOWER(self, type, field, unit, unit))))

static bool approach_wrap(edit *self, uint16_t *first_sequence) {
    return *first_sequence != 0 && (OFFER_SET(self, *first_sequence, 0) ||
                                    OFFER_LOWER(self, uint16_t, *first_sequence, UINT16_MAX, 1));
}

static bool simplify_setting(edit *self, uint32_t site) {
    (void)site;
    settings *rules = &self->world->settings;
    settings usual = default_settings();
    usual.pickup_lifetime_ticks = usual_lifetime_ticks(rules->tick_rate);
    return OFFER_SET(self, rules->seed, usual.seed) || OFFER_SET(self, rules->audit, 0) ||
           OFFER_SET(self, rules->gifts, false) || OFFER_SET(self, rules->prediction, false) ||
           OFFER_SET(self, rules->saves_apart, false) || OFFER_SET(self, rules->rpc, false) ||
           OFFER_SET(self, rules->loads_conserve, false) || OFFER_SET(self, rules->dead_may_act, true) ||
           OFFER_SETTING(self, uint32_t, rules->max_nesting, usual.max_nesting, 1) ||
           OFFER_SET(self, rules->throw_speed, 0) || OFFER_SET(self, rules->max_requests_per_tick, 0) ||
           restore_tick_rate(self, usual.tick_rate) || approach_wrap(self, &rules->first_sequence) ||
           OFFER_SETTING(self, int32_t, rules->max_interaction_distance, usual.max_interaction_distance,
                         METRE) ||
           OFFER_SETTING(self, uint32_t, rules->max_drops_per_second, usual.max_drops_per_second, 1) ||
           OFFER_SETTING(self, uint32_t, rules->max_world_pickups, usual.max_world_pickups, 1) ||
           OFFER_SETTING(self, uint32_t, rules->pickup_lifetime_ticks, usual.pickup_lifetime_ticks, 1) ||
           OFFER_SETTING(self, int32_t, rules->merge_radius, usual.merge_radius, METRE) ||
           OFFER_SETTING(self, int32_t, rules->drop_distance, usual.drop_distance, METRE) ||
           OFFER_SETTING(self, int32_t, rules->cull_distance, usual.cull_distance, METRE);
}

// Any one bit, unless it is the last and `may_empty` is false.
static bool clear_a_bit(edit *self, uint64_t mask, bool may_empty) {
    for (uint64_t rest = mask; rest != 0; rest &= rest - 1) {
        uint64_t without = mask & ~(rest & (~rest + 1));
        if (offer(self, may_empty || without != 0)) {
            self->number = (int64_t)without;
            return true;
        }
    }
    return false;
}

bool simplify_trait_value(edit *self, trait_kind trait, int64_t *value) {
    switch (trait) {
    case TRAIT_WEIGHT:
    case TRAIT_MAX_WEIGHT:
        return OFFER_LOWER(self, int64_t, *value, 0, WHOLE_WEIGHT);
    case TRAIT_BOUND:
        return OFFER_SET(self, *value, 0);
    case TRAIT_MARK:
        return mark_bytes(*value) > 0 ? OFFER_LOWER(self, int64_t, *value, 0, mark_of(0, 1))
                                      : OFFER_LOWER(self, int64_t, *value, 1, 1);
    case TRAIT_MAX_STACKS:
        return most_units(*value) > 0 ? OFFER_LOWER(self, int64_t, *value, 0, stack_limit_of(0, 1))
                                      : OFFER_LOWER(self, int64_t, *value, 1, 1);
    case TRAIT_FILTER:
        return clear_a_bit(self, (uint64_t)*value, false) && (*value = self->number, true);
    default:
        return is_game_trait(trait) && OFFER_LOWER(self, int64_t, *value, game_trait(trait)->least, 1);
    }
}

static bool simplify_tags(edit *self, item_decl *item) {
    if (OFFER_SET(self, item->tags, NULL)) {
        item->tag_mask = 0;
        return true;
    }
    for (uint32_t tag = 0; tag < self->world->tags.count; tag++) {
        if (offer(self, (item->tag_mask >> tag & 1) && strchr(item->tags, ',') != NULL)) {
            item->tags = self->world->tags.at[tag];
            item->tag_mask = 1U << tag;
            return true;
        }
    }
    return clear_a_bit(self, item->hosts, true) && (item->hosts = (uint32_t)self->number, true);
}

static bool simplify_behaviour(edit *self, item_decl *item) {
    if (OFFER_SET(self, item->cooldown_ticks, 0)) {
        item->cooldown_on = 0;
        return true;
    }
    uint32_t needed = item->cooldown_ticks > 0 ? 1U << item->cooldown_on : 0;
    if (clear_a_bit(self, item->triggers & ~needed, true)) {
        item->triggers = (uint32_t)self->number | needed;
        return true;
    }
    if (offer(self, item->incompatible[0] != 0)) {
        memset(item->incompatible, 0, sizeof item->incompatible);
        return true;
    }
    return OFFER_SET(self, item->runtime, false) || OFFER_SET(self, item->game_traits, NULL) ||
           (item->cooldown_ticks > 10 && OFFER_LOWER(self, uint32_t, item->cooldown_ticks, 10, 10));
}

static uint32_t each_item(const scenario *world) {
    return world->items.count - 1;
}

static bool simplify_item(edit *self, uint32_t site) {
    item_decl *item = &self->world->items.at[site + 1];
    if (OFFER_SET(self, item->bound, false)) {
        item->bound_can = 0;
        return true;
    }
    return OFFER_SET(self, item->holds, 0) || OFFER_SET(self, item->lootable, false) ||
           OFFER_SET(self, item->bound_can, 0) || OFFER_SET(self, item->rotates, false) ||
           OFFER_SET(self, item->consumable, false) || OFFER_SET(self, item->no_drop, false) ||
           simplify_tags(self, item) || simplify_behaviour(self, item) ||
           OFFER_LOWER(self, int32_t, item->weight, 0, WHOLE_WEIGHT) ||
           OFFER_LOWER(self, int32_t, item->height, 1, 1) || OFFER_LOWER(self, int32_t, item->width, 1, 1) ||
           OFFER_LOWER(self, int32_t, item->max_stack, 1, 1);
}

static uint32_t each_player(const scenario *world) {
    return world->players.count - 1;
}

static bool simplify_player(edit *self, uint32_t site) {
    player_decl *player = &self->world->players.at[site + 1];
    return OFFER_SET(self, player->offline, false) || OFFER_SET(self, player->host, false) ||
           OFFER_LOWER(self, int32_t, player->y, 0, METRE) || OFFER_LOWER(self, int32_t, player->x, 0, METRE);
}

static bool simplify_shape(edit *self, shape *layout) {
    for (uint32_t trait = 0; trait < TRAIT_KIND_COUNT; trait++) {
        if (!(layout->traits >> trait & 1)) {
            continue;
        }
        if (offer(self, true)) {
            layout->traits &= ~(1U << trait);
            layout->values[trait] = 0;
            return true;
        }
        if (simplify_trait_value(self, (trait_kind)trait, &layout->values[trait])) {
            return true;
        }
    }
    return OFFER_SET(self, layout->game_traits, NULL) || OFFER_SET(self, layout->rotates, false) ||
           (runner_target(self->run)->observe_slots == NULL && OFFER_SET(self, layout->single_cell, false)) ||
           OFFER_LOWER(self, int32_t, layout->height, 1, 1) ||
           OFFER_LOWER(self, int32_t, layout->width, 1, 1);
}

// Only an inventory that is declared with an owner can travel, and only with that owner.
static bool simplify_ownership(edit *self, inventory_decl *inventory) {
    bool has_cursor = false;
    for (uint32_t i = 1; i < self->world->inventories.count; i++) {
        has_cursor |= &self->world->inventories.at[self->world->inventories.at[i].returns] == inventory;
    }
    if (OFFER_SET(self, inventory->returns, 0)) {
        return true;
    }
    if (inventory->returns == 0 && !has_cursor && OFFER_SET(self, inventory->owner, 0)) {
        inventory->carrier = 0;
        inventory->drops_on_death = false;
        return true;
    }
    if (OFFER_SET(self, inventory->carrier, inventory->owner)) {
        inventory->x = inventory->y = 0;
        return true;
    }
    return OFFER_SET(self, inventory->needs_window, false) ||
           (inventory->needs_window && OFFER_SET(self, inventory->open_to_anyone, true)) ||
           OFFER_LOWER(self, uint32_t, inventory->max_users, 0, 1) ||
           OFFER_SET(self, inventory->open_to_anyone, false) ||
           OFFER_SET(self, inventory->owner_only, false) || OFFER_SET(self, inventory->drops_on_death, false);
}

static bool declare_starters_plainly(scenario *world) {
    for (uint32_t i = 1; i < world->inventories.count; i++) {
        world->inventories.at[i].starter = false;
    }
    return true;
}

// All starters come from one line, so they stay alike.
static bool simplify_starters(edit *self, inventory_decl *first) {
    scenario *world = self->world;
    if (offer(self, true)) {
        return declare_starters_plainly(world);
    }
    if (!OFFER_SET(self, first->owner_only, false) && !OFFER_SET(self, first->drops_on_death, false) &&
        !simplify_shape(self, &first->shape)) {
        return false;
    }
    for (inventory_decl *other = first + 1; other < world->inventories.at + count_real_holders(world);
         other++) {
        other->shape = first->shape;
        other->owner_only = first->owner_only;
        other->drops_on_death = first->drops_on_death;
    }
    return true;
}

static uint32_t each_inventory(const scenario *world) {
    return count_real_holders(world) - 1;
}

static bool simplify_inventory(edit *self, uint32_t site) {
    inventory_decl *inventory = &self->world->inventories.at[site + 1];
    if (inventory->starter) {
        return !inventory[-1].starter && simplify_starters(self, inventory);
    }
    return simplify_ownership(self, inventory) || OFFER_LOWER(self, int32_t, inventory->range, 0, METRE) ||
           OFFER_LOWER(self, int32_t, inventory->y, 0, METRE) ||
           OFFER_LOWER(self, int32_t, inventory->x, 0, METRE) || simplify_shape(self, &inventory->shape);
}

static uint32_t each_preset(const scenario *world) {
    return world->presets.count;
}

static bool simplify_preset(edit *self, uint32_t site) {
    return simplify_shape(self, &self->world->presets.at[site].shape);
}

static uint32_t each_recipe(const scenario *world) {
    return world->recipes.count - 1;
}

static bool simplify_recipe(edit *self, uint32_t site) {
    recipe_decl *recipe = &self->world->recipes.at[site + 1];
    return simplify_amounts(self, recipe->takes) || simplify_amounts(self, recipe->gives) ||
           OFFER_LOWER(self, uint32_t, recipe->ticks, 0, 1);
}

const editor simplify_recipes = {each_recipe, simplify_recipe};
const editor simplify_settings = {one_site, simplify_setting};
const editor simplify_items = {each_item, simplify_item};
const editor simplify_players = {each_player, simplify_player};
const editor simplify_inventories = {each_inventory, simplify_inventory};
const editor simplify_presets = {each_preset, simplify_preset};
