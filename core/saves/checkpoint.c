// Checkpoints of a whole world. They alternate between two places, so a bad write can't harm the last good
// one.
#include "core/items/runtime.h"
#include "core/replication/replication.h"
#include "core/rules/rules.h"
#include "core/saves/format.h"

enum {
    SAVED_OPEN_TO_ANYONE = 1,
    SAVED_OWNER_ONLY = 2,
    SAVED_DROPS_ON_DEATH = 4,
    SAVED_STARTER = 8,
    SAVED_IN_VERSION_1 = 15,
    SAVED_NEEDS_WINDOW = 16,
    SAVED_HAND = 32,
    SAVED_INNER = 64
};

typedef struct newest_checkpoint {
    stash_result result; // STASH_INVALID_TARGET if both places are empty
    int place;
    uint64_t number;
    uint32_t version;
    reader body;
    const char *cause;
} newest_checkpoint;

static newest_checkpoint find_newest(const stash_storage *storage) {
    newest_checkpoint newest = {.result = STASH_INVALID_TARGET, .place = 1};
    for (int place = 0; place < 2; place++) {
        span bytes = {NULL, 0};
        bytes.bytes = storage->read(storage->user, place, &bytes.size);
        if (bytes.bytes == NULL) {
            continue;
        }
        newest_checkpoint found = {.place = place};
        found.result = envelope_open(bytes, KIND_WORLD, &found.body, &found.version, &found.cause);
        PROBE_IF(found.result == STASH_DAMAGED_SAVE, TORN_CHECKPOINT_PASSED_OVER);
        if (found.result == STASH_DAMAGED_SAVE) {
            newest = newest.result == STASH_INVALID_TARGET ? found : newest;
            continue;
        }
        // Every version's body starts with the number.
        found.number = get_varint(&found.body);
        newest = found.number >= newest.number ? found : newest;
    }
    return newest;
}

static uint32_t saved_options(const inventory *saved) {
    return (saved->open_to_anyone ? SAVED_OPEN_TO_ANYONE : 0U) | (saved->owner_only ? SAVED_OWNER_ONLY : 0U) |
           (saved->drops_on_death ? SAVED_DROPS_ON_DEATH : 0U) | (saved->starter ? SAVED_STARTER : 0U) |
           (saved->needs_window ? SAVED_NEEDS_WINDOW : 0U) | (saved->hand.returns != 0 ? SAVED_HAND : 0U) |
           (is_inner(saved) ? SAVED_INNER : 0U);
}

static bool needs_version_2(const stash_world *world) {
    for (uint32_t i = 0; i < world->slots.count; i++) {
        const inventory *saved = world->slots.at[i].inventory;
        if (saved != NULL && saved_options(saved) > SAVED_IN_VERSION_1) {
            return true;
        }
    }
    return false;
}

static void write_inventory(writer *out, const stash_world *world, const inventory *saved) {
    put_varint(out, saved->opened ? 0 : saved->owner);
    put_varint(out, saved->carrier);
    put_point(out, saved->at);
    put_varint(out, (uint64_t)saved->range);
    put_byte(out, saved_options(saved));
    if (saved->needs_window) {
        put_varint(out, saved->max_users);
    }
    if (saved->hand.returns != 0) {
        put_varint(out, saved->hand.returns);
    }
    if (is_inner(saved)) {
        put_varint(out, saved->item.key);
    }
    put_varint(out, saved->label);
    put_varint(out, saved->clock.rate);
    put_varint(out, MIN(saved->contents.next_id, ID_CEILING)); // one above follows from its stacks
    bool skewed = DEFECT(CHECKPOINT_SKEW) && saved->earlier.catalog != NULL;
    save_contents(out, world, skewed ? &saved->earlier : &saved->contents, holder_clock(world, saved),
                  KIND_WORLD);
}

static void write_world(writer *out, const stash_world *world, uint64_t number) {
    envelope_begin(out, KIND_WORLD, needs_version_2(world));
    put_varint(out, number);
    put_varint(out, world->next_key);
    for (stash_player player = 1; player <= world->def.max_players; player++) {
        if (world->players[player].dead) {
            put_varint(out, player);
        }
    }
    put_varint(out, 0);
    put_varint(out, world->slots.count);
    for (uint32_t i = 0; i < world->slots.count; i++) {
        inventory_slot slot = world->slots.at[i];
        put_varint(out, slot.generation << 1 | (slot.inventory != NULL));
        if (slot.inventory != NULL) {
            write_inventory(out, world, slot.inventory);
        }
    }
    put_varint(out, world->ground.next_id);
    put_varint(out, ground_count(&world->ground));
    for (uint32_t i = 0; i < ground_count(&world->ground); i++) {
        const pickup *saved = ground_at(&world->ground, i);
        put_point(out, saved->at);
        put_point(out, saved->rolling ? saved->velocity : (stash_point){0, 0});
        put_varint(out, MIN((uint64_t)((int64_t)world->now - saved->made_at), MAX_TICK)); // as it is read
        save_stack(out, world, &saved->stack, holder_clock(world, NULL), KIND_WORLD);
    }
    envelope_end(out);
}

stash_result stash_checkpoint(stash_world *world, const stash_storage *storage) {
    if (world->client != NULL) {
        return STASH_NO_AUTHORITY;
    }
    newest_checkpoint newest = find_newest(storage);
    writer measure = {NULL, 0, 0};
    write_world(&measure, world, newest.number + 1);
    writer out = {heap_allocate(world_heap(world), measure.size), 0, measure.size};
    if (out.bytes == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    write_world(&out, world, newest.number + 1);
    bool written = writer_fits(&out) && storage->write(storage->user, 1 - newest.place, out.bytes, out.size);
    heap_release(world_heap(world), out.bytes);
    return written ? STASH_SUCCESS : STASH_WRITE_FAILED;
}

// For when the stacks that needed new ids have passed the ceiling.
static void number_afresh(const stash_world *world, contents *state, loading *load) {
    for (state->next_id = 1; state->next_id <= state->stacks.count; state->next_id++) {
        stack *entry = &state->stacks.at[state->next_id - 1];
        if (entry->id != state->next_id) {
            note_loaded(world, load, STASH_LOAD_NEW_ID, entry);
        }
        entry->id = state->next_id;
        if (entry->runtime != NULL) {
            entry->runtime->id = entry->id;
        }
    }
}

// `*key` is its item's, or 0.
static stash_inventory_def read_inventory_def(loading *load, bool *starter, uint64_t *key) {
    reader *in = load->body;
    stash_inventory_def def = stash_default_inventory_def();
    def.owner = get_up_to(in, STASH_MAX_PLAYERS);
    def.carrier = get_up_to(in, STASH_MAX_PLAYERS);
    def.at = get_point(in);
    def.range = (int32_t)get_up_to(in, STASH_MAX_COORDINATE);
    uint32_t flags = get_byte(in) & (load->version > 1 ? UINT8_MAX : SAVED_IN_VERSION_1);
    def.open_to_anyone = (flags & SAVED_OPEN_TO_ANYONE) != 0;
    def.owner_only = (flags & SAVED_OWNER_ONLY) != 0;
    def.drops_on_death = (flags & SAVED_DROPS_ON_DEATH) != 0;
    *starter = (flags & SAVED_STARTER) != 0;
    def.needs_window = (flags & SAVED_NEEDS_WINDOW) != 0;
    def.max_users = def.needs_window ? get_up_to(in, UINT32_MAX) : 0;
    def.returns = (flags & SAVED_HAND) != 0 ? get_up_to(in, UINT32_MAX) : 0;
    *key = (flags & SAVED_INNER) != 0 ? get_varint(in) : 0;
    def.label = get_varint(in);
    reader_require(in, def.returns == 0 || def.owner != 0);
    return *key == 0 ? def : stash_default_inventory_def();
}

static stash_result restore_inventory(stash_world *world, loading *load, stash_inventory handle) {
    reader *in = load->body;
    bool starter = false;
    uint64_t key = 0;
    stash_inventory_def def = read_inventory_def(load, &starter, &key);
    uint32_t rate = get_up_to(in, STASH_MAX_RATE);
    uint32_t next_id = get_up_to(in, ID_CEILING);
    if (MAX(def.owner, def.carrier) > world->def.max_players) {
        load->report.cause = "it names a player above max_players";
        return STASH_INVALID_TARGET;
    }
    if (in->failed || container_find(world, key) != NULL) {
        return STASH_DAMAGED_SAVE;
    }
    inventory *made = key == 0 || containers_reserve(world, 1)
                          ? inventory_prepare(world, handle, &def.preset.layout)
                          : NULL;
    if (made == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    inventory_configure(made, &def);
    made->starter = starter && key == 0;
    made->item.key = key;
    if (def.returns != 0) {
        made->hand.due = DUE_AT_TICK;
        world->has_waiting_hands = true;
    }
    made->clock = (rate_clock){holder_clock(world, NULL), world->now, rate};
    made->contents.next_id = MAX(next_id, 1);
    inventory_publish(world, made);

    stash_op op = {.verb = (stash_verb)VERB_LOAD, .inventory = handle};
    job loader = {
        .world = world, .op = &op, .silent = true, .restores = true, .context = load, .plan = plan_load};
    job_plan(&loader);
    if (loader.outcome.result == STASH_SUCCESS) {
        job_commit(&loader);
    }
    world->edits.count = loader.first_edit;
    if (made->contents.next_id > ID_CEILING + 1) {
        number_afresh(world, &made->contents, load);
    }
    return loader.outcome.result;
}

static stash_result restore_inventories(stash_world *world, loading *load) {
    uint32_t count = get_up_to(load->body, STASH_MAX_INVENTORIES);
    if (!VEC_RESERVE(world_heap(world), world->slots, count)) {
        return STASH_OUT_OF_MEMORY;
    }
    stash_result result = STASH_SUCCESS;
    for (uint32_t i = 0; i < count && result == STASH_SUCCESS && !load->body->failed; i++) {
        uint32_t slot = get_up_to(load->body, 0x1FFFF);
        world->slots.at[world->slots.count++] = (inventory_slot){NULL, slot >> 1};
        result = (slot & 1) != 0 ? restore_inventory(world, load, slot >> 1 << 16 | (i + 1)) : result;
    }
    return result;
}

// A pickup holds one stack at most, so if its item's size has shrunk the surplus is reported as lost.
static void fit_pickup(job *loader, stack *units) {
    const item_type *type = catalog_item(loader->world->catalog, units->item);
    stash_load_report *report = &((loading *)loader->context)->report;
    if (units->count > type->max_stack) {
        if (report->note != NULL) {
            report->note(report->user, STASH_LOAD_NO_ROOM, type->name, units->count - type->max_stack);
        }
        cargo whole = cargo_of(loader, NULL, units, units->count);
        *units = cargo_land_alone(loader, &whole, type->max_stack, NULL, units->id);
    }
    report->loaded++;
}

static stash_result restore_ground(stash_world *world, loading *load) {
    reader *in = load->body;
    job loader = {.world = world, .op = &(stash_op){0}, .context = load};
    world->ground.next_id = get_up_to(in, ID_CEILING);
    reader_require(in, world->ground.next_id > 0);
    uint32_t last_id = 0;
    for (uint32_t left = get_up_to(in, UINT32_MAX); left > 0 && !in->failed && !loader.out_of_memory;
         left--) {
        pickup saved = {.at = clamp_point(get_point(in))};
        saved.velocity = get_point(in);
        saved.rolling = saved.velocity.x != 0 || saved.velocity.y != 0;
        uint64_t age = get_varint(in);
        saved.made_at = (int64_t)world->now - (int64_t)MIN(age, MAX_TICK);
        if (!load_stack(&loader, in, NULL, &saved.stack) ||
            !reader_require(in, saved.stack.id > last_id && saved.stack.id < world->ground.next_id)) {
            continue;
        }
        last_id = saved.stack.id;
        fit_pickup(&loader, &saved.stack);
        pickup *made = ground_prepare(&world->store, &world->ground);
        if (made == NULL) {
            return STASH_OUT_OF_MEMORY;
        }
        *made = saved;
        ground_insert(&world->store, &world->ground, made);
    }
    world->next_key = MAX(world->next_key, loader.least_next_key);
    return loader.out_of_memory ? STASH_OUT_OF_MEMORY : STASH_SUCCESS;
}

static stash_result restore_world(stash_world *world, loading *load) {
    reader *in = load->body;
    world->next_key = get_varint(in);
    reader_require(in, world->next_key > 0 && world->next_key <= KEY_CEILING);
    for (stash_player dead; (dead = get_up_to(in, STASH_MAX_PLAYERS)) != 0;) {
        world->players[dead <= world->def.max_players ? dead : 0].dead = true;
    }
    stash_result result = restore_inventories(world, load);
    result = result == STASH_SUCCESS ? restore_ground(world, load) : result;
    if (result != STASH_SUCCESS) {
        return result;
    }
    return in->failed || reader_has_more(in) ? STASH_DAMAGED_SAVE : relink_world(world, load);
}

stash_result stash_restore(stash_world *world, const stash_storage *storage, stash_load_report *report) {
    loading load = {.report = report_begin(report)};
    stash_result result = world->client != NULL ? STASH_NO_AUTHORITY : STASH_NOT_ALLOWED;
    if (world->client == NULL && world->slots.count == 0 && !world_is_busy(world) &&
        set_next(&world->connected, 0, world->def.max_players) == 0) {
        newest_checkpoint newest = find_newest(storage);
        load.body = &newest.body;
        load.version = newest.version;
        load.report.cause = newest.cause;
        uint32_t entered = world_enter(world);
        result = newest.result == STASH_SUCCESS ? restore_world(world, &load) : newest.result;
        if (result != STASH_SUCCESS) {
            world_empty(world);
        }
        world_leave(world, entered);
    }
    report_end(&load.report, result, report);
    return result;
}
