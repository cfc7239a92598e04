// The shrinker keeps a failure and sheds the rest, whether the failure is a check, a crash or a hang.
#include "core/harness/defects.h"
#include "sim/engine/isolated_run.h"
#include "sim/language/language.h"
#include "sim/os/system.h"
#include "sim/search/generator/generator.h"
#include "sim/search/shrinker/edits.h"
#include "sim/search/shrinker/shrinker.h"
#include "sim/tests/run_fixture.h"

typedef struct rig {
    runner *pattern;
    shrink_options options;
    scenario failing, best;
    failure found, how;
    shrink_ending ending;
    text printed;
    uint32_t improvements, last_length;
} rig;

static void use_target(rig *self, runner *run) {
    runner_destroy(self->pattern);
    self->options.like = self->pattern = run;
}

static int set_up(void **state) {
    *state = must_calloc(1, sizeof(rig));
    use_target(*state, libstash_runner());
    return 0;
}

static int tear_down(void **state) {
    rig *self = *state;
    memset(stash_planted, 0, sizeof stash_planted);
    scenario_free(&self->best);
    scenario_free(&self->failing);
    text_free(&self->printed);
    runner_destroy(self->pattern);
    free(self);
    return 0;
}

static failure run_isolated(const rig *self, scenario *out, const char *source) {
    text error = {0};
    if (!scenario_parse(out, "test.scn", source, strlen(source), &error)) {
        fail_msg("%s\n%s", text_string(&error), source);
    }
    runner *run = runner_create_like(self->options.like);
    run_result result;
    uint32_t hang_ms = self->options.hang_ms > 0 ? self->options.hang_ms : 100;
    isolated_run(&(isolated_job){.run = run, .world = out, .hang_ms = hang_ms}, &result);
    runner_destroy(run);
    return result.failure;
}

// Also checks that the printed result fails alike.
static const char *shrink_and_print(rig *self) {
    assert_true(self->found.failed);
    self->how = self->found;
    self->ending = shrink(&self->failing, &self->options, &self->best, &self->how);
    assert_true(same_signature(&self->how, &self->found));
    text_clear(&self->printed);
    scenario_print(&self->printed, &self->best);
    scenario parsed = {0};
    failure again = run_isolated(self, &parsed, text_string(&self->printed));
    assert_true(same_signature(&again, &self->found));
    scenario_free(&parsed);
    return text_string(&self->printed);
}

static const char *shrink_text(rig *self, const char *source) {
    self->found = run_isolated(self, &self->failing, source);
    return shrink_and_print(self);
}

// The generator is returned, since the failing scenario borrows its names.
static generator *find_failure(rig *self, stash_defect defect, uint64_t seed) {
    stash_planted[defect] = true;
    generator *source = generator_create(&(generator_options){.target = &libstash_target});
    runner *run = runner_create(&libstash_target, all_oracles);
    run_result result = {0};
    for (uint64_t last = seed + 5000; seed < last && !result.failure.failed; seed++) {
        runner_run(run, generator_start_seed(source, seed), generator_steps(source),
                   &(run_options){.transcript = &self->failing}, &result);
    }
    runner_destroy(run);
    self->found = result.failure;
    return source;
}

static void a_seed_becomes_a_few_plain_lines(void **state) {
    rig *self = *state;
    for (uint64_t first = 0; first < 30000; first += 10000) {
        generator *source = find_failure(self, DEFECT_MERGE_KEEPS_REST, first);
        const char *printed = shrink_and_print(self);
        assert_in_range(self->best.steps.count, 2, 4);
        assert_int_equal(self->best.items.count - 1, 1);
        assert_in_range(self->best.items.at[1].max_stack, 2, 4);
        assert_null(strstr(printed, "item1"));
        assert_int_equal(strstr(printed, "\nset ") != NULL, self->how.oracle == ORACLE_PREDICTION);
        assert_non_null(strstr(self->best.comment, self->how.message));
        generator_destroy(source);
    }
}

static void the_result_is_the_same_every_time(void **state) {
    rig *self = *state;
    generator *source = find_failure(self, DEFECT_LOST_REMOVAL, 1);
    char *first = strdup(shrink_and_print(self));
    assert_string_equal(shrink_and_print(self), first);
    free(first);
    generator_destroy(source);
}

static void random_loss_becomes_an_explicit_fault(void **state) {
    rig *self = *state;
    stash_planted[DEFECT_LOST_REMOVAL] = true;
    text source = {0};
    text_put(&source, "stashsim 1\nitem ore\nplayer zoe\ninventory cart slots=20 owner=zoe\n"
                      "server add cart ore 20\nsettle\nnet loss=40%\n");
    for (int id = 1; id <= 20; id++) {
        text_printf(&source, "server remove cart:%d\ntick 3\n", id);
    }
    const char *printed = shrink_text(self, text_string(&source));
    assert_null(strstr(printed, "loss="));
    assert_non_null(strstr(printed, "net zoe lose down"));
    assert_non_null(strstr(printed, "server add cart ore"));
    assert_in_range(self->best.steps.count, 3, 6);
    text_free(&source);
}

static const char roundabout[] =
    "stashsim 1\nset gifts=on tick_rate=20\nitem junk\nitem ore stack=50 weight=2.5\nplayer yan\nplayer zoe\n"
    "inventory a grid=3x3 owner=yan\ninventory b grid=3x3 owner=zoe\ninventory c grid=3x3 access=anyone\n"
    "server add a junk 2\nserver add a ore 40\nsettle\nyan transfer a@2,0 c -> success\nsettle\n"
    "zoe transfer c@0,0 b 2,2\nsettle\nexpect b count ore 40\nzoe remove b@2,2 count=-17\n";

static void hops_and_bystanders_go_and_chosen_names_stay(void **state) {
    rig *self = *state;
    stash_planted[DEFECT_NEGATIVE_COUNT] = true;
    const char *printed = shrink_text(self, roundabout);
    assert_int_equal(self->best.steps.count, 2);
    assert_int_equal(self->best.players.count - 1, 0);
    assert_int_equal(self->best.inventories.count - 1, 1);
    assert_non_null(strstr(printed, "\nitem ore\n"));
    assert_non_null(strstr(printed, "count=-1\n"));
}

static void containers_recipes_and_hands_that_play_no_part_go(void **state) {
    rig *self = *state;
    stash_planted[DEFECT_NEGATIVE_COUNT] = true;
    const char *printed = shrink_text(
        self, "stashsim 1\nset max_nesting=4 dead_may_act=off\npreset small slots=2\n"
              "item ore stack=9\nitem bar\nitem sack holds=small lootable\nrecipe smelt takes=ore:2 "
              "gives=bar:1 time=3t\n"
              "player zoe\ninventory cart slots=2 owner=zoe\ninventory hand slots=1 owner=zoe returns=cart\n"
              "inventory chest slots=1 access=open users=1\nserver add chest sack 1 name=outer\nserver add "
              "outer sack 1 name=inner\n"
              "server add inner ore 9\nzoe open chest\nsettle\nzoe make inner smelt\nwait 1s\nzoe remove "
              "in(in(chest@0,0)@0,0)@0,0 count=-3\n");
    assert_int_equal(self->best.steps.count, 2);
    assert_int_equal(self->best.inventories.count - 1, 1);
    assert_int_equal(self->best.items.count - 1, 1);
    assert_int_equal(self->best.recipes.count - 1 + self->best.presets.count, 0);
    assert_null(strstr(printed, "\nset "));
    assert_null(strstr(printed, "access="));
}

static void note_improvement(void *user, const scenario *best, const failure *how) {
    rig *self = user;
    assert_true(same_signature(how, &self->found));
    self->improvements++;
    self->last_length = best->steps.count;
}

static bool once_improved(void *user) {
    return ((const rig *)user)->improvements > 0;
}

static void stopping_leaves_the_best_so_far(void **state) {
    rig *self = *state;
    stash_planted[DEFECT_NEGATIVE_COUNT] = true;
    self->options = (shrink_options){
        .like = self->pattern, .should_stop = once_improved, .improved = note_improvement, .user = self};
    (void)shrink_text(self, roundabout);
    assert_int_equal(self->ending, SHRINK_STOPPED);
    assert_int_equal(self->improvements, 1);
    assert_int_equal(self->best.steps.count, self->last_length);
    assert_in_range(self->best.steps.count, 3, self->failing.steps.count - 1);
}

// The steps are few, and the work is in the keep-alives of the wait.
static void traffic_counts_against_the_budget(void **state) {
    rig *self = *state;
    const char *quiet = "stashsim 1\nitem ore\nplayer zoe\ninventory cart slots=2 owner=zoe\n"
                        "server add cart ore 1\ntick 1\nserver remove cart@0,0 count=-17\n";
    stash_planted[DEFECT_NEGATIVE_COUNT] = true;
    self->options.budget = 10000000;
    (void)shrink_text(self, quiet);
    assert_int_equal(self->ending, SHRINK_FINISHED);

    text busy = {0};
    const char *wait = strstr(quiet, "tick 1") + strlen("tick 1");
    text_printf(&busy, "%.*s000000%s", (int)(wait - quiet), quiet, wait);
    char *first = strdup(shrink_text(self, text_string(&busy)));
    assert_int_equal(self->ending, SHRINK_OUT_OF_BUDGET);
    assert_string_equal(shrink_and_print(self), first);
    free(first);
    text_free(&busy);
}

static void idle_ticks_cost_nothing(void **state) {
    rig *self = *state;
    stash_planted[DEFECT_NEGATIVE_COUNT] = true;
    (void)shrink_text(self, "stashsim 1\nitem ore\ninventory cart slots=2\nserver add cart ore 1\n"
                            "tick 999999999\nserver remove cart@0,0 count=-17\n");
    assert_int_equal(self->ending, SHRINK_FINISHED);
    assert_int_equal(self->best.steps.count, 2);
}

static void a_failure_that_does_not_repeat_is_left_whole(void **state) {
    rig *self = *state;
    stash_planted[DEFECT_NEGATIVE_COUNT] = true;
    self->how = run_isolated(self, &self->failing, roundabout);
    memset(stash_planted, 0, sizeof stash_planted);
    assert_int_equal(shrink(&self->failing, &self->options, &self->best, &self->how), SHRINK_NOT_REPEATED);
    assert_int_equal(self->best.steps.count, self->failing.steps.count);
}

// A game that refuses every add, and breaks at those with certain counts.
static volatile bool hangs;
static int *volatile nowhere;
static uint64_t fragile_now;

static __attribute__((noinline)) void break_at_seven(void) {
    while (hangs) {
    }
    *nowhere = 7;
}

static __attribute__((noinline)) void break_at_three(void) {
    *nowhere = 3;
}

static __attribute__((noinline)) void break_when_late(void) {
    *nowhere = 4;
}

static void *fragile_create(const stashsim_world *world, stashsim_host *host) {
    (void)world;
    fragile_now = 0;
    return host;
}

static void fragile_destroy(void *self) {
    (void)self;
}

static stashsim_outcome fragile_submit(void *self, const stashsim_command *command) {
    (void)self;
    if (command->count >= 7) {
        break_at_seven();
    } else if (command->count == 3) {
        break_at_three();
    } else if (command->count == 4 && fragile_now >= 400) {
        break_when_late();
    } else if (command->count == 5) {
        uint64_t began_us = cpu_time_us();
        while (cpu_time_us() - began_us < 400000) { // slow, but no hang
        }
    }
    return (stashsim_outcome){.result = STASHSIM_NO_SPACE};
}

static void fragile_tick(void *self, uint16_t endpoint, uint64_t now) {
    (void)self, (void)endpoint;
    fragile_now = now;
}

static void fragile_deliver(void *self, uint16_t player, bool to_server, const uint8_t *bytes, size_t size,
                            uint64_t now) {
    (void)self, (void)player, (void)to_server, (void)bytes, (void)size, (void)now;
}

static void fragile_observe(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view) {
    (void)self, (void)endpoint, (void)holder;
    *view = (stashsim_view){.present = true, .width = 1, .height = 1};
}

static const stashsim_target fragile = {.version = STASHSIM_INTERFACE_VERSION,
                                        .name = "fragile",
                                        .verbs = STASHSIM_VERB_BIT(STASHSIM_ADD),
                                        .create = fragile_create,
                                        .destroy = fragile_destroy,
                                        .submit = fragile_submit,
                                        .tick = fragile_tick,
                                        .deliver = fragile_deliver,
                                        .observe = fragile_observe};

static const char breaking[] =
    "stashsim 1\nitem ore\ninventory cart grid=1x1\nserver add cart ore 1\ntick 4\n"
    "server add cart ore 2\nserver add cart ore 10\nserver add cart ore 1\n";

static void a_crash_is_not_traded_for_another(void **state) {
    rig *self = *state;
    use_target(self, library_runner(&fragile));
    hangs = false;
    (void)shrink_text(self, breaking);
    assert_int_equal(self->how.oracle, ORACLE_CRASH);
    assert_int_equal(self->best.steps.count, 1);
    assert_int_equal(self->best.steps.at[0].command.count, 7);
}

static void settles_that_only_pass_time_become_one_wait(void **state) {
    rig *self = *state;
    use_target(self, library_runner(&fragile));
    text source = {0};
    text_put(&source, "stashsim 1\nitem ore\ninventory cart grid=1x1\n");
    for (int i = 0; i < 10; i++) {
        text_put(&source, "settle\n");
    }
    text_put(&source, "server add cart ore 4\n");
    hangs = false;
    (void)shrink_text(self, text_string(&source));
    assert_int_equal(self->best.steps.count, 2);
    assert_int_equal(self->best.steps.at[0].kind, STEP_TICK);
    text_free(&source);
}

static void a_slow_step_does_not_prevent_shrinking(void **state) {
    rig *self = *state;
    use_target(self, library_runner(&fragile));
    self->options.hang_ms = DEFAULT_HANG_MS;
    hangs = false;
    (void)shrink_text(self, "stashsim 1\nitem ore\ninventory cart grid=1x1\nserver add cart ore 5\n"
                            "server add cart ore 7\n");
    assert_int_equal(self->best.steps.count, 1);
}

static void a_hang_shrinks(void **state) {
    rig *self = *state;
    use_target(self, library_runner(&fragile));
    hangs = true;
    (void)shrink_text(self, "stashsim 1\nitem ore\ninventory cart grid=1x1\ntick 2\nserver add cart ore 7\n");
    assert_int_equal(self->how.oracle, ORACLE_HANG);
    assert_int_equal(self->best.steps.count, 1);
}

static void a_games_own_trait_is_not_folded_into_a_declaration(void **state) {
    scenario *world = &((rig *)*state)->failing;
    for (int is_games = 0; is_games <= 1; is_games++) {
        parse_or_fail(world, "inventory cart slots=1\ninventory box slots=1\nserver trait cart mark=1\n");
        world->steps.at[0].command.trait = is_games ? TRAIT_FIRST_GAME : TRAIT_MARK;
        assert_int_equal(fold_into_world.change(&(edit){.world = world}, 0), !is_games);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_seed_becomes_a_few_plain_lines),
        TEST(the_result_is_the_same_every_time),
        TEST(random_loss_becomes_an_explicit_fault),
        TEST(hops_and_bystanders_go_and_chosen_names_stay),
        TEST(containers_recipes_and_hands_that_play_no_part_go),
        TEST(stopping_leaves_the_best_so_far),
        TEST(traffic_counts_against_the_budget),
        TEST(idle_ticks_cost_nothing),
        TEST(a_failure_that_does_not_repeat_is_left_whole),
        TEST(a_crash_is_not_traded_for_another),
        TEST(settles_that_only_pass_time_become_one_wait),
        TEST(a_slow_step_does_not_prevent_shrinking),
        TEST(a_hang_shrinks),
        TEST(a_games_own_trait_is_not_folded_into_a_declaration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
