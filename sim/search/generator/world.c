// Settings, players and inventories from a header. Each has its own bytes, so that changing one leaves the
// others as they were.
#include "sim/search/generator/world.h"

#include <stdio.h>

#include "sim/search/generator/extras.h"
#include "sim/support/pcg32.h"

enum {
    USUAL_PLAYERS = 8,
    CROWD = 66, // past a word of 64 bits, as are their bags

    MAX_SHARED = 3,
    PRESETS = 2,
    AUDIT_ONE_IN = 16,
    TRAFFIC_ONE_IN = 64,
    PLAYER_CHOICES = 2,
    INVENTORY_CHOICES = 16,
    BAG_CHOICE_SETS = 5, // later players' bags repeat those of earlier ones

    AT_OUTLINE = 0,
    AT_SETTINGS = AT_OUTLINE + 16,
    AT_EXTRAS = AT_SETTINGS + 27, // whether there are any, and a seed for them
    AT_ITEMS = AT_EXTRAS + 5,
    AT_PLAYERS = AT_ITEMS + PALETTE_SIZE * ITEM_CHOICES,
    AT_BAGS = AT_PLAYERS + USUAL_PLAYERS * PLAYER_CHOICES,
    AT_SHARED = AT_BAGS + BAG_CHOICE_SETS * INVENTORY_CHOICES,
    AT_PRESETS = AT_SHARED + MAX_SHARED * INVENTORY_CHOICES,
    AT_END = AT_PRESETS + PRESETS * INVENTORY_CHOICES
};

_Static_assert((int)AT_END == (int)GENERATOR_HEADER_SIZE, "the parts fill the header");

// How many there are of each thing.
typedef struct outline {
    uint32_t players, items, shared;
    uint32_t large; // 1 + an index in large_sizes, or 0
    bool starters, cursors, is_crowd;
} outline;

// Around the most cells that can be disabled, a word of 64 bits, and what fits in a packet.
static const uint8_t large_sizes[][2] = {{5, 5}, {5, 5},  {13, 2}, {8, 8},  {33, 1},
                                         {9, 8}, {65, 1}, {65, 2}, {15, 10}};

static uint32_t choose_uses(choices *from, const stage *scene) {
    uint32_t bits = choose_byte(from);
    uint32_t uses = bits & (USES_SHAPES | USES_WEIGHTS | USES_PRIVACY);
    bool is_rich = (bits >> 2 & 7) == 7; // so that the rare ones meet
    uses |= (bits >> 4 & 7) == 7 && stage_has(scene, HONOURS_TRAITS) ? USES_BULKY_DATA : 0;
    uses |= one_in(from, is_rich ? 2 : 4) ? USES_TAGS : 0;
    uses |= one_in(from, is_rich ? 2 : 5) ? USES_BINDING : 0;
    uses |= one_in(from, is_rich ? 2 : 4) ? USES_RUNTIME : 0;
    uses |= one_in(from, is_rich ? 2 : 4) ? USES_TRIGGERS : 0;
    uses |= one_in(from, is_rich ? 2 : 3) ? USES_DISTANCE : 0;
    uses |= one_in(from, is_rich ? 4 : 8) ? USES_EXTREMES : 0;
    const target_table *target = scene->target;
    bool has_slots = target->observe_slots != NULL;
    bool is_of_v2 = stage_has(scene, HAS_INTERFACE_2); // interface 1 gives weights and binding unasked
    return uses & ~((stage_has(scene, HONOURS_TRAITS) ? 0U : USES_TRIGGERS) |
                    (stage_has(scene, RULE(FILTERS)) ? 0U : USES_TAGS) |
                    (target->has_verb(target, STASHSIM_STATE) && (is_of_v2 || target->library == NULL)
                         ? 0U
                         : USES_RUNTIME) |
                    (has_slots ? USES_SHAPES : 0U) |
                    (is_of_v2 && !stage_has(scene, RULE(BINDING)) ? USES_BINDING : 0U) |
                    (stage_has_any(scene, RULE(RANGE) | RULE(INTERACTION_DISTANCE) | RULE(CULL_DISTANCE))
                         ? 0U
                         : USES_DISTANCE));
}

static outline choose_outline(choices *from, const generator_options *options) {
    static const uint8_t players[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3};
    static const uint8_t items[] = {1, 2, 2, 3, 3, 3, 4, PALETTE_SIZE};
    static const uint8_t shared[] = {1, 1, 1, 1, 1, 2, 2, MAX_SHARED};
    outline plan = {0};
    plan.players = CHOOSE_FROM(from, players);
    uint32_t crowd = choose_byte(from);
    plan.players = crowd >= 246 ? 4 + (crowd - 246) / 2 : plan.players;
    plan.players = options->players > 0 ? options->players : plan.players;
    plan.items = CHOOSE_FROM(from, items);
    plan.shared = CHOOSE_FROM(from, shared);
    plan.starters = one_in(from, 7) && target_can(options->target, HAS_STARTERS);
    uint32_t size = choose_byte(from) + (uint32_t)COUNT_OF(large_sizes);
    plan.large = size > UINT8_MAX ? size - UINT8_MAX : 0;
    return plan;
}

static void choose_ground(settings *out, choices *from) {
    static const uint32_t budgets[] = {0, 0, 0, 0, 5, 3, 2, 1};
    static const uint32_t limits[] = {500, 8, 8, 4, 3, 2, 1, 0};
    const uint32_t lifetimes[] = {300 * out->tick_rate, 300 * out->tick_rate, 0, 0, 100, 30, 8, 1};
    static const int32_t radii[] = {150, 150, 150, 150, 1000, 50, 1, 0};
    static const int32_t distances[] = {120, 120, 120, 120, 0, 0, 50, 300};
    static const int32_t speeds[] = {11, 30, 100, 600};
    out->max_drops_per_second = CHOOSE_FROM(from, budgets);
    out->max_world_pickups = CHOOSE_FROM(from, limits);
    out->pickup_lifetime_ticks = CHOOSE_FROM(from, lifetimes);
    out->merge_radius = CHOOSE_FROM(from, radii);
    out->drop_distance = CHOOSE_FROM(from, distances);
    int32_t speed = CHOOSE_FROM(from, speeds);
    out->throw_speed = one_in(from, 64) ? speed : 0;
}

static void keep_to_capabilities(const stage *self, settings *out) {
    out->gifts &= stage_has(self, RULE(GIFTS));
    out->prediction &= stage_has_any(self, FEATURE(CONFIRMED_COPY) | LIBERTY(PREDICT_IN_PLACE));
    out->max_interaction_distance *= stage_has(self, RULE(INTERACTION_DISTANCE));
    out->cull_distance *= stage_has(self, RULE(CULL_DISTANCE));
    out->max_drops_per_second *= stage_has(self, RULE(DROP_BUDGET));
    out->max_world_pickups *= stage_has(self, RULE(GROUND_LIMIT));
    out->pickup_lifetime_ticks *= stage_has(self, RULE(PICKUP_LIFETIME));
    out->saves_apart =
        stage_has(self, RULE(SAVES_APART)) && (out->seed % 2 == 1 || !stage_has(self, RULE(SAVES_TOGETHER)));
    if (!stage_has(self, HONOURS_GROUND)) {
        out->merge_radius = default_settings().merge_radius;
        out->drop_distance = default_settings().drop_distance;
        out->throw_speed = 0;
    }
    if (!stage_has(self, HAS_WIRE_SETTINGS)) {
        out->max_requests_per_tick = out->audit = out->first_sequence = out->rpc = false;
    }
}

static void choose_settings(stage *self, choices *from) {
    // Slow clocks make rules that are stated in seconds cheap to reach.
    static const uint32_t tick_rates[] = {30, 30, 30, 30, 30, 30, 20, 10, 10, 10, 10, 5, 5, 2, 60, 144};
    static const int32_t reaches[] = {0, 0, 0, 0, 1000, 500, 300, 300};
    static const int32_t culls[] = {5000, 5000, 0, 1000, 1000, 500, 500, 200};
    settings *out = &self->world.settings;
    out->seed = choose_word(from);
    out->tick_rate = CHOOSE_FROM(from, tick_rates);
    out->gifts = one_in(from, 4);
    out->prediction = one_in(from, 3);
    out->rpc = one_in(from, 4);
    uint32_t before_wrap = choose(from, 48);
    out->first_sequence = one_in(from, 3) ? (uint16_t)(UINT16_MAX - before_wrap) : 0;
    choose_ground(out, from);
    if (self->uses & USES_DISTANCE) {
        out->max_interaction_distance = CHOOSE_FROM(from, reaches);
        out->cull_distance = CHOOSE_FROM(from, culls);
    }
    // A busy link has most to show of its pace.
    out->audit = one_in(from, self->uses & USES_TRAFFIC ? 2 : AUDIT_ONE_IN) ? choose_word(from) : 0;
    static const uint32_t request_budgets[] = {1, 1, 2, 4};
    out->max_requests_per_tick = one_in(from, 12) ? CHOOSE_FROM(from, request_budgets) : 0;
    out->rpc |= (self->uses & USES_TRAFFIC) && one_in(from, 2);
    keep_to_capabilities(self, out);
}

static void declare_players(stage *self, const generator_options *options, const uint8_t *bytes,
                            uint32_t count) {
    static const int32_t places[][2] = {{0, 0}, {0, 0},   {0, 0},    {0, 0},
                                        {0, 0}, {60, 80}, {-100, 0}, {200, 0}};
    bool can_join = options->target->has_verb(options->target, STASHSIM_CONNECT);
    for (uint32_t i = 0; i < count; i++) {
        choices from = choices_of(bytes + i % USUAL_PLAYERS * PLAYER_CHOICES, PLAYER_CHOICES);
        player_decl player = {.name = self->names.at[i].player};
        uint32_t role = choose(&from, 16);
        bool is_bystander = options->players == 0 && count == CROWD && i > 0 && i < CROWD - 3;
        player.offline = (role == 15 || is_bystander) && can_join;
        player.host = role >= 13 && !player.offline && i == 0 && stage_has(self, FEATURE(HOST_PLAYERS));
        if (self->uses & USES_DISTANCE) {
            const int32_t *place = CHOOSE_FROM(&from, places);
            player.x = place[0];
            player.y = place[1];
        }
        *ARRAY_ADD(self->world.players) = player;
    }
}

static void give_trait(const stage *self, choices *from, shape *out, trait_kind trait) {
    out->traits |= 1U << trait;
    out->values[trait] = choose_trait_value(self, from, trait);
}

// A table's items may be larger than any invented one, and even than any grid.
static void make_room_for(const item_decl *item, shape *out) {
    int32_t width = item->width > out->width ? item->width : out->width;
    int32_t height = item->height > out->height ? item->height : out->height;
    if ((item->width > 3 || item->height > 3) && (int64_t)width * height <= MAX_CELLS) {
        out->width = width;
        out->height = height;
    }
}

shape choose_shape(const stage *self, choices *from) {
    static const uint8_t sizes[][2] = {{2, 2}, {3, 2}, {3, 2}, {3, 3}, {3, 3}, {4, 2}, {2, 3}, {4, 3},
                                       {4, 1}, {3, 1}, {2, 1}, {4, 4}, {5, 2}, {3, 2}, {1, 1}, {1, 4}};
    const uint8_t *size = CHOOSE_FROM(from, sizes);
    shape out = {.width = size[0], .height = size[1]};
    uint32_t form = choose(from, 16);
    out.single_cell = form >= 13;
    if (!out.single_cell && self->target->observe_slots != NULL) {
        out = (shape){.width = out.width * out.height, .single_cell = true};
    }
    out.rotates = form >= 4 && form < 13 && (self->uses & USES_SHAPES) && stage_has(self, FEATURE(ROTATION));
    if (out.single_cell) {
        out.height = 1;
    } else {
        out.height += (self->uses & USES_SHAPES) && form % 2 == 1;
        make_room_for(&self->world.items.at[self->palette[form % self->palette_count]], &out);
    }
    if (one_in(from, 2) && (self->uses & USES_WEIGHTS) && stage_has(self, RULE(WEIGHT))) {
        give_trait(self, from, &out, TRAIT_MAX_WEIGHT);
    }
    uint32_t rule = choose(from, 32);
    bool has_all = stage_has(self, HONOURS_TRAITS);
    if (rule >= 30 && has_all) {
        give_trait(self, from, &out, rule == 30 ? TRAIT_MAX_STACKS : TRAIT_MARK);
    } else if (rule >= 16 && self->world.tags.count > 0) {
        give_trait(self, from, &out, rule < 26 || !has_all ? TRAIT_FILTER : TRAIT_HOST);
    }
    return out;
}

static inventory_decl choose_bag(const stage *self, const uint8_t *bytes, uint32_t player) {
    choices from = choices_of(bytes + (player - 1) % BAG_CHOICE_SETS * INVENTORY_CHOICES, INVENTORY_CHOICES);
    inventory_decl bag = {.owner = (uint16_t)player, .carrier = (uint16_t)player};
    bag.owner_only = choose(&from, 4) > 0 && (self->uses & USES_PRIVACY);
    bag.drops_on_death = one_in(&from, 2) && stage_may_drop_at_death(self);
    bag.shape = choose_shape(self, &from);
    return bag;
}

static inventory_decl choose_shared(const stage *self, const uint8_t *bytes, uint32_t index) {
    static const char *const names[MAX_SHARED] = {"chest", "crate", "shelf"};
    static const int32_t places[][2] = {{0, 0},   {0, 0},    {0, 0},   {100, 0},
                                        {100, 0}, {60, -80}, {0, 200}, {-300, 0}};
    static const int32_t ranges[] = {0, 0, 300, 300, 300, 500, 500, 200};
    choices from = choices_of(bytes + index * INVENTORY_CHOICES, INVENTORY_CHOICES);
    inventory_decl out = {.name = names[index]};
    uint32_t kind = choose(&from, 16);
    uint16_t someone = (uint16_t)(1 + choose(&from, self->world.players.count - 1));
    out.open_to_anyone = kind < 13;
    out.owner = kind >= 12 && kind < 15 ? someone : 0;
    out.carrier = kind == 14 ? someone : 0;
    out.owner_only = one_in(&from, 3) && (self->uses & USES_PRIVACY);
    const int32_t *place = CHOOSE_FROM(&from, places);
    int32_t range = CHOOSE_FROM(&from, ranges);
    if ((self->uses & USES_DISTANCE) && out.carrier == 0) {
        out.x = place[0];
        out.y = place[1];
        out.range = stage_has(self, RULE(RANGE)) ? range : 0;
    }
    out.shape = choose_shape(self, &from);
    return out;
}

static void declare_inventories(stage *self, const uint8_t *header, const outline *plan, choices *extras) {
    scenario *world = &self->world;
    // With starters, only every other player has a bag, since a starter is made for those who carry none.
    for (uint32_t player = 1; player <= plan->players; player++) {
        if (!plan->starters || player % 2 == 0) {
            inventory_decl bag = choose_bag(self, header + AT_BAGS, player);
            bag.name = self->names.at[player - 1].bag;
            *ARRAY_ADD(world->inventories) = bag;
        }
    }
    self->bags = (uint16_t)(world->inventories.count - 1);
    for (uint32_t i = 0; i < plan->shared; i++) {
        inventory_decl shared = choose_shared(self, header + AT_SHARED, i);
        if (plan->large != 0 && i == 0) {
            const uint8_t *size = large_sizes[plan->large - 1];
            shared.shape.width = shared.shape.single_cell ? size[0] * size[1] : size[0];
            shared.shape.height = shared.shape.single_cell ? 1 : size[1];
        }
        *ARRAY_ADD(world->inventories) = shared;
    }
    for (uint16_t player = 1; player <= plan->players && plan->cursors; player++) {
        inventory_decl cursor = {.name = self->names.at[player - 1].cursor,
                                 .shape = {.width = 1, .height = 1, .single_cell = true},
                                 .owner = player,
                                 .carrier = player,
                                 .returns = player, // their bag
                                 .owner_only = world->inventories.at[player].owner_only};
        *ARRAY_ADD(world->inventories) = cursor;
    }
    if (self->uses & USES_HANDS) {
        declare_hands(self, extras);
    }
    for (uint32_t player = 1; player <= plan->players && plan->starters; player++) {
        inventory_decl starter = choose_bag(self, header + AT_BAGS, 1);
        starter.name = self->names.at[player - 1].starter;
        starter.owner = starter.carrier = (uint16_t)player;
        starter.starter = true;
        starter.drops_on_death |= self->world.settings.seed % 2 == 1; // or it is made only once
        *ARRAY_ADD(world->inventories) = starter;
    }
}

static void declare_presets(stage *self, const uint8_t *bytes) {
    static const char *const names[PRESETS] = {"pouch", "rack"};
    for (uint32_t i = 0; i < PRESETS; i++) {
        choices from = choices_of(bytes + i * INVENTORY_CHOICES, INVENTORY_CHOICES);
        shape layout = choose_shape(self, &from);
        *ARRAY_ADD(self->world.presets) = (preset_decl){.name = names[i], .shape = layout};
    }
}

static const char *unused_name(scenario *world, uint32_t number) {
    char name[24];
    int length = snprintf(name, sizeof name, "unused%u", (unsigned)number);
    return scenario_keep(world, name, (size_t)length);
}

// Only the first and the last are used. Among extremes, that has the highest number there is.
static void declare_triggers(stage *self) {
    scenario *world = &self->world;
    *ARRAY_ADD(world->triggers) = "attack";
    while ((self->uses & USES_EXTREMES) && world->triggers.count < MAX_TRIGGERS - 1) {
        const char *name = unused_name(world, world->triggers.count);
        *ARRAY_ADD(world->triggers) = name;
    }
    *ARRAY_ADD(world->triggers) = "hit";
}

// Enough of them that the catalogue has to grow.
static void declare_unused_items(scenario *world) {
    while (world->items.count <= CROWD / 2) {
        item_decl item = {
            .name = unused_name(world, world->items.count), .width = 1, .height = 1, .max_stack = 1};
        *ARRAY_ADD(world->items) = item;
    }
}

static void declare_slots(scenario *world) {
    *ARRAY_ADD(world->slots) = "first";
    *ARRAY_ADD(world->slots) = "second";
}

// The items from `first` on if they fit in the palette, or else a handful of them.
static void fill_palette(stage *self, const uint8_t *bytes, uint32_t first, uint32_t wanted) {
    uint32_t available = self->world.items.count - first;
    bool all = available <= PALETTE_SIZE - self->palette_count;
    for (uint32_t i = 0; i < (all ? available : wanted) && self->palette_count < PALETTE_SIZE; i++) {
        choices from = choices_of(bytes + i * ITEM_CHOICES + ITEM_CHOICES / 2, ITEM_CHOICES / 2);
        self->palette[self->palette_count++] = first + (all ? i : choose(&from, available));
    }
}

static bool has_table(const generator_options *options) {
    return options->items != NULL && options->items->items.count > 1;
}

static void build_random(stage *self, const generator_options *options, const uint8_t *header,
                         const outline *plan, choices *extras) {
    scenario *world = &self->world;
    scenario_reset(world);
    self->container_kinds = 0;
    choices from = choices_of(header + AT_SETTINGS, AT_EXTRAS - AT_SETTINGS);
    choose_settings(self, &from);
    if (has_table(options)) {
        self->uses &= ~(uint32_t)USES_TRIGGERS;
        borrow_items(self, options->items, header + AT_ITEMS, plan->items);
    } else {
        if (self->uses & USES_TRIGGERS) {
            declare_triggers(self);
        }
        invent_items(self, header + AT_ITEMS, plan->items);
    }
    fill_palette(self, header + AT_ITEMS, 1, plan->items);
    declare_players(self, options, header + AT_PLAYERS, plan->players);
    declare_inventories(self, header, plan, extras);
    if (stage_has(self, HONOURS_TRAITS)) {
        declare_presets(self, header + AT_PRESETS);
    }
    declare_slots(world);
    declare_extras(self, extras, !has_table(options));
    if (plan->is_crowd) {
        declare_unused_items(world);
    }
    if (self->uses & USES_TAGS) {
        scenario_link_tags(world);
    }
    self->uses &= ~(uint32_t)(self->container_kinds == 0 ? USES_CONTAINERS : 0);
}

static void vary_given(stage *self, const generator_options *options, const uint8_t *header,
                       const outline *plan) {
    scenario *world = &self->world;
    world->items.count = self->fixed_items;
    world->blobs.count = self->fixed_blobs;
    self->uses = (self->uses & (USES_EXTREMES | USES_BULKY_DATA | USES_TRAFFIC | USES_WINDOWS | USES_BULK)) |
                 USES_DISTANCE | (self->extras_declared & self->extras_offered);
    if (!options->keep_steps) {
        choices from = choices_of(header + AT_SETTINGS, AT_EXTRAS - AT_SETTINGS);
        world->settings.seed = choose_word(&from);
    }
    if (has_table(options)) {
        borrow_items(self, options->items, header + AT_ITEMS, (plan->items + 1) / 2);
        fill_palette(self, header + AT_ITEMS, self->fixed_items, plan->items);
    }
    uint32_t all_items = world->items.count;
    world->items.count = self->fixed_items;
    fill_palette(self, header + AT_ITEMS, 1, plan->items);
    world->items.count = all_items;
}

// Half of the worlds have none, so that the other rules meet as often as they would alone.
static void add_extras(stage *self, const generator_options *options, const uint8_t *header, outline *plan,
                       uint8_t *bytes, choices *extras) {
    choices from = choices_of(header + AT_EXTRAS, AT_ITEMS - AT_EXTRAS);
    bool has_any = one_in(&from, 2);
    pcg32 random = pcg32_seeded(choose_word(&from), 0);
    pcg32_fill(&random, bytes, EXTRA_CHOICES);
    *extras = choices_of(bytes, EXTRA_CHOICES);
    uint32_t chosen = has_any ? choose_extras(extras, self->extras_offered) : 0;
    chosen |= self->extras_focused & self->extras_offered;
    self->uses |= chosen | (chosen & USES_TRADES ? USES_HANDS : 0);
    if (chosen & USES_TRADES) {
        plan->starters = false;
    }
    if (options->players == 0 && plan->players == 1 && chosen != 0) {
        plan->players += (chosen & USES_TRADES) || one_in(extras, 2);
    }
}

void stage_build(stage *self, const generator_options *options, const uint8_t *header) {
    choices from = choices_of(header + AT_OUTLINE, AT_SETTINGS - AT_OUTLINE);
    self->uses = choose_uses(&from, self);
    outline plan = choose_outline(&from, options);
    if (one_in(&from, TRAFFIC_ONE_IN) && stage_has(self, REPORTS_RESENDS | HONOURS_TRAITS)) {
        self->uses = (self->uses | USES_TRAFFIC | USES_TRIGGERS) & ~(uint32_t)USES_EXTREMES;
    }
    plan.cursors = !plan.starters && stage_has(self, FEATURE(CURSORS)) &&
                   !self->target->has_verb(self->target, STASHSIM_TRADE) &&
                   !stage_has(self, HONOURS_EVERY_RULE) && choose(&from, 4) > 0;
    self->uses |= one_in(&from, 2) && stage_has(self, HONOURS_TRAITS) ? USES_TAG_LEVELS : 0;
    plan.is_crowd = plan.players == USUAL_PLAYERS && one_in(&from, 4) &&
                    stage_has(self, HONOURS_EVERY_RULE) && options->players == 0 &&
                    options->target->game == NULL && !has_table(options);
    if (plan.is_crowd) {
        plan.players = CROWD;
        self->uses &= ~(uint32_t)(USES_TRAFFIC | USES_TRIGGERS); // or every bag would be busy in every tick
    }
    uint8_t bytes[EXTRA_CHOICES];
    choices extras;
    add_extras(self, options, header, &plan, bytes, &extras);
    self->palette_count = 0;
    if (options->world != NULL) {
        vary_given(self, options, header, &plan);
    } else {
        build_random(self, options, header, &plan, &extras);
    }
    self->real_holders = count_real_holders(&self->world);
}

static void adopt_world(stage *self, const generator_options *options) {
    scenario *world = &self->world;
    scenario_copy(world, options->world);
    world->comment = NULL;
    // What a file expects no longer holds once random steps run while its requests are on their way.
    scenario_drop_expectations(world);
    if (!options->keep_steps) {
        world->steps.count = world->blobs.count = world->slots.count = 0;
        world->inventories.count = count_real_holders(world);
    }
    if (world->slots.count == 0) {
        declare_slots(world);
    }
    self->extras_declared = extras_declared(world);
    declare_container_names(self);
    self->fixed_items = world->items.count;
    self->fixed_blobs = world->blobs.count;
}

static void name_players(stage *self, uint32_t count) {
    static const char *const usual[USUAL_PLAYERS] = {"alice", "bob",   "carol", "dave",
                                                     "erin",  "frank", "grace", "heidi"};
    for (uint32_t i = 0; i < count || i < USUAL_PLAYERS; i++) {
        char name[sizeof self->names.at->player];
        if (i < USUAL_PLAYERS) {
            (void)snprintf(name, sizeof name, "%s", usual[i]);
        } else {
            (void)snprintf(name, sizeof name, "player%u", (unsigned)(uint16_t)(i + 1));
        }
        numbered_names *names = ARRAY_ADD(self->names);
        memcpy(names->player, name, sizeof name);
        (void)snprintf(names->bag, sizeof names->bag, "%s_bag", name);
        (void)snprintf(names->cursor, sizeof names->cursor, "%s_cursor", name);
        (void)snprintf(names->offer, sizeof names->offer, "%s_offer", name);
        (void)snprintf(names->starter, sizeof names->starter, "%s.starter", name);
    }
}

void stage_init(stage *self, const generator_options *options, const verb_set *allowed) {
    self->target = options->target;
    self->extras_offered = extras_on_offer(options, allowed);
    self->extras_focused = extras_in_focus(&options->focus);
    if (options->world != NULL) {
        adopt_world(self, options);
    } else {
        name_players(self, options->players > 0 ? options->players : CROWD);
    }
}

void stage_free(stage *self) {
    scenario_free(&self->world);
    ARRAY_FREE(self->names);
}
