#include "reports/utf8.h"

size_t utf8_decode(const char *bytes, size_t size, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t value = (uint8_t)bytes[0];
    *character = value;
    if (value < 0x80) {
        return 1;
    }
    size_t length = value >= 0xF0 ? 4 : value >= 0xE0 ? 3 : 2;
    if (value < 0xC0 || value > 0xF4 || length > size) {
        return 0;
    }
    value &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        value = value << 6 | ((uint8_t)bytes[i] & 0x3FU);
    }
    *character = value;
    bool surrogate = value >= 0xD800 && value <= 0xDFFF;
    return value < smallest[length] || value > 0x10FFFF || surrogate ? 0 : length;
}

bool is_control_character(uint32_t character) {
    // U+FFFE and U+FFFF are no characters, and XML can't hold them.
    return character < 0x20 || (character >= 0x7F && character < 0xA0) || (character | 1) == 0xFFFF;
}
