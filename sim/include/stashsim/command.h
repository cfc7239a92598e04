// What the simulator asks of an inventory system, and what comes back.
//
// Players, items and inventories are numbered from 1 in the order of their declarations.
#ifndef STASHSIM_COMMAND_H
#define STASHSIM_COMMAND_H

#include <stdbool.h>
#include <stdint.h>

#define STASHSIM_SERVER 0        // the endpoint, or actor, that is no player
#define STASHSIM_GROUND 0        // the holder that is no inventory
#define STASHSIM_NOWHERE 0xFFFFU // a holder that a forged request named and that never existed
#define STASHSIM_MAX_AMOUNTS 4
#define STASHSIM_UNCOUNTED INT64_MIN // as an outcome's `count`: the simulator is to work it out
#define STASHSIM_MARK 4 // the `trait` that stands for any instance data; its `value` is an int32_t

// The numbers never change. Each comment names the fields of stashsim_command that the verb reads.
// PRESET, TRIGGER and IMPORT are libstash's alone. To a game's own target TRAIT and UNTRAIT come only for a
// stack and with STASHSIM_MARK, and FORGE needs STASHSIM_REPORTS_HANDLED, to say what the bytes came to.
typedef enum stashsim_verb {
    STASHSIM_MOVE = 1,   // holder, stack, x, y; ROTATED, SWAP
    STASHSIM_TRANSFER,   // holder, stack, target, count; x, y if PLACED; ROTATED, SWAP
    STASHSIM_REMOVE,     // holder, stack, count
    STASHSIM_USE,        // holder, stack
    STASHSIM_DROP,       // holder, stack, count. Server only: x, y if PLACED or THROWN; value is the scatter
    STASHSIM_PICKUP,     // stack is the pickup's number, target; holder is the ground
    STASHSIM_OPEN,       // holder
    STASHSIM_CLOSE,      // holder
    STASHSIM_WALK,       // player, x, y
    STASHSIM_CONNECT,    // player
    STASHSIM_DISCONNECT, // player; value is a stashsim_ending
    STASHSIM_ADD,        // holder, item, count; x, y if PLACED; ROTATED; trait and value if trait is set
    STASHSIM_LAYOUT,     // holder; x, y are the size if PLACED, with SINGLE_CELL; ROTATED or UPRIGHT
    STASHSIM_OWNER,      // holder, player (0 for none)
    STASHSIM_DROP_ALL,   // holder; value is the scatter
    STASHSIM_DESTROY,    // holder
    STASHSIM_SAVE,       // holder; value is the slot; TORN with count, or FAILED
    STASHSIM_LOAD,       // holder; value is the slot
    STASHSIM_CHECKPOINT, // TORN with count, or FAILED
    STASHSIM_RESTART,
    STASHSIM_TAKE,    // holder, amounts
    STASHSIM_CHANGE,  // holder, amounts (signed)
    STASHSIM_PRESET,  // holder; value is the preset; REPLACE
    STASHSIM_TRAIT,   // holder, stack if OF_STACK, trait, value; SERVER_ONLY, TRANSIENT
    STASHSIM_UNTRAIT, // holder, stack if OF_STACK, trait
    STASHSIM_FLAGS,   // holder, stack, value
    STASHSIM_STATE,   // holder, stack, value (1 or more)
    STASHSIM_RATE,    // holder; value in thousandths
    STASHSIM_DISABLE, // holder; x, y if PLACED; value is the reason: 0 to 7, or 8 where a scenario says
                      // too_high
    STASHSIM_ENABLE,  // as DISABLE
    STASHSIM_TRIGGER, // holder, stack if OF_STACK; value is the trigger
    STASHSIM_KILL,    // player
    STASHSIM_RESPAWN, // player
    STASHSIM_IMPORT,  // holder, data
    STASHSIM_FORGE,   // data: one request, or with WHOLE_PACKET all that follows a valid header
    // The simulator never submits the next three; a target reports them.
    STASHSIM_FIRE,   // holder, stack; value is the trigger
    STASHSIM_EXPIRE, // stack is the pickup's number
    STASHSIM_ROLL,   // stack is the pickup's number: one tick of its flight
    // Since interface version 2.
    STASHSIM_TRADE,        // holder is the player's offer, and target the other's
    STASHSIM_MAKE,         // holder; value is the recipe
    STASHSIM_CANCEL,       // of the player's timed recipe
    STASHSIM_TRANSFER_ALL, // holder, target
    STASHSIM_SORT,         // holder
    STASHSIM_OPEN_FOR,     // holder, player: the server gives them a window on it
    // A target reports these two as commands of the server's.
    STASHSIM_FINISH, // player, holder; value is the timed recipe whose time has come
    STASHSIM_EMPTY,  // holder is a hand; player is set if its drops count against their budget
    // To 63. The verbs of later releases take the numbers before and after those.
    STASHSIM_FIRST_GAME_VERB = 48
} stashsim_verb;

enum {
    STASHSIM_PLACED = 1 << 0,
    STASHSIM_ROTATED = 1 << 1, // for LAYOUT: allow rotation
    STASHSIM_SWAP = 1 << 2,
    STASHSIM_DRY = 1 << 3, // judge it in the actor's own view, and change nothing
    STASHSIM_THROWN = 1 << 4,
    STASHSIM_SINGLE_CELL = 1 << 5,
    STASHSIM_UPRIGHT = 1 << 6, // for LAYOUT: forbid rotation
    STASHSIM_TORN = 1 << 7,    // only `count` thousandths (0 to 999) of the bytes reach the storage
    STASHSIM_FAILED = 1 << 8,  // none does
    STASHSIM_REPLACE = 1 << 9,
    STASHSIM_OF_STACK = 1 << 10,
    STASHSIM_SERVER_ONLY = 1 << 11,
    STASHSIM_TRANSIENT = 1 << 12,
    STASHSIM_WHOLE_PACKET = 1 << 13,
    STASHSIM_LATE = 1 << 15 // a write that a restart can still undo
};

typedef struct stashsim_amount {
    uint32_t item; // 0 ends the list
    int32_t count;
} stashsim_amount;

// Fields that the verb doesn't read are zero.
typedef struct stashsim_command {
    uint16_t verb;
    uint16_t who; // the requesting player, or STASHSIM_SERVER. WALK, CONNECT and DISCONNECT are the server's.
    uint16_t holder;
    uint16_t target;
    uint32_t stack; // the id in a row; 0 names none
    uint32_t item;
    int32_t count; // 0 means the whole stack
    int32_t x, y;
    uint16_t flags;
    uint16_t player;
    uint16_t claims; // the player that a forged request says it is from; 0 if it is honest
    uint16_t trait;
    uint32_t data_size;
    int64_t value;
    const uint8_t *data;
    stashsim_amount amounts[STASHSIM_MAX_AMOUNTS];
} stashsim_command;

// The same numbers as libstash's stash_result.
typedef enum stashsim_result {
    STASHSIM_SUCCESS,
    STASHSIM_NO_AUTHORITY,
    STASHSIM_INVALID_ITEM,
    STASHSIM_INVALID_DEFINITION,
    STASHSIM_INVALID_COUNT,
    STASHSIM_INVALID_TARGET,
    STASHSIM_NOT_ALLOWED,
    STASHSIM_OUT_OF_BOUNDS,
    STASHSIM_OCCUPIED,
    STASHSIM_NO_SPACE,
    STASHSIM_STACK_FULL,
    STASHSIM_WEIGHT_EXCEEDED,
    STASHSIM_REJECTED_BY_TRAIT,
    STASHSIM_REJECTED_BY_DEFINITION,
    STASHSIM_REJECTED_BY_INVENTORY,
    STASHSIM_LAYOUT_TOO_SMALL,
    STASHSIM_CANNOT_DROP,
    STASHSIM_RATE_LIMITED,
    STASHSIM_SPAWN_FAILED,
    STASHSIM_OUT_OF_MEMORY,
    STASHSIM_DAMAGED_SAVE,
    STASHSIM_NEWER_SAVE,
    STASHSIM_WRITE_FAILED,
    STASHSIM_SENT, // a client's request is on its way
    STASHSIM_NOT_CONNECTED
} stashsim_result;

// Why a connection ended. The same numbers as libstash's stash_ending.
typedef enum stashsim_ending {
    STASHSIM_ENDED_BY_CHOICE,
    STASHSIM_ENDED_BY_SILENCE,
    STASHSIM_ENDED_BY_OVERFLOW,
    STASHSIM_ENDED_BY_BAD_DATA,
    STASHSIM_ENDED_BY_MEMORY
} stashsim_ending;

typedef struct stashsim_outcome {
    stashsim_result result;
    bool swapped;
    int64_t count;                         // units added, moved, removed, used up or dropped
    int32_t amounts[STASHSIM_MAX_AMOUNTS]; // TAKE and CHANGE: units added or taken for each entry, unsigned
} stashsim_outcome;

#endif
