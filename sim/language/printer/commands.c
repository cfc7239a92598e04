// Prints an operation, as verbs.c describes it.
#include <inttypes.h>

#include "sim/language/printer/printer.h"
#include "sim/spec/game_words.h"
#include "sim/spec/verbs.h"

static void put_stack(printer *to, const step *source) {
    put_holder(to, source->command.holder);
    if (source->stack.by_cell) {
        text_printf(to->out, "@%d,%d", source->stack.x, source->stack.y);
    } else {
        text_printf(to->out, ":%u", source->command.stack);
    }
}

static void put_subject(printer *to, const step *source) {
    if (source->command.flags & STASHSIM_OF_STACK) {
        put_stack(to, source);
    } else {
        put_holder(to, source->command.holder);
    }
}

static void put_amounts(printer *to, const stashsim_amount *amounts, bool with_sign) {
    for (uint32_t i = 0; i < STASHSIM_MAX_AMOUNTS && amounts[i].item != 0; i++) {
        text_put(to->out, i > 0 ? " " : "");
        put_item(to, amounts[i].item);
        text_printf(to->out, "=%s%d", with_sign && amounts[i].count > 0 ? "+" : "", amounts[i].count);
    }
}

static void put_trait(printer *to, const stashsim_command *command) {
    if (is_game_trait(command->trait)) {
        text_printf(to->out, verb_takes(verb_in(command), ARG_TRAIT_KIND) ? "%s" : "%s=%" PRId64,
                    game_trait(command->trait)->name, command->value);
        return;
    }
    if (command->trait == TRAIT_NONE || command->trait >= TRAIT_KIND_COUNT) {
        put_word(to, &trait_words, command->trait);
        return;
    }
    text_put(to->out, trait_words.at[command->trait]);
    put_trait_value(to, (trait_kind)command->trait, command->value);
}

static void put_preset(printer *to, int64_t preset) {
    bool is_declared = preset >= 0 && preset < to->world->presets.count;
    put_name_or_number(to, is_declared ? to->world->presets.at[preset].name : NULL, preset);
}

static void put_recipe(printer *to, int64_t recipe) {
    bool is_declared = recipe > 0 && recipe < to->world->recipes.count;
    put_name_or_number(to, is_declared ? to->world->recipes.at[recipe].name : NULL, recipe);
}

static void put_bytes(printer *to, const char *before, const step *source) {
    static const char digits[] = "0123456789abcdef";
    blob data = {source->command.data, source->command.data != NULL ? source->command.data_size : 0};
    if (source->blob > 0 && source->blob <= to->world->blobs.count) {
        data = to->world->blobs.at[source->blob - 1];
    }
    text_put(to->out, before);
    text_put(to->out, data.size == 0 ? "\"\"" : "");
    for (uint32_t i = 0; i < data.size; i++) {
        const char pair[] = {digits[data.bytes[i] >> 4], digits[data.bytes[i] & 15]};
        text_append(to->out, pair, sizeof pair);
    }
}

static void put_argument(printer *to, const argument *given, const step *source) {
    const stashsim_command *command = &source->command;
    if (given->may_be_too_high && command->value == given->max + 1) {
        text_put(to->out, "too_high");
        return;
    }
    switch (given->kind) {
    case ARG_END:
    case ARG_FLAG:
        break;
    case ARG_HOLDER:
        put_holder(to, command->holder);
        break;
    case ARG_TARGET:
        put_holder(to, command->target);
        break;
    case ARG_STACK:
        put_stack(to, source);
        break;
    case ARG_SUBJECT:
        put_subject(to, source);
        break;
    case ARG_PICKUP:
        text_printf(to->out, "ground:%u", command->stack);
        break;
    case ARG_ITEM:
        put_item(to, command->item);
        break;
    case ARG_PLAYER:
    case ARG_OWNER:
        put_player(to, command->player, "none");
        break;
    case ARG_COUNT:
        text_printf(to->out, "%d", command->count);
        break;
    case ARG_CELL:
    case ARG_POSITION:
        text_printf(to->out, "%d,%d", command->x, command->y);
        break;
    case ARG_GRID:
        text_printf(to->out, "%dx%d", command->x, command->y);
        break;
    case ARG_SLOTS:
        put_slots(to, command->x, command->y);
        break;
    case ARG_NUMBER:
        text_printf(to->out, "%" PRId64, command->value);
        break;
    case ARG_THOUSANDTHS:
        print_thousandths(to->out, command->value);
        break;
    case ARG_SAVE_SLOT:
        put_save_slot(to, command->value);
        break;
    case ARG_PRESET:
        put_preset(to, command->value);
        break;
    case ARG_TRIGGER:
        put_listed(to, &to->world->triggers, command->value);
        break;
    case ARG_ENDING:
        put_word(to, &ending_words, command->value);
        break;
    case ARG_RECIPE:
        put_recipe(to, command->value);
        break;
    case ARG_NEW_NAME:
        put_new_name(to, command->target);
        break;
    case ARG_CHANCE:
        put_word(to, &(word_list){"chance", game_chances().at, game_chances().count}, command->value);
        break;
    case ARG_TORN:
        put_decimal(to->out, command->count, 1);
        text_put(to->out, "%");
        break;
    case ARG_AMOUNTS:
    case ARG_CHANGES:
        put_amounts(to, command->amounts, given->kind == ARG_CHANGES);
        break;
    case ARG_TRAIT:
        put_trait(to, command);
        break;
    case ARG_TRAIT_KIND:
        if (is_game_trait(command->trait)) {
            put_trait(to, command);
        } else {
            put_word(to, &trait_words, command->trait);
        }
        break;
    case ARG_NEW_TRAIT:
        put_trait_value(to, (trait_kind)command->trait, command->value);
        break;
    case ARG_SAVED_BYTES:
        put_bytes(to, "hex=", source);
        break;
    case ARG_FORGERY:
        put_bytes(to, command->flags & STASHSIM_WHOLE_PACKET ? "packet " : "request ", source);
        break;
    }
}

static bool is_given(const argument *candidate, const stashsim_command *command) {
    if (candidate->flags != 0) {
        return (command->flags & (candidate->flags | candidate->excludes)) == candidate->flags;
    }
    if (candidate->keyword == NULL || candidate->kind == ARG_PLAYER) {
        return true;
    }
    if (candidate->kind == ARG_NEW_NAME) {
        return command->target != 0;
    }
    if (candidate->kind == ARG_NEW_TRAIT) {
        return command->trait == candidate->min;
    }
    return candidate->kind == ARG_COUNT ? command->count != 0 : command->value != 0;
}

void put_command(printer *to, const step *source) {
    const stashsim_command *command = &source->command;
    const verb_info *verb = verb_name(command->verb) != NULL ? verb_in(command) : NULL;
    put_player(to, verb != NULL && verb->speaker == ABOUT_PLAYER ? command->player : command->who, "server");
    if (verb == NULL) {
        text_printf(to->out, " ?%u", command->verb);
        return;
    }
    text_printf(to->out, " %s", verb_spelling(verb));
    for (const argument *next = verb->arguments; next->kind != ARG_END; next++) {
        if (is_given(next, command)) {
            text_printf(to->out, " %s", next->keyword != NULL ? next->keyword : "");
            put_argument(to, next, source);
        }
    }
    if (verb_takes(verb, ARG_NEW_TRAIT) && is_game_trait(command->trait)) {
        text_put(to->out, " ");
        put_trait(to, command);
    }
    if (command->claims != 0) {
        text_put(to->out, " as=");
        put_player(to, command->claims, "");
    }
}

void print_command(text *out, const scenario *world, const stashsim_command *command) {
    put_command(&(printer){.out = out, .world = world}, &(step){.command = *command});
}
