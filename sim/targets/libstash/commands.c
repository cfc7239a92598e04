// Commands into libstash's operations, and operations back into commands.
#include <stdio.h>

#include "core/cheats/forge.h"
#include "core/rules/rules.h"
#include "sim/targets/libstash/audit.h"

// What a client sends for a verb that the core has no number of its own for. The server refuses it all the
// same.
enum {
    FIRST_BORROWED_VERB = 128
};

static const uint8_t public_verbs[VERB_LIMIT] = {
    [STASHSIM_MOVE] = STASH_MOVE,         [STASHSIM_TRANSFER] = STASH_TRANSFER,
    [STASHSIM_REMOVE] = STASH_REMOVE,     [STASHSIM_USE] = STASH_USE,
    [STASHSIM_DROP] = STASH_DROP,         [STASHSIM_PICKUP] = STASH_PICKUP,
    [STASHSIM_OPEN] = STASH_OPEN,         [STASHSIM_CLOSE] = STASH_CLOSE,
    [STASHSIM_WALK] = STASH_WALK,         [STASHSIM_CONNECT] = STASH_JOIN,
    [STASHSIM_DISCONNECT] = STASH_LEAVE,  [STASHSIM_ADD] = STASH_ADD,
    [STASHSIM_LAYOUT] = STASH_SET_LAYOUT, [STASHSIM_OWNER] = STASH_SET_OWNER,
    [STASHSIM_DROP_ALL] = STASH_DROP_ALL, [STASHSIM_DESTROY] = STASH_DESTROY,
    [STASHSIM_TAKE] = STASH_TAKE,         [STASHSIM_CHANGE] = STASH_CHANGE,
    [STASHSIM_TRAIT] = STASH_SET_TRAITS,  [STASHSIM_UNTRAIT] = STASH_CLEAR_TRAIT,
    [STASHSIM_FLAGS] = STASH_SET_FLAGS,   [STASHSIM_STATE] = STASH_TOUCH,
    [STASHSIM_RATE] = STASH_SET_RATE,     [STASHSIM_DISABLE] = STASH_DISABLE,
    [STASHSIM_ENABLE] = STASH_ENABLE,     [STASHSIM_TRIGGER] = STASH_TRIGGER,
    [STASHSIM_KILL] = STASH_KILL,         [STASHSIM_RESPAWN] = STASH_RESPAWN,
    [STASHSIM_TRADE] = STASH_TRADE,       [STASHSIM_MAKE] = STASH_MAKE,
    [STASHSIM_CANCEL] = STASH_CANCEL,     [STASHSIM_TRANSFER_ALL] = STASH_TRANSFER_ALL,
    [STASHSIM_SORT] = STASH_SORT,         [STASHSIM_OPEN_FOR] = STASH_OPEN_FOR};

// Those that only the core itself starts.
static const uint8_t private_verbs[VERB_LIMIT] = {
    [STASHSIM_LOAD] = VERB_LOAD, [STASHSIM_FIRE] = VERB_FIRE,     [STASHSIM_EXPIRE] = VERB_EXPIRE,
    [STASHSIM_ROLL] = VERB_ROLL, [STASHSIM_FINISH] = VERB_FINISH, [STASHSIM_EMPTY] = VERB_EMPTY};

static uint32_t core_verb_of(uint32_t verb) {
    uint32_t own = public_verbs[verb] | private_verbs[verb];
    return own != 0 ? own : FIRST_BORROWED_VERB + verb;
}

// An operation, with what it points to.
typedef struct built_op {
    stash_op op;
    stash_amount amounts[STASHSIM_MAX_AMOUNTS];
    shape_traits traits;
    uint8_t data[GAME_VERB_BYTES];
} built_op;

static bool has_flag(const stashsim_command *command, uint32_t flag) {
    return (command->flags & flag) != 0;
}

static void build_layout(const stash_world *world, const stashsim_command *command, stash_op *op) {
    stash_view view;
    op->layout = stash_view_of(world, op->inventory, &view) ? stash_summarize(&view).layout : op->layout;
    if (has_flag(command, STASHSIM_PLACED)) {
        op->layout = (stash_layout){command->x, command->y, has_flag(command, STASHSIM_SINGLE_CELL),
                                    op->layout.rotates};
    }
    op->layout.rotates = (op->layout.rotates || op->rotated) && !has_flag(command, STASHSIM_UPRIGHT);
}

static void build_trait(const stash_adapter *self, const stashsim_command *command, built_op *built) {
    stash_trait *trait = &built->traits.traits[0];
    *trait = adapter_trait(self, (trait_kind)command->trait, command->value, &built->traits.filter);
    trait->flags = (has_flag(command, STASHSIM_SERVER_ONLY) ? STASH_SERVER_ONLY : 0U) |
                   (has_flag(command, STASHSIM_TRANSIENT) ? STASH_TRANSIENT : 0U);
    built->op.traits = trait;
    built->op.trait_count = 1;
}

static void build_details(const stash_adapter *self, const stash_world *world,
                          const stashsim_command *command, built_op *built) {
    stash_op *op = &built->op;
    bool of_stack = has_flag(command, STASHSIM_OF_STACK);
    if (command->verb == STASHSIM_TRAIT || (command->verb == STASHSIM_ADD && command->trait != TRAIT_NONE)) {
        build_trait(self, command, built);
        op->verb = of_stack && command->verb == STASHSIM_TRAIT ? STASH_SET_STACK_TRAITS : op->verb;
    } else if (command->verb == STASHSIM_UNTRAIT) {
        op->verb = of_stack ? STASH_CLEAR_STACK_TRAIT : op->verb;
        op->value = adapter_trait_type((trait_kind)command->trait);
    } else if (command->verb == STASHSIM_TRIGGER && of_stack) {
        op->verb = STASH_TRIGGER_STACK;
    } else if (command->verb == STASHSIM_LAYOUT) {
        build_layout(world, command, op);
    } else if (command->verb == STASHSIM_PRESET) {
        stash_preset preset =
            adapter_preset(self, &self->scenario->presets.at[command->value].shape, &built->traits);
        op->verb = STASH_SET_LAYOUT;
        op->layout = preset.layout;
        op->traits = preset.traits;
        op->trait_count = preset.trait_count;
    } else if (command->verb == STASHSIM_TAKE || command->verb == STASHSIM_CHANGE) {
        op->amounts = built->amounts;
        op->amount_count = adapter_amounts(command->amounts, built->amounts);
    }
}

static void build_op(const stash_adapter *self, const stash_world *world, const stashsim_command *command,
                     built_op *built) {
    bool thrown = has_flag(command, STASHSIM_THROWN);
    stash_point point = {command->x, command->y};
    built->op = (stash_op){.size = sizeof(stash_op),
                           .verb = (stash_verb)core_verb_of(command->verb),
                           .player = command->who,
                           .subject = command->player,
                           .inventory = handle_of_holder(self, world, command->holder),
                           .target = handle_of_holder(self, world, command->target),
                           .container = key_of_holder(self, command->holder),
                           .target_container = key_of_holder(self, command->target),
                           .stack = command->stack,
                           .item = command->item,
                           .count = command->count,
                           .at = point,
                           .placed = has_flag(command, STASHSIM_PLACED),
                           .rotated = has_flag(command, STASHSIM_ROTATED),
                           .swap = has_flag(command, STASHSIM_SWAP),
                           .replace = has_flag(command, STASHSIM_REPLACE),
                           .dry = has_flag(command, STASHSIM_DRY),
                           .velocity = thrown ? point : (stash_point){0, 0},
                           .scatter = (int32_t)MIN(command->value, MAX_COORDINATE),
                           .value = command->value};
    if (verb_in(command)->effect == AS_DECLARED) {
        adapter_build_game_verb(command, &built->op, built->data);
        return;
    }
    // A request carries none of the details.
    if (!players_may(verb_in(command)) && (command->who == STASHSIM_SERVER || built->op.dry)) {
        build_details(self, world, command, built);
    }
}

uint32_t adapter_verb_of(uint32_t core_verb) {
    static uint8_t inverse[UINT8_MAX + 1];
    if (inverse[STASH_MOVE] == 0) { // the first call
        for (uint32_t verb = VERB_LIMIT - 1; verb > 0; verb--) {
            inverse[core_verb_of(verb)] = (uint8_t)verb;
        }
        inverse[STASH_TRIGGER_STACK] = STASHSIM_TRIGGER;
    }
    return core_verb <= UINT8_MAX && inverse[core_verb] != 0 ? inverse[core_verb] : VERB_LIMIT;
}

stash_verb adapter_verb_as_told(stash_verb verb) {
    if (verb == (stash_verb)VERB_FINISH) {
        return STASH_MAKE;
    }
    uint32_t said = adapter_verb_of(verb);
    bool is_public = verb == STASH_SET_STACK_TRAITS || verb == STASH_CLEAR_STACK_TRAIT ||
                     verb == STASH_CUSTOM || (said != VERB_LIMIT && public_verbs[said] != 0);
    return is_public ? verb : 0;
}

static uint16_t verb_of_op(const stash_op *op, bool requested) {
    uint32_t verb = adapter_verb_of(op->verb);
    const verb_info *known = verb_numbered(verb);
    // What garbage asks for, if it is no verb that a scenario's player can say, is as good as an add.
    bool sayable = (players_may(known) || known->speaker == BY_AUTHORITY) && !is_of_game(known) &&
                   verb != STASHSIM_FORGE;
    return requested && !sayable ? STASHSIM_ADD : (uint16_t)verb;
}

stashsim_command adapter_command_of(const stash_adapter *self, const stash_op *op, stash_player sender) {
    if (op->verb == STASH_CUSTOM && self->game_table != NULL) {
        return adapter_game_verb_of(self, op, sender);
    }
    stashsim_command command = {.verb = verb_of_op(op, sender != 0),
                                .who = (uint16_t)sender,
                                .holder = holder_named(self, op->inventory, op->container),
                                .target = holder_named(self, op->target, op->target_container),
                                .count = op->count,
                                .x = op->at.x,
                                .y = op->at.y,
                                .flags = (uint16_t)((op->placed ? STASHSIM_PLACED : 0) |
                                                    (op->rotated ? STASHSIM_ROTATED : 0) |
                                                    (op->swap ? STASHSIM_SWAP : 0))};
    uint16_t holder = command.holder;
    keep_to_request(&command);
    // The core's own operations and a game's state these too.
    command.holder = players_may(verb_in(&command)) ? command.holder : holder;
    command.stack = op->stack;
    command.player = (uint16_t)op->subject;
    command.value = op->scatter != 0 ? op->scatter : op->verb != STASH_TRADE ? op->value : 0;
    command.flags |= op->verb == STASH_TRIGGER_STACK && sender == 0 ? STASHSIM_OF_STACK : 0;
    return command;
}

// The game changes its state and then touches the stack, which can be refused only for its depth.
static void set_runtime_state(stash_adapter *self, const stash_op *op, int64_t value) {
    stash_view view;
    stash_stack touched;
    if (stash_view_of(adapter_server(self), op->inventory, &view) &&
        stash_find_stack(&view, op->stack, &touched) && touched.runtime != NULL &&
        self->scenario->items.at[touched.item].runtime_type == 0) {
        *(uint32_t *)stash_runtime_state(touched.runtime) = (uint32_t)value;
    }
}

void adapter_op_begins(void *user, const stash_op *op, op_origin origin, stash_player sender,
                       uint32_t depth) {
    stash_adapter *self = ((stash_endpoint *)user)->adapter;
    if (self->quiet) {
        return;
    }
    open_command *opened = ARRAY_ADD(self->open);
    opened->command = origin != FROM_CALLER    ? adapter_command_of(self, op, sender)
                      : self->awaits_submitted ? *self->submitted
                                               : adapter_command_by_game(self, op);
    if (origin == FROM_PARENT) {
        opened->command.who = (uint16_t)op->player;
    } else if (origin == FROM_TIMER && op->player != 0) {
        opened->command.player = (uint16_t)op->player;
    }
    self->awaits_submitted = false;
    opened->op = op;
    opened->sender = (uint16_t)sender;
    self->host->begin(self->host, &opened->command, (command_origin)origin, depth);
    if ((opened->command.flags & STASHSIM_THROWN) && op->placed) {
        self->host->overruled(self->host); // no command says both
    }
    if (opened->command.verb == STASHSIM_STATE && op->player == 0 && depth <= STASH_MAX_DEPTH) {
        set_runtime_state(self, op, opened->command.value);
    }
}

static void follow_connection(stash_adapter *self, const stashsim_command *command) {
    if (command->verb == STASHSIM_DISCONNECT || self->scenario->players.at[command->player].host) {
        adapter_stop(&self->endpoints[command->player]);
    } else {
        adapter_start_client(self, command->player);
    }
}

void adapter_op_handled(void *user, const stash_outcome *outcome) {
    stash_adapter *self = ((stash_endpoint *)user)->adapter;
    if (self->quiet) {
        return;
    }
    const open_command *closed = &self->open.at[--self->open.count];
    const stashsim_command *command = &closed->command;
    stashsim_outcome told = {
        .result = (stashsim_result)outcome->result, .swapped = outcome->swapped, .count = outcome->count};
    for (size_t i = 0; i < MIN(closed->op->amount_count, STASHSIM_MAX_AMOUNTS); i++) {
        told.amounts[i] = closed->op->amounts[i].done;
    }
    if (closed->op->verb == (stash_verb)VERB_LOAD) {
        self->stacks_loaded = outcome->count;
    }
    if (self->audit != NULL) {
        audit_handled(self->audit, closed, outcome);
    }
    if (outcome->result == STASH_NO_SPACE && command->verb == STASHSIM_TRAIT && game_trait_count() > 0) {
        self->host->overruled(self->host); // the game's traits have taken the room
    }
    if (outcome->result == STASH_SUCCESS && command->verb == STASHSIM_WALK) {
        self->endpoints[command->player].at = closed->op->at;
    } else if (outcome->result == STASH_SUCCESS && self->submitted != NULL &&
               (command->verb == STASHSIM_CONNECT || command->verb == STASHSIM_DISCONNECT)) {
        follow_connection(self, command);
    }
    self->host->base.handled(&self->host->base, command, &told);
}

// For what the game, not the core, does.
static stash_result run_outside_core(stash_adapter *self, const stashsim_command *command) {
    self->awaits_submitted = false;
    self->host->begin(self->host, command, ORIGIN_SUBMITTED, 0);
    stash_result result = STASH_INVALID_TARGET;
    if (command->verb == STASHSIM_SAVE) {
        result = adapter_save(self, command);
    } else if (command->verb == STASHSIM_CHECKPOINT) {
        result = adapter_checkpoint(self);
    } else if (command->verb == STASHSIM_RESTART) {
        for (uint32_t player = 1; player <= self->players; player++) {
            adapter_stop(&self->endpoints[player]);
        }
        adapter_start_server(self, command);
        result = STASH_SUCCESS;
    }
    self->host->base.handled(&self->host->base, command,
                             &(stashsim_outcome){.result = (stashsim_result)result});
    empty_waiting_hands(adapter_server(self)); // without waiting for a tick
    return result;
}

static stash_outcome load_into(stash_adapter *self, const stashsim_command *command) {
    span bytes = {command->data, command->data_size};
    if (command->verb == STASHSIM_LOAD) {
        bytes = adapter_read_save(self, command);
        if (bytes.bytes == NULL) {
            return (stash_outcome){.result = run_outside_core(self, command)};
        }
    }
    return adapter_load(self, command, bytes);
}

static stash_outcome run_on_server(stash_adapter *self, const stashsim_command *command, stash_op *op) {
    switch (command->who == STASHSIM_SERVER ? command->verb : 0) {
    case STASHSIM_SAVE:
    case STASHSIM_CHECKPOINT:
    case STASHSIM_RESTART:
        return (stash_outcome){.result = run_outside_core(self, command)};
    case STASHSIM_LOAD:
    case STASHSIM_IMPORT:
        return load_into(self, command);
    case STASHSIM_DISCONNECT:
        return (stash_outcome){.result = stash_disconnect(adapter_server(self), command->player)};
    case STASHSIM_CONNECT:
        if (!self->scenario->players.at[command->player].host) {
            uint32_t token = ++self->endpoints[command->player].logins;
            return (stash_outcome){.result = stash_connect(adapter_server(self), command->player, token)};
        }
        break;
    default:
        break;
    }
    // A host's verb that the core has no public number for is refused as an add is.
    op->verb = verb_is_public(op->verb) ? op->verb : STASH_ADD;
    return stash_run(adapter_server(self), op);
}

static stash_outcome run_on_client(stash_world *world, const stashsim_command *command,
                                   const built_op *built) {
    if (command->verb != STASHSIM_FORGE) {
        if (command->claims != 0 && !built->op.dry) {
            stash_forge_sender(world, command->claims);
        }
        return stash_run(world, &built->op);
    }
    if (!stash_connection_status_of(world, command->who).connected) {
        return (stash_outcome){.result = STASH_NOT_CONNECTED};
    }
    if (has_flag(command, STASHSIM_WHOLE_PACKET)) {
        stash_forge_packet(world, command->who, command->data, command->data_size);
    } else {
        stash_forge_request(world, command->data, command->data_size);
    }
    return (stash_outcome){.result = STASH_SENT};
}

stashsim_outcome adapter_submit(void *target, const stashsim_command *command) {
    stash_adapter *self = target;
    bool on_server = command->who == STASHSIM_SERVER || self->scenario->players.at[command->who].host;
    stash_world *world = self->endpoints[on_server ? STASHSIM_SERVER : command->who].world;
    if (world == NULL || (on_server && command->verb == STASHSIM_FORGE)) {
        return (stashsim_outcome){.result = STASHSIM_NOT_CONNECTED};
    }
    if (command->verb == STASHSIM_FORGE && self->audit != NULL) {
        self->audit->endpoints[command->who].has_forged = true;
    }
    built_op built;
    build_op(self, world, command, &built);
    const stashsim_command *outer = self->submitted;
    self->submitted = command;
    self->awaits_submitted = true;
    stash_outcome outcome =
        on_server ? run_on_server(self, command, &built.op) : run_on_client(world, command, &built);
    self->submitted = outer;
    self->awaits_submitted = false;
    stashsim_outcome told = {
        .result = (stashsim_result)outcome.result, .swapped = outcome.swapped, .count = outcome.count};
    for (size_t i = 0; i < built.op.amount_count; i++) {
        told.amounts[i] = built.amounts[i].done;
    }
    return told;
}
