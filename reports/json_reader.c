// Reads a summary back into a record. The only file here that needs jansson.
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "reports/fields.h"
#include "reports/json_size.h"
#include "reports/reports.h"

enum {
    MAX_SUMMARY_BYTES = 64 << 20,
    MAX_SUMMARY_VALUES = 1000000
};

// The readers return NULL, or what is wrong, beginning with the rest of the place: `[2].seed: expected…`.

static bool is_count(const json_t *json) {
    return json_is_integer(json) && json_integer_value(json) >= 0;
}

static bool is_made_of(const json_t *json, const char *digits) {
    size_t length = json_string_length(json);
    return length > 0 && strspn(json_string_value(json), digits) == length;
}

static bool is_seed(const json_t *json) {
    if (!is_made_of(json, "0123456789")) {
        return false;
    }
    errno = 0;
    (void)strtoull(json_string_value(json), NULL, 10);
    return errno == 0;
}

static const char *read_status(const json_t *json, record_status *status) {
    for (int i = 0; json_is_string(json) && i < STATUS_COUNT; i++) {
        if (strcmp(json_string_value(json), status_names[i]) == 0) {
            *status = (record_status)i;
            return NULL;
        }
    }
    return ": expected \"passed\", \"failed\", \"known\" or \"unfinished\"";
}

static const char *read_strings(record *out, const json_t *json, record_strings *strings) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        if (!json_is_string(json_array_get(json, i))) {
            return record_printf(out, "[%zu]: expected a string", i);
        }
        record_add_string(out, strings, json_string_value(json_array_get(json, i)));
    }
    return json_is_array(json) ? NULL : ": expected a list";
}

static const char *read_counts(record *out, json_t *json, record_counts *counts) {
    for (void *at = json_object_iter(json); at != NULL; at = json_object_iter_next(json, at)) {
        const json_t *value = json_object_iter_value(at);
        if (!is_count(value)) {
            return record_printf(out, ".%s: expected a whole number, 0 or more", json_object_iter_key(at));
        }
        record_count count = {record_keep(out, json_object_iter_key(at)),
                              (uint64_t)json_integer_value(value)};
        *RECORD_ADD(out, *counts) = count;
    }
    return json_is_object(json) ? NULL : ": expected an object";
}

static const char *read_verbs(record *out, json_t *json) {
    for (void *at = json_object_iter(json); at != NULL; at = json_object_iter_next(json, at)) {
        record_verb *verb = RECORD_ADD(out, out->verbs);
        verb->name = record_keep(out, json_object_iter_key(at));
        const char *error = read_counts(out, json_object_iter_value(at), &verb->results);
        if (error != NULL) {
            return record_printf(out, ".%s%s", verb->name, error);
        }
    }
    return json_is_object(json) ? NULL : ": expected an object";
}

static const char *read_object(record *out, const json_t *json, const field *members, char *object);

static const char *read_list(record *out, const json_t *json, const field *member, void *value) {
    uint32_t count = (uint32_t)json_array_size(json);
    any_list list = {record_allocate(out, count, member->element_size), count, count};
    for (uint32_t i = 0; i < count; i++) {
        char *element = (char *)list.at + i * member->element_size;
        const char *error = read_object(out, json_array_get(json, i), member->members, element);
        if (error != NULL) {
            return record_printf(out, "[%u]%s", (unsigned)i, error);
        }
    }
    memcpy(value, &list, sizeof list);
    return json_is_array(json) ? NULL : ": expected a list";
}

static const char *read_value(record *out, json_t *json, const field *member, void *value) {
    switch (member->type) {
    case FIELD_STRING:
        *(const char **)value = record_keep(out, json_string_value(json));
        return json_is_string(json) ? NULL : ": expected a string";
    case FIELD_SEED:
        *(const char **)value = record_keep(out, json_string_value(json));
        return is_seed(json) ? NULL : ": expected a 64-bit seed as a string of digits";
    case FIELD_NUMBER:
        *(uint64_t *)value = (uint64_t)json_integer_value(json);
        return is_count(json) ? NULL : ": expected a whole number, 0 or more";
    case FIELD_BOOLEAN:
        *(bool *)value = json_is_true(json);
        return json_is_boolean(json) ? NULL : ": expected true or false";
    case FIELD_DIGEST:
        if (json_string_length(json) != 16 || !is_made_of(json, "0123456789abcdefABCDEF")) {
            return ": expected a string of 16 hex digits";
        }
        *(uint64_t *)value = strtoull(json_string_value(json), NULL, 16);
        return NULL;
    case FIELD_STATUS:
        return read_status(json, value);
    case FIELD_STRINGS:
        return read_strings(out, json, value);
    case FIELD_COUNTS:
        return read_counts(out, json, value);
    case FIELD_VERBS:
        return read_verbs(out, json);
    case FIELD_OBJECT:
        return read_object(out, json, member->members, value);
    case FIELD_LIST:
        return read_list(out, json, member, value);
    }
    return NULL;
}

static const char *read_object(record *out, const json_t *json, const field *members, char *object) {
    if (!json_is_object(json)) {
        return ": expected an object";
    }
    for (const field *member = members; member->name != NULL; member++) {
        json_t *value = json_object_get(json, member->name);
        const char *error = member->required ? ": missing" : NULL;
        if (value != NULL && !json_is_null(value)) {
            error = read_value(out, value, member, object + member->offset);
        }
        if (error != NULL) {
            return record_printf(out, ".%s%s", member->name, error);
        }
    }
    return NULL;
}

static const char *read_summary(record *out, const json_t *json, const char *path) {
    const json_t *schema = json_object_get(json, "schema");
    if (json_integer_value(schema) < 1) {
        return record_printf(out, "%s: not a stashsim summary: it has no \"schema\" number", path);
    }
    if (json_integer_value(schema) > RECORD_SCHEMA) {
        return record_printf(out,
                             "%s: has schema %lld, and this stashsim reads schema %d; use a later stashsim",
                             path, (long long)json_integer_value(schema), RECORD_SCHEMA);
    }
    const char *error = read_object(out, json, record_fields, (char *)out);
    return error == NULL ? NULL : record_printf(out, "%s: %s", path, error + strlen("."));
}

static const char *parse_summary(record *out, const char *bytes, size_t size, const char *path) {
    if (size > MAX_SUMMARY_BYTES) {
        return record_printf(out, "%s: the file is larger than the limit of %d MiB", path,
                             MAX_SUMMARY_BYTES >> 20);
    }
    if (json_measure(bytes, size).values > MAX_SUMMARY_VALUES) {
        return record_printf(out, "%s: there are more than the limit of %d values", path, MAX_SUMMARY_VALUES);
    }
    size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t syntax;
    json_t *json = json_loadb(bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &syntax);
    if (json == NULL) {
        return record_printf(out, "%s:%d:%d: %s", path, syntax.line, syntax.column, syntax.text);
    }
    const char *error = read_summary(out, json, path);
    json_decref(json);
    return error;
}

const char *report_read_json(record *out, const char *path) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return record_printf(out, "%s: %s", path, strerror(errno));
    }
    char *bytes = malloc(MAX_SUMMARY_BYTES + 1); // only the pages that are read into cost memory
    size_t size = bytes != NULL ? fread(bytes, 1, MAX_SUMMARY_BYTES + 1, file) : 0;
    const char *error = bytes == NULL || ferror(file) ? record_printf(out, "%s: %s", path, strerror(errno))
                                                      : parse_summary(out, bytes, size, path);
    free(bytes);
    fclose(file);
    return error;
}
