// structure: every holder on the server is well formed, no key is in two places, and containers nest within
// their limit.
#include <inttypes.h>

#include "sim/engine/oracle.h"
#include "sim/engine/wording.h"
#include "sim/spec/advice.h"
#include "sim/support/number_map.h"

enum {
    FEW_CHANGES = 16 // beyond this, painting the grid is quicker than comparing pairs
};

// Which cells of a holder are covered. It has none unless that is known.
typedef ARRAY(bool) cell_map;

typedef struct structure {
    number_map key_holders; // 1 + the holder
    bool is_behind;         // it has let a transaction go by
    ARRAY(cell_map) maps;   // by holder
} structure;

static void release(void *state) {
    structure *self = state;
    number_map_free(&self->key_holders);
    for (uint32_t i = 0; i < self->maps.capacity; i++) {
        free(self->maps.at[i].at);
    }
    free(self->maps.at);
}

static void report(const run_facts *facts, const transaction *done, const char *check, uint16_t holder,
                   const stashsim_row *row, const char *wrong, const char *detail) {
    report_failure(facts, ORACLE_STRUCTURE, check, (failure_subject){done->command.who, holder, row->item},
                   "after %s, %s in %s %s%s", transaction_words(facts, done).text, row_words(facts, row).text,
                   holder_words(facts, holder), wrong, detail);
}

// A stack that a negative count has overfilled is no game's design.
static bool involves_negative_count(const transaction *done) {
    bool found = done->command.count < 0;
    for (uint32_t i = 0; i < done->rows.count; i++) {
        found |= done->rows.at[i].after.count < 0;
    }
    return found;
}

static void check_row(const run_facts *facts, const transaction *done, uint16_t holder,
                      const stashsim_row *row) {
    if (row->item == 0 || row->item >= facts->world->items.count) {
        report(facts, done, "item", holder, row, "is no declared item", "");
        return;
    }
    bool may_pile_up = (holder == STASHSIM_GROUND && !target_has(facts, HONOURS_GROUND)) ||
                       target_has(facts, LIBERTY(OVERFILL_STACKS));
    if (row->count < 1 || (row->count > facts->world->items.at[row->item].max_stack && !may_pile_up)) {
        report(facts, done, "count", holder, row,
               row->count < 1 ? "has a count below 1" : "exceeds its stack size",
               row->count > 0 && !involves_negative_count(done) && facts->target.game != NULL &&
                       facts->target.library != NULL
                   ? as_the_game_spells(
                         "; if the game allows that, have the adapter declare STASHSIM_MAY_OVERFILL_STACKS")
                   : "");
    }
    if (is_container_item(facts, row->item) && (row->key == 0 || row->count > 1)) {
        report(facts, done, row->key == 0 ? "key" : "count", holder, row,
               row->key == 0 ? "is a container, and needs a key" : "is a container, and can't stack", "");
    }
    if (row->misbound) {
        report(facts, done, "misbound", holder, row, "has runtime state that reads another entry", "");
    }
}

static cell_map *map_of(structure *self, uint16_t holder) {
    while (self->maps.count <= holder) {
        ARRAY_ADD(self->maps)->count = 0;
    }
    return &self->maps.at[holder];
}

// False if the cells may have been so already. The map is then of no more use.
static bool paint(cell_map *map, int32_t width, footprint own, bool covered) {
    for (int64_t y = own.y; y < own.y + own.height && map->count > 0; y++) {
        for (bool *cell = &map->at[y * width + own.x], *end = cell + own.width; cell < end; cell++) {
            map->count = *cell != covered ? map->count : 0;
            *cell = covered;
        }
    }
    return map->count > 0;
}

static void check_place(cell_map *map, const run_facts *facts, const transaction *done, uint16_t holder,
                        const stashsim_row *row) {
    const stashsim_view *view = server_view(facts, holder);
    footprint own = footprint_of(facts, view, row);
    if (own.x < 0 || own.y < 0 || own.x + own.width > view->width || own.y + own.height > view->height) {
        report(facts, done, "bounds", holder, row, "leaves the grid, which is ",
               settings_words(facts, view).text);
        map->count = 0;
        return;
    }
    if (paint(map, view->width, own, true)) {
        return;
    }
    for (uint32_t i = 0; i < view->row_count; i++) {
        const stashsim_row *other = &view->rows[i];
        if (other->id == row->id || other->x >= own.x + own.width || other->y >= own.y + own.height) {
            continue;
        }
        footprint theirs = footprint_of(facts, view, other);
        if (own.x < theirs.x + theirs.width && own.y < theirs.y + theirs.height) {
            report(facts, done, "overlap", holder, row, "overlaps ", row_words(facts, other).text);
        }
    }
}

static void check_all_places(structure *self, const run_facts *facts, const transaction *done,
                             uint16_t holder) {
    const stashsim_view *view = server_view(facts, holder);
    int64_t cell_count = (int64_t)view->width * view->height;
    cell_map *map = map_of(self, holder);
    map->count =
        cell_count > 0 && cell_count <= MAX_CELLS && view->row_count > FEW_CHANGES ? (uint32_t)cell_count : 0;
    if (map->count > 0) {
        ARRAY_RESERVE(*map, map->count);
        memset(map->at, 0, map->count * sizeof *map->at);
    }
    for (uint32_t i = 0; i < view->row_count && !has_failed(facts); i++) {
        check_place(map, facts, done, holder, &view->rows[i]);
    }
}

static bool has_moved(const row_change *change) {
    const stashsim_row *before = &change->before;
    const stashsim_row *after = &change->after;
    return before->item != after->item || before->x != after->x || before->y != after->y ||
           before->rotated != after->rotated;
}

static bool had_to_weigh(const stashsim_command *command) {
    return (brings_units(verb_in(command)) || (verb_in(command)->traits & IS_EXCHANGE)) &&
           command->holder != command->target;
}

static bool has_weight(const run_facts *facts, const stashsim_row *row) {
    return row->weight > 0 || weight_within(facts, STASHSIM_SERVER, holder_in(facts, row)) > 0;
}

// Against the limit of the holder, and of each above it that the units weren't already within.
static void check_weight(const run_facts *facts, const transaction *done, uint16_t holder,
                         const row_change *change) {
    const stashsim_command *command = &done->command;
    const stashsim_row *after = &change->after;
    bool arrived = after->count > change->before.count || after->key != change->before.key;
    for (; arrived && is_inventory(facts, holder); holder = facts->holders.at[holder].parent) {
        const stashsim_view *view = server_view(facts, holder);
        if (!view->weight_limited || !has_weight(facts, after) ||
            (lies_within(facts, command->holder, holder, true) &&
             lies_within(facts, command->target, holder, true))) {
            continue;
        }
        int64_t weight = weight_within(facts, STASHSIM_SERVER, holder);
        if (weight > view->max_weight) {
            report_failure(
                facts, ORACLE_STRUCTURE, "weight", (failure_subject){command->who, holder, after->item},
                "%s let %s into %s, which now weighs %" PRId64 " thousandths against a limit of %" PRId64,
                transaction_words(facts, done).text, item_words(facts, after->item),
                holder_words(facts, holder), weight, view->max_weight);
        }
    }
}

// In containers, of the longest chain that begins with this row.
static uint32_t chain_below(const run_facts *facts, uint16_t parent, const stashsim_row *row) {
    uint16_t holder = holder_in(facts, row);
    if (holder == STASHSIM_NOWHERE || facts->holders.at[holder].parent != parent) {
        return 0;
    }
    const stashsim_view *view = server_view(facts, holder);
    uint32_t longest = 0;
    for (uint32_t i = 0; i < view->row_count; i++) {
        uint32_t length = chain_below(facts, holder, &view->rows[i]);
        longest = length > longest ? length : longest;
    }
    return longest + 1;
}

static void check_nesting(const run_facts *facts, const transaction *done, uint16_t holder,
                          const stashsim_row *row) {
    uint32_t length = chain_below(facts, holder, row);
    for (uint16_t above = holder; is_container(facts, above); above = facts->holders.at[above].parent) {
        length++;
    }
    // Many games let the server do as it likes, and then a player move the result about.
    bool is_judged = target_has(facts, HONOURS_EVERY_RULE) ||
                     (done->command.who != STASHSIM_SERVER && is_container(facts, holder) &&
                      done->command.holder != done->command.target && brings_units(verb_in(&done->command)));
    if (length > facts->world->settings.max_nesting && is_judged) {
        report(facts, done, "nesting", holder, row, "makes a chain of more containers than max_nesting", "");
    }
}

static void note_key(structure *self, const run_facts *facts, const transaction *done, uint16_t holder,
                     const stashsim_row *row) {
    uint64_t other = row->key != 0 ? number_map_put(&self->key_holders, row->key, holder + 1U) : 0;
    if (other != 0) {
        report(facts, done, "key", holder, row, "has a key that is also in ",
               holder_words(facts, (uint32_t)other - 1));
    }
}

static void check_holder(structure *self, const run_facts *facts, const transaction *done,
                         const holder_change *change) {
    uint16_t holder = change->holder;
    const stashsim_view *view = server_view(facts, holder);
    bool has_cells = holder != STASHSIM_GROUND && view->width > 0;
    cell_map *map = map_of(self, holder);
    bool all_at_once = change->end - change->first > FEW_CHANGES ||
                       (change->settings_changed && !layouts_agree(&change->before, view)) ||
                       (map->count == 0 && view->row_count > FEW_ROWS);
    map->count = all_at_once ? 0 : map->count;
    for (uint32_t i = change->first; i < change->end && map->count > 0; i++) {
        const row_change *row = &done->rows.at[i];
        if (row->before.id != 0 && has_moved(row)) {
            (void)paint(map, view->width, footprint_of(facts, view, &row->before), false);
        }
    }
    for (uint32_t i = change->first; i < change->end && !has_failed(facts); i++) {
        const row_change *row = &done->rows.at[i];
        if (row->after.id == 0) {
            continue;
        }
        check_row(facts, done, holder, &row->after);
        if (has_cells && !all_at_once && has_moved(row)) {
            check_place(map, facts, done, holder, &row->after);
        }
        if ((view->weight_limited || is_container(facts, holder)) && had_to_weigh(&done->command)) {
            check_weight(facts, done, holder, row);
        }
        if (row->after.key != row->before.key) {
            note_key(self, facts, done, holder, &row->after);
        }
        if (is_container_item(facts, row->after.item) && row->after.key != row->before.key &&
            parent_before(facts, holder_in(facts, &row->after)) != holder) {
            check_nesting(facts, done, holder, &row->after);
        }
    }
    if (has_cells && all_at_once) {
        check_all_places(self, facts, done, holder);
    }
}

static void check_world(structure *self, const run_facts *facts, const transaction *done) {
    number_map_clear(&self->key_holders);
    self->maps.count = 0;
    for (uint16_t holder = 0; holder < facts->holder_count; holder++) {
        const stashsim_view *view = server_view(facts, holder);
        for (uint32_t i = 0; i < view->row_count; i++) {
            check_row(facts, done, holder, &view->rows[i]);
            note_key(self, facts, done, holder, &view->rows[i]);
        }
        if (holder != STASHSIM_GROUND && view->width > 0 && !has_failed(facts)) {
            check_all_places(self, facts, done, holder);
        }
    }
}

static void judge(void *state, const run_facts *facts, const transaction *done) {
    structure *self = state;
    if (done->is_entangled || self->is_behind) {
        self->is_behind = done->is_inner;
        if (!self->is_behind) {
            check_world(self, facts, done);
        }
        return;
    }
    for (uint32_t i = 0; i < done->rows.count; i++) {
        const row_change *row = &done->rows.at[i];
        if (row->before.key != 0 && row->before.key != row->after.key) {
            number_map_remove(&self->key_holders, row->before.key);
        }
    }
    for (uint32_t i = 0; i < done->holders.count; i++) {
        check_holder(self, facts, done, &done->holders.at[i]);
    }
}

static void start(void *state, const run_facts *facts, const transaction *first) {
    structure *self = state;
    number_map_clear(&self->key_holders);
    self->is_behind = false;
    self->maps.count = 0;
    judge(state, facts, first);
}

const oracle_def structure_oracle = {
    .state_size = sizeof(structure), .free = release, .on = {.started = start, .transaction = judge}};
