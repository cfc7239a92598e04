// What the target calls while it runs: packets go to the links, and reports to the oracles and the tracer.

#include <ctype.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/engine/state.h"

_Static_assert(XXH_VERSION_NUMBER >= 800, "XXH3 gave other hashes before xxHash 0.8");

static runner *runner_of(void *host) {
    return host;
}

void trace_view_changed(runner *run, uint16_t endpoint, uint16_t holder) {
    if (run->options.tracer != NULL && holder < run->facts.holder_count &&
        number_map_put(&run->changed_view_set, pair_of(endpoint + 1U, holder), 1) == 0) {
        *ARRAY_ADD(run->changed_views) = (changed_view){endpoint, holder};
    }
}

void trace_changes(runner *run) {
    tracer *watcher = run->options.tracer;
    if (watcher == NULL) {
        return;
    }
    if (watcher->changes != NULL && (run->changed_views.count > 0 || run->passing_time)) {
        watcher->changes(watcher, run, run->changed_views.at, run->changed_views.count);
    }
    run->changed_views.count = 0;
    number_map_clear(&run->changed_view_set);
}

void trace_endpoint_changed(runner *run, uint16_t endpoint) {
    for (uint16_t holder = 0; run->options.tracer != NULL && holder < run->facts.holder_count; holder++) {
        trace_view_changed(run, endpoint, holder);
    }
}

bool is_player(runner *run, uint16_t player, const char *call) {
    if (player >= 1 && player <= run->facts.player_count) {
        return true;
    }
    report_failure(&run->facts, ORACLE_CRASH, "interface", NOBODY,
                   "the target called `%s` for player %u, who doesn't exist", call, player);
    return false;
}

static void tally_packet(run_stats *stats, const outgoing *sent, const fate *decided) {
    stats->packets[sent->way]++;
    stats->bytes[sent->way] += sent->size;
    stats->payload_bytes[sent->way] += sent->payload_size;
    stats->lost += decided->lost;
    stats->doubled += decided->doubled;
    stats->damaged += decided->damaged;
    stats->delayed += decided->extra_ticks > 0;
    stats->held += decided->held;
    stats->cut += decided->cut;
}

static void trace_sent(runner *run, const outgoing *sent, const fate *decided) {
    uint32_t bits = (decided->lost ? FATE_LOST : 0U) | (decided->doubled ? FATE_DOUBLED : 0U) |
                    (decided->damaged ? FATE_DAMAGED : 0U) | (decided->held ? FATE_HELD : 0U) |
                    (decided->cut ? FATE_CUT : 0U) | (decided->extra_ticks > 0 ? FATE_DELAYED : 0U);
    uint64_t furthest = run->facts.players.at[sent->player].connection.directions[sent->way].sent;
    uint64_t resent = earlier(run->next_piece.size, furthest - earlier(furthest, run->next_piece.offset));
    traced_packet traced = {run->links.packets_sent,
                            sent->player,
                            sent->way == WAY_UP,
                            bits,
                            sent->bytes,
                            sent->size,
                            sent->payload_size,
                            sent->now,
                            decided->due_tick,
                            (uint32_t)resent};
    run->options.tracer->sent(run->options.tracer, run, &traced);
}

static void on_sends_reliable(target_host *host, uint64_t offset, uint32_t size) {
    runner *run = runner_of(host);
    run->next_piece.offset = offset;
    run->next_piece.size = size;
}

static void on_reliable_acked(target_host *host, uint16_t player, bool to_server, uint64_t offset) {
    run_facts *facts = &runner_of(host)->facts;
    direction_facts *stream = &facts->players.at[player].connection.directions[to_server ? WAY_UP : WAY_DOWN];
    stream->acked = offset;
    stream->progress_tick = facts->now;
}

static void on_send(stashsim_host *host, uint16_t player, bool to_server, const uint8_t *bytes, size_t size,
                    size_t payload_size) {
    runner *run = runner_of(host);
    run_facts *facts = &run->facts;
    if (is_over(run) || !is_player(run, player, "send")) {
        return;
    }
    const player_facts *state = &facts->players.at[player];
    if (run->links.are_streams && !state->stream_is_open) {
        return;
    }
    payload_size = run->links.are_streams ? (size_t)later(size, 1) : payload_size;
    // Clients run before the server, so what they send can reach it in the same tick.
    outgoing sent = {.player = player,
                     .way = to_server ? WAY_UP : WAY_DOWN,
                     .bytes = bytes,
                     .size = (uint32_t)size,
                     .payload_size = (uint32_t)payload_size,
                     .label = {state->connection_number, state->logins, run->requests_made, run->in_request},
                     .now = facts->now,
                     .departure = facts->now - (run->clients_are_ticking && to_server)};
    run->digest = mix(run->digest + facts->now, XXH3_64bits(bytes, size) + (player * 2U + to_server));
    run->last_payload_tick = payload_size > 0 ? facts->now : run->last_payload_tick;
    fate decided = links_send(&run->links, &sent);
    tally_packet(run->stats, &sent, &decided);
    if (run->options.tracer != NULL && run->options.tracer->sent != NULL) {
        trace_sent(run, &sent, &decided);
    }
    note_packet_sent(run, &sent, &decided);
}

static bool packet_is_about(void *user, const outgoing *sent, uint16_t holder) {
    const run_facts *facts = &runner_of(user)->facts;
    return !target_has(facts, SHOWS_TOPICS) ||
           facts->target.packet_is_about(facts->instance, sent->way == WAY_UP, sent->bytes, sent->size,
                                         holder);
}

static void on_row_changed(target_host *host, uint16_t endpoint, uint16_t holder, uint32_t id) {
    runner *run = runner_of(host);
    if (is_over(run) || holder >= run->facts.holder_count) {
        return;
    }
    if (endpoint == STASHSIM_SERVER) {
        look_at_row(&run->facts, holder, id, true);
    } else if (is_player(run, endpoint, "changed")) {
        look_at_replica(&run->facts, endpoint, holder, id);
    }
    trace_view_changed(run, endpoint, holder);
}

static void on_changed(stashsim_host *host, uint16_t endpoint, uint16_t holder) {
    on_row_changed((target_host *)host, endpoint & (uint16_t)~STASHSIM_CONFIRMED, holder, EVERY_ID);
}

void host_client_was_called(runner *run, uint16_t player) {
    if (!target_has(&run->facts, REPORTS_CHANGES)) {
        look_at_every_replica(run, player);
        trace_endpoint_changed(run, player);
        trace_endpoint_changed(run, STASHSIM_SERVER);
    }
}

static declaration declaration_within_reason(const stashsim_row *row, int64_t count) {
    const int64_t limit = (int64_t)1 << 48;
    return (declaration){*row, count > limit ? limit : count < -limit ? -limit : count};
}

static void on_declare(stashsim_host *host, const stashsim_row *row, int64_t count) {
    *ARRAY_ADD(runner_of(host)->done.declared) = declaration_within_reason(row, count);
}

static void on_event(target_host *host, uint16_t endpoint, const target_event *event) {
    runner *run = runner_of(host);
    if (is_over(run)) {
        return;
    }
    if (run->options.tracer != NULL && run->options.tracer->event != NULL) {
        run->options.tracer->event(run->options.tracer, run, endpoint, event);
    }
    if (endpoint <= run->facts.player_count || is_player(run, endpoint, "event")) {
        note_report(run);
        ASK_ORACLES(run, event, &run->facts, endpoint, event);
        if (event->kind == EVENT_DESTROYED && endpoint != STASHSIM_SERVER &&
            event->holder < run->facts.holder_count) {
            ASK_ORACLES(run, withdrawn, &run->facts, endpoint, event->holder);
        }
    }
}

static void on_game_declares(target_host *host, uint32_t item, int64_t count) {
    *ARRAY_ADD(runner_of(host)->done.declared_by_verb) =
        declaration_within_reason(&(stashsim_row){.item = item}, count);
}

static void on_asked(target_host *host, const hook_question *question) {
    runner *run = (runner *)host;
    ASK_ORACLES(run, asked, &run->facts, question);
}

static void on_overruled(target_host *host) {
    runner *run = runner_of(host);
    ASK_ORACLES(run, overruled, &run->facts);
}

static void on_fail(target_host *host, oracle_id oracle, const char *check, const char *message) {
    report_failure(&runner_of(host)->facts, oracle, check, NOBODY, "%s", message);
}

static void on_import_fell_short(target_host *host, const char *how) {
    runner *run = runner_of(host);
    if (!run->shortfall_is_expected) {
        add_warning(run, run->step.line, "%s", how);
    }
}

static void on_game_fails(stashsim_host *host, const char *check, const char *message) {
    char name[sizeof((failure){0}.check)];
    (void)snprintf(name, sizeof name, "%s", check != NULL && check[0] != '\0' ? check : "failed");
    for (char *at = name; *at != '\0'; at++) { // it goes into file names, and the list of --skip
        *at = isalnum((unsigned char)*at) || *at == '_' ? *at : '-';
    }
    on_fail((target_host *)host, ORACLE_INVARIANT, name,
            message != NULL ? message : "the game's own check failed");
}

static uint32_t on_login(stashsim_host *host) {
    const packet *arrived = runner_of(host)->delivering;
    return arrived != NULL ? arrived->label.login : 0;
}

static uint64_t on_container_key(stashsim_host *host, uint16_t holder) {
    return container_key(&runner_of(host)->facts, holder);
}

static uint16_t on_container_holder(stashsim_host *host, uint64_t key) {
    return container_holder(&runner_of(host)->facts, key);
}

void host_init(runner *run) {
    run->host = (target_host){.base = {.send = on_send,
                                       .handled = host_handled,
                                       .answered = host_answered,
                                       .changed = on_changed,
                                       .declare = on_declare,
                                       .ended = host_ended,
                                       .login = on_login,
                                       .hook = hooks_run,
                                       .fail = on_game_fails,
                                       .container_key = on_container_key,
                                       .container_holder = on_container_holder},
                              .now = &run->facts.now,
                              .begin = host_begin,
                              .event = on_event,
                              .row_changed = on_row_changed,
                              .asked = on_asked,
                              .sends_reliable = on_sends_reliable,
                              .reliable_acked = on_reliable_acked,
                              .fail = on_fail,
                              .game_declares = on_game_declares,
                              .overruled = on_overruled,
                              .import_fell_short = on_import_fell_short};
    offer_fault_points(&run->host.base);
    run->links.user = run;
    run->links.is_about = packet_is_about;
    run->links.are_streams = target_has(&run->facts, ON_STREAM);
}
