// Packets, and the messages of their reliable stream. docs/networking.md has the format.
#ifndef CORE_WIRE_PACKET_H
#define CORE_WIRE_PACKET_H

#include "core/wire/bytes.h"

enum {
    PACKET_HEADER_SIZE = 31
};

enum {
    PACKET_HAS_STREAM = 1,
    PACKET_WANTS_ACK = 2,
    PACKET_GOODBYE = 4,
    PACKET_ENDING_SHIFT = 3 // the stash_ending of a goodbye
};

enum {
    MESSAGE_RESULT,
    MESSAGE_STATE,
    MAX_MESSAGE_SIZE = STASH_MAX_PACKET_SIZE
};

typedef struct packet_header {
    uint32_t token;
    uint16_t player;
    uint16_t sequence, ack;
    uint32_t ack_bits;
    uint8_t flags;
    uint64_t tick;
    uint32_t stream_ack;
    uint16_t includes;
} packet_header;

// What a player may say of an operation.
typedef struct request {
    uint8_t verb;
    bool placed, rotated, swap;
    stash_inventory inventory, target;
    uint32_t stack;
    int32_t count;
    stash_point at;
    span data; // borrowed from the operation or the message
} request;

// Writes the header and checksum in front of the payload.
INTERNAL void packet_seal(uint8_t *bytes, size_t size, const packet_header *header);
// False if it is damaged.
INTERNAL bool packet_open(span bytes, packet_header *header, reader *payload);

// Reads one message, if all of it has arrived. A size past the limit fails the reader.
INTERNAL bool message_next(reader *in, reader *message);

INTERNAL request request_of(const stash_op *op);
INTERNAL stash_op request_op(const request *asked, stash_player player);
INTERNAL void request_write(writer *out, const request *asked);
INTERNAL bool request_read(reader *in, request *asked);

#endif
