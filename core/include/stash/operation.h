// Every change to a world is one operation, made by the same call in single-player, on a host and on a
// client. docs/libstash/rules.md says what each does.
#ifndef STASH_OPERATION_H
#define STASH_OPERATION_H

#include "stash/types.h"

// Each comment names the fields of stash_op that the verb reads.
typedef enum stash_verb {
    // Players may ask for these.
    STASH_MOVE = 1, // inventory, stack, at, rotated, swap
    STASH_TRANSFER, // inventory, stack, target, count; at if placed; rotated, swap
    STASH_REMOVE,   // inventory, stack, count
    STASH_USE,      // inventory, stack
    STASH_DROP,     // inventory, stack, count. Without a player also: at if placed, velocity, scatter
    STASH_PICKUP,   // stack is the pickup's number, target
    STASH_OPEN,     // inventory
    STASH_CLOSE,    // inventory
    // The authority's alone.
    STASH_ADD,               // inventory, item, count; at if placed; rotated; traits are instance traits
    STASH_TAKE,              // inventory, amounts
    STASH_CHANGE,            // inventory, amounts
    STASH_SET_LAYOUT,        // inventory, layout, traits, replace: a preset, or a layout alone
    STASH_SET_OWNER,         // inventory, subject
    STASH_SET_TRAITS,        // inventory, traits
    STASH_CLEAR_TRAIT,       // inventory; value is the type
    STASH_SET_STACK_TRAITS,  // inventory, stack, traits
    STASH_CLEAR_STACK_TRAIT, // inventory, stack; value is the type
    STASH_SET_FLAGS,         // inventory, stack, value
    STASH_TOUCH,             // inventory, stack: announces that the game has changed its runtime state
    STASH_SET_RATE,          // inventory; value is how fast cooldowns run, in thousandths
    STASH_DISABLE,           // inventory; at if placed, or else all of it; value is the reason, 0 to 7
    STASH_ENABLE,            // as STASH_DISABLE
    STASH_TRIGGER,           // inventory, payload; value is the trigger
    STASH_DROP_ALL,          // inventory, scatter
    STASH_DESTROY,           // inventory
    STASH_WALK,              // subject, at
    STASH_JOIN,    // subject: for a player on the authority itself; stash_connect does it for others
    STASH_LEAVE,   // subject; also ends their connection, with value as its stash_ending
    STASH_KILL,    // subject
    STASH_RESPAWN, // subject
    // 31 to 37 are taken by the library itself.
    STASH_TRIGGER_STACK = 38, // inventory, stack, payload; value is the trigger
    STASH_OPEN_FOR,           // inventory, subject: gives them a window on it
    // Players may ask for these too.
    STASH_TRADE,        // inventory is their own hand, and target the other's
    STASH_MAKE,         // inventory; value is the recipe
    STASH_CANCEL,       // what they are busy with
    STASH_TRANSFER_ALL, // inventory, target
    STASH_SORT,         // inventory
    // The game's own, which players may ask for too: the world's `custom` runs it. A request carries
    // inventory, target, stack, count, at, placed, rotated, swap and data. Access to the inventory is checked
    // unless it is 0.
    STASH_CUSTOM = 64
} stash_verb;

// The operation sets `result` and `done` for each entry that it comes to, and leaves any after that alone.
typedef struct stash_amount {
    stash_item item;
    int32_t count;
    stash_result result;
    int32_t done; // units added or taken
} stash_amount;

typedef struct stash_op {
    uint32_t size;
    stash_verb verb;
    stash_player player; // on the authority: who asks, or 0 to skip access checks. A client is always itself.
    stash_player subject;
    stash_inventory inventory, target;
    uint32_t stack;
    stash_item item;
    int32_t count; // of a stack: 0 means all of it
    stash_point at;
    bool placed, rotated, swap, replace;
    bool dry;             // only judge it, by what this world knows
    stash_point velocity; // cm/s
    int32_t scatter;
    int64_t value;
    stash_layout layout;
    const stash_trait *traits;
    size_t trait_count;
    stash_amount *amounts;
    size_t amount_count;
    const void *data; // at most STASH_MAX_CUSTOM_BYTES, or else STASH_INVALID_COUNT
    size_t data_size;
    // Unless it is 0, each is the key of a container, whose inventory stands for `inventory` or `target`.
    uint64_t container, target_container;
    // The game's own: each hook and response of a trigger is given it in turn, and may change it.
    void *payload;
} stash_op;

static inline stash_op stash_default_op(stash_verb verb) {
    stash_op op;
    memset(&op, 0, sizeof op);
    op.size = sizeof op;
    op.verb = verb;
    return op;
}

typedef struct stash_outcome {
    stash_result result;
    bool swapped;
    int64_t count; // units added, moved, removed, used up or dropped; may be above 0 without success
    uint32_t id; // the last stack or pickup that it made or topped up; with STASH_SENT, the request's number
} stash_outcome;

// On the authority it runs at once. A client sends it, unless it is dry, and gives STASH_SENT.
// Traits that are malformed or of an unknown type give STASH_INVALID_DEFINITION, and too many STASH_NO_SPACE.
STASH_API stash_outcome stash_run(stash_world *world, const stash_op *op);

#endif
