// Searches arrays of structs that are sorted by a 32-bit field.
#ifndef SIM_SUPPORT_SEARCH_H
#define SIM_SUPPORT_SEARCH_H

#include <stddef.h>
#include <stdint.h>

// A product, since a branch would be mispredicted.
static inline uint32_t count_keys_below(const uint32_t *first_key, size_t stride, uint32_t count,
                                        uint32_t key) {
    const char *keys = (const char *)first_key;
    uint32_t low = 0;
    for (; count > 0; count /= 2) {
        low += (*(const uint32_t *)(keys + (low + count / 2) * stride) < key) * (count - count / 2);
    }
    return low;
}

// The index of the first element whose `field` is at least `key`.
#define LOWER_BOUND(items, count, field, key) \
    ((count) > 0 ? count_keys_below(&(items)->field, sizeof *(items), count, key) : 0)

#endif
