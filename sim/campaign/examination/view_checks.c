// Checks what a target shows of its holders, and that each changes only when it may.
#include <inttypes.h>
#include <stdio.h>

#include "sim/campaign/examination/checker.h"
#include "sim/engine/rows.h"

phrase endpoint_words(uint16_t endpoint) {
    phrase out;
    (void)snprintf(out.text, sizeof out.text,
                   endpoint == STASHSIM_SERVER ? "the server" : "player %u's client",
                   endpoint & ~STASHSIM_CONFIRMED);
    return out;
}

phrase place_words(uint16_t endpoint, uint16_t holder) {
    phrase out;
    if (holder > checker.world->inventory_count) {
        (void)snprintf(out.text, sizeof out.text, "the container with key %" PRIu64 " on %.40s",
                       checker.engine.container_key(checker.host, holder), endpoint_words(endpoint).text);
    } else {
        (void)snprintf(out.text, sizeof out.text, "%.128s on %.40s",
                       holder == STASHSIM_GROUND ? "the ground" : checker.world->inventories[holder].name,
                       endpoint_words(endpoint).text);
    }
    return out;
}

void add_holders_up_to(uint32_t holder) {
    while (checker.holders.count <= holder) {
        uint32_t next = checker.holders.count;
        *ARRAY_ADD(checker.holders) =
            next <= checker.world->inventory_count ? &checker.world->inventories[next] : NULL;
        for (uint32_t endpoint = 0; endpoint <= checker.world->player_count; endpoint++) {
            *ARRAY_ADD(checker.views) = (view_notes){0};
        }
    }
}

static void note_container(const char *call, uint16_t endpoint, uint16_t holder, uint32_t item,
                           uint64_t key) {
    const stashsim_inventory *holds =
        item <= checker.world->item_count ? checker.world->item_rules[item]->holds : NULL;
    if (holds == NULL || !(checker.target->features & STASHSIM_HAS_CONTAINERS)) {
        return;
    }
    if (key == 0) {
        note_flaw(checker.first, "containers",
                  "`%s` gave %s a container with no `key`. It needs the same one everywhere, on clients too",
                  call, place_words(endpoint, holder).text);
    }
    uint16_t inner =
        endpoint == STASHSIM_SERVER ? checker.engine.container_holder(checker.host, key) : STASHSIM_NOWHERE;
    if (inner != STASHSIM_NOWHERE) {
        add_holders_up_to(inner);
        checker.holders.at[inner] = holds;
    }
}

static void check_stack(const char *call, uint16_t endpoint, uint16_t holder, uint32_t item, int32_t count) {
    if (item - 1 >= checker.world->item_count && !checker.met_bad_bytes) {
        note_flaw(
            checker.first, "rows",
            "`%s` gave %s a row of item %u. Items are numbered from 1 to %u here, as in `create`%s", call,
            place_words(endpoint, holder).text, item, checker.world->item_count,
            checker.plain || checks_a_stream()
                ? ""
                : ". If you trust packets to arrive undamaged, put \"corrupt\" in the game's `without`");
    } else if (count < 1 &&
               checker.plain) { // in other runs it may be the game's bug, for `structure` to find
        note_flaw(checker.first, "rows", "`%s` gave %s a row with count %d. Leave empty slots out", call,
                  place_words(endpoint, holder).text, count);
    }
}

static bool check_row(uint16_t endpoint, uint16_t holder, const stashsim_row *row, uint32_t last_id) {
    if (row->id <= last_id) {
        note_flaw(checker.first, "ids",
                  "`observe` gave %s a row with id %u%s. Ids are 1 or more, and rise from row to row",
                  place_words(endpoint, holder).text, row->id,
                  row->id == 0         ? ""
                  : row->id == last_id ? " twice"
                                       : " after a higher one");
    }
    check_stack("observe", endpoint, holder, row->item, row->count);
    note_container("observe", endpoint, holder, row->item, row->key);
    return checker.first->topic[0] == '\0';
}

static bool check_view(uint16_t endpoint, uint16_t holder, const stashsim_view *view) {
    if (view->row_count > 0 && (view->rows == NULL || !view->present)) {
        note_flaw(checker.first, "rows", "`observe` gave %s a `row_count` of %u, but didn't set `%s`",
                  place_words(endpoint, holder).text, view->row_count,
                  view->rows == NULL ? "rows" : "present");
        return false;
    }
    if (view->present && holder != STASHSIM_GROUND && (view->width < 1 || view->height < 1)) {
        note_flaw(checker.first, "rows",
                  "`observe` gave %s a size of %dx%d. N slots are Nx1, with `single_cell`",
                  place_words(endpoint, holder).text, view->width, view->height);
    }
    for (uint32_t i = 0; i < view->row_count; i++) {
        if (!check_row(endpoint, holder, &view->rows[i], i > 0 ? view->rows[i - 1].id : 0)) {
            return false;
        }
    }
    return true;
}

void observe_checked_rows(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view) {
    checker.target->observe(self, endpoint, holder, view);
    if (!check_view(endpoint, holder, view)) {
        *view = (stashsim_view){0};
    }
}

static uint32_t slots_in(int64_t width, int64_t height) {
    return width < 1 || height < 1 || width * height > MAX_CELLS ? 0 : (uint32_t)(width * height);
}

// Leaves `checker.slots` zeroed, and hands on to `out`, which may be NULL, only what lies within the size.
static uint64_t read_slots(uint16_t endpoint, uint16_t holder, stashsim_view *view, stashsim_slot *out) {
    uint32_t declared = slots_in(view->width, view->height);
    checker.target->observe_slots(checker.self, endpoint, holder, view, checker.slots);
    uint32_t size = slots_in(view->width, view->height);
    uint32_t room = size > declared ? size : declared;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < room + SPARE_SLOTS; i++) {
        stashsim_slot slot = checker.slots[i];
        checker.slots[i] = (stashsim_slot){0};
        bool is_filled = slot.item != 0 && slot.count != 0 && view->present;
        if (is_filled && i >= room) {
            note_flaw(checker.first, "slots",
                      "`observe_slots` filled slots[%u] of %s, which has %u. Count from 0, and change the "
                      "view's size where it isn't the declared one",
                      i, place_words(endpoint, holder).text, size);
        } else if (is_filled && i < size) {
            check_stack("observe_slots", endpoint, holder, slot.item, slot.count);
            note_container("observe_slots", endpoint, holder, slot.item, slot.key);
            hash = mix(hash + pair_of(i, slot.data) + mix(1, slot.key),
                       pair_of(slot.item, (uint32_t)slot.count));
            view->row_count++;
            if (out != NULL) {
                out[i] = slot;
            }
        }
    }
    return hash;
}

void observe_checked_slots(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view,
                           stashsim_slot *slots) {
    (void)self;
    (void)read_slots(endpoint, holder, view, slots);
}

uint64_t look_as_engine(uint16_t endpoint, uint16_t holder, stashsim_view *view) {
    uint16_t caller = checker.endpoint;
    uint64_t hash = 0;
    checker.endpoint = ANY_ENDPOINT;
    *view = (stashsim_view){0};
    if (endpoint != STASHSIM_SERVER && (checker.target->features & STASHSIM_HAS_CONFIRMED_COPY)) {
        endpoint |= STASHSIM_CONFIRMED; // a guess needn't be reported
    }
    if (checker.target->observe_slots != NULL && holder != STASHSIM_GROUND) {
        const stashsim_inventory *declared = checker.holders.at[holder];
        *view = (stashsim_view){.present = true,
                                .single_cell = true,
                                .owner = endpoint == STASHSIM_SERVER ? declared->owner : 0,
                                .width = declared->width,
                                .height = declared->height};
        hash = read_slots(endpoint, holder, view, NULL);
    } else if (checker.target->observe != NULL) {
        observe_checked_rows(checker.self, endpoint, holder, view);
        for (uint32_t i = 0; i < view->row_count; i++) {
            hash = mix(hash + view->rows[i].state, row_hash(&view->rows[i]));
        }
    }
    checker.endpoint = caller;
    return view->present ? mix(hash, settings_hash(view)) : 0;
}

view_notes *notes_on_view(uint16_t endpoint, uint16_t holder) {
    return &checker.views.at[holder * (checker.world->player_count + 1) + endpoint];
}

static void check_change(uint16_t endpoint, uint16_t holder) {
    if (endpoint != checker.endpoint) {
        note_flaw(checker.first, "sharing",
                  "%s changed during `%s` on %s. Endpoints may share no state: each learns things only from "
                  "the bytes that `deliver` hands it",
                  place_words(endpoint, holder).text, checker.call, endpoint_words(checker.endpoint).text);
    } else if ((checker.target->reports & STASHSIM_REPORTS_CHANGES) &&
               !notes_on_view(endpoint, holder)->reported) {
        note_flaw(checker.first, "reports",
                  "%s changed during `%s` with no call of `changed`%s, although `reports` has "
                  "STASHSIM_REPORTS_CHANGES",
                  place_words(endpoint, holder).text, checker.call,
                  endpoint == STASHSIM_SERVER ? " before `handled`" : "");
    }
}

bool sweep_endpoint(uint16_t endpoint) {
    bool any = false;
    checker.endpoints[endpoint].has_rows = false;
    for (uint16_t holder = 0; holder < (uint16_t)checker.holders.count; holder++) {
        if (checker.holders.at[holder] == NULL) {
            continue;
        }
        stashsim_view view;
        uint64_t hash = look_as_engine(endpoint, holder, &view);
        view_notes before = *notes_on_view(endpoint, holder);
        // A container comes and goes with its item.
        bool is_container = holder > checker.world->inventory_count;
        if (is_container && endpoint == STASHSIM_SERVER && !before.is_swept && !view.present) {
            note_flaw(checker.first, "containers",
                      "%s has no inventory. Make one from its item's `holds`, and show it as a holder",
                      place_words(endpoint, holder).text);
        }
        if (hash != before.hash && checker.endpoint != ANY_ENDPOINT &&
            (!is_container || (hash != 0 && before.hash != 0))) {
            check_change(endpoint, holder);
            any = checker.changed = checker.worked = true;
        }
        *notes_on_view(endpoint, holder) = (view_notes){.hash = hash, .is_swept = true};
        checker.endpoints[endpoint].has_rows |= view.row_count > 0 && !is_container;
    }
    return any;
}
