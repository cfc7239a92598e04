// Item definitions, as the rules read them.
#ifndef CORE_ITEMS_CATALOG_H
#define CORE_ITEMS_CATALOG_H

#include "core/base/memory.h"

typedef struct item_type {
    int32_t width, height, max_stack;
    int32_t weight;  // before instance traits
    uint8_t binding; // likewise
    bool rotates, consumable, is_container, lootable;
    uint32_t triggers, cooldown_trigger, cooldown_ticks;
    uint32_t runtime_type; // 1 + an index in runtime_types; 0 if entry-only
    char *name;            // the start of the one block that the next five point into
    span traits, tags, hosts, incompatible, inner_traits;
    stash_layout inner_layout;
    bool (*fits)(void *user, const stash_view *view, const stash_stack *units);
    void *user;
} item_type;

typedef struct recipe_type {
    uint32_t ticks, count;
    stash_amount amounts[2 * STASH_MAX_RECIPE_AMOUNTS]; // what it takes, as negative counts, and then gives
} recipe_type;

typedef struct item_name {
    char *name; // NULL in a free place; owned if it is a redirect
    stash_item item;
    bool redirect;
} item_name;

struct stash_catalog {
    heap heap;
    VEC(item_type) items;     // item N is at N - 1
    VEC(recipe_type) recipes; // likewise
    bool has_containers;
    VEC(stash_trait_type_def) trait_types;
    VEC(stash_runtime_type_def) runtime_types;
    item_name *names; // open addressing, at most half full
    uint32_t name_count, name_capacity;
};

static inline bool catalog_has(const stash_catalog *catalog, stash_item item) {
    return item - 1 < catalog->items.count;
}

static inline const item_type *catalog_item(const stash_catalog *catalog, stash_item item) {
    return &catalog->items.at[item - 1];
}

static inline bool item_answers(const item_type *type, uint32_t trigger) {
    return (type->triggers >> trigger & 1) != 0;
}

static inline bool is_side(int32_t cells) {
    return cells >= 1 && cells <= STASH_MAX_SIDE;
}

static inline bool layout_is_sound(const stash_layout *layout) {
    return is_side(layout->width) && is_side(layout->height) &&
           layout->width * layout->height <= STASH_MAX_CELLS;
}

INTERNAL const stash_trait_type_def *catalog_trait_type(const stash_catalog *catalog, uint32_t type);
INTERNAL bool item_is_incompatible(const item_type *arriving, const item_type *held);

#endif
