// Operations that set something on an inventory or a stack: layout, traits, flags, rate and disabled slots.
#include "sim/oracles/model/containers.h"
#include "sim/oracles/model/grid.h"
#include "sim/oracles/model/holder.h"
#include "sim/oracles/model/verbs.h"

static stashsim_outcome stack_changed(model *self, model_holder *inventory) {
    model_mark_changed(self, inventory);
    return outcome_of(STASHSIM_SUCCESS, 0);
}

static stashsim_outcome settings_changed(model *self, model_holder *inventory) {
    inventory->settings_verified = false;
    return stack_changed(self, inventory);
}

stashsim_outcome rule_layout(model *self, const model_operation *operation) {
    const stashsim_command *command = operation->command;
    model_layout layout = operation->holder->layout;
    if (command_has(command, STASHSIM_PLACED)) {
        layout.width = command->x;
        layout.height = command->y;
        layout.single_cell = command_has(command, STASHSIM_SINGLE_CELL);
    }
    if (command_has(command, STASHSIM_ROTATED | STASHSIM_UPRIGHT)) {
        layout.rotates = command_has(command, STASHSIM_ROTATED);
    }
    return outcome_of(model_change_layout(self, operation->holder, layout), 0);
}

stashsim_outcome rule_preset(model *self, const model_operation *operation) {
    const stashsim_command *command = operation->command;
    if (command->value < 0 || command->value >= self->world->presets.count) {
        return outcome_of(STASHSIM_INVALID_DEFINITION, 0);
    }
    const shape *form = &self->world->presets.at[command->value].shape;
    model_layout layout = {form->width, form->height, form->single_cell, form->rotates};
    stashsim_result result = model_change_layout(self, operation->holder, layout);
    if (result != STASHSIM_SUCCESS) {
        return outcome_of(result, 0);
    }
    holder_details *details = &operation->holder->settings;
    if (command_has(command, STASHSIM_REPLACE)) {
        memset(details->traits, 0, sizeof details->traits);
        details->disabled_count = 0;
    }
    for (unsigned kind = 0; kind < TRAIT_KIND_COUNT; kind++) {
        if ((form->traits >> kind & 1U) != 0) {
            details->traits[kind] = (trait_value){.set = true, .value = form->values[kind]};
        }
    }
    return settings_changed(self, operation->holder);
}

trait_value model_trait_in(const stashsim_command *command) {
    return (trait_value){.set = true,
                         .server_only = command_has(command, STASHSIM_SERVER_ONLY),
                         .transient = command_has(command, STASHSIM_TRANSIENT),
                         .value = command->value};
}

// Also clears one.
stashsim_outcome rule_trait(model *self, const model_operation *operation) {
    const stashsim_command *command = operation->command;
    trait_value trait = command->verb == STASHSIM_TRAIT ? model_trait_in(command) : (trait_value){0};
    if (operation->stack != NULL) {
        stashsim_result result = model_set_trait(operation->stack, command->trait, trait);
        return result == STASHSIM_SUCCESS ? stack_changed(self, operation->holder) : outcome_of(result, 0);
    }
    if (command->trait == TRAIT_NONE || command->trait >= TRAIT_KIND_COUNT) {
        return outcome_of(STASHSIM_INVALID_DEFINITION, 0);
    }
    operation->holder->settings.traits[command->trait] = trait;
    return settings_changed(self, operation->holder);
}

stashsim_outcome rule_flags(model *self, const model_operation *operation) {
    operation->stack->flags = (uint32_t)operation->command->value;
    return stack_changed(self, operation->holder);
}

stashsim_outcome rule_state(model *self, const model_operation *operation) {
    if (!item_of(self, operation->stack)->runtime) {
        return outcome_of(STASHSIM_INVALID_DEFINITION, 0);
    }
    operation->stack->state = (uint32_t)operation->command->value;
    return stack_changed(self, operation->holder);
}

stashsim_outcome rule_rate(model *self, const model_operation *operation) {
    if (is_container(operation->holder)) {
        return outcome_of(STASHSIM_INVALID_TARGET, 0);
    }
    if (operation->command->value > MAX_RATE) {
        return outcome_of(STASHSIM_INVALID_COUNT, 0);
    }
    model_wind_clock(self, operation->holder);
    operation->holder->settings.rate = (uint32_t)operation->command->value;
    model_pass_down(self, operation->holder);
    return settings_changed(self, operation->holder);
}

// Whether the slot has any reason. `index` is where it is or belongs.
static bool find_slot(const holder_details *details, int32_t x, int32_t y, uint32_t *index) {
    for (*index = 0; *index < details->disabled_count; ++*index) {
        const disabled_slot *slot = &details->disabled[*index];
        if (slot->y > y || (slot->y == y && slot->x >= x)) {
            return slot->x == x && slot->y == y;
        }
    }
    return false;
}

bool model_slot_disabled(const model_holder *inventory, const model_stack *stack) {
    uint32_t index;
    return find_slot(&inventory->settings, -1, -1, &index) ||
           find_slot(&inventory->settings, stack->x, stack->y, &index);
}

static stashsim_result slot_named(const model_operation *operation, disabled_slot *out) {
    const stashsim_command *command = operation->command;
    if (command->value >= DISABLING_REASONS) {
        return STASHSIM_INVALID_COUNT;
    }
    uint32_t reason = 1U << command->value;
    if (!command_has(command, STASHSIM_PLACED)) {
        *out = (disabled_slot){-1, -1, reason};
        return STASHSIM_SUCCESS;
    }
    *out = (disabled_slot){command->x, command->y, reason};
    return model_box_inside(&operation->holder->layout, (cell_box){command->x, command->y, 1, 1})
               ? STASHSIM_SUCCESS
               : STASHSIM_OUT_OF_BOUNDS;
}

stashsim_outcome rule_disable(model *self, const model_operation *operation) {
    holder_details *details = &operation->holder->settings;
    disabled_slot named;
    uint32_t index;
    stashsim_result result = slot_named(operation, &named);
    if (result != STASHSIM_SUCCESS) {
        return outcome_of(result, 0);
    }
    if (find_slot(details, named.x, named.y, &index)) {
        details->disabled[index].reasons |= named.reasons;
        return settings_changed(self, operation->holder);
    }
    if (details->disabled_count == MAX_DISABLED_SLOTS) {
        return outcome_of(STASHSIM_NO_SPACE, 0);
    }
    disabled_slot *slot = &details->disabled[index];
    memmove(slot + 1, slot, (details->disabled_count++ - index) * sizeof *slot);
    *slot = named;
    return settings_changed(self, operation->holder);
}

stashsim_outcome rule_enable(model *self, const model_operation *operation) {
    holder_details *details = &operation->holder->settings;
    disabled_slot named;
    uint32_t index;
    stashsim_result result = slot_named(operation, &named);
    if (result != STASHSIM_SUCCESS) {
        return outcome_of(result, 0);
    }
    if (!find_slot(details, named.x, named.y, &index)) {
        return outcome_of(STASHSIM_SUCCESS, 0);
    }
    disabled_slot *slot = &details->disabled[index];
    slot->reasons &= ~named.reasons;
    if (slot->reasons == 0) {
        memmove(slot, slot + 1, (--details->disabled_count - index) * sizeof *slot);
    }
    return settings_changed(self, operation->holder);
}
