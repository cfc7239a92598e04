// Every verb, described once. The parser, the printer, the generator, the shrinker, the grouping of failures
// and the oracles all learn from here what a verb is. libstash and the reference model each keep their own
// rule for it, so that they stay independent.
#ifndef SIM_SPEC_VERBS_H
#define SIM_SPEC_VERBS_H

#include "sim/spec/step.h"
#include "stashsim/game.h"

// The comments give the syntax, then the fields of stashsim_command.
typedef enum argument_kind {
    ARG_END,
    ARG_FLAG,        // nothing but its keyword
    ARG_HOLDER,      // INV: holder
    ARG_TARGET,      // INV: target
    ARG_STACK,       // INV@X,Y or INV:ID: holder, stack
    ARG_SUBJECT,     // a stack or an inventory; sets OF_STACK
    ARG_PICKUP,      // ground:N: stack
    ARG_ITEM,        // item
    ARG_PLAYER,      // player
    ARG_OWNER,       // PLAYER or none: player
    ARG_COUNT,       // count
    ARG_CELL,        // X,Y, which the core judges: x, y
    ARG_POSITION,    // X,Y within MAX_COORDINATE: x, y
    ARG_GRID,        // WxH: x, y
    ARG_SLOTS,       // N or WxH: x, y
    ARG_NUMBER,      // from min to max: value
    ARG_THOUSANDTHS, // up to max: value
    ARG_SAVE_SLOT,   // value
    ARG_PRESET,      // value
    ARG_TRIGGER,     // value
    ARG_ENDING,      // value
    ARG_RECIPE,      // value
    ARG_NEW_NAME,    // of the container that it makes: target
    ARG_CHANCE,      // one of the target's: value
    ARG_TORN,        // a percentage: count
    ARG_AMOUNTS,     // ITEM=N...: amounts
    ARG_CHANGES,     // ITEM=+N...: amounts
    ARG_TRAIT,       // KIND[=VALUE]: trait, value
    ARG_TRAIT_KIND,  // KIND: trait
    ARG_NEW_TRAIT,   // the value of the trait in `min`, whose word is the keyword: trait, value
    ARG_SAVED_BYTES, // FILE or hex=HEX: data
    ARG_FORGERY      // request|packet HEX: data; sets WHOLE_PACKET
} argument_kind;

// One without a keyword has a fixed place, and is optional if it has flags. Options follow in any order.
typedef struct argument {
    argument_kind kind;
    const char *keyword;
    uint16_t flags;    // that it sets
    uint16_t excludes; // flags of the options that it can't go with
    bool server_only;
    bool may_be_too_high; // the word `too_high` is one more than `max`, which the target should refuse
    int64_t min, max;
} argument;

typedef enum speaker {
    BY_NOBODY, // the number is no verb
    BY_EITHER, // a player's request, which the server may also run itself
    BY_PLAYER,
    BY_AUTHORITY, // the server's; a player may ask for it, and is refused
    BY_SERVER,
    ABOUT_PLAYER, // written as the player's, but a command of the server's that names them
    BY_TARGET     // reported, and never written in a scenario
} speaker;

// What it does to the world's totals when it takes effect.
typedef enum verb_effect {
    CONSERVES,
    CREATES,        // up to `count` units of `item`
    DESTROYS,       // up to `count` units of its stack, or with 0 all
    CONSUMES,       // up to one unit of its stack
    EXPIRES,        // all of its stack
    TAKES,          // up to each of `amounts`
    ADDS_AND_TAKES, // by the sign of each of `amounts`
    EMPTIES,        // all in its holder
    RELABELS,       // with OF_STACK, its stack's units get other instance data
    FOLLOWS_RECIPE, // `value`'s, unless it only starts one that takes time
    SAVES_HOLDER,
    RESTORES_HOLDER,
    SAVES_WORLD,
    RESTORES_WORLD,
    AS_DECLARED, // a game's own verb says so as it runs
    UNSTATED     // an operation of a game's own code, which answers to its verb
} verb_effect;

// The part that a holder plays in a verb.
enum {
    MAY_LOSE = 1 << 0,
    MAY_GAIN = 1 << 1,
    REARRANGED = 1 << 2,
    // A player must have access to it. Under `gifts` that is waived for one that only gains.
    NEEDS_ACCESS = 1 << 3,
    GIVES = MAY_LOSE | NEEDS_ACCESS,
    RECEIVES = MAY_GAIN | NEEDS_ACCESS
};

enum {
    IN_HOOKS = 1 << 0,     // a hook may run it
    PREDICTED = 1 << 1,    // a client that predicts shows its effect at once
    RATE_LIMITED = 1 << 2, // a player's counts against the drop budget
    SETS_SCENE = 1 << 3,   // so it doesn't tell one bug from another
    NEVER_GENERATED = 1 << 4,
    JOINS = 1 << 5,
    LEAVES = 1 << 6,
    KILLS_OR_REVIVES = 1 << 7,
    IS_EXCHANGE = 1 << 14,       // each of its two holders empties into the other's `returns`, by consent
    FOR_PLAYER = 1 << 15,        // a command of the server's that is judged as `player`'s
    IS_COMPOUND = 1 << 16,       // where commands nest, all that a player does by it is done by its children
    ARMS_FAULT = 1 << 13,        // and never reaches the target
    SINCE_INTERFACE_2 = 1 << 17, // so an earlier game may have used its name, or its bit, for something else
    // Its events, beyond those of the stacks that change.
    TELLS_DROPPED = 1 << 8,
    TELLS_USED = 1 << 9,
    TELLS_TRAITS = 1 << 10, // if they changed
    NO_GAINED_OR_LOST = 1 << 11,
    MAY_REFUSE_SILENTLY = 1 << 12
};

enum {
    MAX_ARGUMENTS = 11
};

typedef struct verb_info {
    const char *name;
    speaker speaker;
    verb_effect effect;
    uint32_t traits;
    argument arguments[MAX_ARGUMENTS + 1]; // up to ARG_END
    uint8_t holder, target, ground;        // their parts; 0 for none
    uint16_t kin;         // the verb that it counts as when failures are grouped; 0 for itself
    uint32_t ticks;       // that a player is busy with a game's verb on libstash; 0 for none
    const char *spelling; // in scenarios, where that isn't its name

    // Worked out from the rest.
    uint32_t takes;    // a bit for each argument_kind
    uint32_t requests; // the same, of those that a player's request states
    uint16_t request_flags, cell_flags;
    bool hidden; // the game has a verb of this name
} verb_info;

// Only verbs_follow_game changes it. The last is blank.
extern verb_info verb_table[VERB_LIMIT + 1];

// A blank one for a number that is no verb.
static inline const verb_info *verb_numbered(uint32_t number) {
    return &verb_table[number < VERB_LIMIT ? number : VERB_LIMIT];
}

static inline const verb_info *verb_in(const stashsim_command *command) {
    return verb_numbered(command->verb);
}

// NULL for a number that is no verb.
static inline const char *verb_name(uint32_t number) {
    return verb_numbered(number)->hidden ? NULL : verb_numbered(number)->name;
}

static inline const char *verb_spelling(const verb_info *verb) {
    return verb->spelling != NULL ? verb->spelling : verb->name;
}

// Its first argument of that kind, or NULL.
static inline const argument *verb_argument(const verb_info *verb, argument_kind kind) {
    for (const argument *each = verb->arguments; each->kind != ARG_END; each++) {
        if (each->kind == kind) {
            return each;
        }
    }
    return NULL;
}

static inline bool verb_takes(const verb_info *verb, argument_kind kind) {
    return (verb->takes >> kind & 1) != 0;
}

static inline bool players_may(const verb_info *verb) {
    return verb->speaker == BY_EITHER || verb->speaker == BY_PLAYER;
}

static inline bool is_of_game(const verb_info *verb) {
    return verb->effect == AS_DECLARED || verb->effect == UNSTATED;
}

// Whether it has a bit in a game's `verbs` and `requests`.
static inline bool is_listed_by_games(const verb_info *verb) {
    return verb->name != NULL && !is_of_game(verb) && !(verb->traits & ARMS_FAULT);
}

// Whether units arrive in an inventory, as in an add or a transfer.
static inline bool brings_units(const verb_info *verb) {
    return ((verb->holder | verb->target) & MAY_GAIN) != 0;
}

// Whether `x` and `y` are a cell, which lies in the target if it has one.
static inline bool names_cell(const stashsim_command *command) {
    const verb_info *verb = verb_in(command);
    return verb_takes(verb, ARG_CELL) && (command->flags & verb->cell_flags) == verb->cell_flags;
}

// Clears the fields that a player's request for its verb can't state.
void keep_to_request(stashsim_command *command);
bool same_request(const stashsim_command *a, const stashsim_command *b);
// Adds the game's verbs, in place of an earlier game's. With NULL there are none.
void verbs_follow_game(const stashsim_game *game);

#endif
