#include "core/world/fingerprint.h"

#include "core/items/runtime.h"
#include "core/items/traits.h"
#include "core/world/containers.h"

typedef struct survey {
    const stash_world *world;
    uint64_t salt;
    bool in_place;
    uint32_t visits_left; // a replica may show one container in many places
} survey;

static uint64_t blend(uint64_t sum, uint64_t value) {
    uint8_t both[sizeof sum + sizeof value];
    store_le(both, sum, sizeof sum);
    store_le(both + sizeof sum, value, sizeof value);
    return checksum(both, sizeof both);
}

static uint64_t stack_fingerprint(const survey *self, const stack *entry) {
    uint8_t bytes[STASH_MAX_STACK_TRAIT_BYTES + STASH_MAX_RUNTIME_BYTES + 64];
    writer out = {bytes, 0, sizeof bytes};
    put_varint(&out, self->salt);
    put_varint(&out, entry->item);
    put_signed(&out, entry->count);
    put_varint(&out, entry->flags);
    traits_write(&out, blob_span(entry->traits), STASH_SERVER_ONLY);
    if (self->in_place) {
        put_varint(&out, entry->id);
        put_varint(&out, entry->key);
        put_point(&out, (stash_point){entry->x, entry->y});
        put_byte(&out, entry->rotated);
    }
    if (entry->runtime != NULL) {
        uint8_t state[STASH_MAX_RUNTIME_BYTES];
        put_span(&out, runtime_write(entry->runtime, state));
    }
    return checksum(bytes, out.size);
}

static uint64_t tree_fingerprint(survey *self, const inventory *holder, uint32_t level) {
    uint64_t sum = 0;
    for (uint32_t i = 0; holder != NULL && i < holder->contents.stacks.count; i++) {
        const stack *entry = &holder->contents.stacks.at[i];
        const inventory *inner =
            stack_is_container(self->world->catalog, entry) ? container_find(self->world, entry->key) : NULL;
        uint64_t own = stack_fingerprint(self, entry);
        if (inner != NULL && level < STASH_MAX_NESTING && self->visits_left > 0) {
            self->visits_left--;
            own = blend(own, tree_fingerprint(self, inner, level + 1));
        }
        sum += blend(self->salt, own);
    }
    return sum;
}

static uint64_t pair_fingerprint(survey self, const inventory *mine, const inventory *theirs) {
    self.visits_left = 2 * self.world->container_count;
    uint64_t first = blend(self.salt, tree_fingerprint(&self, mine, 0));
    return blend(first, tree_fingerprint(&self, theirs, 0));
}

uint64_t fingerprint_as_shown(const stash_world *world, const inventory *mine, const inventory *theirs,
                              uint32_t token) {
    return pair_fingerprint((survey){.world = world, .salt = token}, mine, theirs);
}

uint64_t fingerprint_in_place(const stash_world *world, const inventory *mine, const inventory *theirs) {
    return pair_fingerprint((survey){.world = world, .in_place = true}, mine, theirs);
}
