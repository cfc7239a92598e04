// Making and ending worlds and inventories.
#include "core/net/client.h"
#include "core/replication/replication.h"

static bool world_def_is_sound(const stash_world_def *def) {
    return def->catalog != NULL && def->now <= MAX_TICK && def->tick_rate >= 1 && def->tick_rate <= 1000 &&
           def->max_players <= STASH_MAX_PLAYERS && def->client_of <= def->max_players &&
           (def->client_of == 0 || def->send != NULL) && is_distance(def->max_interaction_distance) &&
           is_distance(def->merge_radius) && is_distance(def->cull_distance) &&
           def->max_nesting <= STASH_MAX_NESTING;
}

static stash_result fill_world(stash_world *world) {
    if (world->def.client_of != 0) {
        world->ground.next_id = 0;
        return client_create(world) ? STASH_SUCCESS : STASH_OUT_OF_MEMORY;
    }
    world->players =
        heap_allocate_zeroed(world_heap(world), (world->def.max_players + 1) * sizeof(player_state));
    if (world->players == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    stash_result result = STASH_SUCCESS;
    world->has_starter = world->def.starter != NULL;
    if (world->has_starter) {
        result = inventory_def_read(world, world->def.starter, &world->starter, &world->starter_traits);
        retain(world->starter_traits);
    }
    return world->starter.returns != 0 ? STASH_INVALID_DEFINITION : result;
}

stash_result stash_world_create(const stash_world_def *def, stash_world **world) {
    stash_world_def copy = stash_default_world_def();
    read_sized(&copy, sizeof copy, def);
    *world = NULL;
    if (!world_def_is_sound(&copy)) {
        return STASH_INVALID_DEFINITION;
    }
    heap memory = heap_of(&copy.allocator);
    stash_world *made = heap_allocate_zeroed(&memory, sizeof *made);
    if (made == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    made->store.heap = memory;
    made->catalog = copy.catalog;
    made->def = copy;
    made->def.max_nesting = copy.max_nesting != 0 ? copy.max_nesting : 2;
    made->now = copy.now;
    made->next_key = made->ground.next_id = made->round = 1;
    stash_result result = fill_world(made);
    if (result != STASH_SUCCESS) {
        stash_world_destroy(made);
        return result;
    }
    *world = made;
    return STASH_SUCCESS;
}

void stash_world_destroy(stash_world *world) {
    if (world == NULL) {
        return;
    }
    ASSERT(!world_is_busy(world));
    heap *memory = world_heap(world);
    world_empty(world);
    for (uint32_t i = 1; world->players != NULL && i <= world->def.max_players; i++) {
        connection_free(world, world->players[i].connection);
        heap_release(memory, world->players[i].drops.at);
        heap_release(memory, world->players[i].action);
    }
    client_free(world);
    contents_free(&world->store, &world->spare_draft);
    release(&world->store, world->starter_traits);
    store_sweep(&world->store);
    pool_drain(memory);
    void *blocks[] = {world->players,         world->slots.at,
                      world->opened.at,       world->ticking.at,
                      world->edits.at,        world->spare_cells.at,
                      world->events.queue.at, world->watchers.all.at,
                      world->outermost.at,    (void *)world->containers.at,
                      world->consents.at};
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++) {
        heap_release(memory, blocks[i]);
    }
    heap last = *memory;
    heap_release(&last, world);
}

stash_result stash_inventory_create(stash_world *world, const stash_inventory_def *def,
                                    stash_inventory *handle) {
    *handle = 0;
    if (world->client != NULL) {
        return STASH_NO_AUTHORITY;
    }
    if (!has_free_slots(world, 1)) {
        return STASH_NO_SPACE;
    }
    stash_inventory_def copy;
    blob_data *traits = NULL;
    stash_result result = inventory_def_read(world, def, &copy, &traits);
    if (result != STASH_SUCCESS) {
        return result;
    }
    inventory *made = inventory_prepare(world, 0, &copy.preset.layout);
    if (made == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    inventory_configure(made, &copy);
    contents_set_traits(&world->store, &made->contents, traits);
    inventory_publish(world, made);
    *handle = made->handle;
    return STASH_SUCCESS;
}
