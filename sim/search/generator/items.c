// A world's items, invented or drawn from a table, and trait values that suit them.
#include "sim/search/generator/world.h"
#include "sim/spec/game_words.h"

static const char *const item_names[PALETTE_SIZE] = {"item1", "item2", "item3", "item4", "item5", "item6"};
// Unrelated tags, and a hierarchy in which one name only begins like another.
static const char *const tag_names[][WORLD_TAGS] = {{"red", "green", "blue"}, {"a", "a.red", "a.reddish"}};
static const char *const tag_lists[][1 << WORLD_TAGS] = {
    {NULL, "red", "green", "red,green", "blue", "red,blue", "green,blue", "red,green,blue"},
    {NULL, "a", "a.red", "a.red.dark", "a.reddish", "ab,red", "a.blue,a.red.dark", "a.red,a.reddish"}};

static int32_t choose_weight(const stage *self, choices *from) {
    static const int32_t usual[] = {0, 1000, 1000, 500, 2000, 100, 3500, 1};
    static const int32_t extreme[] = {0, 1000, 1, 65536, 1 << 30, 1 << 30, 2000000000, INT32_MAX};
    return self->uses & USES_EXTREMES ? CHOOSE_FROM(from, extreme) : CHOOSE_FROM(from, usual);
}

static void invent_body(const stage *self, choices *from, item_decl *item) {
    static const int32_t stacks[] = {1, 2, 3, 5, 5, 10, 10, 20};
    static const int32_t extreme_stacks[] = {
        1,   1,     5,     10,      MAX_COOLING_STACK, MAX_COOLING_STACK, 128,       255,
        256, 32768, 65536, 1000000, INT32_MAX - 1,     INT32_MAX - 1,     INT32_MAX, INT32_MAX};
    static const uint8_t sizes[][2] = {{1, 1}, {1, 1}, {1, 1}, {2, 1}, {2, 1}, {1, 2}, {1, 2}, {2, 2},
                                       {1, 1}, {2, 1}, {1, 1}, {3, 1}, {1, 1}, {2, 1}, {1, 2}, {2, 3}};
    item->max_stack =
        self->uses & USES_EXTREMES ? CHOOSE_FROM(from, extreme_stacks) : CHOOSE_FROM(from, stacks);
    const uint8_t *size = CHOOSE_FROM(from, sizes);
    bool shaped = self->uses & USES_SHAPES;
    item->width = shaped ? size[0] : 1;
    item->height = shaped ? size[1] : 1;
    item->rotates = choose(from, 4) > 0 && shaped;
    int32_t weight = choose_weight(self, from);
    item->weight = self->uses & USES_WEIGHTS ? weight : 0;
    item->consumable = choose(from, 4) > 0;
}

static void invent_restrictions(const stage *self, choices *from, item_decl *item, uint32_t number) {
    uint32_t binding = choose(from, 16);
    if (self->uses & USES_BINDING) {
        item->no_drop = stage_has(self, RULE(BINDING)) && (binding == 10 || binding == 11);
        item->bound = binding >= 12;
        item->bound_can = (uint8_t)(item->bound && stage_has(self, RULE(BINDING)) ? binding - 12 : 0);
    }
    uint32_t tags = choose(from, 1 << WORLD_TAGS);
    uint32_t hosts = choose(from, 32);
    uint32_t rival = choose(from, 5 * number);
    if (self->uses & USES_TAGS) {
        item->tags = tag_lists[(self->uses & USES_TAG_LEVELS) != 0][tags];
    }
    if ((self->uses & USES_TAGS) && stage_has(self, HONOURS_TRAITS)) {
        item->hosts = hosts > 24 ? hosts - 24 : 0;
        item->incompatible[0] = rival > 4 * number ? rival - 4 * number : 0;
        item->incompatible[1] = item->incompatible[0] > 1 && tags % 2 == 1 ? 1 : 0;
    }
}

static void invent_behaviour(const stage *self, choices *from, item_decl *item) {
    static const uint32_t cooldowns[] = {0, 1, 3, 10, 30, 100, 1000, MAX_COOLDOWN_TICKS};
    item->runtime = one_in(from, 2) && (self->uses & USES_RUNTIME);
    if (!(self->uses & USES_TRIGGERS)) {
        return;
    }
    uint32_t last = self->world.triggers.count - 1;
    uint32_t named = choose(from, 4);
    item->triggers = (named & 1) << TRIGGER_FIRST_NAMED | (named >> 1) << last;
    item->triggers |= (uint32_t)one_in(from, 3) << TRIGGER_MOUNT;
    item->triggers |= (uint32_t)one_in(from, 12) << TRIGGER_TICK; // rare, since no tick is idle then
    uint32_t trigger = TRIGGER_TICK + choose(from, 3);
    while (trigger < self->world.triggers.count && !(item->triggers >> trigger & 1)) {
        trigger++;
    }
    if (trigger < self->world.triggers.count && item->max_stack <= MAX_COOLING_STACK) {
        item->cooldown_ticks = CHOOSE_FROM(from, cooldowns);
        item->cooldown_on = (uint8_t)(item->cooldown_ticks > 0 ? trigger : 0);
    }
}

item_decl invent_item(const stage *self, choices *from, uint32_t number) {
    item_decl item = {0};
    invent_body(self, from, &item);
    invent_restrictions(self, from, &item, number);
    invent_behaviour(self, from, &item);
    return item;
}

void invent_items(stage *self, const uint8_t *bytes, uint32_t count) {
    for (uint32_t i = 0; i < WORLD_TAGS && (self->uses & USES_TAGS); i++) {
        *ARRAY_ADD(self->world.tags) = tag_names[(self->uses & USES_TAG_LEVELS) != 0][i];
    }
    for (uint32_t i = 0; i < count; i++) {
        choices from = choices_of(bytes + i * ITEM_CHOICES, ITEM_CHOICES);
        item_decl item = invent_item(self, &from, i + 1);
        item.name = item_names[i];
        if (i == 0 && (self->uses & USES_TRAFFIC)) {
            item.triggers |= 1U << TRIGGER_TICK;
            item.cooldown_on = TRIGGER_TICK;
            item.cooldown_ticks = 1;
            item.width = item.height = 1;
        }
        item.runtime_type =
            (uint8_t)(item.runtime ? bytes[i * ITEM_CHOICES] % (game_runtime_type_count() + 1) : 0);
        *ARRAY_ADD(self->world.items) = item;
    }
}

static bool has_item(const scenario *world, const char *name) {
    for (uint32_t i = 1; i < world->items.count; i++) {
        if (strcmp(world->items.at[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

// Lets filters name one of the tags in `list`.
static void borrow_tag(stage *self, const char *list, choices *from) {
    name_list *tags = &self->world.tags;
    for (uint32_t skip = choose(from, 4); skip > 0 && strchr(list, ',') != NULL; skip--) {
        list = strchr(list, ',') + 1;
    }
    size_t length = strcspn(list, ",");
    if (tags->count >= WORLD_TAGS || length == 0 || length > MAX_NAME_BYTES) {
        return;
    }
    char *tag = self->table_tags[tags->count];
    memcpy(tag, list, length);
    tag[length] = '\0';
    for (uint32_t i = 0; i < tags->count; i++) {
        if (strcmp(tags->at[i], tag) == 0) {
            return;
        }
    }
    *ARRAY_ADD(*tags) = tag;
}

void borrow_items(stage *self, const scenario *table, const uint8_t *bytes, uint32_t count) {
    for (uint32_t i = 0; i < count && self->world.items.count <= MAX_ITEMS; i++) {
        choices from = choices_of(bytes + i * ITEM_CHOICES, ITEM_CHOICES);
        item_decl item = table->items.at[1 + choose(&from, table->items.count - 1)];
        if (has_item(&self->world, item.name)) {
            continue;
        }
        // These are numbers in the table's own lists, and mean nothing here.
        item.hosts = item.triggers = item.cooldown_ticks = item.cooldown_on = 0;
        item.holds = item.lootable = false;
        memset(item.incompatible, 0, sizeof item.incompatible);
        if (stage_has(self, HAS_INTERFACE_2) && !stage_has(self, RULE(BINDING))) {
            item.bound = item.no_drop = false;
            item.bound_can = 0;
        }
        if (item.tags != NULL && (self->uses & USES_TAGS)) {
            borrow_tag(self, item.tags, &from);
        }
        *ARRAY_ADD(self->world.items) = item;
    }
    scenario_link_tags(&self->world);
}

// A whole number of some item's units, so that loads meet the limit exactly, or miss it by a thousandth.
static int64_t choose_weight_limit(const stage *self, choices *from) {
    static const int32_t units[] = {10, 3, 4, 5, 6, 8, 12, 15, 20, 30, 2, 25, 7, 50, 100, 1};
    int64_t unit = self->palette_count > 0 ? self->world.items.at[choose_item(self, from)].weight : 0;
    int64_t limit = (unit > 0 ? unit : 1000) * CHOOSE_FROM(from, units);
    uint32_t edge = choose(from, 32);
    return edge == 31 ? 0 : edge >= 27 ? limit - 1 : limit;
}

static int64_t choose_filter(const stage *self, choices *from) {
    uint32_t tags = self->world.tags.count;
    uint64_t first = (uint64_t)1 << choose(from, tags);
    uint64_t second = (uint64_t)1 << choose(from, tags);
    const uint64_t filters[] = {first, first << 32, first | second, first | second << 32};
    return (int64_t)CHOOSE_FROM(from, filters);
}

// Its data may just fill a stack's room for traits, alone or beside another trait, or just pass it.
static int64_t choose_mark(const stage *self, choices *from) {
    static const int32_t marks[] = {1, 2, 3, 0, 7, -1, INT32_MAX, INT32_MIN};
    static const uint8_t sizes[] = {0,   0,   1,   28,  60,  61,  100, 114,
                                    116, 119, 120, 123, 124, 124, 125, MAX_MARK_BYTES};
    int32_t number = CHOOSE_FROM(from, marks);
    return mark_of(number, self->uses & USES_BULKY_DATA ? CHOOSE_FROM(from, sizes) : 0);
}

static int64_t choose_stack_limit(choices *from) {
    static const uint8_t units[] = {0, 0, 0, 0, 1, 4, 7, 12};
    uint32_t both = choose(from, 6 * COUNT_OF(units));
    return stack_limit_of(1 + (int32_t)(both % 6), units[both / 6]);
}

int64_t choose_trait_value(const stage *self, choices *from, trait_kind trait) {
    switch (trait) {
    case TRAIT_WEIGHT:
        return choose_weight(self, from);
    case TRAIT_BOUND:
        return choose(from, (BOUND_CAN_DROP | BOUND_CAN_TRANSFER) + 1);
    case TRAIT_MARK:
        return choose_mark(self, from);
    case TRAIT_MAX_WEIGHT:
        return choose_weight_limit(self, from);
    case TRAIT_FILTER:
        return choose_filter(self, from);
    case TRAIT_HOST:
        return choose(from, self->world.tags.count);
    case TRAIT_MAX_STACKS:
        return choose_stack_limit(from);
    default:
        return is_game_trait(trait) ? choose_game_trait_value(from, trait) : 0;
    }
}
