// The simulator as a fuzz target: an engine's bytes drive the generator, and every oracle judges the run.
#include "sim/cli/fuzz_target.h"

#include "sim/search/guidance/feedback.h" // first, as it has parameters named `command`

#include <stdio.h>

#include "reports/escape.h"
#include "sim/cli/commands.h"
#include "sim/cli/setup.h"
#include "sim/search/guidance/mutator.h"
#include "sim/targets/library/install.h"

enum {
    REPEAT_ONE_IN = 64, // of the runs, for determinism
    MOST_WAITING = 400  // or the few runs whose items fire on every tick take most of the time
};

static command_line line;
static setup inputs = {.spares_output = true};
static invocation session = {.program = "stashsim"};

static bool read_flags(int argc, char **argv, text *error) {
    const uint64_t taken = (GENERATOR_FLAGS & ~FLAG_BIT(ACTIONS)) | FLAG_BIT(GAME) | FLAG_BIT(OPTION) |
                           FLAG_BIT(BLACK_BOX) | FLAG_BIT(PLANT) | FLAG_BIT(SKIP);
    bool parsed = parse_command_line(&line, argc, argv, taken, error);
    const char *stray = line.operand_count > 0 ? line.operands[0] : line.unknown_flag;
    if (stray != NULL) {
        text_printf(error, "STASHSIM_FLAGS has '%s', which a fuzz target doesn't take", stray);
    }
    return parsed && stray == NULL;
}

static void read_variable(const char *name, flag_id id) {
    const char *value = getenv(name);
    if (value != NULL && value[0] != '\0' && !line.flags[id].given) {
        line.flags[id] = (flag_value){.given = true, .text = value};
    }
}

void stashsim_fuzz_start(int argc, char **argv, const stashsim_game *(*entry)(void)) {
    text error = {0};
    const command *shrink = find_command("shrink");
    bool is_read = read_flags(argc, argv, &error);
    read_variable("STASHSIM_PLANT", FLAG_PLANT);
    read_variable("STASHSIM_GAME", FLAG_GAME);
    set_game_options(line.flags[FLAG_OPTION].texts.at, line.flags[FLAG_OPTION].texts.count);
    line.flags[FLAG_DEBUG].given = true; // so that it neither forks nor takes the engine's signals
    if (!is_read || (entry != NULL && !game_install(entry(), argv[0], &error)) ||
        !load_game(shrink, &line, &error)) {
        exit(complain_of_game(&error));
    }
    session.record.command = shrink->name;
    if (!setup_begin(&inputs, &session, &line)) {
        exit(STATUS_BAD_USAGE);
    }
}

static _Noreturn void report(const failure *found) {
    text lines = {0};
    const char *flags = session.record.options;
    bool is_linked =
        installed_target()->game != NULL && !line.flags[FLAG_GAME].given && !line.flags[FLAG_BLACK_BOX].given;
    text_printf(&lines, "%s/%s: %s\n", oracle_name(found->oracle), found->check, found->message);
    text_printf(&lines, "`stashsim shrink INPUT%s%s%s` makes a scenario of the input that the engine saves\n",
                is_linked ? " --game LIBRARY" : "", flags[0] != '\0' ? " " : "", flags);
    write_indented(stderr, "finding: ", text_string(&lines));
    abort();
}

// AFL++'s counters, if it is linked in. Code that it instruments can't name them.
extern uint8_t *afl_counters __asm__("__afl_area_ptr") __attribute__((weak));
extern uint32_t afl_counter_count __asm__("__afl_final_loc") __attribute__((weak));

// As libFuzzer's -use_counters=0. To keep inputs for taking a branch more often makes runs ever longer.
static void forget_how_often(uint8_t *counters, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        counters[i] = counters[i] != 0;
    }
}

void stashsim_fuzz_run(const uint8_t *bytes, size_t size, void (*set_mark)(uint32_t), uint32_t mark_count) {
    static run_stats stats;
    memset(stats.probes, 0, sizeof stats.probes);
    feedback reached = feedback_begin(set_mark, mark_count);
    const scenario *world = generator_start_bytes(session.generator, bytes, size);
    step_source *steps = generator_steps(session.generator);
    run_result result;
    run_options options = {.most_waiting = MOST_WAITING, .stats = &stats, .watcher = &reached.watcher};
    runner_run(session.run, world, steps, &options, &result);
    if (!result.failure.failed && !result.stopped && result.digest % REPEAT_ONE_IN == 0) {
        runner_check_determinism(session.run, world, steps, generator_rewind, NULL, &result);
    }
    if (result.failure.failed) {
        report(&result.failure);
    }
    feedback_end(&reached, &stats);
    if (&afl_counters != NULL) {
        forget_how_often(afl_counters, afl_counter_count);
    }
}

size_t stashsim_fuzz_mutate(uint8_t *bytes, size_t size, size_t capacity, const uint8_t *other,
                            size_t other_size, uint64_t seed) {
    return mutate_steps(bytes, size, capacity, other, other_size, seed);
}
