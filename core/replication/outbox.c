// Turns a connection's queued changes into packets or, in rpc mode, into reliable messages.
#include "core/replication/replication.h"
#include "core/wire/records.h"

typedef struct outbox {
    stash_world *world;
    connection *to;
    uint32_t known; // the client has all that was queued up to this round
    record_writer records;
} outbox;

static uint32_t known_round(const stash_world *world, const connection *self) {
    uint32_t earliest = changes_count(&self->pending) > 0 ? self->pending_round : world->round + 1;
    for (uint32_t i = 0; i < self->sent.count; i++) {
        earliest = round_after(earliest, self->sent.at[i].round) ? self->sent.at[i].round : earliest;
    }
    return earliest - 1;
}

// A count alone would do harm on top of an older value, so it waits until the client is known to have the
// rest. Returns false if there was nothing to write.
static bool write_entry(outbox *self, change_ref *sent, const stack *entry, const stash_point *at,
                        uint32_t since) {
    sent->removal = entry == NULL;
    if (sent->runtime) {
        if (entry == NULL || entry->runtime == NULL) {
            return false;
        }
        records_put_whole(&self->records, sent->holder, entry, at, true);
    } else if (entry == NULL) {
        records_put_gone(&self->records, sent->holder, sent->id);
    } else if (round_after(entry->shaped, self->known) || round_after(since, self->known)) {
        records_put_whole(&self->records, sent->holder, entry, at, false);
    } else {
        records_put_count(&self->records, sent->holder, entry);
    }
    return true;
}

// Returns false if the change has been overtaken and needs no tracking.
static bool write_change(outbox *self, change_ref *sent) {
    stash_player player = connection_player(self->to);
    if (sent->holder == 0 && sent->id == 0) {
        records_put_player(&self->records, &self->world->players[player]);
        return true;
    }
    if (sent->holder == 0) {
        const pickup *found = ground_find(&self->world->ground, sent->id);
        bool seen = found != NULL && set_has(&found->audience.viewers, player);
        return write_entry(self, sent, seen ? &found->stack : NULL, seen ? &found->at : NULL,
                           self->to->ground_round);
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
    return sent->id == 0 ||
           write_entry(self, sent, contents_find(&holder->contents, sent->id), NULL, current.round);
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

// Returns how many it wrote and has to track.
static uint32_t write_pending(outbox *self, size_t budget) {
    connection *to = self->to;
    uint32_t count = 0;
    for (; changes_count(&to->pending) > 0 && !to->channel.failed; to->pending.first++) {
        change_ref sent = to->pending.all.at[to->pending.first];
        bool tracked = false;
        if (!try_change(self, &sent, count == 0 ? STASH_MAX_PACKET_SIZE : budget, &tracked)) {
            PROBE(STATE_LARGER_THAN_PACKET);
            to->needs_room = count == 0;
            break;
        }
        if (tracked) {
            changes_push(self->world, to, &to->flight, sent);
            to->urgent_in_flight += sent.urgent;
            count++;
        }
    }
    return count;
}

static void write_stream_and_repeats(outbox *self, outgoing_packet *packet, bool has_changes, bool first) {
    connection *to = self->to;
    size_t budget = channel_packet_budget(&to->channel);
    size_t room = budget - packet->header_size;
    channel_write_stream(self->world, &to->channel, packet, has_changes ? room / 2 : room);
    bool says_more_than_ack = has_changes || packet->is_probe || packet->out.size > packet->header_size;
    // The header says which requests the packet includes, so their effects ride along until they are acked.
    if (first && to->urgent_in_flight > 0 && says_more_than_ack) {
        repeat_changes(self, changes_count(&to->flight), true, budget * 3 / 4);
    }
    if (packet->is_probe && to->channel.bytes_in_flight < STASH_MAX_PACKET_SIZE) {
        size_t limit = MIN(packet->out.size + MAX_REPEATED_BYTES, has_changes ? budget / 2 : budget);
        repeat_changes(self, changes_count(&to->flight), false, limit);
    }
}

static void send_packet(stash_world *world, connection *self, uint32_t known, bool first) {
    channel *link = &self->channel;
    bool alone = self->needs_room && changes_count(&self->pending) > 0 && channel_has_room(link);
    packet_header header = {.flags = alone ? 0 : PACKET_HAS_ACK};
    // Once every result has been acknowledged, the client knows from those.
    if (world->def.prediction && !world->def.rpc && link->outgoing.acked < stream_end(&link->outgoing)) {
        header.flags |= PACKET_HAS_INCLUDES;
        header.includes = (uint16_t)self->handled;
    }
    outgoing_packet packet;
    channel_begin(world, link, header, &packet);
    outbox box = {world, self, known, {.out = &packet.out}};
    bool has_changes = changes_count(&self->pending) > 0 && packet.may_add;
    self->needs_room = false;
    if (!alone) {
        write_stream_and_repeats(&box, &packet, has_changes, first);
    }
    sent_changes carried = {.round = self->pending_round};
    carried.count = has_changes ? write_pending(&box, channel_packet_budget(link)) : 0;
    packet.has_changes = carried.count > 0;
    carried.packet = channel_send(world, link, &packet);
    if (packet.has_changes && VEC_ROOM(world_heap(world), self->sent, 1)) {
        self->sent.at[self->sent.count++] = carried;
    } else if (packet.has_changes) {
        channel_fail(link, STASH_ENDED_BY_MEMORY);
    }
}

void outbox_flush(stash_world *world, connection *self) {
    ASSERT(world->players[connection_player(self)].connection == self);
    channel *link = &self->channel;
    uint32_t known = known_round(world, self);
    for (uint32_t count = 0; count < MAX_PACKETS_PER_TICK && !link->failed; count++) {
        send_packet(world, self, known, count == 0);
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
