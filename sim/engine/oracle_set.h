// The oracles that a target allows, each with its state, and a list of those that hear of each moment.
#ifndef SIM_ENGINE_ORACLE_SET_H
#define SIM_ENGINE_ORACLE_SET_H

#include "sim/engine/oracle.h"

typedef struct active_oracle {
    void (*call)(void); // of its true type when it is called; NULL ends a list
    void *state;
} active_oracle;

enum {
    CALL_COUNT = sizeof(oracle_calls) / sizeof(void (*)(void))
};

typedef struct oracle_set {
    const oracle_def *const *oracles; // by oracle_id
    void *states[ORACLE_COUNT];
    uint32_t skipped; // bit for each oracle_id
    active_oracle listeners[CALL_COUNT][ORACLE_COUNT + 1];
} oracle_set;

// `self` is zeroed.
void oracle_set_init(oracle_set *self, const oracle_def *const *oracles, const target_table *target);
void oracle_set_free(oracle_set *self);
// Between runs: silences all calls but `would_pass`, on which the course of a run depends, or undoes that.
void oracle_set_mute(oracle_set *self, bool is_muted);

#define CALL_NUMBER(moment) (offsetof(oracle_calls, moment) / sizeof(void (*)(void)))

// The first argument after `moment` is the facts.
#define ASK_ORACLES(run, moment, ...)                                                 \
    for (const active_oracle *asked_ = (run)->oracles.listeners[CALL_NUMBER(moment)]; \
         asked_->call != NULL && !has_failed(&(run)->facts); asked_++)                \
    ((__typeof__(((oracle_calls *)NULL)->moment))asked_->call)(asked_->state, __VA_ARGS__)

#endif
