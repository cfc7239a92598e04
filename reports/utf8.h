// Tells the characters of a text, and which of them can be shown.
#ifndef REPORTS_UTF8_H
#define REPORTS_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Decodes one character and returns its length, or 0 if it isn't valid UTF-8. It reads no further than a NUL.
size_t utf8_decode(const char *bytes, size_t size, uint32_t *character);
bool is_control_character(uint32_t character);

#endif
