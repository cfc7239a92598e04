// A target that stands in front of a game's own, and checks each call against stashsim/target.h.
#ifndef SIM_CAMPAIGN_EXAMINATION_CONTRACT_H
#define SIM_CAMPAIGN_EXAMINATION_CONTRACT_H

#include "sim/campaign/examination/flaw.h"
#include "stashsim/target.h"

// Of players' requests in the latest run.
typedef struct request_counts {
    uint32_t sent, handled, answered;
    stashsim_result last_submitted; // what `submit` returned, for the server too
    stashsim_result last_reported;  // to `handled` or `answered`
} request_counts;

// There is one at a time. Run it with every tick, or it can't see what `wake` misses.
// With `plain`, the runs are ones in which nothing but a command changes the server.
const stashsim_target *check_calls_to(const stashsim_target *target, flaw *first, request_counts *counts,
                                      bool plain);

#endif
