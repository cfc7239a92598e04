// What every file of the core needs.
#ifndef CORE_BASE_BASE_H
#define CORE_BASE_BASE_H

#include "core/harness/defects.h"
#include "core/harness/probes.h"
#include "stash/stash.h"

// The shipped library is one translation unit, so that none of our private names can clash with a game's.
#ifdef STASH_ONE_UNIT
#define INTERNAL static
#else
#define INTERNAL extern
#endif

#ifdef STASH_HARNESS
#include "core/harness/assertion.h"
#define ASSERT(condition) \
    ((condition) || stash_assertions_are_off ? (void)0 : stash_assertion_failed(__func__, #condition))
#else
#define ASSERT(condition) ((void)sizeof(condition))
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// For qsort: by `a` and `b`, or if they are equal by `otherwise`.
#define ORDER(a, b, otherwise) ((a) < (b) ? -1 : (a) > (b) ? 1 : (otherwise))

enum {
    LAST_ANSWER = STASH_WRITE_FAILED, // the results after it tell a client of its own request
    LAST_BUILT_IN_TRAIT = STASH_TRAIT_DISABLED
};

typedef struct span {
    const uint8_t *bytes;
    size_t size;
} span;

static inline bool spans_equal(span a, span b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

// `word` is not 0.
static inline uint32_t lowest_bit(uint64_t word) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(word);
#else
    uint32_t bit = 0;
    for (; (word & 1) == 0; word >>= 1) {
        bit++;
    }
    return bit;
#endif
}

// Copies a caller's struct that begins with its size. Fields that their release didn't have keep their value.
// False if the size was never set.
static inline bool read_sized(void *ours, size_t our_size, const void *theirs) {
    uint32_t their_size;
    memcpy(&their_size, theirs, sizeof their_size);
    memcpy(ours, theirs, MIN(our_size, their_size));
    return their_size != 0;
}

static inline int32_t clamp_coordinate(int64_t value) {
    return (int32_t)MAX(-STASH_MAX_COORDINATE, MIN(STASH_MAX_COORDINATE, value));
}

static inline stash_point clamp_point(stash_point point) {
    return (stash_point){clamp_coordinate(point.x), clamp_coordinate(point.y)};
}

static inline bool is_distance(int32_t centimetres) {
    return centimetres >= 0 && centimetres <= STASH_MAX_COORDINATE;
}

// Both points are clamped. A limit of 0 is no limit.
static inline bool within(stash_point a, stash_point b, int32_t limit) {
    int64_t dx = (int64_t)a.x - b.x;
    int64_t dy = (int64_t)a.y - b.y;
    return limit == 0 || dx * dx + dy * dy <= (int64_t)limit * limit;
}

#endif
