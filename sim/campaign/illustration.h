// Runs failures again, for the timelines that reports show.
#ifndef SIM_CAMPAIGN_ILLUSTRATION_H
#define SIM_CAMPAIGN_ILLUSTRATION_H

#include "sim/campaign/invocation.h"

// What happened in a run of `world`, which the command `replay` repeats, up to its failure `how` or to
// `until_tick` (0 for no limit). NULL where the run dies before there is anything to show.
const timeline *safe_timeline(invocation *self, const scenario *world, const failure *how, const char *replay,
                              uint64_t until_tick);
// Runs each failure's reproducer, for its failing line and its timeline.
void illustrate_reproducers(invocation *self);
// Likewise, but one that doesn't fail alike keeps what its shard said, as that may have had a game's rules.
void illustrate_merged_reproducers(invocation *self);
// For a game in another process, runs the failure again in a fresh one, and adds what that prints.
void add_log(invocation *self, const scenario *world, record_failure *report);

#endif
