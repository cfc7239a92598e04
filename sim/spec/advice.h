// Advice is written with the C interface's names. A game in another process gets the protocol's instead, such
// as "rules: weight" for STASHSIM_RULE_WEIGHT.
#ifndef SIM_SPEC_ADVICE_H
#define SIM_SPEC_ADVICE_H

void spell_as_the_protocol(void);
// Give it only our own words, such as a message's format, and never a game's. The result lasts until the next
// call.
const char *as_the_game_spells(const char *advice);

// For a file that another program runs, such as a .dll, a hint that starts with "; ". Otherwise "".
const char *advice_on_running(const char *path);

#endif
