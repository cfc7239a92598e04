// The one table through which the engine runs any inventory system, and what that may call in return. A
// target says by its capabilities what it has, and the generator and the oracles follow from those.
#ifndef SIM_SPEC_TARGET_H
#define SIM_SPEC_TARGET_H

#include "sim/spec/oracle_names.h"
#include "sim/spec/scenario.h"
#include "sim/spec/verbs.h"
#include "sim/support/id_set.h"
#include "stashsim/game.h"

// What a target has: these, and all that stashsim/target.h lets a game declare.
typedef uint64_t capabilities;

#define RULE(name) ((capabilities)STASHSIM_RULE_##name << FIRST_RULE_BIT)
#define FEATURE(name) ((capabilities)STASHSIM_HAS_##name << FIRST_FEATURE_BIT)
#define LIBERTY(name) ((capabilities)STASHSIM_MAY_##name << FIRST_LIBERTY_BIT)

enum {
    FIRST_RULE_BIT = 24,
    FIRST_FEATURE_BIT = 42,
    FIRST_LIBERTY_BIT = 54
};

enum {
    // These three are as in stashsim/target.h.
    REPORTS_HANDLED = STASHSIM_REPORTS_HANDLED,
    REPORTS_ANSWERS = STASHSIM_REPORTS_ANSWERS,
    REPORTS_CHANGES = STASHSIM_REPORTS_CHANGES,
    ON_STREAM = 1 << 3,       // STASHSIM_STREAM
    HAS_INTERFACE_2 = 1 << 4, // or a later one, so it was written knowing what the engine infers

    // The rest is libstash's alone.

    // All that changes the server is a command, announced by `begin`, and they form one flat history in the
    // order of their `handled`. What a check hook runs, the children of a compound command and what a game's
    // verb runs lie between the two; what a listener runs comes after the outermost `handled`. A FIRE is
    // handled before its response runs. All that a game's own code runs has COMMAND_BY_GAME.
    REPORTS_NESTING = 1 << 5,
    REPORTS_EVENTS = 1 << 6,
    REPORTS_CONNECTIONS = 1 << 7, // `status`, and why each ended
    REPORTS_RESENDS = 1 << 8, // `sends_reliable`, `reliable_acked` and `progress`; it slows down by itself

    SHOWS_SETTINGS = 1 << 9, // a client's view has all that the server's has, and not only rows
    SHOWS_DETAILS = 1 << 10, // `stack_details`, `holder_details`, `explain_hash`, `next_id` and `next_key`
    SHOWS_TOPICS = 1 << 11,  // `packet_is_about`

    HAS_FRESH_CLIENTS = 1 << 12, // a new connection's client has nothing yet
    HAS_STARTERS = 1 << 13,
    HAS_BANDWIDTH_CAPS = 1 << 14, // `set_bandwidth`
    HAS_WIRE_SETTINGS = 1 << 15,  // `replication`, `first_sequence`, `audit` and `max_requests_per_tick`
    HAS_PROBES = 1 << 16,         // those of sim/spec/probes.h

    // Parts of docs/libstash/rules.md that no game is asked to keep to.
    HONOURS_GROUND = 1 << 17,     // where drops land, how pickups merge, and dropping at death
    HONOURS_TRAITS = 1 << 18,     // traits other than marks, presets, hosts and triggers
    HONOURS_EVERY_RULE = 1 << 19, // to the letter, so that the reference model applies

    RUNS_NO_GAME_CODE = 1 << 20, // which could change a row and not say so
    OF_LIBSTASH_ALONE = (1 << 21) - REPORTS_NESTING
};

enum {
    // A holder with no more rows is read and judged whole at every look, which finds a missing report at
    // once.
    FEW_ROWS = 64
};

typedef enum command_origin {
    ORIGIN_SUBMITTED, // by a step or a hook, a host player's included
    ORIGIN_NETWORK,   // a client's request
    ORIGIN_CHILD,     // of a compound command
    ORIGIN_TIMER      // EXPIRE, ROLL, the every-tick TRIGGER, and a DISCONNECT that the transport decided
} command_origin;

typedef enum event_kind {
    EVENT_ADDED,
    EVENT_REMOVED,
    EVENT_CHANGED,
    EVENT_GAINED,
    EVENT_LOST,
    EVENT_DROPPED,
    EVENT_USED,
    EVENT_MOUNTED,
    EVENT_FIRED,
    EVENT_LAYOUT,
    EVENT_TRAITS,
    EVENT_OWNER,
    EVENT_UPDATED,
    EVENT_DESTROYED,
    EVENT_PICKUP,
    EVENT_REFUSED,
    EVENT_KIND_COUNT
} event_kind;

// See "Events" in docs/libstash/rules.md.
typedef struct target_event {
    event_kind kind;
    uint16_t holder;
    uint16_t player;    // on the server: who asked for the operation
    uint32_t operation; // on the server: rises with each command that is handled, though not always by 1
    int64_t amount;
    stashsim_row row; // the snapshot; `state` and `misbound` are 0
} target_event;

// What a check's hook is told. See "Hooks and events" in docs/libstash/rules.md.
typedef struct hook_question {
    stashsim_hook moment;
    uint32_t holder, player, item, stack;
    int32_t count;
    uint32_t dry;
} hook_question;

typedef struct trait_value {
    bool set, server_only, transient;
    int64_t value;
} trait_value;

typedef struct disabled_slot {
    int32_t x, y; // -1, -1 is the whole inventory
    uint32_t reasons;
} disabled_slot;

enum {
    MAX_DISABLED_SLOTS = 24,
    DISABLING_REASONS = 8,
    // In details, one element stands for all of a game's own traits. It is transient if they all are, and its
    // value is a hash of the others.
    TRAITS_OF_GAME = TRAIT_NONE
};

// What the hashes in a row stand for.
typedef struct stack_details {
    trait_value traits[TRAIT_KIND_COUNT]; // instance traits alone
    uint32_t cooling_count;
    int64_t cooling[MAX_COOLING_STACK]; // thousandths of a tick left at 1x for each unit not ready, ascending
    bool flying;                        // a pickup on the server
    int32_t velocity_x, velocity_y;
} stack_details;

// What the hashes in a view stand for.
typedef struct holder_details {
    trait_value traits[TRAIT_KIND_COUNT];
    uint32_t rate; // thousandths
    uint32_t disabled_count;
    disabled_slot disabled[MAX_DISABLED_SLOTS]; // by y, then x
    bool consents;                              // to a trade
} holder_details;

typedef struct player_status {
    bool on_server, on_client; // whether each end thinks that it is connected; a host has no client
    bool dead;
    stashsim_ending client_ending; // once the client has given up
    uint32_t drops_in_window;      // what the server has charged to the budget
    uint32_t requests_included;    // of this connection: how many the confirmed state is said to include
    uint64_t unacknowledged_bytes; // of the server's reliable stream
    bool requests_wait;            // on the server, for a later tick
    bool guess_overruled;          // a game's trait had a say in what the client shows
} player_status;

// How far both ends of a connection have got, in bytes. A change that waits as a reference counts as 8.
typedef struct connection_progress {
    uint64_t waiting;   // to be sent or acknowledged
    uint64_t delivered; // since it began
} connection_progress;

// The engine's table, whose first member the public one is.
typedef struct target_host {
    stashsim_host base;
    const scenario *scenario;
    // `depth` counts the hooks and listeners that the command was started from.
    void (*begin)(struct target_host *host, const stashsim_command *command, command_origin origin,
                  uint32_t depth);
    void (*event)(struct target_host *host, uint16_t endpoint, const target_event *event);
    // As `changed`, for the holder's settings and the row with that id, if any, or EVERY_ID. May be NULL.
    void (*row_changed)(struct target_host *host, uint16_t endpoint, uint16_t holder, uint32_t id);
    // With REPORTS_NESTING: each check that the server reaches, whether or not a hook is armed. May be NULL.
    void (*asked)(struct target_host *host, const hook_question *question);
    const stashsim_world *world; // NULL unless the target has a `library`
    uint32_t armed;              // bit for each stashsim_hook with an armed hook; the rest needn't be called
    bool has_chances;            // armed, likewise
    const uint64_t *now;
    bool is_traced;     // so `describe` may be called
    bool is_unjudged;   // so `event` and `asked` needn't be
    bool may_arm_hooks; // at some time in this run
    // For a game's own code: what its verb declares, and that its verdict has decided the innermost open
    // command.
    void (*game_declares)(struct target_host *host, uint32_t item, int64_t count);
    void (*overruled)(struct target_host *host);
    // What the import in hand refused or left out, in words. May be NULL.
    void (*import_fell_short)(struct target_host *host, const char *how);
    // The packet that is sent next carries these bytes of a reliable stream.
    void (*sends_reliable)(struct target_host *host, uint64_t offset, uint32_t size);
    // The sender of a reliable stream has learnt that all before `offset` has arrived.
    void (*reliable_acked)(struct target_host *host, uint16_t player, bool to_server, uint64_t offset);

    // A check of the target's own has failed. It may be called from `destroy`.
    void (*fail)(struct target_host *host, oracle_id oracle, const char *check, const char *message);
} target_host;

// A `deliver`, or with NULL `bytes` a `tick`.
typedef struct coming_call {
    uint16_t endpoint, player;
    uint32_t login, size;
    const uint8_t *bytes;
} coming_call;

typedef struct target_table target_table;

// The calls that stashsim/target.h has too mean the same here. Any other is needed only with the capability
// that names it.
struct target_table {
    const char *name;
    capabilities capabilities;
    uint32_t hooks, disk_faults;    // as in stashsim/target.h
    const stashsim_target *library; // that it stands for, if it is served through the public interface
    bool (*has_verb)(const target_table *table, uint32_t verb);

    // Of the game that it runs, if any.
    const stashsim_game *game;
    const scenario *world; // that random runs use unless given another; may be NULL
    void *(*game_state)(void *self, stashsim_server **server);

    void *(*create)(const target_table *table, target_host *host);
    void (*destroy)(void *self);
    stashsim_outcome (*submit)(void *self, const stashsim_command *command);
    void (*tick)(void *self, uint16_t endpoint, uint64_t now);
    void (*deliver)(void *self, uint16_t player, bool to_server, const uint8_t *bytes, size_t size,
                    uint64_t now);
    void (*observe)(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view);
    // These six may be NULL. The first is `observe` with only those rows, for a target that calls
    // `row_changed`.
    void (*observe_rows)(void *self, uint16_t endpoint, uint16_t holder, const id_set *ids,
                         stashsim_view *view);
    void (*observe_player)(void *self, uint16_t player, stashsim_player_view *view);
    void (*observe_slots)(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view,
                          stashsim_slot *slots);
    bool (*idle)(void *self, uint16_t player);
    uint64_t (*wake)(void *self, uint16_t endpoint);
    size_t (*describe)(void *self, bool to_server, const uint8_t *bytes, size_t size, char *text,
                       size_t capacity);

    // For a game in another process; otherwise NULL.

    // These are the calls that come next, unless the run fails or the target reports that it `ended`
    // something.
    void (*foresee)(void *self, const coming_call *calls, uint32_t count);
    // Between these two, the first run of each process has a game that has just started, where that can be.
    // The second gives what the last such game printed in that run.
    void (*start_afresh)(void);
    const char *(*fresh_log)(void);
    bool runs_one_at_a_time;

    // On a client these three read the confirmed state.
    void (*stack_details)(void *self, uint16_t endpoint, uint16_t holder, uint32_t id, stack_details *out);
    void (*holder_details)(void *self, uint16_t endpoint, uint16_t holder, holder_details *out);
    uint32_t (*next_id)(void *self, uint16_t endpoint, uint16_t holder);
    // What a `data` or `secret` that it has shown in this run stands for, among traits of the other sort.
    bool (*explain_hash)(void *self, uint32_t hash, holder_details *out);
    uint64_t (*next_key)(void *self); // on the server
    void (*status)(void *self, uint16_t player, player_status *out);
    connection_progress (*progress)(void *self, uint16_t player);
    // Tells both ends of the connection, and of later ones, the link's cap.
    void (*set_bandwidth)(void *self, uint16_t player, uint32_t bytes_per_second);
    bool (*packet_is_about)(void *self, bool to_server, const uint8_t *bytes, size_t size, uint16_t holder);
};

// Whether it has all of them.
static inline bool target_can(const target_table *table, capabilities wanted) {
    return (table->capabilities & wanted) == wanted;
}

// Whether it takes the verb from a player, or else from the server.
static inline bool target_takes_from(const target_table *table, uint32_t verb, bool from_player) {
    const stashsim_target *library = table->library;
    if (library == NULL || library->requests == 0 || !is_listed_by_games(verb_numbered(verb))) {
        return table->has_verb(table, verb);
    }
    return table->has_verb(table, verb) &&
           ((from_player ? library->requests : library->verbs) & STASHSIM_VERB_BIT(verb)) != 0;
}

#endif
