// Copies a file field by field as docs/libstash/saves.md describes it, sharing no code with libstash. Each
// limit is passed by the least that it can be.
#include "sim/targets/libstash/spoiling.h"

#include <string.h>

#include "core/harness/second_reader.h"
#include "sim/support/array.h"
#include "stash/types.h"

#define ID_LIMIT 4278190080U
#define KEY_LIMIT ((uint64_t)1 << 62)
#define LONGEST_COOLING ((uint64_t)1 << 60)

enum {
    HEAD_BYTES = 10,
    SUM_BYTES = 8,
    NEEDS_WINDOW = 16,
    IS_HAND = 32,
    IS_INNER = 64
};

typedef struct spoiler {
    packet_reader in;
    text *out;
    uint32_t flaw, flaws_passed;
    bool is_world, needs_version_2;
    uint8_t version;
    uint64_t last_inner_key;
} spoiler;

// Whether to make the flaw that could be here.
static bool strikes(spoiler *self) {
    return self->flaws_passed++ == self->flaw;
}

static void write_zeroes(spoiler *self, size_t size) {
    for (; size > 0; size--) {
        text_append(self->out, "", 1);
    }
}

static void overwrite(spoiler *self, size_t at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        self->out->bytes[at + i] = (char)(value >> 8 * i);
    }
}

static void write_number(spoiler *self, uint64_t value) {
    do {
        text_append(self->out, &(char){(char)(value % 128 + (value >= 128 ? 128 : 0))}, 1);
        value /= 128;
    } while (value > 0);
}

static uint64_t spoil_number(spoiler *self, uint64_t value, uint64_t least, uint64_t most) {
    value = least > 0 && strikes(self) ? least - 1 : value;
    return most < UINT64_MAX && strikes(self) ? most + 1 : value;
}

// Returns the original.
static uint64_t copy_number(spoiler *self, uint64_t least, uint64_t most) {
    uint64_t value = next_wire_number(&self->in);
    write_number(self, spoil_number(self, value, least, most));
    return value;
}

static void copy_point(spoiler *self) {
    uint64_t x = next_wire_number(&self->in);
    write_number(self, strikes(self) ? UINT32_MAX + 2ULL : x); // one below the least that has 32 bits
    copy_number(self, 0, UINT32_MAX);
}

static void copy_bytes(spoiler *self, size_t most) {
    size_t size = (size_t)next_wire_number(&self->in);
    bool is_there = self->in.at <= self->in.size && size <= self->in.size - self->in.at;
    if (strikes(self)) {
        write_number(self, most + 1);
        write_zeroes(self, most + 1);
    } else if (is_there) {
        write_number(self, size);
        text_append(self->out, (const char *)self->in.bytes + self->in.at, size);
    }
    self->in.at = is_there ? self->in.at + size : self->in.size + 1;
}

// Each list starts with its size.
static void copy_traits(spoiler *self, size_t most) {
    static const uint8_t unsound[][12] = {
        {3, STASH_TRAIT_LENT},                                    // cut short
        {4, 0},                                                   // of no type
        {8, STASH_TRAIT_LENT, 0, 0, 0, STASH_TRAIT_LENT},         // twice
        {4, STASH_TRAIT_LENT, 4},                                 // with an unknown flag
        {4, STASH_TRAIT_WEIGHT, 0, 1},                            // -1
        {8, STASH_TRAIT_WEIGHT, 0, 0x80, 0x80, 0x80, 0x80, 0x10}, // 2 to the 31st
        {4, STASH_TRAIT_MAX_WEIGHT, 0, 1},                        // -1
        {9, STASH_TRAIT_FILTER, 0, 0, 5},                         // with part of a tag
        {8, STASH_TRAIT_FILTER, 0, 4, 4},                         // requiring two of its one tag
        {10, STASH_TRAIT_DISABLED, 0, 0, 6},                      // with part of a cell
        {0x81, 1, STASH_TRAIT_DISABLED, 0, 0, 125}};              // with 25 cells
    size_t start = self->out->length;
    copy_bytes(self, most);
    for (size_t i = 0; i < COUNT_OF(unsound); i++) {
        if (strikes(self)) {
            self->out->length = start;
            text_append(self->out, (const char *)unsound[i], unsound[i][0] < 128 ? 1U + unsound[i][0] : 6);
            write_zeroes(self, unsound[i][0] < 128 ? 0 : 125);
        }
    }
}

static void copy_layout(spoiler *self) {
    uint64_t width = spoil_number(self, next_wire_number(&self->in), 1, STASH_MAX_SIDE);
    uint64_t rest = next_wire_number(&self->in);
    uint64_t height = spoil_number(self, rest / 4, 1, STASH_MAX_SIDE);
    // One side alone, or the area alone.
    bool is_too_large = strikes(self);
    write_number(self, is_too_large ? 3 : height > STASH_MAX_SIDE ? 1 : width);
    write_number(self, (is_too_large             ? STASH_MAX_CELLS / 3 + 1
                        : width > STASH_MAX_SIDE ? 1
                                                 : height) *
                               4 +
                           rest % 4);
}

static void copy_cooldowns(spoiler *self, uint64_t units) {
    uint64_t count = next_wire_number(&self->in);
    uint64_t most = units < STASH_MAX_COOLING_STACK ? units : STASH_MAX_COOLING_STACK;
    uint64_t surplus = count <= most && strikes(self) ? most + 1 - count : 0;
    write_number(self, count + surplus);
    for (uint64_t left = LONGEST_COOLING; count > 0 && self->in.at < self->in.size; count--) {
        left -= copy_number(self, 0, left);
    }
    write_zeroes(self, (size_t)surplus);
}

static void copy_contents(spoiler *self);

static void copy_inner(spoiler *self) {
    size_t end = (size_t)next_wire_fixed(&self->in, 4);
    end += self->in.at;
    size_t start = self->out->length;
    write_zeroes(self, 4);
    copy_contents(self);
    self->in.at = self->in.at == end ? end : self->in.size + 1;
    self->needs_version_2 = true;
    write_zeroes(self, strikes(self));
    size_t size = self->out->length - start - 4;
    size += strikes(self) ? self->in.size - end + 1 : 0;
    overwrite(self, start, strikes(self) ? UINT32_MAX : size, 4);
}

static uint64_t copy_stack(spoiler *self, uint64_t least_id, uint64_t most_id) {
    uint64_t id = copy_number(self, least_id, most_id);
    copy_number(self, 1, KEY_LIMIT - 1);
    copy_bytes(self, STASH_MAX_NAME_BYTES);
    uint64_t units = copy_number(self, 1, INT32_MAX);
    copy_number(self, 0, STASH_MAX_SIDE);
    copy_number(self, 0, 2 * STASH_MAX_SIDE + 1);
    copy_number(self, 0, UINT32_MAX);
    copy_traits(self, STASH_MAX_STACK_TRAIT_BYTES);
    copy_cooldowns(self, units);
    uint64_t follows = copy_number(self, 0, self->version > 1 && !self->is_world ? 3 : 1);
    if (follows & 1) {
        copy_bytes(self, STASH_MAX_RUNTIME_BYTES);
    }
    if (follows & 2) {
        copy_inner(self);
    }
    return id;
}

static void copy_contents(spoiler *self) {
    copy_layout(self);
    copy_traits(self, STASH_MAX_INVENTORY_TRAIT_BYTES);
    for (uint64_t left = copy_number(self, 0, STASH_MAX_CELLS); left > 0 && self->in.at < self->in.size;
         left--) {
        copy_stack(self, 1, ID_LIMIT);
    }
}

static void copy_inventory(spoiler *self, uint32_t players) {
    packet_reader ahead = self->in;
    for (int field = 0; field < 5; field++) {
        next_wire_number(&ahead);
    }
    uint64_t options = next_wire_number(&ahead);
    self->needs_version_2 |= options >= NEEDS_WINDOW;
    uint64_t most_players = options & IS_INNER ? STASH_MAX_PLAYERS : players;
    copy_number(self, (options & IS_HAND) != 0, most_players);
    copy_number(self, 0, most_players);
    copy_point(self);
    copy_number(self, 0, STASH_MAX_COORDINATE);
    copy_number(self, 0, UINT64_MAX);
    for (uint64_t option = NEEDS_WINDOW; option <= IS_HAND; option *= 2) {
        if (options & option) {
            copy_number(self, 0, UINT32_MAX);
        }
    }
    if (options & IS_INNER) {
        uint64_t key = next_wire_number(&self->in);
        write_number(self, self->last_inner_key != 0 && strikes(self) ? self->last_inner_key : key);
        self->last_inner_key = key;
    }
    copy_number(self, 0, UINT64_MAX);
    copy_number(self, 0, STASH_MAX_RATE);
    copy_number(self, 0, ID_LIMIT);
    copy_contents(self);
}

static void copy_world(spoiler *self, uint32_t players) {
    copy_number(self, 0, UINT64_MAX);
    copy_number(self, 1, KEY_LIMIT);
    while (copy_number(self, 0, STASH_MAX_PLAYERS) != 0) {
    }
    for (uint64_t left = copy_number(self, 0, STASH_MAX_INVENTORIES); left > 0 && self->in.at < self->in.size;
         left--) {
        if (copy_number(self, 0, 2 * UINT16_MAX + 1) % 2 == 1) {
            copy_inventory(self, players);
        }
    }
    uint64_t next = copy_number(self, 1, ID_LIMIT);
    uint64_t last = 0;
    for (uint64_t left = copy_number(self, 0, UINT32_MAX); left > 0 && self->in.at < self->in.size; left--) {
        copy_point(self);
        copy_point(self);
        copy_number(self, 0, UINT64_MAX);
        last = copy_stack(self, last + 1, next - 1);
    }
}

static bool copy_file(spoiler *self, uint32_t players) {
    text_clear(self->out);
    text_append(self->out, (const char *)self->in.bytes, HEAD_BYTES);
    if (self->is_world) {
        copy_world(self, players);
    } else {
        copy_contents(self);
    }
    write_zeroes(self, strikes(self));
    self->out->length -= strikes(self);
    size_t size = self->out->length + SUM_BYTES;
    overwrite(self, 6, spoil_number(self, size, size, size), 4);
    for (size_t at = 0; at < 6; at++) { // "STSH", the kind and the version
        overwrite(self, at, strikes(self) ? 0 : self->in.bytes[at], 1);
    }
    uint64_t sum = stated_checksum((const uint8_t *)self->out->bytes, self->out->length);
    write_zeroes(self, SUM_BYTES);
    overwrite(self, size - SUM_BYTES, sum + strikes(self), SUM_BYTES);
    return self->in.at == self->in.size && self->version == 1 + self->needs_version_2;
}

bool spoil_save(const uint8_t *bytes, size_t size, uint32_t players, uint32_t flaw, text *out) {
    packet_reader trailer = {bytes, size - SUM_BYTES, size};
    if (size < HEAD_BYTES + SUM_BYTES ||
        next_wire_fixed(&trailer, SUM_BYTES) != stated_checksum(bytes, size - SUM_BYTES)) {
        text_clear(out);
        text_append(out, (const char *)bytes, size);
        return true;
    }
    spoiler start = {{bytes, HEAD_BYTES, size - SUM_BYTES},
                     out,
                     UINT32_MAX,
                     .is_world = bytes[4] == 'W',
                     .version = bytes[5]};
    spoiler counter = start;
    if (!copy_file(&counter, players) || out->length != size || memcmp(out->bytes, bytes, size) != 0) {
        return false;
    }
    start.flaw = flaw % counter.flaws_passed;
    return copy_file(&start, players);
}
