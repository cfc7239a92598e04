// The worlds that drills work on, and ways to compare them.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/targets/audit/drills.h"

static bool item_fits(void *user, const stash_view *view, const stash_stack *units) {
    extra_items *extra = user;
    extra->offered = *units;
    extra->stacks_seen = stash_summarize(view).stack_count;
    return extra->fits;
}

static int32_t trait_accepts(void *user, const stash_trait *trait, const stash_view *view,
                             const stash_stack *units, stash_result *reason) {
    (void)trait;
    extra_items *extra = user;
    item_fits(user, view, units);
    *reason = extra->reason;
    return extra->accepts;
}

bool define_extra_items(audit *self) {
    stash_catalog *catalog = self->adapter->catalog;
    extra_items *extra = &self->extra;
    if (self->adapter->scenario->items.count > MAX_ITEMS - 4) {
        return false;
    }
    uint32_t size = sizeof(stash_item_def);
    stash_trait traits[] = {{.type = STASH_TRAIT_WEIGHT, .value = 1}, {.type = DERIVED_TRAIT_TYPE}};
    const stash_trait_type_def types[] = {{sizeof types[0], DERIVED_TRAIT_TYPE, MARK_TRAIT_TYPE, NULL, NULL},
                                          {sizeof types[0], FUSSY_TRAIT_TYPE, 0, trait_accepts, extra}};
    const stash_item_def items[] = {
        {size, PLAIN_NAME, .width = 1, .height = 1, .max_stack = PLAIN_STACK, .consumable = true},
        {size, TOOL_NAME, .width = 2, .height = 1, .max_stack = 2, .rotates = true, .runtime_type = "number"},
        {size, COOLING_NAME, .width = 1, .height = 1, .max_stack = COOLING_STACK,
         .triggers = 1U << LAST_TRIGGER | 1U << STASH_TRIGGER_MOUNT, .cooldown_trigger = LAST_TRIGGER,
         .cooldown_ticks = 50},
        {size, "\1fussy", .width = 1, .height = 2, .max_stack = 9, .traits = traits, .trait_count = 2,
         .fits = item_fits, .user = extra}};
    stash_item *numbers[] = {&extra->plain, &extra->tool, &extra->cooling, &extra->fussy};
    bool defined = true;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        defined = defined && stash_define_trait_type(catalog, &types[i]) == STASH_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        defined = defined && stash_define_item(catalog, &items[i], numbers[i]) == STASH_SUCCESS;
    }
    extra->fits = true;
    return promise(self, AUDIT_DEFINITION,
                   defined && stash_define_redirect(catalog, PLAIN_OLD_NAME, extra->plain) == STASH_SUCCESS,
                   "sound definitions are accepted");
}

stash_world_def copy_def(audit *self, stash_inventory_def *starter, shape_traits *traits) {
    stash_world_def def = adapter_server_def(self->adapter, starter, traits);
    def.max_players = MAX(def.max_players, 2);
    def.send = NULL;
    return def;
}

stash_world *world_of(const stash_world_def *def) {
    stash_world *world = NULL;
    stash_result created = stash_world_create(def, &world);
    ASSERT(created == STASH_SUCCESS);
    return world;
}

stash_world *empty_world(audit *self) {
    stash_inventory_def starter;
    shape_traits traits;
    stash_world_def def = copy_def(self, &starter, &traits);
    return world_of(&def);
}

stash_inventory add_inventory(audit *self, stash_world *world, int32_t width, int32_t height) {
    stash_inventory_def def = stash_default_inventory_def();
    def.preset.layout = (stash_layout){width, height, false, true};
    def.open_to_anyone = def.drops_on_death = true;
    def.carrier = width % 2 == 0 ? 1 : 0;
    def.label = UINT64_MAX / (uint32_t)(width * height);
    stash_inventory handle = 0;
    stash_view view;
    promise(self, AUDIT_DEFINITION,
            stash_inventory_create(world, &def, &handle) == STASH_SUCCESS &&
                stash_view_of(world, handle, &view) && stash_summarize(&view).label == def.label,
            "a sound inventory is created, with its label");
    return handle;
}

stash_view view_of(const stash_world *world, stash_inventory handle) {
    stash_view view;
    bool exists = stash_view_of(world, handle, &view);
    ASSERT(exists);
    return view;
}

stash_outcome add_units(stash_world *world, stash_inventory handle, stash_item item, int32_t count) {
    return stash_run(
        world, &(stash_op){sizeof(stash_op), STASH_ADD, .inventory = handle, .item = item, .count = count});
}

static const void *read_image(void *user, int place, size_t *size) {
    const text *image = user;
    *size = image->length;
    return place == 0 && image->length > 0 ? image->bytes : NULL;
}

static bool write_image(void *user, int place, const void *bytes, size_t size) {
    text_append(user, bytes, size);
    return place == 0;
}

stash_result take_image(stash_world *world, text *image) {
    text_clear(image);
    return stash_checkpoint(world, &(stash_storage){read_image, write_image, image});
}

static const void *read_either_place(void *user, int place, size_t *size) {
    return read_image(user, place ^ (int)(((const text *)user)->length % 2), size);
}

stash_result restore_image(stash_world *world, const text *image, stash_load_report *report) {
    text borrowed = *image;
    return stash_restore(world, &(stash_storage){read_either_place, write_image, &borrowed}, report);
}

bool same_text(const text *a, const text *b) {
    return a->length == b->length && memcmp(text_string(a), text_string(b), a->length) == 0;
}

uint64_t hash_world(stash_world *world) {
    text image = {0};
    take_image(world, &image);
    uint64_t hash = XXH3_64bits(text_string(&image), image.length);
    text_free(&image);
    return hash;
}

uint64_t hash_stacks(const stash_view *view) {
    uint64_t hash = 0;
    for (stash_stack each = {0}; stash_next_stack(view, each.id, &each);) {
        stashsim_row row;
        adapter_event_row(&each, &row);
        row.key = row.secret = 0;
        row.weight = 0; // which a server-only trait may set
        row.state = each.runtime != NULL ? *(const uint32_t *)stash_runtime_state(each.runtime) : 0;
        hash = XXH3_64bits_withSeed(&row, sizeof row, hash);
    }
    return hash;
}

void fill_copy(audit *self, stash_world *world) {
    text image = {0};
    text again = {0};
    promise(self, AUDIT_SAVE,
            take_image(adapter_server(self->adapter), &image) == STASH_SUCCESS &&
                restore_image(world, &image, NULL) == STASH_SUCCESS &&
                take_image(world, &again) == STASH_SUCCESS && same_text(&image, &again),
            "a restored world gives the checkpoint that it came from");
    text_free(&image);
    text_free(&again);
    stash_inventory added = add_inventory(self, world, 4, 3);
    add_units(world, added, self->extra.plain, PLAIN_STACK + 2);
    add_units(world, added, self->extra.tool, 2);
    add_units(world, added, self->extra.cooling, 3);
}

stash_world *copy_world(audit *self) {
    stash_world *world = empty_world(self);
    fill_copy(self, world);
    return world;
}
