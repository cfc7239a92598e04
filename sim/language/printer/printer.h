// The printer's state, and what its files share. Unless it starts a statement, what is put starts with a
// space.
#ifndef SIM_LANGUAGE_PRINTER_PRINTER_H
#define SIM_LANGUAGE_PRINTER_PRINTER_H

#include "sim/language/language.h"
#include "sim/language/setting_table.h"
#include "sim/language/words.h"

// Tags, save slots and containers are numbered as they are first named. This notes whether that gives them
// their numbers.
typedef struct first_uses {
    uint32_t count;
    bool out_of_order;
} first_uses;

typedef struct printer {
    text *out;
    const scenario *world;
    first_uses tags, slots, containers;
} printer;

// values.c. These put no space. A number that names nothing prints as ?N.
void put_quoted(text *out, const char *string);
void put_decimal(text *out, int64_t value, uint32_t decimals);
void put_name_or_number(printer *to, const char *name, int64_t number);
void put_item(printer *to, uint32_t item);
void put_player(printer *to, int64_t player, const char *word_for_zero);
void put_holder(printer *to, uint32_t holder);
void put_new_name(printer *to, uint32_t holder);
void put_listed(printer *to, const name_list *names, int64_t number);
void put_save_slot(printer *to, int64_t slot);
void put_tag_mask(printer *to, uint32_t mask);
void put_word(printer *to, const word_list *words, int64_t number);
void put_duration(printer *to, uint32_t ticks);
void put_slots(printer *to, int32_t width, int32_t height);
// What follows the trait's word and '='.
void put_trait_value(printer *to, trait_kind kind, int64_t value);
void put_setting(printer *to, const setting *field, uint64_t value);

// commands.c: from the actor on. The step may be a hook.
void put_command(printer *to, const step *source);
// steps.c
void put_step(printer *to, const step *source);

#endif
