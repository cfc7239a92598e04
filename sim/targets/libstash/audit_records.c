// Reads the state in a server's packet as docs/libstash/wire.md describes it. It must be what the server has,
// in no more bytes than that takes.
#include "sim/targets/libstash/audit.h"

typedef struct reading {
    packet_reader in;
    const stash_world *world;
    bool agrees;
    bool says_more_than_counts; // that no consent or cooldown accounts for
} reading;

static void expect(reading *self, uint64_t value) {
    self->agrees &= next_wire_number(&self->in) == value;
}

static void expect_signed(reading *self, int64_t value) {
    expect(self, value < 0 ? 2 * (uint64_t)(-(value + 1)) + 1 : 2 * (uint64_t)value);
}

static size_t skip_bytes(reading *self) {
    size_t size = (uint16_t)next_wire_number(&self->in);
    self->in.at += size;
    return size;
}

// These two return whether another entry follows.
static bool read_header(reading *self, const inventory *holder) {
    const stash_layout *layout = &holder->contents.layout;
    bool has_clock = holder->clock.tick != 0 || holder->clock.rate != 1000;
    self->says_more_than_counts |= holder->hand.returns == 0;
    bool on_ground = is_inner(holder) && holder->item.parent == 0;
    uint64_t head = next_wire_fixed(&self->in, 1);
    self->agrees &=
        head % 128 == has_clock + 2U * is_inner(holder) + 4U * on_ground + 8U * holder->hand.consents;
    next_wire_number(&self->in);
    expect(self, (uint64_t)layout->width);
    expect(self, 4 * (uint64_t)layout->height + 2U * layout->rotates + layout->single_cell);
    expect(self, is_inner(holder) ? holder->item.key : holder->owner);
    expect(self, on_ground ? holder->item.id : is_inner(holder) ? holder->item.parent : holder->carrier);
    if (!is_inner(holder)) {
        expect(self, holder->label);
    }
    skip_bytes(self);
    if (has_clock) {
        expect(self, (uint64_t)holder->clock.reading);
        expect(self, holder->clock.tick);
        expect(self, holder->clock.rate);
    }
    return head >= 128;
}

static void read_extras(reading *self, const stack *entry) {
    uint64_t extras = next_wire_fixed(&self->in, 1);
    self->agrees &=
        extras > 0 && extras < 16 && (extras & 5) == (entry->flags != 0) + 4U * (entry->cooldowns != NULL);
    if (extras & 1) {
        expect(self, entry->flags);
    }
    self->agrees &= (extras & 2) == 0 || skip_bytes(self) > 0;
    for (uint64_t left = extras & 4 ? next_wire_number(&self->in) : 0;
         left > 0 && self->in.at < self->in.size; left--) {
        next_wire_number(&self->in);
    }
    if (extras & 8) {
        skip_bytes(self);
    }
}

static bool read_entry(reading *self, const inventory *holder) {
    uint64_t head = next_wire_fixed(&self->in, 1);
    uint32_t id = (uint32_t)next_wire_number(&self->in);
    const pickup *lying = holder == NULL ? ground_find(&self->world->ground, id) : NULL;
    const stack *entry = lying != NULL    ? &lying->stack
                         : holder != NULL ? contents_find(&holder->contents, id)
                                          : NULL;
    if (head % 128 == 0 || entry == NULL) {
        self->agrees &= head % 128 == 0 && (entry == NULL || lying != NULL); // a pickup may be out of sight
        return head >= 128;
    }
    if (head % 128 != 1) {
        self->agrees &=
            (head & 95) == 2 + 4U * entry->rotated + 8U * (entry->y != 0) + 16U * (entry->count != 1);
        self->says_more_than_counts |= catalog_item(self->world->catalog, entry->item)->cooldown_ticks == 0;
        expect(self, entry->item);
        expect_signed(self, (int64_t)entry->key - id);
        if (lying != NULL) {
            expect_signed(self, lying->at.x);
            expect_signed(self, lying->at.y);
        } else {
            expect(self, (uint64_t)entry->x);
        }
    }
    if (head & 8) {
        expect(self, (uint64_t)entry->y);
    }
    if (head & 17) {
        expect(self, (uint64_t)entry->count);
    }
    if (head & 32) {
        read_extras(self, entry);
    }
    return head >= 128;
}

void audit_records(audit *self, uint16_t player, const uint8_t *bytes, size_t size, size_t start) {
    reading state = {{bytes, start, size}, adapter_server(self->adapter), true, false};
    for (uint64_t last = 2; state.agrees && state.in.at < size;) {
        uint64_t section = next_wire_number(&state.in);
        const inventory *holder = inventory_find(state.world, (stash_inventory)(section / 4));
        bool more = section % 4 == 0;
        // One section does for all of a holder that comes in a row, unless its header is called for later.
        state.agrees &= section % 4 > 1 || section / 4 != last / 4 || last % 4 > 1 || section > last;
        if (section == 3) {
            expect(&state, stash_window_of(state.world, player));
            expect(&state, stash_busy_until(state.world, player));
        } else if (section % 4 == 1) {
            state.agrees &= holder != NULL;
            more = state.agrees && read_header(&state, holder);
        }
        while (more && state.agrees) {
            more = read_entry(&state, holder) && state.in.at <= size;
        }
        last = section;
    }
    promise(self, AUDIT_WIRE, state.agrees && state.in.at == size,
            "a packet has the server's present state, in the stated format");
    promise(self, AUDIT_WIRE, !self->endpoints[player].lacks_only_counts || !state.says_more_than_counts,
            "a client that has all the rest is sent a count alone");
}
