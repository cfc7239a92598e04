// Wording that several formats share. Results live in `scratch`, and aren't escaped.
#ifndef REPORTS_PHRASES_H
#define REPORTS_PHRASES_H

#include "reports/record.h"

// "passed", "failed", "incomplete", "interrupted" or "stopped".
const char *verdict_word(const record *source);
// "2 of 1,000 runs failed, from 1 cause".
const char *verdict_phrase(record *scratch, const record *source);
// "1,234".
const char *grouped(record *scratch, uint64_t number);
// "1 run", "1,234 runs".
const char *counted(record *scratch, uint64_t number, const char *noun);
// Joins two parts, either of which may be NULL.
const char *joined(record *scratch, const char *left, const char *separator, const char *right);
// "seed 17, tick 4, player alice, inventory chest".
const char *failure_place(record *scratch, const record_failure *failure);
// "known/dupe.scn cut 3 runs short: its reason".
const char *known_phrase(record *scratch, const record_known *known);
// Whether the failure is this case's.
bool failure_is_of(const record_failure *failure, const record_case *scenario);

typedef struct fact {
    const char *label, *value;
} fact;

typedef RECORD_LIST(fact) fact_list;

// What ran and what it did, without the verbs.
fact_list summary_facts(record *scratch, const record *source);
// "120 success, 3 occupied", commonest first.
const char *counts_phrase(record *scratch, const record_counts *counts);
uint64_t counts_total(const record_counts *counts);

#endif
