// Runs scenario files, and puts a case for each into the record.
#ifndef SIM_CAMPAIGN_SUITE_H
#define SIM_CAMPAIGN_SUITE_H

#include "sim/campaign/invocation.h"

typedef struct suite_options {
    uint64_t first_seed, seeds; // each file runs under so many network seeds, from so far past its own
    bool strict;                // a warning fails its file
} suite_options;

// If any file is unreadable it complains of each, runs none and returns false.
bool run_suite(invocation *self, const record_strings *paths, const suite_options *options);

#endif
