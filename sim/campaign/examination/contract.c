// Checks what each of a target's own functions does.
#include <inttypes.h>

#include "sim/campaign/examination/checker.h"
#include "sim/language/language.h"

contract_checker checker;

static void begin_call(const char *call, uint16_t endpoint) {
    checker.call = call;
    checker.endpoint = endpoint;
    checker.worked = checker.handled = checker.changed = false;
}

static void end_call(void) {
    if (sweep_endpoint(STASHSIM_SERVER) && checker.handled && checker.plain) {
        note_flaw(checker.first, "reports",
                  "the server changed after `handled`. Call it once the command is applied");
    }
    for (uint16_t player = 1; player <= checker.world->player_count; player++) {
        if (checker.endpoints[player].is_live) {
            (void)sweep_endpoint(player);
        }
    }
    checker.endpoint = ANY_ENDPOINT;
}

static void check_fresh(void) {
    for (uint16_t holder = 1; holder <= checker.world->inventory_count; holder++) {
        stashsim_view view;
        (void)look_as_engine(STASHSIM_SERVER, holder, &view);
        bool is_carried = checker.world->inventory_rules[holder]->carrier != 0;
        // A player's may be made, or loaded, at their login.
        if (!view.present && !(is_carried && (checker.target->verbs & STASHSIM_VERB_BIT(STASHSIM_CONNECT)))) {
            note_flaw(checker.first, "rows",
                      "after `create`, `%s `present` for %s. Inventories are numbered from 1",
                      checker.target->observe_slots != NULL ? "observe_slots` clears"
                                                            : "observe` doesn't set",
                      place_words(STASHSIM_SERVER, holder).text);
        } else if (view.row_count > 0) {
            note_flaw(checker.first, "runs", "after `create`, %s isn't empty. Has state outlived `destroy`?",
                      place_words(STASHSIM_SERVER, holder).text);
        }
    }
}

static void release(void) {
    FREE_ALL(checker.endpoints, checker.slots);
    ARRAY_FREE(checker.holders);
    ARRAY_FREE(checker.views);
}

static void *create(const stashsim_world *world, stashsim_host *host) {
    intercept_host_calls(host);
    checker.world = world;
    *checker.counts = (request_counts){0};
    checker.has_logged_in = checker.has_read = checker.has_written = checker.met_bad_bytes = false;
    checker.host = host;
    add_holders_up_to(world->inventory_count);
    checker.endpoints = must_calloc(world->player_count + 1, sizeof(endpoint_notes));
    checker.slots = must_calloc(MAX_CELLS + SPARE_SLOTS, sizeof(stashsim_slot));
    begin_call("create", ANY_ENDPOINT);
    checker.self = checker.target->create(world, host);
    if (checker.self == NULL) {
        note_flaw(checker.first, "create",
                  "`create` returned NULL for %u players, %u items and %u inventories. If it can't take "
                  "every world, give the game a `world`",
                  world->player_count, world->item_count, world->inventory_count);
        release();
        return NULL;
    }
    bool connects = (checker.target->verbs & STASHSIM_VERB_BIT(STASHSIM_CONNECT)) != 0;
    for (uint16_t player = 1; player <= world->player_count; player++) {
        checker.endpoints[player].has_input = true;
        checker.endpoints[player].is_live = !connects && endpoint_of_player(player) != STASHSIM_SERVER;
    }
    end_call();
    check_fresh();
    return checker.self;
}

static void destroy(void *self) {
    begin_call("destroy", ANY_ENDPOINT);
    checker.target->destroy(self);
    release();
}

static bool is_accepted(stashsim_result result) {
    return result == STASHSIM_SUCCESS || result == STASHSIM_SENT;
}

// A game may refuse a later login, and may keep a client's rows from one login to the next.
static void check_login(uint16_t player, endpoint_notes before, stashsim_result result) {
    const endpoint_notes *after = &checker.endpoints[player];
    if (!is_accepted(result) && !checker.has_logged_in && checker.plain) {
        note_flaw(
            checker.first, "connections",
            "`submit` returned %s for the first STASHSIM_CONNECT. Make that player's client, and return "
            "STASHSIM_SUCCESS",
            result_name(result));
    } else if (after->is_live && !before.is_live) {
        checker.renews_clients |= before.has_rows && !after->has_rows;
    } else if (after->is_live && after->has_rows && checker.renews_clients && checks_a_stream()) {
        note_flaw(checker.first, "connections",
                  "after a second login, player %u's client has rows before any message has arrived, though "
                  "other logins begin with none. STASHSIM_CONNECT must replace the old client too",
                  player);
    }
    checker.has_logged_in = true;
}

static uint32_t count_present(void) {
    uint32_t count = 0;
    for (uint16_t holder = 1; holder <= checker.world->inventory_count && checker.target->version >= 2;
         holder++) {
        stashsim_view view;
        (void)look_as_engine(STASHSIM_SERVER, holder, &view);
        count += view.present;
    }
    return count;
}

static stashsim_outcome change_connection(void *self, const stashsim_command *command) {
    endpoint_notes *notes = &checker.endpoints[command->player];
    endpoint_notes before = *notes;
    bool joins = command->verb == STASHSIM_CONNECT;
    notes->is_live = joins && endpoint_of_player(command->player) != STASHSIM_SERVER;
    notes->has_input |= joins;
    uint32_t present_before = count_present();
    stashsim_outcome outcome = checker.target->submit(self, command);
    notes->is_live &= is_accepted(outcome.result);
    end_call();
    if (count_present() < present_before && !(checker.target->liberties & STASHSIM_MAY_UNLOAD_PLAYERS)) {
        note_flaw(checker.first, "connections",
                  "an inventory is no longer `present` after a logout. If it comes back at login, declare "
                  "STASHSIM_MAY_UNLOAD_PLAYERS");
    }
    if (joins) {
        check_login(command->player, before, outcome.result);
    } else if (checks_a_stream() && !is_accepted(outcome.result) &&
               outcome.result != STASHSIM_NOT_CONNECTED) {
        note_flaw(
            checker.first, "connections",
            "`submit` returned %s for STASHSIM_DISCONNECT. The stream has closed, so log the player out",
            result_name(outcome.result));
    }
    return outcome;
}

// A target that has no use for the disk may keep its saves in memory.
static stashsim_outcome restart(void *self, const stashsim_command *command) {
    for (uint16_t player = 1; player <= checker.world->player_count; player++) {
        checker.endpoints[player].is_live = false;
    }
    stashsim_outcome outcome = checker.target->submit(self, command);
    end_call();
    if (is_accepted(outcome.result) && checker.endpoints[STASHSIM_SERVER].has_rows && !checker.has_written &&
        (checker.has_read || checker.target->disk_faults != 0)) {
        note_flaw(checker.first, "restart",
                  "the server has items after STASHSIM_RESTART, though no file was ever written. Throw the "
                  "old server away, and make the new one from the disk alone");
    }
    return outcome;
}

static stashsim_outcome submit(void *self, const stashsim_command *command) {
    if (checker.hook_depth > 0) { // it is checked as part of the call that reached the hook
        return checker.target->submit(self, command);
    }
    uint32_t verb = command->verb;
    checker.has_news |= endpoint_of_player(command->who) == STASHSIM_SERVER;
    if (verb == STASHSIM_CONNECT || verb == STASHSIM_DISCONNECT || verb == STASHSIM_RESTART) {
        begin_call("submit", ANY_ENDPOINT);
        return verb == STASHSIM_RESTART ? restart(self, command) : change_connection(self, command);
    }
    uint16_t endpoint = endpoint_of_player(command->who);
    checker.met_bad_bytes |= verb == STASHSIM_FORGE;
    begin_call("submit", endpoint);
    stashsim_outcome outcome = checker.target->submit(self, command);
    end_call();
    checker.endpoints[endpoint].has_input |= endpoint != STASHSIM_SERVER;
    checker.counts->sent += outcome.result == STASHSIM_SENT && endpoint != STASHSIM_SERVER;
    checker.counts->last_submitted = outcome.result;
    if (verb == STASHSIM_ADD && checker.changed && outcome.count == 0 && outcome.result != STASHSIM_SENT &&
        checker.plain) {
        note_flaw(checker.first, "results",
                  "an add changed the server, but `submit` returned a `count` of 0. Say how many units were "
                  "added, or return STASHSIM_SENT to have that worked out");
    }
    return outcome;
}

static void check_idle(uint16_t endpoint, bool has_cause) {
    for (uint16_t player = 1; player <= checker.world->player_count && !has_cause; player++) {
        if (checker.endpoints[player].was_idle && checker.endpoints[player].sent_payload) {
            note_flaw(checker.first, "idle",
                      "`idle` was true for player %u, yet %s then sent a payload unprompted. It must be "
                      "false while either end has something to send, or might send it again",
                      player, endpoint_words(endpoint).text);
        }
    }
}

static void tick(void *self, uint16_t endpoint, uint64_t now) {
    const stashsim_target *target = checker.target;
    for (uint16_t player = 1; player <= checker.world->player_count; player++) {
        checker.endpoints[player].was_idle =
            checker.endpoints[player].is_live && target->idle != NULL && target->idle(self, player);
        checker.endpoints[player].sent_payload = false;
    }
    uint64_t wake = target->wake != NULL ? target->wake(self, endpoint) : 0;
    bool had_input = checker.endpoints[endpoint].has_input;
    checker.endpoints[endpoint].has_input = false;
    begin_call("tick", endpoint);
    target->tick(self, endpoint, now);
    end_call();
    if (checker.worked && wake > now && !had_input) {
        note_flaw(checker.first, "wake",
                  "%s had work in tick %" PRIu64 ", but `wake` had named a later tick or none, so that one "
                  "would have been skipped. Count resends and timers",
                  endpoint_words(endpoint).text, now);
    }
    // A server may cull some time after the walk that led to it.
    bool may_cull = (target->rules & STASHSIM_RULE_CULL_DISTANCE) && checker.world->cull_distance > 0;
    bool has_cause = had_input || checker.has_news || checker.changed || checker.handled || may_cull;
    check_idle(endpoint, endpoint == STASHSIM_SERVER && has_cause);
    checker.has_news &= endpoint != STASHSIM_SERVER;
}

static void deliver(void *self, uint16_t player, bool to_server, const uint8_t *bytes, size_t size,
                    uint64_t now) {
    begin_call("deliver", to_server ? STASHSIM_SERVER : endpoint_of_player(player));
    checker.target->deliver(self, player, to_server, bytes, size, now);
    end_call();
    checker.endpoints[STASHSIM_SERVER].has_input |= to_server;
}

const stashsim_target *check_calls_to(const stashsim_target *target, flaw *first, request_counts *counts,
                                      bool plain) {
    checker.target = target;
    checker.first = first;
    checker.counts = counts;
    checker.plain = plain;
    checker.table = *target;
    checker.table.create = create;
    checker.table.destroy = destroy;
    checker.table.submit = submit;
    checker.table.tick = target->tick != NULL ? tick : NULL;
    checker.table.deliver = deliver;
    checker.table.observe = target->observe != NULL ? observe_checked_rows : NULL;
    checker.table.observe_slots = target->observe_slots != NULL ? observe_checked_slots : NULL;
    return &checker.table;
}
