// The step mutator as a library for AFL_CUSTOM_MUTATOR_LIBRARY.
#include <stdlib.h>
#include <string.h>

#include "sim/search/guidance/mutator.h"

enum {
    // AFL++ would stay on one entry for thousands of runs, which suits far quicker targets.
    RUNS_PER_ENTRY = 8
};

typedef struct mutator {
    uint64_t seed;
    uint8_t bytes[MUTATOR_MAX_SIZE];
} mutator;

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    mutator *self = calloc(1, sizeof *self);
    if (self != NULL) {
        self->seed = (uint64_t)seed << 32;
    }
    return self;
}

unsigned afl_custom_fuzz_count(void *self, const uint8_t *bytes, size_t size) {
    (void)self;
    (void)bytes;
    (void)size;
    return RUNS_PER_ENTRY;
}

size_t afl_custom_fuzz(mutator *self, const uint8_t *bytes, size_t size, uint8_t **out, const uint8_t *other,
                       size_t other_size, size_t max_size) {
    size_t capacity = max_size < MUTATOR_MAX_SIZE ? max_size : MUTATOR_MAX_SIZE;
    size = size < capacity ? size : capacity;
    memmove(self->bytes, bytes, size);
    *out = self->bytes;
    return mutate_steps(self->bytes, size, capacity, other, other != NULL ? other_size : 0, self->seed++);
}

void afl_custom_deinit(mutator *self) {
    free(self);
}
