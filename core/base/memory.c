#include "core/base/memory.h"

#include <stdlib.h>

heap heap_of(const stash_allocator *allocator) {
    heap made = {0};
    if (allocator != NULL && allocator->allocate != NULL) {
        made.allocator = *allocator;
    }
    return made;
}

void *heap_allocate(heap *self, size_t size) {
    const stash_allocator *allocator = &self->allocator;
    return allocator->allocate != NULL ? allocator->allocate(allocator->user, size) : malloc(size);
}

void *heap_allocate_zeroed(heap *self, size_t size) {
    void *memory = heap_allocate(self, size);
    return memory != NULL ? memset(memory, 0, size) : NULL;
}

void heap_release(heap *self, void *memory) {
    if (self->allocator.allocate == NULL) {
        free(memory);
    } else if (memory != NULL && self->allocator.release != NULL) {
        self->allocator.release(self->allocator.user, memory);
    }
}

static uint32_t pool_class(size_t size) {
    ASSERT(size <= POOL_LARGEST);
    uint32_t index = 0;
    while (((size_t)POOL_SMALLEST << index) < size) {
        index++;
    }
    return index;
}

void *pool_take(heap *self, size_t size) {
    uint32_t index = pool_class(size);
    void *block = self->free_blocks[index];
    if (block == NULL) {
        return heap_allocate(self, POOL_BYPASSED ? size : (size_t)POOL_SMALLEST << index);
    }
    memcpy(&self->free_blocks[index], block, sizeof block);
    return block;
}

void pool_give(heap *self, void *block, size_t size) {
#ifdef STASH_HARNESS
    memset(block, 0xDD, size);
#endif
#if POOL_BYPASSED
    (void)size;
    heap_release(self, block);
#else
    uint32_t index = pool_class(size);
    memcpy(block, &self->free_blocks[index], sizeof block);
    self->free_blocks[index] = block;
#endif
}

void pool_drain(heap *self) {
    for (uint32_t index = 0; index < POOL_CLASSES; index++) {
        while (self->free_blocks[index] != NULL) {
            heap_release(self, pool_take(self, (size_t)POOL_SMALLEST << index));
        }
    }
}

void *vec_grow(heap *self, void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    size_t least = MAX(256 / item_size, 8);
    size_t grown = MAX(MAX(needed, least), (size_t)*capacity * 2);
    void *moved = grown <= INT32_MAX / item_size ? heap_allocate(self, grown * item_size) : NULL;
    if (moved == NULL) {
        return items;
    }
    if (items != NULL) {
        memcpy(moved, items, *capacity * item_size);
        heap_release(self, items);
    }
    *capacity = (uint32_t)grown;
    return moved;
}
