// The one step type: the parser, the generator and the fuzzers make it, the engine runs it, the shrinker
// edits it and the printer writes it back. Fields that a kind doesn't use are zero.
#ifndef SIM_SPEC_STEP_H
#define SIM_SPEC_STEP_H

#include "stashsim/host.h"

enum {
    RESULT_COUNT = STASHSIM_NOT_CONNECTED + 1,
    VERB_LIMIT = 80,     // above every verb's number; raise it when needed
    VERB_GAME_EDIT = 63, // reported for an operation of a game's own code that no other verb can state
    VERB_CHANCE = 64,    // the engine runs these two itself
    VERB_DISK,
    COMMAND_BY_GAME = 1 << 14 // in stashsim_command.flags: a game's own code ran it
};

// The `value` of a TRADE that the oracles are given. The engine sets it, since only it knows what the client
// showed when the request was made.
enum {
    TRADE_AS_SHOWN,
    TRADE_NOT_AS_SHOWN,
    TRADE_FORGED // so there is no telling
};

// stashsim_command.trait. The comments give the meaning of stashsim_command.value.
typedef enum trait_kind {
    TRAIT_NONE,
    // Of a stack.
    TRAIT_WEIGHT, // thousandths
    TRAIT_BOUND,  // BOUND_CAN_* bits
    TRAIT_LENT,   // 0
    // Of a stack or an inventory.
    TRAIT_MARK = STASHSIM_MARK, // see mark_of; no rule reads it
    // Of an inventory.
    TRAIT_MAX_WEIGHT, // thousandths
    TRAIT_FILTER,     // required tags in the low 32 bits and blocked ones in the high: masks of scenario.tags
    TRAIT_HOST,       // an index in scenario.tags
    TRAIT_MAX_STACKS, // see stack_limit_of
    TRAIT_KIND_COUNT,
    TRAIT_FIRST_GAME = 16 // a game's own follow, in the order of its table
} trait_kind;

enum {
    BOUND_CAN_DROP = 1,
    BOUND_CAN_TRANSFER = 2
};

enum {
    MAX_MARK_BYTES = 128
};

// The most stacks, and the most units of each item or 0 for any number.
static inline int64_t stack_limit_of(int32_t stacks, int32_t units) {
    return stacks + ((int64_t)units << 32);
}

static inline int32_t most_stacks(int64_t limit) {
    return (int32_t)(limit & INT32_MAX);
}

static inline int32_t most_units(int64_t limit) {
    return (int32_t)(limit >> 32);
}

// A mark is any int32_t, and in libstash may take up room with so many bytes of data.
static inline int64_t mark_of(int32_t number, uint32_t bytes) {
    return number + ((int64_t)bytes << 32);
}

static inline uint32_t mark_bytes(int64_t mark) {
    return (uint32_t)((uint64_t)(mark - INT32_MIN) >> 32);
}

static inline int32_t mark_number(int64_t mark) {
    return (int32_t)(mark - ((int64_t)mark_bytes(mark) << 32));
}

// Triggers in their order. The scenario's own follow.
enum {
    TRIGGER_MOUNT,
    TRIGGER_TICK,
    TRIGGER_FIRST_NAMED
};

typedef enum step_kind {
    STEP_COMMAND, // command, stack, blob, verdict
    STEP_TICK,    // ticks
    STEP_SETTLE,
    STEP_SHOW,    // player (0: the server)
    STEP_STALL,   // player (0: the server), ticks: it neither runs nor receives for that long
    STEP_NET,     // player (0: all), net
    STEP_HOLD,    // player, directions
    STEP_RELEASE, // player
    STEP_CUT,     // player, directions
    STEP_HEAL,    // player
    STEP_FAULT,   // player, directions (one), fault
    STEP_HOOK,    // hook; unless it vetoes, command and stack are what it does
    STEP_UNHOOK,  // hook.holder: disarms all of its hooks
    STEP_EXPECT,  // player (0: the server), expect
    STEP_KIND_COUNT
} step_kind;

enum {
    LINK_UP = 1,
    LINK_DOWN = 2
};

// How a step names its stack: by command.stack as it stands, or by a cell in the actor's view.
typedef struct stack_ref {
    bool by_cell;
    int32_t x, y;
    // For the shrinker, and never printed: the `uid` of the step that made the stack or pickup, and which of
    // the things it made. While that one is in the actor's view it wins over the cell or the id.
    uint32_t made_by, made_index;
} stack_ref;

typedef struct verdict {
    bool checked, has_count;
    stashsim_result result;
    int64_t count;
} verdict;

enum {
    NET_LAG = 1 << 0,
    NET_JITTER = 1 << 1,
    NET_LOSS = 1 << 2,
    NET_DUP = 1 << 3,
    NET_CORRUPT = 1 << 4,
    NET_RATE = 1 << 5,
    NET_BURST = 1 << 6,
    NET_BOTTLENECK = 1 << 7,
    NET_ALL = (1 << 8) - 1
};

// A line changes the settings that it names; a profile names them all. All zeroes is `perfect`.
typedef struct net_settings {
    uint32_t named;                          // NET_*
    uint32_t lag_ms, jitter_ms;              // a packet takes lag plus 0 to jitter, and at least one tick
    uint32_t loss_ppm, dup_ppm, corrupt_ppm; // parts per million
    uint32_t bytes_per_second;               // 0: no cap
    uint32_t burst;                          // a random loss takes this many packets in a row; 0 is 1
    uint32_t bottleneck; // bytes a second, as a cap that neither end is told of; 0 for none
} net_settings;

#define NET_PERFECT ((net_settings){.named = NET_ALL})
#define NET_AVERAGE ((net_settings){.named = NET_ALL, .lag_ms = 30, .jitter_ms = 30, .loss_ppm = 10000})
#define NET_BAD ((net_settings){.named = NET_ALL, .lag_ms = 100, .jitter_ms = 100, .loss_ppm = 50000})

typedef enum fault_kind {
    FAULT_LOSE,
    FAULT_DUP,
    FAULT_CORRUPT,
    FAULT_DELAY
} fault_kind;

typedef struct packet_fault {
    fault_kind kind;
    uint32_t packets; // how many it hits, 1 or more
    uint32_t skip;    // `skip=N`: matching packets that pass first
    uint32_t ticks;   // DELAY: extra ticks. DUP (`after=N`): how much later the copy arrives.
    uint32_t bit;     // CORRUPT (`bit=N`): the bit that flips, modulo the packet's length
    uint16_t about;   // only packets about this inventory; 0 for all
    bool any;         // `any`: bare acks and keep-alives match too
} packet_fault;

enum {
    HOOK_MOMENT_COUNT = STASHSIM_HOOK_UPDATED + 1
};

#define HOOK_FIRST_LISTENER STASHSIM_HOOK_ADDED

// hook MOMENT INV [item=ITEM] veto
// hook MOMENT INV [item=ITEM] [times=N] server OPERATION
typedef struct hook {
    stashsim_hook moment;
    uint16_t holder;
    bool veto;      // lasts until `unhook`
    uint32_t item;  // 0 for any. ACCESS and UPDATED are about no item, so they take none.
    uint32_t times; // how often an action runs, 1 or more
} hook;

typedef enum expect_kind {
    EXPECT_COUNT,   // holder (inventory or ground), item, value
    EXPECT_EMPTY,   // holder
    EXPECT_WEIGHT,  // holder, value
    EXPECT_STACK,   // holder, x, y, item, value, rotated
    EXPECT_OWNER,   // holder, value
    EXPECT_PICKUPS, // value
    EXPECT_REACHED, // value is the probe
    EXPECT_SIZE,    // `INV size WxH`: holder, x, y
    EXPECT_READY,   // `INV@X,Y ready N`: holder, x, y; value is the units that are ready
    EXPECT_ID,      // `INV@X,Y id N`, and likewise the next three
    EXPECT_KEY,
    EXPECT_FLAGS,
    EXPECT_STATE,
    EXPECT_PICKUP_AT, // `ground:N at X,Y`: value, x, y
    EXPECT_CONNECTED, // `PLAYER connected|disconnected`: item is the player, value 1 or 0; no `sees`
    EXPECT_TOTAL,     // `total ITEM N`: item, value; no `sees`
    EXPECT_GONE,      // `INV gone`: holder
    EXPECT_FREE_CELL, // `INV@X,Y empty`: holder, x, y
    EXPECT_WINDOW,    // `PLAYER window INV|none`: item is the player; holder, or 0 for none; no `sees`
    EXPECT_BUSY,      // `PLAYER busy|idle`: item is the player, value 1 or 0; no `sees`
    EXPECT_KIND_COUNT
} expect_kind;

typedef struct expectation {
    expect_kind kind;
    uint16_t holder;
    bool rotated;
    uint32_t item;
    int32_t x, y;
    int64_t value;
} expectation;

typedef struct step {
    step_kind kind;
    uint32_t line; // in its file; 0 if generated
    uint32_t uid;  // set by a transcript and kept by the shrinker; 0 otherwise
    uint16_t player;
    uint16_t directions; // LINK_*
    uint32_t ticks;
    uint32_t blob; // 1 + an index in scenario.blobs, from which the engine fills command.data
    stack_ref stack;
    stashsim_command command;
    union {
        verdict verdict;
        net_settings net;
        packet_fault fault;
        hook hook;
        expectation expect;
    };
} step;

#endif
