#include "sim/spec/verbs.h"

#include "sim/spec/scenario.h"
#include "sim/spec/target.h"

// clang-format off
#define ARG(name) {.kind = ARG_##name}
#define FLAG(word, flag) {.kind = ARG_FLAG, .keyword = (word), .flags = STASHSIM_##flag}
#define EITHER(name, word, flag, other) \
    {.kind = ARG_##name, .keyword = (word), .flags = STASHSIM_##flag, .excludes = STASHSIM_##other}
#define NUMBER(word, least, most) {.kind = ARG_NUMBER, .keyword = (word), .min = (least), .max = (most)}
#define REASON {.kind = ARG_NUMBER, .keyword = "reason=", .max = DISABLING_REASONS - 1, .may_be_too_high = true}
#define NEW_TRAIT(word, trait) {.kind = ARG_NEW_TRAIT, .keyword = (word), .min = TRAIT_##trait}
#define CELL(word) {.kind = ARG_CELL, .keyword = (word), .flags = STASHSIM_PLACED}
#define LANDING(word, flag, other) \
    {.kind = ARG_POSITION, .keyword = (word), .flags = STASHSIM_##flag, .excludes = STASHSIM_##other, \
     .server_only = true}

#define COUNT {.kind = ARG_COUNT, .keyword = "count="}
#define DRY FLAG("dry", DRY)
#define ROTATED FLAG("rotated", ROTATED)
#define SWAP FLAG("swap", SWAP)
#define SCATTER {.kind = ARG_NUMBER, .keyword = "scatter=", .server_only = true, .max = MAX_COORDINATE}
#define SLOTS {.kind = ARG_SLOTS, .keyword = "slots=", .flags = STASHSIM_PLACED | STASHSIM_SINGLE_CELL}
#define WRITE_FAULTS \
    EITHER(TORN, "torn=", TORN, FAILED | STASHSIM_LATE), EITHER(FLAG, "failed", FAILED, TORN | STASHSIM_LATE)
#define SPOIL {.kind = ARG_COUNT, .keyword = "spoil="}
#define LOADS (MAY_REFUSE_SILENTLY | NO_GAINED_OR_LOST | TELLS_TRAITS)

verb_info verb_table[VERB_LIMIT + 1] = {
    [STASHSIM_MOVE] = {"move", BY_EITHER, CONSERVES, IN_HOOKS | PREDICTED | NO_GAINED_OR_LOST,
        {ARG(STACK), ARG(CELL), ROTATED, SWAP, DRY}, .holder = REARRANGED | NEEDS_ACCESS, .kin = STASHSIM_TRANSFER},
    [STASHSIM_TRANSFER] = {"transfer", BY_EITHER, CONSERVES, IN_HOOKS | PREDICTED,
        {ARG(STACK), ARG(TARGET), CELL(NULL), COUNT, ROTATED, SWAP, DRY}, .holder = GIVES, .target = RECEIVES},
    [STASHSIM_REMOVE] = {"remove", BY_EITHER, DESTROYS, IN_HOOKS | PREDICTED,
        {ARG(STACK), COUNT, DRY}, .holder = GIVES},
    [STASHSIM_USE] = {"use", BY_EITHER, CONSUMES, IN_HOOKS | PREDICTED | TELLS_USED,
        {ARG(STACK), DRY}, .holder = GIVES},
    [STASHSIM_DROP] = {"drop", BY_EITHER, CONSERVES, IN_HOOKS | PREDICTED | RATE_LIMITED | TELLS_DROPPED,
        {ARG(STACK), COUNT, LANDING("at=", PLACED, THROWN), LANDING("throw=", THROWN, PLACED), SCATTER, DRY},
        .holder = GIVES, .ground = MAY_GAIN},
    [STASHSIM_PICKUP] = {"pickup", BY_EITHER, CONSERVES, IN_HOOKS | PREDICTED,
        {ARG(PICKUP), ARG(TARGET), DRY}, .target = RECEIVES, .ground = GIVES},
    [STASHSIM_OPEN] = {"open", BY_PLAYER, CONSERVES, SETS_SCENE,
        {ARG(HOLDER)}, .holder = NEEDS_ACCESS, .kin = STASHSIM_OWNER},
    [STASHSIM_CLOSE] = {"close", BY_PLAYER, CONSERVES, 0,
        {ARG(HOLDER)}, .holder = NEEDS_ACCESS, .kin = STASHSIM_OWNER},
    [STASHSIM_WALK] = {"walk", ABOUT_PLAYER, CONSERVES, SETS_SCENE, .arguments = {ARG(POSITION)}},
    [STASHSIM_CONNECT] = {"connect", ABOUT_PLAYER, CONSERVES, JOINS, .arguments = {ARG(END)}},
    [STASHSIM_DISCONNECT] = {"disconnect", ABOUT_PLAYER, CONSERVES, LEAVES,
        .arguments = {{.kind = ARG_ENDING, .keyword = "reason="}}},
    [STASHSIM_ADD] = {"add", BY_AUTHORITY, CREATES, IN_HOOKS | SETS_SCENE,
        {ARG(HOLDER), ARG(ITEM), ARG(COUNT), CELL("at="), ROTATED, NEW_TRAIT("weight=", WEIGHT),
         NEW_TRAIT("bound", BOUND), NEW_TRAIT("lent", LENT), NEW_TRAIT("mark=", MARK),
         {.kind = ARG_NEW_NAME, .keyword = "name="}, DRY}, .holder = MAY_GAIN},
    [STASHSIM_LAYOUT] = {"layout", BY_AUTHORITY, CONSERVES, IN_HOOKS,
        .arguments = {ARG(HOLDER), EITHER(GRID, "grid=", PLACED, SINGLE_CELL), SLOTS,
         EITHER(FLAG, "rotate", ROTATED, UPRIGHT), EITHER(FLAG, "norotate", UPRIGHT, ROTATED), DRY}},
    [STASHSIM_OWNER] = {"owner", BY_AUTHORITY, CONSERVES, IN_HOOKS, .arguments = {ARG(HOLDER), ARG(OWNER)}},
    [STASHSIM_DROP_ALL] = {"drop_all", BY_AUTHORITY, CONSERVES, IN_HOOKS,
        {ARG(HOLDER), NUMBER("scatter=", 0, MAX_COORDINATE)},
        .holder = MAY_LOSE, .ground = MAY_GAIN, .kin = STASHSIM_DROP},
    [STASHSIM_DESTROY] = {"destroy", BY_AUTHORITY, EMPTIES, IN_HOOKS, .arguments = {ARG(HOLDER)}},
    [STASHSIM_SAVE] = {"save", BY_AUTHORITY, SAVES_HOLDER, MAY_REFUSE_SILENTLY,
        {ARG(HOLDER), ARG(SAVE_SLOT), WRITE_FAULTS}, .kin = STASHSIM_LOAD},
    [STASHSIM_LOAD] = {"load", BY_AUTHORITY, RESTORES_HOLDER, LOADS,
        .arguments = {ARG(HOLDER), ARG(SAVE_SLOT), SPOIL}},
    [STASHSIM_CHECKPOINT] = {"checkpoint", BY_SERVER, SAVES_WORLD, MAY_REFUSE_SILENTLY,
        {WRITE_FAULTS}, .kin = STASHSIM_LOAD},
    [STASHSIM_RESTART] = {"restart", BY_SERVER, RESTORES_WORLD, MAY_REFUSE_SILENTLY | KILLS_OR_REVIVES,
        {SPOIL}, .kin = STASHSIM_LOAD},
    [STASHSIM_TAKE] = {"take", BY_AUTHORITY, TAKES, IN_HOOKS,
        {ARG(HOLDER), ARG(AMOUNTS), DRY}, .holder = MAY_LOSE, .kin = STASHSIM_REMOVE},
    [STASHSIM_CHANGE] = {"change", BY_AUTHORITY, ADDS_AND_TAKES, 0,
        {ARG(HOLDER), ARG(CHANGES)}, .holder = MAY_LOSE | MAY_GAIN, .kin = STASHSIM_REMOVE},
    [STASHSIM_PRESET] = {"preset", BY_AUTHORITY, CONSERVES, TELLS_TRAITS,
        {ARG(HOLDER), ARG(PRESET), FLAG("replace", REPLACE)}, .kin = STASHSIM_LAYOUT},
    [STASHSIM_TRAIT] = {"trait", BY_AUTHORITY, RELABELS, IN_HOOKS | TELLS_TRAITS,
        .arguments = {ARG(SUBJECT), ARG(TRAIT), FLAG("server_only", SERVER_ONLY), FLAG("transient", TRANSIENT)}},
    [STASHSIM_UNTRAIT] = {"untrait", BY_AUTHORITY, RELABELS, TELLS_TRAITS,
        .arguments = {ARG(SUBJECT), ARG(TRAIT_KIND)}},
    [STASHSIM_FLAGS] = {"flags", BY_AUTHORITY, CONSERVES, 0,
        .arguments = {ARG(STACK), NUMBER(NULL, 0, UINT32_MAX)}},
    [STASHSIM_STATE] = {"state", BY_AUTHORITY, CONSERVES, 0,
        .arguments = {ARG(STACK), NUMBER(NULL, 1, UINT32_MAX)}},
    [STASHSIM_RATE] = {"rate", BY_AUTHORITY, CONSERVES, 0,
        .arguments = {ARG(HOLDER), {.kind = ARG_THOUSANDTHS, .max = MAX_RATE, .may_be_too_high = true}}},
    [STASHSIM_DISABLE] = {"disable", BY_AUTHORITY, CONSERVES, 0,
        .arguments = {ARG(HOLDER), CELL(NULL), REASON}},
    [STASHSIM_ENABLE] = {"enable", BY_AUTHORITY, CONSERVES, 0,
        .arguments = {ARG(HOLDER), CELL(NULL), REASON}},
    [STASHSIM_TRIGGER] = {"trigger", BY_AUTHORITY, CONSERVES, IN_HOOKS,
        .arguments = {ARG(SUBJECT), ARG(TRIGGER)}},
    [STASHSIM_KILL] = {"kill", BY_SERVER, CONSERVES, KILLS_OR_REVIVES, {ARG(PLAYER)}, .kin = STASHSIM_DROP},
    [STASHSIM_RESPAWN] = {"respawn", BY_SERVER, CONSERVES, KILLS_OR_REVIVES, .arguments = {ARG(PLAYER)}},
    [STASHSIM_IMPORT] = {"import", BY_AUTHORITY, RESTORES_HOLDER, LOADS | NEVER_GENERATED,
        .arguments = {ARG(HOLDER), ARG(SAVED_BYTES)}},
    [STASHSIM_FORGE] = {"forge", BY_PLAYER, CONSERVES, MAY_REFUSE_SILENTLY, .arguments = {ARG(FORGERY)}},
    [STASHSIM_FIRE] = {"fire", BY_TARGET, CONSERVES, MAY_REFUSE_SILENTLY,
        .arguments = {ARG(STACK), ARG(TRIGGER)}},
    [STASHSIM_EXPIRE] = {"expire", BY_TARGET, EXPIRES, MAY_REFUSE_SILENTLY, {ARG(PICKUP)}, .ground = MAY_LOSE},
    [STASHSIM_ROLL] = {"roll", BY_TARGET, CONSERVES, MAY_REFUSE_SILENTLY, {ARG(PICKUP)}, .ground = REARRANGED},
    [STASHSIM_TRADE] = {"trade", BY_PLAYER, CONSERVES, IS_EXCHANGE | SINCE_INTERFACE_2,
        {ARG(HOLDER), ARG(TARGET)}, .holder = MAY_LOSE, .target = MAY_LOSE},
    [STASHSIM_MAKE] = {"make", BY_PLAYER, FOLLOWS_RECIPE, SINCE_INTERFACE_2,
        {ARG(HOLDER), ARG(RECIPE)}, .holder = GIVES | MAY_GAIN},
    [STASHSIM_CANCEL] = {"cancel", BY_PLAYER, CONSERVES, SINCE_INTERFACE_2, .arguments = {ARG(END)}},
    [STASHSIM_TRANSFER_ALL] = {"transfer_all", BY_EITHER, CONSERVES, IS_COMPOUND | SINCE_INTERFACE_2,
        {ARG(HOLDER), ARG(TARGET)}, .holder = GIVES, .target = RECEIVES},
    [STASHSIM_SORT] = {"sort", BY_EITHER, CONSERVES, NO_GAINED_OR_LOST | SINCE_INTERFACE_2,
        {ARG(HOLDER)}, .holder = REARRANGED | NEEDS_ACCESS},
    [STASHSIM_OPEN_FOR] = {"open_for", BY_SERVER, CONSERVES, SETS_SCENE | SINCE_INTERFACE_2,
        {ARG(HOLDER), {.kind = ARG_PLAYER, .keyword = "for="}}, .kin = STASHSIM_OWNER, .spelling = "open"},
    [STASHSIM_FINISH] = {"finish", BY_TARGET, FOLLOWS_RECIPE, FOR_PLAYER | SINCE_INTERFACE_2,
        {ARG(PLAYER), ARG(HOLDER), ARG(RECIPE)}, .holder = GIVES | MAY_GAIN, .kin = STASHSIM_MAKE},
    [STASHSIM_EMPTY] = {"empty", BY_TARGET, CONSERVES, MAY_REFUSE_SILENTLY | SINCE_INTERFACE_2,
        {ARG(HOLDER)}, .holder = MAY_LOSE, .ground = MAY_GAIN, .kin = STASHSIM_DROP},
    [VERB_CHANCE] = {"chance", BY_SERVER, CONSERVES, ARMS_FAULT,
        .arguments = {ARG(CHANCE), {.kind = ARG_COUNT, .keyword = "skip="}}},
    [VERB_DISK] = {"disk", BY_SERVER, CONSERVES, ARMS_FAULT,
        .arguments = {WRITE_FAULTS,
         {.kind = ARG_FLAG, .keyword = "late", .flags = STASHSIM_LATE, .excludes = STASHSIM_TORN | STASHSIM_FAILED},
         NUMBER("skip=", 0, MAX_STEPS)}},
};
// clang-format on

_Static_assert(ARG_FORGERY < 32, "`takes` has a bit for each kind");

__attribute__((constructor)) static void index_arguments(void) {
    for (verb_info *verb = verb_table; verb < verb_table + VERB_LIMIT; verb++) {
        for (const argument *each = verb->arguments; each->kind != ARG_END; each++) {
            verb->takes |= 1U << each->kind;
            verb->cell_flags |= each->kind == ARG_CELL ? each->flags : 0;
            if (players_may(verb) && !each->server_only && each->flags != STASHSIM_DRY) {
                verb->requests |= 1U << each->kind;
                verb->request_flags |= each->flags;
            }
        }
    }
}

#define STATES(kind) ((verb->requests >> ARG_##kind & 1) != 0)

void keep_to_request(stashsim_command *command) {
    const verb_info *verb = verb_in(command);
    bool has_cell = STATES(CELL) && names_cell(command);
    command->holder = STATES(HOLDER) || STATES(STACK) ? command->holder : 0;
    command->stack = STATES(STACK) || STATES(PICKUP) ? command->stack : 0;
    command->target = STATES(TARGET) ? command->target : 0;
    command->item = STATES(ITEM) ? command->item : 0;
    command->player = STATES(PLAYER) ? command->player : 0;
    command->count = STATES(COUNT) ? command->count : 0;
    command->value = STATES(NUMBER) || STATES(RECIPE) ? command->value : 0;
    command->x = has_cell ? command->x : 0;
    command->y = has_cell ? command->y : 0;
    command->flags &= verb->request_flags;
}

static bool same_fields(const stashsim_command *a, const stashsim_command *b) {
    return memcmp(a, b, offsetof(stashsim_command, claims)) == 0 && a->value == b->value;
}

bool same_request(const stashsim_command *a, const stashsim_command *b) {
    if (same_fields(a, b)) {
        return true;
    }
    stashsim_command stated[] = {*a, *b};
    keep_to_request(&stated[0]);
    keep_to_request(&stated[1]);
    return same_fields(&stated[0], &stated[1]);
}

static verb_info describe_game_verb(const stashsim_game_verb *verb) {
    static const argument_kind kinds[] = {ARG_END,    ARG_HOLDER, ARG_STACK, ARG_TARGET,
                                          ARG_PLAYER, ARG_ITEM,   ARG_COUNT, ARG_NUMBER};
    verb_info out = {verb->name, verb->by_player ? BY_PLAYER : BY_SERVER, AS_DECLARED,
                     .traits = MAY_REFUSE_SILENTLY};
    for (uint32_t i = 0; i < STASHSIM_MAX_ARGUMENTS && verb->arguments[i] != STASHSIM_ARG_END; i++) {
        out.arguments[i] =
            (argument){.kind = kinds[verb->arguments[i]], .min = verb->least, .max = verb->most};
    }
    return out;
}

void verbs_follow_game(const stashsim_game *game) {
    for (verb_info *each = verb_table; each < verb_table + VERB_LIMIT; each++) {
        *each = is_of_game(each) ? (verb_info){0} : *each;
        each->hidden = false;
    }
    if (game == NULL) {
        return;
    }
    verb_table[VERB_GAME_EDIT] =
        (verb_info){"edit", BY_TARGET, UNSTATED, MAY_REFUSE_SILENTLY, .arguments = {ARG(HOLDER)}};
    for (uint32_t i = 0; game->verbs != NULL && game->verbs[i].name != NULL; i++) {
        for (verb_info *each = verb_table; each < verb_table + VERB_LIMIT; each++) {
            each->hidden |= each->name != NULL && strcmp(verb_spelling(each), game->verbs[i].name) == 0;
        }
        verb_table[STASHSIM_FIRST_GAME_VERB + i] = describe_game_verb(&game->verbs[i]);
        verb_table[STASHSIM_FIRST_GAME_VERB + i].ticks = game->verb_ticks != NULL ? game->verb_ticks[i] : 0;
    }
    index_arguments();
}
