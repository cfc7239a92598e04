// "Saves": slots, checkpoints and restarts. They are copies of holders here, never bytes.
#include "sim/oracles/model/containers.h"
#include "sim/oracles/model/holder.h"
#include "sim/oracles/model/verbs.h"
#include "sim/support/mix.h"

static model_holder *store(const model *self, model_holder_list *list, const model_holder *live) {
    model_holder *stored = ARRAY_ADD(*list);
    model_copy_holder(stored, live);
    model_wind_clock(self, stored);
    return stored;
}

static model_save *find_save(const model *self, int64_t slot) {
    for (uint32_t i = 0; i < self->saves.count; i++) {
        if (self->saves.at[i].slot == slot) {
            return &self->saves.at[i];
        }
    }
    return NULL;
}

static void forget_transient_traits(model_holder *saved) {
    saved->settings.disabled_count = 0;
    for (unsigned kind = 0; kind < TRAIT_KIND_COUNT; kind++) {
        if (saved->settings.traits[kind].transient) {
            saved->settings.traits[kind] = (trait_value){0};
        }
    }
    for (uint32_t i = 0; i < saved->stacks.count; i++) {
        instance_traits *traits = &saved->stacks.at[i].traits;
        traits->set &= (uint8_t)~traits->transient;
    }
}

// The holder is told by its place among the declared ones and then the containers.
void model_track_key(model *self, const model_holder *holder, const model_stack *stack) {
    uint64_t place = is_container(holder)
                         ? self->holders.count + number_map_get(&self->container_by_key, holder->key) - 1
                         : holder->number;
    number_map_put(&self->saved_keys, stack->key, pair_of((uint32_t)place, stack->id));
}

static bool is_live(const model *self, uint64_t saved_key) {
    uint64_t last_seen = number_map_get(&self->saved_keys, saved_key);
    uint32_t place = (uint32_t)(last_seen >> 32);
    const model_stack *there =
        model_find_stack(place < self->holders.count ? &self->holders.at[place]
                                                     : self->containers.at[place - self->holders.count],
                         (uint32_t)last_seen);
    return there != NULL && there->key == saved_key;
}

static void save_tree(model *self, model_save *save, const model_holder *inventory) {
    forget_transient_traits(store(self, &save->tree, inventory));
    for (uint32_t i = 0; i < inventory->stacks.count; i++) {
        const model_stack *stack = &inventory->stacks.at[i];
        const model_holder *contents = model_contents(self, stack);
        model_track_key(self, inventory, stack);
        save->stack_count++;
        save->highest_key = stack->key > save->highest_key ? stack->key : save->highest_key;
        if (contents != NULL) {
            save_tree(self, save, contents);
        }
    }
}

stashsim_outcome rule_save(model *self, const model_operation *operation) {
    const stashsim_command *command = operation->command;
    if (!command_has(command, STASHSIM_FAILED) && is_for_real(self)) {
        model_save *save = find_save(self, command->value);
        save = save != NULL ? save : ARRAY_ADD(self->saves);
        save->tree.count = 0;
        *save = (model_save){.slot = command->value,
                             .damaged = command_has(command, STASHSIM_TORN),
                             .longest_chain = model_longest_chain(self, operation->holder),
                             .tree = save->tree};
        save_tree(self, save, operation->holder);
    }
    return outcome_of(
        command_has(command, STASHSIM_TORN | STASHSIM_FAILED) ? STASHSIM_WRITE_FAILED : STASHSIM_SUCCESS, 0);
}

// Fills an inventory that has no stacks. Gives the saved one that follows those it has read.
static model_holder *load_tree(model *self, model_holder *inventory, model_holder *saved) {
    model_holder *next = saved + 1;
    uint32_t rate = inventory->settings.rate;
    inventory->layout = saved->layout;
    inventory->settings = saved->settings;
    inventory->settings.rate = rate;
    inventory->settings_verified = false;
    saved->clock_tick = self->now; // so that its cooldowns read as they stood
    for (uint32_t i = 0; i < saved->stacks.count; i++) {
        const model_stack *stack = &saved->stacks.at[i];
        loose_units units;
        units.stack = *stack;
        units.stack.key = is_live(self, stack->key) ? 0 : stack->key;
        model_read_cooldowns(self, saved, stack->id, &units.cooldowns);
        model_place place = {stack->x, stack->y, stack->rotated};
        model_holder *contents = model_contents(self, model_put(self, inventory, stack->id, place, &units));
        next = contents != NULL ? load_tree(self, contents, next) : next;
    }
    return next;
}

stashsim_outcome rule_load(model *self, const model_operation *operation) {
    model_save *save = find_save(self, operation->command->value);
    if (save == NULL || save->damaged || operation->command->count != 0) {
        return outcome_of(save == NULL ? STASHSIM_INVALID_TARGET : STASHSIM_DAMAGED_SAVE, 0);
    }
    if (!model_chain_fits(self, save->longest_chain, operation->holder)) {
        return outcome_of(STASHSIM_REJECTED_BY_INVENTORY, 0);
    }
    if (is_for_real(self)) {
        self->next_key = save->highest_key < self->next_key ? self->next_key : save->highest_key + 1;
        model_destroy_stacks(self, operation->holder);
        load_tree(self, operation->holder, save->tree.at);
    }
    return outcome_of(STASHSIM_SUCCESS, save->stack_count);
}

stashsim_outcome rule_checkpoint(model *self, const model_operation *operation) {
    if (command_has(operation->command, STASHSIM_TORN | STASHSIM_FAILED)) {
        return outcome_of(STASHSIM_WRITE_FAILED, 0);
    }
    model_checkpoint *checkpoint = &self->checkpoint;
    checkpoint->written = true;
    checkpoint->tick = self->now;
    checkpoint->next_key = self->next_key;
    checkpoint->holders.count = 0;
    for (uint32_t i = 0; i < self->holders.count; i++) {
        model_holder *stored = store(self, &checkpoint->holders, &self->holders.at[i]);
        stored->owner = stored->opened ? 0 : stored->owner;
        stored->opened = false;
    }
    for (uint32_t i = 0; i < self->containers.count; i++) {
        if (self->containers.at[i]->exists) {
            store(self, &checkpoint->holders, self->containers.at[i]);
        }
    }
    for (uint32_t i = 0; i < self->players.count; i++) {
        self->players.at[i].dead_at_checkpoint = self->players.at[i].dead;
    }
    return outcome_of(STASHSIM_SUCCESS, 0);
}

void model_declare_world(model *self) {
    self->next_key = 1;
    for (uint32_t i = 0; i < self->holders.count; i++) {
        model_declare_holder(self, (uint16_t)i);
    }
    for (uint32_t i = 0; i < self->players.count; i++) {
        self->players.at[i].dead = false;
    }
}

static void restore_checkpoint(model *self) {
    const model_checkpoint *checkpoint = &self->checkpoint;
    self->next_key = checkpoint->next_key;
    for (uint32_t i = 0; i < checkpoint->holders.count; i++) {
        const model_holder *stored = &checkpoint->holders.at[i];
        model_holder *live = is_container(stored) ? model_container(self, stored->key) : &self->holders.at[i];
        model_copy_holder(live, stored);
        live->clock_tick = self->now; // cooldowns go on from where they stood
        model_mark_changed(self, live);
        for (uint32_t k = 0; k < live->stacks.count; k++) {
            model_note_arrival(self, live, &live->stacks.at[k]);
        }
    }
    model_holder *ground = ground_of(self);
    for (uint32_t i = 0; i < ground->stacks.count; i++) {
        ground->stacks.at[i].made_at += self->now - checkpoint->tick;
        self->may_have_flying |= ground->stacks.at[i].flying;
    }
    for (uint32_t i = 0; i < self->players.count; i++) {
        self->players.at[i].dead = self->players.at[i].dead_at_checkpoint;
    }
}

stashsim_outcome rule_restart(model *self, const model_operation *operation) {
    (void)operation;
    for (uint32_t i = 0; i < self->holders.count; i++) {
        model_destroy_stacks(self, &self->holders.at[i]);
    }
    if (self->checkpoint.written) {
        restore_checkpoint(self);
    } else {
        model_declare_world(self);
    }
    for (uint32_t player = 1; player < self->players.count; player++) {
        model_interrupt(self, (uint16_t)player);
        self->players.at[player].connected = false;
        self->players.at[player].drop_ticks.count = 0;
    }
    return outcome_of(STASHSIM_SUCCESS, 0);
}
