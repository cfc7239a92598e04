#include "core/wire/records.h"

#include "core/items/runtime.h"
#include "core/items/traits.h"

enum {
    SECTION_ENTRIES,
    SECTION_HEADER,
    SECTION_GONE,
    SECTION_PLAYER
};

enum {
    FORM_GONE,
    FORM_COUNT,
    FORM_WHOLE,
    FORM_MASK = 3,
    HEAD_ROTATED = 4,
    HEAD_HAS_Y = 8,
    HEAD_HAS_COUNT = 16, // otherwise it is 1
    HEAD_HAS_EXTRAS = 32,
    HEAD_HAS_CLOCK = 1, // this and the next three are of a header
    HEAD_INNER = 2,
    HEAD_ON_GROUND = 4,
    HEAD_CONSENTS = 8,
    HEAD_MORE = 128
};

enum {
    EXTRA_FLAGS = 1,
    EXTRA_TRAITS = 2,
    EXTRA_COOLDOWNS = 4,
    EXTRA_RUNTIME = 8
};

static void put_replicated_traits(writer *out, const blob_data *traits) {
    traits_write(out, blob_span(traits), DEFECT(SERVER_TRAIT_SENT) ? 0 : STASH_SERVER_ONLY);
}

static void put_section(record_writer *self, stash_inventory holder, uint32_t kind) {
    put_varint(self->out, (uint64_t)holder << 2 | kind);
    *self = (record_writer){self->out, holder, 0, kind == SECTION_HEADER};
}

static void put_head(record_writer *self, uint32_t head) {
    self->last_head = self->out->size;
    put_byte(self->out, head);
}

void records_put_header(record_writer *self, const inventory *holder, uint32_t epoch) {
    if (self->last_head != 0 && self->holder == holder->handle && self->has_header) {
        return;
    }
    writer *out = self->out;
    bool has_clock = holder->clock.tick != 0 || holder->clock.rate != NORMAL_RATE;
    put_section(self, holder->handle, SECTION_HEADER);
    const container_link *item = &holder->item;
    uint32_t inner = item->key == 0 ? 0U : item->parent != 0 ? HEAD_INNER : HEAD_INNER | HEAD_ON_GROUND;
    put_head(self, (has_clock ? HEAD_HAS_CLOCK : 0U) | inner | (holder->hand.consents ? HEAD_CONSENTS : 0U));
    put_varint(out, epoch);
    layout_write(out, &holder->contents.layout);
    if (inner != 0) {
        put_varint(out, item->key);
        put_varint(out, item->parent != 0 ? item->parent : item->id);
    } else {
        put_varint(out, holder->owner);
        put_varint(out, holder->carrier);
        put_varint(out, holder->label);
    }
    put_replicated_traits(out, holder->contents.traits);
    if (has_clock) {
        put_varint(out, (uint64_t)holder->clock.reading);
        put_varint(out, holder->clock.tick);
        put_varint(out, holder->clock.rate);
    }
}

void records_put_inventory_gone(record_writer *self, stash_inventory handle) {
    put_section(self, handle, SECTION_GONE);
}

void records_put_player(record_writer *self, const player_state *player) {
    put_section(self, 0, SECTION_PLAYER);
    put_varint(self->out, player->window);
    put_varint(self->out, player->busy_until);
}

static void put_entry_start(record_writer *self, stash_inventory holder, uint32_t head, uint32_t id) {
    if (self->last_head == 0 || self->holder != holder) {
        put_section(self, holder, SECTION_ENTRIES);
    } else if (self->last_head < self->out->capacity) {
        self->out->bytes[self->last_head] |= HEAD_MORE;
    }
    put_head(self, head);
    put_varint(self->out, id);
}

void records_put_gone(record_writer *self, stash_inventory holder, uint32_t id) {
    put_entry_start(self, holder, FORM_GONE, id);
}

void records_put_count(record_writer *self, stash_inventory holder, const stack *entry) {
    put_entry_start(self, holder, FORM_COUNT, entry->id);
    put_varint(self->out, (uint32_t)entry->count);
}

static void put_extras(writer *out, const stack *entry, uint32_t extras) {
    put_byte(out, extras);
    if ((extras & EXTRA_FLAGS) != 0) {
        put_varint(out, entry->flags);
    }
    if ((extras & EXTRA_TRAITS) != 0) {
        put_replicated_traits(out, entry->traits);
    }
    if ((extras & EXTRA_COOLDOWNS) != 0) {
        cooling_write(out, entry->cooldowns, 0);
    }
    if ((extras & EXTRA_RUNTIME) != 0) {
        uint8_t state[STASH_MAX_RUNTIME_BYTES];
        put_span(out, runtime_write(entry->runtime, state));
    }
}

// Even that a stack has a server-only trait is kept from clients.
static bool has_replicated_traits(const stack *entry) {
    stash_trait trait;
    for (reader in = reader_of(blob_span(entry->traits)); traits_next(&in, &trait);) {
        if ((trait.flags & STASH_SERVER_ONLY) == 0 || DEFECT(SERVER_TRAIT_SENT)) {
            return true;
        }
    }
    return false;
}

void records_put_whole(record_writer *self, stash_inventory holder, const stack *entry, const stash_point *at,
                       bool with_runtime) {
    writer *out = self->out;
    uint32_t extras = (entry->flags != 0 ? EXTRA_FLAGS : 0U) |
                      (has_replicated_traits(entry) ? EXTRA_TRAITS : 0U) |
                      (entry->cooldowns != NULL ? EXTRA_COOLDOWNS : 0U) | (with_runtime ? EXTRA_RUNTIME : 0U);
    uint32_t head = FORM_WHOLE | (entry->rotated ? HEAD_ROTATED : 0U) | (entry->y != 0 ? HEAD_HAS_Y : 0U) |
                    (entry->count != 1 ? HEAD_HAS_COUNT : 0U) | (extras != 0 ? HEAD_HAS_EXTRAS : 0U);
    put_entry_start(self, holder, head, entry->id);
    put_varint(out, entry->item);
    put_signed(out, (int64_t)entry->key - entry->id);
    if (at != NULL) {
        put_point(out, *at);
    } else {
        put_varint(out, (uint64_t)entry->x);
    }
    if ((head & HEAD_HAS_Y) != 0) {
        put_varint(out, (uint64_t)entry->y);
    }
    if ((head & HEAD_HAS_COUNT) != 0) {
        put_varint(out, (uint32_t)entry->count);
    }
    if (extras != 0) {
        put_extras(out, entry, extras);
    }
}

void records_rewind(record_writer *self, const record_writer *earlier, size_t size) {
    *self = *earlier;
    self->out->size = size;
    if (self->last_head != 0) {
        self->out->bytes[self->last_head] &= (uint8_t)~HEAD_MORE;
    }
}

static void get_header(record_reader *self, record *out) {
    reader *in = self->in;
    uint32_t head = get_byte(in);
    self->more = (head & HEAD_MORE) != 0;
    out->kind = RECORD_HEADER;
    out->epoch = get_up_to(in, UINT32_MAX);
    out->layout = layout_read(in);
    bool inner = (head & HEAD_INNER) != 0;
    out->item = (container_link){.key = inner ? get_varint(in) : 0};
    out->item.parent = inner && (head & HEAD_ON_GROUND) == 0 ? get_up_to(in, UINT32_MAX) : 0;
    out->item.id = inner && (head & HEAD_ON_GROUND) != 0 ? get_up_to(in, UINT32_MAX) : 0;
    reader_require(in, inner == (out->item.key != 0));
    out->owner = inner ? 0 : get_up_to(in, STASH_MAX_PLAYERS);
    out->carrier = inner ? 0 : get_up_to(in, STASH_MAX_PLAYERS);
    out->label = inner ? 0 : get_varint(in);
    out->consents = (head & HEAD_CONSENTS) != 0;
    out->traits = traits_read(in, STASH_MAX_INVENTORY_TRAIT_BYTES);
    out->clock = (rate_clock){.rate = NORMAL_RATE};
    if ((head & HEAD_HAS_CLOCK) != 0) {
        uint64_t reading = get_varint(in);
        uint64_t tick = get_varint(in);
        out->clock = (rate_clock){(int64_t)(reading & INT64_MAX), tick, get_up_to(in, STASH_MAX_RATE)};
        reader_require(in, reading <= MAX_TICK * STASH_MAX_RATE && tick <= MAX_TICK);
    }
}

static void get_whole(reader *in, uint32_t head, record *out) {
    stack *entry = &out->stack;
    entry->item = (uint16_t)get_up_to(in, STASH_MAX_ITEMS);
    entry->key = (uint64_t)get_signed(in) + entry->id;
    if (out->holder == 0) {
        out->at = clamp_point(get_point(in));
    } else {
        entry->x = (int16_t)get_up_to(in, STASH_MAX_SIDE);
    }
    entry->y = (int16_t)((head & HEAD_HAS_Y) != 0 ? get_up_to(in, STASH_MAX_SIDE) : 0);
    entry->rotated = (head & HEAD_ROTATED) != 0;
    entry->count = (head & HEAD_HAS_COUNT) != 0 ? (int32_t)get_up_to(in, INT32_MAX) : 1;
    uint32_t extras = (head & HEAD_HAS_EXTRAS) != 0 ? get_byte(in) : 0;
    entry->flags = (extras & EXTRA_FLAGS) != 0 ? get_up_to(in, UINT32_MAX) : 0;
    out->traits =
        (extras & EXTRA_TRAITS) != 0 ? traits_read(in, STASH_MAX_STACK_TRAIT_BYTES) : (span){NULL, 0};
    out->cooling.count = 0;
    if ((extras & EXTRA_COOLDOWNS) != 0) {
        cooling_read(in, 0, LATEST_READY_AT, &out->cooling);
    }
    out->has_runtime = (extras & EXTRA_RUNTIME) != 0;
    out->runtime = out->has_runtime ? get_span(in, STASH_MAX_RUNTIME_BYTES) : (span){NULL, 0};
}

static void get_entry(record_reader *self, record *out) {
    reader *in = self->in;
    uint32_t head = get_byte(in);
    uint32_t form = head & FORM_MASK;
    self->more = (head & HEAD_MORE) != 0;
    out->stack = (stack){.id = get_up_to(in, UINT32_MAX - 1)};
    out->kind = form == FORM_GONE ? RECORD_GONE : form == FORM_COUNT ? RECORD_COUNT : RECORD_WHOLE;
    reader_require(in, out->stack.id != 0 && form <= FORM_WHOLE);
    if (form == FORM_COUNT) {
        out->stack.count = (int32_t)get_up_to(in, INT32_MAX);
    } else if (form == FORM_WHOLE) {
        get_whole(in, head, out);
    }
}

bool records_next(record_reader *self, record *out) {
    reader *in = self->in;
    uint64_t kind = SECTION_ENTRIES;
    if (!self->more) {
        if (!reader_has_more(in)) {
            return false;
        }
        uint64_t section = get_varint(in);
        kind = section & 3;
        self->holder = (stash_inventory)(section >> 2);
        bool names_inventory = slot_index(self->holder) < STASH_MAX_INVENTORIES;
        reader_require(in, section == SECTION_ENTRIES || section == SECTION_PLAYER ||
                               (section >> 2 <= UINT32_MAX && kind != SECTION_PLAYER && names_inventory));
    }
    out->holder = self->holder;
    out->kind = RECORD_INVENTORY_GONE;
    if (kind == SECTION_HEADER) {
        get_header(self, out);
    } else if (kind == SECTION_ENTRIES) {
        get_entry(self, out);
    } else if (kind == SECTION_PLAYER) {
        out->kind = RECORD_PLAYER;
        out->window = get_up_to(in, UINT32_MAX);
        out->busy_until = get_varint(in);
    }
    return !in->failed;
}
