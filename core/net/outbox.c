// Turns a connection's queued changes into packets or, in rpc mode, into reliable messages.
#include "core/net/server.h"
#include "core/wire/records.h"

typedef struct outbox {
    stash_world *world;
    connection *to;
    uint32_t known; // the client has all that was queued up to this round
    record_writer records;
} outbox;

static uint32_t known_round(const stash_world *world, const connection *self) {
    uint32_t earliest = changes_count(&self->pending) > 0 ? self->pending_round : world->round + 1;
    for (uint32_t i = 0; i < self->channel.flight.count; i++) {
        const sent_packet *packet = &self->channel.flight.at[i];
        earliest = packet->changes > 0 && round_after(earliest, packet->round) ? packet->round : earliest;
    }
    return earliest - 1;
}

// A count alone would do harm on top of an older value, so it waits until the client is known to have the
// rest.
static void write_entry(outbox *self, change_ref *sent, const stack *entry, const stash_point *at,
                        uint32_t since) {
    sent->removal = entry == NULL;
    if (sent->runtime) {
        if (entry != NULL && entry->runtime != NULL) {
            records_put_whole(&self->records, sent->holder, entry, at, true);
        }
    } else if (entry == NULL) {
        records_put_gone(&self->records, sent->holder, sent->id);
    } else if (round_after(entry->shaped, self->known) || round_after(since, self->known)) {
        records_put_whole(&self->records, sent->holder, entry, at, false);
    } else {
        records_put_count(&self->records, sent->holder, entry);
    }
}

// Returns false if the change has been overtaken and needs no tracking.
static bool write_change(outbox *self, change_ref *sent) {
    stash_player player = connection_player(self->to);
    if (sent->holder == 0) {
        const pickup *found = ground_find(&self->world->ground, sent->id);
        bool seen = found != NULL && set_has(&found->audience.viewers, player);
        write_entry(self, sent, seen ? &found->stack : NULL, seen ? &found->at : NULL,
                    self->to->ground_round);
        return true;
    }
    const inventory *holder = inventory_find(self->world, sent->holder);
    if (holder == NULL || !set_has(&holder->audience.viewers, player)) {
        sent->removal = true;
        if (sent->id == 0) {
            records_put_inventory_gone(&self->records, sent->holder);
        }
        return sent->id == 0;
    }
    // Until the client is known to have the header, no entry travels without it.
    subscription current = self->to->subscriptions.at[slot_index(sent->holder)];
    if (sent->id == 0 || round_after(holder->shaped, self->known) ||
        round_after(current.round, self->known)) {
        records_put_header(&self->records, holder, current.epoch);
    }
    if (sent->id != 0) {
        write_entry(self, sent, contents_find(&holder->contents, sent->id), NULL, current.round);
    }
    return true;
}

// Writes it unless that would pass `limit` bytes.
static bool try_change(outbox *self, change_ref *sent, size_t limit, bool *tracked) {
    record_writer before = self->records;
    size_t size = before.out->size;
    *tracked = write_change(self, sent);
    if (before.out->size > limit && before.out->size > size) {
        records_rewind(&self->records, &before, size);
        return false;
    }
    return true;
}

// Sends changes that are in flight once more, without tracking them.
static void repeat_changes(outbox *self, uint32_t count, bool urgent_only, size_t limit) {
    bool tracked = false;
    for (uint32_t i = 0; i < count; i++) {
        change_ref again = self->to->flight.all.at[self->to->flight.first + i];
        if ((again.urgent || !urgent_only) && !try_change(self, &again, limit, &tracked)) {
            return;
        }
    }
}

static void write_pending(outbox *self, outgoing_packet *packet, size_t budget) {
    connection *to = self->to;
    packet->round = to->pending_round;
    for (; changes_count(&to->pending) > 0 && !to->channel.failed; to->pending.first++) {
        change_ref sent = to->pending.all.at[to->pending.first];
        bool tracked = false;
        if (!try_change(self, &sent, packet->changes == 0 ? STASH_MAX_PACKET_SIZE : budget, &tracked)) {
            PROBE(STATE_LARGER_THAN_PACKET);
            to->needs_room = packet->changes == 0;
            return;
        }
        if (tracked) {
            changes_push(self->world, to, &to->flight, sent);
            to->urgent_in_flight += sent.urgent;
            packet->changes++;
        }
    }
}

static void fill_packet(outbox *self, outgoing_packet *packet, bool probing, bool first) {
    connection *to = self->to;
    channel *link = &to->channel;
    size_t budget = channel_packet_budget(link);
    bool has_changes = changes_count(&to->pending) > 0 && link->flight.count < MAX_PACKETS_IN_FLIGHT;
    bool alone = to->needs_room && has_changes;
    to->needs_room = false;
    if (!alone) {
        size_t room = budget - PACKET_HEADER_SIZE - 16;
        channel_write_stream(link, packet, has_changes ? room / 2 : room);
    }
    // The header says which requests the packet includes, so their effects ride along until they are acked.
    if (!alone && first && to->urgent_in_flight > 0) {
        repeat_changes(self, changes_count(&to->flight), true, budget * 3 / 4);
    }
    if (!alone && probing && changes_count(&to->flight) > 0) {
        repeat_changes(self, changes_count(&to->flight), false, has_changes ? budget / 2 : budget);
    }
    if (has_changes) {
        write_pending(self, packet, budget);
    }
    packet->includes = (uint16_t)to->handled;
}

void outbox_flush(stash_world *world, connection *self) {
    channel *link = &self->channel;
    uint32_t known = known_round(world, self);
    for (uint32_t count = 0; count < MAX_PACKETS_PER_TICK && !link->failed; count++) {
        outgoing_packet packet;
        bool probing = channel_begin(link, world->now, &packet);
        if (probing || channel_has_news(link, changes_count(&self->pending) > 0)) {
            outbox box = {world, self, known, {.out = &packet.out}};
            fill_packet(&box, &packet, probing, count == 0);
        }
        channel_send(world, link, &packet);
        if (!channel_has_news(link, changes_count(&self->pending) > 0)) {
            return;
        }
        if (channel_is_paced_out(link, world->now)) {
            PROBE(BANDWIDTH_CAP_DEFERS);
            return;
        }
    }
}

static void mirror_changes(stash_world *world, connection *self) {
    while (changes_count(&self->pending) > 0) {
        uint8_t bytes[MAX_MESSAGE_SIZE];
        writer out = {bytes, 0, sizeof bytes};
        put_byte(&out, MESSAGE_STATE);
        put_varint(&out, (uint16_t)self->handled);
        outbox box = {world, self, world->round - 1, {.out = &out}};
        for (bool tracked;
             changes_count(&self->pending) > 0 &&
             try_change(&box, &self->pending.all.at[self->pending.first], sizeof bytes, &tracked);) {
            self->pending.first++;
        }
        channel_put_message(world, &self->channel, (span){bytes, out.size});
    }
}

void server_mirror(stash_world *world) {
    if (world->def.rpc) {
        EACH_PLAYER(player, &world->unmirrored, world) {
            set_remove(&world->unmirrored, player);
            mirror_changes(world, world->players[player].connection);
        }
        world->round++;
    }
}
