#include "sim/targets/library/install.h"

#include <errno.h>

#include "sim/language/language.h"
#include "sim/os/files.h"
#include "sim/os/isolation.h"
#include "sim/os/symbols.h"
#include "sim/search/generator/verb_list.h"
#include "sim/spec/advice.h"
#include "sim/spec/game_words.h"
#include "sim/targets/library/served.h"
#include "sim/targets/libstash/target.h"

static scenario world;
static stashsim_game game;
static stashsim_target game_target;
static target_table of_game;

const target_table *installed_target(void) {
    return of_game.name != NULL ? &of_game : &libstash_target;
}

void game_uninstall(void) {
    of_game = (target_table){0};
    learn_game_words(NULL);
    scenario_free(&world);
}

static bool check_without(const char *list, const char *origin, text *error) {
    text problem = {0};
    bool known = read_verb_list(list, &(verb_set){0}, &problem);
    if (!known) {
        text_printf(error, "%s: `without` has %s\n", origin, text_string(&problem));
    }
    text_free(&problem);
    return known;
}

static bool read_world(const char *source, const char *origin, text *error) {
    static const char path[] = "(the game's world)";
    text problem = {0};
    bool parsed = scenario_parse(&world, path, source, strlen(source), &problem);
    if (!parsed) {
        text_printf(error, "%s: %s\n", origin, text_string(&problem));
    }
    text_free(&problem);
    of_game.world = &world;
    return parsed;
}

bool game_install(const stashsim_game *table, const char *origin, text *error) {
    game_uninstall();
    if (!check_versions(table, origin, error)) {
        return false;
    }
    game = complete_game(table);
    if (game.target != NULL) {
        game_target = complete_target(game.target);
        game.target = &game_target;
    }
    if (!game_validate(&game, origin, error)) {
        return false;
    }
    learn_game_words(&game);
    of_game = game.target != NULL ? serve_target(game.target) : libstash_target;
    of_game.game = &game;
    of_game.capabilities &= ~(capabilities)RUNS_NO_GAME_CODE;
    bool installed = (game.without == NULL || check_without(game.without, origin, error)) &&
                     (game.world == NULL || read_world(game.world, origin, error));
    if (!installed) {
        game_uninstall();
    }
    return installed;
}

bool game_run_elsewhere(const process_options *options, text *error) {
    const stashsim_game *table = process_start(options, error);
    bool installed =
        table != NULL && game_install(table, options->command != NULL ? options->command : "the game", error);
    if (installed) {
        process_complete(&of_game);
    }
    return installed;
}

void install_black_box(void) {
    of_game = serve_target(&libstash_black_box);
}

static bool load_here(const char *path, text *error) {
    const char *cause = NULL;
    void *symbol = load_library_symbol(path, "stashsim_game_entry", &cause);
    if (cause != NULL) {
        text_printf(error, "%s: cannot be loaded as a library: %s%s\n", path, cause,
                    strstr(cause, "symbol: stash") != NULL ? "; was it built for a later release?"
                                                           : advice_on_running(path));
        return false;
    }
    if (symbol == NULL) {
        text_printf(error, "%s: exports no stashsim_game_entry; define it as <stashsim/game.h> declares it\n",
                    path);
        return false;
    }
    const stashsim_game *(*entry)(void);
    memcpy(&entry, &symbol, sizeof entry);
    return game_install(entry(), path, error);
}

static void try_loading(void *path) {
    text unwanted = {0};
    (void)load_here(*(const char **)path, &unwanted);
    text_free(&unwanted);
}

bool game_load(const char *path, bool probe, text *error) {
    if (!is_readable(path)) {
        text_printf(error, "%s: cannot read the game's library: %s%s\n", path, strerror(errno),
                    advice_on_running(path));
        return false;
    }
    failure death;
    if (probe && !isolate(try_loading, (void *)&path, 0, &death)) {
        const char *frames = strstr(death.message, " in "); // ours alone, as this process lacks the library
        text_printf(error, "%s: %s while it was being loaded (%.*s); --debug under a debugger shows where\n",
                    path, death.oracle == ORACLE_HANG ? "hung" : "crashed",
                    (int)(frames != NULL ? (size_t)(frames - death.message) : strlen(death.message)),
                    death.message);
        return false;
    }
    return load_here(path, error);
}
