// Watchers and the catalogue's callbacks, and what they may do to the world that calls them.
#include "core/tests/fixture.h"

static char heard[256];

static void say(const char *word) {
    size_t length = strlen(heard);
    assert_true(length + strlen(word) < sizeof heard);
    memcpy(heard + length, word, strlen(word) + 1);
}

static void assert_heard(const char *expected) {
    assert_string_equal(heard, expected);
    heard[0] = '\0';
}

static void say_name(void *user, stash_world *world, const stash_event *event) {
    (void)world, (void)event;
    say(user);
}

static bool refuse(void *user, stash_world *world, const stash_question *question) {
    (void)world, (void)question;
    say(user);
    return false;
}

static char first[] = "1";
static char second[] = "2";
static char third[] = "3";

enum {
    ADDED = STASH_BIT(STASH_EVENT_ADDED)
};

TEST(an_inventory_is_heard_before_the_world_until_unwatched) {
    game play;
    stash_world *world = game_open(&play);
    stash_inventory bag = make_grid(world, 9, 1);
    watch_events(world, 0, ADDED, say_name, third);
    watch_events(world, bag, ADDED, say_name, first);
    watch_events(world, bag, ADDED, say_name, second);
    watch_events(world, bag, ADDED, say_name, first);
    give(world, bag, LAMP, 1);
    assert_heard("1213");
    give(world, make_grid(world, 1, 1), LAMP, 1);
    assert_heard("3");
    stash_unwatch(world, bag, first);
    stash_unwatch(world, 0, second);
    stash_unwatch(world, 77, third);
    give(world, bag, LAMP, 1);
    assert_heard("23");
    assert_ok(RUN(world, STASH_DESTROY, .inventory = bag).result);
    give(world, make_grid(world, 1, 1), LAMP, 1);
    assert_heard("3");
    game_close(&play);
}

TEST(a_watch_on_an_item_meets_no_other) {
    game play;
    stash_world *world = game_open(&play);
    stash_inventory bag = make_grid(world, 9, 1);
    stash_watch_def def = {sizeof def, .item = POTION, .events = UINT32_MAX, .listen = say_name,
                           .user = first};
    assert_ok(stash_watch(world, &def));
    def = (stash_watch_def){sizeof def, .item = LAMP, .checks = UINT32_MAX, .allow = refuse, .user = second};
    assert_ok(stash_watch(world, &def));
    assert_ok(RUN(world, STASH_USE, .player = 1, .inventory = bag, .stack = give(world, bag, GEM, 1)).result);
    assert_heard("");
    give(world, bag, POTION, 1);
    assert_heard("11");
    assert_result(RUN(world, STASH_ADD, .inventory = bag, .item = LAMP, .count = 1).result,
                  STASH_REJECTED_BY_DEFINITION);
    assert_heard("2");
    game_close(&play);
}

TEST(a_watch_needs_its_callbacks_and_its_inventory) {
    game play;
    stash_world *world = game_open(&play);
    stash_watch_def def = stash_default_watch_def();
    def.events = ADDED;
    assert_result(stash_watch(world, &def), STASH_INVALID_DEFINITION);
    def = (stash_watch_def){sizeof def, .checks = 1};
    assert_result(stash_watch(world, &def), STASH_INVALID_DEFINITION);
    def = (stash_watch_def){sizeof def, .inventory = 5};
    assert_result(stash_watch(world, &def), STASH_INVALID_TARGET);
    game_close(&play);
}

static void rewatch(void *user, stash_world *world, const stash_event *event) {
    say(user);
    stash_unwatch(world, event->inventory, user);
    stash_unwatch(world, event->inventory, second);
    watch_events(world, event->inventory, STASH_BIT(STASH_EVENT_USED), rewatch, user);
}

TEST(watches_may_come_and_go_in_a_listener_without_piling_up) {
    game play;
    stash_world *world = game_open(&play);
    stash_inventory bag = make_grid(world, 1, 1);
    give(world, bag, GEM, 1);
    watch_events(world, bag, STASH_BIT(STASH_EVENT_USED), rewatch, first);
    watch_events(world, bag, STASH_BIT(STASH_EVENT_USED), say_name, second);
    play.memory.requests = 0;
    for (int i = 0; i < 100; i++) {
        assert_ok(RUN(world, STASH_USE, .inventory = bag, .stack = 1).result);
        assert_heard("1");
    }
    assert_int_equal(play.memory.requests, 0);
    game_close(&play);
}

static bool grow_everything(void *user, stash_world *world, const stash_question *question) {
    for (int i = 0; i < 100; i++) {
        make_grid(world, 1, 1);
        watch_checks(world, question->inventory, STASH_BIT(STASH_CHECK_DROP), refuse, user);
    }
    stash_tick(world, 1000000);
    assert_ok(RUN(world, STASH_REMOVE, .inventory = question->inventory, .stack = 1, .dry = true).result);
    (void)whole_digest(world);
    return true;
}

TEST(a_hook_may_watch_create_save_and_ask_but_not_tick) {
    game play;
    stash_world *world = game_open(&play);
    stash_inventory bag = make_grid(world, 3, 1);
    assert_ok(RUN(world, STASH_DROP, .inventory = bag, .stack = give(world, bag, GEM, 5), .count = 1).result);
    watch_checks(world, bag, STASH_BIT(STASH_CHECK_ACCEPT), grow_everything, first);
    give(world, bag, GEM, 20);
    assert_int_equal(count_everywhere(world, GEM), 25);
    assert_heard("");
    game_close(&play);
}

static bool land_on_the_floor(void *user, stash_world *world, const stash_question *question) {
    (void)user, (void)world;
    question->landing->y = INT32_MIN;
    return question->item == GEM;
}

TEST(a_hook_moves_or_refuses_the_landing) {
    game play;
    stash_world *world = game_open(&play);
    stash_inventory bag = make_grid(world, 2, 1);
    stash_stack pickup;
    watch_checks(world, 0, STASH_BIT(STASH_CHECK_LANDING), land_on_the_floor, NULL);
    assert_result(RUN(world, STASH_DROP, .inventory = bag, .stack = give(world, bag, LAMP, 1)).result,
                  STASH_SPAWN_FAILED);
    assert_ok(RUN(world, STASH_DROP, .inventory = bag, .stack = give(world, bag, GEM, 1)).result);
    assert_true(stash_next_pickup(world, 0, &pickup));
    assert_true(pickup.at.x == 120 && pickup.at.y == -STASH_MAX_COORDINATE);
    game_close(&play);
}

static bool needs_an_empty_bag(void *user, const stash_view *view, const stash_stack *units) {
    (void)user, (void)units;
    stash_stack any;
    bool empty = !stash_next_stack(view, 0, &any);
    assert_int_equal(stash_summarize(view).stack_count == 0, empty);
    assert_int_equal(stash_stack_at(view, (stash_point){0, 0}, &any), !empty);
    assert_int_equal(stash_count_item(view, GEM, true), !empty);
    return empty;
}

static void make_potions_fussy(stash_item item, stash_item_def *def) {
    def->fits = item == POTION ? needs_an_empty_bag : NULL;
}

TEST(an_items_rule_sees_a_swap_without_the_departing_stack) {
    game play;
    game_prepare(&play, make_potions_fussy);
    stash_world *world = game_start(&play);
    stash_inventory bag = make_grid(world, 2, 1);
    stash_inventory chest = make_grid(world, 2, 1);
    give(world, bag, POTION, 1);
    give(world, chest, GEM, 1);
    stash_op op = OP(STASH_TRANSFER, .inventory = bag, .stack = 1, .target = chest);
    assert_result(stash_run(world, &op).result, STASH_REJECTED_BY_DEFINITION);
    op.placed = op.swap = true;
    assert_true(stash_run(world, &op).swapped);
    game_close(&play);
}

static int32_t takes_its_value(void *user, const stash_trait *trait, const stash_view *view,
                               const stash_stack *units, stash_result *reason) {
    (void)view, (void)units;
    *reason = *(stash_result *)user;
    return (int32_t)trait->value;
}

TEST(a_games_trait_gives_a_count_and_a_reason_within_bounds) {
    const struct {
        int64_t takes, added;
        stash_result says, result;
    } cases[] = {{3, 3, STASH_STACK_FULL, STASH_STACK_FULL},
                 {99, 5, STASH_STACK_FULL, STASH_SUCCESS},
                 {-4, 0, STASH_SUCCESS, STASH_REJECTED_BY_TRAIT},
                 {1, 1, STASH_SENT, STASH_REJECTED_BY_TRAIT}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        game play;
        stash_world *world = game_open(&play);
        stash_result says = cases[i].says;
        stash_trait_type_def type = {sizeof type, 40, .accepts = takes_its_value, .user = &says};
        stash_trait trait = {.type = 40, .value = cases[i].takes};
        stash_inventory bag = make_grid(world, 1, 1);
        assert_ok(stash_define_trait_type(play.catalog, &type));
        assert_ok(RUN(world, STASH_SET_TRAITS, .inventory = bag, .traits = &trait, .trait_count = 1).result);
        stash_outcome outcome = RUN(world, STASH_ADD, .inventory = bag, .item = GEM, .count = 5);
        assert_result(outcome.result, cases[i].result);
        assert_int_equal(count_in(world, bag, GEM), cases[i].added);
        game_close(&play);
    }
}

static void look_at_the_dead(void *user, stash_world *world, const stash_event *event) {
    stash_inventory holder;
    stash_stack entry;
    stash_trait trait;
    bool about_stack = event->stack.item != 0;
    assert_false(stash_runtime_entry(event->stack.runtime, &holder, &entry));
    assert_int_equal(stash_stack_trait(world, &event->stack, TRAIT_NOTE, &trait), about_stack);
    assert_int_equal(stash_next_trait(world, &event->stack, 0, &trait), about_stack);
    assert_true(!about_stack || *(uint8_t *)stash_runtime_state(event->stack.runtime) == 9);
    say(user);
}

TEST(a_snapshot_outlives_its_stack_and_its_inventory) {
    game play;
    stash_world *world = game_open(&play);
    stash_inventory bag = make_grid(world, 1, 1);
    stash_trait note = {.type = TRAIT_NOTE};
    assert_ok(
        RUN(world, STASH_ADD, .inventory = bag, .item = LAMP, .count = 1, .traits = &note, .trait_count = 1)
            .result);
    *lamp_state(world, bag, 1) = 9;
    watch_events(world, bag, UINT32_MAX, look_at_the_dead, first);
    assert_ok(RUN(world, STASH_DESTROY, .inventory = bag).result);
    assert_heard("111");
    game_close(&play);
}

static void say_and_unwatch(void *user, stash_world *world, const stash_event *event) {
    say(user);
    stash_unwatch(world, event->inventory, user);
}

TEST(a_watch_can_end_amid_the_last_events_of_its_inventory) {
    game play;
    stash_world *world = game_open(&play);
    stash_inventory bag = make_grid(world, 2, 1);
    give(world, bag, LAMP, 2);
    watch_events(world, bag, UINT32_MAX, say_and_unwatch, first);
    watch_events(world, bag, STASH_BIT(STASH_EVENT_DESTROYED), say_name, second);
    assert_ok(RUN(world, STASH_DESTROY, .inventory = bag).result);
    assert_heard("12");
    game_close(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inventory_is_heard_before_the_world_until_unwatched),
        cmocka_unit_test(a_watch_on_an_item_meets_no_other),
        cmocka_unit_test(a_watch_needs_its_callbacks_and_its_inventory),
        cmocka_unit_test(watches_may_come_and_go_in_a_listener_without_piling_up),
        cmocka_unit_test(a_hook_may_watch_create_save_and_ask_but_not_tick),
        cmocka_unit_test(a_hook_moves_or_refuses_the_landing),
        cmocka_unit_test(an_items_rule_sees_a_swap_without_the_departing_stack),
        cmocka_unit_test(a_games_trait_gives_a_count_and_a_reason_within_bounds),
        cmocka_unit_test(a_snapshot_outlives_its_stack_and_its_inventory),
        cmocka_unit_test(a_watch_can_end_amid_the_last_events_of_its_inventory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
