// The options of `set` and `net` that are one field each, described once for the parser and the printer.
#ifndef SIM_LANGUAGE_SETTING_TABLE_H
#define SIM_LANGUAGE_SETTING_TABLE_H

#include "sim/language/words.h"

typedef enum setting_form {
    SETTING_NUMBER,
    SETTING_SWITCH,   // off, on
    SETTING_CHOICE,   // of two words
    SETTING_LIFETIME, // a duration, kept in ticks
    SETTING_MILLISECONDS,
    SETTING_PERCENTAGE // kept in parts per million
} setting_form;

typedef struct setting {
    const char *keyword;
    size_t offset, size;
    setting_form form;
    uint64_t min, max;
    const word_list *choices;
} setting;

enum {
    WORLD_SETTING_COUNT = 20,
    NET_SETTING_COUNT = 8
};

extern const setting world_settings[WORLD_SETTING_COUNT]; // fields of `settings`
extern const setting link_settings[NET_SETTING_COUNT];    // of `net_settings`, in the order of the NET_* bits

uint64_t setting_get(const setting *field, const void *record);
void setting_put(const setting *field, void *record, uint64_t value);

#endif
