// The values of `--option`, for a game to read.
#include "sim/targets/library/install.h"

static const char *const *options;
static uint32_t option_count;

void set_game_options(const char *const *given, uint32_t count) {
    options = given;
    option_count = count;
}

static bool same_name(const char *a, const char *b) {
    size_t length = strcspn(a, "=");
    return strcspn(b, "=") == length && strncmp(a, b, length) == 0;
}

const char *stashsim_option(const char *name) {
    for (uint32_t i = option_count; name != NULL && i-- > 0;) {
        const char *equals = strchr(options[i], '=');
        if (equals != NULL && same_name(options[i], name)) {
            return equals + 1;
        }
    }
    return NULL;
}

// `choices` is "=ONE|OTHER", or empty for any.
static bool is_choice(const char *choices, const char *value) {
    for (const char *at = choices; *at != '\0'; at += 1 + strcspn(at + 1, "|")) {
        if (strcspn(at + 1, "|") == strlen(value) && strncmp(at + 1, value, strlen(value)) == 0) {
            return true;
        }
    }
    return *choices == '\0';
}

static bool check_option(const char *given, const char *const *taken, text *error) {
    const char *equals = strchr(given, '=');
    if (equals == NULL || equals == given) {
        text_printf(error, "--option takes NAME=VALUE, not '%s'\n", given);
        return false;
    }
    for (const char *const *each = taken; each != NULL && *each != NULL; each++) {
        if (same_name(*each, given) && is_choice(*each + strcspn(*each, "="), equals + 1)) {
            return true;
        }
    }
    text_printf(error, "--option has '%s', but the game lists %s", given,
                taken == NULL || *taken == NULL ? "no `options`" : "only");
    for (const char *const *each = taken; each != NULL && *each != NULL; each++) {
        text_printf(error, "%s %s", each == taken ? "" : ",", *each);
    }
    text_put(error, "\n");
    return false;
}

bool check_game_options(text *error) {
    const stashsim_game *game = installed_target()->game;
    if (game == NULL && option_count > 0) {
        text_put(error, "--option is passed to a game, and there is none; is --game or --exec missing?\n");
        return false;
    }
    bool all_taken = true;
    for (uint32_t i = 0; i < option_count; i++) {
        all_taken &= check_option(options[i], game->options, error);
    }
    return all_taken;
}
