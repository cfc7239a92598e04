// Works out from "Pace" in docs/libstash/wire.md what each end has in flight and when it must send, and holds
// libstash to that.
#include "core/net/client.h"
#include "core/replication/replication.h"
#include "sim/targets/libstash/audit.h"

enum {
    KIB = 1024,
    ACK_AT_ONCE_BYTES = 1984,
    MOST_REPEATED_BYTES = 128,
    PIECE_OVERHEAD = 10,
    MOST_PACKETS_AWAITED = 256
};

static bool keeps(audit *self, bool holds, const char *words) {
    return promise(self, AUDIT_PACE, holds, words);
}

static uint32_t tick_rate(const audit *self) {
    return self->adapter->scenario->settings.tick_rate;
}

void sender_start(audit *self, sender_state *end) {
    uint32_t guess = 64 * (2 + tick_rate(self) / 8);
    end->flight.count = 0;
    *end = (sender_state){
        .flight = end->flight, .window = 10 * KIB, .round_trip = guess, .deviation = guess / 8};
}

static uint32_t patience(const audit *self, const sender_state *end) {
    return (end->round_trip + 4 * end->deviation) / 64 + 1 + tick_rate(self) / 8;
}

static bool has_room(const sender_state *end) {
    return end->flight.count == 0 ||
           (end->in_flight < end->window && end->packets - end->flight.at[0].number < MOST_PACKETS_AWAITED);
}

static bool probe_is_due(const audit *self, const sender_state *end, uint64_t now) {
    bool awaits_ack = end->acked < end->sent ||
                      (end->flight.count > 0 && end->flight.at[end->flight.count - 1].lost_at == 0);
    uint64_t wait = MIN((uint64_t)patience(self, end) << end->probes, tick_rate(self));
    return (awaits_ack || !has_room(end)) && now >= end->asked_at + MAX(wait, 3);
}

static bool ack_is_due(const audit *self, const wire_end *end, uint64_t now) {
    return end->owed_bytes >= ACK_AT_ONCE_BYTES ||
           (end->owed_bytes > 0 && now >= end->sent_tick + tick_rate(self) / 8);
}

static void narrow(sender_state *end, uint32_t bytes) {
    end->window = MAX(end->window - bytes, 4 * KIB);
    end->was_narrowed = true;
}

static void note_delivery(const audit *self, sender_state *end, const flying_packet *packet, uint64_t now) {
    uint32_t trip = (uint32_t)MIN(now - MIN(now, packet->tick), 60 * tick_rate(self));
    uint32_t error = (uint32_t)llabs(64LL * trip - end->round_trip);
    end->deviation = end->has_measured ? (7 * end->deviation + error) / 8 : 16 * trip;
    end->round_trip = end->has_measured ? (7 * end->round_trip + 64 * trip) / 8 : 64 * trip;
    if (!end->has_measured || packet->went_alone || end->window == 4 * KIB || trip < end->shortest) {
        end->shortest = trip;
    }
    end->has_measured = true;
    if (trip > end->shortest + MAX(end->shortest, tick_rate(self) / 2) + end->deviation / 32 + 2) {
        narrow(end, packet->size / 2);
    } else if (packet->filled_half) {
        end->window += end->was_narrowed ? packet->size * KIB / end->window : packet->size;
        end->window = MIN(end->window, 256 * KIB);
    }
}

static void land(sender_state *end, uint32_t index) {
    end->in_flight -= end->flight.at[index].size;
    ARRAY_REMOVE(end->flight, index);
}

static void note_losses(sender_state *end, uint64_t now) {
    for (uint32_t i = 0; i < end->flight.count && end->flight.at[i].lost_at != 0;) {
        if (end->flight.at[i].lost_at <= now) {
            narrow(end, 2 * end->flight.at[i].size);
            land(end, i);
        } else {
            i++;
        }
    }
}

void sender_note_ack(audit *self, wire_end *wire, const wire_header *header, uint64_t now) {
    sender_state *end = &wire->sender;
    uint64_t told = end->packets - (uint16_t)(wire->next_sequence - 1 - header->ack);
    bool has_news = header->stream_ack > end->acked;
    end->acked = header->stream_ack;
    for (uint32_t i = 0; i < end->flight.count && end->flight.at[i].number < told;) {
        if (wire_fate_at(header, told - 1 - end->flight.at[i].number) == WIRE_MISSING) {
            i++;
        } else {
            note_delivery(self, end, &end->flight.at[i], now);
            land(end, i);
            has_news = true;
        }
    }
    for (uint32_t i = 0; i < end->flight.count && end->flight.at[i].number < told; i++) {
        flying_packet *missing = &end->flight.at[i];
        if (missing->lost_at == 0) {
            missing->lost_at = MIN(missing->tick + patience(self, end), now + 4 * tick_rate(self) + 8);
            has_news = true;
        }
    }
    end->probes = has_news ? 0 : end->probes;
    note_losses(end, now);
}

void sender_compare(audit *self, const sender_state *end, const channel *link) {
    keeps(self, link->flight.count == end->flight.count && link->bytes_in_flight == end->in_flight,
          "a packet is in flight until it is acknowledged or overdue");
    keeps(self,
          link->congestion.round_trip == end->round_trip && link->congestion.deviation == end->deviation,
          "its estimate of the round trip follows the acks");
    keeps(self, link->congestion.window == end->window, "its window follows acks and losses");
}

static void check_piece(audit *self, const wire_end *wire, const channel *link, const wire_header *header,
                        bool is_probe, bool on_server) {
    const sender_state *end = &wire->sender;
    size_t room = (wire->cap == 0 ? KIB : MIN(MAX(wire->cap / 4, 128), KIB)) - header->size;
    uint64_t piece_end = header->piece_offset + header->piece_size;
    keeps(self, header->piece_size <= room - PIECE_OVERHEAD, "a piece of the stream fits a packet's size");
    if (piece_end > end->sent && piece_end < MIN(stream_end(&link->outgoing), end->acked + 256 * KIB)) {
        keeps(self, header->piece_size + PIECE_OVERHEAD >= (on_server ? room / 2 : room),
              "new reliable bytes wait only for lack of room");
    }
    if (is_probe && end->acked < end->sent &&
        end->sent - end->acked + PIECE_OVERHEAD <=
            MIN(MOST_REPEATED_BYTES + PIECE_OVERHEAD, on_server ? room / 2 : room)) {
        keeps(self, header->piece_size > 0 || (on_server && (header->flags & WIRE_HAS_ACK) == 0),
              "a probe repeats a few reliable bytes");
    }
}

void sender_note_sent(audit *self, wire_end *wire, const channel *link, const wire_header *header,
                      size_t size, bool on_server) {
    sender_state *end = &wire->sender;
    uint64_t now = header->tick;
    bool is_probe = probe_is_due(self, end, now);
    bool had_room = has_room(end);
    end->probes = MIN(end->probes + is_probe, 8);
    note_losses(end, now);
    keeps(self,
          header->awaited == (end->flight.count > 0 ? MIN(end->packets - end->flight.at[0].number, 255) : 0),
          "a packet says how far back the oldest in flight is");
    keeps(self, size > header->size || is_probe == ((header->flags & WIRE_WANTS_ACK) != 0),
          "it probes when an ack is overdue, and only then");
    // What the server had to send may have gone since.
    keeps(self,
          on_server || size > header->size || is_probe || ack_is_due(self, wire, now) ||
              now >= wire->sent_tick + 5 * tick_rate(self) ||
              (had_room && stream_has_unsent(&link->outgoing)),
          "it sends no packet without a cause");
    check_piece(self, wire, link, header, is_probe, on_server);
    // The wire doesn't tell a repeat from the first time.
    bool is_tracked =
        link->flight.count > 0 && link->flight.at[link->flight.count - 1].number == link->next_number;
    keeps(self,
          is_tracked ? has_room(end) && size > header->size
                     : header->piece_size == 0 || (is_probe && header->piece_size <= MOST_REPEATED_BYTES),
          "all but repeats keep to the window");
    if (is_tracked) {
        end->in_flight += (uint32_t)size;
        flying_packet sent = {
            end->packets, now, 0, (uint32_t)size, end->flight.count == 0, 2 * end->in_flight >= end->window};
        *ARRAY_ADD(end->flight) = sent;
    }
    end->asked_at = header->flags & WIRE_WANTS_ACK ? now : end->asked_at;
    end->sent = MAX(end->sent, header->piece_offset + header->piece_size);
    end->packets++;
    sender_compare(self, end, link);
}

void sender_check_nothing_waits(audit *self, const wire_end *wire, bool has_news, uint64_t now) {
    const sender_state *end = &wire->sender;
    keeps(self, !has_news || !has_room(end), "it sends all that the window and the cap allow");
    keeps(self, wire->sent_tick == now || !(probe_is_due(self, end, now) || ack_is_due(self, wire, now)),
          "it sends an ack or a probe once that is due");
}
