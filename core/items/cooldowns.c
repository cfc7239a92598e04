#include "core/items/cooldowns.h"

static int32_t listed_units(const blob_data *cooldowns) {
    return (int32_t)(blob_span(cooldowns).size / sizeof(int64_t));
}

static int64_t listed_time(const blob_data *cooldowns, int32_t index) {
    int64_t ready_at;
    memcpy(&ready_at, cooldowns->bytes + (size_t)index * sizeof ready_at, sizeof ready_at);
    return ready_at;
}

int64_t cooldown_left(const blob_data *cooldowns, int32_t count, int32_t unit, int64_t clock) {
    int32_t unlisted = count - listed_units(cooldowns);
    if (cooldowns == NULL || unit < unlisted || unit >= count) {
        return 0;
    }
    return MAX(listed_time(cooldowns, unit - unlisted) - clock, 0);
}

void cooling_insert(cooling_list *list, int64_t ready_at) {
    ASSERT(list->count < STASH_MAX_COOLING_STACK);
    uint32_t at = list->count++;
    for (; at > 0 && list->ready_at[at - 1] > ready_at; at--) {
        list->ready_at[at] = list->ready_at[at - 1];
    }
    list->ready_at[at] = ready_at;
}

void cooling_gather(cooling_list *list, const stack *source, int32_t first, int32_t end, int64_t clock,
                    int64_t shift) {
    for (int32_t unit = MAX(first, source->count - listed_units(source->cooldowns)); unit < end; unit++) {
        int64_t left = cooldown_left(source->cooldowns, source->count, unit, clock);
        if (left > 0) {
            cooling_insert(list, clock + shift + left);
        }
    }
}

bool cooling_store(store *memory, const cooling_list *list, blob_data **out) {
    return blob_create(memory, list->ready_at, list->count * sizeof(int64_t), out);
}

void cooling_write(writer *out, const blob_data *cooldowns, int64_t origin) {
    int32_t first = 0;
    int32_t end = listed_units(cooldowns);
    while (first < end && listed_time(cooldowns, first) <= origin) {
        first++;
    }
    put_varint(out, (uint64_t)(end - first));
    for (int32_t i = first; i < end; i++) {
        put_varint(out, (uint64_t)(listed_time(cooldowns, i) - origin));
        origin = listed_time(cooldowns, i);
    }
}

void cooling_read(reader *in, int64_t origin, int64_t longest, cooling_list *list) {
    list->count = get_up_to(in, STASH_MAX_COOLING_STACK);
    int64_t left = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        uint64_t step = get_varint(in);
        left += reader_require(in, step <= (uint64_t)(longest - left)) ? (int64_t)step : 0;
        list->ready_at[i] = origin + left;
    }
}
