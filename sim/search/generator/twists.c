// Spoils one field of a sensible command, as a cheat or a careless script would, so that it passes every
// check but one.
#include "sim/search/generator/draft.h"
#include "sim/search/generator/verbs.h"

typedef enum twist_kind {
    TWIST_DRY,
    TWIST_COUNT,
    TWIST_STACK,
    TWIST_CELL,
    TWIST_TRESPASS,
    TWIST_HOLDER,
    TWIST_SENDER,
    TWIST_IMPERSONATE
} twist_kind;

static twist_kind kind_of(uint32_t twist) {
    static const twist_kind kinds[16] = {TWIST_DRY,      TWIST_DRY,    TWIST_DRY,    TWIST_COUNT,
                                         TWIST_COUNT,    TWIST_COUNT,  TWIST_COUNT,  TWIST_STACK,
                                         TWIST_STACK,    TWIST_CELL,   TWIST_CELL,   TWIST_TRESPASS,
                                         TWIST_TRESPASS, TWIST_HOLDER, TWIST_SENDER, TWIST_IMPERSONATE};
    return kinds[twist % 16];
}

bool twist_trespasses(uint32_t twist) {
    return twist >= RECORD_ON && (kind_of(twist) == TWIST_TRESPASS || kind_of(twist) == TWIST_IMPERSONATE);
}

static void twist_count(draft *self) {
    static const int32_t counts[] = {-1, -1, -2,  -5,    0,       2,         3,          6,
                                     11, 21, 256, 65536, 1 << 30, INT32_MAX, -INT32_MAX, INT32_MIN};
    stashsim_command *command = &self->out->command;
    verb_effect effect = verb_in(command)->effect;
    if (verb_takes(verb_in(command), ARG_COUNT) && effect != RESTORES_HOLDER && effect != RESTORES_WORLD) {
        command->count = CHOOSE_FROM(&self->from, counts);
    } else if (command->amounts[0].item != 0) {
        command->amounts[command->amounts[1].item != 0].count = CHOOSE_FROM(&self->from, counts);
    } else if (stage_has(self->stage, HONOURS_EVERY_RULE)) {
        bool has_reason = command->verb == STASHSIM_DISABLE || command->verb == STASHSIM_ENABLE;
        command->value = has_reason                       ? DISABLING_REASONS
                         : command->verb == STASHSIM_RATE ? MAX_RATE + 1
                                                          : command->value;
    }
}

static void twist_stack(draft *self) {
    stashsim_command *command = &self->out->command;
    uint32_t id = command->stack;
    const uint32_t ids[] = {id + 1, id > 1 ? id - 1 : 2, 1, 2, id + 256, id + 65536, INT32_MAX, UINT32_MAX};
    if (id == 0) {
        return;
    }
    command->stack = CHOOSE_FROM(&self->from, ids);
    if (!verb_takes(verb_in(command), ARG_PICKUP) && one_in(&self->from, 2)) {
        command->stack = 0;
        self->out->stack.by_cell = true;
        self->out->stack.x = choose_between(&self->from, 0, 3);
        self->out->stack.y = choose_between(&self->from, 0, 2);
    }
}

static void twist_cell(draft *self) {
    static const int32_t cells[] = {-1, -1,  1,     2,     3,      4,  5,         8,
                                    64, 256, 32767, 65536, -65536, -2, INT32_MAX, INT32_MIN};
    static const int32_t sides[] = {0, 1, 9, 65, MAX_SIDE + 1};
    stashsim_command *command = &self->out->command;
    bool placed = command->flags & STASHSIM_PLACED;
    int32_t *coordinate = one_in(&self->from, 2) ? &command->y : &command->x;
    if (names_cell(command)) {
        *coordinate = CHOOSE_FROM(&self->from, cells);
    } else if (verb_takes(verb_in(command), ARG_GRID) && placed) {
        command->x = CHOOSE_FROM(&self->from, sides);
    }
}

static void twist_holder(draft *self) {
    stashsim_command *command = &self->out->command;
    uint16_t *holder = one_in(&self->from, 2) && command->target != 0 ? &command->target : &command->holder;
    if (*holder != STASHSIM_GROUND) {
        *holder = choose_holder(self);
    }
}

// Says that it comes from someone else: if possible, from the one who may do it.
static void claim_another(draft *self) {
    const scenario *world = &self->stage->world;
    stashsim_command *command = &self->out->command;
    if (command->who == STASHSIM_SERVER || world->players.at[command->who].host ||
        !stage_has(self->stage, FEATURE(FORGED_SENDERS))) {
        return;
    }
    uint16_t holder = command->holder != STASHSIM_GROUND ? command->holder : command->target;
    uint16_t victim = runner_view(self->run, STASHSIM_SERVER, holder)->owner;
    if (victim == 0 || victim == command->who || victim >= world->players.count) {
        victim = (uint16_t)(command->who % (world->players.count - 1) + 1);
    }
    command->claims = victim != command->who ? victim : 0;
}

void apply_twist(draft *self, uint32_t twist) {
    stashsim_command *command = &self->out->command;
    const verb_info *verb = verb_in(command);
    if (verb_takes(verb, ARG_FORGERY) || (verb_takes(verb, ARG_NEW_NAME) && command->target != 0)) {
        return;
    }
    switch (kind_of(twist)) {
    case TWIST_DRY:
        for (const argument *each = verb->arguments;
             stage_has(self->stage, FEATURE(DRY_RUNS)) && each->kind != ARG_END; each++) {
            command->flags |= each->flags & STASHSIM_DRY;
        }
        break;
    case TWIST_COUNT:
        twist_count(self);
        break;
    case TWIST_STACK:
        twist_stack(self);
        break;
    case TWIST_CELL:
        self->sweep = 0;
        twist_cell(self);
        break;
    case TWIST_HOLDER:
        twist_holder(self);
        break;
    case TWIST_TRESPASS:
        if (verb->speaker == BY_AUTHORITY && self->player != 0) {
            command->who = self->player;
        }
        break;
    case TWIST_SENDER:
    case TWIST_IMPERSONATE:
        claim_another(self);
        break;
    }
}
