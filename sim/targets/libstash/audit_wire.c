// Follows both ends of each connection by their packets alone: numbers, acks, counters and pacing.
#include "core/net/client.h"
#include "core/net/server.h"
#include "core/replication/replication.h"
#include "sim/targets/libstash/audit.h"

enum {
    KEEP_ALIVE_SECONDS = 5,
    ACKS_A_SECOND = 8,
    PACKETS_A_TICK = 16,
    SEQUENCE_TRUST_TICKS = 1000
};

static wire_end *end_of(audit *self, uint16_t endpoint, uint16_t player) {
    return endpoint == STASHSIM_SERVER ? &self->endpoints[player].on_server
                                       : &self->endpoints[player].on_client;
}

// Whether it is connected and not about to end.
static bool is_listening(const stash_world *world, uint16_t player) {
    if (world->client != NULL) {
        return !world->client->channel.failed;
    }
    return world->players[player].connection != NULL && !world->players[player].connection->channel.failed;
}

void audit_connected(audit *self, uint16_t player) {
    const stash_adapter *adapter = self->adapter;
    wire_end fresh = {.cap = adapter->endpoints[player].bytes_per_second,
                      .token = adapter->endpoints[player].logins,
                      .next_sequence = adapter->scenario->settings.first_sequence,
                      .sent_tick = adapter->now};
    audited_endpoint *both = &self->endpoints[player];
    wire_end *ends[] = {&both->on_server, &both->on_client};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        fresh.sender = ends[i]->sender;
        *ends[i] = fresh;
        sender_start(self, &ends[i]->sender);
    }
    both->has_forged = both->lacks_only_counts = both->owes_refusal = false;
    both->outcomes.count = 0;
}

static void check_pace(audit *self, wire_end *end, uint64_t now, size_t size) {
    uint64_t rate = self->adapter->scenario->settings.tick_rate;
    end->sent_in_tick = now == end->sent_tick ? end->sent_in_tick + 1 : 1;
    promise(self, AUDIT_WIRE, end->sent_in_tick <= PACKETS_A_TICK,
            "an end sends at most 16 packets in a tick");
    if (end->cap > 0) {
        promise(self, AUDIT_WIRE, end->paid_until / end->cap <= now, "an end keeps to its bandwidth cap");
        end->paid_until = MAX(end->paid_until, now * end->cap) + size * rate;
    }
}

static bool tells_what_was_received(const wire_end *end, const wire_header *header) {
    bool true_so_far = end->has_received && header->ack == end->newest;
    for (uint32_t age = 1; age <= end->awaited; age++) {
        true_so_far &= wire_fate_at(header, age) == end->fates[age];
    }
    for (uint32_t age = end->awaited + 1U; age <= MIN(4 * header->fates_size, UINT8_MAX); age++) {
        true_so_far &= wire_fate_at(header, age) == WIRE_USED;
    }
    return true_so_far && (header->fates_size == 0 || header->fates[header->fates_size - 1] != 0);
}

static void check_goodbye(audit *self, uint16_t endpoint, uint16_t player, const wire_header *header) {
    const stash_adapter *adapter = self->adapter;
    const stash_op *op = endpoint == STASHSIM_SERVER ? adapter->open.at[adapter->open.count - 1].op : NULL;
    int64_t ending = op == NULL ? stash_connection_status_of(adapter->endpoints[player].world, player).ending
                     : op->verb == STASH_LEAVE ? op->value
                                               : STASH_ENDED_BY_CHOICE;
    promise(self, AUDIT_WIRE, header->ending == ending && header->player == player, "a goodbye says why");
}

static void check_server_packet(audit *self, uint16_t player, const wire_header *header, span packet) {
    const stash_world *world = adapter_server(self->adapter);
    const connection *served = world->players[player].connection;
    bool includes = world->def.prediction && !world->def.rpc &&
                    served->channel.outgoing.acked < stream_end(&served->channel.outgoing);
    promise(self, AUDIT_WIRE, includes == ((header->flags & WIRE_HAS_INCLUDES) != 0),
            "with prediction, a packet says which requests it includes until their results are acknowledged");
    audit_records(self, player, packet.bytes, packet.size, header->state_at);
}

// The server leaves the ack out of a packet that one change needs all of.
static void check_sound_packet(audit *self, uint16_t endpoint, uint16_t player, const wire_header *header,
                               span packet) {
    wire_end *end = end_of(self, endpoint, player);
    bool on_server = endpoint == STASHSIM_SERVER;
    bool has_ack = (header->flags & WIRE_HAS_ACK) != 0;
    promise(self, AUDIT_WIRE,
            has_ack == (end->owed_bytes > 0 || end->other_waits) ||
                (!has_ack && on_server && header->piece_size == 0 && packet.size > STASH_MAX_PACKET_SIZE / 8),
            "a packet has an ack if the other end waits for one, and only then");
    sender_note_sent(self, end, adapter_channel(self->adapter, player, on_server), header, packet.size,
                     on_server);
    if (on_server) {
        check_server_packet(self, player, header, packet);
    }
}

void audit_sent(audit *self, uint16_t endpoint, uint16_t player, const uint8_t *bytes, size_t size) {
    wire_end *end = end_of(self, endpoint, player);
    uint64_t now = self->adapter->endpoints[endpoint].world->now;
    wire_header header;
    self->adapter->callbacks++;
    if (!promise(self, AUDIT_WIRE, read_wire_header(bytes, size, &header),
                 "its packets have the stated checksum")) {
        return;
    }
    promise(self, AUDIT_WIRE,
            header.token == end->token && header.sequence == end->next_sequence++ && header.tick == now,
            "a packet has its connection's token, the next number and the sender's tick");
    promise(self, AUDIT_WIRE, (header.flags & WIRE_HAS_ACK) == 0 || tells_what_was_received(end, &header),
            "a packet acknowledges just what has been received");
    promise(self, AUDIT_WIRE, size == header.size || (header.flags & WIRE_WANTS_ACK) != 0,
            "a packet with a payload asks for an ack");
    // A goodbye can't wait, and a forger doesn't.
    if ((header.flags & WIRE_GOODBYE) == 0 && self->adapter->submitted == NULL) {
        check_pace(self, end, now, size);
    } else if (end->cap > 0) {
        end->paid_until =
            MAX(end->paid_until, now * end->cap) + size * self->adapter->scenario->settings.tick_rate;
    }
    if (header.flags & WIRE_GOODBYE) {
        check_goodbye(self, endpoint, player, &header);
    } else if (!self->endpoints[player].has_forged) {
        check_sound_packet(self, endpoint, player, &header, (span){bytes, size});
    }
    end->sent_tick = now;
    end->owed_bytes = header.flags & WIRE_HAS_ACK ? 0 : end->owed_bytes;
}

static bool is_old(const wire_end *end, const wire_header *header) {
    uint16_t ahead = (uint16_t)(header->sequence - end->newest);
    bool comparable = header->tick < end->newest_tick + SEQUENCE_TRUST_TICKS;
    return end->has_received &&
           (header->tick < end->newest_tick || (comparable && (ahead == 0 || ahead > INT16_MAX)));
}

static void note_old(wire_end *end, const wire_header *header, uint32_t size) {
    uint16_t age = (uint16_t)(end->newest - header->sequence);
    bool is_remembered = age < COUNT_OF(end->fates) && end->newest_tick < header->tick + SEQUENCE_TRUST_TICKS;
    if (is_remembered && end->fates[age] != 1) {
        return; // a copy
    }
    if (is_remembered) {
        end->fates[age] = header->has_state ? 2 : 0;
    }
    end->owed_bytes += header->flags & WIRE_WANTS_ACK ? size : 0;
}

static void note_newest(wire_end *end, const wire_header *header, uint32_t size) {
    size_t gap = (uint16_t)(header->sequence - end->newest);
    gap = end->has_received && gap > 0 ? MIN(gap, sizeof end->fates) : sizeof end->fates;
    memmove(end->fates + gap, end->fates, sizeof end->fates - gap);
    memset(end->fates, 1, gap);
    end->fates[0] = 0;
    end->has_received = true;
    end->newest = header->sequence;
    end->newest_tick = header->tick;
    end->awaited = header->awaited;
    end->other_waits = header->awaited > 0 || (header->flags & WIRE_WANTS_ACK) != 0;
    end->owed_bytes += header->flags & WIRE_WANTS_ACK ? size : 0;
}

static void follow_newest(audit *self, uint16_t endpoint, uint16_t player, const wire_header *header,
                          uint64_t now) {
    const channel *link = adapter_channel(self->adapter, player, endpoint == STASHSIM_SERVER);
    wire_end *end = end_of(self, endpoint, player);
    if (header->flags & WIRE_GOODBYE) {
        promise(self, AUDIT_WIRE, link->failed && link->ending == header->ending,
                "a goodbye ends the connection, for its reason");
    } else if ((header->flags & WIRE_HAS_ACK) != 0 && !link->failed) {
        sender_note_ack(self, end, header, now);
        sender_compare(self, &end->sender, link);
        if (endpoint == STASHSIM_SERVER &&
            stash_connection_status_of(adapter_server(self->adapter), player).idle &&
            is_listening(self->adapter->endpoints[player].world, player)) {
            audit_replica(self, player);
            self->endpoints[player].lacks_only_counts = true;
        }
    }
}

void audit_receive(audit *self, uint16_t endpoint, uint16_t player, const uint8_t *bytes, size_t size,
                   uint64_t now) {
    stash_world *world = self->adapter->endpoints[endpoint].world;
    wire_end *end = end_of(self, endpoint, player);
    stash_connection_status due = stash_connection_status_of(world, player);
    wire_header header;
    bool is_newest = false;
    if (!read_wire_header(bytes, size, &header)) {
        due.damaged++;
    } else if (!is_listening(world, player) || header.token != end->token || header.player != player) {
        due.foreign++;
    } else if (is_old(end, &header)) {
        due.stale++;
        note_old(end, &header, (uint32_t)size);
    } else {
        note_newest(end, &header, (uint32_t)size);
        is_newest = true;
    }
    stash_receive(world, now, player, bytes, size);
    stash_connection_status told = stash_connection_status_of(world, player);
    promise(self, AUDIT_WIRE,
            told.damaged == due.damaged && told.foreign == due.foreign && told.stale == due.stale,
            "it counts each packet that it drops, by its cause");
    if (is_newest && !self->endpoints[player].has_forged) {
        follow_newest(self, endpoint, player, &header, now);
    }
}

static void check_queues(audit *self, const connection *served, uint64_t now) {
    uint32_t urgent = 0;
    for (uint32_t i = served->flight.first; i < served->flight.all.count; i++) {
        urgent += served->flight.all.at[i].urgent;
    }
    promise(self, AUDIT_WIRE, urgent == served->urgent_in_flight,
            "it knows which effects of a player's requests are in flight");
    promise(self, AUDIT_WAKE, served->graces.count == 0 || served->graces.at[0].ends_at > now,
            "what is out of range is sent for 5 s and no more");
}

static void check_nothing_waits(audit *self, uint16_t endpoint, uint16_t player) {
    const stash_world *world = self->adapter->endpoints[endpoint].world;
    const connection *served = endpoint == STASHSIM_SERVER ? world->players[player].connection : NULL;
    const wire_end *end = end_of(self, endpoint, player);
    // Pacing rounds each packet's time up to a 65,536th of a tick.
    bool is_paid = end->cap == 0 ||
                   (end->paid_until + 1 + (end->sender.packets * end->cap >> 16)) / end->cap <= world->now;
    if (is_paid && (end->sent_tick < world->now || end->sent_in_tick < PACKETS_A_TICK)) {
        bool has_news =
            stream_has_unsent(&adapter_channel(self->adapter, player, served != NULL)->outgoing) ||
            (served != NULL && changes_count(&served->pending) > 0);
        sender_check_nothing_waits(self, end, has_news, world->now);
    }
    if (served != NULL) {
        check_queues(self, served, world->now);
    }
}

void audit_nothing_overdue(audit *self, uint16_t endpoint) {
    const stash_world *world = self->adapter->endpoints[endpoint].world;
    promise(self, AUDIT_EVENT,
            endpoint == STASHSIM_SERVER ||
                self->endpoints[endpoint].endings == !stash_connection_status_of(world, endpoint).connected,
            "a client is told once that it is disconnected");
    uint32_t rate = self->adapter->scenario->settings.tick_rate;
    uint16_t last = endpoint == STASHSIM_SERVER ? self->adapter->players : endpoint;
    for (uint16_t player = MAX(endpoint, 1); player <= last; player++) {
        const wire_end *end = end_of(self, endpoint, player);
        // Pacing may round each packet's time up a little.
        bool may_send = end->cap == 0 || end->paid_until / end->cap + 1 < world->now;
        uint32_t allowed = end->owed_bytes > 0 ? rate / ACKS_A_SECOND : KEEP_ALIVE_SECONDS * rate;
        promise(self, AUDIT_WIRE,
                !is_listening(world, player) || !may_send || world->now < end->sent_tick + MAX(allowed, 1),
                "an end acknowledges within an eighth of a second, and is never silent for 5 s");
        if (is_listening(world, player) && !self->endpoints[player].has_forged) {
            check_nothing_waits(self, endpoint, player);
        }
    }
}

void audit_capped(audit *self, uint16_t player, uint32_t bytes_per_second) {
    wire_end *ends[] = {&self->endpoints[player].on_server, &self->endpoints[player].on_client};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        ends[i]->paid_until = ends[i]->cap == bytes_per_second ? ends[i]->paid_until : 0;
        ends[i]->cap = bytes_per_second;
    }
}
