// Prints names, numbers and the values of traits and settings.
#include <inttypes.h>

#include "sim/language/printer/printer.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

void put_quoted(text *out, const char *string) {
    text_put(out, "\"");
    for (; *string != '\0'; string++) {
        text_put(out, *string == '"' || *string == '\\' ? "\\" : "");
        text_append(out, (uint8_t)*string < ' ' ? " " : string, 1);
    }
    text_put(out, "\"");
}

void print_name(text *out, const char *name) {
    bool plain = strspn(name, LETTERS) > 0 && name[strspn(name, LETTERS "0123456789.-")] == '\0';
    if (plain && !is_reserved_word(name)) {
        text_put(out, name);
    } else {
        put_quoted(out, name);
    }
}

void put_decimal(text *out, int64_t value, uint32_t decimals) {
    uint64_t unit = 1;
    for (uint32_t i = 0; i < decimals; i++) {
        unit *= 10;
    }
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    text_printf(out, "%s%" PRIu64, value < 0 ? "-" : "", magnitude / unit);
    uint64_t fraction = magnitude % unit;
    if (fraction > 0) {
        for (; fraction % 10 == 0; decimals--) {
            fraction /= 10;
        }
        text_printf(out, ".%0*" PRIu64, (int)decimals, fraction);
    }
}

void print_thousandths(text *out, int64_t value) {
    put_decimal(out, value, 3);
}

void put_name_or_number(printer *to, const char *name, int64_t number) {
    if (name != NULL) {
        print_name(to->out, name);
    } else {
        text_printf(to->out, "?%" PRId64, number);
    }
}

void put_item(printer *to, uint32_t item) {
    put_name_or_number(to, item > 0 && item < to->world->items.count ? to->world->items.at[item].name : NULL,
                       item);
}

void put_player(printer *to, int64_t player, const char *word_for_zero) {
    if (player == 0) {
        text_put(to->out, word_for_zero);
    } else {
        bool declared = player > 0 && player < to->world->players.count;
        put_name_or_number(to, declared ? to->world->players.at[player].name : NULL, player);
    }
}

static void note_use(first_uses *uses, int64_t number) {
    uses->out_of_order |= number > uses->count;
    uses->count += number == uses->count;
}

static void put_path(printer *to, const container_path *path) {
    text_put(to->out, "in(");
    put_holder(to, path->holder);
    if (path->by_cell) {
        text_printf(to->out, "@%d,%d)", path->x, path->y);
    } else {
        text_printf(to->out, ":%u)", path->id);
    }
}

void print_path(text *out, const scenario *world, const container_path *path) {
    put_path(&(printer){.out = out, .world = world}, path);
}

void put_holder(printer *to, uint32_t holder) {
    const inventory_decl *entry =
        holder < to->world->inventories.count ? &to->world->inventories.at[holder] : NULL;
    if (holder == STASHSIM_GROUND) {
        text_put(to->out, "ground");
    } else if (entry != NULL && entry->kind == INVENTORY_PATH) {
        put_path(to, &entry->path);
        note_use(&to->containers, holder);
    } else {
        to->containers.out_of_order |= holder >= to->containers.count;
        put_name_or_number(to, entry != NULL ? entry->name : NULL, holder);
    }
}

void put_new_name(printer *to, uint32_t holder) {
    note_use(&to->containers, holder);
    put_holder(to, holder);
}

void put_listed(printer *to, const name_list *names, int64_t number) {
    if (names == &to->world->triggers && number == TRIGGER_TICK) {
        text_put(to->out, "tick"); // a keyword, but here it needs no quotes
    } else {
        put_name_or_number(to, number >= 0 && number < names->count ? names->at[number] : NULL, number);
    }
}

void put_save_slot(printer *to, int64_t slot) {
    note_use(&to->slots, slot);
    put_listed(to, &to->world->slots, slot);
}

static void put_tag(printer *to, int64_t tag) {
    note_use(&to->tags, tag);
    put_listed(to, &to->world->tags, tag);
}

void put_tag_mask(printer *to, uint32_t mask) {
    for (; mask != 0; mask &= mask - 1) {
        put_tag(to, __builtin_ctz(mask));
        text_put(to->out, mask & (mask - 1) ? "," : "");
    }
}

void put_word(printer *to, const word_list *words, int64_t number) {
    if (number >= 0 && number < words->count && words->at[number] != NULL) {
        text_append(to->out, words->at[number], strcspn(words->at[number], "="));
    } else {
        put_name_or_number(to, NULL, number);
    }
}

void put_duration(printer *to, uint32_t ticks) {
    uint32_t rate = to->world->settings.tick_rate;
    uint64_t scaled = (uint64_t)ticks * 1000;
    if (scaled % rate != 0) {
        text_printf(to->out, "%ut", ticks);
    } else if (ticks > 0 && ticks < rate) {
        text_printf(to->out, "%" PRIu64 "ms", scaled / rate);
    } else {
        print_thousandths(to->out, (int64_t)(scaled / rate));
        text_put(to->out, "s");
    }
}

void put_slots(printer *to, int32_t width, int32_t height) {
    text_printf(to->out, "%d", width);
    if (height != 1) {
        text_printf(to->out, "x%d", height);
    }
}

static void put_filter_half(printer *to, const char *keyword, uint32_t mask) {
    if (mask != 0) {
        text_put(to->out, keyword);
        put_tag_mask(to, mask);
    }
}

void put_trait_value(printer *to, trait_kind kind, int64_t value) {
    static const char *const exceptions[] = {"", "=drop", "=transfer", "=drop,transfer"};
    switch (kind) {
    case TRAIT_WEIGHT:
    case TRAIT_MAX_WEIGHT:
        print_thousandths(to->out, value);
        break;
    case TRAIT_BOUND:
        text_put(to->out, exceptions[value & (BOUND_CAN_DROP | BOUND_CAN_TRANSFER)]);
        break;
    case TRAIT_MARK:
        text_printf(to->out, "%" PRId32, mark_number(value));
        if (mark_bytes(value) > 0) {
            text_printf(to->out, ":%" PRIu32, mark_bytes(value));
        }
        break;
    case TRAIT_MAX_STACKS:
        text_printf(to->out, "%" PRId32, most_stacks(value));
        if (most_units(value) > 0) {
            text_printf(to->out, ":%" PRId32, most_units(value));
        }
        break;
    case TRAIT_FILTER:
        put_filter_half(to, " require=", (uint32_t)value);
        put_filter_half(to, " block=", (uint32_t)((uint64_t)value >> 32));
        break;
    case TRAIT_HOST:
        put_tag(to, value);
        break;
    default:
        break;
    }
}

void print_trait(text *out, const scenario *world, trait_kind kind, int64_t value) {
    text_put(out, trait_words.at[kind]);
    put_trait_value(&(printer){.out = out, .world = world}, kind, value);
}

void put_setting(printer *to, const setting *field, uint64_t value) {
    text_printf(to->out, " %s", field->keyword);
    switch (field->form) {
    case SETTING_NUMBER:
        text_printf(to->out, "%" PRIu64, value);
        break;
    case SETTING_SWITCH:
        text_put(to->out, value ? "on" : "off");
        break;
    case SETTING_CHOICE:
        put_word(to, field->choices, (int64_t)value);
        break;
    case SETTING_LIFETIME:
        put_duration(to, (uint32_t)value);
        break;
    case SETTING_MILLISECONDS:
        text_printf(to->out, "%" PRIu64 "ms", value);
        break;
    case SETTING_PERCENTAGE:
        put_decimal(to->out, (int64_t)value, 4);
        text_put(to->out, "%");
        break;
    }
}
