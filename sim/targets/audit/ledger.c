// An allocator that counts its blocks, fences and poisons them, and fails when told to.
#include "sim/targets/audit/audit.h"

enum {
    FENCE_SIZE = 8,
    FENCE_BYTE = 0xFD,
    FRESH_BYTE = 0xA5,
    FREED_BYTE = 0xDD
};

typedef union block_head {
    size_t size;
    max_align_t alignment;
} block_head;

static void *allocate(void *user, size_t size) {
    audit *self = user;
    if (self->fail_in > 0 && --self->fail_in == 0) {
        self->refused = true;
        return NULL;
    }
    block_head *head = must_realloc(NULL, 1, sizeof *head + size + FENCE_SIZE);
    head->size = size;
    uint8_t *bytes = memset(head + 1, FRESH_BYTE, size);
    memset(bytes + size, FENCE_BYTE, FENCE_SIZE);
    self->live_blocks++;
    self->allocations++;
    return bytes;
}

static void give_back(void *user, void *memory) {
    audit *self = user;
    block_head *head = (block_head *)memory - 1;
    for (size_t i = 0; i < FENCE_SIZE; i++) {
        promise(self, AUDIT_MEMORY, ((uint8_t *)memory)[head->size + i] == FENCE_BYTE,
                "it writes only inside its blocks");
    }
    // Through a volatile pointer, or the compiler drops a store to memory that is about to be freed.
    void *(*volatile fill)(void *, int, size_t) = memset;
    fill(memory, FREED_BYTE, head->size);
    self->live_blocks--;
    free(head);
}

stash_allocator ledger_allocator(audit *self) {
    return (stash_allocator){allocate, give_back, self};
}

void starve(audit *self, uint32_t within) {
    self->fail_in = 1 + draw(self, within);
}

bool relent(audit *self) {
    bool refused = self->refused;
    self->fail_in = 0;
    self->refused = false;
    return refused;
}
