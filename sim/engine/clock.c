// The lockstep tick: clients run, their packets arrive, the server runs, its packets arrive.
// Ticks in which no endpoint has work and no packet is due are skipped.
#include "sim/engine/state.h"
#include "sim/engine/visibility.h"
#include "sim/os/system.h"

enum {
    LONGEST_TRAIL = 1 << 18 // ticks whose digests are kept, to say where two runs part
};

void clock_reset(runner *run) {
    uint32_t endpoints = run->facts.player_count + 1U;
    ARRAY_RESERVE(run->clocks, endpoints);
    for (uint32_t i = 0; i < endpoints; i++) {
        endpoint_clock *clock = &run->clocks.at[i];
        clock->wake_tick = STASHSIM_NEVER;
        clock->called_tick = clock->stalled_until = clock->backlog.count = 0;
        clock->received = clock->overloaded = false;
    }
    run->next_piece.size = 0;
    run->first_client_wake = STASHSIM_NEVER;
    run->server_ticked = run->client_changed_tick = run->last_payload_tick = run->backlogged_packets =
        run->receivers.count = 0;
    run->clients_are_ticking = false;
}

static void set_wake(runner *run, uint16_t player, uint64_t tick) {
    run->clocks.at[player].wake_tick = tick;
    run->first_client_wake = earlier(run->first_client_wake, tick);
}

// A client that wasn't due in this tick has nothing to do in it.
void clock_catch_up(runner *run, uint16_t player) {
    const run_facts *facts = &run->facts;
    endpoint_clock *clock = &run->clocks.at[player];
    if (clock->called_tick < facts->now && clock->stalled_until < facts->now &&
        facts->players.at[player].has_client) {
        facts->target.tick(facts->instance, player, facts->now);
    }
    clock->called_tick = facts->now;
}

void clock_wake_client(runner *run, uint16_t player) {
    run->clocks.at[player].called_tick = run->facts.now;
    set_wake(run, player, run->facts.now + 1);
}

static uint64_t ask_wake(const run_facts *facts, uint16_t endpoint) {
    return facts->target.wake != NULL ? facts->target.wake(facts->instance, endpoint) : 0;
}

static bool is_stalled_now(const runner *run, uint16_t endpoint) {
    return run->clocks.at[endpoint].stalled_until >= run->facts.now;
}

// At a breakpoint, the game must not have run ahead.
static bool target_foresees(const runner *run) {
    return run->facts.target.foresee != NULL && run->options.break_line == 0 && !has_failed(&run->facts);
}

static void foresee_client_ticks(runner *run) {
    const run_facts *facts = &run->facts;
    run->coming.count = 0;
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        if (facts->players.at[player].has_client && !is_stalled_now(run, player) &&
            (run->options.every_tick || run->clocks.at[player].wake_tick <= facts->now)) {
            *ARRAY_ADD(run->coming) = (coming_call){.endpoint = player};
        }
    }
    facts->target.foresee(facts->instance, run->coming.at, run->coming.count);
}

static void tick_clients(runner *run) {
    run_facts *facts = &run->facts;
    bool all = run->options.every_tick;
    if (!all && run->first_client_wake > facts->now) {
        return;
    }
    if (target_foresees(run)) {
        foresee_client_ticks(run);
    }
    run->first_client_wake = STASHSIM_NEVER;
    run->clients_are_ticking = true;
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        endpoint_clock *clock = &run->clocks.at[player];
        uint64_t wake = clock->wake_tick;
        if (!facts->players.at[player].has_client) {
            wake = STASHSIM_NEVER;
        } else if (clock->stalled_until >= facts->now) {
            wake = clock->stalled_until + 1;
        } else if (all || wake <= facts->now) {
            facts->target.tick(facts->instance, player, facts->now);
            clock->called_tick = facts->now;
            host_client_was_called(run, player);
            wake = ask_wake(facts, player);
        }
        set_wake(run, player, wake);
    }
    run->clients_are_ticking = false;
}

static void trace_delivered(runner *run, const packet *arrived) {
    traced_packet traced = {.id = arrived->id,
                            .player = arrived->player,
                            .to_server = arrived->way == WAY_UP,
                            .fate = (arrived->damaged ? FATE_DAMAGED : 0U) |
                                    (arrived->copy ? FATE_DOUBLED : 0U) |
                                    (arrived->extra_ticks > 0 ? FATE_DELAYED : 0U),
                            .bytes = arrived->bytes.at,
                            .size = arrived->bytes.count,
                            .payload_size = arrived->payload_size,
                            .sent_tick = arrived->sent_tick,
                            .due_tick = run->facts.now};
    run->options.tracer->delivered(run->options.tracer, run, &traced);
}

// A target that announces its commands is stopped at the command itself.
static void break_if_asked(runner *run, const packet *arrived) {
    if (run->break_at_request != 0 && arrived->way == WAY_UP && arrived->player == run->break_player &&
        arrived->label.requests >= run->break_at_request && arrived->payload_size > 0 &&
        !target_has(&run->facts, REPORTS_NESTING)) {
        run->break_at_request = 0;
        trap_to_debugger();
    }
}

static void hand_over(runner *run, const packet *arrived) {
    run_facts *facts = &run->facts;
    bool infers = arrived->way == WAY_UP && infers_requests(facts);
    if (infers) {
        suspects_arrive(run, arrived);
    }
    if (arrived->way == WAY_UP) {
        facts->players.at[arrived->player].connection.last_arrived = arrived->label.requests;
    }
    break_if_asked(run, arrived);
    run->last_payload_tick = arrived->payload_size > 0 ? facts->now : run->last_payload_tick;
    run->delivering = arrived;
    facts->target.deliver(facts->instance, arrived->player, arrived->way == WAY_UP, arrived->bytes.at,
                          arrived->bytes.count, facts->now);
    if (infers) {
        judge_server_at_rest(run);
        run->cause = run->step;
    }
    run->delivering = NULL;
}

static bool has_receiver(const runner *run, const packet *arrived) {
    const player_facts *state = &run->facts.players.at[arrived->player];
    return run->links.are_streams ? state->stream_is_open && arrived->label.login == state->logins
                                  : arrived->way == WAY_UP || state->has_client;
}

static void foresee_deliveries(runner *run, way direction) {
    run->due.count = 0;
    links_list_due(&run->links, direction, run->facts.now, &run->due);
    for (uint32_t i = 0; i < run->due.count; i++) {
        const packet *due = run->due.at[i];
        uint16_t endpoint = direction == WAY_UP ? STASHSIM_SERVER : due->player;
        if (has_receiver(run, due) && !is_stalled_now(run, endpoint)) {
            *ARRAY_ADD(run->coming) =
                (coming_call){endpoint, due->player, due->label.login, due->bytes.count, due->bytes.at};
        }
    }
}

// Nothing that the server sends now is due before the next tick.
static void foresee_rest_of_tick(runner *run) {
    run->coming.count = 0;
    if (!is_stalled_now(run, STASHSIM_SERVER)) {
        foresee_deliveries(run, WAY_UP);
        *ARRAY_ADD(run->coming) = (coming_call){.endpoint = STASHSIM_SERVER};
    }
    if (run->backlogged_packets == 0) {
        foresee_deliveries(run, WAY_DOWN);
    }
    run->facts.target.foresee(run->facts.instance, run->coming.at, run->coming.count);
}

static void deliver(runner *run, packet *arrived) {
    run_facts *facts = &run->facts;
    const player_facts *state = &facts->players.at[arrived->player];
    if (!has_failed(facts) && has_receiver(run, arrived)) {
        bool current = arrived->label.connection == state->connection_number;
        SIM_PROBE_IF(run, !current && state->on_server && arrived->payload_size > 0, OLD_CONNECTION_PACKET);
        if (current && !arrived->damaged) {
            note_packet_heard(run, arrived);
        }
        if (run->options.tracer != NULL && run->options.tracer->delivered != NULL) {
            trace_delivered(run, arrived);
        }
        hand_over(run, arrived);
    }
    links_recycle(&run->links, arrived);
}

static void tick_server(runner *run) {
    run_facts *facts = &run->facts;
    uint64_t stalled_until = run->clocks.at[STASHSIM_SERVER].stalled_until;
    if (stalled_until >= facts->now) {
        return;
    }
    bool resumes = stalled_until > facts->server_now;
    facts->replicated_tick = resumes ? facts->server_now : facts->now - 1;
    note_server_ticks(run, resumes ? facts->now : facts->server_now + 1);
    facts->server_now = facts->now;
    ASK_ORACLES(run, tick_begins, facts);
    SIM_PROBE_IF(run, resumes && links_next_due(&run->links, WAY_UP) < facts->now, SERVER_BACKLOG);
    for (packet *due; (due = links_take_due(&run->links, WAY_UP, facts->now)) != NULL;) {
        deliver(run, due);
    }
    if (!has_failed(facts)) {
        facts->target.tick(facts->instance, STASHSIM_SERVER, facts->now);
    }
    judge_server_at_rest(run);
    run->server_ticked = facts->now;
    run->cause = run->step;
    ASK_ORACLES(run, tick_ends, facts);
    facts->replicated_tick = facts->now;
    facts->replicated_moment = facts->moment;
}

static void deliver_to_client(runner *run, packet *arrived) {
    endpoint_clock *clock = &run->clocks.at[arrived->player];
    if (!clock->received) {
        clock->received = true;
        clock->called_tick = run->facts.now;
        *ARRAY_ADD(run->receivers) = arrived->player;
    }
    deliver(run, arrived);
}

static void deliver_backlogs(runner *run) {
    for (uint16_t player = 1; run->backlogged_packets > 0 && player <= run->facts.player_count; player++) {
        endpoint_clock *clock = &run->clocks.at[player];
        if (clock->stalled_until < run->facts.now) {
            SIM_PROBE_IF(run, clock->backlog.count > 1, CLIENT_BACKLOG);
            for (uint32_t i = 0; i < clock->backlog.count; i++) {
                deliver_to_client(run, clock->backlog.at[i]);
            }
            run->backlogged_packets -= clock->backlog.count;
            clock->backlog.count = 0;
        }
    }
}

static void deliver_to_clients(runner *run) {
    run_facts *facts = &run->facts;
    deliver_backlogs(run);
    for (packet *due; (due = links_take_due(&run->links, WAY_DOWN, facts->now)) != NULL;) {
        endpoint_clock *clock = &run->clocks.at[due->player];
        if (clock->stalled_until >= facts->now) {
            *ARRAY_ADD(clock->backlog) = due;
            run->backlogged_packets++;
        } else {
            deliver_to_client(run, due);
        }
    }
    for (uint32_t i = 0; i < run->receivers.count; i++) {
        uint16_t player = run->receivers.at[i];
        run->clocks.at[player].received = false;
        if (facts->players.at[player].has_client) {
            host_client_was_called(run, player);
            set_wake(run, player, ask_wake(facts, player));
        }
    }
    run->receivers.count = 0;
}

static uint64_t next_busy_tick(const runner *run) {
    const run_facts *facts = &run->facts;
    uint64_t soonest = facts->now + 1;
    uint64_t next = earlier(run->first_client_wake, links_next_due(&run->links, WAY_DOWN));
    if (next <= soonest || run->options.every_tick) {
        return soonest;
    }
    for (uint16_t player = 1; run->backlogged_packets > 0 && player <= facts->player_count; player++) {
        if (run->clocks.at[player].backlog.count > 0) {
            next = earlier(next, run->clocks.at[player].stalled_until + 1);
        }
    }
    uint64_t stalled_until = run->clocks.at[STASHSIM_SERVER].stalled_until;
    uint64_t server = stalled_until >= facts->now
                          ? stalled_until + 1
                          : earlier(ask_wake(facts, STASHSIM_SERVER), links_next_due(&run->links, WAY_UP));
    return later(earlier(earlier(next, server), next_stream_ending(run)), soonest);
}

void clock_advance(runner *run, uint64_t limit) {
    run_facts *facts = &run->facts;
    uint64_t until = run->options.until_tick;
    if ((until != 0 && facts->now >= until) ||
        (run->options.most_waiting != 0 && run->waiting++ >= run->options.most_waiting)) {
        run->stopped = true;
        return;
    }
    limit = until != 0 ? earlier(limit, until) : limit;
    uint64_t digest = run->digest;
    facts->now = limit <= facts->now + 1 ? facts->now + 1 : earlier(next_busy_tick(run), limit);
    run->links.mark++;
    if (run->options.position != NULL) {
        run->options.position->tick = facts->now;
        run->options.position->beats++;
    }
    run->reports_in_beat = 0;
    run->passing_time = true;
    tick_clients(run);
    if (target_foresees(run)) {
        foresee_rest_of_tick(run);
    }
    tick_server(run);
    deliver_to_clients(run);
    replicas_check(run);
    trace_changes(run);
    run->passing_time = false;
    if (run->links.are_streams) {
        end_closed_streams(run);
    }
    if (run->digest != digest && run->trail.count < LONGEST_TRAIL) {
        *ARRAY_ADD(run->trail) = (digest_mark){facts->now, run->digest};
    }
}

void clock_wait(runner *run, uint64_t ticks) {
    for (uint64_t end = run->facts.now + ticks; run->facts.now < end && !is_over(run);) {
        clock_advance(run, end);
    }
}
