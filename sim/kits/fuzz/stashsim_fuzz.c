// Joins the simulator to libFuzzer or AFL++. It is source, as only the game's compiler knows which of the two
// it is.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

#include <stashsim/game.h>

void stashsim_fuzz_start(int argc, char **argv, const stashsim_game *(*entry)(void));
void stashsim_fuzz_run(const uint8_t *bytes, size_t size, void (*set_mark)(uint32_t), uint32_t mark_count);
size_t stashsim_fuzz_mutate(uint8_t *bytes, size_t size, size_t capacity, const uint8_t *other,
                            size_t other_size, uint64_t seed);

enum {
    MARK_COUNT = 1 << 14
};

// The marks are counters of the engine's, beside those of the branches.
#ifdef __AFL_COMPILER
void __afl_coverage_interesting(uint8_t value, uint32_t place);
void __sanitizer_cov_trace_pc_guard_init(uint32_t *first, uint32_t *end);

static uint32_t places[MARK_COUNT];

// In a direct call, AFL++'s compiler would put a place of its own for ours.
static void (*const volatile set_counter)(uint8_t, uint32_t) = __afl_coverage_interesting;

static void set_mark(uint32_t mark) {
    set_counter(1, places[mark]);
}

__attribute__((constructor)) static void reserve_marks(void) {
    __sanitizer_cov_trace_pc_guard_init(places, places + MARK_COUNT);
}
#else
__attribute__((section("__libfuzzer_extra_counters"), aligned(64), used)) static uint8_t marks[MARK_COUNT];

static void set_mark(uint32_t mark) {
    marks[mark] = 1;
}

// Ahead of the user's flags, which therefore win.
static void add_defaults(int *argc, char ***argv) {
    static char *const defaults[] = {"-use_counters=0", "-entropic=0", "-mutate_depth=1", "-timeout=30"};
    static char **words;
    size_t added = sizeof defaults / sizeof *defaults;
    words = calloc((size_t)*argc + added + 1, sizeof *words);
    if (words != NULL) {
        words[0] = **argv;
        memcpy(words + 1, defaults, sizeof defaults);
        memcpy(words + 1 + added, *argv + 1, (size_t)*argc * sizeof *words);
        *argc += (int)added;
        *argv = words;
    }
}
#endif

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static wordexp_t words = {.we_offs = 1};
    const char *flags = getenv("STASHSIM_FLAGS");
    if (wordexp(flags != NULL ? flags : "", &words, WRDE_DOOFFS | WRDE_NOCMD) != 0) {
        (void)fputs("stashsim: STASHSIM_FLAGS must be plain words, quoted as for a shell\n", stderr);
        exit(2);
    }
    words.we_wordv[0] = **argv;
#ifdef STASHSIM_WITHOUT_GAME // for stashsim's own fuzzer, and no part of the interface
    stashsim_fuzz_start((int)words.we_wordc + 1, words.we_wordv, NULL);
#else
    stashsim_fuzz_start((int)words.we_wordc + 1, words.we_wordv, stashsim_game_entry);
#endif
#ifdef __AFL_COMPILER
    (void)argc;
#else
    add_defaults(argc, argv);
#endif
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    stashsim_fuzz_run(bytes, size, set_mark, MARK_COUNT);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    return stashsim_fuzz_mutate(bytes, size, capacity, NULL, 0, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t capacity, unsigned seed) {
    size_t size = first_size < capacity ? first_size : capacity;
    memcpy(out, first, size);
    return stashsim_fuzz_mutate(out, size, capacity, second, second_size, seed);
}
