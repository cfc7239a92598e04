// Checks the calls that a target makes to the host, on their way to the engine.
#include "sim/campaign/examination/checker.h"

// False if the engine had better not hear of it.
static bool check_caller(const char *callback, uint16_t caller, uint16_t player) {
    if (player > checker.world->player_count) {
        note_flaw(checker.first, "reports",
                  "`%s` was called for player %u, but players are numbered from 1 to %u here", callback,
                  player, checker.world->player_count);
    } else if (checker.endpoint != ANY_ENDPOINT && checker.endpoint != endpoint_of_player(caller)) {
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
    } else if (payload_size > size && !checks_a_stream()) {
        note_flaw(checker.first, "packets",
                  "`send` was given a `payload_size` of %zu for a packet of %zu bytes", payload_size, size);
    }
    if (check_caller("send", to_server ? player : STASHSIM_SERVER, player)) {
        checker.endpoints[player].sent_payload |= payload_size > 0 || checks_a_stream();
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
        checker.counts->handled += endpoint_of_player(command->who) != STASHSIM_SERVER;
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
        notes_on_view(whose, holder)->reported = true;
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
void intercept_host_calls(stashsim_host *host) {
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
