// Makes each kind of audit fail, by tampering with libstash behind the adapter's back.
#include "core/net/client.h"
#include "core/net/server.h"
#include "sim/targets/libstash/audit.h"
#include "sim/tests/run_fixture.h"

#define WORLD                                                                                           \
    "item coin stack=100\nplayer p1\ninventory bag slots=3 owner=p1\nserver add bag coin 60\nwait 2s\n" \
    "p1 remove bag@0,0 count=61\nwait 1s\n"

typedef struct tampering {
    const char *signature, *words;
    void (*after_tick)(stash_adapter *adapter); // of the server
} tampering;

static const tampering *current;

static void relabel(stash_adapter *adapter) {
    inventory_find(adapter_server(adapter), 1)->label = 1;
}

static void skip_sequence(stash_adapter *adapter) {
    adapter_server(adapter)->players[1].connection->channel.next_number++;
}

static void pretend_work(stash_adapter *adapter) {
    adapter_server(adapter)->players[1].connection->has_unread = true;
}

static void overrun(stash_adapter *adapter) {
    heap *memory = world_heap(adapter_server(adapter));
    uint8_t *block = heap_allocate(memory, 4);
    block[4] = 0;
    heap_release(memory, block);
}

static void litter(stash_adapter *adapter) {
    blob_data *blob;
    blob_create(&adapter_server(adapter)->store, "", 1, &blob);
}

static void miscount(stash_adapter *adapter) {
    adapter->audit->memory.live_blocks++;
}

static channel *link_of(stash_adapter *adapter) {
    return &adapter_server(adapter)->players[1].connection->channel;
}

static void widen_window(stash_adapter *adapter) {
    link_of(adapter)->congestion.window++;
}

static void misjudge_round_trip(stash_adapter *adapter) {
    link_of(adapter)->congestion.deviation++;
}

static void ack_unasked(stash_adapter *adapter) {
    link_of(adapter)->unacked_bytes = 1;
}

static void chatter(stash_adapter *adapter) {
    adapter->endpoints[1].world->client->channel.sent_at = 0;
    adapter->endpoints[1].world->client->channel.tick_rate = 1;
}

static void hold_back(stash_adapter *adapter) {
    uint64_t now = adapter->now; // the request is made at tick 60
    adapter->endpoints[1].world->client->channel.busy_until = now > 50 && now < 63 ? (now + 2) << 16 : 0;
}

static void send_another_window(stash_adapter *adapter) {
    audit_records(adapter->audit, 1, (const uint8_t[]){3, 1, 0}, 3, 0);
}

static void send_needless_header(stash_adapter *adapter) {
    if (adapter->audit->endpoints[1].lacks_only_counts) {
        replicate_header(adapter_server(adapter), inventory_find(adapter_server(adapter), 1));
    }
}

static void show_a_window(stash_adapter *adapter) {
    adapter->endpoints[1].world->own_window = 1;
}

static void show_a_consent(stash_adapter *adapter) {
    inventory *shown = inventory_find(adapter->endpoints[1].world, 1);
    if (shown != NULL) {
        shown->hand.consents = true;
    }
}

static void skip_operation(stash_adapter *adapter) {
    adapter_server(adapter)->operations += 2;
}

static void tell_twice(stash_adapter *adapter) {
    adapter->audit->endpoints[STASHSIM_SERVER].by_item.calls = 2;
}

static void alter_answer(stash_adapter *adapter) {
    audited_endpoint *asker = &adapter->audit->endpoints[1];
    if (asker->outcomes.count > 0) {
        asker->outcomes.at[0].count = 1;
    }
}

static void add_again(stash_adapter *adapter) {
    audited_endpoint *at = &adapter->audit->endpoints[1];
    stash_event event = {STASH_EVENT_REMOVED, .inventory = 1, .player = 1,
                         .stack = {.key = 1, .id = 1, .item = 1}};
    at->by_item = (narrow_watch){0};
    at->last = event;
    event.kind = STASH_EVENT_ADDED;
    audit_event(adapter->audit, 1, &event);
}

static void stray_amount(stash_adapter *adapter) {
    audited_endpoint *server = &adapter->audit->endpoints[STASHSIM_SERVER];
    server->by_item = server->by_inventory = (narrow_watch){0};
    audit_event(adapter->audit, STASHSIM_SERVER, &(stash_event){.kind = STASH_EVENT_UPDATED, .amount = 1});
}

static const tampering tamperings[] = {{"structure/audit-query", "summary", relabel},
                                       {"structure/audit-query", "own player's window", show_a_window},
                                       {"structure/audit-query", "consent", show_a_consent},
                                       {"delivery/audit-wire", "the next number", skip_sequence},
                                       {"delivery/audit-wire", "stated format", send_another_window},
                                       {"delivery/audit-wire", "a count alone", send_needless_header},
                                       {"delivery/audit-wire", "has an ack", ack_unasked},
                                       {"delivery/audit-pace", "its window", widen_window},
                                       {"delivery/audit-pace", "round trip", misjudge_round_trip},
                                       {"delivery/audit-pace", "without a cause", chatter},
                                       {"delivery/audit-pace", "all that the window", hold_back},
                                       {"events/audit-event", "one number", skip_operation},
                                       {"events/audit-event", "a stack that stays", add_again},
                                       {"events/audit-event", "a watcher", tell_twice},
                                       {"events/audit-event", "an answer has", alter_answer},
                                       {"events/audit-event", "fields of its kind", stray_amount},
                                       {"liveness/audit-wake", "only for work", pretend_work},
                                       {"structure/audit-memory", "inside its blocks", overrun},
                                       {"structure/audit-memory", "nothing refers to", litter},
                                       {"structure/audit-memory", "released", miscount}};

static void tampering_tick(void *self, uint16_t endpoint, uint64_t now) {
    libstash_target.tick(self, endpoint, now);
    if (endpoint == STASHSIM_SERVER) {
        current->after_tick(self);
    }
}

static void tampering_breaks_a_promise(void **state) {
    (void)state;
    target_table tampered = libstash_target;
    tampered.tick = tampering_tick;
    for (current = tamperings; current < tamperings + COUNT_OF(tamperings); current++) {
        assert_fails_as(run_text(runner_create(&tampered, all_oracles), "set audit=1\n" WORLD, NULL),
                        current->signature, current->words);
    }
}

static void forget_consent(stash_adapter *adapter) {
    inventory_find(adapter_server(adapter), 3)->hand.consents = false;
}

static void the_model_misses_a_consent(void **state) {
    (void)state;
    target_table tampered = libstash_target;
    tampered.tick = tampering_tick;
    current = &(tampering){.after_tick = forget_consent};
    assert_fails_as(
        run_text(
            runner_create(&tampered, all_oracles),
            "player p1\nplayer p2\ninventory bag1 slots=1 owner=p1\ninventory bag2 slots=1 owner=p2\n"
            "inventory offer1 slots=1 owner=p1 returns=bag1\ninventory offer2 slots=1 owner=p2 returns=bag2\n"
            "settle\np1 trade offer1 offer2\nsettle\n",
            NULL),
        "model/consent", "a consent to trade");
}

static void an_audit_passes_and_changes_no_digest(void **state) {
    (void)state;
    run_result audited = run_text(libstash_runner(), "set audit=1\n" WORLD, NULL);
    assert_passes(audited);
    assert_int_equal(audited.digest, run_text(libstash_runner(), WORLD, NULL).digest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tampering_breaks_a_promise),
        cmocka_unit_test(the_model_misses_a_consent),
        cmocka_unit_test(an_audit_passes_and_changes_no_digest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
