// The inside of a runner, for the files of this folder.
#ifndef SIM_ENGINE_STATE_H
#define SIM_ENGINE_STATE_H

#include "sim/engine/declared_world.h"
#include "sim/engine/links/links.h"
#include "sim/engine/oracle_set.h"
#include "sim/engine/tracer.h"
#include "sim/spec/probes.h"
#include "sim/support/number_map.h"

typedef struct endpoint_clock {
    uint64_t wake_tick;
    uint64_t called_tick;         // when it last ran, received or was woken
    uint64_t stalled_until;       // the last tick that it misses
    bool received;                // in this tick
    packet_list backlog;          // of a stalled client
    connection_progress reviewed; // during a long settle
    bool overloaded;              // as the last settle found
} endpoint_clock;

typedef struct armed_hook {
    step step;
    cause cause;
    bool fired;
} armed_hook;

// By a `disk` or `chance` step.
typedef struct armed_point {
    stashsim_command command;
    uint32_t skip, line;
} armed_point;

// A request that a target which reports nothing may be about to run.
typedef struct suspect {
    stashsim_command command;
    cause cause;
    uint32_t number; // among the run's requests, from 1
    uint64_t arrived_tick;
} suspect;

typedef struct digest_mark {
    uint64_t tick, digest;
} digest_mark;

typedef ARRAY(digest_mark) digest_trail;

// Which step made each stack and pickup.
typedef struct makers {
    bool tracked;
    number_map maker_of;   // by thing: the uid and index
    number_map thing_of;   // the other way
    number_map made_count; // by uid and kind
} makers;

typedef struct skipped_check {
    oracle_id oracle;
    char check[sizeof((failure){0}.check)]; // empty for all
} skipped_check;

struct runner {
    target_host host; // first, so that a callback can find its runner
    run_facts facts;
    oracle_set oracles;
    ARRAY(skipped_check) skips;
    links links;
    run_options options;
    run_stats *stats; // never NULL during a run
    run_stats unwanted_stats;
    uint64_t digest;
    cause cause; // that a failure would be charged to
    uint32_t probes[PROBE_LIMIT];
    transaction done; // the latest, or the one that is being put together
    client_update update;
    ARRAY(uint16_t) clients_to_check;
    ARRAY(replica *) replica_pool;
    uint32_t replicas_used;
    uint64_t replica_lives;
    bool someone_walked;
    sent_request never_handled; // the first with a `->` that a connection left behind

    ARRAY(endpoint_clock) clocks; // by endpoint
    uint64_t first_client_wake;
    ARRAY(uint16_t) receivers;
    uint32_t backlogged_packets;
    bool clients_are_ticking;
    uint64_t last_payload_tick, client_changed_tick;
    struct {
        uint64_t offset;
        uint32_t size;
    } next_piece;     // the reliable bytes of the packet that is about to be sent
    bool stopped;     // as in run_result
    uint32_t waiting; // as in options.most_waiting

    cause step; // in progress
    uint32_t next_uid;
    uint64_t piece_began; // the tick at which the transcript's last step began
    bool passing_time;
    bool counts;    // false while the players first connect
    bool in_submit; // on the server
    uint64_t handled_count;
    uint32_t reports_in_beat; // commands and events since the step or tick began
    bool warned_verbs[VERB_LIMIT];
    uint32_t futile_steps;
    bool shortfall_is_expected;    // by the `->` of the server's command in hand
    bool changed_within;           // by the outermost command so far, or any that it ran
    ARRAY(command_origin) origins; // of the open commands
    ARRAY(armed_hook) hooks;
    makers makers;
    struct {
        uint64_t tick;
        uint32_t stack;
        uint16_t holder, who;
    } last_request;

    number_map container_numbers;                 // by key
    ARRAY(inventory_decl) container_declarations; // by item
    uint16_t naming;                              // the number that the add in hand gives its container
    bool is_interrupting;
    bool someone_is_engaged; // has a window, or is busy
    uint64_t offers_at_begin;

    openings openings;
    uint64_t results_so_far; // a hash of each request's line and result, in any order

    declared_world declared;
    stashsim_slot *slots; // MAX_CELLS of them, zeroed between uses
    row_list slot_rows;
    snapshot part; // that observe_due returns
    ARRAY(armed_point) fault_points;
    uint64_t oldest_read_in_call; // of files, which what is then written may be a copy of
    write_fault command_fault;    // of the save in hand
    uint64_t server_ticked;       // the last tick for which it has returned
    const packet *delivering;
    ARRAY(coming_call) coming;
    packet_list due;
    bool in_request;           // a client is being handed one
    bool replaces_connections; // the command in hand
    bool has_closed_streams;   // of which the target has yet to be told
    uint32_t requests_made;
    uint32_t break_at_request; // the one on the line of --break, until it arrives; or 0
    uint16_t break_player;
    ARRAY(suspect) suspects;
    bool has_changed_late;
    bool is_giving_up;   // a connection, in the middle of a call to the server
    bool has_lost_track; // of the suspects, as there were too many

    ARRAY(changed_view) changed_views; // for the tracer
    number_map changed_view_set;
    snapshot confirmed_view;
    digest_trail trail;
};

static inline uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline bool is_over(const runner *run) {
    return run->stopped || has_failed(&run->facts);
}

static inline bool oracle_runs(const runner *run, oracle_id id) {
    return (run->oracles.skipped >> id & 1) == 0;
}

static inline bool infers_requests(const run_facts *facts) {
    return (facts->target.capabilities & (HAS_INTERFACE_2 | REPORTS_HANDLED)) == HAS_INTERFACE_2;
}

#define SIM_PROBE_IF(run, condition, id) ((void)((run)->probes[SIM_PROBE_##id] += (condition) ? 1U : 0U))

// runner.c
bool is_skipped(const runner *run, oracle_id oracle, const char *check);

// judge.c
// Before the target is created, and then once it has been.
void judge_reset(runner *run, const scenario *world);
void judge_start(runner *run);
void judge_free(runner *run);
// These three open `done` for a command that the server has handled, observe it, and judge it.
void judge_outcome(runner *run, const stashsim_command *command, const stashsim_outcome *outcome,
                   command_origin origin, bool was_expected);
void observe_transaction(runner *run);
void judge_transaction(runner *run);
// Puts aside what the server has changed so far, so that a hook's command is judged by itself, and then
// takes it up again. For a target without REPORTS_NESTING.
transaction judge_interrupt(runner *run);
void judge_resume(runner *run, transaction outer);
// After each outermost call to the server.
void judge_server_at_rest(runner *run);
// Observes every holder on every endpoint, in case a change was never reported.
void judge_everything(runner *run);

// server_copy.c
// Gives it the next number.
void add_holder(runner *run);
void look_at_every_holder(runner *run, bool reported);
// Observes the holders that are to be looked at, and puts their changes into `done`.
void observe_changes(runner *run);
// Fails the run if they don't.
bool ids_ascend(const run_facts *facts, uint16_t endpoint, uint16_t holder, const stashsim_view *view);

// containers.c
void containers_reset(runner *run);
// Takes in the transaction's rows from that one on, which are that holder's.
void follow_containers(runner *run, uint16_t parent, uint32_t first_row);
// Whether its item is in the world, by holders that have all been observed.
bool is_known_to_be_held(const run_facts *facts, uint16_t holder);
// For one whose item is in no holder of the world, before it is taken to have ended.
void check_loose_container(const run_facts *facts, uint16_t holder);
// Looks an `in(STACK)` up in what the endpoint shows.
uint16_t follow_path(const run_facts *facts, uint16_t endpoint, uint16_t holder);

// The same, but any other number stays as it is.
static inline uint16_t resolve_holder(const run_facts *facts, uint16_t endpoint, uint16_t holder) {
    const scenario *world = facts->world;
    bool is_path = holder < world->inventories.count && world->inventories.at[holder].kind == INVENTORY_PATH;
    return is_path ? follow_path(facts, endpoint, holder) : holder;
}

// observing.c
// Reads the rows that are due, and returns the part of `known` that they replace. NULL if all have fallen
// due.
snapshot *observe_part(runner *run, uint16_t endpoint, uint16_t holder, snapshot *known, rows_due *due,
                       stashsim_view *out);

// The same, but then it reads all.
static inline snapshot *observe_due(runner *run, uint16_t endpoint, uint16_t holder, snapshot *known,
                                    rows_due *due, stashsim_view *out) {
    snapshot *part = id_set_is_all(&due->ids) ? NULL : observe_part(run, endpoint, holder, known, due, out);
    if (part == NULL) {
        due->looks = 0;
        observe(&run->facts, endpoint, holder, out);
    }
    return part != NULL ? part : known;
}

// Takes in what that has read.
void snapshot_renew(snapshot *out, const id_set *ids, const stashsim_view *view);
// Renews the view of each player whom the transaction may have changed.
void observe_players(runner *run);
// Whether a game shows a player otherwise than when it was last asked, which no report says.
bool any_player_differs(const run_facts *facts);

// lapses.c: fills the transaction's `lapsed` and `may_have_overflowed`.
void find_lapses(runner *run, transaction *done);

// inference.c
void suspects_add(runner *run, const sent_request *asked);
void suspects_arrive(runner *run, const packet *arrived);
// Those that haven't arrived never will.
void suspects_lose_connection(runner *run, uint16_t player);
void suspects_clear(runner *run);
// Makes an observed change that no command explains into the request that it must have been, if there is one.
bool infer_request(runner *run, transaction *done);
// Of an observed transaction: the count, and the result too if that is STASHSIM_SENT.
void infer_outcome(const run_facts *facts, transaction *done);

// endings.c
// Before the server is handed a command of its own.
void prepare_connections(runner *run, const stashsim_command *command);
// When a cut will end one, or STASHSIM_NEVER.
uint64_t next_stream_ending(const runner *run);
// Between calls to the target: tells it of those that have closed.
void end_closed_streams(runner *run);
void host_ended(stashsim_host *host, uint16_t player, bool by_server, stashsim_ending why);

// fault_points.c
void offer_fault_points(stashsim_host *host);
void arm_fault_point(runner *run, const stashsim_command *command, uint32_t line);
void warn_of_idle_fault_points(runner *run);

// client_copies.c
void look_at_every_replica(runner *run, uint16_t player);
void replicas_forget(runner *run, uint16_t player);
// Observes the replicas that are to be looked at, and has them judged.
void replicas_check(runner *run);

// provenance.c: fills the update's `values`, for a replica that had `known`.
void trace_provenance(runner *run, replica *copy, const stashsim_view *known, const stashsim_view *confirmed,
                      client_update *update);
// Once the replica has taken that in.
void forget_departed(replica *copy);

// history.c
void history_reset(runner *run);
void history_free(runner *run);
// Of its holders from `first` on.
void history_record(run_facts *facts, const transaction *done, uint32_t first);

// visibility.c
void note_walk(runner *run, uint16_t player, int32_t x, int32_t y);
// The grace period starts at the first tick after the walk in which the server is not stalled.
void note_server_ticks(runner *run, uint64_t first_tick);

// connections.c
// Ends the player's connection, and may begin another.
void reconnect(runner *run, uint16_t player, bool connected);
void note_packet_sent(runner *run, const outgoing *sent, const fate *decided);
void note_packet_heard(runner *run, const packet *arrived);
// Its packets are held up until that tick. The server's hindrance is everyone's.
void note_hindrance(runner *run, uint16_t endpoint, uint64_t until_tick);

// requests.c
void requests_add(runner *run, const sent_request *sent);
// Whether what the server reports is one of those that it had from a stream that has ended.
bool requests_take_lingering(runner *run, const stashsim_command *reported, sent_request *out);
// The request that this is, or NULL.
const sent_request *requests_match(runner *run, const stashsim_command *command, stashsim_result result);
const sent_request *requests_answer(runner *run, uint16_t player);
void requests_abandon(runner *run, uint16_t player);
void note_drop(runner *run, uint16_t player);

// expectations.c
// `found` is NULL for a request that was never handled.
void expectation_check_verdict(const run_facts *facts, const sent_request *asked,
                               const stashsim_outcome *found);
void expectation_check_all_handled(runner *run);
void expectation_check(const run_facts *facts, const step *expect);

// host.c: what the target calls.
void host_init(runner *run);
// Fails the run if the target has named one who doesn't exist.
bool is_player(runner *run, uint16_t player, const char *call);
// For a target that doesn't report changes: anything at this client may have changed.
void host_client_was_called(runner *run, uint16_t player);
void trace_view_changed(runner *run, uint16_t endpoint, uint16_t holder);
void trace_endpoint_changed(runner *run, uint16_t endpoint);
void trace_changes(runner *run);

// handling.c: what the server has done, from its report to its tally.
void host_begin(target_host *host, const stashsim_command *command, command_origin origin, uint32_t depth);
void host_handled(stashsim_host *host, const stashsim_command *command, const stashsim_outcome *outcome);
void host_answered(stashsim_host *host, uint16_t player, stashsim_result result);
// For what the target didn't report: a command that it was handed, a connection that it gave up, and changes.
void handle_submitted(runner *run, const stashsim_command *command, const stashsim_outcome *outcome);
void host_gave_up(runner *run, const stashsim_command *disconnect);
void handle_unexplained(runner *run);
void note_report(runner *run);

// clock.c
void clock_reset(runner *run);
// Call it before handing a client anything between ticks, so that skipping leaves no trace in its clock.
void clock_catch_up(runner *run, uint16_t player);
// It is ticked in the next tick.
void clock_wake_client(runner *run, uint16_t player);
// Visits the next tick at which anything can happen, and no later one than `limit`.
void clock_advance(runner *run, uint64_t limit);
void clock_wait(runner *run, uint64_t ticks);

// settle.c
void settle(runner *run);
void close_run(runner *run);

// steps.c
void run_step(runner *run, const step *next);
void configure_link(runner *run, uint16_t player, const net_settings *change);

// warnings.c
PRINTF_LIKE(3, 4) void add_warning(runner *run, uint32_t line, const char *format, ...);
void warn_if_no_stack(runner *run, const step *source, const stashsim_command *command);
// For a command that has its result at once.
void warn_if_refused(runner *run, const sent_request *asked, const stashsim_outcome *outcome);
// The player's connection is about to end.
void warn_of_unsent_requests(runner *run, uint16_t player);
void warn_if_expectation_is_idle(runner *run, const step *expect);
// These are for when the thing ends.
void warn_if_hook_is_idle(runner *run, const armed_hook *armed);
void warn_if_block_is_idle(runner *run, player_link *link, link_block *block, const char *word);
void warn_of_idle_faults(runner *run, player_link *link);
void warn_at_end(runner *run);
// However the run has ended.
void warn_of_untold_steps(runner *run);

// commands.c
void run_command(runner *run, const step *resolved);
stashsim_outcome submit_to_server(runner *run, const stashsim_command *written);
void submit_request(runner *run, const sent_request *asked);
void connect_player(runner *run, uint16_t player);
// The command of a step, with its blob and the stack that it names at this moment.
stashsim_command command_of(runner *run, const step *source);
// Warns, once, if it hasn't.
bool target_takes(runner *run, const stashsim_command *command, uint32_t line);

// hooks.c
void hooks_arm(runner *run, const step *source);
void hooks_disarm(runner *run, const step *source);
bool hooks_run(stashsim_host *host, stashsim_hook moment, uint16_t holder, uint32_t item);

// references.c
// Takes in the transaction.
void makers_record(runner *run, const transaction *done);
// Follows `made_by`, makes the reference plain, and ties it to its maker.
void resolve_reference(runner *run, step *source);

// departures.c
void departures_before_step(runner *run);
void departures_after_step(runner *run, const step *done);

// transcript.c
void transcript_begin(runner *run);
void transcript_add(runner *run, const step *resolved);
void transcript_add_fault(void *user, const outgoing *sent, const packet_fault *fault);

// show.c
extern runner *runner_in_progress;

#endif
