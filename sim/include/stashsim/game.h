// A game's own rules on top of libstash, or its own inventory in libstash's place.
// See docs/libstash/your-rules.md and docs/reference/adapter.md.
//
// A library for `--game` defines stashsim_game_entry. A test program passes the table to stashsim_main.
// A release reads the tables of every earlier interface version, so a built library goes on working.
// All of a game's code must be deterministic: no clock, random numbers or addresses, and no state that
// outlives `destroy`.
#ifndef STASHSIM_GAME_H
#define STASHSIM_GAME_H

#include "stash/stash.h"
#include "stashsim/target.h"

#define STASHSIM_MAX_GAME_VERBS 15
#define STASHSIM_MAX_GAME_TRAITS 32
#define STASHSIM_MAX_RUNTIME_TYPES 32
#define STASHSIM_MAX_ARGUMENTS 6

// The server that a game's code runs on. It lasts from `create` to `destroy`. In later releases it may
// gain fields at its end.
typedef struct stashsim_server stashsim_server;
struct stashsim_server {
    stash_world *world;
    const stash_catalog *catalog;
    // The inventory declared under that name, or 0. A scenario may lack any item or inventory, since the
    // shrinker takes away all that a failure doesn't need.
    stash_inventory (*inventory)(stashsim_server *server, const char *name);
    // From a verb: if it succeeds, it should make (count > 0) or destroy so many units. State what the design
    // says, not what the code did: any other change to the world's totals fails as `conservation`.
    void (*declare)(stashsim_server *server, stash_item item, int64_t count);
};

// The comments give the form in a scenario, and the fields of the request. A verb takes each at most once.
// In a target's stashsim_command, `inventory` is `holder` and `subject` is `player`.
typedef enum stashsim_argument {
    STASHSIM_ARG_END,
    STASHSIM_ARG_INVENTORY, // INV: inventory. libstash has checked the player's access to it.
    STASHSIM_ARG_STACK,     // INV@X,Y or INV:ID: inventory, as above, and stack, which may not exist
    STASHSIM_ARG_TARGET,    // INV: target. Nobody has checked the player's access to it.
    STASHSIM_ARG_PLAYER,    // PLAYER: subject
    STASHSIM_ARG_ITEM,      // ITEM: item
    STASHSIM_ARG_COUNT,     // N: count. Mostly a few, but a hostile player sends any number.
    STASHSIM_ARG_NUMBER     // N, from `least` to `most`: value
} stashsim_argument;

typedef struct stashsim_game_verb {
    const char *name;
    bool by_player; // a request, which travels through the player's link; otherwise a step of the server's
    stashsim_argument arguments[STASHSIM_MAX_ARGUMENTS];
    int32_t least, most;
    // Runs on the server, and may run any operations; listeners hear of them once it has returned. If it
    // refuses, each inventory must have the units that it had. `request->player` is who asks, or 0.
    // A game with a `target` leaves it NULL: the Nth verb is submitted as STASHSIM_FIRST_GAME_VERB + N.
    stash_result (*run)(void *state, stashsim_server *server, const stash_op *request);
} stashsim_game_verb;

// Where scenarios may put a trait.
enum {
    STASHSIM_ON_ITEMS = 1 << 0,
    STASHSIM_ON_STACKS = 1 << 1,
    STASHSIM_ON_INVENTORIES = 1 << 2
};

// Scenarios write it as NAME=N, with N from `least` to `most`. The game's code may give it any value and
// data.
typedef struct stashsim_game_trait {
    const char *name;
    uint32_t type;   // STASH_TRAIT_FIRST_CUSTOM to 253
    uint32_t places; // STASHSIM_ON_*; 0 if only the game's code sets it
    int32_t least, most;
    // As in stash_trait_type_def. Clients call `accepts` too, so it has no game state.
    uint32_t parent;
    int32_t (*accepts)(void *user, const stash_trait *trait, const stash_view *view, const stash_stack *units,
                       stash_result *reason);
    void *user;
} stashsim_game_trait;

// Asked whenever the server has finished a step or a tick in which it handled something.
typedef struct stashsim_invariant {
    const char *name; // a failure's signature is invariant/NAME
    // Changes nothing. Before it returns false, it may write the reason into `why`, as snprintf does.
    // In a game with a `target`, `state` is what the target's `create` returned and `server` is NULL.
    bool (*holds)(void *state, stashsim_server *server, char *why, size_t capacity);
} stashsim_invariant;

// All but `version` and `name` is optional. Each list ends with an element whose name is NULL. The names in
// lists are up to 32 lower-case letters, digits and underscores.
typedef struct stashsim_game {
    uint32_t version; // STASHSIM_INTERFACE_VERSION
    const char *name;
    // A scenario whose world random runs use unless given another. Its steps, if any, run first.
    const char *world;
    // What random runs leave out, as --without takes it: whatever this game's server never does.
    const char *without;
    const stashsim_game_verb *verbs;
    const stashsim_invariant *invariants;

    // The game's own inventory, instead of libstash and all that follows.
    const stashsim_target *target;

    const stashsim_game_trait *traits;
    const stash_runtime_type_def *runtime_types; // for `item NAME runtime=TYPE`
    // Makes the game's state, and adds its hooks and listeners with stash_watch. It changes no inventory.
    // `server restart` destroys the state, restores the world from its checkpoint, and calls this again.
    void *(*create)(stashsim_server *server);
    void (*destroy)(void *state);

    // Since version 2. What `--option` takes, each as "NAME" or "NAME=ONE|OTHER". The list ends with NULL.
    const char *const *options;
    // On libstash: for each of `verbs`, the ticks that a player is busy with it, or 0. Its `run` is then
    // called with `dry` set when they ask, and must change nothing; and for real when the time has passed.
    const uint32_t *verb_ticks;
} stashsim_game;

// The value that `--option NAME=VALUE` gave, or NULL. A library may ask from stashsim_game_entry on, and a
// test program from `create` on.
STASH_API const char *stashsim_option(const char *name);

// The table must last as long as the library.
STASH_API const stashsim_game *stashsim_game_entry(void);

#endif
