// Complaints about a word of the command line, which say what to type instead.
#ifndef SIM_CLI_HINTS_H
#define SIM_CLI_HINTS_H

#include "sim/cli/commands.h"
#include "sim/support/nearest.h"

// Each returns STATUS_BAD_USAGE.

// Says that there is no such `what`, which word is nearest, and that `stashsim LISTING` has them all.
int complain_of_word(const char *what, const nearest *hint, const char *listing);
int complain_of_command(const char *program, const char *word);
int complain_of_flag(const char *program, const command *which, const char *word);

#endif
