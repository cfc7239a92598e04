#include "sim/spec/advice.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "sim/support/array.h"
#include "sim/support/text.h"

static bool speaks_protocol;

void spell_as_the_protocol(void) {
    speaks_protocol = true;
}

const char *as_the_game_spells(const char *advice) {
    static const char *const prefixes[][2] = {{"STASHSIM_RULE_", "rules: "},
                                              {"STASHSIM_HAS_", "features: "},
                                              {"STASHSIM_MAY_", "liberties: "},
                                              {"STASHSIM_REPORTS_", "reports: "},
                                              {"STASHSIM_", ""}};
    static char copy[1024]; // no replacement is longer than its prefix
    if (!speaks_protocol || strlen(advice) >= sizeof copy) {
        return advice;
    }
    char *out = copy;
    for (size_t last = COUNT_OF(prefixes); *advice != '\0';) {
        size_t i = 0;
        while (i < COUNT_OF(prefixes) && strncmp(advice, prefixes[i][0], strlen(prefixes[i][0])) != 0) {
            i++;
        }
        if (i == COUNT_OF(prefixes)) {
            *out++ = *advice++;
            continue;
        }
        bool continues_list = i == last && advice[-2] == ',';
        out += snprintf(out, strlen(prefixes[i][0]) + 1, "%s", continues_list ? "" : prefixes[i][1]);
        for (advice += strlen(prefixes[i][0]); isupper((unsigned char)*advice) || *advice == '_'; advice++) {
            *out++ = (char)tolower((unsigned char)*advice);
        }
        last = i;
    }
    *out = '\0';
    return copy;
}

#define RUN_BY(program) "; to run such a file, write --exec \"" program " FILE\""

const char *advice_on_running(const char *path) {
    static const char *const kinds[][2] = {{".dll", RUN_BY("dotnet")}, {".exe", RUN_BY("mono")},
                                           {".js", RUN_BY("node")},    {".mjs", RUN_BY("node")},
                                           {".cjs", RUN_BY("node")},   {".lua", RUN_BY("lua5.4")},
                                           {".py", RUN_BY("python3")}};
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix != NULL && i < COUNT_OF(kinds); i++) {
        if (same_ignoring_case(suffix, kinds[i][0])) {
            return kinds[i][1];
        }
    }
    return "";
}
