// Turns what the server does into transactions, and has the oracles judge them.
#include "sim/engine/state.h"

static void reset_player(run_facts *facts, uint16_t player) {
    const player_decl *declared = &facts->world->players.at[player];
    player_facts *state = &facts->players.at[player];
    state->is_host = declared->host && target_has(facts, FEATURE(HOST_PLAYERS));
    state->has_client = state->on_server =
        player != STASHSIM_SERVER && !target_has_verb(facts, STASHSIM_CONNECT);
    state->stream_is_open = false;
    state->logins = state->connection_number = state->positions_noticed = 0;
    state->connection = (connection_facts){0};
    state->requests.count = state->lingering.count = state->abandoned.count = state->positions.count = 0;
    state->drops.count = state->to_check.count = state->windows.count = state->view_changed_at = 0;
    state->view = (stashsim_player_view){0};
    *ARRAY_ADD(state->positions) = (position_span){declared->x, declared->y, 0, STILL, 0};
}

void judge_reset(runner *run, const scenario *world) {
    run_facts *facts = &run->facts;
    facts->world = world;
    facts->player_count = (uint16_t)(world->players.count - 1);
    facts->predicts = target_has(facts, FEATURE(CONFIRMED_COPY)) &&
                      (world->settings.prediction || facts->target.library != NULL); // which may always do so
    facts->owners_are_fixed =
        !target_has_verb(facts, STASHSIM_OWNER) && !target_has_verb(facts, STASHSIM_OPEN);
    facts->faults_fired = facts->hooks_armed = facts->pickup_ages.count = 0;
    disk_wipe(&facts->disk);
    facts->oldest_read = run->oldest_read_in_call = STASHSIM_NEVER;
    facts->now = facts->server_now = facts->replicated_tick = facts->changed_tick = facts->cooled_tick = 0;
    facts->moment = 1;
    facts->replicated_moment = facts->holder_count = 0;
    facts->failure = (failure){.holder = STASHSIM_NOWHERE};
    facts->links_are_impeded = run->someone_walked = run->never_handled.verdict.checked = false;
    run->digest = run->replicas_used = run->clients_to_check.count = 0;
    run->done.observed.count = run->done.declared.count = run->done.declared_by_verb.count = 0;
    run->done.interruptions = 0;
    run->done.within_game_verb = run->done.is_entangled = run->done.is_unfinished = false;
    run->cause = (cause){0};
    memset(run->probes, 0, sizeof run->probes);
    facts->first_container = (uint16_t)count_real_holders(world);
    run->someone_is_engaged = false;
    containers_reset(run);
    while (facts->holder_count < world->inventories.count) {
        add_holder(run);
    }
    ARRAY_RESERVE(facts->players, facts->player_count + 1U);
    for (uint16_t player = 0; player <= facts->player_count; player++) {
        reset_player(facts, player);
    }
    history_reset(run);
    ASK_ORACLES(run, reset, facts);
}

static void transaction_free(transaction *done) {
    FREE_ALL(done->observed.at, done->holders.at, done->rows.at, done->declared.at, done->declared_by_verb.at,
             done->lapsed.at);
}

void judge_free(runner *run) {
    run_facts *facts = &run->facts;
    for (uint32_t i = 0; i < facts->holders.count; i++) {
        const holder_facts *copy = &facts->holders.at[i];
        FREE_ALL(copy->held.rows.at, copy->owners.at, copy->parents.at);
    }
    for (uint32_t i = 0; i < facts->players.capacity; i++) {
        const player_facts *state = &facts->players.at[i];
        FREE_ALL(state->requests.at, state->abandoned.at, state->lingering.at, state->positions.at,
                 state->drops.at, state->to_check.at, state->windows.at);
    }
    for (uint32_t i = 0; i < run->replica_pool.count; i++) {
        replica *copy = run->replica_pool.at[i];
        FREE_ALL(copy->confirmed.rows.at, copy->shown.rows.at, copy->newest.at, copy);
    }
    FREE_ALL(facts->holders.at, facts->players.at, facts->replicas.at, run->replica_pool.at,
             run->clients_to_check.at, run->update.values.at, facts->pickup_ages.at,
             run->container_declarations.at);
    number_map_free(&run->container_numbers);
    transaction_free(&run->done);
    disk_wipe(&facts->disk);
    history_free(run);
    oracle_set_free(&run->oracles);
}

static void open_unexplained(transaction *done) {
    done->command = (stashsim_command){.holder = STASHSIM_NOWHERE};
    done->outcome = (stashsim_outcome){0};
    done->origin = ORIGIN_TIMER;
    done->took_effect = done->was_expected = done->is_inferred = false;
}

static void observe_and_record(runner *run) {
    transaction *done = &run->done;
    uint32_t first = done->is_unfinished ? done->holders.count : 0;
    observe_changes(run);
    if (done->holders.count > first && (target_has(&run->facts, REPORTS_HANDLED) || run->facts.moment == 1)) {
        history_record(&run->facts, done, first);
    }
}

void observe_transaction(runner *run) {
    run->facts.moment++;
    observe_and_record(run);
}

static void forget_observed(runner *run) {
    transaction *done = &run->done;
    for (uint32_t i = 0; i < done->observed.count; i++) {
        holder_facts *copy = &run->facts.holders.at[done->observed.at[i]];
        copy->listed = copy->awaits_update = copy->reported = false;
    }
    done->observed.count = 0;
}

static void close_transaction(runner *run) {
    transaction *done = &run->done;
    forget_observed(run);
    done->declared.count = done->lapsed.count = done->interruptions = 0;
    done->within_game_verb &= verb_in(&done->command)->effect != AS_DECLARED;
    done->is_entangled = done->is_unfinished = done->may_have_overflowed = done->may_be_several = false;
}

transaction judge_interrupt(runner *run) {
    look_at_every_holder(run, false);
    run->is_interrupting = true;
    observe_transaction(run);
    run->is_interrupting = false;
    forget_observed(run);
    transaction outer = run->done;
    outer.is_unfinished = outer.is_entangled = true;
    outer.interruptions++;
    run->done = (transaction){.is_inner = true, .is_entangled = outer.holders.count > 0 || outer.is_inner};
    return outer;
}

void judge_resume(runner *run, transaction outer) {
    forget_observed(run);
    transaction_free(&run->done);
    run->done = outer;
    look_at_every_holder(run, false);
}

void judge_start(runner *run) {
    open_unexplained(&run->done);
    look_at_every_holder(run, true);
    observe_and_record(run);
    ASK_ORACLES(run, started, &run->facts, &run->done);
    close_transaction(run);
}

static void follow_players(runner *run) {
    const run_facts *facts = &run->facts;
    const stashsim_command *command = &run->done.command;
    const verb_info *verb = verb_in(command);
    bool names_player =
        verb->speaker == ABOUT_PLAYER && command->player >= 1 && command->player <= facts->player_count;
    if (names_player && verb_takes(verb, ARG_POSITION)) {
        note_walk(run, command->player, command->x, command->y);
    } else if (names_player && (verb->traits & LEAVES) && run->done.origin == ORIGIN_TIMER &&
               !run->links.are_streams) {
        facts->players.at[command->player].on_server = false; // the client has yet to find out
    } else if (names_player && (verb->traits & (JOINS | LEAVES))) {
        reconnect(run, command->player, (verb->traits & JOINS) != 0);
    } else if (budget_holder(facts, command) != 0) {
        note_drop(run, budget_holder(facts, command));
    }
    for (uint16_t player = 1; verb->effect == RESTORES_WORLD && player <= facts->player_count; player++) {
        reconnect(run, player, !target_has_verb(facts, STASHSIM_CONNECT));
        facts->players.at[player].drops.count = facts->players.at[player].lingering.count = 0;
    }
}

static void look_at_named(runner *run, const stashsim_command *command) {
    const verb_info *verb = verb_in(command);
    if (verb->effect == RESTORES_WORLD || is_of_game(verb) || !target_has(&run->facts, REPORTS_CHANGES)) {
        look_at_every_holder(run, verb->effect == RESTORES_WORLD);
        return;
    }
    if (command->holder != STASHSIM_GROUND) {
        look_at_row(&run->facts, command->holder, command->stack, false);
    }
    if (command->target != STASHSIM_GROUND) {
        look_at_row(&run->facts, command->target, 0, false);
    }
    if (verb->ground != 0) {
        look_at_row(&run->facts, STASHSIM_GROUND, command->stack, false);
    }
    if (verb->traits & IS_EXCHANGE) {
        look_at_holder(&run->facts, declaration_of(&run->facts, command->holder)->returns, false);
        look_at_holder(&run->facts, declaration_of(&run->facts, command->target)->returns, false);
    }
}

void judge_outcome(runner *run, const stashsim_command *command, const stashsim_outcome *outcome,
                   command_origin origin, bool was_expected) {
    transaction *done = &run->done;
    done->command = *command;
    done->outcome = *outcome;
    done->origin = origin;
    done->took_effect =
        (outcome->result == STASHSIM_SUCCESS || outcome->count > 0) && !(command->flags & STASHSIM_DRY);
    done->was_expected = was_expected;
    done->is_inferred = false;
    // An every-tick trigger that fires nothing is what skipped ticks consist of.
    if (origin != ORIGIN_TIMER || command->verb != STASHSIM_TRIGGER || outcome->count != 0) {
        run->digest = mix(run->digest + run->facts.now,
                          pair_of((uint32_t)command->verb << 16 | command->who, outcome->result));
        run->digest = mix(run->digest, (uint64_t)outcome->count);
    }
    look_at_named(run, command);
    ASK_ORACLES(run, handled, &run->facts, done);
}

// A game may load a player just as it gets to their first request.
static bool came_with_a_login(const run_facts *facts, const transaction *done) {
    bool found = false;
    for (uint32_t i = 0; done->origin == ORIGIN_NETWORK && i < done->holders.count; i++) {
        const holder_change *change = &done->holders.at[i];
        found |= may_be_unloaded(facts, change->holder) &&
                 change->before.present != server_view(facts, change->holder)->present;
    }
    return found;
}

void judge_transaction(runner *run) {
    if (target_has(&run->facts, LIBERTY(UNLOAD_PLAYERS))) {
        run->done.is_entangled |= came_with_a_login(&run->facts, &run->done);
    }
    find_lapses(run, &run->done);
    ASK_ORACLES(run, transaction, &run->facts, &run->done);
    close_transaction(run);
    if (run->done.took_effect) {
        follow_players(run);
    }
}

void judge_server_at_rest(runner *run) {
    if (has_failed(&run->facts)) {
        return;
    }
    if (!target_has(&run->facts, REPORTS_CHANGES)) {
        look_at_every_holder(run, false);
    }
    if (run->done.observed.count > 0 || run->done.declared.count > 0 || any_player_differs(&run->facts)) {
        open_unexplained(&run->done);
        handle_unexplained(run);
    }
    ASK_ORACLES(run, server_returned, &run->facts);
}

void judge_everything(runner *run) {
    look_at_every_holder(run, true);
    judge_server_at_rest(run);
    for (uint16_t player = 1; player <= run->facts.player_count; player++) {
        if (run->facts.players.at[player].has_client) {
            look_at_every_replica(run, player);
        }
    }
    replicas_check(run);
    ASK_ORACLES(run, swept, &run->facts);
}
