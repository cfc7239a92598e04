// The SEED|FILE operand of `replay` and `shrink`.
#ifndef SIM_CLI_OPERAND_H
#define SIM_CLI_OPERAND_H

#include "sim/campaign/invocation.h"
#include "sim/cli/flags.h"

// `out` is zeroed. False after a complaint.
bool load_subject(subject *out, const command_line *line);

#endif
