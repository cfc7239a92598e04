// Turns the record into the output folder's reports and what standard output shows.
#ifndef SIM_CAMPAIGN_PUBLISH_H
#define SIM_CAMPAIGN_PUBLISH_H

#include "sim/campaign/invocation.h"

// The time of a command that has many runs counts from here.
void start_clock(invocation *self);
uint64_t elapsed_ms(const invocation *self);
// Brings the record's counts and time up to date.
void update_totals(invocation *self);

// Writes every report, prints the result, and returns the exit status.
int publish(invocation *self);
// Writes the reports as they should read if the process were killed now. False if it could not.
// The clock calls for it, so counts of instructions leave it out, by its name.
__attribute__((noinline)) bool publish_unfinished(invocation *self);
// Does that about once a second.
void publish_unfinished_if_due(invocation *self);
// From now on, running out of memory publishes what there is. NULL ends that.
void publish_if_given_up(invocation *self);
// Gives the failure a page of its own, STEM.html.
void publish_page(invocation *self, const record_failure *report, const char *stem);

#endif
