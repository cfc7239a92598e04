// Finds a number by its name in constant time.
#ifndef SIM_SUPPORT_NAME_INDEX_H
#define SIM_SUPPORT_NAME_INDEX_H

#include <stdbool.h>
#include <stdint.h>

typedef struct name_entry {
    const char *name; // NULL if the entry is free
    uint32_t number;
} name_entry;

// All zeroes is an empty index.
typedef struct name_index {
    name_entry *entries;
    uint32_t count, capacity;
} name_index;

// Borrows `name`, which must not be in the index yet.
void name_index_add(name_index *self, const char *name, uint32_t number);
// NULL if it isn't there.
const name_entry *name_index_find(const name_index *self, const char *name);
void name_index_free(name_index *self);

#endif
