// Every flaw that `spoil=` can make is refused, and the checks of loads can fail.
#include "core/harness/second_reader.h"
#include "sim/targets/libstash/adapter.h"
#include "sim/tests/run_fixture.h"

#define WORLD                                                                                             \
    "item wand stack=3 runtime triggers=tick cooldown=9t\npreset inside slots=2\nitem box holds=inside\n" \
    "player p1\ninventory bag slots=4 owner=p1\ninventory cursor slots=1 owner=p1 returns=bag\n"          \
    "inventory chest slots=1 access=open\nserver add bag box 1 name=b\nserver add b wand 2\n"             \
    "server add bag box 1\nserver add bag wand 3\ntick 1\nserver drop bag@2,0 count=1\n"                  \
    "server save bag first\nserver checkpoint\n"

enum {
    MORE_THAN_ALL_FLAWS = 400
};

static void every_flaw_is_refused(void **state) {
    (void)state;
    text source = {0};
    text_put(&source, WORLD);
    for (int flaw = 1; flaw <= MORE_THAN_ALL_FLAWS; flaw++) {
        text_printf(&source, "server load bag first spoil=%d -> damaged_save\nserver restart spoil=%d\n",
                    flaw, flaw);
    }
    text_put(&source, "expect b count wand 2\n");
    assert_passes(run_text(libstash_runner(), text_string(&source), NULL));
    text_free(&source);
}

static void (*tamper)(stash_adapter *adapter);

static void ignore_spoiling(stash_adapter *adapter) {
    adapter->may_spoil = false;
}

static void misreport(stash_adapter *adapter) {
    adapter->quiet = true;
    adapter->stacks_loaded = 1;
    adapter_load(adapter, &(stashsim_command){.verb = STASHSIM_LOAD, .holder = 1}, (span){0});
    adapter->quiet = false;
}

static void write_another_version(stash_adapter *adapter) {
    uint8_t save[] = {'S', 'T', 'S', 'H', 'I', 2, 22, 0, 0, 0, 1, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    store_le(save + 14, stated_checksum(save, 14), 8);
    adapter->host->base.write_file(&adapter->host->base, "save0", save, sizeof save);
}

// With no players to go by, the flaw of naming one too many is none.
static void accept_a_flaw(stash_adapter *adapter) {
    stash_endpoint *server = &adapter->endpoints[STASHSIM_SERVER];
    stash_world *real = server->world;
    uint16_t players = adapter->players;
    adapter->players = 0;
    for (int32_t flaw = 1; flaw < 20; flaw++) {
        stash_world_create(&real->def, &server->world);
        adapter_restore(adapter, &(stashsim_command){.count = flaw});
        stash_world_destroy(server->world);
    }
    adapter->players = players;
    server->world = real;
}

static void forget_handles(stash_adapter *adapter) {
    adapter->saved_handles++;
}

static stashsim_outcome tampering_submit(void *self, const stashsim_command *command) {
    if (command->verb == STASHSIM_LOAD) {
        tamper(self);
    }
    return libstash_target.submit(self, command);
}

static void tampering_is_noticed(void **state) {
    (void)state;
    static const struct {
        void (*tamper)(stash_adapter *adapter);
        const char *signature, *words;
    } cases[] = {{ignore_spoiling, "durability/damage-unnoticed", "that save is spoilt"},
                 {accept_a_flaw, "durability/damage-unnoticed", "spoilt copy of its checkpoint"},
                 {forget_handles, "durability/restart", "other handles"},
                 {misreport, "durability/report", "miscounts"},
                 {write_another_version, "durability/format", "stated format"}};
    target_table tampered = libstash_target;
    tampered.submit = tampering_submit;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tamper = cases[i].tamper;
        assert_fails_as(run_text(runner_create(&tampered, all_oracles),
                                 WORLD "server load bag first spoil=1\nserver restart\n", NULL),
                        cases[i].signature, cases[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_flaw_is_refused),
        cmocka_unit_test(tampering_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
