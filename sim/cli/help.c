// What --help prints.
#include <stdio.h>

#include "sim/cli/commands.h"

enum {
    NAME_COLUMN = 24,
    HELP_WIDTH = 100
};

static void print_row(const char *prefix, const char *name, const char *operands, const char *meaning) {
    int width = printf("  %s%s %s", prefix, name, operands != NULL ? operands : "");
    (void)printf("%*s%s\n", width < NAME_COLUMN ? NAME_COLUMN - width : 1, "", meaning);
}

void print_overview(const char *program) {
    (void)printf("Finds item duplication, loss and desync in multiplayer inventories.\n\n"
                 "Usage: %s COMMAND [FLAGS]\n\n",
                 program);
    for (size_t i = 0; i < command_count; i++) {
        print_row("", command_table[i].name, command_table[i].operands, command_table[i].summary);
    }
    (void)printf(
        "\n`%s COMMAND --help` lists a command's flags, and `%s --version` the revision.\n"
        "Exit status: 0 all passed, 1 a check failed, 2 bad usage, input or output, 130 interrupted.\n",
        program, program);
}

static void print_verbs(void) {
    int width = printf("\nVERBS:");
    for (uint32_t i = 0; generator_verb_name(i) != NULL; i++) {
        if (width + (int)strlen(generator_verb_name(i)) >= HELP_WIDTH) {
            width = printf("\n      ");
        }
        width += printf(" %s", generator_verb_name(i));
    }
    (void)puts("\n\nSome are planned series of steps. In pursuits, several verbs follow one stack. In "
               "ambushes, a hook\n"
               "upsets a command. In upheavals, a disconnect, death or restart comes at a bad moment.");
}

void print_command_help(const char *program, const command *which) {
    (void)printf("Usage: %s %s %s%s[FLAGS]\n\n%s.\n\n", program, which->name, which->operands,
                 which->operands[0] != '\0' ? " " : "", which->summary);
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if (has_flag(which->flags, id)) {
            print_row("--", flag_table[id].name, flag_table[id].placeholder, flag_table[id].help);
        }
    }
    if (has_flag(which->flags, FLAG_FOCUS)) {
        print_verbs();
    }
    (void)printf("\nExample: %s %s %s\n", program, which->name, which->example);
}
