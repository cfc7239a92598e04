// The audit of `set audit=N`: holds libstash to the promises of its headers that no step can observe.
//
// It watches queries, events, packets, wake-ups and memory, and changes nothing. See
// docs/internals/testing.md.
#ifndef SIM_TARGETS_LIBSTASH_AUDIT_H
#define SIM_TARGETS_LIBSTASH_AUDIT_H

#include "core/harness/fenced_memory.h"
#include "core/harness/second_reader.h"
#include "sim/support/pcg32.h"
#include "sim/targets/libstash/adapter.h"

typedef struct flying_packet {
    uint64_t number, tick;
    uint64_t lost_at; // 0 until an ack says that it is missing
    uint32_t size;
    bool went_alone, filled_half; // of the window
} flying_packet;

// What one end should know of its link.
typedef struct sender_state {
    ARRAY(flying_packet) flight;
    uint64_t packets, asked_at;
    uint64_t acked, sent;           // of its stream
    uint32_t in_flight, window;     // bytes
    uint32_t round_trip, deviation; // 64ths of a tick
    uint32_t shortest;              // round trip, in ticks
    uint32_t probes;                // since an ack last said anything new
    bool has_measured, was_narrowed;
} sender_state;

// What the audit has seen of one end of a connection.
typedef struct wire_end {
    uint32_t token;
    uint16_t next_sequence, newest;
    bool has_received;
    uint8_t awaited;
    uint8_t fates[256]; // of the packets before the newest, by their age: 0 used, 1 missing, 2 too late
    uint64_t newest_tick, sent_tick;
    uint32_t sent_in_tick;
    uint32_t owed_bytes; // of the packets that wait for its ack
    bool other_waits;    // by its newest packet
    sender_state sender;
    uint32_t cap;        // bytes a second
    uint64_t paid_until; // under a cap: tick times cap, by which all that was sent has had its time
} wire_end;

typedef struct revision_mark {
    uint64_t revision, contents;
} revision_mark;

// A watcher of one item or inventory.
typedef struct narrow_watch {
    stash_inventory inventory;
    stash_item item;
    uint32_t checks, events, calls;
} narrow_watch;

typedef struct told_outcome {
    stash_verb verb;
    stash_result result;
    int64_t count;
} told_outcome;

typedef struct audited_endpoint {
    wire_end on_server, on_client;
    bool has_forged;        // on this connection, which its two ends may then disagree about
    bool lacks_only_counts; // its client had everything, and since then units have only been used or removed
    narrow_watch by_item, by_inventory;
    ARRAY(told_outcome) outcomes; // of this connection's requests
    uint32_t answers, endings;    // events of those kinds
    bool owes_refusal;
    stash_event last; // on its client

    uint32_t idle_wakes; // in a row
} audited_endpoint;

// The kinds of promise.
typedef enum audit_check {
    AUDIT_QUERY,
    AUDIT_MEMORY,
    AUDIT_WIRE,
    AUDIT_PACE,
    AUDIT_EVENT,
    AUDIT_WAKE
} audit_check;

struct audit {
    stash_adapter *adapter;
    pcg32 random;
    bool breached;
    fenced_memory memory;
    audited_endpoint *endpoints;
    ARRAY(revision_mark) marks;   // of the server's holders
    ARRAY(told_outcome) refusals; // by this server
    uint32_t refusals_told, operations;
};

// Reports the promise as broken unless it `holds`, which it returns.
bool promise(audit *self, audit_check check, bool holds, const char *words);

static inline uint32_t draw(audit *self, uint32_t bound) {
    return pcg32_below(&self->random, bound);
}

static inline bool draw_one_in(audit *self, uint32_t times) {
    return draw(self, times) == 0;
}

// audit.c
audit *audit_create(stash_adapter *adapter);
// After all that used its allocator has been destroyed.
void audit_destroy(audit *self);
void audit_restarted(audit *self);
void audit_tick(audit *self, uint16_t endpoint, uint64_t now);
uint64_t audit_wake(const stash_world *world);

// audit_queries.c
void audit_queries(audit *self, uint16_t endpoint);
// Once the server has nothing more to send that player.
void audit_replica(audit *self, uint16_t player);

// audit_events.c

// Before the adapter watches a new world, and once a new server has its inventories.
void audit_watch_item(audit *self, uint16_t endpoint);
void audit_watch_inventory(audit *self);
// The adapter's watcher has been called for the check or the event with that bit.
void audit_watchers(audit *self, uint16_t endpoint, stash_inventory handle, stash_item item, uint32_t check,
                    uint32_t event);
void audit_handled(audit *self, const open_command *closed, const stash_outcome *outcome);
void audit_event(audit *self, uint16_t endpoint, const stash_event *event);

// audit_records.c

void audit_records(audit *self, uint16_t player, const uint8_t *bytes, size_t size, size_t start);

// audit_sender.c

void sender_start(audit *self, sender_state *end);
void sender_note_ack(audit *self, wire_end *wire, const wire_header *header, uint64_t now);
void sender_note_sent(audit *self, wire_end *wire, const struct channel *link, const wire_header *header,
                      size_t size, bool on_server);
void sender_compare(audit *self, const sender_state *end, const struct channel *link);
// At the end of a tick in which it could have sent more.
void sender_check_nothing_waits(audit *self, const wire_end *wire, bool has_news, uint64_t now);

// audit_wire.c
void audit_connected(audit *self, uint16_t player);
void audit_sent(audit *self, uint16_t endpoint, uint16_t player, const uint8_t *bytes, size_t size);
void audit_receive(audit *self, uint16_t endpoint, uint16_t player, const uint8_t *bytes, size_t size,
                   uint64_t now);
void audit_nothing_overdue(audit *self, uint16_t endpoint);
void audit_capped(audit *self, uint16_t player, uint32_t bytes_per_second);

#endif
