#include "sim/campaign/examination/contract.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "sim/engine/rows.h"
#include "sim/language/language.h"
#include "sim/spec/advice.h"

#define ANY_ENDPOINT UINT16_MAX

enum {
    SPARE_SLOTS = 64 // past an inventory's last, in which stray writes are looked for
};

typedef struct view_notes {
    uint64_t hash;
    bool reported;
    bool is_swept; // at least once
} view_notes;

typedef struct endpoint_notes {
    bool is_live;   // a client that is sure to exist, so that it may be asked about
    bool has_rows;  // when it was last live
    bool has_input; // since its last tick, of a kind after which the engine ticks it unasked
    bool was_idle;  // its connection, before the tick in hand
    bool sent_payload;
} endpoint_notes;

static struct {
    stashsim_host engine; // its calls as they were before ours took their place
    stashsim_target table;
    const stashsim_target *target;
    flaw *first;
    bool plain;
    bool renews_clients; // logging out and in has been seen to empty one
    // Of the run in hand.
    void *self;
    const stashsim_world *world;
    request_counts *counts;
    stashsim_host *host;
    ARRAY(const stashsim_inventory *) holders; // as declared; NULL for a container that no row has shown
    ARRAY(view_notes) views;                   // by holder, then endpoint
    endpoint_notes *endpoints;
    stashsim_slot *slots;
    bool has_logged_in, has_read, has_written;
    bool has_news;      // a command or an ending, which the server may pass on in its next tick
    bool met_bad_bytes; // of a forged request or a torn file, which the game may have trusted
    // Of the call in hand.
    const char *call;
    uint16_t endpoint;
    uint32_t hook_depth;
    bool worked, handled, changed;
} checker;

void note_flaw(flaw *first, const char *topic, const char *format, ...) {
    if (first->topic[0] == '\0') {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(first->message, sizeof first->message, as_the_game_spells(format), arguments);
        va_end(arguments);
        (void)snprintf(first->topic, sizeof first->topic, "%s", topic);
    }
}

typedef struct phrase {
    char text[200];
} phrase;

static phrase endpoint_words(uint16_t endpoint) {
    phrase out;
    (void)snprintf(out.text, sizeof out.text,
                   endpoint == STASHSIM_SERVER ? "the server" : "player %u's client",
                   endpoint & ~STASHSIM_CONFIRMED);
    return out;
}

static phrase place_words(uint16_t endpoint, uint16_t holder) {
    phrase out;
    if (holder > checker.world->inventory_count) {
        (void)snprintf(out.text, sizeof out.text, "the container with key %" PRIu64 " on %.40s",
                       checker.engine.container_key(checker.host, holder), endpoint_words(endpoint).text);
    } else {
        (void)snprintf(out.text, sizeof out.text, "%.128s on %.40s",
                       holder == STASHSIM_GROUND ? "the ground" : checker.world->inventories[holder].name,
                       endpoint_words(endpoint).text);
    }
    return out;
}

static void add_holders_up_to(uint32_t holder) {
    while (checker.holders.count <= holder) {
        uint32_t next = checker.holders.count;
        *ARRAY_ADD(checker.holders) =
            next <= checker.world->inventory_count ? &checker.world->inventories[next] : NULL;
        for (uint32_t endpoint = 0; endpoint <= checker.world->player_count; endpoint++) {
            *ARRAY_ADD(checker.views) = (view_notes){0};
        }
    }
}

static void note_container(const char *call, uint16_t endpoint, uint16_t holder, uint32_t item,
                           uint64_t key) {
    const stashsim_inventory *holds =
        item <= checker.world->item_count ? checker.world->item_rules[item]->holds : NULL;
    if (holds == NULL || !(checker.target->features & STASHSIM_HAS_CONTAINERS)) {
        return;
    }
    if (key == 0) {
        note_flaw(checker.first, "containers",
                  "`%s` gave %s a container with no `key`. It needs the same one everywhere, on clients too",
                  call, place_words(endpoint, holder).text);
    }
    uint16_t inner =
        endpoint == STASHSIM_SERVER ? checker.engine.container_holder(checker.host, key) : STASHSIM_NOWHERE;
    if (inner != STASHSIM_NOWHERE) {
        add_holders_up_to(inner);
        checker.holders.at[inner] = holds;
    }
}

static bool is_on_stream(void) {
    return checker.target->transport == STASHSIM_STREAM;
}

static uint16_t endpoint_of(uint16_t player) {
    bool is_host = (checker.target->features & STASHSIM_HAS_HOST_PLAYERS) &&
                   player - 1U < checker.world->player_count && checker.world->players[player]->host;
    return is_host ? STASHSIM_SERVER : player;
}

static void check_stack(const char *call, uint16_t endpoint, uint16_t holder, uint32_t item, int32_t count) {
    if (item - 1 >= checker.world->item_count && !checker.met_bad_bytes) {
        note_flaw(
            checker.first, "rows",
            "`%s` gave %s a row of item %u. Items are numbered from 1 to %u here, as in `create`%s", call,
            place_words(endpoint, holder).text, item, checker.world->item_count,
            checker.plain || is_on_stream()
                ? ""
                : ". If you trust packets to arrive undamaged, put \"corrupt\" in the game's `without`");
    } else if (count < 1 &&
               checker.plain) { // in other runs it may be the game's bug, for `structure` to find
        note_flaw(checker.first, "rows", "`%s` gave %s a row with count %d. Leave empty slots out", call,
                  place_words(endpoint, holder).text, count);
    }
}

static bool check_row(uint16_t endpoint, uint16_t holder, const stashsim_row *row, uint32_t last_id) {
    if (row->id <= last_id) {
        note_flaw(checker.first, "ids",
                  "`observe` gave %s a row with id %u%s. Ids are 1 or more, and rise from row to row",
                  place_words(endpoint, holder).text, row->id,
                  row->id == 0         ? ""
                  : row->id == last_id ? " twice"
                                       : " after a higher one");
    }
    check_stack("observe", endpoint, holder, row->item, row->count);
    note_container("observe", endpoint, holder, row->item, row->key);
    return checker.first->topic[0] == '\0';
}

static bool check_view(uint16_t endpoint, uint16_t holder, const stashsim_view *view) {
    if (view->row_count > 0 && (view->rows == NULL || !view->present)) {
        note_flaw(checker.first, "rows", "`observe` gave %s a `row_count` of %u, but didn't set `%s`",
                  place_words(endpoint, holder).text, view->row_count,
                  view->rows == NULL ? "rows" : "present");
        return false;
    }
    if (view->present && holder != STASHSIM_GROUND && (view->width < 1 || view->height < 1)) {
        note_flaw(checker.first, "rows",
                  "`observe` gave %s a size of %dx%d. N slots are Nx1, with `single_cell`",
                  place_words(endpoint, holder).text, view->width, view->height);
    }
    for (uint32_t i = 0; i < view->row_count; i++) {
        if (!check_row(endpoint, holder, &view->rows[i], i > 0 ? view->rows[i - 1].id : 0)) {
            return false;
        }
    }
    return true;
}

static void observe_rows(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view) {
    checker.target->observe(self, endpoint, holder, view);
    if (!check_view(endpoint, holder, view)) {
        *view = (stashsim_view){0};
    }
}

static uint32_t slots_in(int64_t width, int64_t height) {
    return width < 1 || height < 1 || width * height > MAX_CELLS ? 0 : (uint32_t)(width * height);
}

// Leaves `checker.slots` zeroed, and hands on to `out`, which may be NULL, only what lies within the size.
static uint64_t read_slots(uint16_t endpoint, uint16_t holder, stashsim_view *view, stashsim_slot *out) {
    uint32_t declared = slots_in(view->width, view->height);
    checker.target->observe_slots(checker.self, endpoint, holder, view, checker.slots);
    uint32_t size = slots_in(view->width, view->height);
    uint32_t room = size > declared ? size : declared;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < room + SPARE_SLOTS; i++) {
        stashsim_slot slot = checker.slots[i];
        checker.slots[i] = (stashsim_slot){0};
        bool is_filled = slot.item != 0 && slot.count != 0 && view->present;
        if (is_filled && i >= room) {
            note_flaw(checker.first, "slots",
                      "`observe_slots` filled slots[%u] of %s, which has %u. Count from 0, and change the "
                      "view's size where it isn't the declared one",
                      i, place_words(endpoint, holder).text, size);
        } else if (is_filled && i < size) {
            check_stack("observe_slots", endpoint, holder, slot.item, slot.count);
            note_container("observe_slots", endpoint, holder, slot.item, slot.key);
            hash = mix(hash + pair_of(i, slot.data) + mix(1, slot.key),
                       pair_of(slot.item, (uint32_t)slot.count));
            view->row_count++;
            if (out != NULL) {
                out[i] = slot;
            }
        }
    }
    return hash;
}

static void observe_by_slot(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view,
                            stashsim_slot *slots) {
    (void)self;
    (void)read_slots(endpoint, holder, view, slots);
}

// Asks as the engine would, and returns a hash. Of the rows, only their count may be read.
static uint64_t look(uint16_t endpoint, uint16_t holder, stashsim_view *view) {
    uint16_t caller = checker.endpoint;
    uint64_t hash = 0;
    checker.endpoint = ANY_ENDPOINT;
    *view = (stashsim_view){0};
    if (endpoint != STASHSIM_SERVER && (checker.target->features & STASHSIM_HAS_CONFIRMED_COPY)) {
        endpoint |= STASHSIM_CONFIRMED; // a guess needn't be reported
    }
    if (checker.target->observe_slots != NULL && holder != STASHSIM_GROUND) {
        const stashsim_inventory *declared = checker.holders.at[holder];
        *view = (stashsim_view){.present = true,
                                .single_cell = true,
                                .owner = endpoint == STASHSIM_SERVER ? declared->owner : 0,
                                .width = declared->width,
                                .height = declared->height};
        hash = read_slots(endpoint, holder, view, NULL);
    } else if (checker.target->observe != NULL) {
        observe_rows(checker.self, endpoint, holder, view);
        for (uint32_t i = 0; i < view->row_count; i++) {
            hash = mix(hash + view->rows[i].state, row_hash(&view->rows[i]));
        }
    }
    checker.endpoint = caller;
    return view->present ? mix(hash, settings_hash(view)) : 0;
}

static view_notes *notes_on(uint16_t endpoint, uint16_t holder) {
    return &checker.views.at[holder * (checker.world->player_count + 1) + endpoint];
}

static void check_change(uint16_t endpoint, uint16_t holder) {
    if (endpoint != checker.endpoint) {
        note_flaw(checker.first, "sharing",
                  "%s changed during `%s` on %s. Endpoints may share no state: each learns things only from "
                  "the bytes that `deliver` hands it",
                  place_words(endpoint, holder).text, checker.call, endpoint_words(checker.endpoint).text);
    } else if ((checker.target->reports & STASHSIM_REPORTS_CHANGES) &&
               !notes_on(endpoint, holder)->reported) {
        note_flaw(checker.first, "reports",
                  "%s changed during `%s` with no call of `changed`%s, although `reports` has "
                  "STASHSIM_REPORTS_CHANGES",
                  place_words(endpoint, holder).text, checker.call,
                  endpoint == STASHSIM_SERVER ? " before `handled`" : "");
    }
}

static bool sweep_endpoint(uint16_t endpoint) {
    bool any = false;
    checker.endpoints[endpoint].has_rows = false;
    for (uint16_t holder = 0; holder < (uint16_t)checker.holders.count; holder++) {
        if (checker.holders.at[holder] == NULL) {
            continue;
        }
        stashsim_view view;
        uint64_t hash = look(endpoint, holder, &view);
        view_notes before = *notes_on(endpoint, holder);
        // A container comes and goes with its item.
        bool is_container = holder > checker.world->inventory_count;
        if (is_container && endpoint == STASHSIM_SERVER && !before.is_swept && !view.present) {
            note_flaw(checker.first, "containers",
                      "%s has no inventory. Make one from its item's `holds`, and show it as a holder",
                      place_words(endpoint, holder).text);
        }
        if (hash != before.hash && checker.endpoint != ANY_ENDPOINT &&
            (!is_container || (hash != 0 && before.hash != 0))) {
            check_change(endpoint, holder);
            any = checker.changed = checker.worked = true;
        }
        *notes_on(endpoint, holder) = (view_notes){.hash = hash, .is_swept = true};
        checker.endpoints[endpoint].has_rows |= view.row_count > 0 && !is_container;
    }
    return any;
}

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

// False if the engine had better not hear of it.
static bool check_caller(const char *callback, uint16_t caller, uint16_t player) {
    if (player > checker.world->player_count) {
        note_flaw(checker.first, "reports",
                  "`%s` was called for player %u, but players are numbered from 1 to %u here", callback,
                  player, checker.world->player_count);
    } else if (checker.endpoint != ANY_ENDPOINT && checker.endpoint != endpoint_of(caller)) {
        note_flaw(checker.first, "sharing",
                  "`%s` was called as %s during `%s` on %s. A call runs one endpoint alone", callback,
                  endpoint_words(caller).text, checker.call, endpoint_words(checker.endpoint).text);
    }
    checker.worked = true;
    return checker.first->topic[0] == '\0';
}

#define SO_LESS_IS_CHECKED ", so oracles that could run are skipped"

static void on_send(stashsim_host *host, uint16_t player, bool to_server, const uint8_t *bytes, size_t size,
                    size_t payload_size) {
    if (player == 0) {
        note_flaw(checker.first, "packets",
                  "`send` was called for player 0. It takes the link's player in both directions");
    } else if (payload_size > size && !is_on_stream()) {
        note_flaw(checker.first, "packets",
                  "`send` was given a `payload_size` of %zu for a packet of %zu bytes", payload_size, size);
    }
    if (check_caller("send", to_server ? player : STASHSIM_SERVER, player)) {
        checker.endpoints[player].sent_payload |= payload_size > 0 || is_on_stream();
        checker.engine.send(host, player, to_server, bytes, size, payload_size);
    }
}

static void on_handled(stashsim_host *host, const stashsim_command *command,
                       const stashsim_outcome *outcome) {
    if ((checker.target->reports & STASHSIM_REPORTS_HANDLED) == 0) {
        note_flaw(checker.first, "reports",
                  "`handled` is called, but `reports` lacks STASHSIM_REPORTS_HANDLED" SO_LESS_IS_CHECKED);
    }
    if (check_caller("handled", STASHSIM_SERVER, command->who)) {
        checker.counts->handled += endpoint_of(command->who) != STASHSIM_SERVER;
        checker.counts->last_reported = outcome->result;
        checker.handled = true;
        if (checker.hook_depth == 0) { // or else the outer command may be half done, and yet to be reported
            (void)sweep_endpoint(STASHSIM_SERVER);
        }
        checker.engine.handled(host, command, outcome);
    }
}

static void on_answered(stashsim_host *host, uint16_t player, stashsim_result result) {
    if ((checker.target->reports & STASHSIM_REPORTS_ANSWERS) == 0) {
        note_flaw(checker.first, "reports",
                  "`answered` is called, but `reports` lacks STASHSIM_REPORTS_ANSWERS" SO_LESS_IS_CHECKED);
    }
    if (check_caller("answered", player, player)) {
        checker.counts->answered++;
        checker.counts->last_reported = result;
        checker.engine.answered(host, player, result);
    }
}

static void on_changed(stashsim_host *host, uint16_t endpoint, uint16_t holder) {
    uint16_t whose = endpoint & (uint16_t)~STASHSIM_CONFIRMED;
    if (whose <= checker.world->player_count && holder < checker.holders.count) {
        notes_on(whose, holder)->reported = true;
    }
    checker.engine.changed(host, endpoint, holder);
}

static void on_ended(stashsim_host *host, uint16_t player, bool by_server, stashsim_ending why) {
    if (player <= checker.world->player_count) {
        checker.endpoints[player].is_live = false;
    }
    checker.has_news = true;
    checker.engine.ended(host, player, by_server, why);
}

static bool is_on_server(const char *callback) {
    if (checker.endpoint != ANY_ENDPOINT && checker.endpoint != STASHSIM_SERVER) {
        note_flaw(checker.first, "sharing", "`%s` was called during `%s` on %s, but is the server's alone",
                  callback, checker.call, endpoint_words(checker.endpoint).text);
    }
    return checker.first->topic[0] == '\0';
}

static bool on_hook(stashsim_host *host, stashsim_hook point, uint16_t holder, uint32_t item) {
    if (point > STASHSIM_HOOK_UPDATED || (checker.target->hooks & STASHSIM_HOOK_BIT(point)) == 0) {
        note_flaw(checker.first, "hooks",
                  "`hook` was called at point %u, but `hooks` lacks it, so no scenario can "
                  "step in there",
                  (unsigned)point);
    }
    checker.hook_depth++;
    bool vetoed = is_on_server("hook") && checker.engine.hook(host, point, holder, item);
    checker.hook_depth--;
    return vetoed;
}

static const uint8_t *on_read_file(stashsim_host *host, const char *name, size_t *size) {
    checker.has_read |= is_on_server("read_file");
    return checker.engine.read_file(host, name, size);
}

static bool on_write_file(stashsim_host *host, const char *name, const uint8_t *bytes, size_t size) {
    checker.has_written |= is_on_server("write_file");
    bool written = checker.engine.write_file(host, name, bytes, size);
    checker.met_bad_bytes |= !written;
    return written;
}

static bool on_rename_file(stashsim_host *host, const char *from, const char *to) {
    return is_on_server("rename_file") && checker.engine.rename_file(host, from, to);
}

static void on_sync_files(stashsim_host *host) {
    (void)is_on_server("sync_files");
    checker.engine.sync_files(host);
}

// The engine finds its state by the table's address, so the table is changed where it lies.
static void intercept(stashsim_host *host) {
    if (host->send != on_send) {
        checker.engine = *host;
        host->send = on_send;
        host->handled = on_handled;
        host->answered = on_answered;
        host->changed = on_changed;
        host->ended = on_ended;
        host->hook = on_hook;
        host->read_file = on_read_file;
        host->write_file = on_write_file;
        host->rename_file = on_rename_file;
        host->sync_files = on_sync_files;
    }
}

static void check_fresh(void) {
    for (uint16_t holder = 1; holder <= checker.world->inventory_count; holder++) {
        stashsim_view view;
        (void)look(STASHSIM_SERVER, holder, &view);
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
    intercept(host);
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
        checker.endpoints[player].is_live = !connects && endpoint_of(player) != STASHSIM_SERVER;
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
    } else if (after->is_live && after->has_rows && checker.renews_clients && is_on_stream()) {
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
        (void)look(STASHSIM_SERVER, holder, &view);
        count += view.present;
    }
    return count;
}

static stashsim_outcome change_connection(void *self, const stashsim_command *command) {
    endpoint_notes *notes = &checker.endpoints[command->player];
    endpoint_notes before = *notes;
    bool joins = command->verb == STASHSIM_CONNECT;
    notes->is_live = joins && endpoint_of(command->player) != STASHSIM_SERVER;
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
    } else if (is_on_stream() && !is_accepted(outcome.result) && outcome.result != STASHSIM_NOT_CONNECTED) {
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
    checker.has_news |= endpoint_of(command->who) == STASHSIM_SERVER;
    if (verb == STASHSIM_CONNECT || verb == STASHSIM_DISCONNECT || verb == STASHSIM_RESTART) {
        begin_call("submit", ANY_ENDPOINT);
        return verb == STASHSIM_RESTART ? restart(self, command) : change_connection(self, command);
    }
    uint16_t endpoint = endpoint_of(command->who);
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
    begin_call("deliver", to_server ? STASHSIM_SERVER : endpoint_of(player));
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
    checker.table.observe = target->observe != NULL ? observe_rows : NULL;
    checker.table.observe_slots = target->observe_slots != NULL ? observe_by_slot : NULL;
    return &checker.table;
}
