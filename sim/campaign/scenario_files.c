// Finds and loads scenario files.
#include "sim/campaign/scenario_files.h"

#include <errno.h>
#include <stdio.h>

#include "sim/campaign/invocation.h"
#include "sim/language/file_limits.h"
#include "sim/language/language.h"
#include "sim/language/source_text.h"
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

static void list_own_verbs(const stashsim_game *game) {
    bool has_any = game->verbs != NULL && game->verbs[0].name != NULL;
    (void)fputs(has_any ? "The game's own verbs are" : "The game declares no verbs of its own", stderr);
    for (uint32_t i = 0; has_any && game->verbs[i].name != NULL; i++) {
        (void)fprintf(stderr, "%s '%s'", i > 0 ? "," : "", game->verbs[i].name);
    }
    (void)fputs(". If you have just added one, has the game been built since?\n", stderr);
}

bool load_scenario_file(scenario *out, const char *path) {
    text error = {0};
    bool loaded = scenario_load(out, path, &error);
    if (!loaded) {
        (void)fprintf(stderr, "%s\n", text_string(&error));
    }
    if (may_be_a_games_word(text_string(&error))) {
        (void)fputs("If that word is a game's own, pass --game LIB.so or --exec COMMAND.\n", stderr);
    } else if (strstr(text_string(&error), ": unknown verb") != NULL) {
        list_own_verbs(installed_target()->game);
    }
    text_free(&error);
    return loaded;
}

static void warn_of_forgotten_game(record *owner, const char *clue) {
    static const char opening[] = "this tested the built-in libstash, NOT your game";
    // --plant and --black-box ask for libstash.
    bool is_needless =
        installed_target()->game != NULL || installed_target()->library != NULL || owner->plant != NULL;
    for (uint32_t i = 0; i < owner->warnings.count; i++) {
        is_needless |= strstr(owner->warnings.at[i], opening) != NULL;
    }
    if (!is_needless) {
        record_add_string(
            owner, &owner->warnings,
            record_printf(owner, "%s; add --exec COMMAND or --game LIB.so (%s)", opening, clue));
    }
}

void warn_if_folder_has_game(record *owner) {
    text script = {0};
    text unwanted = {0};
    if (kind_of_file("game.sh") == FILE_REGULAR &&
        source_read(&script, "game.sh", MAX_FILE_BYTES, &unwanted) &&
        (strstr(text_string(&script), "--exec") != NULL || strstr(text_string(&script), "--game") != NULL)) {
        warn_of_forgotten_game(owner, "game.sh has the flag");
    }
    text_free(&script);
    text_free(&unwanted);
}

void warn_if_found_in_game(record *owner, const scenario *loaded) {
    if (loaded->comment != NULL && strstr(loaded->comment, FOUND_IN_A_GAME) != NULL) {
        warn_of_forgotten_game(owner, record_printf(owner, "%s was found in a game", loaded->path));
    }
}
