// The queues of what each connection has still to be sent, or to acknowledge.
#include <stdlib.h>

#include "core/replication/replication.h"

static int by_order(const void *a, const void *b) {
    return ORDER(((const change_ref *)a)->order, ((const change_ref *)b)->order, 0);
}

static int by_subject(const void *a, const void *b) {
    const change_ref *first = a;
    const change_ref *second = b;
    return ORDER(first->holder, second->holder,
                 ORDER(first->id, second->id, ORDER(first->runtime, second->runtime, by_order(a, b))));
}

// Keeps the first reference to each thing, so that a backlog is bounded by the state and nothing starves.
static void compact_pending(connection *self) {
    change_ref *changes = self->pending.all.at + self->pending.first;
    uint32_t count = changes_count(&self->pending);
    for (uint32_t i = 0; i < count; i++) {
        changes[i].order = i;
    }
    qsort(changes, count, sizeof *changes, by_subject);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        change_ref *last = &changes[kept - 1];
        if (last->holder == changes[i].holder && last->id == changes[i].id &&
            last->runtime == changes[i].runtime) {
            PROBE(BACKLOG_COMPACTED);
            last->urgent |= changes[i].urgent;
        } else {
            changes[kept++] = changes[i];
        }
    }
    qsort(changes, kept, sizeof *changes, by_order);
    self->pending.all.count = self->pending.first + kept;
    self->compact_at = 2 * kept;
}

void changes_push(stash_world *world, connection *self, change_queue *queue, change_ref pushed) {
    if (queue->all.count == queue->all.capacity && queue->first >= changes_count(queue)) {
        VEC_CUT(queue->all, 0, queue->first);
        queue->first = 0;
    }
    if (VEC_ROOM(world_heap(world), queue->all, 1)) {
        queue->all.at[queue->all.count++] = pushed;
    } else {
        channel_fail(&self->channel, STASH_ENDED_BY_MEMORY);
    }
}

static void queue_from_round(stash_world *world, connection *self, change_ref queued, uint32_t round) {
    uint32_t count = changes_count(&self->pending);
    if (count == 0) {
        self->pending_round = round;
        self->compact_at = 0;
    } else if (round_after(self->pending_round, round)) {
        self->pending_round = round;
    }
    // Within one round nothing is queued twice.
    if (count >= self->compact_at + 64 && self->pending_round != world->round) {
        compact_pending(self);
    }
    changes_push(world, self, &self->pending, queued);
}

void queue_change(stash_world *world, connection *self, change_ref queued) {
    ASSERT(world->client == NULL && self != NULL);
    queued.urgent = self == world->requester && world->def.prediction;
    queue_from_round(world, self, queued, world->round);
    if (world->def.rpc) {
        set_add(&world->unmirrored, connection_player(self));
    }
}

static void queue_for_all(stash_world *world, const audience *to, change_ref queued) {
    EACH_PLAYER(player, &to->viewers, world) {
        const player_state *viewer = &world->players[player];
        if (DEFECT(SECOND_VIEWER_NOT_TOLD) && viewer->window_given && viewer->window == queued.holder &&
            world->requester != NULL && world->requester != viewer->connection) {
            continue;
        }
        queue_change(world, viewer->connection, queued);
    }
}

void replicate_stack(stash_world *world, const audience *to, stash_inventory holder, stack *entry,
                     bool with_runtime) {
    change_ref queued = {.holder = holder, .id = entry->id};
    if (entry->queued != world->round) {
        entry->queued = world->round;
        queue_for_all(world, to, queued);
    } else if (world->def.prediction && world->requester != NULL &&
               set_has(&to->viewers, connection_player(world->requester))) {
        // Again, to have it marked as urgent.
        queue_change(world, world->players[connection_player(world->requester)].connection, queued);
    }
    if (with_runtime && entry->runtime != NULL) {
        queued.runtime = true;
        queue_for_all(world, to, queued);
    }
}

void replicate_removal(stash_world *world, const audience *to, stash_inventory holder, uint32_t id) {
    queue_for_all(world, to, (change_ref){.holder = holder, .id = id});
}

void replicate_header(stash_world *world, inventory *holder) {
    if (holder->shaped != world->round) {
        holder->shaped = world->round;
        queue_for_all(world, &holder->audience, (change_ref){.holder = holder->handle});
    }
}

void replicate_destruction(stash_world *world, const inventory *holder) {
    queue_for_all(world, &holder->audience, (change_ref){.holder = holder->handle});
}

void replicate_player(stash_world *world, stash_player player) {
    if (world->players[player].connection != NULL) {
        queue_change(world, world->players[player].connection, (change_ref){0});
    }
}

static void settle_packet(stash_world *world, connection *self, const sent_changes *packet, bool lost) {
#ifdef STASH_HARNESS
    self->changes_delivered += lost ? 0 : packet->count;
#endif
    for (uint32_t i = 0; i < packet->count; i++) {
        change_ref sent = self->flight.all.at[self->flight.first++];
        self->urgent_in_flight -= sent.urgent;
        if (lost && !(DEFECT(LOST_REMOVAL) && sent.removal)) {
            PROBE_IF(sent.removal, LOST_REMOVAL_RESENT);
            queue_from_round(world, self, sent, packet->round);
        }
    }
}

// A packet that is still missing can only come too late for its state, so there is no need to wait for it.
void changes_settle(stash_world *world, connection *self, const packet_header *header) {
    uint32_t told = 0;
    for (; told < self->sent.count; told++) {
        packet_fate fate = channel_fate_of(&self->channel, header, self->sent.at[told].packet);
        if (fate == PACKET_UNTOLD) {
            break;
        }
        settle_packet(world, self, &self->sent.at[told], fate != PACKET_USED);
    }
    VEC_CUT(self->sent, 0, told);
}
