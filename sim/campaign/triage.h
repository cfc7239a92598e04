// Sorts a campaign's failing seeds into groups and known bugs, and shrinks only as many as that takes.
#ifndef SIM_CAMPAIGN_TRIAGE_H
#define SIM_CAMPAIGN_TRIAGE_H

#include "sim/campaign/known.h"

typedef struct signature_tally {
    signature_text signature;
    uint64_t failures;
    uint32_t unexplained; // of those, shrunk because no precedent could account for them
} signature_tally;

// What one reproducer taught: runs with this symptom belong to that group.
typedef struct precedent {
    const char *symptom, *first_cause; // as in finding.h
    uint64_t verbs;                    // of the symptom
    uint32_t index;                    // in the record's list of failures
} precedent;

// Zero it but for `invocation`.
typedef struct triage {
    invocation *invocation;
    known_bugs known;
    ARRAY(precedent) precedents;
    ARRAY(signature_tally) tallies;
    uint32_t sighted; // the known bug that the failure in hand proved to be while it was shrunk
    bool is_checking; // the failure in hand is shrunk only to see whether it is like an earlier one
    bool hurried;     // shrink only what is surely new
} triage;

typedef enum triage_verdict {
    TRIAGE_KNOWN,
    TRIAGE_UNDECIDED, // the command stopped before it could tell whether it is known
    TRIAGE_COUNTED,   // in a group that stays as it was
    TRIAGE_NEWS       // a new group, or a better reproducer
} triage_verdict;

triage_verdict triage_seed(triage *self, uint64_t seed, const ticket_outcome *outcome);

void triage_free(triage *self);

#endif
