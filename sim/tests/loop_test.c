// The loop over libstash: time, expectations, transcripts and skipping.
#include "sim/engine/tracer.h"
#include "sim/language/language.h"
#include "sim/search/generator/generator.h"
#include "sim/tests/run_fixture.h"

// Six lines, with the first.
#define WORLD                                     \
    "item coin stack=100\nplayer p1\nplayer p2\n" \
    "inventory bag slots=3 owner=p1\ninventory chest slots=3 access=anyone\n"

enum {
    SEEDS = 300
};

static run_result run(const char *source) {
    return run_text(libstash_runner(), source, NULL);
}

static void a_request_runs_in_one_tick_and_shows_in_two(void **state) {
    (void)state;
    assert_passes(run(WORLD
                      "server add bag coin 5\nsettle\np1 remove bag@0,0 count=2\nexpect bag count coin 5\n"
                      "tick 1\nexpect bag count coin 3\nexpect p1 sees bag count coin 5\n"
                      "tick 1\nexpect p1 sees bag count coin 3\n"));
}

static void a_stalled_endpoint_gets_its_backlog_afterwards(void **state) {
    (void)state;
    assert_passes(run(WORLD "server add bag coin 5\nsettle\nserver stall 10\np2 stall 20\np1 remove bag@0,0\n"
                            "tick 10\nexpect bag count coin 5\ntick 1\nexpect bag empty\n"
                            "tick 9\nexpect p1 sees bag empty\nexpect p2 sees bag count coin 5\n"
                            "tick 1\nexpect p2 sees bag empty\nexpect reached backlog-after-server-stall\n"));
}

static void a_wrong_expectation_gives_its_line_and_both_values(void **state) {
    (void)state;
    static const struct {
        const char *source, *signature, *message;
    } cases[] = {
        {WORLD "server add bag coin 5\nexpect bag count coin 6\n", "expectation/expect",
         "expected bag count coin 6, found 5"},
        {WORLD "server add bag coin 5\nexpect p1 sees bag@0,0 coin 5\n", "expectation/expect",
         "found no stack"},
        {WORLD "settle\nexpect bag owner p2\n", "expectation/expect", "found p1"},
        {WORLD "settle\nserver add bag coin 500 -> no_space added=200\n", "expectation/result",
         "expected no_space added=200, found no_space added=300"},
        {WORLD "settle\np2 remove bag:1 -> success\ntick 5\n", "expectation/result",
         "expected success, found not_allowed"},
        {WORLD "settle\np1 open chest -> success\np1 connect\n", "expectation/never-handled",
         "never handled"},
        {WORLD "p1 disconnect\np1 open chest -> success\n", "expectation/never-handled", "never handled"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        run_result result = run(cases[i].source);
        assert_fails_as(result, cases[i].signature, cases[i].message);
        assert_int_equal(result.failure.line, 8);
    }
}

static void many_refused_steps_are_counted_and_bury_no_other_warning(void **state) {
    (void)state;
    text source = {0};
    text warnings = {0};
    text_put(&source, WORLD "settle\nnet p1 lose down about=bag\n");
    for (int i = 0; i < 25; i++) {
        text_put(&source, "server remove chest:99\n");
    }
    text_put(&source, "settle\n");
    assert_passes(run_text(libstash_runner(), text_string(&source), &(run_options){.warnings = &warnings}));
    assert_non_null(strstr(text_string(&warnings), "test.scn:18: this step gave"));
    assert_null(strstr(text_string(&warnings), "test.scn:19:"));
    assert_non_null(strstr(text_string(&warnings), "test.scn:8: this `lose` never fired"));
    assert_non_null(strstr(text_string(&warnings), "test.scn: of 25 steps that are refused"));
    text_free(&source);
    text_free(&warnings);
}

static void a_fault_that_never_fires_is_a_warning(void **state) {
    (void)state;
    text warnings = {0};
    assert_passes(run_text(
        libstash_runner(),
        WORLD "settle\nnet p1 lose down about=bag\nnet p2 lose down\nserver add chest coin 1\nsettle\n",
        &(run_options){.warnings = &warnings}));
    assert_string_equal(text_string(&warnings),
                        "test.scn:8: this `lose` never fired: no packet matched it\n");
    text_free(&warnings);
}

static void show_draws_the_grid(void **state) {
    (void)state;
    text shown = {0};
    assert_passes(run_text(libstash_runner(),
                           "item axe size=2x1\ninventory box grid=3x2\nserver add box axe 1 at=1,1\nshow\n",
                           &(run_options){.shown = &shown}));
    assert_non_null(strstr(text_string(&shown), "    . . .\n    . a a\n    a: 1 axe at 1,1"));
    text_free(&shown);
}

static void show_spells_out_traits(void **state) {
    (void)state;
    text shown = {0};
    assert_passes(run_text(libstash_runner(),
                           "item axe tags=tool\ninventory box slots=2 require=tool max_weight=2.5\n"
                           "server add box axe 1\nserver trait box@0,0 mark=7\nshow\n",
                           &(run_options){.shown = &shown}));
    assert_non_null(strstr(text_string(&shown), "owner none, max_weight=2.5, filter require=tool\n"));
    assert_non_null(strstr(text_string(&shown), "(id 1, key 1), mark=7\n"));
    text_free(&shown);
}

static uint32_t visits;

static void count_visit(tracer *self, runner *during, const changed_view *views, uint32_t count) {
    (void)self, (void)during, (void)views, (void)count;
    visits++;
}

static void idle_time_is_skipped_and_until_stops_it(void **state) {
    (void)state;
    tracer counter = {.changes = count_visit};
    run_result result = run_text(libstash_runner(), WORLD "wait 1000s\nexpect p1 connected\n",
                                 &(run_options){.tracer = &counter});
    assert_passes(result);
    assert_true(result.ticks > 30000);
    assert_in_range(visits, 200, 2000);
    assert_int_equal(
        run_text(libstash_runner(), WORLD "wait 1000s\n", &(run_options){.until_tick = 77}).ticks, 77);
}

static void a_reference_follows_its_maker(void **state) {
    (void)state;
    scenario world = {0};
    scenario transcript = {0};
    parse_or_fail(
        &world,
        WORLD "server add bag coin 100\nserver add bag coin 7\nserver remove bag@1,0 -> success added=7\n");
    assert_passes(run_scenario(libstash_runner(), &world, &(run_options){.transcript = &transcript}));
    ARRAY_REMOVE(transcript.steps, 0);
    assert_passes(run_scenario(libstash_runner(), &transcript, NULL));
    transcript.steps.at[1].stack.made_by = 0;
    assert_fails_as(run_scenario(libstash_runner(), &transcript, NULL), "expectation/result", "invalid_item");
    scenario_free(&transcript);
    scenario_free(&world);
}

static uint64_t digest_of(runner *reused, const scenario *world, step_source *more, run_options options) {
    run_result result;
    runner_run(reused, world, more, &options, &result);
    assert_passes(result);
    return result.digest;
}

static uint64_t digest_of_seed(runner *reused, generator *random, uint64_t seed, run_options options) {
    const scenario *world = generator_start_seed(random, seed);
    return digest_of(reused, world, generator_steps(random), options);
}

static void transcripts_repeat_their_runs(void **state) {
    (void)state;
    runner *reused = libstash_runner();
    generator *random = generator_create(&(generator_options){.target = &libstash_target});
    scenario transcript = {0};
    scenario parsed = {0};
    text printed = {0};
    text error = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t digest = digest_of_seed(reused, random, seed, (run_options){0});
        run_options recording = {.transcript = &transcript, .explicit_faults = seed % 2 == 0};
        assert_int_equal(digest_of_seed(reused, random, seed, recording), digest);
        assert_int_equal(
            digest_of(reused, &transcript, NULL, (run_options){.seed_offset = recording.explicit_faults}),
            digest);
        text_clear(&printed);
        scenario_print(&printed, &transcript);
        assert_true(scenario_parse(&parsed, "printed", printed.bytes, printed.length, &error));
        assert_int_equal(digest_of(reused, &parsed, NULL, (run_options){0}), digest);
    }
    text_free(&printed);
    scenario_free(&parsed);
    scenario_free(&transcript);
    generator_destroy(random);
    runner_destroy(reused);
}

static void skipping_and_tracing_leave_the_digest_alone(void **state) {
    (void)state;
    runner *reused = libstash_runner();
    generator *random = generator_create(&(generator_options){.target = &libstash_target});
    tracer counter = {.changes = count_visit};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t digest = digest_of_seed(reused, random, seed, (run_options){0});
        assert_int_equal(
            digest_of_seed(reused, random, seed, (run_options){.every_tick = true, .tracer = &counter}),
            digest);
    }
    generator_destroy(random);
    runner_destroy(reused);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_runs_in_one_tick_and_shows_in_two),
        cmocka_unit_test(a_stalled_endpoint_gets_its_backlog_afterwards),
        cmocka_unit_test(a_wrong_expectation_gives_its_line_and_both_values),
        cmocka_unit_test(many_refused_steps_are_counted_and_bury_no_other_warning),
        cmocka_unit_test(a_fault_that_never_fires_is_a_warning),
        cmocka_unit_test(show_draws_the_grid),
        cmocka_unit_test(show_spells_out_traits),
        cmocka_unit_test(idle_time_is_skipped_and_until_stops_it),
        cmocka_unit_test(a_reference_follows_its_maker),
        cmocka_unit_test(transcripts_repeat_their_runs),
        cmocka_unit_test(skipping_and_tracing_leave_the_digest_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
