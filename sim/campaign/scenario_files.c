// Finds and loads scenario files.
#include "sim/campaign/scenario_files.h"

#include <errno.h>
#include <stdio.h>

#include "sim/campaign/invocation.h"
#include "sim/language/language.h"
#include "sim/targets/library/install.h"

static bool search_folder(record *owner, const char *folder, record_strings *found) {
    folder_listing names = {0};
    if (!list_folder(folder, &names)) {
        (void)complain("cannot read %s: %s", folder, strerror(errno));
        return false;
    }
    bool searched = true;
    for (uint32_t i = 0; i < names.count; i++) {
        const char *path =
            record_printf(owner, "%s%s%s", folder, has_suffix(folder, "/") ? "" : "/", names.at[i].bytes);
        if (kind_of_entry(path) == FILE_FOLDER) { // a link to a folder could be a loop
            searched = search_folder(owner, path, found) && searched;
        } else if (has_suffix(path, ".scn")) {
            *RECORD_ADD(owner, *found) = path;
        }
        text_free(&names.at[i]);
    }
    ARRAY_FREE(names);
    return searched;
}

bool find_scenario_files(record *owner, const char *path, record_strings *found) {
    file_kind kind = strcmp(path, "-") == 0 ? FILE_SPECIAL : kind_of_file(path);
    if (kind == FILE_MISSING) {
        (void)complain("cannot read %s: %s", path, strerror(errno));
        return false;
    }
    if (kind == FILE_FOLDER) {
        return search_folder(owner, path, found);
    }
    record_add_string(owner, found, path);
    return true;
}

static bool may_be_a_games_word(const char *error) {
    static const char *const problems[] = {": unknown verb", ": unknown trait", ": unknown runtime type",
                                           " option '"};
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        if (strstr(error, problems[i]) != NULL) {
            return installed_target()->game == NULL;
        }
    }
    return false;
}

bool load_scenario_file(scenario *out, const char *path) {
    text error = {0};
    bool loaded = scenario_load(out, path, &error);
    if (!loaded) {
        (void)fprintf(stderr, "%s\n", text_string(&error));
    }
    if (may_be_a_games_word(text_string(&error))) {
        (void)fputs("If that word is a game's own, pass --game LIB.so or --exec COMMAND.\n", stderr);
    }
    text_free(&error);
    return loaded;
}
