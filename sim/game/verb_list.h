// Reads the lists that --focus, --without and a game's `without` hold.
#ifndef SIM_GAME_VERB_LIST_H
#define SIM_GAME_VERB_LIST_H

#include <stdbool.h>
#include <stdint.h>

#include "sim/support/text.h"

// Adds the generator_verb_bit of each name. On failure `error` gets "'NAME', which is no verb" and a hint.
bool read_verb_list(const char *list, uint64_t *verbs, text *error);

#endif
