// Reads the value of a trait, which is written alike in declarations and steps.
#include "sim/language/parser/parser.h"

static int64_t read_bound_exceptions(parser *in) {
    int64_t exceptions = 0;
    for (bool more = accept_mark(in, "="); more; more = accept_mark(in, ",")) {
        int bit = read_keyword(in, &bound_can_words);
        exceptions |= bit >= 0 ? 1 << bit : 0;
    }
    return exceptions;
}

static int64_t read_filter(parser *in) {
    static const char *const halves[] = {"require=", "block="};
    static const word_list words = WORDS("option", halves);
    uint64_t filter = 0;
    uint32_t seen = 0;
    while (is_word(peek(in, 0), halves[0]) || is_word(peek(in, 0), halves[1])) {
        int shift = read_option(in, &words, &seen) == 1 ? 32 : 0;
        filter |= (uint64_t)read_tag_mask(in) << shift;
    }
    return (int64_t)filter;
}

static int64_t read_mark(parser *in) {
    int32_t number = (int32_t)read_integer(in, INT32_MIN, INT32_MAX);
    return mark_of(number, accept_mark(in, ":") ? (uint32_t)read_integer(in, 0, MAX_MARK_BYTES) : 0);
}

static int64_t read_stack_limit(parser *in) {
    int32_t stacks = (int32_t)read_integer(in, 0, INT32_MAX);
    return stack_limit_of(stacks, accept_mark(in, ":") ? (int32_t)read_integer(in, 1, INT32_MAX) : 0);
}

int64_t read_trait_value(parser *in, trait_kind kind) {
    switch (kind) {
    case TRAIT_WEIGHT:
        return read_thousandths(in, INT32_MAX);
    case TRAIT_MAX_WEIGHT: // bounds a sum, so it may be more than any one weight
        return read_thousandths(in, INT64_MAX);
    case TRAIT_BOUND:
        return read_bound_exceptions(in);
    case TRAIT_MARK:
        return read_mark(in);
    case TRAIT_FILTER:
        return read_filter(in);
    case TRAIT_HOST:
        return read_tag(in);
    case TRAIT_MAX_STACKS:
        return read_stack_limit(in);
    default:
        return 0;
    }
}
