#include "core/harness/second_reader.h"

static uint64_t fixed_at(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size > 0) {
        value = value << 8 | bytes[--size];
    }
    return value;
}

static uint64_t stir(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * 0x9E3779B97F4A7C15U;
    return sum ^ sum >> 32;
}

uint64_t stated_checksum(const uint8_t *bytes, size_t size) {
    uint64_t sum = ((uint64_t)size + 1) * 0x9E3779B97F4A7C15U;
    uint64_t tail = 0;
    for (size_t word = 0; word < size / 8; word++) {
        sum = stir(sum, fixed_at(bytes + 8 * word, 8));
    }
    for (size_t at = size - size % 8; at < size; at++) {
        tail = tail * 256 + bytes[at];
    }
    return stir(sum, tail);
}

uint64_t next_wire_fixed(packet_reader *in, size_t size) {
    in->at += size;
    return in->at <= in->size ? fixed_at(in->bytes + in->at - size, size) : 0;
}

uint64_t next_wire_number(packet_reader *in) {
    uint64_t value = 0;
    for (uint64_t byte = 128, worth = 1; byte >= 128; worth *= 128) {
        byte = next_wire_fixed(in, 1);
        value += byte % 128 * worth;
    }
    return value;
}

bool read_wire_header(const uint8_t *bytes, size_t size, wire_header *header) {
    packet_reader in = {bytes, 0, size};
    if (size < 13 || next_wire_fixed(&in, 4) != (uint32_t)stated_checksum(bytes + 4, size - 4)) {
        return false;
    }
    header->token = (uint32_t)next_wire_fixed(&in, 4);
    header->sequence = (uint16_t)next_wire_fixed(&in, 2);
    uint8_t flags = header->flags = (uint8_t)next_wire_fixed(&in, 1);
    header->player = (uint16_t)next_wire_number(&in);
    header->tick = next_wire_number(&in);
    header->ending = flags & WIRE_GOODBYE ? (uint8_t)next_wire_fixed(&in, 1) : 0;
    header->awaited = flags & WIRE_HAS_AWAITED ? (uint8_t)next_wire_fixed(&in, 1) : 0;
    header->ack = flags & WIRE_HAS_ACK ? (uint16_t)next_wire_fixed(&in, 2) : 0;
    header->fates_size = flags & WIRE_HAS_FATES ? (size_t)next_wire_number(&in) : 0;
    header->fates = bytes + in.at;
    in.at += header->fates_size;
    header->stream_ack = flags & WIRE_HAS_STREAM_ACK ? next_wire_number(&in) : 0;
    header->includes = flags & WIRE_HAS_INCLUDES ? (uint16_t)next_wire_fixed(&in, 2) : 0;
    header->size = in.at;
    header->piece_offset = header->piece_size = 0;
    if (flags & WIRE_HAS_STREAM) {
        header->piece_offset = next_wire_number(&in);
        header->piece_size = (size_t)next_wire_number(&in);
        in.at += header->piece_size;
    }
    header->state_at = in.at;
    header->has_state = in.at < size;
    return true;
}

uint32_t wire_fate_at(const wire_header *header, uint64_t age) {
    if (age == 0 || age >= 256 || (age - 1) / 4 >= header->fates_size) {
        return age < 256 ? WIRE_USED : WIRE_MISSING;
    }
    return (uint32_t)(header->fates[(age - 1) / 4] >> (age - 1) % 4 * 2) % 4;
}
