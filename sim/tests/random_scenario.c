// Random scenarios, made from what the headers say of each field rather than from the table of verbs.
#include "sim/tests/random_scenario.h"

#include <stdio.h>

#include "sim/language/language.h"
#include "sim/spec/probes.h"

static uint64_t state;
static scenario *world;

static uint64_t draw(void) {
    uint64_t high = (state = state * 6364136223846793005U + 1442695040888963407U) >> 32;
    return high << 32 | (state = state * 6364136223846793005U + 1442695040888963407U) >> 32;
}

static uint32_t below(uint32_t limit) {
    return (uint32_t)(draw() % limit);
}

static bool coin(void) {
    return below(2) == 1;
}

int64_t random_between(int64_t min, int64_t max) {
    uint32_t style = below(4);
    int64_t small = below(100);
    if (style == 0) {
        return coin() ? min : max;
    }
    return style == 1 && small >= min && small <= max ? small
                                                      : min + (int64_t)(draw() % ((uint64_t)(max - min) + 1));
}

static uint32_t up_to(uint32_t max) {
    return (uint32_t)random_between(0, max);
}

static int32_t any_int(void) {
    return (int32_t)random_between(INT32_MIN, INT32_MAX);
}

static int32_t coordinate(void) {
    return (int32_t)random_between(-MAX_COORDINATE, MAX_COORDINATE);
}

static const char *const names[] = {
    "</script>",   "a&b\"",  "$(x)",      "화살", "server",  "Tick",   "none",  "ground",
    "as",          "key",    "count",     "sees", "bad",     "hold",   "dry",   "hex",
    "12",          "-1",     "a b",       " x ",  "#1",      "a=b",    "a@1",   "a:b;",
    "a->b",        "a-",     "x\\",       "\\\"", "reached", "item",   "veto",  "stall",
    "Item.Weapon", "ready",  "connected", "up",   "s",       "filter", "block", "rotated",
    "containers",  "recipe", "window",    "busy", "in",      "in(x)",  "name",  "total"};

// Consecutive numbers give different names.
static const char *name(uint32_t number) {
    return names[number % COUNT_OF(names)];
}

static void fill_names(name_list *list, uint32_t count) {
    for (uint32_t first = below(100), i = 0; i < count; i++) {
        *ARRAY_ADD(*list) = name(first + i);
    }
}

static uint32_t mask_of(const name_list *list) {
    return coin() ? 0 : (uint32_t)(draw() & ((UINT64_C(1) << list->count) - 1));
}

#define DECLARED(array) ((uint16_t)(1 + below(world->array.count - 1)))

static int64_t trait_value(uint32_t kind) {
    uint64_t required = mask_of(&world->tags);
    switch (kind) {
    case TRAIT_BOUND:
        return below(4);
    case TRAIT_LENT:
        return 0;
    case TRAIT_MAX_WEIGHT:
        return random_between(0, INT64_MAX);
    case TRAIT_MARK:
        return any_int();
    case TRAIT_FILTER:
        return (int64_t)(required | (uint64_t)mask_of(&world->tags) << 32);
    case TRAIT_HOST:
        return below(world->tags.count);
    default:
        return up_to(INT32_MAX);
    }
}

static shape random_shape(void) {
    shape out = {.width = (int32_t)random_between(1, MAX_SIDE)};
    out.height = (int32_t)random_between(1, out.width > 2 ? MAX_CELLS / out.width : MAX_SIDE);
    out.single_cell = coin();
    out.rotates = coin();
    for (uint32_t kind = TRAIT_MARK; kind < TRAIT_KIND_COUNT; kind++) {
        if (coin()) {
            out.traits |= 1U << kind;
            out.values[kind] = trait_value(kind);
        }
    }
    return out;
}

static void fill_settings(settings *out) {
    out->tick_rate = (uint32_t)random_between(1, MAX_TICK_RATE);
    out->gifts = coin();
    out->prediction = coin();
    out->rpc = coin();
    out->saves_apart = coin();
    out->loads_conserve = coin();
    out->dead_may_act = coin();
    out->max_nesting = (uint32_t)random_between(1, MAX_NESTING);
    out->max_interaction_distance = (int32_t)up_to(MAX_COORDINATE);
    out->max_drops_per_second = up_to(MAX_DROPS_PER_SECOND);
    out->max_world_pickups = up_to(UINT32_MAX);
    out->pickup_lifetime_ticks = coin() ? out->pickup_lifetime_ticks : up_to(MAX_TICKS);
    out->merge_radius = (int32_t)up_to(MAX_COORDINATE);
    out->drop_distance = (int32_t)up_to(MAX_COORDINATE);
    out->cull_distance = (int32_t)up_to(MAX_COORDINATE);
    out->throw_speed = (int32_t)up_to(MAX_COORDINATE);
    out->seed = coin() ? draw() : UINT64_MAX;
    out->max_requests_per_tick = up_to(UINT32_MAX);
    out->first_sequence = (uint16_t)up_to(UINT16_MAX);
    out->audit = (uint32_t)up_to(UINT32_MAX);
}

static void fill_item(item_decl *item) {
    char tags[100];
    uint32_t first = below(100);
    (void)snprintf(tags, sizeof tags, "%s,%s", name(first), name(first + 1));
    item->tags = coin() ? scenario_keep(world, tags, strlen(tags)) : NULL;
    item->hosts = mask_of(&world->tags);
    item->width = (int32_t)random_between(1, MAX_SIDE);
    item->height = (int32_t)random_between(1, MAX_SIDE);
    item->weight = (int32_t)up_to(INT32_MAX);
    item->rotates = coin();
    item->consumable = coin();
    item->no_drop = coin();
    item->runtime = coin();
    item->bound = coin();
    item->bound_can = (uint8_t)(item->bound ? below(4) : 0);
    item->triggers = mask_of(&world->triggers);
    if (coin()) {
        item->cooldown_on = (uint8_t)DECLARED(triggers);
        item->triggers |= 1U << item->cooldown_on;
        item->cooldown_ticks = (uint32_t)random_between(1, MAX_COOLDOWN_TICKS);
    }
    item->max_stack = (int32_t)random_between(1, item->cooldown_ticks > 0 ? MAX_COOLING_STACK : INT32_MAX);
    for (uint32_t i = 0; i < MAX_INCOMPATIBLE && coin(); i++) {
        item->incompatible[i] = DECLARED(items);
    }
    if (item->max_stack == 1 || below(4) == 0) {
        item->max_stack = 1;
        item->holds = (uint16_t)(1 + below(world->presets.count));
        item->lootable = coin();
    }
}

static void fill_recipe_side(stashsim_amount *out) {
    uint32_t item = DECLARED(items);
    for (uint32_t i = 0; i < STASHSIM_MAX_AMOUNTS && item > 0 && (i == 0 || coin()); i++) {
        out[i].item = item--;
        out[i].count = (int32_t)random_between(1, INT32_MAX);
    }
}

static void add_recipe(const char *its_name) {
    recipe_decl out = {.name = its_name, .ticks = up_to(MAX_TICKS)};
    fill_recipe_side(out.takes);
    fill_recipe_side(out.gives);
    *ARRAY_ADD(world->recipes) = out;
}

static uint16_t add_container_name(void) {
    char joined[100];
    (void)snprintf(joined, sizeof joined, "%s%u", name(below(100)), world->inventories.count);
    *ARRAY_ADD(world->inventories) =
        (inventory_decl){.name = scenario_keep(world, joined, strlen(joined)), .kind = INVENTORY_NAME};
    return (uint16_t)(world->inventories.count - 1);
}

static void add_path(void) {
    inventory_decl out = {.kind = INVENTORY_PATH, .path.holder = (uint16_t)below(world->inventories.count)};
    out.path.by_cell = out.path.holder != STASHSIM_GROUND && coin();
    // The count keeps any two apart.
    out.path.x = out.path.by_cell ? any_int() : 0;
    out.path.y = out.path.by_cell ? (int32_t)world->inventories.count : 0;
    out.path.id = out.path.by_cell ? 0 : world->inventories.count;
    text printed = {0};
    print_path(&printed, world, &out.path);
    out.name = scenario_keep(world, printed.bytes, printed.length);
    text_free(&printed);
    *ARRAY_ADD(world->inventories) = out;
}

static void add_inventory(const char *its_name) {
    inventory_decl out = {.name = its_name, .shape = random_shape()};
    out.owner = (uint16_t)below(world->players.count);
    out.carrier = (uint16_t)below(world->players.count);
    out.x = coin() ? coordinate() : 0;
    out.y = coin() ? coordinate() : 0;
    out.range = (int32_t)up_to(MAX_COORDINATE);
    out.open_to_anyone = coin();
    out.needs_window = !out.open_to_anyone && coin();
    out.max_users = out.needs_window ? up_to(MAX_PLAYERS) : 0;
    out.owner_only = coin();
    out.drops_on_death = coin();
    uint16_t home = (uint16_t)below(world->inventories.count);
    bool can_return = out.owner != 0 && world->inventories.at[home].owner == out.owner &&
                      world->inventories.at[home].returns == 0;
    out.returns = can_return ? home : 0;
    *ARRAY_ADD(world->inventories) = out;
}

static void add_starters(void) {
    add_inventory("");
    inventory_decl starter = world->inventories.at[--world->inventories.count];
    starter.starter = true;
    starter.x = starter.y = starter.returns = 0;
    for (uint32_t player = 1; player < world->players.count; player++) {
        char joined[100];
        (void)snprintf(joined, sizeof joined, "%s.starter", world->players.at[player].name);
        starter.name = scenario_keep(world, joined, strlen(joined));
        starter.owner = starter.carrier = (uint16_t)player;
        *ARRAY_ADD(world->inventories) = starter;
    }
}

static void fill_world(void) {
    fill_names(&world->tags, (uint32_t)random_between(1, MAX_TAGS));
    fill_names(&world->triggers, up_to(MAX_TRIGGERS - TRIGGER_FIRST_NAMED));
    fill_names(&world->slots, 3);
    for (uint32_t number = below(100), end = number + 1 + below(5); number < end; number++) {
        *ARRAY_ADD(world->items) = (item_decl){.name = name(number)};
        player_decl player = {.name = name(number), .offline = coin()};
        player.host = coin();
        player.x = coordinate();
        player.y = coordinate();
        *ARRAY_ADD(world->players) = player;
        *ARRAY_ADD(world->presets) = (preset_decl){name(number), random_shape()};
        add_inventory(name(number));
    }
    for (uint32_t item = 1; item < world->items.count; item++) {
        fill_item(&world->items.at[item]);
        add_recipe(world->items.at[item].name);
    }
    if (coin()) {
        add_starters();
    }
    for (uint32_t count = coin() ? 0 : below(MAX_NESTING); count > 0; count--) {
        coin() ? add_path() : (void)add_container_name();
    }
    scenario_link_tags(world);
}

static bool maybe_flag(stashsim_command *command, uint16_t flag) {
    bool set = coin();
    command->flags |= set ? flag : 0;
    return set;
}

static void fill_stack(step *out) {
    out->stack.by_cell = coin();
    out->stack.x = out->stack.by_cell ? any_int() : 0;
    out->stack.y = out->stack.by_cell ? any_int() : 0;
    out->command.stack = out->stack.by_cell ? 0 : up_to(UINT32_MAX);
}

static void fill_trait(stashsim_command *command, bool of_stack) {
    command->trait = (uint16_t)(of_stack ? random_between(TRAIT_WEIGHT, TRAIT_MARK)
                                         : random_between(TRAIT_MARK, TRAIT_KIND_COUNT - 1));
    command->value = command->verb == STASHSIM_UNTRAIT ? 0 : trait_value(command->trait);
}

static void fill_blob(step *out) {
    uint64_t bytes = draw();
    uint32_t size = below(sizeof bytes + 1);
    *ARRAY_ADD(world->blobs) = (blob){(const uint8_t *)scenario_keep(world, &bytes, size), size};
    out->blob = world->blobs.count;
}

static void fill_amounts(stashsim_command *command) {
    for (uint32_t i = 0; i < STASHSIM_MAX_AMOUNTS && (i == 0 || coin()); i++) {
        command->amounts[i].item = DECLARED(items);
        command->amounts[i].count = any_int();
    }
}

// A letter for each field that the verb reads; see fill_field.
static const char *const fields[] = {
    [STASHSIM_MOVE] = "hsxrwd",   [STASHSIM_TRANSFER] = "hstc?rwd", [STASHSIM_REMOVE] = "hscd",
    [STASHSIM_USE] = "hsd",       [STASHSIM_DROP] = "hscLd",        [STASHSIM_PICKUP] = "gtd",
    [STASHSIM_OPEN] = "Wh",       [STASHSIM_CLOSE] = "Wh",          [STASHSIM_WALK] = "SpX",
    [STASHSIM_CONNECT] = "Sp",    [STASHSIM_DISCONNECT] = "Sp4",    [STASHSIM_ADD] = "hic?rndN",
    [STASHSIM_LAYOUT] = "hld",    [STASHSIM_OWNER] = "ho",          [STASHSIM_DROP_ALL] = "hv",
    [STASHSIM_DESTROY] = "h",     [STASHSIM_SAVE] = "h2f",          [STASHSIM_LOAD] = "h2c",
    [STASHSIM_CHECKPOINT] = "Sf", [STASHSIM_RESTART] = "Sc",        [STASHSIM_TAKE] = "had",
    [STASHSIM_CHANGE] = "ha",     [STASHSIM_PRESET] = "hP",         [STASHSIM_TRAIT] = "hTO",
    [STASHSIM_UNTRAIT] = "hT",    [STASHSIM_FLAGS] = "hsu",         [STASHSIM_STATE] = "hsU",
    [STASHSIM_RATE] = "hR",       [STASHSIM_DISABLE] = "h?8",       [STASHSIM_ENABLE] = "h?8",
    [STASHSIM_TRIGGER] = "hQG",   [STASHSIM_KILL] = "Sp",           [STASHSIM_RESPAWN] = "Sp",
    [STASHSIM_IMPORT] = "hb",     [STASHSIM_FORGE] = "WbF",         [STASHSIM_TRADE] = "Wht",
    [STASHSIM_MAKE] = "WhM",      [STASHSIM_CANCEL] = "W",          [STASHSIM_TRANSFER_ALL] = "ht",
    [STASHSIM_SORT] = "h",        [STASHSIM_OPEN_FOR] = "Shp"};

static void fill_field(step *out, char field) {
    stashsim_command *c = &out->command;
    // clang-format off
    switch (field) {
    case 'W': c->who = DECLARED(players); break;
    case 'S': c->who = STASHSIM_SERVER; break;
    case 'h': c->holder = DECLARED(inventories); break;
    case 't': c->target = DECLARED(inventories); break;
    case 'i': c->item = DECLARED(items); break;
    case 'p': c->player = DECLARED(players); break;
    case 'o': c->player = (uint16_t)below(world->players.count); break;
    case 's': fill_stack(out); break;
    case 'g': c->stack = up_to(UINT32_MAX); break;
    case 'c': c->count = any_int(); break;
    case 'x': c->x = any_int(); c->y = any_int(); break;
    case 'X': c->x = coordinate(); c->y = coordinate(); break;
    case '?': if (maybe_flag(c, STASHSIM_PLACED)) { fill_field(out, 'x'); } break;
    case 'r': maybe_flag(c, STASHSIM_ROTATED); break;
    case 'w': maybe_flag(c, STASHSIM_SWAP); break;
    case 'd': maybe_flag(c, STASHSIM_DRY); break;
    case 'F': maybe_flag(c, STASHSIM_WHOLE_PACKET); break;
    case 'O': maybe_flag(c, STASHSIM_SERVER_ONLY); maybe_flag(c, STASHSIM_TRANSIENT); break;
    case 'v': c->value = up_to(MAX_COORDINATE); break;
    case 'u': c->value = up_to(UINT32_MAX); break;
    case 'U': c->value = random_between(1, UINT32_MAX); break;
    case 'R': c->value = below(8) == 0 ? MAX_RATE + 1 : up_to(MAX_RATE); break;
    case 'G': c->value = below(world->triggers.count); break;
    case 'P': c->value = below(world->presets.count); maybe_flag(c, STASHSIM_REPLACE); break;
    case 'M': c->value = DECLARED(recipes); break;
    case 'Q': if (maybe_flag(c, STASHSIM_OF_STACK)) { fill_stack(out); } break;
    case 'N':
        if (out->kind == STEP_COMMAND && world->items.at[c->item].holds != 0) { c->count = 1; c->target = add_container_name(); }
        break;
    case 'a': fill_amounts(c); break;
    case 'b': fill_blob(out); break;
    case 'n': if (coin()) { fill_trait(c, true); } break;
    case 'f': if (maybe_flag(c, STASHSIM_TORN)) { c->count = (int32_t)up_to(999); } else { maybe_flag(c, STASHSIM_FAILED); } break;
    case 'T':
        if (maybe_flag(c, STASHSIM_OF_STACK)) { fill_stack(out); }
        fill_trait(c, c->flags & STASHSIM_OF_STACK);
        break;
    case 'L':
        if (c->who == STASHSIM_SERVER && maybe_flag(c, coin() ? STASHSIM_PLACED : STASHSIM_THROWN)) { fill_field(out, 'X'); }
        c->value = c->who == STASHSIM_SERVER ? up_to(MAX_COORDINATE) : 0;
        break;
    case 'l':
        fill_field(out, '?');
        maybe_flag(c, c->flags & STASHSIM_PLACED ? STASHSIM_SINGLE_CELL : 0);
        maybe_flag(c, coin() ? STASHSIM_ROTATED : STASHSIM_UPRIGHT);
        break;
    default: c->value = up_to((uint32_t)(field - '0'));
    }
    // clang-format on
}

static void fill_command(step *out, uint32_t verb, uint32_t who) {
    out->command.verb = (uint16_t)verb;
    out->command.who = (uint16_t)who;
    for (const char *field = fields[verb]; *field != '\0'; field++) {
        fill_field(out, *field);
    }
    out->command.claims = out->command.who != STASHSIM_SERVER && coin() ? DECLARED(players) : 0;
}

static void fill_operation(step *out) {
    uint32_t verb;
    do {
        verb = below(COUNT_OF(fields));
    } while (fields[verb] == NULL);
    fill_command(out, verb, below(world->players.count));
    out->verdict.checked = coin();
    out->verdict.result = (stashsim_result)(out->verdict.checked ? below(RESULT_COUNT) : 0);
    out->verdict.has_count = out->verdict.checked && coin();
    out->verdict.count = out->verdict.has_count ? random_between(0, INT64_MAX) : 0;
}

static void fill_hook(step *out) {
    static const uint16_t verbs[] = {STASHSIM_ADD,      STASHSIM_REMOVE,  STASHSIM_TAKE,   STASHSIM_MOVE,
                                     STASHSIM_TRANSFER, STASHSIM_DROP,    STASHSIM_PICKUP, STASHSIM_USE,
                                     STASHSIM_OWNER,    STASHSIM_DESTROY, STASHSIM_LAYOUT, STASHSIM_TRAIT,
                                     STASHSIM_TRIGGER,  STASHSIM_DROP_ALL};
    stashsim_hook moment = out->hook.moment = (stashsim_hook)below(HOOK_MOMENT_COUNT);
    out->hook.holder = DECLARED(inventories);
    out->hook.item =
        moment == STASHSIM_HOOK_ACCESS || moment == STASHSIM_HOOK_UPDATED ? 0 : below(world->items.count);
    out->hook.veto = moment == STASHSIM_HOOK_FIRE || (moment < HOOK_FIRST_LISTENER && coin());
    if (!out->hook.veto) {
        out->hook.times = (uint32_t)random_between(1, UINT32_MAX);
        fill_command(out, verbs[below(COUNT_OF(verbs))], STASHSIM_SERVER);
    }
}

static void fill_net(net_settings *out) {
    *out = coin() ? NET_AVERAGE : NET_BAD;
    if (coin()) {
        *out = (net_settings){.named = (uint32_t)random_between(1, NET_ALL)};
        out->lag_ms = out->named & NET_LAG ? up_to(3600000) : 0;
        out->jitter_ms = out->named & NET_JITTER ? up_to(3600000) : 0;
        out->loss_ppm = out->named & NET_LOSS ? up_to(1000000) : 0;
        out->dup_ppm = out->named & NET_DUP ? up_to(1000000) : 0;
        out->corrupt_ppm = out->named & NET_CORRUPT ? up_to(1000000) : 0;
        out->bytes_per_second = out->named & NET_RATE ? up_to(UINT32_MAX) : 0;
        out->bottleneck = out->named & NET_BOTTLENECK ? up_to(UINT32_MAX) : 0;
        out->burst = out->named & NET_BURST ? up_to(UINT32_MAX) : 0;
    }
}

static void fill_fault(packet_fault *out) {
    out->kind = (fault_kind)below(FAULT_DELAY + 1);
    out->packets = (uint32_t)random_between(1, UINT32_MAX);
    out->skip = up_to(UINT32_MAX);
    out->ticks = out->kind == FAULT_DELAY || out->kind == FAULT_DUP ? up_to(MAX_TICKS) : 0;
    out->bit = out->kind == FAULT_CORRUPT ? up_to(UINT32_MAX) : 0;
    out->about = (uint16_t)below(world->inventories.count);
    out->any = coin();
}

static void fill_expect(step *out) {
    expectation *e = &out->expect;
    expect_kind kind = e->kind = (expect_kind)below(EXPECT_KIND_COUNT);
    if (kind == EXPECT_REACHED || kind == EXPECT_CONNECTED || kind == EXPECT_BUSY) {
        e->item = kind != EXPECT_REACHED ? DECLARED(players) : 0;
        e->value = below(kind != EXPECT_REACHED ? 2 : PROBE_COUNT);
        return;
    }
    if (kind == EXPECT_WINDOW) {
        e->item = DECLARED(players);
        e->holder = (uint16_t)below(world->inventories.count);
        return;
    }
    if (kind == EXPECT_TOTAL) {
        e->item = DECLARED(items);
        e->value = random_between(0, INT64_MAX);
        return;
    }
    out->player = (uint16_t)below(world->players.count);
    bool ground = kind == EXPECT_PICKUPS || kind == EXPECT_PICKUP_AT || (kind == EXPECT_COUNT && coin());
    e->holder = ground ? STASHSIM_GROUND : DECLARED(inventories);
    e->item = kind == EXPECT_COUNT || kind == EXPECT_STACK ? DECLARED(items) : 0;
    e->rotated = kind == EXPECT_STACK && coin();
    if (kind == EXPECT_STACK || (kind >= EXPECT_SIZE && kind != EXPECT_GONE)) {
        e->x = kind == EXPECT_SIZE ? (int32_t)up_to(MAX_SIDE) : any_int();
        e->y = kind == EXPECT_SIZE ? (int32_t)up_to(MAX_SIDE) : any_int();
    }
    if (kind != EXPECT_EMPTY && kind != EXPECT_SIZE && kind != EXPECT_GONE && kind != EXPECT_FREE_CELL) {
        e->value = random_between(0, kind == EXPECT_OWNER       ? world->players.count - 1
                                     : kind == EXPECT_PICKUP_AT ? UINT32_MAX
                                                                : INT64_MAX);
    }
}

static void fill_step(step *out) {
    step_kind kind = out->kind = coin() ? STEP_COMMAND : (step_kind)below(STEP_KIND_COUNT);
    if (kind >= STEP_SHOW && kind <= STEP_FAULT) {
        out->player = kind <= STEP_NET ? (uint16_t)below(world->players.count) : DECLARED(players);
    }
    if (kind == STEP_HOLD || kind == STEP_CUT || kind == STEP_FAULT) {
        out->directions = (uint16_t)(1 + below(kind == STEP_FAULT ? 2 : 3));
    }
    switch (kind) {
    case STEP_COMMAND:
        fill_operation(out);
        break;
    case STEP_TICK:
    case STEP_STALL:
        out->ticks = up_to(MAX_TICKS / 100);
        break;
    case STEP_NET:
        fill_net(&out->net);
        break;
    case STEP_FAULT:
        fill_fault(&out->fault);
        break;
    case STEP_HOOK:
        fill_hook(out);
        break;
    case STEP_UNHOOK:
        out->hook.holder = DECLARED(inventories);
        break;
    case STEP_EXPECT:
        fill_expect(out);
        break;
    default:
        break;
    }
}

void random_scenario(scenario *out, uint64_t seed) {
    state = seed * 0x9E3779B97F4A7C15U;
    world = out;
    scenario_reset(out);
    if (coin()) {
        fill_settings(&out->settings);
        out->comment = "Two # lines,\n\n  with a gap.";
        out->known_oracle = "privacy";
        out->known_reason = name(below(100));
    }
    fill_world();
    for (uint32_t count = below(60); count > 0; count--) {
        step *next = ARRAY_ADD(out->steps);
        memset(next, 0, sizeof *next);
        fill_step(next);
    }
}
