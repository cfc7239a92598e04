// Asks the target about a player, or what a holder has, and makes rows of that however the target shows it.
#include "sim/engine/state.h"
#include "sim/engine/wording.h"

enum {
    // A large holder is read whole as often as this pays for, in case a change was never reported.
    SPARE_ROWS_A_LOOK = 8
};

static uint32_t cells_in(int64_t width, int64_t height) {
    return width < 1 || height < 1 || width * height > MAX_CELLS ? 0 : (uint32_t)(width * height);
}

static void observe_slots(const run_facts *facts, uint16_t endpoint, uint16_t holder, stashsim_view *out) {
    runner *run = facts->engine;
    const inventory_decl *declared = declaration_of(facts, holder);
    *out = (stashsim_view){.present = true,
                           .single_cell = true,
                           .owner = endpoint == STASHSIM_SERVER ? declared->owner : 0,
                           .width = declared->shape.width,
                           .height = declared->shape.height};
    run->slots = run->slots != NULL ? run->slots : must_calloc(MAX_CELLS, sizeof *run->slots);
    facts->target.observe_slots(facts->instance, endpoint, holder, out, run->slots);
    uint32_t cells = cells_in(out->width, out->height);
    if (cells == 0 && out->present && endpoint == STASHSIM_SERVER) {
        report_failure(facts, ORACLE_STRUCTURE, "bounds", (failure_subject){0, holder, 0},
                       "%s is %dx%d on the server, but must have from 1 to %d slots", declared->name,
                       out->width, out->height, MAX_CELLS);
    }
    run->slot_rows.count = 0;
    for (uint32_t i = 0; i < cells && out->present; i++) {
        stashsim_slot slot = run->slots[i];
        if (slot.item != 0 && slot.count != 0) {
            *ARRAY_ADD(run->slot_rows) = (stashsim_row){
                .key = slot.key,
                .id = i + 1,
                .item = slot.item,
                .count = slot.count,
                .x = (int32_t)i % out->width,
                .y = (int32_t)i / out->width,
                .data = slot.data,
                .weight =
                    slot.item < facts->world->items.count ? facts->world->items.at[slot.item].weight : 0};
        }
    }
    memset(run->slots, 0,
           (size_t)later(cells, cells_in(declared->shape.width, declared->shape.height)) *
               sizeof *run->slots);
    out->rows = run->slot_rows.at;
    out->row_count = run->slot_rows.count;
}

void observe(const run_facts *facts, uint16_t endpoint, uint16_t holder, stashsim_view *out) {
    *out = (stashsim_view){0};
    if (!has_existed(facts, holder)) {
        return;
    }
    if (facts->target.observe_slots != NULL && holder != STASHSIM_GROUND) {
        observe_slots(facts, endpoint, holder, out);
    } else if (facts->target.observe != NULL) {
        facts->target.observe(facts->instance, endpoint, holder, out);
    }
    if (out->owner != 0 && target_has(facts, HAS_INTERFACE_2)) {
        facts->engine->facts.owners_are_fixed =
            false; // it knows of them, so a verb of its own may change one
    } else if (facts->owners_are_fixed && out->owner == 0) { // it need have no notion of owners
        out->owner = declaration_of(facts, holder)->owner;
    }
}

static snapshot *take_part(snapshot *out, const stashsim_view *whole, const id_set *ids) {
    out->rows.count = 0;
    for (uint32_t i = 0; i < ids->count; i++) {
        const stashsim_row *row = find_row(whole, ids->at[i]);
        if (row != NULL) {
            *ARRAY_ADD(out->rows) = *row;
        }
    }
    out->view = *whole;
    out->view.rows = out->rows.at;
    out->view.row_count = out->rows.count;
    return out;
}

static bool may_read_part(const run_facts *facts, uint16_t endpoint) {
    return facts->target.observe_rows != NULL && target_has(facts, RUNS_NO_GAME_CODE) &&
           !(endpoint & STASHSIM_CONFIRMED);
}

snapshot *observe_part(runner *run, uint16_t endpoint, uint16_t holder, snapshot *known, rows_due *due,
                       stashsim_view *out) {
    const run_facts *facts = &run->facts;
    if (may_read_part(facts, endpoint) && ++due->looks * SPARE_ROWS_A_LOOK < known->view.row_count) {
        *out = (stashsim_view){0};
        facts->target.observe_rows(facts->instance, endpoint, holder, &due->ids, out);
        if (settings_identical(out, &known->view)) {
            return take_part(&run->part, &known->view, &due->ids);
        }
    }
    due->ids.count = EVERY_ID;
    return NULL;
}

void snapshot_renew(snapshot *out, const id_set *ids, const stashsim_view *view) {
    if (id_set_is_all(ids)) {
        snapshot_take(out, view);
        return;
    }
    for (uint32_t i = 0; i < ids->count; i++) {
        uint32_t id = ids->at[i];
        put_row(&out->rows, row_position(out->rows.at, out->rows.count, id), id, find_row(view, id));
    }
    out->view.rows = out->rows.at;
    out->view.row_count = out->rows.count;
}

static bool are_alike(const stashsim_player_view *a, const stashsim_player_view *b) {
    return a->window == b->window && a->busy == b->busy && a->dead == b->dead;
}

bool any_player_differs(const run_facts *facts) {
    bool differs = false;
    bool is_asked = facts->target.observe_player != NULL && !target_has(facts, REPORTS_NESTING);
    for (uint16_t player = 1; is_asked && player <= facts->player_count; player++) {
        stashsim_player_view view = {0};
        facts->target.observe_player(facts->instance, player, &view);
        differs |= !are_alike(&view, &facts->players.at[player].view);
    }
    return differs;
}

static void observe_player(runner *run, uint16_t player) {
    run_facts *facts = &run->facts;
    const stashsim_command *command = &run->done.command;
    player_facts *state = &facts->players.at[player];
    stashsim_player_view view = {0};
    facts->target.observe_player(facts->instance, player, &view);
    run->someone_is_engaged |= view.window != 0 || view.busy;
    bool is_given_again = (command->verb == STASHSIM_OPEN || command->verb == STASHSIM_OPEN_FOR) &&
                          run->done.took_effect && command->holder == view.window &&
                          (command->who == player || command->player == player);
    if (is_given_again || view.window != state->view.window) {
        state->earlier_window_given_at = state->window_given_at;
        state->window_given_at = facts->moment;
    }
    if (are_alike(&view, &state->view)) {
        return;
    }
    if (view.window >= facts->holder_count) {
        report_failure(facts, ORACLE_CRASH, "interface", NOBODY,
                       "the target shows a window of %s on holder %u, which doesn't exist",
                       player_words(facts, player), view.window);
        return;
    }
    if (view.window != state->view.window) {
        *ARRAY_ADD(state->windows) = (spell){facts->moment, view.window};
        facts->changed_tick = facts->now;
    }
    state->busy_since = state->view.busy ? state->busy_since : facts->now;
    state->earlier_view = state->view;
    state->view = view;
    state->view_changed_at = facts->moment;
    if (view.window != state->earlier_view.window || view.busy != state->earlier_view.busy) {
        run->digest = mix(run->digest + player, pair_of(view.window, view.busy));
    }
}

void observe_players(runner *run) {
    const run_facts *facts = &run->facts;
    const stashsim_command *command = &run->done.command;
    if (facts->target.observe_player == NULL) {
        return;
    }
    bool may_be_anyone = run->someone_is_engaged || !target_has(facts, REPORTS_NESTING) ||
                         verb_in(command)->effect == RESTORES_WORLD;
    run->someone_is_engaged = false;
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        if (may_be_anyone || player == command->who || player == command->player) {
            observe_player(run, player);
        }
    }
}
