// The reference model's data. Nothing outside sim/oracles/model includes this.
#ifndef SIM_ORACLES_MODEL_STATE_H
#define SIM_ORACLES_MODEL_STATE_H

#include "sim/oracles/model/model.h"
#include "sim/support/number_map.h"
#include "sim/support/text.h"

enum {
    MODEL_MAX_DEPTH = 16,
    MODEL_STACK_TRAIT_BYTES = 128,
    MODEL_NORMAL_RATE = 1000
};

// A stack's instance traits. The three masks have a bit for each trait_kind, and bit 0 for all of a game's
// own.
typedef struct instance_traits {
    uint8_t set, server_only, transient;
    uint8_t bound_can;
    int32_t weight, mark;
    uint32_t mark_bytes;
} instance_traits;

// Traits that were found to be what a row's hashes stand for. All zeroes is true of any stack.
typedef struct verified_traits {
    instance_traits traits;
    uint32_t data, secret;
} verified_traits;

// A stack, or on the ground a pickup.
typedef struct model_stack {
    uint64_t key;
    uint32_t id, item;
    int32_t count;
    int32_t x, y;
    uint32_t flags, state;
    uint32_t adopted_data; // the row's hash, which a guess must carry along
    instance_traits traits;
    verified_traits verified;
    bool rotated;
    bool weighed_by_game; // through a trait that derives from weight
    bool flying;          // this and the rest are a pickup's
    int32_t velocity_x, velocity_y;
    uint32_t next_nearby; // an id, or 0
    uint64_t made_at;
} model_stack;

// One unit that was not ready when it was last looked at.
typedef struct cooling_unit {
    uint32_t stack;
    int64_t ready_at; // on its holder's clock
} cooling_unit;

// What is left of each cooldown that is running in one stack, ascending.
typedef struct cooldown_list {
    uint32_t count;
    int64_t left[MAX_COOLING_STACK];
} cooldown_list;

// Units on their way from one place to another. A key of 0 asks for a new one.
typedef struct loose_units {
    model_stack stack;
    cooldown_list cooldowns;
} loose_units;

typedef struct model_layout {
    int32_t width, height;
    bool single_cell, rotates;
} model_layout;

// An inventory, or the ground. Its address lasts for the run.
typedef struct model_holder {
    uint16_t number; // STASHSIM_NOWHERE for a container's, which has the next three instead
    uint64_t key;
    struct model_holder *parent;
    uint32_t id_in_parent;
    bool exists;
    bool opened;
    bool misplaced; // as adopted from a client, its stacks overlap or leave the grid
    uint16_t owner;
    model_layout layout;
    uint32_t next_id;
    ARRAY(model_stack) stacks;   // by id
    ARRAY(cooling_unit) cooling; // by stack, then by time
    int64_t clock;               // the sum of its rate over all ticks up to `clock_tick`
    uint64_t clock_tick;
    holder_details settings; // a container has the rate of the outermost inventory
    // The view's hashes when the settings were last found right.
    bool settings_verified;
    uint32_t verified_data, verified_secret;
    // See places.c. It is current only while `is_mapped`.
    ARRAY(uint32_t) map;
    bool is_mapped;
    id_set changed_ids; // while it is listed as changed
    bool listed_as_changed, listed_as_ticking;
    bool owes_trigger;        // the every-tick one, in this tick
    uint64_t triggered_until; // the tick after the last in which it had that
    // Of a hand.
    bool due, due_by_request;
    const struct model_holder *consents_to;
    uint64_t looks; // also of a container: a hash of all that a consent is about
} model_holder;

typedef ARRAY(model_holder) model_holder_list;
typedef ARRAY(model_holder *) model_holder_refs;

typedef struct model_point {
    int32_t x, y;
} model_point;

// A recipe, or a verb of the game's, that is taking its time.
typedef struct model_job {
    uint16_t verb; // that will end it; 0 if there is none
    uint16_t holder;
    int64_t value;
    uint64_t due;
} model_job;

typedef struct model_player {
    model_point at;
    const model_holder *window;
    model_job job;
    bool connected, dead, dead_at_checkpoint;
    ARRAY(uint64_t) drop_ticks; // of accepted drops, oldest first
} model_player;

typedef struct model_save {
    int64_t slot;
    bool damaged;
    uint32_t longest_chain, stack_count;
    uint64_t highest_key;
    model_holder_list tree; // the inventory, and each container's right after its stack
} model_save;

typedef struct model_checkpoint {
    bool written;
    uint64_t tick, next_key;
    model_holder_list holders; // the declared ones, and then the containers
} model_checkpoint;

typedef struct model_place {
    int32_t x, y;
    bool rotated;
} model_place;

// Room for some units: in the stack with that id, or with id 0 in a new one at `place`.
typedef struct model_room {
    uint32_t id;
    int32_t count;
    model_place place;
} model_room;

// A stack to come back to, with a number to sort it by.
typedef struct noted_stack {
    uint64_t key;
    int64_t rank;
    uint32_t id;
} noted_stack;

// One that the target has asked, or the rules do, or both.
typedef struct model_question {
    hook_question told;
    bool by_target, by_rules;
} model_question;

// A command that has begun and is not yet handled.
typedef struct open_command {
    stashsim_command command;
    uint32_t depth;
    uint64_t accepted_before;
    bool is_child, of_drop_all;
    uint16_t payer; // whose budget it counts against, if it is a drop
    bool overruled;
    uint32_t first_question; // of its own in model.questions
    // The rest is for compound commands.
    bool started;
    bool running; // it passed its checks, and so may have children
    stashsim_outcome outcome;
    uint32_t first_noted; // where its stacks start in model.awaited
    uint32_t cursor;      // the next of them; for KILL, the next inventory
    uint32_t next_hand;   // KILL
    uint16_t doomed;      // KILL: the starter whose drop-all has just run
    uint32_t sent_home;   // EMPTY: the last stack that has had its transfer
} open_command;

typedef enum tick_phase {
    PHASE_EXPIRY,
    PHASE_FLIGHT,
    PHASE_JOBS,
    PHASE_REQUESTS,
    PHASE_TRIGGERS,
    PHASE_BETWEEN_TICKS
} tick_phase;

struct model {
    const scenario *world;
    model_numbering numbering;
    uint64_t now, next_key;
    model_holder_list holders;    // the ground and the declared inventories
    model_holder_refs containers; // all that there have been
    number_map container_by_key;  // 1 + an index in those
    model_holder nowhere;         // what a number that names nothing stands for
    model_holder_refs hands;      // in order of creation
    ARRAY(model_player) players;
    ARRAY(hook) vetoes;
    ARRAY(model_save) saves;
    number_map saved_keys; // where each key that a save has was last put
    model_checkpoint checkpoint;

    ARRAY(open_command) open;
    ARRAY(noted_stack) awaited;
    ARRAY(model_question) questions;
    bool hears_questions;
    uint64_t accepted;        // how many commands have been
    uint16_t actor;           // of the command that is running
    stashsim_command skipped; // the last that the rules didn't define
    model_holder_refs changed;
    bool guessing;   // it runs a client's prediction
    bool rehearsing; // it runs a plan that is undone afterwards

    tick_phase phase;
    uint32_t last_rolled;
    uint16_t last_requester;
    // False only if there is no such thing, so that most ticks need no search.
    bool may_have_flying, may_have_due_hands, may_have_consents;
    model_holder_refs ticking; // all that hold an every-tick item, and some that did

    // Scratch.
    ARRAY(uint32_t) cells;
    ARRAY(model_room) rooms;
    ARRAY(noted_stack) sorted;
    model_holder backups[4];
    text message;
};

static inline stashsim_outcome outcome_of(stashsim_result result, int64_t count) {
    return (stashsim_outcome){.result = result, .count = count};
}

static inline bool outcome_accepted(const stashsim_outcome *outcome) {
    return outcome->result == STASHSIM_SUCCESS || outcome->count > 0;
}

static inline bool command_has(const stashsim_command *command, unsigned flag) {
    return (command->flags & flag) != 0;
}

static inline const item_decl *item_of(const model *self, const model_stack *stack) {
    return &self->world->items.at[stack->item];
}

static inline model_holder *ground_of(const model *self) {
    return &self->holders.at[STASHSIM_GROUND];
}

static inline bool is_container(const model_holder *holder) {
    return holder->key != 0;
}

// A container's inventory is declared as the ground is: with nothing.
static inline const inventory_decl *declared_as(const model *self, const model_holder *holder) {
    return &self->world->inventories
                .at[holder->number != STASHSIM_NOWHERE ? holder->number : STASHSIM_GROUND];
}

static inline bool is_hand(const model *self, const model_holder *holder) {
    return declared_as(self, holder)->returns != 0;
}

static inline bool is_for_real(const model *self) {
    return !self->rehearsing && !self->guessing;
}

#endif
