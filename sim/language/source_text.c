// Turns a file, however it was saved, into UTF-8.
#include "sim/language/source_text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    CHUNK_BYTES = 16384
};

static bool read_stream(text *out, FILE *file, const char *path, size_t max_bytes, text *error) {
    char chunk[CHUNK_BYTES];
    size_t total = 0;
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        total += size;
        if (total > max_bytes) {
            text_printf(error, "%s: the file is larger than the limit of %zu MiB", path, max_bytes >> 20);
            return false;
        }
        text_append(out, chunk, size);
    }
    if (ferror(file)) {
        text_printf(error, "%s: cannot read it: %s", path, strerror(errno));
        return false;
    }
    return true;
}

bool source_read(text *out, const char *path, size_t max_bytes, text *error) {
    if (strcmp(path, "-") == 0) {
        return read_stream(out, stdin, path, max_bytes, error);
    }
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        text_printf(error, "%s: cannot open it: %s", path, strerror(errno));
        return false;
    }
    bool complete = read_stream(out, file, path, max_bytes, error);
    (void)fclose(file);
    return complete;
}

static bool starts_with(const char *bytes, size_t size, const char *prefix, size_t prefix_size) {
    return size >= prefix_size && memcmp(bytes, prefix, prefix_size) == 0;
}

const char *source_wide_encoding(const char *bytes, size_t size) {
    if (starts_with(bytes, size, "\xFF\xFE\0\0", 4)) {
        return "UTF-32LE";
    }
    if (starts_with(bytes, size, "\0\0\xFE\xFF", 4)) {
        return "UTF-32BE";
    }
    if (starts_with(bytes, size, "\xFF\xFE", 2) || (size >= 4 && bytes[0] && !bytes[1] && !bytes[3])) {
        return "UTF-16LE";
    }
    if (starts_with(bytes, size, "\xFE\xFF", 2) || (size >= 4 && !bytes[0] && bytes[1] && !bytes[2])) {
        return "UTF-16BE";
    }
    return NULL;
}

size_t source_mark_length(const char *bytes, size_t size) {
    size_t length = 0;
    while (starts_with(bytes + length, size - length, "\xEF\xBB\xBF", 3)) {
        length += 3;
    }
    return length;
}

size_t utf8_valid_length(const char *bytes, size_t size) {
    size_t at = 0;
    uint32_t character;
    for (size_t length; at < size && (length = utf8_decode(bytes + at, size - at, &character)) > 0;) {
        at += length;
    }
    return at;
}
