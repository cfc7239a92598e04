#include "fuzz/game/scarce.h"

#include "fuzz/support/entry.h"
#include "sim/support/array.h"

void *scarce_allocate(void *self, size_t size) {
    scarce *memory = self;
    if (memory->countdown > 0 && --memory->countdown == 0) {
        return NULL;
    }
    memory->live++;
    return must_realloc(NULL, size > 0 ? size : 1, 1);
}

void scarce_release(void *self, void *memory) {
    ((scarce *)self)->live--;
    free(memory);
}

void insist(bool succeeded, const char *call) {
    REQUIRE(succeeded, "%s failed twice", call);
}
