#include "sim/campaign/examination/flaw.h"

#include <stdarg.h>
#include <stdio.h>

#include "sim/spec/advice.h"

void note_flaw(flaw *first, const char *topic, const char *format, ...) {
    if (first->topic[0] == '\0') {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(first->message, sizeof first->message, as_the_game_spells(format), arguments);
        va_end(arguments);
        (void)snprintf(first->topic, sizeof first->topic, "%s", topic);
    }
}
