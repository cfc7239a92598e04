// Turns a file, however it was saved, into UTF-8.
#ifndef SIM_LANGUAGE_SOURCE_TEXT_H
#define SIM_LANGUAGE_SOURCE_TEXT_H

#include "reports/utf8.h"
#include "sim/support/text.h"

// Appends a file's bytes to `out`; "-" is standard input. On failure `error` gets "path: cause".
bool source_read(text *out, const char *path, size_t max_bytes, text *error);
// "UTF-16LE" or the like, going by a byte order mark or the zero bytes at the start; NULL for a byte
// encoding.
const char *source_wide_encoding(const char *bytes, size_t size);
// The length of the byte order marks that UTF-8 text starts with.
size_t source_mark_length(const char *bytes, size_t size);

// The length of the longest prefix that is valid UTF-8.
size_t utf8_valid_length(const char *bytes, size_t size);

#endif
