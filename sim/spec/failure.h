// What ended a run.
#ifndef SIM_SPEC_FAILURE_H
#define SIM_SPEC_FAILURE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "sim/spec/oracle_names.h"

// Holds no pointer, so that it can cross between processes. The signature is "ORACLE/CHECK".
typedef struct failure {
    bool failed;
    oracle_id oracle;
    char check[64];
    char message[600]; // the difference, in the scenario's names, without the tick
    uint64_t tick;
    uint32_t step;    // index of the step it is charged to; the number of steps if it came at the end
    uint32_t line;    // of that step; 0 if none
    uint16_t player;  // 0 if none
    uint16_t holder;  // STASHSIM_NOWHERE if none
    uint16_t unnamed; // the container without a name that it is about, which lies in `holder`; 0 if none
    uint32_t item;    // 0 if none
} failure;

typedef struct signature_text {
    char text[96];
} signature_text;

static inline signature_text signature_of(const failure *how) {
    signature_text out;
    (void)snprintf(out.text, sizeof out.text, "%s/%s", oracle_name(how->oracle), how->check);
    return out;
}

// Whether the run could go no further.
static inline bool is_death(const failure *how) {
    return how->failed && (how->oracle == ORACLE_CRASH || how->oracle == ORACLE_HANG);
}

// How far a run has got, for whoever finds it crashed or stuck. `beats` rises with every step and tick.
typedef struct run_position {
    uint64_t tick;
    uint32_t step, line;
    uint32_t beats;
    uint32_t reports; // rises as commands and events are judged, which is no hang however long it all takes
} run_position;

#endif
