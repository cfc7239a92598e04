#include "core/net/channel.h"

enum {
    SILENCE_S = 60,
    KEEP_ALIVE_S = 5,
    ACKS_PER_S = 8,
    PIGGYBACK_BYTES = 128,      // unacknowledged bytes up to this many ride again with new ones
    STREAM_LIMIT = 8 << 20,     // of unacknowledged bytes
    SEQUENCE_TRUST_TICKS = 1000 // too few for the sequence to go half way round
};

static bool sequence_after(uint16_t a, uint16_t b) {
    return DEFECT(SEQUENCE_NO_WRAP) ? a > b : a != b && (uint16_t)(a - b) < 0x8000;
}

channel channel_make(const stash_world *world, stash_player player, uint32_t token) {
    return (channel){.player = player,
                     .token = token,
                     .tick_rate = world->def.tick_rate,
                     .next_sequence = world->def.first_sequence,
                     .heard_at = world->now,
                     .sent_at = world->now,
                     .round_trip_ticks = 2 + world->def.tick_rate / 8};
}

void channel_free(stash_world *world, channel *self) {
    heap_release(world_heap(world), self->flight.at);
    heap_release(world_heap(world), self->outgoing.at);
    heap_release(world_heap(world), self->incoming.at);
}

void channel_fail(channel *self, stash_ending ending) {
    if (!self->failed) {
        self->failed = true;
        self->ending = ending;
    }
}

static bool is_stale(const channel *self, const packet_header *header) {
    if (self->received_bits == 0) {
        return false;
    }
    return header->tick < self->newest_tick || (header->tick < self->newest_tick + SEQUENCE_TRUST_TICKS &&
                                                !sequence_after(header->sequence, self->newest));
}

static void note_arrival(channel *self, const packet_header *header) {
    uint32_t gap = (uint16_t)(header->sequence - self->newest);
    PROBE_IF(self->received_bits != 0 && header->sequence < self->newest, SEQUENCE_WRAPS);
    self->received_bits = (gap < 32 ? self->received_bits << gap : 0) | 1;
    self->newest = header->sequence;
    self->newest_tick = header->tick;
    self->owes_ack |= (header->flags & PACKET_WANTS_ACK) != 0;
    uint32_t newly_acked = header->stream_ack - (uint32_t)self->acked;
    if (newly_acked > channel_stream_end(self) - self->acked || header->tick > MAX_TICK) {
        channel_fail(self, STASH_ENDED_BY_BAD_DATA);
    } else if (newly_acked > 0) {
        self->acked += newly_acked;
        self->sent = MAX(self->sent, self->acked);
        self->backoff = 0;
    }
    if ((header->flags & PACKET_GOODBYE) != 0) {
        channel_fail(self, (stash_ending)MIN(header->flags >> PACKET_ENDING_SHIFT, STASH_ENDED_BY_MEMORY));
    }
}

bool channel_accept(channel *self, uint64_t now, span bytes, stash_connection_status *counters,
                    packet_header *header, reader *payload) {
    if (!packet_open(bytes, header, payload)) {
        PROBE(DAMAGED_PACKET);
        counters->damaged++;
        return false;
    }
    if (self == NULL || self->failed || header->token != self->token) {
        counters->foreign++;
        return false;
    }
    self->heard_at = MAX(self->heard_at, now);
    if (header->player != self->player && !DEFECT(REQUESTER_FROM_PACKET)) {
        PROBE(FORGED_SENDER);
        counters->foreign++;
        return false;
    }
    if (is_stale(self, header)) {
        PROBE(STALE_PACKET);
        counters->stale++;
        return DEFECT(OLD_PACKET_WINS);
    }
    note_arrival(self, header);
    return !self->failed;
}

bool channel_next_fate(channel *self, uint64_t now, const packet_header *header, sent_packet *packet,
                       bool *lost) {
    if (self->flight.count == 0 || header->ack_bits == 0 ||
        sequence_after(self->flight.at[0].sequence, header->ack)) {
        return false;
    }
    *packet = self->flight.at[0];
    VEC_CUT(self->flight, 0, 1U);
    uint32_t age = (uint16_t)(header->ack - packet->sequence);
    *lost = age >= 32 || (header->ack_bits >> age & 1) == 0;
    self->backoff = 0;
    if (age == 0 && now >= packet->tick) {
        uint32_t sample = (uint32_t)MIN(now - packet->tick, self->tick_rate);
        self->round_trip_ticks = (3 * self->round_trip_ticks + sample + 1) / 4;
    }
    // Bytes after a gap are dropped on arrival, so all from the gap on go again.
    if (packet->stream_end > self->acked) {
        self->sent = self->acked;
        for (uint32_t i = 0; i < self->flight.count; i++) {
            self->flight.at[i].stream_end = 0;
        }
    }
    return true;
}

void channel_read_stream(stash_world *world, channel *self, const packet_header *header, reader *payload,
                         size_t most) {
    if ((header->flags & PACKET_HAS_STREAM) == 0) {
        return;
    }
    uint64_t offset = get_varint(payload);
    span bytes = get_span(payload, STASH_MAX_PACKET_SIZE);
    if (offset > self->received || self->received - offset >= bytes.size) {
        PROBE_IF(offset > self->received, STREAM_GAP);
        return;
    }
    size_t known = (size_t)(self->received - offset);
    PROBE_IF(known > 0, RESENT_BYTES_SKIPPED);
    self->received += bytes.size - known;
    known = DEFECT(RESEND_RUNS_TWICE) && world->client == NULL ? 0 : known;
    size_t fresh = bytes.size - known;
    if (self->incoming.count + fresh > most) {
        channel_fail(self, STASH_ENDED_BY_OVERFLOW);
    } else if (!VEC_ROOM(world_heap(world), self->incoming, fresh)) {
        channel_fail(self, STASH_ENDED_BY_MEMORY);
    } else {
        memcpy(self->incoming.at + self->incoming.count, bytes.bytes + known, fresh);
        self->incoming.count += (uint32_t)fresh;
    }
}

void channel_consume(channel *self, const reader *in) {
    uint32_t done = (uint32_t)(in->at - self->incoming.at);
    VEC_CUT(self->incoming, 0, done);
    if (in->failed) {
        channel_fail(self, STASH_ENDED_BY_BAD_DATA);
    }
}

void channel_put_message(stash_world *world, channel *self, span message) {
    uint32_t done = (uint32_t)(self->acked - self->outgoing_start);
    if (done > self->outgoing.count / 2) {
        VEC_CUT(self->outgoing, 0, done);
        self->outgoing_start = self->acked;
    }
    if (channel_stream_end(self) - self->acked > STREAM_LIMIT) {
        channel_fail(self, STASH_ENDED_BY_OVERFLOW);
    } else if (!VEC_ROOM(world_heap(world), self->outgoing, message.size + 2)) {
        channel_fail(self, STASH_ENDED_BY_MEMORY);
    } else {
        writer out = {self->outgoing.at, self->outgoing.count, self->outgoing.capacity};
        put_span(&out, message);
        self->outgoing.count = (uint32_t)out.size;
    }
}

static uint32_t ack_interval(const channel *self) {
    return self->tick_rate / ACKS_PER_S;
}

static uint64_t probe_wake(const channel *self) {
    if (!channel_awaits_ack(self)) {
        return STASH_NEVER;
    }
    uint32_t wait = (self->round_trip_ticks * 3 / 2 + ack_interval(self) + 1) << self->backoff;
    return self->asked_at + MAX(MIN(wait, self->tick_rate), 3);
}

uint64_t channel_send_wake(const channel *self, bool has_changes) {
    uint64_t wake = 0;
    if (!channel_has_news(self, has_changes)) {
        uint64_t bare =
            self->sent_at + (self->owes_ack ? ack_interval(self) : KEEP_ALIVE_S * self->tick_rate);
        uint64_t probe = probe_wake(self);
        wake = MIN(bare, probe);
    }
    return MAX(wake, self->busy_until >> 16);
}

uint64_t channel_silence_wake(const channel *self) {
    return self->heard_at + (uint64_t)SILENCE_S * self->tick_rate;
}

bool channel_is_paced_out(const channel *self, uint64_t now) {
    return self->busy_until >> 16 > now;
}

size_t channel_packet_budget(const channel *self) {
    uint32_t quarter_second = self->bytes_per_second / 4;
    return self->bytes_per_second == 0 ? STASH_MAX_PACKET_SIZE
                                       : MIN(MAX(quarter_second, 128), STASH_MAX_PACKET_SIZE);
}

static void begin_packet(outgoing_packet *packet) {
    packet->out = (writer){packet->bytes, PACKET_HEADER_SIZE, sizeof packet->bytes};
    packet->flags = 0;
    packet->includes = 0;
    packet->changes = packet->round = 0;
}

bool channel_begin(channel *self, uint64_t now, outgoing_packet *packet) {
    begin_packet(packet);
    if (probe_wake(self) > now) {
        return false;
    }
    packet->flags = PACKET_WANTS_ACK;
    self->sent = self->acked;
    self->backoff = MIN(self->backoff + 1, 8);
    return true;
}

void channel_write_stream(channel *self, outgoing_packet *packet, size_t most) {
    uint64_t end = channel_stream_end(self);
    uint64_t from = end - self->acked <= MIN(PIGGYBACK_BYTES, most) ? self->acked : self->sent;
    size_t size = (size_t)MIN(end - from, most);
    if (size > 0) {
        packet->flags |= PACKET_HAS_STREAM;
        put_varint(&packet->out, from);
        put_span(&packet->out, (span){self->outgoing.at + (from - self->outgoing_start), size});
        self->sent = from + size;
    }
}

static void track_packet(stash_world *world, channel *self, const outgoing_packet *packet) {
    bool has_stream = (packet->flags & PACKET_HAS_STREAM) != 0;
    if (packet->changes == 0 && (!has_stream || self->flight.count >= MAX_PACKETS_IN_FLIGHT)) {
        return;
    }
    if (!VEC_ROOM(world_heap(world), self->flight, 1)) {
        channel_fail(self, STASH_ENDED_BY_MEMORY);
        return;
    }
    self->flight.at[self->flight.count++] = (sent_packet){
        self->next_sequence, world->now, has_stream ? self->sent : 0, packet->changes, packet->round};
}

void channel_send(stash_world *world, channel *self, outgoing_packet *packet) {
    size_t size = packet->out.size;
    ASSERT(size <= STASH_MAX_PACKET_SIZE);
    stash_player sender = self->player;
    if (size > PACKET_HEADER_SIZE || (packet->flags & PACKET_WANTS_ACK) != 0) {
        packet->flags |= PACKET_WANTS_ACK;
        self->asked_at = world->now;
        sender = self->claimed != 0 ? self->claimed : sender;
        self->claimed = 0;
        track_packet(world, self, packet);
    }
    packet_header header = {.token = self->token,
                            .player = (uint16_t)sender,
                            .sequence = self->next_sequence++,
                            .ack = self->newest,
                            .ack_bits = self->received_bits,
                            .flags = packet->flags,
                            .tick = world->now,
                            .stream_ack = (uint32_t)self->received,
                            .includes = packet->includes};
    packet_seal(packet->bytes, size, &header);
    self->owes_ack = false;
    self->sent_at = world->now;
    if (self->bytes_per_second > 0) {
        uint64_t duration = ((uint64_t)size * self->tick_rate << 16) / self->bytes_per_second + 1;
        self->busy_until = MAX(self->busy_until, world->now << 16) + duration;
    }
    world->def.send(world->def.user, self->player, packet->bytes, size);
}

void channel_say_goodbye(stash_world *world, channel *self, stash_ending ending) {
    outgoing_packet packet;
    begin_packet(&packet);
    packet.flags = (uint8_t)(PACKET_GOODBYE | (uint32_t)ending << PACKET_ENDING_SHIFT);
    channel_send(world, self, &packet);
}
