// What the game's own code does on the server.
#include "sim/search/generator/makers.h"
#include "sim/spec/game_words.h"

// Sets the command's holder, to one that exists if any does. NULL if none.
static const stashsim_view *aim_at_inventory(draft *self) {
    sighting found = find_inventory(self, self->first_holder, 0);
    self->out->command.holder = found.view != NULL ? found.holder : self->first_holder;
    return found.view;
}

static void set_trait(draft *self, trait_kind trait) {
    self->out->command.trait = (uint16_t)trait;
    self->out->command.value = choose_trait_value(self->stage, &self->from, trait);
}

static int32_t choose_amount(draft *self, uint32_t item, const stashsim_view *view) {
    int64_t stack = self->stage->world.items.at[item].max_stack;
    int64_t any = choose_between(&self->from, 1, (int32_t)stack);
    int64_t cells = (int64_t)view->width * view->height;
    int64_t several = cells > 64 ? stack * (cells - 8) : stack + any;
    const int64_t amounts[] = {1, 2, any, any, any, stack, stack > 1 ? stack - 1 : 1, several};
    int64_t amount = CHOOSE_FROM(&self->from, amounts);
    return amount < INT32_MAX ? (int32_t)amount : INT32_MAX;
}

// Most come singly and get a name, while those last, so that later steps can reach them.
static void name_if_container(draft *self, const stashsim_view *view) {
    const scenario *world = &self->stage->world;
    stashsim_command *command = &self->out->command;
    uint32_t name = self->stage->first_name + self->history.names_given;
    if (world->items.at[command->item].holds == 0 || one_in(&self->from, 16)) {
        return;
    }
    command->count = 1;
    if (self->out->kind == STEP_COMMAND && name < world->inventories.count &&
        has_room(self, view, command->item)) {
        command->target = (uint16_t)name;
        self->history.names_given++;
    }
}

uint32_t make_add(draft *self) {
    static const trait_kind traits[] = {TRAIT_WEIGHT, TRAIT_WEIGHT, TRAIT_WEIGHT, TRAIT_MARK,
                                        TRAIT_MARK,   TRAIT_LENT,   TRAIT_LENT,   TRAIT_BOUND};
    stashsim_command *command = &self->out->command;
    const stashsim_view *view = aim_at_inventory(self);
    if (view == NULL) {
        return one_in(&self->from, 2) ? STASHSIM_RESPAWN : STASHSIM_RESTART;
    }
    if (self->stage->palette_count == 0) {
        return SKIPPED;
    }
    command->item = self->wants_container ? choose_container(self->stage, &self->from)
                                          : choose_item(self->stage, &self->from);
    if (self->follows && self->history.trail.row.item != 0 &&
        self->history.trail.row.item < self->stage->world.items.count) {
        command->item = self->history.trail.row.item;
    }
    if (!has_room(self, view, command->item)) {
        command->item = choose_item(self->stage, &self->from);
        if (!has_room(self, view, command->item) && view->row_count > 1 && one_in(&self->from, 2)) {
            return SKIPPED;
        }
    }
    command->count = choose_amount(self, command->item, view);
    name_if_container(self, view);
    uint32_t way = choose(&self->from, 16);
    if (way >= 10) {
        command->flags |= STASHSIM_PLACED;
        if (!(way < 14 && aim_at_free_place(self, view, command->item, 0)) &&
            !(way < 15 && aim_at_mergeable(self, view, command->item, 0))) {
            aim_anywhere(self, view);
        }
    }
    if (!stage_has(self->stage, HONOURS_TRAITS)) {
        if (one_in(&self->from, 10) && stage_has(self->stage, FEATURE(MARKS))) {
            set_trait(self, TRAIT_MARK);
        }
    } else if (one_in(&self->from, self->stage->uses & USES_BULKY_DATA ? 3 : 10) &&
               draft_allows(self, STASHSIM_TRAIT)) {
        set_trait(self, maybe_game_trait(self, true, CHOOSE_FROM(&self->from, traits)));
    }
    return MADE;
}

static int32_t choose_side(draft *self, int32_t side) {
    static const int8_t changes[] = {0, 0, 1, 1, -1, -1, -1, -2};
    side += CHOOSE_FROM(&self->from, changes);
    return side > 0 && side <= MAX_SIDE ? side : 1;
}

// A size near the present one, so that repacking just works or just fails. The variant is the declared one.
uint32_t make_layout(draft *self) {
    static const uint16_t rotations[] = {0, 0, 0, 0, 0, STASHSIM_ROTATED, STASHSIM_ROTATED, STASHSIM_UPRIGHT};
    stashsim_command *command = &self->out->command;
    const stashsim_view *view = aim_at_inventory(self);
    shape size = self->stage->world.inventories.at[command->holder].shape;
    if (view != NULL && (!self->variant || command->holder >= self->stage->real_holders)) {
        bool turned = one_in(&self->from, 6);
        size.single_cell = view->single_cell != one_in(&self->from, 8);
        size.width = choose_side(self, turned ? view->height : view->width);
        size.height = choose_side(self, turned ? view->width : view->height);
        command->flags = CHOOSE_FROM(&self->from, rotations);
        size.single_cell |= self->stage->target->observe_slots != NULL;
        if (stage_has(self->stage, HAS_INTERFACE_2) && !stage_has(self->stage, FEATURE(ROTATION))) {
            command->flags = 0;
        }
        if (command->flags != 0 && one_in(&self->from, 2)) {
            return MADE;
        }
    }
    command->flags |= STASHSIM_PLACED | (size.single_cell ? STASHSIM_SINGLE_CELL : 0);
    command->x = size.width;
    command->y = size.single_cell ? 1 : size.height;
    return MADE;
}

// Those two have one owner.
static bool is_cursor_or_its_home(const scenario *world, uint16_t holder) {
    bool found = world->inventories.at[holder].returns != 0;
    for (uint32_t i = 1; i < world->inventories.count; i++) {
        found |= world->inventories.at[i].returns == holder;
    }
    return found;
}

// The variant gives it back to its declared owner.
uint32_t make_owner(draft *self) {
    stashsim_command *command = &self->out->command;
    if (aim_at_inventory(self) == NULL) {
        return STASHSIM_RESTART;
    }
    bool has_fixed_owner = command->holder >= self->stage->real_holders ||
                           is_cursor_or_its_home(&self->stage->world, command->holder);
    if (has_fixed_owner && !stage_has(self->stage, HONOURS_EVERY_RULE)) {
        return SKIPPED;
    }
    command->player = one_in(&self->from, 5) ? 0 : self->player;
    if (self->variant) {
        command->player = self->stage->world.inventories.at[command->holder].owner;
    }
    return MADE;
}

uint32_t make_drop_all(draft *self) {
    static const int32_t scatters[] = {0, 0, 0, 40, 100, 400, 1000, MAX_COORDINATE};
    (void)aim_at_inventory(self);
    self->out->command.value =
        !stage_has(self->stage, HONOURS_GROUND) ? 0 : CHOOSE_FROM(&self->from, scatters);
    return MADE;
}

uint32_t make_destroy(draft *self) {
    self->out->command.holder = self->first_holder;
    return MADE;
}

static void choose_storage_fault(draft *self) {
    stashsim_command *command = &self->out->command;
    uint32_t survived = self->stage->target->disk_faults;
    uint32_t fault = survived == 0 ? 0 : choose(&self->from, 16);
    if (fault == 13 && (survived & STASHSIM_FAILED)) {
        command->flags = STASHSIM_FAILED;
    } else if (fault > 13 && (survived & STASHSIM_TORN)) {
        command->flags = STASHSIM_TORN;
        command->count = choose_between(&self->from, 0, 999);
    }
}

// Both `disk` and `chance`.
uint32_t make_fault_point(draft *self) {
    static const uint8_t skips[] = {0, 0, 0, 0, 0, 1, 1, 2};
    static const uint16_t faults[] = {STASHSIM_FAILED, STASHSIM_TORN, STASHSIM_LATE};
    stashsim_command *command = &self->out->command;
    uint8_t skip = CHOOSE_FROM(&self->from, skips);
    if (verb_takes(verb_in(command), ARG_CHANCE)) {
        command->value = choose(&self->from, game_chances().count);
        command->count = skip;
        return MADE;
    }
    for (uint32_t kind = choose(&self->from, COUNT_OF(faults)); command->flags == 0; kind++) {
        command->flags = (uint16_t)(faults[kind % COUNT_OF(faults)] & self->stage->target->disk_faults);
    }
    command->count = command->flags == STASHSIM_TORN ? choose_between(&self->from, 0, 999) : 0;
    command->value = skip;
    return MADE;
}

static uint32_t choose_slot(draft *self) {
    uint32_t slots = self->stage->world.slots.count;
    return choose(&self->from, slots < REMEMBERED_SLOTS ? slots : REMEMBERED_SLOTS);
}

uint32_t make_save(draft *self) {
    (void)aim_at_inventory(self);
    uint32_t slot = choose_slot(self);
    self->out->command.value = slot;
    self->history.last_slot = slot;
    self->history.saved_from[slot] = self->out->command.holder;
    choose_storage_fault(self);
    return MADE;
}

static void choose_flaw(draft *self) {
    if (one_in(&self->from, 4) && stage_has(self->stage, HONOURS_EVERY_RULE)) {
        self->out->command.count = choose_between(&self->from, 1, 4096);
    }
}

// Mostly a written slot, into the inventory that it came from.
uint32_t make_load(draft *self) {
    const uint16_t *saved_from = self->history.saved_from;
    uint32_t slot = self->insists ? self->history.last_slot : choose_slot(self);
    if (saved_from[slot] == 0 && !one_in(&self->from, 16)) {
        slot = (slot + 1) % REMEMBERED_SLOTS;
        if (saved_from[slot] == 0) {
            return STASHSIM_SAVE;
        }
    }
    bool elsewhere = one_in(&self->from, 3) || saved_from[slot] == 0;
    self->out->command.holder = !elsewhere      ? saved_from[slot]
                                : self->insists ? choose_holder(self)
                                                : self->first_holder;
    self->out->command.value = slot;
    choose_flaw(self);
    return MADE;
}

uint32_t make_checkpoint(draft *self) {
    choose_storage_fault(self);
    return MADE;
}

uint32_t make_restart(draft *self) {
    choose_flaw(self);
    return MADE;
}

uint32_t make_plain(draft *self) {
    (void)self;
    return MADE;
}

static uint32_t make_amounts(draft *self, bool signed_amounts) {
    const stashsim_view *view = aim_at_inventory(self);
    if (view == NULL || view->row_count == 0 || self->stage->palette_count == 0) {
        return STASHSIM_ADD;
    }
    static const uint8_t lengths[] = {1, 1, 2, 2, 2, 2, 3, STASHSIM_MAX_AMOUNTS};
    uint32_t length = CHOOSE_FROM(&self->from, lengths);
    for (uint32_t i = 0; i < length; i++) {
        const stashsim_row *row = &view->rows[choose(&self->from, view->row_count)];
        int32_t beyond = row->count < INT32_MAX ? row->count + 1 : row->count;
        const int32_t counts[] = {1, 1, 1, 2, row->count, row->count, beyond, 3};
        stashsim_amount amount = {row->item, CHOOSE_FROM(&self->from, counts)};
        uint32_t way = choose(&self->from, 8);
        if (way == 7 || (signed_amounts && way >= 4) || amount.item >= self->stage->world.items.count) {
            amount.item = choose_item(self->stage, &self->from);
        }
        amount.count = signed_amounts && way < 4 && amount.count > 0 ? -amount.count : amount.count;
        self->out->command.amounts[i] = amount;
    }
    return MADE;
}

uint32_t make_take(draft *self) {
    return make_amounts(self, false);
}

uint32_t make_change(draft *self) {
    return make_amounts(self, true);
}

uint32_t make_preset(draft *self) {
    if (self->stage->world.presets.count == 0) {
        return SKIPPED;
    }
    (void)aim_at_inventory(self);
    self->out->command.value = choose(&self->from, self->stage->world.presets.count);
    self->out->command.flags = one_in(&self->from, 2) ? STASHSIM_REPLACE : 0;
    return MADE;
}

uint32_t make_untrait(draft *self) {
    static const trait_kind of_stacks[] = {TRAIT_MARK, TRAIT_MARK, TRAIT_WEIGHT, TRAIT_BOUND, TRAIT_LENT};
    static const trait_kind of_inventories[] = {TRAIT_MARK, TRAIT_MAX_WEIGHT, TRAIT_MAX_STACKS, TRAIT_FILTER,
                                                TRAIT_HOST};
    stashsim_command *command = &self->out->command;
    bool of_stack = !one_in(&self->from, 3);
    uint32_t kind = choose(&self->from, COUNT_OF(of_stacks));
    stashsim_row row;
    if (!stage_has(self->stage, HONOURS_TRAITS)) {
        command->flags = STASHSIM_OF_STACK;
        command->trait = TRAIT_MARK;
        return stage_has(self->stage, FEATURE(MARKS)) && aim_at_stack(self, &row) ? MADE : SKIPPED;
    }
    if (of_stack && aim_at_stack(self, &row)) {
        command->flags = STASHSIM_OF_STACK;
        command->trait = (uint16_t)of_stacks[kind];
    } else {
        (void)aim_at_inventory(self);
        bool needs_tags = of_inventories[kind] == TRAIT_FILTER || of_inventories[kind] == TRAIT_HOST;
        command->trait =
            (uint16_t)(needs_tags && self->stage->world.tags.count == 0 ? TRAIT_MARK : of_inventories[kind]);
    }
    command->trait =
        (uint16_t)maybe_game_trait(self, command->flags & STASHSIM_OF_STACK, (trait_kind)command->trait);
    return MADE;
}

uint32_t make_trait(draft *self) {
    if (make_untrait(self) != MADE) {
        return SKIPPED;
    }
    set_trait(self, (trait_kind)self->out->command.trait);
    self->out->command.flags |= one_in(&self->from, 3) ? STASHSIM_SERVER_ONLY : 0;
    self->out->command.flags |= one_in(&self->from, 4) ? STASHSIM_TRANSIENT : 0;
    return MADE;
}

uint32_t make_flags(draft *self) {
    static const uint32_t flags[] = {1, 1, 0, 0, 2, 3, 0x80000000U, UINT32_MAX};
    stashsim_row row;
    if (!aim_at_stack(self, &row)) {
        return STASHSIM_ADD;
    }
    self->out->command.value = CHOOSE_FROM(&self->from, flags);
    return MADE;
}

uint32_t make_state(draft *self) {
    stashsim_row row;
    if (!aim_at_stack(self, &row)) {
        return STASHSIM_ADD;
    }
    // In libstash these take 5, 64, 127, 128, 159 and 160 bytes.
    static const uint32_t large[] = {256,      60 << 8,   123 << 8,  124 << 8,
                                     155 << 8, INT32_MAX, INT32_MAX, UINT32_MAX};
    bool is_large = one_in(&self->from, self->stage->uses & USES_BULKY_DATA ? 2 : 16);
    self->out->command.value = !is_large ? (uint32_t)choose_between(&self->from, 1, 9)
                               : stage_has(self->stage, HONOURS_TRAITS) ? CHOOSE_FROM(&self->from, large)
                                                                        : INT32_MAX;
    return MADE;
}

uint32_t make_rate(draft *self) {
    static const int32_t rates[] = {1000, 2000, 500, 0, 1500, 333, 1, MAX_RATE};
    (void)aim_at_inventory(self);
    self->out->command.value = CHOOSE_FROM(&self->from, rates);
    return MADE;
}

// Also makes `enable`.
uint32_t make_disable(draft *self) {
    static const uint8_t reasons[] = {0, 0, 0, 0, 1, 1, 3, 7};
    stashsim_command *command = &self->out->command;
    const stashsim_view *view = aim_at_inventory(self);
    command->value = CHOOSE_FROM(&self->from, reasons);
    if (view != NULL && choose(&self->from, 4) > 0) {
        aim_anywhere(self, view);
        command->flags = STASHSIM_PLACED;
        if (view->width * view->height >= MAX_DISABLED_SLOTS && one_in(&self->from, 3)) {
            command->x = command->y = 0;
            self->sweep = view->width;
            self->repeats = MAX_DISABLED_SLOTS - 2 + choose(&self->from, 4);
        }
    }
    return MADE;
}

uint32_t make_trigger(draft *self) {
    uint32_t named = self->stage->world.triggers.count - TRIGGER_FIRST_NAMED;
    sighting found = find_inventory(self, self->first_holder, 1);
    self->out->command.holder = found.view != NULL ? found.holder : self->first_holder;
    if (one_in(&self->from, 8) || named == 0) {
        self->out->command.value = one_in(&self->from, 4) ? TRIGGER_MOUNT : TRIGGER_TICK;
    } else {
        // A random world's items answer only the first and the last.
        uint32_t any = choose(&self->from, named);
        bool has_unused = TRIGGER_FIRST_NAMED + named == MAX_TRIGGERS && self->stage->fixed_items == 0;
        self->out->command.value = TRIGGER_FIRST_NAMED + (has_unused ? any % 2 * (named - 1) : any);
    }
    if (found.view != NULL && one_in(&self->from, 4) && stage_has(self->stage, HONOURS_TRAITS) &&
        !is_of_interface_1(self->stage->target)) {
        self->out->command.flags = STASHSIM_OF_STACK;
        self->out->command.stack = found.view->rows[choose(&self->from, found.view->row_count)].id;
    }
    return MADE;
}
