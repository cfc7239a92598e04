// What the server has done with a command: from the target's report, or the lack of one, to the oracles and
// the tally.
#include "sim/engine/state.h"
#include "sim/os/system.h"

enum {
    MOST_REPORTS_IN_A_BEAT = 1 << 22
};

// Up to a limit, past which the target is surely in a loop.
void note_report(runner *run) {
    if (run->options.position != NULL && run->reports_in_beat < MOST_REPORTS_IN_A_BEAT) {
        run->reports_in_beat++;
        run->options.position->reports++;
    }
}

// A trade as the oracles are given it. `asked` is NULL for one that no client was handed.
static stashsim_command with_what_was_shown(const run_facts *facts, const stashsim_command *trade,
                                            const sent_request *asked, uint64_t offers) {
    stashsim_command out = *trade;
    bool is_hosts = trade->who <= facts->player_count && facts->players.at[trade->who].is_host;
    out.value = is_hosts                                              ? TRADE_AS_SHOWN
                : asked == NULL || asked->command.verb != trade->verb ? TRADE_FORGED
                : asked->offers_shown == offers                       ? TRADE_AS_SHOWN
                                                                      : TRADE_NOT_AS_SHOWN;
    return out;
}

void host_begin(target_host *host, const stashsim_command *command, command_origin origin, uint32_t depth) {
    runner *run = (runner *)host;
    run_facts *facts = &run->facts;
    if (is_over(run)) {
        return;
    }
    bool is_outermost = run->origins.count == 0 && depth == 0;
    bool gives_up = origin == ORIGIN_TIMER && (verb_in(command)->traits & LEAVES);
    if ((origin == ORIGIN_NETWORK || gives_up) &&
        !is_player(run, gives_up ? command->player : command->who, "begin")) {
        return;
    }
    if (gives_up &&
        target_has(facts, REPORTS_CONNECTIONS)) { // while it can still be asked about the connection
        facts->players.at[command->player].connection.unacknowledged_at_end =
            status_of(facts, command->player).unacknowledged_bytes;
    }
    stashsim_command trade;
    if (verb_in(command)->traits & IS_EXCHANGE) { // before its hooks can change the offers
        run->offers_at_begin = hash_offers(facts, STASHSIM_SERVER, command, 0);
        trade = with_what_was_shown(facts, command,
                                    origin == ORIGIN_NETWORK ? next_unhandled(facts, command->who) : NULL,
                                    run->offers_at_begin);
        command = &trade;
    }
    ASK_ORACLES(run, begun, facts, command, origin, depth, is_outermost);
    if (is_outermost) {
        run->changed_within = false;
        const sent_request *next = origin == ORIGIN_NETWORK ? next_unhandled(facts, command->who) : NULL;
        run->cause = next != NULL ? next->cause : origin == ORIGIN_SUBMITTED ? run->cause : run->step;
        if (next != NULL && next->cause.line != 0 && next->cause.line == run->options.break_line) {
            trap_to_debugger();
        }
    }
    *ARRAY_ADD(run->origins) = origin;
    if (verb_in(command)->effect == AS_DECLARED) {
        run->done.declared_by_verb.count = 0;
        run->done.within_game_verb = true;
    }
}

static void tally_operation(runner *run, const transaction *done, bool changed) {
    const stashsim_command *command = &done->command;
    uint32_t result = done->outcome.result;
    if (!run->counts || (command->flags & STASHSIM_DRY) || command->verb >= VERB_LIMIT ||
        result >= RESULT_COUNT) {
        return;
    }
    run_stats *stats = run->stats;
    stats->verbs[command->verb][result]++;
    if (done->outcome.swapped || ((command->flags & STASHSIM_SWAP) && result != STASHSIM_SUCCESS &&
                                  run->facts.target.library == NULL)) {
        stats->verbs[TALLY_SWAP][result]++;
    }
    if ((done->origin == ORIGIN_SUBMITTED || done->origin == ORIGIN_NETWORK) &&
        verb_in(command)->speaker != ABOUT_PLAYER) {
        stats->actions++;
        stats->succeeded += result == STASHSIM_SUCCESS;
        stats->requests += command->who != STASHSIM_SERVER;
        stats->requests_changing += command->who != STASHSIM_SERVER && changed;
    }
}

static bool is_named_in_flight(const run_facts *facts, uint16_t holder) {
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        const sent_request *next = next_unhandled(facts, player);
        if (next != NULL && (next->command.holder == holder || next->command.target == holder)) {
            return true;
        }
    }
    return false;
}

static void note_changes(runner *run, const transaction *done) {
    run_facts *facts = &run->facts;
    for (uint32_t i = 0; i < done->holders.count; i++) {
        const holder_change *change = &done->holders.at[i];
        const stashsim_view *after = server_view(facts, change->holder);
        trace_view_changed(run, STASHSIM_SERVER, change->holder);
        if (change->settings_changed && change->before.present && is_named_in_flight(facts, change->holder)) {
            SIM_PROBE_IF(run, after->present && after->owner != change->before.owner, OWNER_CHANGE_IN_FLIGHT);
            SIM_PROBE_IF(run, !after->present, DESTROY_IN_FLIGHT);
        }
    }
    if (run->makers.tracked) {
        makers_record(run, done);
    }
    if (run->options.watcher != NULL) {
        run->options.watcher->judged(run->options.watcher, facts, done);
    }
    const verb_info *verb = verb_in(&done->command);
    tracer *watcher = run->options.tracer;
    for (uint16_t player = 1; watcher != NULL && player <= facts->player_count; player++) {
        const stashsim_player_view *before = player_before(facts, player);
        if (watcher->player_changed != NULL && before != &facts->players.at[player].view) {
            watcher->player_changed(watcher, run, player, before, &done->command);
        }
        if (verb->effect == RESTORES_WORLD || before->window != facts->players.at[player].view.window ||
            (verb->speaker == ABOUT_PLAYER && done->command.player == player)) {
            trace_endpoint_changed(run, player);
        }
    }
}

static void note_race(runner *run, const stashsim_command *command) {
    run_facts *facts = &run->facts;
    SIM_PROBE_IF(run,
                 run->last_request.tick == facts->now && run->last_request.who != command->who &&
                     run->last_request.holder == command->holder &&
                     run->last_request.stack == command->stack && command->stack != 0,
                 RACE_FOR_STACK);
    run->last_request.tick = facts->now;
    run->last_request.who = command->who;
    run->last_request.holder = command->holder;
    run->last_request.stack = command->stack;
}

static command_origin take_origin(runner *run, const stashsim_command *command) {
    if (run->origins.count > 0) {
        return run->origins.at[--run->origins.count];
    }
    bool is_remote = command->who != STASHSIM_SERVER && !run->facts.players.at[command->who].is_host;
    return is_remote                              ? ORIGIN_NETWORK
           : run->in_submit || run->done.is_inner ? ORIGIN_SUBMITTED
                                                  : ORIGIN_TIMER;
}

static void trace_handled(runner *run) {
    tracer *watcher = run->options.tracer;
    const transaction *done = &run->done;
    if (watcher != NULL && watcher->handled != NULL) {
        watcher->handled(watcher, run, &done->command, &done->outcome, done->origin, run->cause.index);
    }
}

static void handle(runner *run, const stashsim_command *command, const stashsim_outcome *outcome,
                   command_origin origin, bool lacks_count) {
    run_facts *facts = &run->facts;
    transaction *done = &run->done;
    const sent_request *asked = NULL;
    sent_request lingering;
    if (origin == ORIGIN_NETWORK && requests_take_lingering(run, command, &lingering)) {
        asked = &lingering;
        command = &lingering.command;
    } else if (origin == ORIGIN_NETWORK) {
        const sent_request *oldest = command->verb == 0 ? next_unhandled(facts, command->who) : NULL;
        command = oldest != NULL ? &oldest->command : command;
        asked = requests_match(run, command, outcome->result);
    }
    stashsim_command trade;
    if (verb_in(command)->traits & IS_EXCHANGE) {
        done->offers = hash_offers(facts, STASHSIM_SERVER, command, 0);
        done->takes_unseen_as_is =
            asked != NULL && asked->offers_shown != done->offers &&
            asked->offers_shown == hash_offers(facts, STASHSIM_SERVER, command, asked->offers_unseen);
        trade = with_what_was_shown(facts, command, asked,
                                    target_has(facts, REPORTS_NESTING) ? run->offers_at_begin : done->offers);
        command = &trade;
    }
    judge_outcome(run, command, outcome, origin, asked != NULL);
    if (origin == ORIGIN_NETWORK) {
        run->cause = asked != NULL ? asked->cause : run->step;
        note_race(run, command);
    }
    if (lacks_count) {
        observe_transaction(run);
        infer_outcome(facts, done);
        trace_handled(run);
    } else {
        trace_handled(run);
        observe_transaction(run);
    }
    judge_transaction(run);
    note_changes(run, done);
    bool changed = done->holders.count > 0;
    run->changed_within |= changed;
    if (asked == NULL || !asked->closing) {
        // Where commands nest, a game's verb changes things only by those that it runs.
        bool is_compound = target_has(facts, REPORTS_NESTING) && (verb_in(command)->effect == AS_DECLARED ||
                                                                  (verb_in(command)->traits & IS_COMPOUND));
        tally_operation(run, done, is_compound ? run->changed_within : changed);
    }
    if (asked != NULL) {
        run->results_so_far +=
            mix(pair_of(asked->cause.line, done->outcome.result), (uint64_t)done->outcome.count);
        expectation_check_verdict(facts, asked, &done->outcome);
    }
}

void handle_submitted(runner *run, const stashsim_command *command, const stashsim_outcome *outcome) {
    run->handled_count++;
    run->waiting += run->passing_time && command->who == STASHSIM_SERVER;
    note_report(run);
    if (is_over(run) || (command->who != STASHSIM_SERVER && !is_player(run, command->who, "handled"))) {
        return;
    }
    bool names_only_player = command->verb == 0 && command->who != STASHSIM_SERVER;
    if (run->links.are_streams && (verb_in(command)->traits & LEAVES)) {
        // It is closed, whatever the game makes of that.
        handle(run, command, &(stashsim_outcome){0}, take_origin(run, command), false);
        return;
    }
    handle(run, command, outcome, take_origin(run, command),
           names_only_player || outcome->result == STASHSIM_SENT || outcome->count == STASHSIM_UNCOUNTED);
}

void host_handled(stashsim_host *host, const stashsim_command *command, const stashsim_outcome *outcome) {
    runner *run = (runner *)host;
    if (command->verb == 0 && command->who == STASHSIM_SERVER) {
        look_at_every_holder(run, false);
        judge_server_at_rest(run);
    } else if (target_has(&run->facts, REPORTS_HANDLED)) {
        handle_submitted(run, command, outcome);
    }
}

void host_gave_up(runner *run, const stashsim_command *disconnect) {
    if (infers_requests(&run->facts)) { // so that the requests of this tick aren't taken for the logout
        run->is_giving_up = true;       // nor the logout, which may have begun, for a request
        judge_server_at_rest(run);
        run->is_giving_up = false;
    }
    look_at_every_holder(run, false);
    handle(run, disconnect, &(stashsim_outcome){0}, ORIGIN_TIMER, false);
}

void handle_unexplained(runner *run) {
    observe_transaction(run);
    bool is_request = infers_requests(&run->facts) && !run->is_giving_up && infer_request(run, &run->done);
    if (is_request) {
        trace_handled(run);
        bool is_tallied = target_has(&run->facts, REPORTS_ANSWERS);
        run->stats->succeeded += !is_tallied;
        run->stats->requests_changing += !is_tallied;
    }
    judge_transaction(run);
    note_changes(run, &run->done);
}

// All that is known of a request if the target doesn't report what it handles.
static void take_answer_as_result(runner *run, const sent_request *asked, stashsim_result result) {
    transaction done = {
        asked->command, {.result = result, .count = asked->verdict.count}, .origin = ORIGIN_NETWORK};
    if (!asked->closing) {
        tally_operation(run, &done, result == STASHSIM_SUCCESS);
    }
    expectation_check_verdict(&run->facts, asked, &done.outcome);
}

void host_answered(stashsim_host *host, uint16_t player, stashsim_result result) {
    runner *run = (runner *)host;
    run_facts *facts = &run->facts;
    if (is_over(run) || !target_has(facts, REPORTS_ANSWERS) || !is_player(run, player, "answered")) {
        return;
    }
    run->digest = mix(run->digest + facts->now, pair_of(player, result));
    if (run->options.tracer != NULL && run->options.tracer->answered != NULL) {
        run->options.tracer->answered(run->options.tracer, run, player, result);
    }
    ASK_ORACLES(run, answered, facts, player, result);
    const sent_request *asked = requests_answer(run, player);
    if (asked != NULL && !target_has(facts, REPORTS_HANDLED)) {
        take_answer_as_result(run, asked, result);
    }
    if (asked != NULL && facts->predicts) { // its guess must go now, whether or not the client says so
        look_at_replica(facts, player, asked->command.holder, EVERY_ID);
        if (asked->command.target != STASHSIM_GROUND) {
            look_at_replica(facts, player, asked->command.target, EVERY_ID);
        }
    }
}
