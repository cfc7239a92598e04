#include "core/wire/packet.h"

enum {
    OPTION_PLACED = 1,
    OPTION_ROTATED = 2,
    OPTION_SWAP = 4
};

void packet_seal(uint8_t *bytes, size_t size, const packet_header *header) {
    // Whole words, as the checksum reads them, because a load that spans several fresh stores stalls.
    store_le(bytes + 4, header->token | (uint64_t)header->player << 32 | (uint64_t)header->sequence << 48, 8);
    store_le(bytes + 12,
             header->ack | (uint64_t)header->ack_bits << 16 | (uint64_t)header->flags << 48 |
                 header->tick << 56,
             8);
    store_le(bytes + 20, header->tick >> 8 | (uint64_t)header->stream_ack << 40, 8);
    bytes[28] = (uint8_t)(header->stream_ack >> 24);
    store_le(bytes + 29, header->includes, 2);
    store_le(bytes, checksum(bytes + 4, size - 4), 4);
}

bool packet_open(span bytes, packet_header *header, reader *payload) {
    const uint8_t *at = bytes.bytes;
    if (bytes.size < PACKET_HEADER_SIZE || bytes.size > STASH_MAX_PACKET_SIZE ||
        load_le(at, 4) != (uint32_t)checksum(at + 4, bytes.size - 4)) {
        return false;
    }
    *header = (packet_header){.token = (uint32_t)load_le(at + 4, 4),
                              .player = (uint16_t)load_le(at + 8, 2),
                              .sequence = (uint16_t)load_le(at + 10, 2),
                              .ack = (uint16_t)load_le(at + 12, 2),
                              .ack_bits = (uint32_t)load_le(at + 14, 4),
                              .flags = at[18],
                              .tick = load_le(at + 17, 8) >> 16,
                              .stream_ack = (uint32_t)load_le(at + 25, 4),
                              .includes = (uint16_t)load_le(at + 29, 2)};
    *payload = (reader){at + PACKET_HEADER_SIZE, at + bytes.size, false};
    return true;
}

bool message_next(reader *in, reader *message) {
    reader ahead = *in;
    uint64_t size = get_varint(&ahead);
    // The largest size takes two bytes, so one that has fewer may be still on its way.
    if (!reader_require(in, ahead.failed ? in->end - in->at < 2 : size <= MAX_MESSAGE_SIZE) || ahead.failed ||
        size > (uint64_t)(ahead.end - ahead.at)) {
        return false;
    }
    *message = (reader){ahead.at, ahead.at + size, false};
    in->at = message->end;
    return true;
}

request request_of(const stash_op *op) {
    return (request){.verb = (uint8_t)MIN((uint32_t)op->verb, UINT8_MAX),
                     .placed = op->placed,
                     .rotated = op->rotated,
                     .swap = op->swap,
                     .inventory = op->inventory,
                     .target = op->target,
                     .stack = op->stack,
                     .count = op->count,
                     .at = op->at,
                     .data = {op->data, op->verb == STASH_CUSTOM ? op->data_size : 0}};
}

stash_op request_op(const request *asked, stash_player player) {
    return (stash_op){.size = sizeof(stash_op),
                      .verb = (stash_verb)asked->verb,
                      .player = player,
                      .inventory = asked->inventory,
                      .target = asked->target,
                      .stack = asked->stack,
                      .count = asked->count,
                      .at = asked->at,
                      .placed = asked->placed,
                      .rotated = asked->rotated,
                      .swap = asked->swap,
                      .data = asked->data.bytes,
                      .data_size = asked->data.size};
}

void request_write(writer *out, const request *asked) {
    put_byte(out, asked->verb);
    put_byte(out, (asked->placed ? OPTION_PLACED : 0U) | (asked->rotated ? OPTION_ROTATED : 0U) |
                      (asked->swap ? OPTION_SWAP : 0U));
    put_varint(out, asked->inventory);
    put_varint(out, asked->stack);
    put_varint(out, asked->target);
    put_signed(out, asked->count);
    put_point(out, asked->at);
    if (asked->data.size > 0) {
        put_bytes(out, asked->data.bytes, asked->data.size);
    }
}

bool request_read(reader *in, request *asked) {
    asked->verb = (uint8_t)get_byte(in);
    uint32_t options = get_byte(in);
    asked->placed = (options & OPTION_PLACED) != 0;
    asked->rotated = (options & OPTION_ROTATED) != 0;
    asked->swap = (options & OPTION_SWAP) != 0;
    asked->inventory = get_up_to(in, UINT32_MAX);
    asked->stack = get_up_to(in, UINT32_MAX);
    asked->target = get_up_to(in, UINT32_MAX);
    asked->count = get_int32(in);
    asked->at = get_point(in);
    asked->data = (span){in->at, in->failed ? 0 : (size_t)(in->end - in->at)};
    return !in->failed && asked->data.size <= (asked->verb == STASH_CUSTOM ? STASH_MAX_CUSTOM_BYTES : 0);
}
