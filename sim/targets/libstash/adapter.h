// libstash behind the target table: a server world, and a client world for each connected player.
#ifndef SIM_TARGETS_LIBSTASH_ADAPTER_H
#define SIM_TARGETS_LIBSTASH_ADAPTER_H

#include "core/world/containers.h"
#include "sim/spec/game_words.h"
#include "sim/support/number_map.h"
#include "sim/support/text.h"
#include "sim/targets/libstash/target.h"

// The trait types that the simulator defines, as a game would. With a game they are the last two.
enum {
    MARK_TRAIT_TYPE = STASH_TRAIT_FIRST_CUSTOM,
    MAX_STACKS_TRAIT_TYPE
};

// What it declares, to the engine and as a black box alike.
enum {
    LIBSTASH_RULES =
        (STASHSIM_RULE_SAVES_TOGETHER * 2 - 1) | STASHSIM_RULE_SAVES_GROUND | STASHSIM_RULE_DEAD_MAY_ACT,
    LIBSTASH_FEATURES = STASHSIM_HAS_MARKS | STASHSIM_HAS_ROTATION | STASHSIM_HAS_CONFIRMED_COPY |
                        STASHSIM_HAS_SECOND_LOGINS | STASHSIM_HAS_FORGED_SENDERS | STASHSIM_HAS_HOST_PLAYERS |
                        STASHSIM_HAS_DRY_RUNS | STASHSIM_HAS_CURSORS | STASHSIM_HAS_CONTAINERS |
                        STASHSIM_HAS_WINDOWS | STASHSIM_HAS_TIMED_RECIPES
};

// For libstash_target's `create`: with malloc's memory, which nothing poisons.
extern const target_table libstash_unaided;

typedef struct stash_adapter stash_adapter;
typedef struct audit audit;

typedef struct stash_endpoint {
    stash_adapter *adapter;
    uint16_t number;
    stash_world *world; // NULL for a player with no client
    stash_observer observer;
    stash_point at; // where the game has the player
    uint32_t bytes_per_second;
    uint32_t logins;
    bool guess_overruled;
} stash_endpoint;

// A command between `begin` and `handled`.
typedef struct open_command {
    stashsim_command command;
    const stash_op *op;
    uint16_t sender; // of a client's request
} open_command;

typedef struct game_session {
    stashsim_server server; // first, so that a callback can find the rest
    stash_adapter *adapter; // NULL while there is no state
    void *state;
    bool only_judges; // the verb that is running, which takes time
} game_session;

struct stash_adapter {
    target_host *host;
    const scenario *scenario;
    const stashsim_game *game_table; // NULL without a game
    uint16_t players;
    uint16_t declared;     // inventories that aren't starters
    uint16_t real_holders; // the numbers from here on are containers'
    number_map keys;       // of the containers that this server has had, by handle
    number_map known_keys; // of those that any has had
    uint32_t handle_base;  // a declared inventory's handle is this plus its number
    uint32_t tags[MAX_TAGS];
    stash_allocator allocator;
    stash_catalog *catalog;
    heap numbers;                      // the runtime states
    stash_endpoint *endpoints;         // the server first
    uint64_t now;                      // the latest that any endpoint has been told
    uint64_t callbacks;                // packets, events and questions so far
    bool quiet;                        // while a world is being set up
    const stashsim_command *submitted; // what the next operation from the caller stands for
    bool awaits_submitted;             // otherwise the caller is the game's own code
    const struct channel *sending;     // of the packet that is being sent, if any
    game_session game;
    ARRAY(open_command) open;
    ARRAY(stashsim_row) rows;
    ARRAY(uint8_t) scratch;
    text spoilt;            // the last save that was
    bool may_spoil;         // a game never sees `spoil=`
    uint64_t saved_handles; // a hash of those in the last checkpoint
    int64_t stacks_loaded;  // by the outcome of the last load

    text hashed;          // the traits behind each hash so far, each after a hashed_traits
    number_map hashed_at; // 1 + where
    audit *audit;         // NULL unless the scenario asks for one
};

static inline stash_world *adapter_server(const stash_adapter *self) {
    return self->endpoints[STASHSIM_SERVER].world;
}

// 0 unless it is a container's.
static inline uint64_t key_of_holder(const stash_adapter *self, uint16_t holder) {
    bool may_be = holder >= self->real_holders && holder != STASHSIM_NOWHERE && self->known_keys.count > 0;
    return may_be ? self->host->base.container_key(&self->host->base, holder) : 0;
}

static inline uint16_t holder_of_key(const stash_adapter *self, uint64_t key) {
    return key != 0 && number_map_get(&self->known_keys, key) != 0
               ? self->host->base.container_holder(&self->host->base, key)
               : STASHSIM_NOWHERE;
}

static inline stash_inventory handle_of_holder(const stash_adapter *self, const stash_world *world,
                                               uint16_t holder) {
    if (holder >= self->real_holders) {
        stash_inventory inner = stash_container(world, key_of_holder(self, holder));
        return inner != 0 ? inner : UINT32_MAX;
    }
    return holder == STASHSIM_GROUND  ? 0
           : holder <= self->declared ? self->handle_base + holder
                                      : (uint32_t)holder - self->declared;
}

// Also of one that has ended.
static inline uint16_t holder_of_handle(const stash_adapter *self, stash_inventory handle) {
    if (handle == 0 || handle > self->handle_base + self->declared) {
        return handle == 0 ? STASHSIM_GROUND : holder_of_key(self, number_map_get(&self->keys, handle));
    }
    return (uint16_t)(handle > self->handle_base ? handle - self->handle_base : self->declared + handle);
}

// What an operation names. A container's old handle names nothing, though a load has brought it back.
static inline uint16_t holder_named(const stash_adapter *self, stash_inventory handle, uint64_t key) {
    if (key != 0) {
        return holder_of_key(self, key);
    }
    uint16_t holder = holder_of_handle(self, handle);
    return holder < self->real_holders || inventory_find(adapter_server(self), handle) != NULL
               ? holder
               : STASHSIM_NOWHERE;
}

// A shape's traits, in the core's terms.
typedef struct shape_traits {
    stash_trait traits[TRAIT_KIND_COUNT + MAX_DECLARED_GAME_TRAITS];
    stash_filter_storage filter, host;
} shape_traits;

// definitions.c
void adapter_define_catalog(stash_adapter *self);
stash_runtime_type_def adapter_runtime_type(stash_adapter *self);
uint32_t adapter_trait_type(trait_kind kind);
stash_trait adapter_trait(const stash_adapter *self, trait_kind kind, int64_t value,
                          stash_filter_storage *filter);
// False for a type that scenarios don't have.
bool adapter_read_trait(const stash_adapter *self, const stash_trait *trait, trait_kind *kind,
                        int64_t *value);
// Returns how many it wrote.
size_t adapter_amounts(const stashsim_amount from[STASHSIM_MAX_AMOUNTS], stash_amount *out);
stash_preset adapter_preset(const stash_adapter *self, const shape *from, shape_traits *storage);
stash_inventory_def adapter_inventory_def(const stash_adapter *self, const inventory_decl *from,
                                          shape_traits *storage);

// endpoints.c
// NULL if that end has no connection.
const struct channel *adapter_channel(const stash_adapter *self, uint16_t player, bool on_server);
// The definition points to `starter` and `traits`.
stash_world_def adapter_server_def(stash_adapter *self, stash_inventory_def *starter, shape_traits *traits);
// With a `restart`, which may be NULL, from the checkpoint if there is one.
void adapter_start_server(stash_adapter *self, const stashsim_command *restart);
void adapter_start_client(stash_adapter *self, uint16_t player);
void adapter_stop(stash_endpoint *endpoint);

// commands.c
// The verb that one of the core's stands for; VERB_LIMIT if there is none.
uint32_t adapter_verb_of(uint32_t core_verb);
// The verb that an event should name: one of stash/operation.h, or 0.
stash_verb adapter_verb_as_told(stash_verb verb);
stashsim_outcome adapter_submit(void *target, const stashsim_command *command);
void adapter_op_begins(void *user, const stash_op *op, op_origin origin, stash_player sender, uint32_t depth);
void adapter_op_handled(void *user, const stash_outcome *outcome);

// game.c
enum {
    GAME_VERB_BYTES = 11
};
void adapter_define_game_types(stash_adapter *self);
// Returns how many it wrote.
size_t adapter_game_traits(const game_traits *declared, stash_trait *out);
void adapter_start_game(stash_adapter *self);
void adapter_stop_game(stash_adapter *self);
void *adapter_game_state(void *target, stashsim_server **server);
void adapter_build_game_verb(const stashsim_command *command, stash_op *op, uint8_t data[GAME_VERB_BYTES]);
stash_result adapter_run_game_verb(void *user, stash_world *world, const stash_op *op);
uint32_t adapter_game_verb_ticks(void *user, const stash_op *op);
stashsim_command adapter_game_verb_of(const stash_adapter *self, const stash_op *op, stash_player sender);
stashsim_command adapter_command_by_game(stash_adapter *self, const stash_op *op);

// storage.c
stash_result adapter_save(stash_adapter *self, const stashsim_command *command);
// `bytes` is NULL if it was never written.
span adapter_read_save(stash_adapter *self, const stashsim_command *load);
stash_outcome adapter_load(stash_adapter *self, const stashsim_command *command, span bytes);
stash_result adapter_checkpoint(stash_adapter *self);
stash_result adapter_restore(stash_adapter *self, const stashsim_command *restart);

// views.c
void adapter_observe_player(void *target, uint16_t player, stashsim_player_view *view);
// Fills in place, since copying a struct that was just written field by field stalls the processor.
void adapter_event_row(stash_adapter *self, const stash_stack *snapshot, stashsim_row *row);
void adapter_observe(void *target, uint16_t endpoint, uint16_t holder, stashsim_view *view);
void adapter_observe_rows(void *target, uint16_t endpoint, uint16_t holder, const id_set *ids,
                          stashsim_view *view);
void adapter_stack_details(void *target, uint16_t endpoint, uint16_t holder, uint32_t id, stack_details *out);
void adapter_holder_details(void *target, uint16_t endpoint, uint16_t holder, holder_details *out);
bool adapter_explain_hash(void *target, uint32_t hash, holder_details *out);
uint32_t adapter_next_id(void *target, uint16_t endpoint, uint16_t holder);

// packets.c
// These two read reliable messages only while their packet is being sent.
size_t adapter_describe(void *target, bool to_server, const uint8_t *bytes, size_t size, char *words,
                        size_t capacity);
bool adapter_packet_is_about(void *target, bool to_server, const uint8_t *bytes, size_t size,
                             uint16_t holder);
// The command that an operation which the simulator didn't submit on the server stands for.
stashsim_command adapter_command_of(const stash_adapter *self, const stash_op *op, stash_player sender);

#endif
