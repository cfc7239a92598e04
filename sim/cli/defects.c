// `stashsim defects` and --plant.
#include "sim/cli/defects.h"

#include <stdio.h>

#include "core/harness/defects.h"
#include "sim/cli/hints.h"

#define DEFECT_ROW(id, name, mistake) {DEFECT_##id, name, mistake},
static const struct {
    stash_defect id;
    const char *name, *mistake;
} defects[] = {STASH_DEFECTS(DEFECT_ROW)};

bool plant_defect(const char *name) {
    stash_planted = DEFECT_NONE;
    if (name == NULL) {
        return true;
    }
    nearest hint = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(defects); i++) {
        if (strcmp(name, defects[i].name) == 0) {
            stash_planted = defects[i].id;
            return true;
        }
        nearest_offer(&hint, defects[i].name);
    }
    (void)complain_of_word("defect", &hint, "defects");
    return false;
}

int command_defects(invocation *self, const command_line *line) {
    (void)self;
    (void)line;
    for (size_t i = 0; i < COUNT_OF(defects); i++) {
        (void)printf("%-24s %s\n", defects[i].name, defects[i].mistake);
    }
    return STATUS_HELD;
}
