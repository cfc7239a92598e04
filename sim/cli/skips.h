// `--skip`: the checks that a user leaves out.
#ifndef SIM_CLI_SKIPS_H
#define SIM_CLI_SKIPS_H

#include "sim/campaign/invocation.h"

// Tells the runner of each in these lists, and notes it in the record. False after a complaint.
bool skip_checks(runner *run, record *owner, const char *const *lists, uint32_t count);

#endif
