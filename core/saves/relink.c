// The end of a restore, when every stack is there: keys become unique, and containers get their inventories.
#include <stdlib.h>

#include "core/rules/rules.h"
#include "core/saves/format.h"

typedef struct restored {
    stack *entry;
    size_t order; // breaks ties
} restored;

// Counts the world's stacks and pickups, and lists them if `all` isn't NULL.
static size_t list_restored(stash_world *world, restored *all) {
    size_t count = 0;
    for (uint32_t slot = 0; slot < world->slots.count; slot++) {
        inventory *holder = world->slots.at[slot].inventory;
        for (uint32_t i = 0; holder != NULL && i < holder->contents.stacks.count; i++, count++) {
            if (all != NULL) {
                all[count] = (restored){&holder->contents.stacks.at[i], count};
            }
        }
    }
    for (uint32_t i = 0; all != NULL && i < ground_count(&world->ground); i++) {
        all[count + i] = (restored){&ground_at(&world->ground, i)->stack, count + i};
    }
    return count + ground_count(&world->ground);
}

static int by_restored_key(const void *a, const void *b) {
    const restored *first = a;
    const restored *second = b;
    return ORDER(first->entry->key, second->entry->key, ORDER(first->order, second->order, 0));
}

// `outer` is NULL for the ground. An item that wasn't a container when it was saved gets an empty inventory.
static stash_result link_container(stash_world *world, inventory *outer, stack *item, uint32_t level) {
    if (!stack_is_container(world->catalog, item)) {
        return STASH_SUCCESS;
    }
    inventory *inner = container_find(world, item->key);
    if (level == STASH_MAX_NESTING || (inner == NULL && !has_free_slots(world, 1))) {
        return level == STASH_MAX_NESTING ? STASH_REJECTED_BY_INVENTORY : STASH_NO_SPACE;
    }
    if (inner == NULL) {
        inner = containers_reserve(world, 1) ? container_allocate(world, item->item) : NULL;
        if (inner == NULL) {
            return STASH_OUT_OF_MEMORY;
        }
        inner->handle = free_handle(world);
        inner->item.key = item->key;
        inventory_install(world, inner);
    }
    container_place(world, inner, outer, item);
    stash_result result = STASH_SUCCESS;
    for (uint32_t i = 0; result == STASH_SUCCESS && i < inner->contents.stacks.count; i++) {
        result = link_container(world, inner, &inner->contents.stacks.at[i], level + 1);
    }
    container_sum_up(outer != NULL ? &outer->contents : NULL, item, inner);
    return result;
}

static stash_result link_containers(stash_world *world) {
    stash_result result = STASH_SUCCESS;
    for (inventory *holder = NULL; (holder = next_outermost(world, holder)) != NULL;) {
        for (uint32_t i = 0; result == STASH_SUCCESS && i < holder->contents.stacks.count; i++) {
            result = link_container(world, holder, &holder->contents.stacks.at[i], 0);
        }
    }
    for (uint32_t i = 0; result == STASH_SUCCESS && i < ground_count(&world->ground); i++) {
        result = link_container(world, NULL, &ground_at(&world->ground, i)->stack, 0);
    }
    return result;
}

// Those whose item was skipped, or is no container now.
static void lose_unlinked(stash_world *world, loading *load) {
    for (uint32_t slot = 0; slot < world->slots.count; slot++) {
        inventory *lost = world->slots.at[slot].inventory;
        if (lost == NULL || !is_inner(lost) || lost->item.id != 0) {
            continue;
        }
        for (uint32_t i = 0; i < lost->contents.stacks.count; i++) {
            note_loaded(world, load, STASH_LOAD_NO_ROOM, &lost->contents.stacks.at[i]);
        }
        load->report.loaded -= lost->contents.stacks.count;
        end_inventory(&(job){.world = world}, lost);
    }
}

// For when new keys have passed the ceiling.
static void key_afresh(stash_world *world, loading *load, restored *all, size_t count) {
    for (world->next_key = 1; world->next_key <= count; world->next_key++) {
        stack *entry = all[world->next_key - 1].entry;
        inventory *inner = container_find(world, entry->key);
        entry->key = world->next_key; // no higher than it was, so no container that is still to come has it
        note_loaded(world, load, STASH_LOAD_NEW_KEY, entry);
        if (inner != NULL) {
            container_unindex(world, inner);
            inner->item.key = entry->key;
            container_index(world, inner);
        }
    }
}

// Only in an edited checkpoint do two holders share a key, and then the first keeps it.
stash_result relink_world(stash_world *world, loading *load) {
    size_t count = list_restored(world, NULL);
    restored *all = heap_allocate(world_heap(world), (count + 1) * sizeof *all);
    if (all == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    qsort(all, list_restored(world, all), sizeof *all, by_restored_key);
    for (size_t i = count; i > 1; i--) {
        stack *entry = all[i - 1].entry;
        if (entry->key == all[i - 2].entry->key) {
            entry->key = world->next_key++;
            note_loaded(world, load, STASH_LOAD_NEW_KEY, entry);
        }
    }
    stash_result result = link_containers(world);
    if (result == STASH_SUCCESS) {
        lose_unlinked(world, load);
    }
    if (result == STASH_SUCCESS && world->next_key > KEY_CEILING) {
        count = list_restored(world, all);
        qsort(all, count, sizeof *all, by_restored_key);
        key_afresh(world, load, all, count);
    }
    heap_release(world_heap(world), all);
    return result;
}
