// Finds a number by its name: a hash table with linear probing, at most half full.
#include "sim/support/name_index.h"

#define XXH_INLINE_ALL
#define XXH_NO_LONG_LONG
#include <xxhash.h>

#include "sim/support/array.h"

static name_entry *entry_for(const name_index *self, const char *name) {
    uint32_t mask = self->capacity - 1;
    uint32_t at = XXH32(name, strlen(name), 0) & mask;
    while (self->entries[at].name != NULL && strcmp(self->entries[at].name, name) != 0) {
        at = (at + 1) & mask;
    }
    return &self->entries[at];
}

static void grow(name_index *self) {
    name_index old = *self;
    self->capacity = old.capacity > 0 ? 2 * old.capacity : 16;
    self->entries = must_calloc(self->capacity, sizeof *self->entries);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].name != NULL) {
            *entry_for(self, old.entries[i].name) = old.entries[i];
        }
    }
    free(old.entries);
}

void name_index_add(name_index *self, const char *name, uint32_t number) {
    if (2 * ++self->count > self->capacity) {
        grow(self);
    }
    *entry_for(self, name) = (name_entry){name, number};
}

const name_entry *name_index_find(const name_index *self, const char *name) {
    const name_entry *entry = self->count > 0 ? entry_for(self, name) : NULL;
    return entry != NULL && entry->name != NULL ? entry : NULL;
}

void name_index_free(name_index *self) {
    free(self->entries);
    *self = (name_index){0};
}
