// The keywords that the parser and the printer share.
#include "sim/language/words.h"

#include "sim/language/language.h"
#include "stash/types.h"

static const char *const statements[] = {
    "recipe", "containers", "stashsim", "set",       "known",   "tags",  "triggers", "saves",
    "item",   "player",     "preset",   "inventory", "starter", "tick",  "wait",     "settle",
    "show",   "net",        "hook",     "unhook",    "expect",  "server"};
static const char *const traits[] = {
    NULL, "weight=", "bound", "lent", "mark=", "max_weight=", "filter", "host=", "max_stacks="};
static const char *const moments[] = {
    "access",  "item_add", "accept", "item_drop", "drop",    "spawn", "pickup",  "consume", "fire",   "added",
    "removed", "changed",  "gained", "lost",      "dropped", "used",  "mounted", "fired",   "updated"};
static const char *const endings[] = {"choice", "silence", "overflow", "bad_data", "memory"};
static const char *const faults[] = {"lose", "dup", "corrupt", "delay"};
static const char *const directions[] = {[LINK_UP] = "up", [LINK_DOWN] = "down"};
static const char *const bound_exceptions[] = {"drop", "transfer"};
static const char *const profiles[] = {"perfect", "average", "bad"};
static const char *const stack_facts[] = {"ready", "id", "key", "flags", "state"};

_Static_assert(COUNT_OF(statements) == STATEMENT_SERVER + 1, "a word for each statement");
_Static_assert(COUNT_OF(traits) == TRAIT_KIND_COUNT, "a word for each trait");
_Static_assert(COUNT_OF(moments) == HOOK_MOMENT_COUNT, "a word for each moment");
_Static_assert(COUNT_OF(stack_facts) == EXPECT_STATE - EXPECT_READY + 1, "a word for each fact");

const word_list statement_words = WORDS("statement", statements);
const word_list trait_words = WORDS("trait", traits);
const word_list moment_words = WORDS("moment", moments);
const word_list ending_words = WORDS("reason", endings);
const word_list fault_words = WORDS("fault", faults);
const word_list direction_words = WORDS("direction", directions);
const word_list bound_can_words = WORDS("exception", bound_exceptions);
const word_list profile_words = WORDS("profile", profiles);
const word_list stack_fact_words = WORDS("property", stack_facts);

net_settings net_profile(uint32_t number) {
    return number == 0 ? NET_PERFECT : number == 1 ? NET_AVERAGE : NET_BAD;
}

const char *result_name(stashsim_result result) {
    return stash_result_name((stash_result)result);
}

const word_list *result_words(void) {
    static const char *names[RESULT_COUNT];
    static const word_list words = WORDS("result", names);
    for (uint32_t result = 0; names[RESULT_COUNT - 1] == NULL; result++) {
        names[result] = result_name((stashsim_result)result);
    }
    return &words;
}

bool is_keyword(const char *word, const char *keyword) {
    while (*word == *keyword && *word > '=') { // as most are written
        word++, keyword++;
    }
    for (; *keyword != '\0' && *keyword != '='; word++, keyword++) {
        if ((*word >= 'A' && *word <= 'Z' ? *word - 'A' + 'a' : *word) != *keyword) {
            return false;
        }
    }
    return *word == '\0';
}

int find_keyword(const word_list *words, const char *word) {
    int initial = word[0] | ' '; // the same in either case, and enough to rule most out
    for (uint32_t i = 0; i < words->count; i++) {
        if (words->at[i] != NULL && (words->at[i][0] | ' ') == initial && is_keyword(word, words->at[i])) {
            return (int)i;
        }
    }
    return -1;
}

bool is_reserved_word(const char *name) {
    static const char *const others[] = {"none", "ground", "reached", "as"};
    static const word_list other_words = WORDS("word", others);
    return find_keyword(&statement_words, name) >= STATEMENT_FIRST_RESERVED ||
           find_keyword(&profile_words, name) >= 0 || find_keyword(&other_words, name) >= 0;
}
