// The caller's allocator, with growable arrays and a pool of small blocks on top.
#ifndef CORE_BASE_MEMORY_H
#define CORE_BASE_MEMORY_H

#include "core/base/base.h"

// AddressSanitizer must see each block being freed.
#if defined(__SANITIZE_ADDRESS__)
#define POOL_BYPASSED 1
#elif defined(__has_feature)
#define POOL_BYPASSED __has_feature(address_sanitizer)
#else
#define POOL_BYPASSED 0
#endif

enum {
    POOL_CLASSES = 6,
    POOL_SMALLEST = 32,
    POOL_LARGEST = POOL_SMALLEST << (POOL_CLASSES - 1)
};

typedef struct heap {
    stash_allocator allocator;
    void *free_blocks[POOL_CLASSES];
} heap;

INTERNAL heap heap_of(const stash_allocator *allocator);
INTERNAL void *heap_allocate(heap *self, size_t size);
INTERNAL void *heap_allocate_zeroed(heap *self, size_t size);
INTERNAL void heap_release(heap *self, void *memory);

// Blocks of at most POOL_LARGEST bytes are reused, so that a warmed-up world doesn't allocate.
INTERNAL void *pool_take(heap *self, size_t size);
INTERNAL void pool_give(heap *self, void *block, size_t size);
INTERNAL void pool_drain(heap *self);

// On failure it returns `items` and leaves the capacity.
INTERNAL void *vec_grow(heap *self, void *items, uint32_t *capacity, size_t needed, size_t item_size);

#define VEC(type)                 \
    struct {                      \
        type *at;                 \
        uint32_t count, capacity; \
    }

// Whether there is now room for `needed` elements in all.
#define VEC_RESERVE(memory, vec, needed)                                                \
    ((needed) <= (vec).capacity ||                                                      \
     ((vec).at = vec_grow(memory, (vec).at, &(vec).capacity, needed, sizeof *(vec).at), \
      (needed) <= (vec).capacity))

#define VEC_ROOM(memory, vec, more) VEC_RESERVE(memory, vec, (size_t)(vec).count + (more))

// Removes `length` elements from `first` on, keeping the order.
#define VEC_CUT(vec, first, length)                                                                   \
    ((length) > 0                                                                                     \
         ? (void)((vec).count -= (length), memmove((vec).at + (first), (vec).at + (first) + (length), \
                                                   ((vec).count - (first)) * sizeof *(vec).at))       \
         : (void)0)

#endif
