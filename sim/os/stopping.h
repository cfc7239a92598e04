// Why a command ends early: someone interrupted it, or the machine refused one of its processes something.
// All of its processes see either at once.
#ifndef SIM_OS_STOPPING_H
#define SIM_OS_STOPPING_H

#include <stdbool.h>

// Call it before the first child starts. It forgets what stopped an earlier command.
void stopping_reset(void);

// While on, SIGINT, SIGTERM and SIGHUP are acknowledged and only raise a flag. The process still ends
// within 5 s; after SIGINT within 2 s, and at once on a second one. SIGUSR1 is a scheduler's word that time
// is up.
void catch_interrupts(bool on);
bool was_interrupted(void);
bool was_told_time_is_up(void);

// Keeps the first. Safe in a signal handler.
void note_mishap(const char *what);
// NULL if there has been none.
const char *first_mishap(void);

static inline bool is_stopping(void) {
    return was_interrupted() || first_mishap() != 0;
}

// Whether a child should be killed rather than waited for. One that starts after an interrupt is for the
// reports, and gets a moment.
bool is_out_of_time(bool started_while_stopping);

#endif
