// Makes nonsense of one field of a save or a checkpoint, for `spoil=N`.
#ifndef SIM_TARGETS_LIBSTASH_SPOILING_H
#define SIM_TARGETS_LIBSTASH_SPOILING_H

#include <stdint.h>

#include "sim/support/text.h"

// Replaces `out` by a copy with the flaw of that number, counted in a circle through all that the file could
// have. Unless the flaw lies there, its size and checksum are right. A torn file is copied as it is. False if
// the file has a right checksum but isn't as docs/libstash/saves.md describes.
bool spoil_save(const uint8_t *bytes, size_t size, uint32_t players, uint32_t flaw, text *out);

#endif
