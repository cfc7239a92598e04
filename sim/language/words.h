// The keywords that the parser and the printer share. In each list a word's index is its number.
#ifndef SIM_LANGUAGE_WORDS_H
#define SIM_LANGUAGE_WORDS_H

#include "sim/spec/scenario.h"

// An option that needs a value is listed with its '='. Numbers without a word are NULL.
typedef struct word_list {
    const char *what; // for messages
    const char *const *at;
    uint32_t count;
} word_list;

#define WORDS(what, fixed) \
    { what, fixed, COUNT_OF(fixed) }

enum {
    FORMAT_VERSION = 1,
    DEFAULT_PICKUP_LIFETIME_S = 300
};

typedef enum statement {
    STATEMENT_RECIPE, // these two came after the first release, so a player may have either as a name
    STATEMENT_CONTAINERS,
    STATEMENT_STASHSIM,
    STATEMENT_SET,
    STATEMENT_KNOWN,
    STATEMENT_TAGS,
    STATEMENT_TRIGGERS,
    STATEMENT_SAVES,
    STATEMENT_ITEM,
    STATEMENT_PLAYER,
    STATEMENT_PRESET,
    STATEMENT_INVENTORY,
    STATEMENT_STARTER,
    STATEMENT_TICK,
    STATEMENT_WAIT,
    STATEMENT_SETTLE,
    STATEMENT_SHOW,
    STATEMENT_NET,
    STATEMENT_HOOK,
    STATEMENT_UNHOOK,
    STATEMENT_EXPECT,
    STATEMENT_SERVER,
    STATEMENT_FIRST_RESERVED = STATEMENT_STASHSIM,
    STATEMENT_FIRST_STEP = STATEMENT_TICK
} statement;

extern const word_list statement_words;
extern const word_list trait_words;
extern const word_list moment_words;
extern const word_list ending_words;
extern const word_list fault_words;
extern const word_list direction_words;  // LINK_*
extern const word_list bound_can_words;  // the bit of BOUND_CAN_*
extern const word_list profile_words;    // for net_profile
extern const word_list stack_fact_words; // counted from EXPECT_READY

const word_list *result_words(void);
net_settings net_profile(uint32_t number);

// Ignores letter case, and a '=' that ends the keyword.
bool is_keyword(const char *word, const char *keyword);
// The word's number, or -1.
int find_keyword(const word_list *words, const char *word);
// Whether a name could be taken for a keyword unless it is in quotes.
bool is_reserved_word(const char *name);

#endif
