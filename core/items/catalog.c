#include "core/items/catalog.h"

#include "core/items/stack.h"
#include "core/items/traits.h"

stash_catalog *stash_catalog_create(const stash_allocator *allocator) {
    heap memory = heap_of(allocator);
    stash_catalog *catalog = heap_allocate_zeroed(&memory, sizeof *catalog);
    if (catalog != NULL) {
        catalog->heap = memory;
    }
    return catalog;
}

void stash_catalog_destroy(stash_catalog *catalog) {
    if (catalog == NULL) {
        return;
    }
    heap memory = catalog->heap;
    for (uint32_t i = 0; i < catalog->name_capacity; i++) {
        heap_release(&memory, catalog->names[i].redirect ? catalog->names[i].name : NULL);
    }
    for (uint32_t i = 0; i < catalog->items.count; i++) {
        heap_release(&memory, catalog->items.at[i].name);
    }
    for (uint32_t i = 0; i < catalog->runtime_types.count; i++) {
        heap_release(&memory, (char *)catalog->runtime_types.at[i].name);
    }
    heap_release(&memory, catalog->names);
    heap_release(&memory, catalog->items.at);
    heap_release(&memory, catalog->recipes.at);
    heap_release(&memory, catalog->trait_types.at);
    heap_release(&memory, catalog->runtime_types.at);
    heap_release(&memory, catalog);
}

static bool name_is_sound(const char *name) {
    return name != NULL && name[0] != '\0' && strlen(name) <= STASH_MAX_NAME_BYTES;
}

static char *copy_name(stash_catalog *catalog, const char *name) {
    char *copy = heap_allocate(&catalog->heap, strlen(name) + 1);
    return copy != NULL ? memcpy(copy, name, strlen(name) + 1) : NULL;
}

// Where the name is, or would go. An item and a redirect may share one.
static item_name *name_place(item_name *names, uint32_t capacity, const char *name, bool redirect) {
    for (uint32_t at = stash_tag(name);; at++) {
        item_name *place = &names[at & (capacity - 1)];
        if (place->name == NULL || (place->redirect == redirect && strcmp(place->name, name) == 0)) {
            return place;
        }
    }
}

static stash_item item_named(const stash_catalog *catalog, const char *name, bool redirect) {
    return catalog->names != NULL ? name_place(catalog->names, catalog->name_capacity, name, redirect)->item
                                  : 0;
}

static bool reserve_name(stash_catalog *catalog) {
    if (catalog->name_count < catalog->name_capacity / 2) {
        return true;
    }
    uint32_t capacity = MAX(catalog->name_capacity * 2, 16);
    item_name *names = heap_allocate_zeroed(&catalog->heap, capacity * sizeof *names);
    if (names == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < catalog->name_capacity; i++) {
        item_name old = catalog->names[i];
        if (old.name != NULL) {
            *name_place(names, capacity, old.name, old.redirect) = old;
        }
    }
    heap_release(&catalog->heap, catalog->names);
    catalog->names = names;
    catalog->name_capacity = capacity;
    return true;
}

static void add_name(stash_catalog *catalog, item_name entry) {
    *name_place(catalog->names, catalog->name_capacity, entry.name, entry.redirect) = entry;
    catalog->name_count++;
}

stash_item stash_find_item(const stash_catalog *catalog, const char *name) {
    stash_item redirected = item_named(catalog, name, true);
    return redirected != 0 ? redirected : item_named(catalog, name, false);
}

const char *stash_item_name(const stash_catalog *catalog, stash_item item) {
    return catalog_has(catalog, item) ? catalog_item(catalog, item)->name : NULL;
}

stash_result stash_define_redirect(stash_catalog *catalog, const char *old_name, stash_item item) {
    if (!name_is_sound(old_name) || !catalog_has(catalog, item) || item_named(catalog, old_name, true) != 0) {
        return STASH_INVALID_DEFINITION;
    }
    char *copy = reserve_name(catalog) ? copy_name(catalog, old_name) : NULL;
    if (copy == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    add_name(catalog, (item_name){copy, item, true});
    return STASH_SUCCESS;
}

const stash_trait_type_def *catalog_trait_type(const stash_catalog *catalog, uint32_t type) {
    for (uint32_t i = 0; i < catalog->trait_types.count; i++) {
        if (catalog->trait_types.at[i].type == type) {
            return &catalog->trait_types.at[i];
        }
    }
    return NULL;
}

stash_result stash_define_trait_type(stash_catalog *catalog, const stash_trait_type_def *def) {
    stash_trait_type_def copy = stash_default_trait_type_def();
    read_sized(&copy, sizeof copy, def);
    if (copy.type < STASH_TRAIT_FIRST_CUSTOM || copy.type > STASH_TRAIT_LAST_CUSTOM ||
        catalog_trait_type(catalog, copy.type) != NULL ||
        (copy.parent > LAST_BUILT_IN_TRAIT && catalog_trait_type(catalog, copy.parent) == NULL)) {
        return STASH_INVALID_DEFINITION;
    }
    if (!VEC_ROOM(&catalog->heap, catalog->trait_types, 1)) {
        return STASH_OUT_OF_MEMORY;
    }
    catalog->trait_types.at[catalog->trait_types.count++] = copy;
    return STASH_SUCCESS;
}

static uint32_t runtime_type_named(const stash_catalog *catalog, const char *name) {
    for (uint32_t i = 0; name != NULL && i < catalog->runtime_types.count; i++) {
        if (strcmp(catalog->runtime_types.at[i].name, name) == 0) {
            return i + 1;
        }
    }
    return 0;
}

stash_result stash_define_runtime_type(stash_catalog *catalog, const stash_runtime_type_def *def) {
    stash_runtime_type_def copy = stash_default_runtime_type_def();
    read_sized(&copy, sizeof copy, def);
    if (!name_is_sound(copy.name) || runtime_type_named(catalog, copy.name) != 0 || copy.create == NULL ||
        copy.destroy == NULL || copy.write == NULL || copy.read == NULL) {
        return STASH_INVALID_DEFINITION;
    }
    copy.name = VEC_ROOM(&catalog->heap, catalog->runtime_types, 1) ? copy_name(catalog, copy.name) : NULL;
    if (copy.name == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    catalog->runtime_types.at[catalog->runtime_types.count++] = copy;
    return STASH_SUCCESS;
}

static bool cooldown_is_sound(const stash_item_def *def) {
    return def->cooldown_ticks == 0 ||
           (def->cooldown_ticks <= STASH_MAX_COOLDOWN_TICKS && def->max_stack <= STASH_MAX_COOLING_STACK &&
            def->cooldown_trigger > STASH_TRIGGER_MOUNT && def->cooldown_trigger < 32 &&
            (def->triggers >> def->cooldown_trigger & 1) != 0);
}

static bool item_def_is_sound(const stash_catalog *catalog, const stash_item_def *def) {
    return name_is_sound(def->name) && item_named(catalog, def->name, false) == 0 &&
           catalog->items.count < STASH_MAX_ITEMS && is_side(def->width) && is_side(def->height) &&
           def->max_stack >= 1 && cooldown_is_sound(def) &&
           (def->holds == NULL || (def->max_stack == 1 && layout_is_sound(&def->holds->layout))) &&
           (def->runtime_type == NULL || runtime_type_named(catalog, def->runtime_type) != 0);
}

// Writes everything of variable size, and returns where each part ends.
static stash_result write_item_parts(const stash_catalog *catalog, const stash_item_def *def, writer *out,
                                     size_t ends[6]) {
    put_bytes(out, def->name, strlen(def->name) + 1);
    ends[0] = out->size;
    stash_result result = traits_merge(catalog, (span){NULL, 0}, 0, def->traits, def->trait_count, out);
    ends[1] = out->size;
    ends[2] = ends[1] + tags_write(out, def->tags, true);
    ends[3] = ends[2] + tags_write(out, def->hosts, false);
    put_bytes(out, def->incompatible, def->incompatible != NULL ? strlen(def->incompatible) : 0);
    ends[4] = out->size;
    if (def->holds != NULL && result != STASH_INVALID_DEFINITION) {
        result = traits_merge(catalog, (span){NULL, 0}, 0, def->holds->traits, def->holds->trait_count, out);
    }
    ends[5] = out->size;
    return result;
}

stash_result stash_define_item(stash_catalog *catalog, const stash_item_def *def, stash_item *item) {
    stash_item_def copy = stash_default_item_def();
    read_sized(&copy, sizeof copy, def);
    size_t ends[6];
    writer measure = {NULL, 0, 0};
    if (!item_def_is_sound(catalog, &copy) ||
        write_item_parts(catalog, &copy, &measure, ends) == STASH_INVALID_DEFINITION ||
        MAX(ends[1] - ends[0], ends[5] - ends[4]) > STASH_MAX_INVENTORY_TRAIT_BYTES) {
        return STASH_INVALID_DEFINITION;
    }
    bool has_room = VEC_ROOM(&catalog->heap, catalog->items, 1) && reserve_name(catalog);
    uint8_t *block = has_room ? heap_allocate(&catalog->heap, measure.size) : NULL;
    if (block == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    write_item_parts(catalog, &copy, &(writer){block, 0, measure.size}, ends);
    item_type *type = &catalog->items.at[catalog->items.count++];
    *type = (item_type){.width = copy.width,
                        .height = copy.height,
                        .max_stack = copy.max_stack,
                        .rotates = copy.rotates,
                        .consumable = copy.consumable,
                        .binding = copy.no_drop ? BINDING_ITEM_NO_DROP : 0,
                        .is_container = copy.holds != NULL,
                        .lootable = copy.lootable,
                        .triggers = copy.triggers,
                        .cooldown_trigger = copy.cooldown_trigger,
                        .cooldown_ticks = copy.cooldown_ticks,
                        .runtime_type = runtime_type_named(catalog, copy.runtime_type),
                        .name = (char *)block,
                        .traits = {block + ends[0], ends[1] - ends[0]},
                        .tags = {block + ends[1], ends[2] - ends[1]},
                        .hosts = {block + ends[2], ends[3] - ends[2]},
                        .incompatible = {block + ends[3], ends[4] - ends[3]},
                        .inner_traits = {block + ends[4], ends[5] - ends[4]},
                        .inner_layout = copy.holds != NULL ? copy.holds->layout : (stash_layout){0},
                        .fits = copy.fits,
                        .user = copy.user};
    catalog->has_containers |= type->is_container;
    apply_item_traits(catalog, type->traits, &type->weight, &type->binding);
    add_name(catalog, (item_name){type->name, catalog->items.count, false});
    if (item != NULL) {
        *item = catalog->items.count;
    }
    return STASH_SUCCESS;
}

static bool add_amounts(const stash_catalog *catalog, recipe_type *made, const stash_amount *amounts,
                        size_t count, int32_t sign) {
    for (size_t i = 0; i < count; i++) {
        if (i == STASH_MAX_RECIPE_AMOUNTS || !catalog_has(catalog, amounts[i].item) || amounts[i].count < 1) {
            return false;
        }
        made->amounts[made->count++] =
            (stash_amount){.item = amounts[i].item, .count = sign * amounts[i].count};
    }
    return true;
}

stash_result stash_define_recipe(stash_catalog *catalog, const stash_recipe_def *def, uint32_t *recipe) {
    stash_recipe_def copy = stash_default_recipe_def();
    bool has_size = read_sized(&copy, sizeof copy, def);
    recipe_type made = {.ticks = copy.ticks};
    if (!has_size || !add_amounts(catalog, &made, copy.takes, copy.take_count, -1) ||
        !add_amounts(catalog, &made, copy.gives, copy.give_count, 1)) {
        return STASH_INVALID_DEFINITION;
    }
    if (!VEC_ROOM(&catalog->heap, catalog->recipes, 1)) {
        return STASH_OUT_OF_MEMORY;
    }
    catalog->recipes.at[catalog->recipes.count++] = made;
    if (recipe != NULL) {
        *recipe = catalog->recipes.count;
    }
    return STASH_SUCCESS;
}

bool item_is_incompatible(const item_type *arriving, const item_type *held) {
    span list = arriving->incompatible;
    size_t wanted = strlen(held->name);
    for (size_t at = 0; at < list.size;) {
        const uint8_t *end = memchr(list.bytes + at, '\n', list.size - at);
        size_t length = end != NULL ? (size_t)(end - list.bytes) - at : list.size - at;
        if (length == wanted && memcmp(list.bytes + at, held->name, length) == 0) {
            return true;
        }
        at += length + 1;
    }
    return false;
}
