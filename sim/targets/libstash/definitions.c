// A scenario's items, traits and inventories, as a game would define them to libstash.
#include "core/items/traits.h"
#include "sim/targets/libstash/adapter.h"

static const uint32_t trait_types[TRAIT_KIND_COUNT] = {[TRAIT_WEIGHT] = STASH_TRAIT_WEIGHT,
                                                       [TRAIT_BOUND] = STASH_TRAIT_BOUND,
                                                       [TRAIT_LENT] = STASH_TRAIT_LENT,
                                                       [TRAIT_MARK] = MARK_TRAIT_TYPE,
                                                       [TRAIT_MAX_WEIGHT] = STASH_TRAIT_MAX_WEIGHT,
                                                       [TRAIT_FILTER] = STASH_TRAIT_FILTER,
                                                       [TRAIT_HOST] = STASH_TRAIT_HOST,
                                                       [TRAIT_MAX_STACKS] = MAX_STACKS_TRAIT_TYPE};

enum {
    TAG_LIST_SIZE = MAX_TAGS * (MAX_NAME_BYTES + 1) + 1
};

// What marks and large runtime states are made up with.
#define SIXTEEN "0123456789abcde\xFF"
static const char filler[] = SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN SIXTEEN;

static const char *list_tags(const scenario *world, uint32_t mask, char list[TAG_LIST_SIZE]) {
    size_t length = 0;
    for (uint32_t tag = 0; tag < world->tags.count && mask != 0; tag++) {
        if ((mask >> tag & 1) != 0) {
            size_t size = MIN(strlen(world->tags.at[tag]), MAX_NAME_BYTES);
            memcpy(list + length, world->tags.at[tag], size);
            length += size;
            list[length++] = ',';
        }
    }
    list[length] = '\0';
    return list;
}

uint32_t adapter_trait_type(trait_kind kind) {
    if (is_game_trait(kind)) {
        return game_trait(kind)->type;
    }
    uint32_t type = trait_types[kind < TRAIT_KIND_COUNT ? kind : TRAIT_NONE];
    bool makes_way = type >= STASH_TRAIT_FIRST_CUSTOM && game_trait_count() > 0;
    return makes_way ? type + (STASH_TRAIT_LAST_CUSTOM - MAX_STACKS_TRAIT_TYPE) : type;
}

stash_trait adapter_trait(const stash_adapter *self, trait_kind kind, int64_t value,
                          stash_filter_storage *filter) {
    if (kind == TRAIT_FILTER) {
        char required[TAG_LIST_SIZE];
        char blocked[TAG_LIST_SIZE];
        return stash_make_filter(filter, list_tags(self->scenario, (uint32_t)value, required),
                                 list_tags(self->scenario, (uint32_t)((uint64_t)value >> 32), blocked));
    }
    if (kind == TRAIT_HOST) {
        return stash_make_host(
            filter, (uint64_t)value < self->scenario->tags.count ? self->scenario->tags.at[value] : "");
    }
    if (kind == TRAIT_MARK) {
        return (stash_trait){.type = adapter_trait_type(kind),
                             .value = mark_number(value),
                             .data = filler,
                             .data_size = MIN(mark_bytes(value), MAX_MARK_BYTES)};
    }
    return (stash_trait){.type = adapter_trait_type(kind), .value = value};
}

// MAX_TAGS if the scenario has no such tag.
static uint32_t tag_index(const stash_adapter *self, uint64_t hash) {
    uint32_t index = 0;
    while (index < self->scenario->tags.count && self->tags[index] != hash) {
        index++;
    }
    return index < self->scenario->tags.count ? index : MAX_TAGS;
}

static int64_t filter_masks(const stash_adapter *self, const stash_trait *filter) {
    uint64_t masks = 0;
    for (size_t i = 0; i < filter->data_size / TAG_SIZE; i++) {
        uint32_t index = tag_index(self, load_le((const uint8_t *)filter->data + i * TAG_SIZE, TAG_SIZE));
        masks |= index < MAX_TAGS ? (uint64_t)1 << (index + ((int64_t)i < filter->value ? 0 : 32)) : 0;
    }
    return (int64_t)masks;
}

// One whose data are damaged is a mark that no scenario can set.
static int64_t mark_in(const stash_trait *trait) {
    bool is_intact = trait->data_size == 0 || (trait->data_size <= MAX_MARK_BYTES &&
                                               memcmp(trait->data, filler, trait->data_size) == 0);
    return mark_of((int32_t)trait->value, is_intact ? (uint32_t)trait->data_size : MAX_MARK_BYTES + 1);
}

bool adapter_read_trait(const stash_adapter *self, const stash_trait *trait, trait_kind *kind,
                        int64_t *value) {
    for (*kind = TRAIT_WEIGHT; *kind < TRAIT_KIND_COUNT; (*kind)++) {
        if (adapter_trait_type(*kind) == trait->type) {
            *value = *kind == TRAIT_FILTER ? filter_masks(self, trait)
                     : *kind == TRAIT_HOST ? tag_index(self, (uint64_t)trait->value)
                     : *kind == TRAIT_MARK ? mark_in(trait)
                                           : trait->value;
            return true;
        }
    }
    return false;
}

stash_preset adapter_preset(const stash_adapter *self, const shape *from, shape_traits *storage) {
    stash_preset preset = {{from->width, from->height, from->single_cell, from->rotates}, storage->traits, 0};
    for (trait_kind kind = TRAIT_WEIGHT; kind < TRAIT_KIND_COUNT; kind++) {
        if ((from->traits >> kind & 1) != 0) {
            storage->traits[preset.trait_count++] = adapter_trait(
                self, kind, from->values[kind], kind == TRAIT_HOST ? &storage->host : &storage->filter);
        }
    }
    preset.trait_count += adapter_game_traits(from->game_traits, storage->traits + preset.trait_count);
    return preset;
}

stash_inventory_def adapter_inventory_def(const stash_adapter *self, const inventory_decl *from,
                                          shape_traits *storage) {
    stash_inventory_def def = stash_default_inventory_def();
    def.preset = adapter_preset(self, &from->shape, storage);
    def.owner = from->owner;
    def.carrier = from->carrier;
    def.at = (stash_point){from->x, from->y};
    def.range = from->range;
    def.open_to_anyone = from->open_to_anyone;
    def.owner_only = from->owner_only;
    def.drops_on_death = from->drops_on_death;
    def.needs_window = from->needs_window;
    def.max_users = from->max_users;
    def.returns = handle_of_holder(self, NULL, from->returns);
    return def;
}

// As careless as a game's may be: it takes fewer than none or more than all, and gives reasons that are no
// refusal.
static int32_t accept_below_max_stacks(void *user, const stash_trait *trait, const stash_view *view,
                                       const stash_stack *units, stash_result *reason) {
    (void)user;
    int64_t spare_stacks = (int64_t)most_stacks(trait->value) - stash_summarize(view).stack_count;
    if (spare_stacks <= 0) {
        *reason = spare_stacks == 0 ? STASH_SUCCESS : STASH_OUT_OF_MEMORY;
        return (int32_t)spare_stacks;
    }
    *reason = STASH_STACK_FULL;
    int64_t room = most_units(trait->value) - stash_count_item(view, units->item, true);
    return most_units(trait->value) == 0 ? units->count : (int32_t)MAX(room, INT32_MIN);
}

// The simulator's runtime state is one number. From 256 on it takes a byte more for each 256, up to the
// limit.

static size_t size_of_state(uint32_t number) {
    return MIN(4 + number / 256, STASH_MAX_RUNTIME_BYTES);
}

static void *create_number(void *user, stash_runtime *runtime, const void *original) {
    (void)runtime;
    uint32_t *number = pool_take(user, sizeof *number);
    if (number != NULL) {
        *number = original != NULL ? *(const uint32_t *)original : 1;
    }
    return number;
}

static void destroy_number(void *user, void *state) {
    pool_give(user, state, sizeof(uint32_t));
}

static size_t write_number(void *user, const void *state, uint8_t *bytes) {
    (void)user;
    store_le(bytes, *(const uint32_t *)state, 4);
    size_t size = size_of_state(*(const uint32_t *)state);
    memcpy(bytes + 4, filler, size - 4);
    return size;
}

static bool read_number(void *user, void *state, const uint8_t *bytes, size_t size) {
    (void)user;
    bool is_sound = size >= 4 && size == size_of_state((uint32_t)load_le(bytes, 4)) &&
                    memcmp(bytes + 4, filler, size - 4) == 0;
    if (is_sound) {
        *(uint32_t *)state = (uint32_t)load_le(bytes, 4);
    }
    return is_sound;
}

stash_runtime_type_def adapter_runtime_type(stash_adapter *self) {
    return (stash_runtime_type_def){sizeof(stash_runtime_type_def),
                                    "number",
                                    create_number,
                                    destroy_number,
                                    write_number,
                                    read_number,
                                    &self->numbers};
}

static void define_types(stash_adapter *self) {
    stash_catalog *catalog = self->catalog;
    stash_trait_type_def trait = stash_default_trait_type_def();
    trait.type = adapter_trait_type(TRAIT_MARK);
    stash_result marks = stash_define_trait_type(catalog, &trait);
    trait.type = adapter_trait_type(TRAIT_MAX_STACKS);
    trait.accepts = accept_below_max_stacks;
    stash_result limits = stash_define_trait_type(catalog, &trait);
    stash_runtime_type_def runtime = adapter_runtime_type(self);
    stash_result numbers = stash_define_runtime_type(catalog, &runtime);
    ASSERT(marks == STASH_SUCCESS && limits == STASH_SUCCESS && numbers == STASH_SUCCESS);
}

static void define_item(stash_adapter *self, const item_decl *from, text *incompatible) {
    char hosts[TAG_LIST_SIZE];
    stash_trait traits[2 + MAX_DECLARED_GAME_TRAITS] = {
        {.type = STASH_TRAIT_WEIGHT, .value = from->weight},
        {.type = STASH_TRAIT_BOUND, .value = from->bound_can}};
    text_clear(incompatible);
    for (size_t i = 0; i < MAX_INCOMPATIBLE && from->incompatible[i] != 0; i++) {
        text_put(incompatible, self->scenario->items.at[from->incompatible[i]].name);
        text_put(incompatible, "\n");
    }
    stash_item_def def = {.size = sizeof def,
                          .name = from->name,
                          .tags = from->tags,
                          .width = from->width,
                          .height = from->height,
                          .max_stack = from->max_stack,
                          .rotates = from->rotates,
                          .consumable = from->consumable,
                          .no_drop = from->no_drop,
                          .traits = traits,
                          .trait_count = from->bound ? 2 : 1,
                          .hosts = list_tags(self->scenario, from->hosts, hosts),
                          .incompatible = text_string(incompatible),
                          .runtime_type = from->runtime ? "number" : NULL,
                          .triggers = from->triggers,
                          .cooldown_trigger = from->cooldown_on,
                          .cooldown_ticks = from->cooldown_ticks};
    def.trait_count += adapter_game_traits(from->game_traits, traits + def.trait_count);
    if (from->runtime && from->runtime_type != 0) {
        def.runtime_type = game_runtime_type(from->runtime_type)->name;
    }
    shape_traits inner_traits;
    stash_preset inner;
    if (from->holds != 0) {
        inner = adapter_preset(self, &self->scenario->presets.at[from->holds - 1].shape, &inner_traits);
        def.holds = &inner;
        def.lootable = from->lootable;
    }
    stash_result defined = stash_define_item(self->catalog, &def, NULL);
    ASSERT(defined == STASH_SUCCESS);
}

size_t adapter_amounts(const stashsim_amount from[STASHSIM_MAX_AMOUNTS], stash_amount *out) {
    size_t count = 0;
    for (; count < STASHSIM_MAX_AMOUNTS && from[count].item != 0; count++) {
        out[count] = (stash_amount){.item = from[count].item, .count = from[count].count};
    }
    return count;
}

static void define_recipe(stash_adapter *self, const recipe_decl *from) {
    stash_amount takes[STASHSIM_MAX_AMOUNTS];
    stash_amount gives[STASHSIM_MAX_AMOUNTS];
    stash_recipe_def def = {sizeof def,
                            from->ticks,
                            takes,
                            gives,
                            adapter_amounts(from->takes, takes),
                            adapter_amounts(from->gives, gives)};
    stash_result defined = stash_define_recipe(self->catalog, &def, NULL);
    ASSERT(defined == STASH_SUCCESS);
}

void adapter_define_catalog(stash_adapter *self) {
    const scenario *world = self->scenario;
    for (uint32_t tag = 0; tag < world->tags.count; tag++) {
        self->tags[tag] = stash_tag(world->tags.at[tag]);
    }
    self->numbers = heap_of(&self->allocator);
    self->catalog = stash_catalog_create(&self->allocator);
    ASSERT(self->catalog != NULL);
    define_types(self);
    adapter_define_game_types(self);
    text incompatible = {0};
    for (uint32_t item = 1; item < world->items.count; item++) {
        define_item(self, &world->items.at[item], &incompatible);
    }
    text_free(&incompatible);
    for (uint32_t recipe = 1; recipe < world->recipes.count; recipe++) {
        define_recipe(self, &world->recipes.at[recipe]);
    }
}
