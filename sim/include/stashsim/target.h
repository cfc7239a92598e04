// The table through which the simulator runs an inventory system. See docs/reference/adapter.md.
//
// A target owns a server and one client for each player. They may share no state: a client learns things
// only from the bytes that `deliver` hands it. An endpoint is STASHSIM_SERVER or a player's number.
//
// In later releases enums may gain values. A game's tables, stashsim_command and stashsim_outcome change only
// with STASHSIM_INTERFACE_VERSION, and earlier versions are still served. That number also rises when a
// struct that a game is given gains a field, so that an earlier stashsim refuses a library that may read it.
#ifndef STASHSIM_TARGET_H
#define STASHSIM_TARGET_H

#include "stashsim/host.h"
#include "stashsim/world.h"

#define STASHSIM_INTERFACE_VERSION 2
#define STASHSIM_NEVER UINT64_MAX
#define STASHSIM_VERB_BIT(verb) ((uint64_t)1 << (verb))
#define STASHSIM_HOOK_BIT(point) ((uint32_t)1 << (point))
#define STASHSIM_CONFIRMED 0x8000U // added to a player's number: their client's copy without its guesses
#define STASHSIM_MAX_PROBES 64
#define STASHSIM_MAX_CHANCES 32

enum {
    STASHSIM_REPORTS_HANDLED = 1 << 0,
    STASHSIM_REPORTS_ANSWERS = 1 << 1,
    STASHSIM_REPORTS_CHANGES = 1 << 2
};

enum {
    STASHSIM_DATAGRAMS, // packets may be lost, late, doubled or damaged
    STASHSIM_STREAM     // messages arrive whole, once and in order, as long as their connection lasts
};

// What the game enforces, with the limits that the world gives. It is held to each both ways: nothing
// forbidden takes effect, and the result in the comment is given for no other reason.
enum {
    STASHSIM_RULE_OWNERSHIP = 1 << 0,            // not_allowed
    STASHSIM_RULE_GIFTS = 1 << 1,                // not_allowed
    STASHSIM_RULE_RANGE = 1 << 2,                // not_allowed
    STASHSIM_RULE_INTERACTION_DISTANCE = 1 << 3, // not_allowed
    STASHSIM_RULE_CULL_DISTANCE = 1 << 4,
    STASHSIM_RULE_DROP_BUDGET = 1 << 5, // rate_limited
    STASHSIM_RULE_GROUND_LIMIT = 1 << 6,
    STASHSIM_RULE_PICKUP_LIFETIME = 1 << 7,
    STASHSIM_RULE_WEIGHT = 1 << 8,          // weight_exceeded
    STASHSIM_RULE_FILTERS = 1 << 9,         // rejected_by_trait
    STASHSIM_RULE_BINDING = 1 << 10,        // not_allowed, cannot_drop
    STASHSIM_RULE_USE_CONSUMES = 1 << 11,   // a `use` of a consumable that succeeds destroys one unit
    STASHSIM_RULE_SAVES_TOGETHER = 1 << 12, // a restart brings back one moment of the past
    STASHSIM_RULE_SAVES_APART = 1 << 13,    // a restart may lose units, but makes none
    STASHSIM_RULE_SAVES_GROUND = 1 << 14,   // pickups are part of that one moment
    STASHSIM_RULE_DEAD_MAY_ACT = 1 << 15    // not_allowed; needs `observe_player`
};

// What it can take, so that random runs include it.
enum {
    STASHSIM_HAS_CURSORS = 1 << 0,        // hands: inventories with `returns`
    STASHSIM_HAS_MARKS = 1 << 1,          // instance data: an add whose `trait` is STASHSIM_MARK
    STASHSIM_HAS_ROTATION = 1 << 2,       // layouts that let items turn
    STASHSIM_HAS_CONFIRMED_COPY = 1 << 3, // clients predict, and can be observed with STASHSIM_CONFIRMED
    STASHSIM_HAS_SECOND_LOGINS = 1 << 4,  // on a stream: STASHSIM_CONNECT for a player who is connected
    STASHSIM_HAS_FORGED_SENDERS = 1 << 5, // requests with `claims`
    STASHSIM_HAS_HOST_PLAYERS = 1 << 6,   // whose requests `submit` runs at once
    STASHSIM_HAS_DRY_RUNS = 1 << 7,       // commands with STASHSIM_DRY
    STASHSIM_HAS_CONTAINERS = 1 << 8,     // items that hold an inventory
    STASHSIM_HAS_WINDOWS = 1 << 9,        // inventories that must be opened; needs `observe_player`
    STASHSIM_HAS_TIMED_RECIPES = 1 << 10  // needs `observe_player`, and STASHSIM_FINISH reported as handled
};

// What it does by design that would otherwise be a finding.
enum {
    STASHSIM_MAY_OVERFILL_STACKS = 1 << 0,
    STASHSIM_MAY_PREDICT_IN_PLACE = 1 << 1, // a client guesses in its only copy, so it is judged at rest
    STASHSIM_MAY_UNLOAD_PLAYERS = 1 << 2,   // what a player carries isn't `present` while they are away
    STASHSIM_MAY_KEEP_OLD_VIEWS = 1 << 3,   // a client keeps the last that it saw of what it no longer gets
    STASHSIM_MAY_BURST_DROPS = 1 << 4, // the budget is a token bucket or a fixed window, not a sliding one
    STASHSIM_MAY_CHANGE_DATA = 1 << 5  // instance data blends or wears, so units are told apart by item alone
};

typedef struct stashsim_target {
    uint32_t version; // STASHSIM_INTERFACE_VERSION
    uint32_t reports; // STASHSIM_REPORTS_*
    const char *name;
    uint64_t verbs; // STASHSIM_VERB_BIT of each verb that it has; but see `requests`

    // Makes a server with empty inventories. On a stream, or if the target has STASHSIM_CONNECT, the
    // simulator then submits that for each player; otherwise all are connected from the start. Each
    // STASHSIM_CONNECT gives its player a new client, even one who has one.
    void *(*create)(const stashsim_world *world, stashsim_host *host);
    void (*destroy)(void *self);
    // Hands a player's command to their client and returns STASHSIM_SENT, or runs the server's at once. For
    // the server's, STASHSIM_SENT has the simulator work out the outcome from what changed.
    stashsim_outcome (*submit)(void *self, const stashsim_command *command);
    // Lets an endpoint work and send. `now` rises, by more than 1 after a stall or skipped idle time. On a
    // stream it may be NULL.
    void (*tick)(void *self, uint16_t endpoint, uint64_t now);
    // A packet or a message arrives.
    void (*deliver)(void *self, uint16_t player, bool to_server, const uint8_t *bytes, size_t size,
                    uint64_t now);
    // Fills in a zeroed view. Beside `observe_slots` it is asked only for the ground, and may be NULL.
    void (*observe)(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view);

    // The rest is optional.

    // Whether neither end of this player's connection has anything left to send or to have acknowledged.
    bool (*idle)(void *self, uint16_t player);
    // The first tick at which the endpoint has work if nothing arrives or is submitted, or STASHSIM_NEVER.
    uint64_t (*wake)(void *self, uint16_t endpoint);
    // Puts a packet into words for traces, like snprintf.
    size_t (*describe)(void *self, bool to_server, const uint8_t *bytes, size_t size, char *text,
                       size_t capacity);

    // Since version 2.

    // Fills in an inventory's zeroed slots, row by row. A command's `stack` is then its slot's index plus 1.
    // `view` comes as declared: change its `present`, `owner` or size where those differ now. A client
    // needn't know the owner.
    void (*observe_slots)(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view,
                          stashsim_slot *slots);
    // The verbs that a client can send. Unless it is 0, players get only these, and the server only `verbs`.
    uint64_t requests;
    uint32_t transport;   // STASHSIM_DATAGRAMS or STASHSIM_STREAM
    uint32_t rules;       // STASHSIM_RULE_*
    uint32_t features;    // STASHSIM_HAS_*
    uint32_t liberties;   // STASHSIM_MAY_*
    uint32_t hooks;       // STASHSIM_HOOK_BIT of each point at which it calls the host's `hook`
    uint32_t disk_faults; // those that it should survive, of STASHSIM_FAILED, STASHSIM_TORN and STASHSIM_LATE
    // The names that it gives to the host's `probe` and `chance`. Each list ends with NULL.
    const char *const *probes, *const *chances;
    // Fills in a zeroed view.
    void (*observe_player)(void *self, uint16_t player, stashsim_player_view *view);
} stashsim_target;

#endif
