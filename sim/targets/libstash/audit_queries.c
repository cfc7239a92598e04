// stash/view.h must tell the same as the rows that the oracles judge.
#include "sim/support/mix.h"
#include "sim/targets/libstash/audit.h"

// One holder at one endpoint, as the oracles and as a game see it.
typedef struct inquiry {
    audit *audit;
    uint16_t endpoint, holder;
    const stash_world *world;
    stashsim_view rows;
    stash_view view;
} inquiry;

static bool agrees(const inquiry *self, bool holds, const char *words) {
    return promise(self->audit, AUDIT_QUERY, holds, words);
}

static stash_point extent_of(const inquiry *self, const stashsim_row *row) {
    const item_decl *item = &self->audit->adapter->scenario->items.at[row->item];
    if (self->holder == STASHSIM_GROUND || self->rows.single_cell) {
        return (stash_point){1, 1};
    }
    return row->rotated ? (stash_point){item->height, item->width} : (stash_point){item->width, item->height};
}

static bool is_row(const inquiry *self, const stash_stack *snapshot, const stashsim_row *row) {
    stashsim_row told;
    adapter_event_row(self->audit->adapter, snapshot, &told);
    told.state = row->state;
    told.misbound = row->misbound;
    stash_point size = extent_of(self, row);
    return memcmp(&told, row, sizeof told) == 0 && snapshot->width == size.x && snapshot->height == size.y;
}

static void check_stack_traits(const inquiry *self, const stash_stack *snapshot) {
    const item_decl *item = &self->audit->adapter->scenario->items.at[snapshot->item];
    stack_details own;
    adapter_stack_details(self->audit->adapter, self->endpoint, self->holder, snapshot->id, &own);
    stash_trait visited = {0};
    stash_trait found;
    for (trait_kind kind = TRAIT_WEIGHT; kind <= TRAIT_MARK; kind++) {
        bool set = own.traits[kind].set;
        bool has = set || kind == TRAIT_WEIGHT || (kind == TRAIT_BOUND && item->bound);
        int64_t value = set ? own.traits[kind].value : kind == TRAIT_WEIGHT ? item->weight : item->bound_can;
        value = kind == TRAIT_MARK ? mark_number(value) : value;
        uint32_t type = adapter_trait_type(kind);
        agrees(self,
               stash_stack_trait(self->world, snapshot, type, &found) == has &&
                   (!has || found.value == value),
               "stash_stack_trait gives the instance's trait, or else the definition's");
        agrees(self,
               !has || (stash_next_trait(self->world, snapshot, visited.type, &visited) &&
                        visited.type == type && visited.value == value),
               "stash_next_trait visits a stack's traits by rising type");
    }
    stash_inventory handle = handle_of_holder(self->audit->adapter, self->world, self->holder);
    agrees(self,
           stash_cooldown_left(self->world, handle, snapshot, snapshot->count) == 0 &&
               stash_cooldown_left(self->world, handle, snapshot, -1) ==
                   stash_cooldown_left(self->world, handle, snapshot, 0),
           "stash_cooldown_left keeps to the stack's units");
}

static bool next_in_holder(const inquiry *self, stash_stack *each) {
    return self->holder == STASHSIM_GROUND ? stash_next_pickup(self->world, each->id, each)
                                           : stash_next_stack(&self->view, each->id, each);
}

static void check_stacks(const inquiry *self) {
    stash_stack each = {0};
    for (uint32_t i = 0; i < self->rows.row_count; i++) {
        if (!agrees(self, next_in_holder(self, &each) && is_row(self, &each, &self->rows.rows[i]),
                    "a walk over stacks or pickups gives each as it is")) {
            return;
        }
        if (self->endpoint == STASHSIM_SERVER) {
            check_stack_traits(self, &each);
        }
    }
    agrees(self, !next_in_holder(self, &each), "a walk over stacks or pickups ends after the last");
}

// Adds the weight of the stack and of all within it, and notes whether it or any of that is lent. False if a
// replica has the container in two places, or in none.
static bool add_up_within(const stash_world *world, stash_inventory holder, const stash_stack *item,
                          uint64_t *weight, bool *lent) {
    stash_trait trait;
    stash_view view;
    stash_inventory outer;
    stash_stack each;
    *weight = MIN(*weight + (uint64_t)item->count * (uint64_t)item->weight, (uint64_t)INT64_MAX);
    *lent = *lent || stash_stack_trait(world, item, STASH_TRAIT_LENT, &trait);
    if (!stash_view_of(world, stash_container(world, item->key), &view)) {
        return !catalog_item(world->catalog, item->item)->is_container;
    }
    bool sound = stash_container_entry(world, view.inventory, &outer, &each) && outer == holder &&
                 each.id == item->id &&
                 nesting_of(world, inventory_find(world, view.inventory)) <= STASH_MAX_NESTING;
    for (each.id = 0; sound && stash_next_stack(&view, each.id, &each);) {
        sound = add_up_within(world, view.inventory, &each, weight, lent);
    }
    return sound;
}

static void check_totals(const inquiry *self) {
    stash_item item =
        self->rows.row_count > 0 ? self->rows.rows[draw(self->audit, self->rows.row_count)].item : 1;
    uint64_t weight = 0;
    uint32_t cells = 0;
    int64_t units = 0;
    int64_t lent = 0;
    for (uint32_t i = 0; i < self->rows.row_count; i++) {
        const stashsim_row *row = &self->rows.rows[i];
        stash_stack found;
        bool is_lent = false;
        if (!agrees(self, stash_find_stack(&self->view, row->id, &found) && is_row(self, &found, row),
                    "stash_find_stack finds each stack")) {
            return;
        }
        if (!add_up_within(self->world, self->view.inventory, &found, &weight, &is_lent)) {
            agrees(self, self->endpoint != STASHSIM_SERVER, "stash_container_entry finds each container");
            return;
        }
        cells += (uint32_t)(found.width * found.height);
        units += row->item == item ? row->count : 0;
        lent += row->item == item && is_lent ? row->count : 0;
    }
    agrees(self, (uint64_t)stash_summarize(&self->view).weight == weight, "a summary has the stacks' weight");
    agrees(self, stash_used_cells(&self->view) == cells, "stash_used_cells adds up the footprints");
    agrees(self,
           stash_count_item(&self->view, item, true) == units &&
               stash_count_item(&self->view, item, false) == units - lent,
           "stash_count_item adds up an item's units");
}

static void check_cell(const inquiry *self, const holder_details *details, stash_point cell) {
    uint32_t covering = 0;
    for (uint32_t i = 0; i < self->rows.row_count; i++) {
        const stashsim_row *row = &self->rows.rows[i];
        stash_point size = extent_of(self, row);
        if (cell.x >= row->x && cell.x < row->x + size.x && cell.y >= row->y && cell.y < row->y + size.y) {
            covering = row->id;
        }
    }
    stash_stack found;
    agrees(self, (stash_stack_at(&self->view, cell, &found) ? found.id : 0) == covering,
           "stash_stack_at finds the stack that covers a cell");
    uint32_t reasons = 0;
    for (uint32_t i = 0; i < details->disabled_count; i++) {
        const disabled_slot *slot = &details->disabled[i];
        reasons |= slot->x < 0 || (slot->x == cell.x && slot->y == cell.y) ? slot->reasons : 0;
    }
    agrees(self, stash_disabled_reasons(&self->view, cell) == reasons,
           "stash_disabled_reasons gives those of the cell and of the inventory");
}

static void check_revision(const inquiry *self, const stash_summary *summary) {
    uint64_t hash = mix(mix(pair_of(self->rows.data, self->rows.secret), summary->owner),
                        pair_of((uint32_t)self->rows.width, (uint32_t)self->rows.height));
    for (uint32_t i = 0; i < self->rows.row_count; i++) {
        const stashsim_row *row = &self->rows.rows[i];
        hash = mix(mix(hash, row->key),
                   pair_of((uint32_t)row->count, row->flags ^ row->data ^ (uint32_t)row->x));
    }
    revision_mark *last = &self->audit->marks.at[self->holder];
    agrees(self, summary->revision >= last->revision + (hash != last->contents),
           "an inventory's revision rises with every change");
    *last = (revision_mark){summary->revision, hash};
}

static void check_settings(const inquiry *self) {
    stash_adapter *adapter = self->audit->adapter;
    const stashsim_view *rows = &self->rows;
    bool is_real = self->holder < adapter->real_holders;
    holder_details details;
    adapter_holder_details(adapter, self->endpoint, self->holder, &details);
    stash_summary told = stash_summarize(&self->view);
    agrees(self,
           told.layout.width == rows->width && told.layout.height == rows->height &&
               told.owner == rows->owner && told.stack_count == rows->row_count &&
               told.rate == details.rate &&
               told.carrier == (is_real ? adapter->scenario->inventories.at[self->holder].carrier : 0) &&
               told.label == 0,
           "a summary has the inventory's settings");
    stash_trait limit;
    agrees(self,
           stash_inventory_trait(&self->view, STASH_TRAIT_MAX_WEIGHT, &limit) ==
               details.traits[TRAIT_MAX_WEIGHT].set,
           "stash_inventory_trait finds what is set");
    if (self->endpoint != STASHSIM_SERVER) {
        return; // a replica's stacks may overlap
    }
    if (is_real) {
        check_revision(self, &told);
    }
    for (int turn = 0; turn < 4; turn++) {
        int32_t x = (int32_t)draw(self->audit, (uint32_t)rows->width + 1);
        check_cell(self, &details, (stash_point){x, (int32_t)draw(self->audit, (uint32_t)rows->height + 1)});
    }
}

// Returns whether it is an inventory that exists.
static bool check_holder(audit *self, uint16_t endpoint, uint16_t holder) {
    const stash_world *world = self->adapter->endpoints[endpoint].world;
    inquiry asked = {.audit = self, .endpoint = endpoint, .holder = holder, .world = world};
    adapter_observe(self->adapter, endpoint, holder, &asked.rows);
    if (holder == STASHSIM_GROUND) {
        check_stacks(&asked);
        return false;
    }
    bool found = stash_view_of(world, handle_of_holder(self->adapter, world, holder), &asked.view);
    if (agrees(&asked, found == asked.rows.present, "stash_view_of finds what exists") && found) {
        check_stacks(&asked);
        check_totals(&asked);
        check_settings(&asked);
    }
    return found;
}

void audit_queries(audit *self, uint16_t endpoint) {
    stash_adapter *adapter = self->adapter;
    const stash_world *world = adapter->endpoints[endpoint].world;
    if (world == NULL) {
        return;
    }
    uint32_t unvisited = world->container_count;
    for (uint16_t holder = 0; holder < adapter->real_holders; holder++) {
        unvisited += check_holder(self, endpoint, holder);
    }
    stash_inventory each = stash_next_inventory(world, 0);
    for (; each != 0 && unvisited > 0; each = stash_next_inventory(world, each)) {
        unvisited--;
        if (is_inner(inventory_find(world, each))) {
            check_holder(self, endpoint, holder_of_handle(adapter, each));
        }
    }
    promise(self, AUDIT_QUERY, each == 0 && unvisited == 0,
            "stash_next_inventory visits each inventory once");
}

static bool has_same_place(const stash_world *server, const stash_world *replica, stash_inventory inner) {
    stash_inventory outer[2];
    stash_stack item[2];
    // A window may show a container without what is around it.
    return !stash_container_entry(replica, inner, &outer[0], &item[0])
               ? !stash_container_entry(server, inner, &outer[1], &item[1]) ||
                     inventory_find(replica, outer[1]) == NULL
               : stash_container_entry(server, inner, &outer[1], &item[1]) && outer[0] == outer[1] &&
                     item[0].id == item[1].id;
}

void audit_replica(audit *self, uint16_t player) {
    const stash_world *server = adapter_server(self->adapter);
    const stash_world *replica = self->adapter->endpoints[player].world;
    stash_player other = 1 + draw(self, self->adapter->players + 1U);
    promise(self, AUDIT_QUERY,
            stash_window_of(replica, player) == stash_window_of(server, player) &&
                stash_busy_until(replica, player) == stash_busy_until(server, player) &&
                (other == player ||
                 (stash_window_of(replica, other) == 0 && stash_busy_until(replica, other) == 0)),
            "a client comes to know its own player's window and task, and nobody else's");
    for (stash_inventory each = 0; (each = stash_next_inventory(replica, each)) != 0;) {
        const inventory *held = inventory_find(server, each);
        const inventory *shown = inventory_find(replica, each);
        promise(self, AUDIT_QUERY,
                held != NULL && stash_has_consent(replica, each) == stash_has_consent(server, each) &&
                    shown->clock.reading == held->clock.reading && shown->clock.tick == held->clock.tick &&
                    shown->item.parent == held->item.parent && has_same_place(server, replica, each),
                "a client comes to know each inventory's consent, clock and container");
    }
}
