// Runs until nothing is left to send or deliver, and then checks all that must hold at rest.
// docs/reference/oracles.md outlines the bounds.
#include <inttypes.h>
#include <stdio.h>

#include "sim/engine/history.h"
#include "sim/engine/state.h"
#include "sim/engine/wording.h"

enum {
    PERFECT_BOUND_SECONDS = 8, // a grace period, a resend, and room to spare
    PERFECT_BOUND_TICKS = 32,
    VERSIONS_PER_TICK = 16,
    FAULTY_BOUND_SECONDS = 600,
    FAULTY_BOUND_TICKS = 600,
    FAULTY_BOUND_LAGS = 64,
    BYTES_PER_VERSION = 64,
    REVIEWS_PER_PERFECT_BOUND = 4,
    REVIEWS_PER_FAULTY_BOUND = 30,
    PERFECT_BYTES_PER_TICK = 1024, // the least that a busy connection must deliver on a perfect link
    MOST_WAITING_REQUESTS = 512,
    GRACE_SECONDS = 5,      // in which a game may yet put a client right by itself
    BACK_OFF_SECONDS = 120, // the longest that a game's own transport may wait to send again
    QUIET_SECONDS = 3       // for a target that can't say whether it is idle
};

typedef struct settling {
    uint64_t began_tick;
    uint64_t calm_tick; // when the last stall ends and the last packet that was in flight arrives
    uint64_t allowed_ticks;
    uint64_t patient_until; // for a game that looks finished, but isn't right yet
    uint64_t resends_until; // by a transport of its own
    uint64_t review_ticks;  // between looks at the connections that are still busy
    uint64_t reviewed_tick;
    bool links_are_perfect;
    uint32_t but; // BUT_COOLING if it ended with items still firing
} settling;

static bool takes_part(const runner *run, uint16_t player) {
    return run->facts.players.at[player].has_client && !link_is_blocked(&run->links.players.at[player]) &&
           !run->clocks.at[player].overloaded && is_connected(&run->facts, player);
}

static bool can_be_judged(const runner *run, uint16_t player) {
    return !run->facts.players.at[player].connection.tainted && takes_part(run, player);
}

static uint64_t armed_delays(const lane *path) {
    uint64_t ticks = 0;
    for (uint32_t i = 0; i < path->faults.count; i++) {
        const packet_fault *fault = &path->faults.at[i].fault;
        uint64_t in_all = (uint64_t)fault->ticks * fault->packets;
        ticks += in_all < UINT32_MAX ? in_all : UINT32_MAX;
    }
    return ticks;
}

static uint64_t allowed_under_faults(const runner *run, const player_link *link) {
    uint64_t tick_rate = run->links.tick_rate;
    uint64_t lag = links_delay_ticks(&run->links, (uint64_t)link->net.lag_ms + link->net.jitter_ms);
    // A stream loses nothing, so there the bound is reached only by a game that never stops sending.
    bool is_patient = !run->links.are_streams || run->facts.target.idle != NULL;
    return (is_patient ? FAULTY_BOUND_SECONDS * tick_rate + FAULTY_BOUND_TICKS : 0) +
           FAULTY_BOUND_LAGS * lag + armed_delays(&link->lanes[WAY_UP]) +
           armed_delays(&link->lanes[WAY_DOWN]);
}

static uint64_t allowed_for_cap(const runner *run, const player_link *link) {
    uint64_t bytes = (uint64_t)history_size(&run->facts) * BYTES_PER_VERSION;
    return link_capacity(link) > 0 ? bytes * run->links.tick_rate / link_capacity(link) : 0;
}

// Under faults on datagrams, silence alone doesn't show that a target has finished.
static bool can_tell_the_end(const runner *run, const settling *state) {
    return run->facts.target.idle != NULL || state->links_are_perfect || run->links.are_streams;
}

static void allow_for_a_game(const runner *run, settling *state) {
    const run_facts *facts = &run->facts;
    uint64_t second = run->links.tick_rate;
    for (uint16_t player = 1; player <= facts->player_count && !run->links.are_streams; player++) {
        uint64_t hindered = facts->players.at[player].connection.hindered_tick;
        state->resends_until =
            later(state->resends_until, hindered != 0 ? hindered + BACK_OFF_SECONDS * second : 0);
    }
    if (can_tell_the_end(run, state)) {
        state->patient_until = later(state->calm_tick + GRACE_SECONDS * second + 3,
                                     facts->target.idle == NULL ? state->resends_until : 0);
    }
}

static settling begin_settling(runner *run) {
    const run_facts *facts = &run->facts;
    settling out = {.began_tick = facts->now, .reviewed_tick = facts->now, .links_are_perfect = true};
    out.calm_tick = later(later(facts->now, links_latest_due(&run->links)), run->clocks.at[0].stalled_until);
    out.allowed_ticks = (uint64_t)PERFECT_BOUND_SECONDS * run->links.tick_rate + PERFECT_BOUND_TICKS;
    // Reviews don't wait for a cap: its allowance grows with all that changes until the next one.
    uint64_t uncapped = out.allowed_ticks;
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        const player_link *link = &run->links.players.at[player];
        out.calm_tick = later(out.calm_tick, run->clocks.at[player].stalled_until);
        run->clocks.at[player].overloaded = false;
        run->clocks.at[player].reviewed = (connection_progress){0};
        if (!link_is_perfect(link)) {
            out.links_are_perfect = false;
            uint64_t faulty = allowed_under_faults(run, link);
            uncapped = later(uncapped, faulty);
            out.allowed_ticks = later(out.allowed_ticks, faulty + allowed_for_cap(run, link));
        }
    }
    out.review_ticks =
        uncapped / (out.links_are_perfect ? REVIEWS_PER_PERFECT_BOUND : REVIEWS_PER_FAULTY_BOUND);
    out.allowed_ticks += history_size(facts) / VERSIONS_PER_TICK;
    uint32_t budget = facts->world->settings.max_requests_per_tick;
    out.allowed_ticks += budget != 0 ? MOST_WAITING_REQUESTS / budget : 0;
    if (!target_has(facts, HONOURS_EVERY_RULE)) {
        allow_for_a_game(run, &out);
    }
    return out;
}

// A game may not be idle while a recipe runs, however long that takes.
static uint64_t last_finish(const run_facts *facts) {
    uint64_t tick = 0;
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        const player_facts *state = &facts->players.at[player];
        for (uint32_t i = 1; state->view.busy && i < facts->world->recipes.count; i++) {
            tick = later(tick, state->busy_since + facts->world->recipes.at[i].ticks);
        }
    }
    return tick;
}

// Timers may go on changing things, and each change starts the allowance afresh.
static uint64_t deadline_of(const runner *run, const settling *state) {
    uint64_t since = later(state->calm_tick, run->facts.changed_tick);
    // A game's transport can't say how much it has left, so it may go on for as long as clients learn
    // something.
    since = later(since, target_has(&run->facts, REPORTS_RESENDS) ? 0 : run->client_changed_tick);
    // A target's timers might never stop.
    uint64_t latest = state->calm_tick + MAX_TICKS / 1000;
    return later(later(earlier(since, latest), last_finish(&run->facts)) + state->allowed_ticks,
                 run->facts.target.idle != NULL ? state->resends_until : 0);
}

static bool is_stalled(const runner *run, uint16_t endpoint) {
    return run->clocks.at[endpoint].stalled_until >= run->facts.now;
}

// The first player whose connection has work left, or 0.
static uint16_t busy_player(const runner *run) {
    const run_facts *facts = &run->facts;
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        if (!facts->players.at[player].has_client) {
            continue;
        }
        bool busy = run->links.players.at[player].payloads_in_flight > 0 || is_stalled(run, player) ||
                    (facts->target.idle != NULL && !facts->target.idle(facts->instance, player));
        if (busy && takes_part(run, player)) {
            return player;
        }
    }
    return 0;
}

static bool would_pass(runner *run, uint32_t but) {
    bool passes = true;
    for (uint16_t player = 1; passes && player <= run->facts.player_count; player++) {
        if (can_be_judged(run, player)) {
            passes = !is_stalled(run, player) && requests_are_finished(&run->facts, player);
            ASK_ORACLES(run, would_pass, &run->facts, player, but, &passes);
        }
    }
    return passes;
}

static uint64_t quiet_tick(const runner *run, const settling *state) {
    return later(run->last_payload_tick, state->began_tick) + (uint64_t)QUIET_SECONDS * run->links.tick_rate;
}

static bool has_settled(runner *run, settling *state) {
    const run_facts *facts = &run->facts;
    if (is_stalled(run, STASHSIM_SERVER)) {
        return false;
    }
    if (busy_player(run) == 0) {
        return (facts->target.idle != NULL || facts->now >= quiet_tick(run, state)) &&
               (facts->now >= state->patient_until || would_pass(run, 0));
    }
    // Items that fire every few ticks never let a slow link fall idle, so then the views themselves decide.
    if (facts->cooled_tick == facts->now && facts->changed_tick < facts->now &&
        would_pass(run, BUT_COOLING)) {
        state->but = BUT_COOLING;
        return true;
    }
    return false;
}

// A connection that delivers all the time, yet not all that was waiting at the last review, is behind through
// no fault of its own: `waste` sees to that. If it is catching up, it gets more time. If items that keep
// firing feed it faster than that, it never will.
static void review_connection(runner *run, settling *state, uint16_t player) {
    run_facts *facts = &run->facts;
    endpoint_clock *clock = &run->clocks.at[player];
    connection_progress before = clock->reviewed;
    connection_progress now = clock->reviewed = facts->target.progress(facts->instance, player);
    uint64_t ticks = facts->now - state->reviewed_tick;
    uint64_t delivered = now.delivered - before.delivered;
    uint64_t least = link_is_perfect(&run->links.players.at[player]) ? PERFECT_BYTES_PER_TICK * ticks : 1;
    if (delivered < least || delivered >= before.waiting) {
        return;
    }
    if (now.waiting < before.waiting) {
        state->calm_tick = later(state->calm_tick, facts->now);
    } else if (facts->cooled_tick > state->reviewed_tick) {
        clock->overloaded = true;
        add_warning(run, run->step.line,
                    "the link of %s is overloaded, which is no bug: it delivers %" PRIu64
                    " bytes a second of the %" PRIu64 " that are queued, so their view isn't compared here",
                    player_words(facts, player), delivered * run->links.tick_rate / ticks,
                    (delivered + now.waiting - before.waiting) * run->links.tick_rate / ticks);
    }
}

static void review_connections(runner *run, settling *state) {
    for (uint16_t player = 1; target_has(&run->facts, REPORTS_RESENDS) && player <= run->facts.player_count;
         player++) {
        if (takes_part(run, player)) {
            review_connection(run, state, player);
        }
    }
    state->reviewed_tick = run->facts.now;
}

static void report_stuck(runner *run, const settling *state) {
    run_facts *facts = &run->facts;
    uint16_t player = busy_player(run);
    char figures[120] = "";
    if (target_has(facts, REPORTS_RESENDS) && player != 0) {
        connection_progress now = facts->target.progress(facts->instance, player);
        (void)snprintf(figures, sizeof figures,
                       "; %" PRIu64 " bytes wait, and %" PRIu64 " have been delivered", now.waiting,
                       now.delivered);
    }
    report_failure(facts, ORACLE_CONVERGENCE, "never-settles", (failure_subject){player, STASHSIM_NOWHERE, 0},
                   "the connection of %s is stuck: it still has something to send or deliver after %" PRIu64
                   " ticks%s",
                   player_words(facts, player), facts->now - state->began_tick, figures);
}

static settling run_until_settled(runner *run) {
    run_facts *facts = &run->facts;
    settling state = begin_settling(run);
    clock_advance(run, facts->now + 1);
    while (!is_over(run) && !has_settled(run, &state)) {
        if (facts->now >= state.reviewed_tick + state.review_ticks) {
            review_connections(run, &state);
            continue;
        }
        uint64_t limit = deadline_of(run, &state);
        // Without `idle`, a target may just be one that always sends.
        if (facts->now >= limit && facts->target.idle != NULL) {
            report_stuck(run, &state);
        } else if (facts->now >= limit && (facts->now >= state.patient_until || would_pass(run, 0))) {
            break;
        }
        uint64_t next = state.reviewed_tick + state.review_ticks;
        const uint64_t moments[] = {limit, state.patient_until,
                                    facts->target.idle == NULL ? quiet_tick(run, &state) : 0};
        for (size_t i = 0; i < COUNT_OF(moments); i++) {
            next = moments[i] > facts->now ? earlier(next, moments[i]) : next;
        }
        if (!is_over(run)) {
            clock_advance(run, next);
        }
    }
    return state;
}

static void judge_at_rest(runner *run, const settling *state) {
    run_facts *facts = &run->facts;
    judge_everything(run);
    if (!can_tell_the_end(run, state)) {
        return;
    }
    bool everyone = true;
    for (uint16_t player = 1; player <= facts->player_count && !has_failed(facts); player++) {
        if (can_be_judged(run, player)) {
            ASK_ORACLES(run, settled, facts, player, state->but);
        } else {
            everyone = everyone &&
                       (facts->players.at[player].connection_number <= 1 || run->links.are_streams) &&
                       !facts->players.at[player].has_client;
        }
    }
    if (everyone && links_latest_due(&run->links) == 0 &&
        (facts->target.idle != NULL || facts->now >= state->resends_until)) {
        suspects_clear(run);
        ASK_ORACLES(run, all_quiet, facts);
    }
}

void settle(runner *run) {
    settling state = run_until_settled(run);
    if (!is_over(run)) {
        judge_at_rest(run, &state);
    }
}

static void end_faults(runner *run) {
    run_facts *facts = &run->facts;
    for (uint16_t endpoint = 0; endpoint <= facts->player_count; endpoint++) {
        endpoint_clock *clock = &run->clocks.at[endpoint];
        if (clock->stalled_until > facts->now) {
            clock->stalled_until = facts->now;
            if (endpoint != STASHSIM_SERVER) {
                clock_wake_client(run, endpoint);
            }
        }
    }
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        player_link *link = &run->links.players.at[player];
        warn_of_idle_faults(run, link);
        configure_link(run, player, &NET_PERFECT);
        links_release(&run->links, player, facts->now);
        links_heal(&run->links, player, facts->now);
        link->lanes[WAY_UP].faults.count = link->lanes[WAY_DOWN].faults.count = 0;
    }
    facts->links_are_impeded = false;
    run->links.plan = (fault_plan){0};
}

// A request that names no stack. False if the target has no verb to make it of.
static bool make_no_op(const run_facts *facts, uint16_t player, stashsim_command *out) {
    for (uint16_t number = 1; number < VERB_LIMIT && facts->first_container > 1; number++) {
        const verb_info *verb = verb_numbered(number);
        if (verb->speaker == BY_EITHER && verb_takes(verb, ARG_STACK) &&
            target_takes_from(&facts->target, number, true)) {
            *out = (stashsim_command){
                .verb = number, .who = player, .holder = 1, .target = verb_takes(verb, ARG_TARGET)};
            return true;
        }
    }
    return false;
}

static void check_liveness(runner *run) {
    run_facts *facts = &run->facts;
    bool asked_any = false;
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        sent_request no_op = {.cause = run->step, .closing = true};
        if (can_be_judged(run, player) && make_no_op(facts, player, &no_op.command)) {
            submit_request(run, &no_op);
            asked_any = true;
        }
    }
    if (!asked_any) {
        return;
    }
    (void)run_until_settled(run);
    for (uint16_t player = 1; player <= facts->player_count && !is_over(run); player++) {
        if (can_be_judged(run, player)) {
            ASK_ORACLES(run, closed, facts, player);
        }
    }
    if (!is_over(run)) {
        ASK_ORACLES(run, swept, facts);
    }
}

// Long enough for one that never finishes to be overdue.
static void wait_for_recipes(runner *run) {
    const run_facts *facts = &run->facts;
    uint64_t limit =
        later(last_finish(facts), facts->now) + (uint64_t)GRACE_SECONDS * run->links.tick_rate + 1;
    while (!target_has(facts, HONOURS_EVERY_RULE) && last_finish(facts) != 0 && facts->now < limit &&
           !is_over(run)) {
        clock_advance(run, limit);
    }
}

void close_run(runner *run) {
    run->cause = run->step;
    end_faults(run);
    wait_for_recipes(run);
    settle(run);
    if (!is_over(run) && oracle_runs(run, ORACLE_LIVENESS)) {
        check_liveness(run);
    }
    if (!is_over(run)) {
        expectation_check_all_handled(run);
        warn_at_end(run);
    }
}
