// Builds the world that a header describes.
#ifndef SIM_SEARCH_GENERATOR_WORLD_H
#define SIM_SEARCH_GENERATOR_WORLD_H

#include "sim/search/generator/choices.h"
#include "sim/search/generator/generator.h"

enum {
    PALETTE_SIZE = 6,
    WORLD_TAGS = 3,
    MAX_CONTAINER_KINDS = 2,
    ITEM_CHOICES = 16 // bytes of the header for each item
};

// Groups of rules that a world may use. Most worlds leave most out, so that the rest meet more often.
enum {
    USES_SHAPES = 1 << 0,
    USES_WEIGHTS = 1 << 1,
    USES_TAGS = 1 << 2,
    USES_BINDING = 1 << 3,
    USES_RUNTIME = 1 << 4,
    USES_TRIGGERS = 1 << 5,
    USES_DISTANCE = 1 << 6,
    USES_PRIVACY = 1 << 7,
    USES_EXTREMES = 1 << 8,
    USES_TRAFFIC = 1 << 9, // its first item fires in every tick, so that there is always something to send
    USES_CONTAINERS = 1 << 10,
    USES_WINDOWS = 1 << 11,
    USES_HANDS = 1 << 12,
    USES_TRADES = 1 << 13,
    USES_RECIPES = 1 << 14,
    USES_BULK = 1 << 15,       // transfer_all and sort
    USES_DEATH = 1 << 16,      // the dead may not act
    USES_BULKY_DATA = 1 << 17, // marks and runtime state near their limits
    USES_TAG_LEVELS = 1 << 18
};

typedef struct numbered_names {
    char player[16], bag[24], starter[24], cursor[24], offer[24];
} numbered_names;

// A world, and what steps need to know of it.
typedef struct stage {
    scenario world;
    const target_table *target;
    uint32_t uses;                  // USES_*
    uint32_t palette[PALETTE_SIZE]; // the items that steps name
    uint32_t palette_count;
    uint32_t containers[MAX_CONTAINER_KINDS], container_kinds; // likewise
    uint32_t extras_offered, extras_focused, extras_declared;  // USES_*; see extras.h
    uint16_t bags;                                             // the first inventories of a random world
    uint32_t real_holders;                                     // as count_real_holders
    uint32_t first_name;               // of the entries that adds may bind, which are the last
    uint32_t fixed_items, fixed_blobs; // how many of each a given world came with
    char table_tags[WORLD_TAGS][MAX_NAME_BYTES + 1];
    ARRAY(numbered_names) names;
} stage;

static inline bool stage_has(const stage *self, capabilities wanted) {
    return target_can(self->target, wanted);
}

// No check holds a game to it, so one that drops nothing may ignore it.
static inline bool stage_may_drop_at_death(const stage *self) {
    return stage_has(self, HONOURS_GROUND) ||
           (stage_has(self, HAS_INTERFACE_2) && self->target->has_verb(self->target, STASHSIM_KILL));
}

static inline bool stage_has_any(const stage *self, capabilities wanted) {
    return (self->target->capabilities & wanted) != 0;
}

// Such a game never heard of containers, trades and the rest, even if it runs on a libstash that has them.
static inline bool is_of_interface_1(const target_table *target) {
    return target->game != NULL && target->game->version == 1;
}

// `self` is zeroed.
void stage_init(stage *self, const generator_options *options, const verb_set *allowed);
void stage_free(stage *self);
// `header` has GENERATOR_HEADER_SIZE bytes.
void stage_build(stage *self, const generator_options *options, const uint8_t *header);

// Each declares `count` items, from ITEM_CHOICES bytes apiece, and the tags that filters may name.
void invent_items(stage *self, const uint8_t *bytes, uint32_t count);
void borrow_items(stage *self, const scenario *table, const uint8_t *bytes, uint32_t count);
// Without a name. It will have that number.
item_decl invent_item(const stage *self, choices *from, uint32_t number);

static inline uint32_t choose_container(const stage *self, choices *from) {
    return self->containers[choose(from, self->container_kinds)];
}

static inline uint32_t choose_item(const stage *self, choices *from) {
    return self->container_kinds > 0 && one_in(from, 8) ? choose_container(self, from)
                                                        : self->palette[choose(from, self->palette_count)];
}

shape choose_shape(const stage *self, choices *from);

// A value that suits this world's items. Filters and hosts need a world with tags.
int64_t choose_trait_value(const stage *self, choices *from, trait_kind trait);
int64_t choose_game_trait_value(choices *from, trait_kind trait);

#endif
