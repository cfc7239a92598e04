// The verb table, and the names that aim a campaign.
#include "sim/search/generator/verbs.h"

#include "sim/search/generator/makers.h"

enum {
    LASTS = UNDOES | NEEDS_SEQUEL,
    LINK_FAULT = NO_COMMAND | NEEDS_PLAYER | IS_FAULT,
    EPISODE = NO_COMMAND | IS_REQUEST
};

// clang-format off
verb_row verb_rows[RECORD_VERB_LIMIT] = {
    //                          maker               traits         share, weight
    [RECORD_TICK]         = {make_tick,          NO_COMMAND,     0,   0, .name = "tick"},
    [STASHSIM_MOVE]       = {make_move,          0,             14, .weight = 120},
    [STASHSIM_TRANSFER]   = {make_transfer,      0,             15, .weight = 160},
    [RECORD_SWAP]         = {make_swap,          IS_REQUEST | SERVER_MAY | NO_COMMAND, 10,  60, .name = "swap"},
    [STASHSIM_REMOVE]     = {make_remove,        0,             11, .weight = 30},
    [STASHSIM_USE]        = {make_use,           0,              9, .weight = 30},
    [STASHSIM_DROP]       = {make_drop,          0,             10,  50, .sequel = STASHSIM_PICKUP},
    [STASHSIM_PICKUP]     = {make_pickup,        0,             10,  30, .sequel = STASHSIM_PICKUP},
    [STASHSIM_OPEN]       = {make_open,          0,              7,   8, .sequel = STASHSIM_WALK, .ending = STASHSIM_CLOSE},
    [STASHSIM_CLOSE]      = {make_close,         0,              3, .weight = 3},
    [STASHSIM_WALK]       = {make_walk,          LASTS | UPSETS, 14,   8, .sequel = RECORD_WAIT, .suits = USES_DISTANCE},
    [STASHSIM_CONNECT]    = {make_connect,       0,              5, .weight = 3},
    [STASHSIM_DISCONNECT] = {make_disconnect,    UPSETS,         4,   2, .ending = STASHSIM_CONNECT},
    [STASHSIM_ADD]        = {make_add,           0,             16, .weight = 30},
    [STASHSIM_LAYOUT]     = {make_layout,        UNDOES,         5, .weight = 6},
    [STASHSIM_OWNER]      = {make_owner,         UNDOES,         6, .weight = 5},
    [STASHSIM_DROP_ALL]   = {make_drop_all,      0,              3,   2, .sequel = STASHSIM_PICKUP},
    [STASHSIM_DESTROY]    = {make_destroy,       UPSETS,         1, .weight = 1},
    [STASHSIM_SAVE]       = {make_save,          0,              4,   4, .ending = STASHSIM_LOAD},
    [STASHSIM_LOAD]       = {make_load,          0,              3,   3, .sequel = STASHSIM_ADD},
    [STASHSIM_CHECKPOINT] = {make_checkpoint,    NEEDS_SEQUEL,   3,   5, .sequel = STASHSIM_RESTART},
    [STASHSIM_RESTART]    = {make_restart,       UPSETS,         3, .weight = 1},
    [STASHSIM_TAKE]       = {make_take,          0,              4, .weight = 8},
    [STASHSIM_CHANGE]     = {make_change,        0,              4, .weight = 8},
    [STASHSIM_PRESET]     = {make_preset,        0,              2, .weight = 3},
    [STASHSIM_TRAIT]      = {make_trait,         0,              6,   8, .ending = STASHSIM_UNTRAIT},
    [STASHSIM_UNTRAIT]    = {make_untrait,       0,              2, .weight = 3},
    [STASHSIM_FLAGS]      = {make_flags,         0,              3, .weight = 6},
    [STASHSIM_STATE]      = {make_state,         0,             14,  12, .suits = USES_RUNTIME},
    [STASHSIM_RATE]       = {make_rate,          0,              8,   5, .suits = USES_TRIGGERS},
    [STASHSIM_DISABLE]    = {make_disable,       0,              7,   6, .sequel = STASHSIM_TRIGGER, .ending = STASHSIM_ENABLE, .suits = USES_TRIGGERS},
    [STASHSIM_ENABLE]     = {make_disable,       0,              3,   3, .suits = USES_TRIGGERS},
    [STASHSIM_TRIGGER]    = {make_trigger,       0,             15,  24, .suits = USES_TRIGGERS},
    [STASHSIM_KILL]       = {make_about_player,  UPSETS,         2,   2, .ending = STASHSIM_RESPAWN},
    [STASHSIM_RESPAWN]    = {make_about_player,  0,              1, .weight = 1},
    [STASHSIM_FORGE]      = {make_forge,         UPSETS,         1,   2, .ending = STASHSIM_CONNECT},
    [RECORD_WAIT]         = {make_wait,          NO_COMMAND,     6,   1, .name = "wait"},
    [RECORD_SETTLE]       = {make_settle,        NO_COMMAND,     8,   3, .name = "settle"},
    [RECORD_STALL]        = {make_stall,         NO_COMMAND | IS_FAULT,  4,   2, .name = "stall"},
    [RECORD_NET]          = {make_net,           LINK_FAULT,     8,   1, .name = "net"},
    [RECORD_HOLD]         = {make_hold,          LINK_FAULT | UNDOES,  6,   3, .sequel = RECORD_FLOOD, .name = "hold"},
    [RECORD_CUT]          = {make_cut,           LINK_FAULT | LASTS,  4,   2, .sequel = RECORD_WAIT, .name = "cut"},
    [RECORD_LOSE]         = {make_lose,          LINK_FAULT,     9,   6, .name = "lose"},
    [RECORD_DUP]          = {make_dup,           LINK_FAULT,     6,   5, .name = "dup"},
    [RECORD_CORRUPT]      = {make_corrupt,       LINK_FAULT,     4,   4, .name = "corrupt"},
    [RECORD_DELAY]        = {make_delay,         LINK_FAULT,     8,   6, .name = "delay"},
    [RECORD_HOOK]         = {make_hook,          NO_COMMAND | UNDOES,  7,  16, .sequel = STASHSIM_DROP, .name = "hook"},
    [RECORD_FLOOD]        = {make_flood,         NO_COMMAND | IS_REQUEST,  4,   3, .name = "flood"},
    [RECORD_TRAFFIC]      = {make_traffic,       NO_COMMAND | NEEDS_PLAYER, 15,   2, .suits = USES_TRAFFIC, .name = "traffic"},
    [RECORD_TRADE]        = {make_trade,         0,             12,  10, .needs = USES_TRADES},
    [RECORD_MAKE]         = {make_make,          0,             14,  20, .needs = USES_RECIPES},
    [RECORD_CANCEL]       = {make_plain,         0,              8,   3, .needs = USES_RECIPES},
    [RECORD_TRANSFER_ALL] = {make_transfer_all,  0,             13,  20, .needs = USES_BULK},
    [RECORD_SORT]         = {make_sort,          0,             13,  20, .needs = USES_BULK},
    [RECORD_OPEN_FOR]     = {make_open_for,      0,             10,   5, .ending = STASHSIM_CLOSE, .needs = USES_WINDOWS},
    [RECORD_CONTAINERS]   = {begin_containers,   EPISODE,       15,   8, .needs = USES_CONTAINERS, .name = "containers"},
    [RECORD_WINDOWS]      = {begin_windows,      EPISODE,       15,   8, .needs = USES_WINDOWS, .name = "windows"},
    [RECORD_HANDS]        = {begin_hands,        EPISODE,       12,   6, .needs = USES_HANDS, .name = "hands"},
    [RECORD_TRADES]       = {begin_trades,       EPISODE,       15,   8, .needs = USES_TRADES, .name = "trades"},
    [RECORD_RECIPES]      = {begin_recipes,      EPISODE,       15,   8, .needs = USES_RECIPES, .name = "recipes"},
    [RECORD_PURSUITS]     = {begin_pursuit,      EPISODE,        8,   8, .name = "pursuits"},
    [RECORD_AMBUSHES]     = {begin_ambush,       EPISODE,        8,  16, .name = "ambushes"},
    [RECORD_UPHEAVALS]    = {begin_upheaval,     EPISODE,        8,   6, .name = "upheavals"},
    [RECORD_ROLLBACKS]    = {begin_rollback,     EPISODE,        5,   6, .name = "rollbacks"},
};
// clang-format on

static void describe_row(verb_row *row, uint32_t number) {
    const verb_info *verb = verb_numbered(number);
    row->name = verb->name;
    row->verb = (uint16_t)number;
    row->traits |= (players_may(verb) ? IS_REQUEST : 0U) | (verb->speaker == BY_EITHER ? SERVER_MAY : 0U) |
                   (verb->speaker == ABOUT_PLAYER || verb_takes(verb, ARG_PLAYER) ? NEEDS_PLAYER : 0U);
}

void describe_rows(void) {
    verb_row *next = &verb_rows[RECORD_FIRST_DESCRIBED];
    memset(next, 0, (RECORD_VERB_LIMIT - RECORD_FIRST_DESCRIBED) * sizeof *next);
    for (uint32_t number = 1; number < VERB_LIMIT; number++) {
        const verb_info *verb = verb_numbered(number);
        if (number < RECORD_TRADE && (verb_rows[number].traits & NO_COMMAND) == 0) {
            describe_row(&verb_rows[number], number);
        } else if (number >= STASHSIM_TRADE && number <= STASHSIM_OPEN_FOR) {
            describe_row(&verb_rows[RECORD_TRADE + number - STASHSIM_TRADE], number);
        } else if (verb_name(number) != NULL && verb->speaker != BY_TARGET &&
                   !(verb->traits & NEVER_GENERATED)) {
            *next = verb->traits & ARMS_FAULT
                        ? (verb_row){make_fault_point, IS_FAULT, .share = 8, .weight = 4}
                        : (verb_row){make_described, .share = 13, .weight = players_may(verb) ? 60 : 15};
            describe_row(next++, number);
        }
    }
}

const char *generator_verb_name(uint32_t index) {
    describe_rows();
    return index < RECORD_VERB_LIMIT ? verb_rows[index].name : NULL;
}

bool generator_add_verb(verb_set *verbs, const char *name) {
    describe_rows();
    for (uint32_t verb = RECORD_VERB_LIMIT; verb-- > 0;) { // so that a game's word wins
        if (verb_rows[verb].name != NULL && strcmp(verb_rows[verb].name, name) == 0) {
            verbs->has[verb] = true;
            return true;
        }
    }
    return false;
}

static bool target_takes(const target_table *target, uint32_t number) {
    const verb_row *row = &verb_rows[number];
    if (row->needs != 0 && (is_of_interface_1(target) || (row->verb != 0 && verb_name(row->verb) == NULL))) {
        return false;
    }
    return row->verb != 0 ? target->has_verb(target, row->verb) : number != RECORD_HOOK || target->hooks != 0;
}

verb_set allowed_verbs(const generator_options *options) {
    verb_set allowed = {0};
    for (uint32_t verb = 0; verb < RECORD_VERB_LIMIT; verb++) {
        allowed.has[verb] = verb_rows[verb].name != NULL && target_takes(options->target, verb) &&
                            !options->without.has[verb];
    }
    if (target_can(options->target, ON_STREAM)) { // where the first does nothing, and the second is a loss
        allowed.has[RECORD_DUP] = allowed.has[RECORD_CORRUPT] = false;
    }
    allowed.has[RECORD_TRAFFIC] &=
        allowed.has[RECORD_NET] && allowed.has[STASHSIM_ADD] && allowed.has[RECORD_WAIT];
    allowed.has[RECORD_AMBUSHES] &= allowed.has[RECORD_HOOK];
    allowed.has[RECORD_ROLLBACKS] &= allowed.has[STASHSIM_SAVE] || allowed.has[STASHSIM_CHECKPOINT];
    allowed.has[RECORD_SWAP] &= allowed.has[STASHSIM_MOVE] || allowed.has[STASHSIM_TRANSFER];
    return allowed;
}
