// Reads a packet's header as docs/libstash/wire.md describes it, sharing no code with libstash. So a mistake
// that libstash's writer and reader make alike still shows.
#ifndef CORE_HARNESS_SECOND_READER_H
#define CORE_HARNESS_SECOND_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WIRE_HAS_STREAM = 1,
    WIRE_WANTS_ACK = 2,
    WIRE_GOODBYE = 4,
    WIRE_HAS_AWAITED = 8,
    WIRE_HAS_ACK = 16,
    WIRE_HAS_FATES = 32,
    WIRE_HAS_STREAM_ACK = 64,
    WIRE_HAS_INCLUDES = 128
};

// What an ack says of a packet.
enum {
    WIRE_USED,
    WIRE_MISSING,
    WIRE_TOO_LATE
};

typedef struct wire_header {
    uint32_t token;
    uint16_t player, sequence, ack;
    uint8_t flags, awaited;
    uint64_t tick, stream_ack;
    // Only read.
    const uint8_t *fates;
    size_t fates_size;
    uint8_t ending;
    uint16_t includes;
    size_t size;
    uint64_t piece_offset;
    size_t piece_size, state_at;
    bool has_state; // after the header and any reliable bytes
} wire_header;

typedef struct packet_reader {
    const uint8_t *bytes;
    size_t at, size;
} packet_reader;

// Past the end there are zeroes.
uint64_t next_wire_fixed(packet_reader *in, size_t size);
uint64_t next_wire_number(packet_reader *in);

// Of saves and packets.
uint64_t stated_checksum(const uint8_t *bytes, size_t size);
// False if it is damaged.
bool read_wire_header(const uint8_t *bytes, size_t size, wire_header *header);
// Of the packet that is `age` older than the ack.
uint32_t wire_fate_at(const wire_header *header, uint64_t age);

#endif
