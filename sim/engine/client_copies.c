// Keeps a copy of what each client has, and has it judged once in each tick in which it changes.
#include "sim/engine/state.h"

static void clear_replica(runner *run, replica *copy) {
    snapshot_clear(&copy->confirmed);
    copy->newest.count = 0;
    copy->due = (rows_due){.ids.count = EVERY_ID};
    copy->life = ++run->replica_lives;
    copy->shown_is_stale = true;
}

replica *replica_create(const run_facts *facts, uint16_t player, uint16_t holder) {
    runner *run = facts->engine;
    if (run->replicas_used == run->replica_pool.count) {
        replica *made = must_calloc(1, sizeof *made);
        made->index = run->replicas_used;
        *ARRAY_ADD(run->replica_pool) = made;
    }
    replica *copy = *replica_place(facts, player, holder) = run->replica_pool.at[run->replicas_used++];
    clear_replica(run, copy);
    copy->listed = false;
    return copy;
}

void replicas_forget(runner *run, uint16_t player) {
    for (uint32_t holder = 0; holder < run->facts.holder_count; holder++) {
        replica *copy = *replica_place(&run->facts, player, holder);
        if (copy != NULL) {
            clear_replica(run, copy);
        }
    }
}

void list_replica(const run_facts *facts, uint16_t player, uint16_t holder) {
    player_facts *state = &facts->players.at[player];
    *ARRAY_ADD(state->to_check) = holder;
    if (state->to_check.count == 1) {
        *ARRAY_ADD(facts->engine->clients_to_check) = player;
    }
}

void look_at_every_replica(runner *run, uint16_t player) {
    for (uint32_t holder = 0; holder < run->facts.holder_count; holder++) {
        if (has_existed(&run->facts, holder)) {
            look_at_replica(&run->facts, player, holder, EVERY_ID);
        }
    }
}

const stashsim_view *shown_view(const run_facts *facts, uint16_t endpoint, uint16_t holder) {
    static const stashsim_view absent;
    if (holder >= facts->holder_count || endpoint > facts->player_count) {
        return &absent;
    }
    const player_facts *state = &facts->players.at[endpoint];
    if (endpoint == STASHSIM_SERVER || state->is_host) {
        return server_view(facts, holder);
    }
    if (!state->has_client) {
        return &absent;
    }
    replica *copy = replica_of(facts, endpoint, holder);
    if (!facts->predicts && !copy->listed) {
        return &copy->confirmed.view;
    }
    if (copy->shown_is_stale) {
        stashsim_view view;
        observe(facts, endpoint, holder, &view);
        snapshot_take(&copy->shown, &view);
        copy->shown_is_stale = false;
    }
    return &copy->shown.view;
}

static void check_replica(runner *run, uint16_t player, uint16_t holder) {
    const run_facts *facts = &run->facts;
    replica *copy = replica_of(facts, player, holder);
    stashsim_view confirmed;
    const snapshot *known = observe_due(run, facts->predicts ? player | STASHSIM_CONFIRMED : player, holder,
                                        &copy->confirmed, &copy->due, &confirmed);
    client_update *update = &run->update;
    update->player = player;
    update->holder = holder;
    update->confirmed = known == &copy->confirmed ? &known->view : &confirmed;
    update->values.count = 0;
    if (!same_rows(&confirmed, &known->view) || !settings_identical(&confirmed, &known->view)) {
        if (!target_has(facts, REPORTS_EVENTS)) { // which would say more
            (void)ids_ascend(facts, player, holder, &confirmed);
        }
        // Values that last less than a tick would go unseen without the reports.
        if (target_has(facts, REPORTS_HANDLED) && !target_has(facts, LIBERTY(PREDICT_IN_PLACE))) {
            trace_provenance(run, copy, &known->view, &confirmed, update);
        }
        snapshot_renew(&copy->confirmed, &copy->due.ids, &confirmed);
        forget_departed(copy);
        run->client_changed_tick = facts->now;
        run->digest = mix(run->digest + copy->confirmed.view.row_count, pair_of(player, holder));
        ASK_ORACLES(run, client_changed, facts, update);
    }
    ASK_ORACLES(run, client_observed, facts, player, holder);
}

// A client that has given up is no longer judged, but can still be looked at.
static void copy_unchecked(const run_facts *facts, uint16_t player) {
    const player_facts *state = &facts->players.at[player];
    for (uint32_t i = 0; state->has_client && i < state->to_check.count; i++) {
        stashsim_view view;
        observe(facts, player, state->to_check.at[i], &view);
        snapshot_take(&replica_of(facts, player, state->to_check.at[i])->confirmed, &view);
    }
}

static void check_client(runner *run, uint16_t player) {
    const run_facts *facts = &run->facts;
    const player_facts *state = &facts->players.at[player];
    player_status status =
        target_has(facts, REPORTS_CONNECTIONS)
            ? status_of(facts, player)
            : (player_status){.on_client = state->has_client && !state->connection.client_gave_up};
    if (!status.on_client) {
        copy_unchecked(facts, player);
        return;
    }
    if (facts->predicts) {
        ASK_ORACLES(run, guesses_due, facts, player, &status);
    }
    for (uint32_t i = 0; i < state->to_check.count; i++) {
        check_replica(run, player, state->to_check.at[i]);
    }
    if (facts->predicts) {
        ASK_ORACLES(run, guesses_observed, facts, player, &status);
    }
}

void replicas_check(runner *run) {
    const run_facts *facts = &run->facts;
    for (uint32_t i = 0; i < run->clients_to_check.count; i++) {
        uint16_t player = run->clients_to_check.at[i];
        player_facts *state = &facts->players.at[player];
        if (!has_failed(facts)) {
            check_client(run, player);
        }
        for (uint32_t k = 0; k < state->to_check.count; k++) {
            // After a failure, views are read afresh for the report.
            replica_of(facts, player, state->to_check.at[k])->listed = has_failed(facts);
        }
        state->to_check.count = 0;
    }
    run->clients_to_check.count = 0;
}
