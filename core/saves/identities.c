// The ids and keys of loaded stacks, which must be theirs alone.
#include <stdlib.h>

#include "core/items/runtime.h"
#include "core/saves/format.h"

// An edit's `note` is its place in the save, which breaks ties.
static int by_saved_id(const void *a, const void *b) {
    const edit *first = a;
    const edit *second = b;
    return ORDER(first->after.id, second->after.id, first->note - second->note);
}

static int by_saved_key(const void *a, const void *b) {
    const edit *first = a;
    const edit *second = b;
    return ORDER(first->after.key, second->after.key, first->note - second->note);
}

static void renumber(job *self, edit *loaded, uint32_t count) {
    qsort(loaded, count, sizeof *loaded, by_saved_id);
    uint32_t next_id = MAX(loaded->inventory->contents.next_id, loaded[count - 1].after.id + 1);
    uint32_t previous = 0;
    for (uint32_t i = 0; i < count; i++) {
        stack *entry = &loaded[i].after;
        if (entry->id != previous) {
            previous = entry->id;
            continue;
        }
        if (entry->id != 0) {
            note_loaded(self->world, self->context, STASH_LOAD_NEW_ID, entry);
        }
        entry->id = next_id++;
        if (entry->runtime != NULL) {
            entry->runtime->id = entry->id;
        }
    }
}

// `loaded` is sorted by key. A stack that must give its key up is marked as an update.
static void yield_key(edit *loaded, uint32_t count, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t length = count; length > 0; length /= 2) {
        low += loaded[low + length / 2].after.key < key ? length - length / 2 : 0;
    }
    if (low < count && loaded[low].after.key == key) {
        loaded[low].kind = EDIT_UPDATE;
    }
}

static void yield_live_keys(const job *self, edit *loaded, uint32_t count) {
    const stash_world *world = self->world;
    for (uint32_t slot = 0; slot < world->slots.count; slot++) {
        const inventory *other = world->slots.at[slot].inventory;
        for (uint32_t i = 0; other != NULL && i < other->contents.stacks.count; i++) {
            uint64_t key = other->contents.stacks.at[i].key;
            if (key >= loaded[0].after.key && key <= loaded[count - 1].after.key &&
                !is_within(world, other, self->inventory)) {
                yield_key(loaded, count, key);
            }
        }
    }
    for (uint32_t i = 0; i < ground_count(&world->ground); i++) {
        yield_key(loaded, count, ground_at(&world->ground, i)->stack.key);
    }
}

static void rekey(job *self, edit *loaded, uint32_t count, bool against_world) {
    qsort(loaded, count, sizeof *loaded, by_saved_key);
    if (against_world) {
        yield_live_keys(self, loaded, count);
    }
    for (uint32_t i = count; i-- > 0;) {
        stack *entry = &loaded[i].after;
        if (loaded[i].kind == EDIT_UPDATE ||
            (i > 0 && entry->key != 0 && entry->key == loaded[i - 1].after.key)) {
            PROBE(LOAD_REPLACES_KEY);
            note_loaded(self->world, self->context, STASH_LOAD_NEW_KEY, entry);
            loaded[i].kind = EDIT_CREATE;
            entry->key = 0;
        }
    }
}

static int by_place_in_save(const void *a, const void *b) {
    return ((const edit *)a)->note - ((const edit *)b)->note;
}

static void note_places(edit *loaded, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        loaded[i].note = (int32_t)i;
    }
}

void settle_ids(job *self, edit *loaded, uint32_t count) {
    note_places(loaded, count);
    renumber(self, loaded, count);
    rekey(self, loaded, count, false);
    qsort(loaded, count, sizeof *loaded, by_saved_id);
}

void settle_keys(job *self, edit *loaded, uint32_t count) {
    // A restore compares all keys at its end.
    if (((const loading *)self->context)->body == NULL) {
        note_places(loaded, count);
        rekey(self, loaded, count, true);
        qsort(loaded, count, sizeof *loaded, by_place_in_save);
    }
    self->least_next_key = MAX(self->least_next_key, self->world->next_key);
    for (uint32_t i = 0; i < count; i++) {
        loaded[i].after.key = loaded[i].after.key != 0 ? loaded[i].after.key : self->least_next_key++;
    }
}
