// What a server sends to whom.
//
// A change is queued for each viewer as a reference, and its value is read only when a packet is written. So
// values in between are skipped, and a loss is repaired with what is current.
#ifndef CORE_REPLICATION_REPLICATION_H
#define CORE_REPLICATION_REPLICATION_H

#include "core/transport/channel.h"

// A stack, a pickup, or with id 0 an inventory itself. With holder 0 too, it is the receiver's own player.
typedef struct change_ref {
    stash_inventory holder;
    uint32_t id;
    uint32_t order; // used while the queue is compacted
    bool runtime;   // its runtime state
    bool urgent;    // the effect of this player's own request
    bool removal;   // as it was last sent
} change_ref;

typedef struct change_queue {
    VEC(change_ref) all;
    uint32_t first;
} change_queue;

// The changes that one packet carried, which are the next so many in `flight`.
typedef struct sent_changes {
    uint64_t packet;
    uint32_t count;
    uint32_t round; // the earliest of any
} sent_changes;

// Something that has passed out of range, and is still sent for a while.
typedef struct grace_period {
    stash_inventory holder;
    uint32_t pickup;
    uint64_t ends_at;
} grace_period;

typedef struct subscription {
    uint32_t epoch; // a client empties an inventory when this changes
    uint32_t round; // in which it began
} subscription;

struct connection {
    channel channel;
    stash_player requester; // whose requests its stream holds
    uint32_t handled;
    bool has_unread;
    bool is_joining; // for a planted defect
    bool needs_room; // its next change fits only in an empty packet
    change_queue pending, flight;
    VEC(sent_changes) sent;     // oldest first
    uint64_t changes_delivered; // in all
    uint32_t pending_round;     // the earliest of any pending change
    uint32_t compact_at;
    uint32_t urgent_in_flight;
    VEC(subscription) subscriptions; // by inventory slot
    uint32_t ground_round;           // the latest in which an old pickup came into view
    VEC(grace_period) graces;        // by rising end
};

// Rounds wrap. One that is very old may seem new, which only costs bytes.
static inline bool round_after(uint32_t a, uint32_t b) {
    return a != b && a - b < 0x80000000U;
}

static inline stash_player connection_player(const connection *self) {
    return self->channel.player;
}

// connections.c
INTERNAL void server_attach(stash_world *world, connection *self);
INTERNAL void server_detach(stash_world *world, stash_player player, stash_ending ending);
INTERNAL void connection_free(stash_world *world, connection *self);

// changes.c. Queuing can't fail an operation: without memory, the connection ends.
INTERNAL void queue_change(stash_world *world, connection *self, change_ref queued);
INTERNAL void replicate_stack(stash_world *world, const audience *to, stash_inventory holder, stack *entry,
                              bool with_runtime);
INTERNAL void replicate_removal(stash_world *world, const audience *to, stash_inventory holder, uint32_t id);
INTERNAL void replicate_header(stash_world *world, inventory *holder);
INTERNAL void replicate_destruction(stash_world *world, const inventory *holder);
// Their window, or what they are busy with.
INTERNAL void replicate_player(stash_world *world, stash_player player);
// Forgets the changes that an ack says were applied, and queues again those that never will be.
INTERNAL void changes_settle(stash_world *world, connection *self, const packet_header *header);
INTERNAL void changes_push(stash_world *world, connection *self, change_queue *queue, change_ref pushed);

static inline uint32_t changes_count(const change_queue *queue) {
    return queue->all.count - queue->first;
}

// outbox.c
INTERNAL void outbox_flush(stash_world *world, connection *self);
// In rpc mode: turns pending changes into reliable messages.
INTERNAL void server_mirror(stash_world *world);

// relevancy.c
// Puts a new inventory into a server's world, and has it sent to whoever should see it.
INTERNAL void inventory_publish(stash_world *world, inventory *made);
// Whether it is carried, or within the cull distance.
INTERNAL bool is_near_enough_to_send(const stash_world *world, const inventory *holder, stash_player player);
INTERNAL void relevancy_of_pair(stash_world *world, stash_player player, inventory *holder);
INTERNAL void relevancy_of_inventory(stash_world *world, inventory *holder);
INTERNAL void relevancy_of_pickup(stash_world *world, pickup *changed);
INTERNAL void relevancy_of_player(stash_world *world, stash_player player, stash_point from);
INTERNAL void relevancy_begin(stash_world *world, connection *self);
INTERNAL void relevancy_end(stash_world *world, stash_player player);
INTERNAL void relevancy_end_graces(stash_world *world, connection *self);

#endif
