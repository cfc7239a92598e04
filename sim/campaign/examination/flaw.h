// A mistake in a game's adapter.
#ifndef SIM_CAMPAIGN_EXAMINATION_FLAW_H
#define SIM_CAMPAIGN_EXAMINATION_FLAW_H

#include "sim/support/text.h"

// The first thing found wrong. It holds no pointer, so that it can cross between processes.
typedef struct flaw {
    char topic[16]; // empty if there is none
    char message[900];
} flaw;

// Does nothing if there is one already.
PRINTF_LIKE(3, 4) void note_flaw(flaw *first, const char *topic, const char *format, ...);

#endif
