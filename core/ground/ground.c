#include "core/ground/ground.h"

enum {
    BUCKET_SIDE = 64, // the buckets tile the world
    BUCKET_CM = 1024,
    PICKUPS_WITHOUT_BUCKETS = 8
};

static stash_point cell_of(stash_point at) {
    return (stash_point){(at.x + STASH_MAX_COORDINATE) / BUCKET_CM,
                         (at.y + STASH_MAX_COORDINATE) / BUCKET_CM};
}

static pickup **bucket_of(const ground *self, stash_point cell) {
    return &self->buckets[cell.y % BUCKET_SIDE * BUCKET_SIDE + cell.x % BUCKET_SIDE];
}

static void link_pickup(ground *self, pickup *linked) {
    if (self->buckets != NULL) {
        pickup **head = bucket_of(self, cell_of(linked->at));
        linked->next_nearby = *head;
        *head = linked;
    }
}

static void unlink_pickup(ground *self, pickup *linked) {
    if (self->buckets != NULL) {
        pickup **link = bucket_of(self, cell_of(linked->at));
        while (*link != linked) {
            link = &(*link)->next_nearby;
        }
        *link = linked->next_nearby;
    }
}

uint32_t ground_index(const ground *self, uint32_t id) {
    uint32_t low = 0;
    for (uint32_t length = ground_count(self); length > 0; length /= 2) {
        low += (self->entries.at[self->first + low + length / 2].id < id) * (length - length / 2);
    }
    return low;
}

pickup *ground_find(const ground *self, uint32_t id) {
    uint32_t index = ground_index(self, id);
    return index < ground_count(self) && ground_at(self, index)->stack.id == id ? ground_at(self, index)
                                                                                : NULL;
}

pickup *ground_prepare(store *memory, ground *self) {
    if (self->first > ground_count(self)) {
        VEC_CUT(self->entries, 0, self->first);
        self->first = 0;
    }
    bool has_room = VEC_ROOM(&memory->heap, self->entries, 1) && VEC_ROOM(&memory->heap, self->rolling, 1);
    pickup *made = has_room ? pool_take(&memory->heap, sizeof *made) : NULL;
    return made != NULL ? memset(made, 0, sizeof *made) : NULL;
}

static void ground_discard(store *memory, pickup *unused) {
    pool_give(&memory->heap, unused, sizeof *unused);
}

// Without the memory, scans just stay slow.
static void make_buckets(store *memory, ground *self) {
    self->buckets = heap_allocate_zeroed(&memory->heap, sizeof(pickup *) * BUCKET_SIDE * BUCKET_SIDE);
    for (uint32_t i = 0; i < ground_count(self); i++) {
        link_pickup(self, ground_at(self, i));
    }
}

void ground_insert(store *memory, ground *self, pickup *added) {
    uint32_t index = self->first + ground_index(self, added->stack.id);
    ground_entry *entry = &self->entries.at[index];
    memmove(entry + 1, entry, (self->entries.count++ - index) * sizeof *entry);
    *entry = (ground_entry){added->stack.id, added};
    stack_retain(&added->stack);
    link_pickup(self, added);
    if (added->rolling) {
        self->rolling.at[self->rolling.count++] = added->stack.id;
    }
    // A client has no next number, and never scans.
    if (self->buckets == NULL && self->next_id != 0 && ground_count(self) > PICKUPS_WITHOUT_BUCKETS) {
        make_buckets(memory, self);
    }
}

void ground_move(ground *self, pickup *moved, stash_point to) {
    unlink_pickup(self, moved);
    moved->at = to;
    link_pickup(self, moved);
}

void ground_stop(ground *self, pickup *stopped) {
    for (uint32_t i = 0; stopped->rolling; i++) {
        if (self->rolling.at[i] == stopped->stack.id) {
            VEC_CUT(self->rolling, i, 1U);
            stopped->rolling = false;
        }
    }
}

void ground_erase(store *memory, ground *self, pickup *erased) {
    uint32_t index = ground_index(self, erased->stack.id);
    if (index < ground_count(self) / 2) {
        ground_entry *oldest = &self->entries.at[self->first++];
        memmove(oldest + 1, oldest, index * sizeof *oldest);
    } else {
        VEC_CUT(self->entries, self->first + index, 1U);
    }
    ground_stop(self, erased);
    unlink_pickup(self, erased);
    stack_release(memory, &erased->stack);
    ground_discard(memory, erased);
}

void ground_clear(store *memory, ground *self) {
    for (uint32_t i = 0; i < ground_count(self); i++) {
        stack_release(memory, &ground_at(self, i)->stack);
        ground_discard(memory, ground_at(self, i));
    }
    heap_release(&memory->heap, self->entries.at);
    heap_release(&memory->heap, self->rolling.at);
    heap_release(&memory->heap, self->buckets);
    *self = (ground){.next_id = 1};
}

ground_scan ground_scan_near(const ground *self, stash_point centre, int32_t radius) {
    ground_scan scan = {.ground = self, .centre = centre, .radius = radius};
    if (self->buckets == NULL || radius == 0) {
        return scan;
    }
    scan.low = cell_of((stash_point){clamp_coordinate((int64_t)centre.x - radius),
                                     clamp_coordinate((int64_t)centre.y - radius)});
    scan.high = cell_of((stash_point){clamp_coordinate((int64_t)centre.x + radius),
                                      clamp_coordinate((int64_t)centre.y + radius)});
    int32_t side = MAX(scan.high.x - scan.low.x, scan.high.y - scan.low.y) + 1;
    scan.by_place = side <= BUCKET_SIDE && (uint32_t)(side * side) < ground_count(self);
    scan.cell = scan.low;
    return scan;
}

static pickup *next_by_place(ground_scan *scan) {
    while (scan->next == NULL && scan->cell.y <= scan->high.y) {
        scan->next = *bucket_of(scan->ground, scan->cell);
        bool row_ends = scan->cell.x == scan->high.x;
        scan->cell = (stash_point){row_ends ? scan->low.x : scan->cell.x + 1, scan->cell.y + row_ends};
    }
    pickup *found = scan->next;
    scan->next = found != NULL ? found->next_nearby : NULL;
    return found;
}

static pickup *next_by_number(ground_scan *scan) {
    return scan->index < ground_count(scan->ground) ? ground_at(scan->ground, scan->index++) : NULL;
}

pickup *ground_scan_next(ground_scan *scan) {
    for (;;) {
        pickup *found = scan->by_place ? next_by_place(scan) : next_by_number(scan);
        if (found == NULL || within(found->at, scan->centre, scan->radius)) {
            return found;
        }
    }
}
