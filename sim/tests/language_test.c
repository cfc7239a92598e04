// What the scenario language accepts, how it prints, and what it says about mistakes.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "sim/language/file_limits.h"
#include "sim/language/language.h"

#define WORLD "stashsim 1\nitem coin stack=9\nplayer p1\ninventory bag slots=2\n"
#define POUCH "item pouch holds=small\npreset small slots=1\n"

static scenario parsed;
static text output;

// The scenario as it prints, or the error.
static const char *read_bytes(const char *bytes, size_t size) {
    text_clear(&output);
    if (scenario_parse(&parsed, "f", bytes, size, &output)) {
        scenario_print(&output, &parsed);
    }
    return text_string(&output);
}

static const char *read_text(const char *source) {
    return read_bytes(source, strlen(source));
}

static const char *read_line(const char *line) {
    char source[400];
    (void)snprintf(source, sizeof source, WORLD "%s", line);
    return read_text(source);
}

static void steps_print_as_a_person_would_write_them(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"tick 60", "wait 2s"},
        {"wait 500 ms", "tick 15"},
        {"wait 1ms", "tick 1"},
        {"wait 1.5", "tick 45"},
        {"wait 7t", "tick 7"},
        {"net perfect lag=0.1s jitter=100 loss=5%", "net bad"},
        {"net p1 average dup=0.25%", "net p1 average dup=0.25%"},
        {"net p1 lose up 1", "net p1 lose up"},
        {"net p1 cut", "net p1 cut"},
        {"p1 drop bag@0,0 count=0", "p1 drop bag@0,0"},
        {"SERVER Add bag coin 5 At = 1, 0->No_Space COUNT=2;",
         "server add bag coin 5 at=1,0 -> no_space added=2"},
        {"p1 use bag:1 -> success as=p1", "p1 use bag:1 as=p1 -> success"},
        {"server change bag coin=2 coin=-1", "server change bag coin=+2 coin=-1"},
        {"server flags bag:1 0xFF", "server flags bag:1 255"},
        {"p1 transfer IN( in(\"bag\" @ 0,1 ):2)@0,0 in(ground:3) 1,0",
         "p1 transfer in(in(bag@0,1):2)@0,0 in(ground:3) 1,0"},
        {"expect p1 window in(bag:1)", "expect p1 window in(bag:1)"},
        {"expect in(bag:1) empty", "expect in(bag:1) empty"},
        {"server open bag FOR = p1", "server open bag for=p1"},
        {"expect ground empty", "expect ground pickups 0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char wanted[400];
        (void)snprintf(wanted, sizeof wanted, WORLD "\n%s\n", cases[i][1]);
        assert_string_equal(read_line(cases[i][0]), wanted);
    }
}

static void mistakes_name_place_cause_and_nearest_word(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"server add bag coni 1", "f:5:16: undeclared item 'coni'; did you mean 'coin'?"},
        {"p1 trasnfer bag@0,0 bag", "f:5:4: unknown verb 'trasnfer'; did you mean 'transfer'?"},
        {"setle", "f:5:1: unknown statement or player 'setle'; did you mean 'settle'?"},
        {"P1 use bag:1", "f:5:1: unknown statement or player 'P1'; did you mean 'p1'?"},
        {"p1 use bag:1 -> sucess", "f:5:17: unknown result 'sucess'; did you mean 'success'?"},
        {"p1 use bag:1 success", "f:5:14: expected '->' before the result, found 'success'"},
        {"p1 use chest:1", "f:5:8: undeclared inventory 'chest'; it can only be 'bag'"},
        {"p1 move bag@0,0", "f:5:16: expected X,Y, but the line ends"},
        {"p1 drop bag:1 at=1,1", "f:5:15: only the server may give 'at='"},
        {"server drop bag:1 at=1,1 throw=1,1", "f:5:26: 'throw=' can't go with 'at='"},
        {"server drop bag:1 count=1 count=2", "f:5:27: 'count=' is given twice"},
        {"p1 remove bag:1 count=2147483648",
         "f:5:23: expected a whole number from -2147483648 to 2147483647, found '2147483648'"},
        {"p1 restart", "f:5:4: only the server can 'restart'"},
        {"server close bag", "f:5:8: only a player can 'close'"},
        {"server open bag", "f:5:16: the server's 'open' needs for=PLAYER"},
        {"p1 open bag for=p1", "f:5:13: unknown option 'for'; it can only be 'as='"},
        {"p1 sort in(bag)", "f:5:12: undeclared inventory 'bag)'; did you mean 'bag'?"},
        {"p1 sort in(bag@0,0", "f:5:19: expected ')', but the line ends"},
        {"p1 sort in(ground@0,0)", "f:5:18: expected ':N' after 'ground', to name a pickup, found '@'"},
        {"p1 sort in(in(in(in(in(in(in(in(in(bag:1)",
         "f:5:9: in(STACK) is nested deeper than the limit of 8"},
        {"server add bag coin 1 name=a", "f:5:28: name= is for a container, and 'coin' has no holds="},
        {POUCH "server add bag pouch 2 name=a", "f:7:29: name= is for one container, and this adds 2"},
        {POUCH "server add bag pouch 1 name=bag", "f:7:29: inventory 'bag' is already declared"},
        {POUCH "server add bag pouch 1 name=a\nserver add bag pouch 1 name=a",
         "f:8:29: line 7 has already given this name to a container"},
        {POUCH "hook added bag server add bag pouch 1 name=a",
         "f:7:44: a hook's add takes no name=; reach what it makes with in(STACK)"},
        {"containers a\nitem late", "f:6:1: 'containers', on line 5, must be the last declaration"},
        {"item a holds=b", "f:5:14: undeclared preset 'b'"},
        {"item a holds=b stack=2", "f:5:23: a container doesn't stack, so holds= can't go with stack=2"},
        {"item a lootable", "f:5:16: lootable needs a holds="},
        {"inventory box slots=1 users=2", "f:5:30: users= needs access=open"},
        {"set max_nesting=9", "f:5:17: expected a whole number from 1 to 8, found '9'"},
        {"recipe r takes=coin:1", "f:5:22: expected gives=ITEM:N, but the line ends"},
        {"recipe r takes=coin=1", "f:5:20: expected ':' and a count after the item, found '='"},
        {"recipe r takes=coin:1,coin:2", "f:5:23: 'coin' is listed twice"},
        {"p1 make bag r", "f:5:13: undeclared recipe 'r'"},
        {"server trait bag lent", "f:5:18: this is a trait of a stack, not of an inventory"},
        {"hook added bag veto", "f:5:16: 'added' comes after the change, so it can't veto"},
        {"hook added bag server restart",
         "f:5:23: a hook can't run 'restart', only move, transfer, remove, use, drop, pickup, add, layout, "
         "owner, drop_all, destroy, take, trait, trigger"},
        {"server add ground coin 1", "f:5:12: the ground is no inventory: items get there by `drop STACK`, "
                                     "and leave by `pickup ground:N INV`"},
        {"p1 pickup ground:1 bag 0,0",
         "f:5:24: 'pickup' takes no number here; it is written `pickup ground:N INV [dry]`"},
        {"p1 use bag:1 quickly", "f:5:14: unknown option 'quickly'; it may be 'dry' or 'as='"},
        {"net loss=5", "f:5:10: expected a percentage from 0% to 100% with at most 4 decimals, found '5'"},
        {"net avrage", "f:5:5: unknown profile 'avrage'; did you mean 'average'?"},
        {"settle\nitem late", "f:6:1: declarations come before steps, and the first step is on line 5"},
        {"settle; settle", "f:5:7: write one statement a line"},
        {"item coin", "f:5:6: item 'coin' is already declared"},
        {"item \"화살\" wieght=1", "f:5:11: unknown item option 'wieght'; did you mean 'weight='?"},
        {"item a weight=0,5", "f:5:16: write decimals with a point, as in 0.5"},
        {"item a incompatible=b\nsettle", "f:5:21: undeclared item 'b'; did you mean 'a'?"},
        {"item a cooldown=1s", "f:5:17: a cooldown needs a trigger other than mount in triggers="},
        {"inventory hand slots=1 returns=bag",
         "f:5:11: a hand needs an owner, the same as 'bag', which it returns to"},
        {"inventory hand slots=1 owner=p1 returns=hand", "f:5:11: a hand can't return to itself"},
        {"server disk failed late", "f:5:20: 'late' can't go with 'failed'"},
        {"server chance slip", "f:5:15: the game has no `chances`; is --game or --exec missing?"},
        {"item \"a", "f:5:6: this quote is never closed"},
        {"item \"a\x1B\"", "f:5:8: a control character is not allowed here"},
        {"item \xED\xA0\x80", "f:5:6: this is not valid UTF-8; save the file as UTF-8 or UTF-16"},
        {"player server", "f:5:8: 'server' is a keyword; to use it as a name, put it in double quotes"},
        {"preset a preset=a", "f:5:18: a preset can't be based on itself"},
        {"inventory box grid=300x300", "f:5:20: this layout has more than the limit of 65536 cells"},
        {"known privcy \"x\"", "f:5:7: unknown oracle 'privcy'; did you mean 'privacy'?"},
        {"tick 1000000000\ntick 1", "f:6:6: the scenario is longer than the limit of 1000000000 ticks"},
        {"server import bag hex=abc", "f:5:23: expected bytes, as two hex digits each, found 'abc'"},
        {"server import bag .", "f:5:19: .: not a regular file"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(read_line(cases[i][0]), cases[i][1]);
    }
}

static void the_version_comes_first(void **state) {
    (void)state;
    assert_string_equal(read_text(""), "f:1:1: the file has no statements; the first must be 'stashsim 1'");
    assert_string_equal(read_text("item a"),
                        "f:1:1: expected 'stashsim 1' as the first statement, found 'item'");
    assert_string_equal(read_text("# x\nstashsim 2"),
                        "f:2:10: this file has format 2, but this stashsim reads up to 1; get a newer one");
}

static void files_read_alike_however_they_were_saved(void **state) {
    (void)state;
    static const char untidy[] =
        "STASHSIM 1;\r\n\r\n\tItem\tcoin  Stack=9 # money\rplayer\xC2\xA0p1\r\ninventory \"bag\" slots=2";
    assert_string_equal(read_text(untidy), WORLD);
    assert_string_equal(read_text("\xEF\xBB\xBF" WORLD), WORLD);
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        char wide[2 * sizeof WORLD] = {0};
        wide[big_endian] = '\xFF';
        wide[1 - big_endian] = '\xFE';
        for (size_t i = 0; i < strlen(WORLD); i++) {
            wide[2 + 2 * i + big_endian] = WORLD[i];
        }
        assert_string_equal(read_bytes(wide, sizeof wide), WORLD);
        assert_string_equal(read_bytes(wide + 2, sizeof wide - 2), WORLD);
        assert_memory_equal(read_bytes(wide, sizeof wide - 1), "f:4:22: ", 8);
    }
}

static void durations_follow_the_final_tick_rate(void **state) {
    (void)state;
    read_line("item a triggers=tick cooldown=250ms\nset tick_rate=10");
    assert_int_equal(parsed.items.at[2].cooldown_ticks, 3);
    assert_int_equal(parsed.items.at[2].cooldown_on, TRIGGER_TICK);
    assert_int_equal(parsed.settings.pickup_lifetime_ticks, 3000);
    read_line("set pickup_lifetime=2\nset tick_rate=60");
    assert_int_equal(parsed.settings.pickup_lifetime_ticks, 120);
}

static void an_owner_carries_an_inventory_that_has_no_place(void **state) {
    (void)state;
    read_line("inventory pack slots=1 owner=p1\ninventory safe slots=1 owner=p1 at=0,0");
    assert_int_equal(parsed.inventories.at[2].carrier, 1);
    assert_int_equal(parsed.inventories.at[3].carrier, 0);
}

static void a_preset_gives_what_the_line_does_not(void **state) {
    (void)state;
    const char *printed =
        read_line("preset big grid=9x9 mark=1 max_weight=5\ninventory box max_weight=2 preset=big");
    assert_non_null(strstr(printed, "\ninventory box grid=9x9 mark=1 max_weight=2\n"));
}

static void an_item_wins_over_a_property_of_its_name(void **state) {
    (void)state;
    read_line("item key\nexpect bag@0,0 key 1\nexpect bag@0,0 key=1");
    assert_int_equal(parsed.steps.at[0].expect.kind, EXPECT_STACK);
    assert_int_equal(parsed.steps.at[1].expect.kind, EXPECT_KEY);
}

static void imports_are_read_beside_the_scenario_and_printed_in_place(void **state) {
    (void)state;
    static const char source[] = WORLD "server import bag three-bytes.sav";
    text_clear(&output);
    assert_true(scenario_parse(&parsed, SOURCE_DIR "/sim/tests/data/x.scn", source, strlen(source), &output));
    print_step(&output, &parsed, &parsed.steps.at[0]);
    assert_string_equal(output.bytes, "server import bag hex=616263");
}

static void numbers_that_name_nothing_still_print(void **state) {
    (void)state;
    read_text(WORLD);
    text_clear(&output);
    print_command(&output, &parsed,
                  &(stashsim_command){
                      .verb = STASHSIM_ADD, .who = 7, .holder = STASHSIM_NOWHERE, .item = 9, .count = -1});
    assert_string_equal(output.bytes, "?7 add ?65535 ?9 -1");
    assert_null(verb_name(STASHSIM_FIRST_GAME_VERB));
}

static void assert_limit(const char *before, const char *after, uint32_t allowed, const char *problem) {
    text source = {0};
    text_put(&source, "stashsim 1\n");
    for (uint32_t i = 0; i <= allowed; i++) {
        if (i == allowed) {
            assert_memory_equal(read_text(source.bytes), "stashsim 1\n", 11);
        }
        text_printf(&source, "%s%u%s\n", before, i, after);
    }
    assert_non_null(strstr(read_text(source.bytes), problem));
    text_free(&source);
}

static void limits_are_reached_and_not_passed(void **state) {
    (void)state;
    assert_limit("item i", "", MAX_ITEMS, "limit of 65535 items");
    assert_limit("player p", "", MAX_PLAYERS, "limit of 512 players");
    assert_limit("inventory i", " slots=1", MAX_INVENTORIES, "limit of 4096 inventories");
    assert_limit("tags t", "", MAX_TAGS, "limit of 32 tags");
    assert_limit("triggers t", "", MAX_TRIGGERS - TRIGGER_FIRST_NAMED, "limit of 32 triggers");
    text steps = {0};
    for (uint32_t i = 0; i <= MAX_STEPS + 1; i++) {
        text_put(&steps, i == 0 ? "stashsim 1\n# a comment is no step\n" : "show\n");
    }
    assert_string_equal(read_text(steps.bytes),
                        "f:1000003:1: there are more than the limit of 1000000 steps");
    text_free(&steps);
    char *huge = must_calloc(MAX_FILE_BYTES + 1, 1);
    memset(huge, 'a', MAX_LINE_BYTES + 1);
    assert_string_equal(read_text(huge), "f:1:1: the line is longer than the limit of 4 MiB");
    assert_string_equal(read_bytes(huge, MAX_FILE_BYTES + 1),
                        "f:1:1: the file is larger than the limit of 32 MiB");
    free(huge);
}

static void later_words_stay_free_for_names(void **state) {
    (void)state;
    static const char source[] = "stashsim 1\nitem holds\nitem window\nplayer recipe\nplayer containers\n"
                                 "inventory in(a slots=1\ninventory busy slots=1\n\n"
                                 "recipe use in(a@0,0\ncontainers open busy\nexpect busy count window 0\n";
    read_text(source);
    assert_int_equal(parsed.steps.count, 3);
    assert_int_equal(parsed.inventories.count, 3);
    assert_int_equal(parsed.steps.at[0].command.holder, 1);
    assert_int_equal(parsed.steps.at[1].command.who, 2);
    assert_int_equal(parsed.steps.at[2].expect.kind, EXPECT_COUNT);
}

static void containers_are_listed_only_if_steps_do_not_name_them_in_order(void **state) {
    (void)state;
    assert_null(
        strstr(read_line(POUCH "containers a\nserver add bag pouch 1 name=a\np1 sort a"), "containers"));
    assert_non_null(strstr(read_line(POUCH "containers a\np1 sort a"), "\ncontainers a\n\np1 sort a\n"));
}

static void a_large_file_keeps_every_step(void **state) {
    (void)state;
    text source = {0};
    text_put(&source, "stashsim 1\n");
    uint32_t steps = 0;
    for (; source.length < 5 << 20; steps++) {
        text_printf(&source, "tick 1 # %0100u\n", steps);
    }
    scenario parsed = {0};
    text error = {0};
    assert_true(scenario_parse(&parsed, "large.scn", source.bytes, source.length, &error));
    assert_int_equal(parsed.steps.count, steps);
    text_put(&source, "item late\n");
    assert_false(scenario_parse(&parsed, "large.scn", source.bytes, source.length, &error));
    assert_non_null(strstr(text_string(&error), "the first step is on line 2"));
    scenario_free(&parsed);
    text_free(&error);
    text_free(&source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_file_keeps_every_step),
        cmocka_unit_test(steps_print_as_a_person_would_write_them),
        cmocka_unit_test(mistakes_name_place_cause_and_nearest_word),
        cmocka_unit_test(later_words_stay_free_for_names),
        cmocka_unit_test(containers_are_listed_only_if_steps_do_not_name_them_in_order),
        cmocka_unit_test(the_version_comes_first),
        cmocka_unit_test(files_read_alike_however_they_were_saved),
        cmocka_unit_test(durations_follow_the_final_tick_rate),
        cmocka_unit_test(an_owner_carries_an_inventory_that_has_no_place),
        cmocka_unit_test(a_preset_gives_what_the_line_does_not),
        cmocka_unit_test(an_item_wins_over_a_property_of_its_name),
        cmocka_unit_test(imports_are_read_beside_the_scenario_and_printed_in_place),
        cmocka_unit_test(numbers_that_name_nothing_still_print),
        cmocka_unit_test(limits_are_reached_and_not_passed)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    scenario_free(&parsed);
    text_free(&output);
    return failed;
}
