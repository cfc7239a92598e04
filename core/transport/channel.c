#include "core/transport/channel.h"

enum {
    SILENCE_S = 60,
    KEEP_ALIVE_S = 5,
    ACKS_PER_S = 8,
    ACK_AT_ONCE_BYTES = 2 * STASH_MAX_PACKET_SIZE - 64, // so that a small window keeps moving
    LONGEST_REORDERING_S = 4,
    LONGEST_REORDERING_TICKS = 8, // on top of that
    PIECE_OVERHEAD = 10,          // its offset and size
    FIRST_NUMBER = 1 << 16        // so that no ack can name a number below 0
};

channel channel_make(const stash_world *world, stash_player player, uint32_t token) {
    return (channel){.player = player,
                     .token = token,
                     .tick_rate = world->def.tick_rate,
                     .next_number = FIRST_NUMBER + (uint64_t)world->def.first_sequence,
                     .congestion = congestion_make(world->def.tick_rate),
                     .heard_at = world->now,
                     .sent_at = world->now};
}

void channel_free(stash_world *world, channel *self) {
    heap_release(world_heap(world), self->flight.at);
    stream_free(world_heap(world), &self->outgoing, &self->incoming);
}

void channel_fail(channel *self, stash_ending ending) {
    if (!self->failed) {
        self->failed = true;
        self->ending = ending;
    }
}

static void fail_unless_ok(channel *self, stream_result result) {
    if (result != STREAM_OK) {
        channel_fail(self, result == STREAM_FULL ? STASH_ENDED_BY_OVERFLOW : STASH_ENDED_BY_MEMORY);
    }
}

static uint32_t ack_interval(const channel *self) {
    return self->tick_rate / ACKS_PER_S;
}

static uint32_t ack_patience(const channel *self) {
    return congestion_patience(&self->congestion) + ack_interval(self);
}

packet_fate channel_fate_of(const channel *self, const packet_header *header, uint64_t number) {
    uint64_t newest = self->next_number - 1 - (uint16_t)(self->next_number - 1 - header->ack);
    return (header->flags & PACKET_HAS_ACK) != 0 && number <= newest ? packet_fate_at(header, newest - number)
                                                                     : PACKET_UNTOLD;
}

static void forget_deliveries(channel *self, uint64_t now, const packet_header *header) {
    uint32_t kept = 0;
    uint32_t told = 0;
    for (; told < self->flight.count; told++) {
        const sent_packet *sent = &self->flight.at[told];
        packet_fate fate = channel_fate_of(self, header, sent->number);
        if (fate == PACKET_UNTOLD) {
            break;
        }
        if (DEFECT(RESEND_ALL_AFTER_GAP) && sent->piece.end > self->outgoing.acked) {
            self->outgoing.sent = self->outgoing.acked;
            for (uint32_t i = 0; i < self->flight.count; i++) {
                self->flight.at[i].piece = (byte_range){0};
            }
        }
        if (fate == PACKET_MISSING && !DEFECT(RESEND_ALL_AFTER_GAP)) {
            self->flight.at[kept++] = *sent;
            continue;
        }
        uint64_t ticks = MIN(now - MIN(now, sent->tick), (uint64_t)SILENCE_S * self->tick_rate);
        congestion_note_delivery(&self->congestion, self->tick_rate,
                                 (delivery){sent->size, (uint32_t)ticks, sent->went_alone, sent->was_needed});
        self->bytes_in_flight -= sent->size;
        self->progress_at = sent->piece.end > self->outgoing.acked ? now : self->progress_at;
        self->backoff = 0;
    }
    VEC_CUT(self->flight, kept, told - kept);

    // Only now, when the round trip has been measured.
    uint64_t latest = now + (uint64_t)LONGEST_REORDERING_S * self->tick_rate + LONGEST_REORDERING_TICKS;
    for (; kept > 0 && self->flight.at[kept - 1].lost_at == 0; kept--) {
        sent_packet *overtaken = &self->flight.at[kept - 1];
        overtaken->lost_at = MIN(overtaken->tick + ack_patience(self), latest);
        self->backoff = 0;
    }
}

static void forget_losses(stash_world *world, channel *self, uint64_t now) {
    uint32_t kept = 0;
    uint32_t overtaken = 0;
    for (; overtaken < self->flight.count && self->flight.at[overtaken].lost_at != 0; overtaken++) {
        const sent_packet *sent = &self->flight.at[overtaken];
        if (sent->lost_at > now) {
            self->flight.at[kept++] = *sent;
            continue;
        }
        congestion_note_loss(&self->congestion, sent->size);
        self->bytes_in_flight -= sent->size;
        fail_unless_ok(self, stream_note_loss(world_heap(world), &self->outgoing, sent->piece));
    }
    VEC_CUT(self->flight, kept, overtaken - kept);
}

static void read_ack(stash_world *world, channel *self, uint64_t now, const packet_header *header) {
    if (header->stream_ack < self->outgoing.acked || header->stream_ack > stream_end(&self->outgoing)) {
        channel_fail(self, STASH_ENDED_BY_BAD_DATA);
        return;
    }
    if (header->stream_ack > self->outgoing.acked) {
        stream_note_ack(&self->outgoing, header->stream_ack);
        self->progress_at = now;
        self->backoff = 0;
    }
    forget_deliveries(self, now, header);
    forget_losses(world, self, now);
}

static void read_piece(stash_world *world, channel *self, incoming_packet *packet, size_t most) {
    if ((packet->header.flags & PACKET_HAS_STREAM) == 0) {
        return;
    }
    if (DEFECT(RESEND_RUNS_TWICE) && world->client == NULL) {
        reader ahead = packet->state;
        uint64_t offset = get_varint(&ahead);
        if (offset < self->incoming.start && stream_readable(&self->incoming).size == 0) {
            self->incoming.start = self->incoming.received = offset;
            self->incoming.bytes.count = self->incoming.early.count = 0;
        }
    }
    fail_unless_ok(self, stream_read_piece(world_heap(world), &self->incoming, &packet->state, most));
}

// Its state could undo what newer packets have brought, so that is dropped, and the sender told.
static void read_old_packet(stash_world *world, channel *self, incoming_packet *packet, size_t most) {
    if (DEFECT(RESEND_ALL_AFTER_GAP) && (packet->header.flags & PACKET_HAS_STREAM) != 0) {
        get_varint(&packet->state);
        get_span(&packet->state, STASH_MAX_PACKET_SIZE);
    } else {
        read_piece(world, self, packet, most);
    }
    receipts_note_late(&self->receipts, &packet->header,
                       reader_has_more(&packet->state) ? PACKET_TOO_LATE : PACKET_USED);
    packet->state.at = DEFECT(OLD_PACKET_WINS) ? packet->state.at : packet->state.end;
}

static bool is_ours(channel *self, uint64_t now, const incoming_packet *packet) {
    if (self == NULL || self->failed || packet->header.token != self->token) {
        return false;
    }
    self->heard_at = MAX(self->heard_at, now);
    PROBE_IF(packet->header.player != self->player, FORGED_SENDER);
    return packet->header.player == self->player || DEFECT(REQUESTER_FROM_PACKET);
}

bool channel_receive(stash_world *world, channel *self, uint64_t now, span bytes, size_t most,
                     stash_connection_status *counters, incoming_packet *packet) {
    const packet_header *header = &packet->header;
    if (!packet_open(bytes, &packet->header, &packet->state)) {
        PROBE(DAMAGED_PACKET);
        counters->damaged++;
        return false;
    }
    if (!is_ours(self, now, packet)) {
        counters->foreign++;
        return false;
    }
    if (packet->state.failed || header->tick > MAX_TICK) {
        channel_fail(self, STASH_ENDED_BY_BAD_DATA);
        return false;
    }
    arrival order = receipts_classify(&self->receipts, header);
    packet->is_newest = order == ARRIVAL_NEWEST;
    PROBE_IF(!packet->is_newest, STALE_PACKET);
    counters->stale += !packet->is_newest;
    if (order == ARRIVAL_AGAIN) {
        return false;
    }
    self->unacked_bytes += (header->flags & PACKET_WANTS_ACK) != 0 ? (uint32_t)bytes.size : 0;
    if (packet->is_newest) {
        receipts_note_newest(&self->receipts, header);
        if ((header->flags & PACKET_GOODBYE) != 0) {
            channel_fail(self, (stash_ending)MIN(header->ending, STASH_ENDED_BY_MEMORY));
        } else if ((header->flags & PACKET_HAS_ACK) != 0) {
            read_ack(world, self, now, header);
        }
        read_piece(world, self, packet, most);
    } else {
        read_old_packet(world, self, packet, most);
    }
    if (packet->state.failed) {
        channel_fail(self, STASH_ENDED_BY_BAD_DATA);
    }
    return !self->failed;
}

void channel_consume(channel *self, const reader *in) {
    stream_consume(&self->incoming, (size_t)(in->at - self->incoming.bytes.at));
    if (in->failed) {
        channel_fail(self, STASH_ENDED_BY_BAD_DATA);
    }
}

void channel_put_message(stash_world *world, channel *self, span message) {
    fail_unless_ok(self, stream_put_message(world_heap(world), &self->outgoing, message));
}

static uint64_t probe_wake(const channel *self) {
    if (!channel_awaits_ack(self) && channel_has_room(self)) {
        return STASH_NEVER;
    }
    uint64_t wait = (uint64_t)ack_patience(self) << self->backoff;
    return self->asked_at + MAX(MIN(wait, self->tick_rate), 3);
}

static uint32_t longest_quiet(const channel *self) {
    if (self->unacked_bytes == 0) {
        return KEEP_ALIVE_S * self->tick_rate;
    }
    return self->unacked_bytes < ACK_AT_ONCE_BYTES ? ack_interval(self) : 0;
}

uint64_t channel_send_wake(const channel *self, bool has_changes) {
    uint64_t wake = 0;
    if (!channel_has_news(self, has_changes)) {
        uint64_t bare = self->sent_at + longest_quiet(self);
        uint64_t probe = probe_wake(self);
        wake = MIN(bare, probe);
    }
    return MAX(wake, self->busy_until >> 16);
}

uint64_t channel_silence_wake(const channel *self) {
    bool outstanding = self->outgoing.acked < self->outgoing.sent;
    uint64_t since = outstanding ? MIN(self->heard_at, self->progress_at) : self->heard_at;
    return since + (uint64_t)SILENCE_S * self->tick_rate;
}

bool channel_is_paced_out(const channel *self, uint64_t now) {
    return self->busy_until >> 16 > now;
}

size_t channel_packet_budget(const channel *self) {
    uint32_t quarter_second = self->bytes_per_second / 4;
    return self->bytes_per_second == 0 ? STASH_MAX_PACKET_SIZE
                                       : MIN(MAX(quarter_second, 128), STASH_MAX_PACKET_SIZE);
}

void channel_begin(stash_world *world, channel *self, packet_header header, outgoing_packet *packet) {
    packet->is_probe = probe_wake(self) <= world->now;
    self->backoff = MIN(self->backoff + packet->is_probe, 8);
    forget_losses(world, self, world->now);
    packet->may_add = channel_has_room(self);
    packet->has_changes = false;
    packet->piece = (byte_range){0};

    header.token = self->token;
    header.player = (uint16_t)self->player;
#ifdef STASH_HARNESS
    if (self->claimed != 0 && (header.flags & PACKET_GOODBYE) == 0 &&
        (packet->is_probe || channel_has_news(self, false))) {
        header.player = (uint16_t)self->claimed;
        self->claimed = 0;
    }
#endif
    header.sequence = (uint16_t)self->next_number;
    header.tick = world->now;
    if (self->flight.count > 0) {
        header.awaited = (uint8_t)MIN(self->next_number - self->flight.at[0].number, ACK_WINDOW - 1);
    }
    uint8_t fates[MAX_FATE_BYTES];
    if ((header.flags & PACKET_HAS_ACK) != 0 && (self->unacked_bytes > 0 || self->receipts.sender_waits)) {
        receipts_report(&self->receipts, &header, fates);
        header.stream_ack = self->incoming.received;
        self->unacked_bytes = 0;
    } else {
        header.flags &= (uint8_t)~PACKET_HAS_ACK;
    }
    packet->out = (writer){packet->bytes, 0, sizeof packet->bytes};
    packet_write_header(&packet->out, &header);
    packet->header_size = packet->out.size;
    packet->flags = packet->is_probe ? PACKET_WANTS_ACK : 0;
}

void channel_write_stream(stash_world *world, channel *self, outgoing_packet *packet, size_t room) {
    stream_sender *stream = &self->outgoing;
    size_t most = MAX(room, 2 * PIECE_OVERHEAD) - PIECE_OVERHEAD;
    byte_range piece = {stream->acked, stream->sent};
    if (packet->may_add && stream_has_unsent(stream)) {
        self->progress_at = piece.start == piece.end ? world->now : self->progress_at;
        piece = packet->piece = stream_take_piece(stream, most);
    } else if (!packet->is_probe || piece.end - piece.start > MIN(MAX_REPEATED_BYTES, most)) {
        return;
    }
    if (piece.start < piece.end) {
        packet->flags |= PACKET_HAS_STREAM;
        stream_write_piece(stream, piece, &packet->out);
    }
}

static void track_packet(stash_world *world, channel *self, const outgoing_packet *packet) {
    if (!VEC_ROOM(world_heap(world), self->flight, 1)) {
        channel_fail(self, STASH_ENDED_BY_MEMORY);
        return;
    }
    self->bytes_in_flight += (uint32_t)packet->out.size;
    self->flight.at[self->flight.count] =
        (sent_packet){.number = self->next_number,
                      .tick = world->now,
                      .piece = packet->piece,
                      .size = (uint32_t)packet->out.size,
                      .went_alone = self->flight.count == 0,
                      .was_needed = 2 * self->bytes_in_flight >= self->congestion.window};
    self->flight.count++;
}

uint64_t channel_send(stash_world *world, channel *self, outgoing_packet *packet) {
    size_t size = packet->out.size;
    ASSERT(size <= STASH_MAX_PACKET_SIZE);
    if (size > packet->header_size || packet->is_probe) {
        packet->flags |= PACKET_WANTS_ACK;
        self->asked_at = world->now;
    }
    if (packet->has_changes || packet->piece.start < packet->piece.end) {
        track_packet(world, self, packet);
    }
    packet_seal(packet->bytes, size, packet->flags);
    self->sent_at = world->now;
    if (self->bytes_per_second > 0) {
        uint64_t duration = ((uint64_t)size * self->tick_rate << 16) / self->bytes_per_second + 1;
        self->busy_until = MAX(self->busy_until, world->now << 16) + duration;
    }
    world->def.send(world->def.user, self->player, packet->bytes, size);
    return self->next_number++;
}

void channel_say_goodbye(stash_world *world, channel *self, stash_ending ending) {
    outgoing_packet packet;
    channel_begin(world, self, (packet_header){.flags = PACKET_GOODBYE, .ending = (uint8_t)ending}, &packet);
    channel_send(world, self, &packet);
}
