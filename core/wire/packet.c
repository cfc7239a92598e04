#include "core/wire/packet.h"

enum {
    OPTION_PLACED = 1,
    OPTION_ROTATED = 2,
    OPTION_SWAP = 4,
    OPTION_CONTAINER = 8,
    OPTION_TARGET_CONTAINER = 16
};

enum {
    AT_TOKEN = 4,
    AT_SEQUENCE = 8,
    AT_FLAGS = 10,
    AT_PLAYER = 11
};

static void put_short(writer *out, uint16_t value) {
    put_byte(out, value & 0xFFU);
    put_byte(out, value >> 8);
}

static uint16_t get_short(reader *in) {
    uint32_t low = get_byte(in);
    return (uint16_t)(low | get_byte(in) << 8);
}

void packet_write_header(writer *out, const packet_header *header) {
    ASSERT(out->size == 0 && out->capacity >= AT_PLAYER);
    uint32_t flags = header->flags | (header->awaited > 0 ? PACKET_HAS_AWAITED : 0U) |
                     (header->fates.size > 0 ? PACKET_HAS_FATES : 0U) |
                     (header->stream_ack > 0 ? PACKET_HAS_STREAM_ACK : 0U);
    store_le(out->bytes + AT_TOKEN, header->token, 4);
    store_le(out->bytes + AT_SEQUENCE, header->sequence, 2);
    out->bytes[AT_FLAGS] = (uint8_t)flags;
    out->size = AT_PLAYER;
    put_varint(out, header->player);
    put_varint(out, header->tick);
    if (flags & PACKET_GOODBYE) {
        put_byte(out, header->ending);
    }
    if (flags & PACKET_HAS_AWAITED) {
        put_byte(out, header->awaited);
    }
    if (flags & PACKET_HAS_ACK) {
        put_short(out, header->ack);
    }
    if (flags & PACKET_HAS_FATES) {
        put_span(out, header->fates);
    }
    if (flags & PACKET_HAS_STREAM_ACK) {
        put_varint(out, header->stream_ack);
    }
    if (flags & PACKET_HAS_INCLUDES) {
        put_short(out, header->includes);
    }
}

void packet_seal(uint8_t *bytes, size_t size, uint8_t more_flags) {
    ASSERT(size >= SMALLEST_PACKET_SIZE && size <= STASH_MAX_PACKET_SIZE);
    bytes[AT_FLAGS] |= more_flags;
    store_le(bytes, checksum(bytes + AT_TOKEN, size - AT_TOKEN), 4);
}

void packet_read_header(span bytes, packet_header *header, reader *payload) {
    ASSERT(bytes.size >= SMALLEST_PACKET_SIZE);
    reader in = {bytes.bytes + AT_PLAYER, bytes.bytes + bytes.size, false};
    uint8_t flags = header->flags = bytes.bytes[AT_FLAGS];
    header->token = (uint32_t)load_le(bytes.bytes + AT_TOKEN, 4);
    header->sequence = (uint16_t)load_le(bytes.bytes + AT_SEQUENCE, 2);
    header->player = (uint16_t)get_up_to(&in, UINT16_MAX);
    header->tick = get_varint(&in);
    header->ending = flags & PACKET_GOODBYE ? (uint8_t)get_byte(&in) : 0;
    header->awaited = flags & PACKET_HAS_AWAITED ? (uint8_t)get_byte(&in) : 0;
    header->ack = flags & PACKET_HAS_ACK ? get_short(&in) : 0;
    header->fates = flags & PACKET_HAS_FATES ? get_span(&in, MAX_FATE_BYTES) : (span){NULL, 0};
    header->stream_ack = flags & PACKET_HAS_STREAM_ACK ? get_varint(&in) : 0;
    header->includes = flags & PACKET_HAS_INCLUDES ? get_short(&in) : 0;
    *payload = in;
}

bool packet_open(span bytes, packet_header *header, reader *payload) {
    if (bytes.size < SMALLEST_PACKET_SIZE || bytes.size > STASH_MAX_PACKET_SIZE ||
        load_le(bytes.bytes, 4) != (uint32_t)checksum(bytes.bytes + AT_TOKEN, bytes.size - AT_TOKEN)) {
        return false;
    }
    packet_read_header(bytes, header, payload);
    return true;
}

packet_fate packet_fate_at(const packet_header *header, uint64_t age) {
    if (age >= ACK_WINDOW) {
        return PACKET_MISSING;
    }
    if (age == 0 || (age - 1) / 4 >= header->fates.size) {
        return PACKET_USED;
    }
    uint32_t bits = header->fates.bytes[(age - 1) / 4] >> (age - 1) % 4 * 2 & 3U;
    return (packet_fate)MIN(bits, PACKET_TOO_LATE);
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
                     .container = op->container,
                     .target_container = op->target_container,
                     .value = op->verb == STASH_MAKE ? (uint64_t)op->value : 0,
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
                      .container = asked->container,
                      .target_container = asked->target_container,
                      .value = (int64_t)(asked->value & INT64_MAX),
                      .stack = asked->stack,
                      .count = asked->count,
                      .at = asked->at,
                      .placed = asked->placed,
                      .rotated = asked->rotated,
                      .swap = asked->swap,
                      .data = asked->data.bytes,
                      .data_size = asked->data.size};
}

static bool carries_value(const request *asked) {
    return asked->verb == STASH_MAKE || asked->verb == STASH_TRADE;
}

void request_write(writer *out, const request *asked) {
    put_byte(out, asked->verb);
    put_byte(out, (asked->placed ? OPTION_PLACED : 0U) | (asked->rotated ? OPTION_ROTATED : 0U) |
                      (asked->swap ? OPTION_SWAP : 0U) | (asked->container != 0 ? OPTION_CONTAINER : 0U) |
                      (asked->target_container != 0 ? OPTION_TARGET_CONTAINER : 0U));
    put_varint(out, asked->container != 0 ? asked->container : asked->inventory);
    put_varint(out, asked->stack);
    put_varint(out, asked->target_container != 0 ? asked->target_container : asked->target);
    put_signed(out, asked->count);
    put_point(out, asked->at);
    if (carries_value(asked)) {
        put_varint(out, asked->value);
    }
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
    asked->container = options & OPTION_CONTAINER ? get_varint(in) : 0;
    asked->inventory = options & OPTION_CONTAINER ? 0 : get_up_to(in, UINT32_MAX);
    asked->stack = get_up_to(in, UINT32_MAX);
    asked->target_container = options & OPTION_TARGET_CONTAINER ? get_varint(in) : 0;
    asked->target = options & OPTION_TARGET_CONTAINER ? 0 : get_up_to(in, UINT32_MAX);
    asked->count = get_int32(in);
    asked->at = get_point(in);
    asked->value = carries_value(asked) ? get_varint(in) : 0;
    asked->data = (span){in->at, (size_t)(in->end - in->at)};
    return !in->failed && asked->data.size <= (asked->verb == STASH_CUSTOM ? STASH_MAX_CUSTOM_BYTES : 0);
}
