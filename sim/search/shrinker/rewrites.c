// Editors that say the same in fewer or plainer steps.
#include "sim/search/shrinker/edits.h"

void give_to_server(step *request) {
    request->command.who = STASHSIM_SERVER;
    request->command.claims = 0;
}

// The server's operations need no waits between them.
static bool serve_requests(edit *self, uint32_t site) {
    (void)site;
    bool changed = false;
    for (uint32_t i = 0; i < self->world->steps.count; i++) {
        step *request = &self->world->steps.at[i];
        if (is_shared_verb(request) && request->command.who != STASHSIM_SERVER) {
            give_to_server(request);
            changed = true;
        }
    }
    return offer(self, changed);
}

static bool counts_add_up(const stashsim_command *a, const stashsim_command *b) {
    return a->verb == b->verb && a->who == b->who && a->holder == b->holder && a->target == b->target &&
           a->item == b->item && a->count > 0 && b->count > 0 && a->count <= INT32_MAX - b->count;
}

static bool join(edit *self, step *first, const step *second) {
    if (first->kind != second->kind) {
        return false;
    }
    if (first->kind == STEP_TICK && offer(self, true)) {
        first->ticks += second->ticks;
        return true;
    }
    if (first->kind == STEP_COMMAND && offer(self, counts_add_up(&first->command, &second->command))) {
        first->command.count += second->command.count;
        return true;
    }
    if (first->kind == STEP_FAULT && first->fault.kind == second->fault.kind &&
        first->player == second->player && offer(self, first->directions == second->directions)) {
        first->fault.packets += second->fault.packets;
        return true;
    }
    return false;
}

// One step takes over what a nearby one of its kind did.
static bool join_with_neighbour(edit *self, uint32_t site) {
    scenario *world = self->world;
    for (uint32_t other = site > 4 ? site - 4 : 0; other < world->steps.count && other <= site + 4; other++) {
        if (other != site && join(self, &world->steps.at[site], &world->steps.at[other])) {
            ARRAY_REMOVE(world->steps, other);
            return true;
        }
    }
    return false;
}

static step *maker_of(scenario *world, const step *user) {
    for (uint32_t i = 0; i < world->steps.count && user->stack.made_by != 0; i++) {
        if (world->steps.at[i].uid == user->stack.made_by) {
            return &world->steps.at[i];
        }
    }
    return NULL;
}

// Later steps that used what `hop` delivered use what it started from, which is now in `holder`.
static void bypass(scenario *world, uint32_t hop, uint16_t holder) {
    step skipped = world->steps.at[hop];
    for (uint32_t i = hop + 1; i < world->steps.count; i++) {
        step *user = &world->steps.at[i];
        bool same_stack = user->stack.made_by == skipped.uid || user->stack.made_by == skipped.stack.made_by;
        if (user->stack.made_by != 0 && same_stack && !verb_takes(verb_in(&user->command), ARG_PICKUP)) {
            user->command.holder = holder;
            user->command.stack = skipped.command.stack;
            user->stack = skipped.stack;
        }
    }
    ARRAY_REMOVE(world->steps, hop);
}

// Either the stack stays where it was, or its maker puts it straight where the hop took it.
static bool skip_hop(edit *self, uint32_t site) {
    scenario *world = self->world;
    const stashsim_command *hop = &world->steps.at[site].command;
    bool transfers = is_command(&world->steps.at[site], STASHSIM_TRANSFER);
    if (!transfers && !is_command(&world->steps.at[site], STASHSIM_MOVE)) {
        return false;
    }
    if (offer(self, transfers)) {
        bypass(world, site, hop->holder);
        return true;
    }
    step *maker = maker_of(world, &world->steps.at[site]);
    bool adds = maker != NULL && is_command(maker, STASHSIM_ADD);
    if (!offer(self, adds || (maker != NULL && is_command(maker, STASHSIM_TRANSFER)))) {
        return false;
    }
    uint16_t destination = transfers ? hop->target : hop->holder;
    *(adds ? &maker->command.holder : &maker->command.target) = destination;
    maker->command.count = hop->count > 0 ? hop->count : maker->command.count;
    maker->command.flags =
        (hop->flags & (STASHSIM_PLACED | STASHSIM_ROTATED)) | (transfers ? 0 : STASHSIM_PLACED);
    maker->command.x = hop->x;
    maker->command.y = hop->y;
    bypass(world, site, destination);
    return true;
}

static bool fold_layout(const stashsim_command *command, shape *layout) {
    if (command->flags & STASHSIM_PLACED) {
        if (command->x < 1 || command->y < 1 || command->x > MAX_SIDE || command->y > MAX_SIDE ||
            (int64_t)command->x * command->y > MAX_CELLS) {
            return false;
        }
        layout->width = command->x;
        layout->height = command->y;
        layout->single_cell = command->flags & STASHSIM_SINGLE_CELL;
    }
    layout->rotates =
        (layout->rotates || (command->flags & STASHSIM_ROTATED)) && !(command->flags & STASHSIM_UPRIGHT);
    return true;
}

static bool fold_trait(scenario *world, const step *source, shape *layout) {
    const stashsim_command *command = &source->command;
    if (!(command->flags & STASHSIM_OF_STACK)) {
        if (command->trait >= TRAIT_KIND_COUNT) {
            return false; // a game's own, which a shape has no room for
        }
        layout->traits |= 1U << command->trait;
        layout->values[command->trait] = command->value;
        return true;
    }
    step *maker = maker_of(world, source);
    if (maker == NULL || !is_command(maker, STASHSIM_ADD)) {
        return false;
    }
    maker->command.trait = command->trait;
    maker->command.value = command->value;
    return true;
}

static bool fold_into_inventory(scenario *world, const step *source) {
    const stashsim_command *command = &source->command;
    inventory_decl *inventory = &world->inventories.at[command->holder];
    if (inventory->starter) {
        return false;
    }
    switch (command->verb) {
    case STASHSIM_LAYOUT:
        return fold_layout(command, &inventory->shape);
    case STASHSIM_PRESET:
        inventory->shape = world->presets.at[command->value].shape;
        return true;
    case STASHSIM_TRAIT:
        return fold_trait(world, source, &inventory->shape);
    case STASHSIM_OPEN:
    case STASHSIM_OWNER:
        inventory->owner = command->verb == STASHSIM_OPEN ? command->who : command->player;
        inventory->carrier = inventory->carrier != 0 ? inventory->owner : 0;
        inventory->drops_on_death = inventory->drops_on_death && inventory->carrier != 0;
        return true;
    default:
        return false;
    }
}

// The world is declared as the step would have left it.
static bool fold_step(edit *self, uint32_t site) {
    scenario *world = self->world;
    step source = world->steps.at[site];
    if (source.kind != STEP_COMMAND || !offer(self, true)) {
        return false;
    }
    ARRAY_REMOVE(world->steps, site);
    player_decl *player = &world->players.at[source.command.player];
    switch (source.command.verb) {
    case STASHSIM_WALK:
        player->x = source.command.x;
        player->y = source.command.y;
        return true;
    case STASHSIM_CONNECT:
    case STASHSIM_DISCONNECT:
        player->offline = source.command.verb == STASHSIM_DISCONNECT;
        return !player->host;
    default:
        return source.command.holder != STASHSIM_GROUND &&
               source.command.holder < count_real_holders(world) && fold_into_inventory(world, &source);
    }
}

// Set-up reads best first, and waits that meet can be joined.
static int rank(const step *self) {
    if (self->kind == STEP_COMMAND) {
        return self->command.who != STASHSIM_SERVER ? 4 : self->command.verb == STASHSIM_ADD ? 0 : 1;
    }
    return is_wait(self) ? 2 : 3;
}

static bool move_earlier(edit *self, uint32_t site) {
    step *steps = self->world->steps.at;
    step moved = steps[site];
    uint32_t earliest = site;
    while (earliest > 0 && rank(&steps[earliest - 1]) > rank(&moved)) {
        earliest--;
    }
    uint32_t place = earliest + self->to_pass;
    if (place >= site || self->to_pass > 8) {
        return false;
    }
    memmove(steps + place + 1, steps + place, (site - place) * sizeof *steps);
    steps[place] = moved;
    return true;
}

// A hook may be no more than a roundabout way to run its operation. That is tried in each later place.
static bool inline_hook(edit *self, uint32_t site) {
    step *steps = self->world->steps.at;
    uint32_t place = site + self->to_pass;
    if (steps[site].kind != STEP_HOOK || steps[site].hook.veto || place >= self->world->steps.count ||
        self->to_pass > 8) {
        return false;
    }
    step plain = {.uid = steps[site].uid, .stack = steps[site].stack, .command = steps[site].command};
    memmove(steps + site, steps + site + 1, (place - site) * sizeof *steps);
    steps[place] = plain;
    return true;
}

// A cell that is empty looks like a slip, and gets a warning. The id 0 says that no stack is meant.
static bool name_no_stack(edit *self, uint32_t site) {
    step *source = &self->world->steps.at[site];
    if (!offer(self, source->kind == STEP_COMMAND && source->stack.by_cell && source->stack.made_by == 0)) {
        return false;
    }
    source->stack = (stack_ref){0};
    return true;
}

const editor inline_hooks = {each_step, inline_hook};
const editor name_no_stacks = {each_step, name_no_stack};
const editor serve_all_requests = {one_site, serve_requests};
const editor join_neighbours = {each_step, join_with_neighbour};
const editor skip_hops = {each_step, skip_hop};
const editor fold_into_world = {each_step, fold_step};
const editor sort_steps = {each_step, move_earlier};
