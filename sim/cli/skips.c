#include "sim/cli/skips.h"

#include "sim/support/nearest.h"

#define SEPARATORS ", "

// ORACLE_COUNT after a complaint.
static oracle_id find_oracle(const char *name) {
    nearest hint = {.typed = name};
    for (oracle_id id = 0; id < ORACLE_COUNT; id++) {
        if (strcmp(oracle_name(id), name) == 0) {
            return id;
        }
        nearest_offer(&hint, oracle_name(id));
    }
    text problem = {0};
    nearest_print(&problem, &hint);
    (void)complain("--skip has '%s', which is no oracle%s", name, text_string(&problem));
    text_free(&problem);
    return ORACLE_COUNT;
}

static bool skip_one(runner *run, record *owner, const char *signature) {
    const char *slash = strchr(signature, '/');
    const char *check = slash != NULL ? slash + 1 : "";
    oracle_id id = find_oracle(record_printf(owner, "%.*s", (int)strcspn(signature, "/"), signature));
    if (id == ORACLE_COUNT) {
        return false;
    }
    if (id == ORACLE_CRASH || id == ORACLE_HANG) {
        (void)complain(
            "--skip can't leave out `%s`, since a run can't go on after one; mark that bug as --known",
            oracle_name(id));
        return false;
    }
    if (slash != NULL && (check[0] == '\0' || strlen(check) >= sizeof((failure){0}.check))) {
        (void)complain("--skip has '%s'; write ORACLE, or ORACLE/CHECK as a failure's signature has it",
                       signature);
        return false;
    }
    runner_skip(run, id, check);
    record_add_string(owner, &owner->skipped_checks, signature);
    return true;
}

bool skip_checks(runner *run, record *owner, const char *const *lists, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const char *at = lists[i];
        for (size_t length; at += strspn(at, SEPARATORS), (length = strcspn(at, SEPARATORS)) > 0;
             at += length) {
            if (!skip_one(run, owner, record_printf(owner, "%.*s", (int)length, at))) {
                return false;
            }
        }
    }
    return true;
}
