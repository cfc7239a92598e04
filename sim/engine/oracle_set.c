#include "sim/engine/oracle_set.h"

_Static_assert(ORACLE_COUNT <= 32, "`skipped` has a bit for each");

static bool is_allowed(const oracle_def *wanted, const target_table *target) {
    return target_can(target, wanted->needs) &&
           (wanted->needs_one_of == 0 || (target->capabilities & wanted->needs_one_of) != 0);
}

void oracle_set_init(oracle_set *self, const oracle_def *const *oracles, const target_table *target) {
    self->oracles = oracles;
    for (uint32_t id = 0; id < ORACLE_COUNT; id++) {
        const oracle_def *each = oracles[id];
        if (each == NULL || (target->capabilities & each->needless_with) != 0) {
            continue;
        }
        if (is_allowed(each, target)) {
            self->states[id] = must_calloc(1, each->state_size + 1);
        } else {
            self->skipped |= 1U << id;
        }
    }
    oracle_set_mute(self, false);
}

void oracle_set_mute(oracle_set *self, bool is_muted) {
    for (uint32_t call = 0; call < CALL_COUNT; call++) {
        active_oracle *next = self->listeners[call];
        for (uint32_t id = 0; id < ORACLE_COUNT && (!is_muted || call == CALL_NUMBER(would_pass)); id++) {
            if (self->states[id] != NULL) {
                memcpy(&next->call, (const char *)&self->oracles[id]->on + call * sizeof next->call,
                       sizeof next->call);
                next->state = self->states[id];
                next += next->call != NULL;
            }
        }
        next->call = NULL;
    }
}

void oracle_set_free(oracle_set *self) {
    for (uint32_t id = 0; id < ORACLE_COUNT; id++) {
        if (self->states[id] != NULL && self->oracles[id]->free != NULL) {
            self->oracles[id]->free(self->states[id]);
        }
        free(self->states[id]);
    }
}
