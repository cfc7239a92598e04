// Reads the options of `set` and `net`, as setting_table.c describes them.
#include "sim/language/parser/parser.h"

// Even numbers are off.
static const char *const switches[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
static const word_list switch_words = WORDS("value", switches);

static uint64_t read_value(parser *in, const setting *field) {
    switch (field->form) {
    case SETTING_NUMBER:
        return read_unsigned(in, field->min, field->max);
    case SETTING_SWITCH:
        return read_keyword(in, &switch_words) % 2 == 1;
    case SETTING_CHOICE:
        return read_keyword(in, field->choices) == 1;
    case SETTING_LIFETIME:
        in->pickup_lifetime = read_duration(in);
        return 0;
    case SETTING_MILLISECONDS:
        return read_milliseconds(in, (uint32_t)field->max);
    case SETTING_PERCENTAGE:
        return read_percentage(in, 4, (uint32_t)field->max);
    }
    return 0;
}

uint32_t read_settings(parser *in, const setting *table, uint32_t count, void *record) {
    const char *keywords[WORLD_SETTING_COUNT + NET_SETTING_COUNT];
    for (uint32_t i = 0; i < count; i++) {
        keywords[i] = table[i].keyword;
    }
    word_list words = {"setting", keywords, count};
    uint32_t seen = 0;
    do {
        int number = read_option(in, &words, &seen);
        if (number >= 0) {
            setting_put(&table[number], record, read_value(in, &table[number]));
        }
    } while (!at_end(in));
    return seen;
}
