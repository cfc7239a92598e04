// Every command, and the flags that it takes.
#include "sim/cli/commands.h"

#define ANYWHERE (FLAG_BIT(HELP) | FLAG_BIT(VERSION))
#define REPORTING (ANYWHERE | FLAG_BIT(OUT) | FLAG_BIT(FORMAT))
#define RUNNING (REPORTING | FLAG_BIT(SEED) | TARGET_FLAGS)

const command command_table[] = {
    {.name = "run",
     .operands = "PATH...",
     .many_operands = true,
     .runs = true,
     .summary = "Run scenario files, folders of them, or - for standard input",
     .example = "scenarios --strict --seeds 20",
     .flags = RUNNING | FLAG_BIT(DEBUG) | FLAG_BIT(SEEDS) | FLAG_BIT(JOBS) | FLAG_BIT(STRICT),
     .perform = command_run},
    {.name = "fuzz",
     .operands = "",
     .runs = true,
     .summary = "Run random scenarios, and save and shrink the first that fails",
     .example = "--time 1m --focus transfer,drop --keep-going",
     .flags = RUNNING | GENERATOR_FLAGS | FLAG_BIT(DEBUG) | FLAG_BIT(SEEDS) | FLAG_BIT(TIME) |
              FLAG_BIT(JOBS) | FLAG_BIT(SHARD) | FLAG_BIT(KEEP_GOING) | FLAG_BIT(KNOWN) |
              FLAG_BIT(REQUIRE_PROBES),
     .perform = command_fuzz},
    {.name = "explore",
     .operands = "FILE.scn",
     .runs = true,
     .summary = "Run a scenario under every order of its requests and every placing of a few faults",
     .example = "race.scn --faults 2",
     .flags = RUNNING | FLAG_BIT(FAULTS) | FLAG_BIT(TIME) | FLAG_BIT(JOBS) | FLAG_BIT(WITHOUT),
     .perform = command_explore},
    {.name = "replay",
     .operands = "SEED|FILE",
     .runs = true,
     .summary = "Repeat one seed, fuzzer input or scenario",
     .example = "17 --trace --until 40 --save seed-17.scn",
     .flags = RUNNING | GENERATOR_FLAGS | FLAG_BIT(DEBUG) | FLAG_BIT(BREAK) | FLAG_BIT(TRACE) |
              FLAG_BIT(PLAYER) | FLAG_BIT(INVENTORY) | FLAG_BIT(UNTIL) | FLAG_BIT(EXPECT) | FLAG_BIT(ORIGIN) |
              FLAG_BIT(SAVE),
     .perform = command_replay},
    {.name = "shrink",
     .operands = "SEED|FILE",
     .runs = true,
     .summary = "Minimise a seed, fuzzer input or scenario that fails",
     .example = "17 --plant self-merge --save dupe.scn",
     .flags = RUNNING | GENERATOR_FLAGS | FLAG_BIT(SAVE),
     .perform = command_shrink},
    {.name = "merge",
     .operands = "DIR...",
     .many_operands = true,
     .runs = true,
     .summary = "Join the outputs of a campaign's shards into one",
     .example = "shard-0 shard-1 shard-2 --out nightly",
     .flags = REPORTING | FLAG_BIT(REQUIRE_PROBES),
     .perform = command_merge},
    {.name = "defects",
     .operands = "",
     .summary = "List the bugs that --plant can put into libstash",
     .example = "| grep merge",
     .flags = ANYWHERE,
     .perform = command_defects},
    {.name = "items",
     .operands = "FILE",
     .summary = "Print the `item` lines that an item table becomes",
     .example = "items.csv --map stack=PileLimit",
     .flags = ANYWHERE | FLAG_BIT(MAP),
     .perform = command_items},
    {.name = "check-target",
     .operands = "",
     .summary = "Say what the adapter of a game's own inventory gets wrong",
     .example = "--game build/game.so",
     .flags = ANYWHERE | GAME_FLAGS | FLAG_BIT(SKIP) | FLAG_BIT(WORLD) | FLAG_BIT(KNOWN) | FLAG_BIT(OUT) |
              FLAG_BIT(HANG_AFTER),
     .perform = command_check_target},
    {.name = "init",
     .operands = "DIR",
     .summary = "Write a project to start from: a small game, a scenario and a CI job",
     .example = "inventory-tests",
     .flags = ANYWHERE | FLAG_BIT(LANGUAGE),
     .perform = command_init},
};

const size_t command_count = COUNT_OF(command_table);
