// Keeps users' text as text in each format, and in shell commands.
#include "reports/escape.h"

#include <string.h>

#include "reports/reports.h"
#include "reports/utf8.h"

#define INVALID UINT32_MAX

typedef struct character {
    uint32_t code; // INVALID for a byte that starts no well-formed sequence
    size_t length;
} character;

static character decode(const char *string) {
    character out;
    out.length = utf8_decode(string, SIZE_MAX, &out.code);
    return out.length > 0 ? out : (character){INVALID, 1};
}

static bool is_printable(uint32_t code) {
    return code != INVALID && !is_control_character(code);
}

static bool is_one_of(uint32_t code, const char *set) {
    return code < 0x80 && strchr(set, (int)code) != NULL;
}

static bool json_needs_escape(uint32_t code) {
    return !is_printable(code) || is_one_of(code, "\"\\<");
}

static void write_json_escape(FILE *out, uint32_t code) {
    if (is_one_of(code, "\"\\\n")) {
        fprintf(out, "\\%c", code == '\n' ? 'n' : (int)code);
    } else {
        fprintf(out, "\\u%04x", code == INVALID ? 0xFFFDU : (unsigned)code);
    }
}

static bool write_entity(FILE *out, uint32_t code) {
    const char *name = code == '&' ? "amp" : code == '<' ? "lt" : code == '>' ? "gt" : "quot";
    return is_one_of(code, "&<>\"") && fprintf(out, "&%s;", name) != 0;
}

// Writes a character that means something in this format, and returns whether it was one.
static bool write_special(FILE *out, uint32_t code, escape_style style) {
    switch (style) {
    case ESCAPE_LINE:
        return false;
    case ESCAPE_LINES:
        return is_one_of(code, "\n\t") && fputc((int)code, out) != 0;
    case ESCAPE_JSON:
        if (json_needs_escape(code)) {
            write_json_escape(out, code);
        }
        return json_needs_escape(code);
    case ESCAPE_XML:
        return is_one_of(code, "\n\t") ? fputc((int)code, out) != 0 : write_entity(out, code);
    case ESCAPE_XML_ATTRIBUTE:
        return is_one_of(code, "\n\t") ? fprintf(out, "&#%d;", (int)code) != 0 : write_entity(out, code);
    case ESCAPE_MARKDOWN:
        return is_one_of(code, "\\`*_[]<>&|~$#!@:") && fprintf(out, "\\%c", (int)code) != 0;
    case ESCAPE_ANNOTATION:
    case ESCAPE_ANNOTATION_PROPERTY:
        return is_one_of(code, style == ESCAPE_ANNOTATION ? "%\r\n" : "%\r\n:,") &&
               fprintf(out, "%%%02X", (unsigned)code) != 0;
    }
    return false;
}

static size_t write_character(FILE *out, const char *string, escape_style style) {
    character next = decode(string);
    if (write_special(out, next.code, style)) {
        return next.length;
    }
    for (size_t i = 0; i < next.length; i++) {
        if (is_printable(next.code)) {
            fputc(string[i], out);
        } else {
            fprintf(out, "\\x%02X", (unsigned char)string[i]);
        }
    }
    return next.length;
}

// How many characters from here on stand for themselves in every format but Markdown and annotations.
static size_t plain_length(const char *string) {
    static bool plain[UINT8_MAX + 1];
    for (uint32_t code = ' '; !plain['~']; code++) {
        plain[code] = !is_one_of(code, "\"\\<>&");
    }
    size_t length = 0;
    while (plain[(unsigned char)string[length]]) {
        length++;
    }
    return length;
}

void write_escaped(FILE *out, const char *string, escape_style style) {
    while (string != NULL && *string != '\0') {
        size_t plain = style < ESCAPE_MARKDOWN ? plain_length(string) : 0;
        fwrite(string, 1, plain, out);
        string += plain > 0 ? plain : write_character(out, string, style);
    }
}

void write_indented(FILE *out, const char *indent, const char *string) {
    while (string != NULL && *string != '\0') {
        fputs(*string == '\n' ? "" : indent, out);
        while (*string != '\0' && *string != '\n') {
            bool crlf = string[0] == '\r' && string[1] == '\n';
            string += crlf ? 1 : write_character(out, string, ESCAPE_LINES);
        }
        fputc('\n', out);
        string += *string == '\n';
    }
}

size_t escaped_json_size(const char *string) {
    size_t size = 0;
    while (string != NULL && *string != '\0') {
        character next = decode(string);
        size += json_needs_escape(next.code) ? sizeof "\\u0000" - 1 : next.length;
        string += next.length;
    }
    return size;
}

static bool is_all_printable(const char *string) {
    while (*string != '\0' && is_printable(decode(string).code)) {
        string += decode(string).length;
    }
    return *string == '\0';
}

// What can't be printed goes as octal in $'…', so that the command survives any report and the clipboard.
const char *shell_quote(record *owner, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%=";
    size_t length = strlen(word);
    if (length > 0 && word[0] != '=' && strspn(word, plain) == length) {
        return record_keep(owner, word);
    }
    bool printable = is_all_printable(word);
    char *quoted = record_allocate(owner, length + 1, 4);
    char *end = quoted + sprintf(quoted, printable ? "'" : "$'");
    for (; *word != '\0'; word++) {
        unsigned char byte = (unsigned char)*word;
        if (printable && byte == '\'') {
            end += sprintf(end, "'\\''");
        } else if (!printable && (byte < 0x20 || byte >= 0x7F || byte == '\'' || byte == '\\')) {
            end += sprintf(end, "\\%03o", byte);
        } else {
            *end++ = *word;
        }
    }
    *end = '\'';
    return quoted;
}
