// An allocator that fails when told to, and counts its blocks, so that a leak shows without a sanitizer.
#ifndef FUZZ_GAME_SCARCE_H
#define FUZZ_GAME_SCARCE_H

#include "stash/types.h"

typedef struct scarce {
    uint32_t countdown; // the allocation that fails, once: 1 is the next, and 0 none
    size_t live;
} scarce;

void *scarce_allocate(void *self, size_t size);
void scarce_release(void *self, void *memory);

static inline stash_allocator scarce_allocator(scarce *self) {
    return (stash_allocator){scarce_allocate, scarce_release, self};
}

// A call that runs out of memory has changed nothing, so it must succeed the second time.
#define INSIST(call) insist((call) == STASH_SUCCESS || (call) == STASH_SUCCESS, #call)
void insist(bool succeeded, const char *call);

#endif
