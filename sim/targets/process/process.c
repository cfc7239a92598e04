// Starts the first game of a command, or waits for it, and says why if that fails.
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "sim/os/system.h"
#include "sim/spec/advice.h"
#include "sim/support/shell_words.h"
#include "sim/targets/process/session.h"

enum {
    SHORTEST_TOKEN = 8,
    LOG_LINES_SHOWN = 30
};

process_game introduced;
static text command_text;
static ARRAY(char *) command_words;

static const game_source *start_games(const process_options *given, text *error) {
    char mark = split_shell_words(given->command, &command_text);
    if (mark == '"' || mark == '\'') {
        text_printf(error, "--exec has a %c that is never closed\n", mark);
    } else if (mark != '\0') {
        text_printf(error, "--exec has '%c', but no shell runs it; quote that, or write sh -c '...'\n", mark);
    } else if (command_text.length == 0) {
        text_put(error, "--exec needs a command, such as \"node game.js\"\n");
    } else {
        for (size_t at = 0; at < command_text.length; at += strlen(command_text.bytes + at) + 1) {
            *ARRAY_ADD(command_words) = command_text.bytes + at;
        }
        *ARRAY_ADD(command_words) = NULL;
        return given->source != NULL ? given->source : games_start(command_words.at, given->debugging);
    }
    return NULL;
}

static const game_source *listen_for_game(uint16_t port, text *error) {
    char *token = introduced.token;
    const char *chosen = getenv("STASHSIM_TOKEN");
    if (chosen == NULL) {
        (void)snprintf(token, sizeof introduced.token, "%016" PRIx64 "%016" PRIx64, unpredictable_bits(),
                       unpredictable_bits());
    } else if (strlen(chosen) >= SHORTEST_TOKEN && strlen(chosen) < sizeof introduced.token) {
        memcpy(token, chosen, strlen(chosen) + 1);
    } else {
        text_printf(error, "STASHSIM_TOKEN must have from %d to %zu bytes\n", SHORTEST_TOKEN,
                    sizeof introduced.token - 1);
        return NULL;
    }
    const game_source *source = games_listen(&port);
    if (source == NULL) {
        text_printf(error, "cannot listen on 127.0.0.1:%u: %s\n", port, strerror(errno));
    } else {
        (void)fprintf(
            stderr, "stashsim: waiting for a game; start it with STASHSIM_PORT=%u %s%s\n", port,
            chosen != NULL ? "and the same STASHSIM_TOKEN" : "STASHSIM_TOKEN=", chosen != NULL ? "" : token);
    }
    return source;
}

static bool is_script(const char *path) {
    FILE *file = fopen(path, "rb");
    bool starts_so = file != NULL && getc(file) == '#';
    if (file != NULL) {
        (void)fclose(file);
    }
    return starts_so;
}

static const char *likely_cause(const char *program, game_ending how, bool has_printed) {
    const char *how_to_run = advice_on_running(program);
    if (how.fate == GAME_NOT_STARTED) {
        return strchr(program, '=') != NULL ? "; to set a variable, put `env` first" : how_to_run;
    }
    if (how.fate == GAME_LIVES) {
        return "";
    }
    if (how_to_run[0] != '\0' && how.fate == GAME_EXITED && !is_script(program)) {
        return how_to_run; // the system handed it to a shell
    }
    if (command_words.count == 2 && strchr(program, '/') == NULL) { // one word, and the NULL
        return "; if the command has more words, put them all in quotes, as in --exec \"node adapter.js\"";
    }
    bool has_failed = how.fate == GAME_SIGNALLED || (how.fate == GAME_EXITED && how.number != 0);
    return !has_failed   ? ", and never spoke to stashsim; does it call its kit's `run`?"
           : has_printed ? " as it started, and printed:"
                         : " as it started";
}

static void explain_failed_start(text *error) {
    game_ending how;
    const char *trouble = conversation_trouble(&how);
    const char *program = command_words.count > 0 ? command_words.at[0] : "--listen";
    text log = {0};
    take_log(&log);
    text_printf(error, "%s: %s%s\n%s", program, trouble, likely_cause(program, how, log.length > 0),
                last_lines(text_string(&log), LOG_LINES_SHOWN));
    text_free(&log);
}

static bool meet_first_game(text *error) {
    for (;;) {
        conversation_begin();
        (void)games->borrow(true);
        if (greet(true)) {
            break;
        }
        games->give_back(false);
        (void)fputs("stashsim: turned away a connection that didn't give the token\n", stderr);
    }
    if (!is_sound()) {
        explain_failed_start(error);
    }
    games->give_back(is_sound());
    return is_sound();
}

const stashsim_game *process_start(const process_options *given, text *error) {
    spell_as_the_protocol();
    introduced = (process_game){.options = *given};
    games = given->command != NULL ? start_games(given, error) : listen_for_game(given->port, error);
    if (games == NULL || !meet_first_game(error)) {
        return NULL;
    }
    end_declarations();
    offer_calls(&introduced.target);
    return &introduced.game;
}

void process_complete(target_table *table) {
    table->foresee = introduced.options.looks_everywhere ? NULL : foresee; // no look fits within a batch
    table->start_afresh = start_afresh;
    table->fresh_log = fresh_log;
    table->runs_one_at_a_time = introduced.options.command == NULL;
}

name_list process_files(void) {
    return introduced.files;
}

void process_stop(void) {
    if (games != NULL) {
        games->close();
    }
    games = NULL;
    forget_declarations();
    forget_logs();
    text_free(&command_text);
    ARRAY_FREE(command_words);
}
