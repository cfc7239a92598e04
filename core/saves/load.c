// Loading an inventory, whose items may have changed or gone since it was saved.
#include "core/items/runtime.h"
#include "core/items/traits.h"
#include "core/rules/rules.h"
#include "core/saves/format.h"

static void note_stack(const job *self, stash_load_note note, const stack *entry) {
    note_loaded(self->world, self->context, note, entry);
}

static void load_runtime(job *self, const inventory *holder, stack *entry, const span *state) {
    entry->runtime =
        runtime_create(self->world, entry->item, NULL, holder != NULL ? holder->handle : 0, entry->id);
    self->out_of_memory |= entry->runtime == NULL;
    if (entry->runtime != NULL && (state == NULL || !runtime_read(entry->runtime, *state))) {
        note_stack(self, STASH_LOAD_STATE_RESET, entry);
    }
}

static void read_stack_start(reader *in, stack *entry, char name[STASH_MAX_NAME_BYTES + 1]) {
    *entry = (stack){.id = get_up_to(in, ID_CEILING)};
    entry->key = get_varint(in);
    span saved_name = get_span(in, STASH_MAX_NAME_BYTES);
    put_bytes(&(writer){(uint8_t *)name, 0, STASH_MAX_NAME_BYTES}, saved_name.bytes, saved_name.size);
    name[saved_name.size] = '\0';
    entry->count = (int32_t)get_up_to(in, INT32_MAX);
    entry->x = (int16_t)get_up_to(in, STASH_MAX_SIDE);
    uint32_t y = get_up_to(in, 2 * STASH_MAX_SIDE + 1);
    entry->y = (int16_t)(y >> 1);
    entry->rotated = (y & 1) != 0;
    entry->flags = get_up_to(in, UINT32_MAX);
    reader_require(in, entry->id > 0 && entry->key > 0 && entry->key < KEY_CEILING && entry->count > 0);
}

// With 0, it is given a new one.
static void forget_high_identity(const job *self, stack *entry, const char *name) {
    if (entry->id > MAX_KEPT_ID) {
        note_by_name(self->context, STASH_LOAD_NEW_ID, name, entry->count);
        entry->id = 0;
    }
    if (entry->key > MAX_KEPT_KEY) {
        note_by_name(self->context, STASH_LOAD_NEW_KEY, name, entry->count);
        entry->key = 0;
    }
}

// Passes over what a container holds, and returns where that begins.
static int64_t skip_inner(const loading *load, reader *in) {
    int64_t start = in->at - load->bytes.bytes;
    if (reader_require(in, in->end - in->at >= 4 && load_le(in->at, 4) <= (uint64_t)(in->end - in->at) - 4)) {
        in->at += 4 + load_le(in->at, 4);
    }
    return start;
}

static reader inner_reader(const loading *load, int64_t start) {
    const uint8_t *at = load->bytes.bytes + start;
    return reader_of((span){at + 4, (size_t)load_le(at, 4)});
}

// Notes all that a stack held as skipped.
static void lose_inner(job *self, stack *entry) {
    loading *load = self->context;
    int64_t start = entry->load;
    entry->load = 0;
    if (start == 0) {
        return;
    }
    reader in = inner_reader(load, start);
    reader_require(&in, ++load->nesting <= STASH_MAX_NESTING);
    layout_read(&in);
    traits_read(&in, STASH_MAX_INVENTORY_TRAIT_BYTES);
    for (uint32_t left = get_up_to(&in, STASH_MAX_CELLS); left > 0 && !in.failed; left--) {
        stack lost;
        if (load_stack(self, &in, self->inventory, &lost)) {
            note_stack(self, STASH_LOAD_NO_ROOM, &lost);
            lose_inner(self, &lost);
        }
    }
    load->nesting--;
    load->is_damaged |= in.failed || reader_has_more(&in);
}

bool load_stack(job *self, reader *in, const inventory *holder, stack *entry) {
    stash_world *world = self->world;
    const loading *load = self->context;
    char name[STASH_MAX_NAME_BYTES + 1];
    read_stack_start(in, entry, name);
    span traits = traits_read(in, STASH_MAX_STACK_TRAIT_BYTES);
    cooling_list cooling;
    cooling_read(in, holder_clock(world, holder), LONGEST_COOLDOWN, &cooling);
    uint32_t follows =
        get_up_to(in, load->version > 1 && load->body == NULL ? SAVED_STATE | SAVED_CONTENTS : SAVED_STATE);
    bool has_state = (follows & SAVED_STATE) != 0;
    span state = has_state ? get_span(in, STASH_MAX_RUNTIME_BYTES) : (span){NULL, 0};
    entry->load = (follows & SAVED_CONTENTS) != 0 ? skip_inner(load, in) : 0;
    if (!reader_require(in, !in->failed && cooling.count <= (uint32_t)entry->count)) {
        return false;
    }
    if (load->body == NULL) {
        forget_high_identity(self, entry, name);
    }
    self->least_next_key = MAX(self->least_next_key, entry->key + 1);
    entry->item = (uint16_t)stash_find_item(world->catalog, name);
    if (entry->item == 0) {
        note_by_name(self->context, STASH_LOAD_UNKNOWN_ITEM, name, entry->count);
        lose_inner(self, entry);
        return false;
    }
    const item_type *type = catalog_item(world->catalog, entry->item);
    if (!type->is_container) {
        lose_inner(self, entry);
    }
    cooling.count = type->cooldown_ticks > 0 ? cooling.count : 0;
    self->out_of_memory |= !blob_create(&world->store, traits.bytes, traits.size, &entry->traits) ||
                           !cooling_store(&world->store, &cooling, &entry->cooldowns);
    stack_refresh(world->catalog, entry);
    if (type->runtime_type != 0) {
        load_runtime(self, holder, entry, has_state ? &state : NULL);
    } else if (has_state) {
        note_stack(self, STASH_LOAD_STATE_RESET, entry);
    }
    return !self->out_of_memory;
}

// While loading, an edit's `note` says whether the stack has its place.
enum {
    UNPLACED,
    PLACED
};

static void read_stacks(job *self, reader *in, uint64_t *cells) {
    for (uint32_t left = get_up_to(in, STASH_MAX_CELLS); left > 0 && !in->failed && !self->out_of_memory;
         left--) {
        stack entry;
        if (!load_stack(self, in, self->inventory, &entry)) {
            continue;
        }
        const item_type *type = catalog_item(self->world->catalog, entry.item);
        entry.rotated = entry.rotated && item_can_rotate(type, &self->layout);
        area part = item_area(type, &self->layout, stack_spot(&entry));
        bool fits = cells_are_free(cells, &self->layout, part);
        if (fits) {
            cells_flip(cells, &self->layout, part);
        }
        job_noted_edit(self, EDIT_CREATE, self->inventory, &entry, fits ? PLACED : UNPLACED);
    }
}

static bool find_place(job *self, uint64_t *cells, stack *entry) {
    const item_type *type = catalog_item(self->world->catalog, entry->item);
    spot place = {0};
    bool found = cells_find(cells, &self->layout, type, &place);
    if (found) {
        stack_put(entry, place);
        cells_flip(cells, &self->layout, item_area(type, &self->layout, place));
    }
    note_stack(self, found ? STASH_LOAD_MOVED : STASH_LOAD_NO_ROOM, entry);
    if (!found) {
        lose_inner(self, entry);
    }
    return found;
}

// Cuts a stack down to its item's size, and appends the rest, with id and key 0, to be placed in turn.
static void split_surplus(job *self, uint32_t index) {
    stack whole = job_edits(self)[index].after;
    int32_t most = catalog_item(self->world->catalog, whole.item)->max_stack;
    if (whole.count <= most) {
        return;
    }
    cargo units = cargo_of(self, self->inventory, &whole, whole.count);
    stack kept = cargo_land_alone(self, &units, most, self->inventory, whole.id);
    stack_put(&kept, stack_spot(&whole));
    job_edits(self)[index].after = kept;
    units.keeps_key = false;
    units.source.load = 0;
    stack rest = cargo_land_alone(self, &units, whole.count - most, self->inventory, 0);
    job_noted_edit(self, EDIT_CREATE, self->inventory, &rest, UNPLACED);
}

static void place_the_rest(job *self, uint32_t first, uint64_t *cells) {
    uint32_t kept = first;
    for (uint32_t i = first; i < job_edit_count(self) && !self->out_of_memory; i++) {
        edit *change = &job_edits(self)[i];
        if (change->note == PLACED || find_place(self, cells, &change->after)) {
            split_surplus(self, i);
            job_edits(self)[kept++] = job_edits(self)[i];
        }
    }
    self->world->edits.count = self->first_edit + kept;
}

static void misnumber(job *self) {
    self->inventory->contents.next_id = MAX(self->inventory->contents.stacks.count, 1);
}

static void read_inner(job *self, stack *item);

// Replaces the inventory's edits from `first` on by the same with, after each container, those of its own.
static void read_all_inner(job *self, uint32_t first) {
    uint32_t end = job_edit_count(self);
    for (uint32_t i = first; i < end && !self->out_of_memory; i++) {
        stack item = job_edits(self)[i].after;
        job_edit(self, EDIT_CREATE, self->inventory, &item);
        if (stack_is_container(self->world->catalog, &item)) {
            read_inner(self, &item);
        }
    }
    VEC_CUT(self->world->edits, self->first_edit + first, end - first);
}

// Sets the job's layout and traits, and appends an edit for each stack at any depth.
static void read_contents(job *self, reader *in) {
    loading *load = self->context;
    self->layout = layout_read(in);
    span traits = traits_read(in, STASH_MAX_INVENTORY_TRAIT_BYTES);
    uint64_t *cells = in->failed ? NULL : borrow_cells(self, &self->layout, NULL);
    uint32_t first = job_edit_count(self);
    if (cells != NULL) {
        self->out_of_memory |= !blob_create(&self->world->store, traits.bytes, traits.size, &self->traits);
        read_stacks(self, in, cells);
    }
    load->is_damaged |= in->failed || (load->body == NULL && reader_has_more(in));
    if (load->is_damaged || self->out_of_memory) {
        return;
    }
    place_the_rest(self, first, cells);
    if (job_edit_count(self) > first) {
        settle_ids(self, job_edits(self) + first, job_edit_count(self) - first);
    }
    if (self->world->catalog->has_containers && load->body == NULL) {
        read_all_inner(self, first);
    }
}

// A container that was saved as another kind of item gets an empty inventory.
static void read_inner(job *self, stack *item) {
    loading *load = self->context;
    inventory *inner = container_allocate(self->world, item->item);
    if (inner == NULL) {
        self->out_of_memory = true;
        return;
    }
    PROBE(LOAD_BRINGS_CONTAINER);
    add_unborn(self, inner);
    load->deepest = MAX(load->deepest, load->nesting + 1);
    if (item->load == 0) {
        return;
    }
    reader in = inner_reader(load, item->load);
    job outer = *self;
    self->inventory = inner;
    reader_require(&in, ++load->nesting <= STASH_MAX_NESTING);
    read_contents(self, &in);
    load->nesting--;
    if (!load->is_damaged && !self->out_of_memory) {
        self->out_of_memory = !contents_reserve(&self->world->store, &inner->contents, &self->layout, 0);
    }
    if (!load->is_damaged && !self->out_of_memory) {
        contents_set_layout(&inner->contents, &self->layout);
        contents_set_traits(&self->world->store, &inner->contents, self->traits);
    }
    self->inventory = outer.inventory;
    self->layout = outer.layout;
    self->traits = outer.traits;
}

// Gives the new inventories their keys and stacks, and keeps the edits of the one that is loaded into.
static void fill_unborn(job *self, uint32_t first) {
    edit *edits = job_edits(self);
    inventory *made = self->unborn; // the last first
    for (uint32_t i = job_edit_count(self); i-- > first && made != NULL;) {
        if (stack_is_container(self->world->catalog, &edits[i].after)) {
            edits[i].after.load = 0;
            made->item.key = edits[i].after.key;
            made = made->next;
        }
    }
    uint32_t kept = first;
    for (uint32_t i = first; i < job_edit_count(self) && !self->out_of_memory; i++) {
        contents *state = &edits[i].inventory->contents;
        if (edits[i].inventory == self->inventory) {
            edits[kept++] = edits[i];
        } else if (VEC_ROOM(world_heap(self->world), state->stacks, 1)) {
            contents_insert(state, &edits[i].after);
        } else {
            self->out_of_memory = true;
        }
    }
    self->world->edits.count = self->first_edit + kept;
}

static stash_result plan_replacement(job *self, reader *in) {
    loading *load = self->context;
    self->sets_layout = self->sets_traits = self->internal = true;
    for (uint32_t i = self->state->stacks.count; i > 0; i--) {
        job_edit(self, EDIT_ERASE, self->inventory, &self->state->stacks.at[i - 1]);
    }
    uint32_t first = job_edit_count(self);
    read_contents(self, in);
    if (load->is_damaged || self->out_of_memory) {
        return STASH_DAMAGED_SAVE;
    }
    if (load->deepest > 0 &&
        nesting_of(self->world, self->inventory) + load->deepest > self->world->def.max_nesting) {
        load->report.cause = "its containers would lie deeper than max_nesting";
        return STASH_REJECTED_BY_INVENTORY;
    }
    uint32_t count = job_edit_count(self) - first;
    if (count > 0) {
        settle_keys(self, job_edits(self) + first, count);
        fill_unborn(self, first);
    }
    load->report.loaded += count;
    self->outcome.count = count;
    self->apply = DEFECT(LOAD_REUSES_ID) ? misnumber : NULL;
    return STASH_SUCCESS;
}

stash_result plan_load(job *self) {
    loading *load = self->context;
    if (load->body != NULL) {
        return plan_replacement(self, load->body);
    }
    reader body;
    stash_result result =
        envelope_open(load->bytes, KIND_INVENTORY, &body, &load->version, &load->report.cause);
    return result == STASH_SUCCESS ? plan_replacement(self, &body) : result;
}

stash_result stash_load(stash_world *world, stash_inventory handle, const void *bytes, size_t size,
                        stash_load_report *report) {
    loading load = {.bytes = {bytes, size}, .report = report_begin(report)};
    stash_result result = STASH_NO_AUTHORITY;
    if (world->client == NULL) {
        stash_op op = {.verb = (stash_verb)VERB_LOAD, .inventory = handle};
        uint32_t entered = world_enter(world);
        result = job_run(&(job){.world = world, .op = &op, .context = &load, .plan = plan_load}).result;
        job_leave(world, entered);
    }
    report_end(&load.report, result, report);
    return result;
}
