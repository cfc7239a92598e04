// Makes the oracles of libstash's rules fail, by a planted defect or by tampering with what it reports.
// foreign_target_test.c does the same for those that need no rules.
#include "core/harness/defects.h"
#include "sim/spec/target.h"
#include "sim/tests/run_fixture.h"

#define WORLD                                                                                        \
    "item coin stack=100 weight=1\nitem wand runtime\nplayer p1\nplayer p2\n"                        \
    "inventory bag slots=3 owner=p1 visible=owner\ninventory chest slots=3 access=anyone range=300 " \
    "max_weight=50\n"                                                                                \
    "server add bag coin 60\nsettle\n"

typedef struct example {
    int mistake;
    const char *signature, *source;
} example;

static const example planted[] = {
    {DEFECT_NEGATIVE_COUNT, "conservation/surplus", WORLD "p1 remove bag@0,0 count=-5\n"},
    {DEFECT_SWAP_CHECKS_ONE_SIDE, "structure/weight",
     WORLD "server add chest coin 1 mark=1\nserver transfer chest@0,0 bag 0,0 swap\n"},
    {DEFECT_RUNTIME_STATE_SHARED, "structure/misbound",
     WORLD "server add bag wand 1\nserver transfer bag@1,0 chest\n"},
    {DEFECT_REFUSED_DROP_COSTS, "atomicity/drop-budget",
     "set max_drops_per_second=1\n" WORLD "p1 drop bag@0,0 count=1\ntick 5\np1 drop bag@0,0 count=1\n"},
    {DEFECT_GIFT_SWAP_STEALS, "authorization/owner",
     "set gifts=on\n" WORLD
     "server remove bag@0,0 count=50\nserver add chest wand 1\nsettle\np2 transfer chest@0,0 bag 0,0 swap\n"},
    {DEFECT_BUDGET_PER_CONNECTION, "rate/exceeded",
     "set max_drops_per_second=1\n" WORLD
     "p1 drop bag:1 count=1\ntick 2\np1 connect\np1 drop bag:1 count=1\n"},
    {DEFECT_CHECKPOINT_SKEW, "durability/restart",
     WORLD "server checkpoint\nserver transfer bag@0,0 chest count=5\nserver checkpoint\nserver restart\n"},
    {DEFECT_NESTED_EVENTS_FIRST, "events/order",
     WORLD "hook added chest server add bag coin 1\nserver add chest coin 1\n"},
    {DEFECT_SWAP_COUNTS_OUTGOING, "model/result",
     WORLD "server remove bag@0,0 count=20\nserver add chest coin 40 mark=1\nserver transfer bag@0,0 chest "
           "0,0 swap\n"},
    {DEFECT_CAPACITY_NOT_SENT, "convergence/settings", WORLD "server layout bag slots=5\n"},
    {DEFECT_OLD_OWNER_KEEPS_VIEW, "privacy/no-right", WORLD "server owner bag p2\n"},
    {DEFECT_PRIVATE_ON_JOIN, "privacy/no-right", WORLD "p2 connect\n"},
    {DEFECT_SERVER_TRAIT_SENT, "privacy/server-only", WORLD "server trait bag@0,0 mark=1 server_only\n"},
    {DEFECT_RESEND_ALL_AFTER_GAP, "waste/resent",
     "set replication=rpc\n" WORLD
     "server layout bag slots=4000\nnet p1 lag=50ms jitter=150ms\nserver add bag coin 400000\nsettle\n"},
    {DEFECT_SEQUENCE_NO_WRAP, "convergence/never-settles", "set first_sequence=65535\n" WORLD},
    {DEFECT_REFUSAL_NOT_REVERTED, "prediction/no-request",
     "set prediction=on\n" WORLD "p1 walk 900,0\np1 transfer bag@0,0 chest count=1\n"},
};

static void planted_defects_fail_their_oracles(void **state) {
    (void)state;
    for (uint32_t i = 0; i < COUNT_OF(planted); i++) {
        stash_planted[(stash_defect)planted[i].mistake] = true;
        run_result result = run_text(libstash_runner(), planted[i].source, NULL);
        memset(stash_planted, 0, sizeof stash_planted);
        assert_fails_as(result, planted[i].signature, NULL);
        assert_passes(run_text(libstash_runner(), planted[i].source, NULL));
    }
}

enum {
    HONEST,
    HIDES_GAINED,
    HIDES_UPDATED,
    HIDES_CLIENT_EVENTS,
    REPEATS_CHANGED,
    REPEATS_CHANGED_ON_SERVER,
    INVENTS_TRAITS,
    HIDES_OWNER,
    FORGETS_DEATH,
    WRONG_AMOUNT,
    NAMES_ANOTHER,
    SKIPS_HOOK,
    ASKS_FOR_ANOTHER,
    FORGETS_IDS,
    LIMITS_EARLY,
    CLIENT_GIVES_UP,
    OVERFLOWS_EARLY,
    OVERSTATES_INCLUDED,
    GUESSES_WRONGLY,
    KEEPS_OPEN,
    LOADS_WITH_FLAGS,
    WALKS_FURTHER,
    IGNORES_BUDGET,
    HALVES_BUDGET,
    STOPS_RESENDING
};

static int lie;
static target_host inner_host, *outer_host;
static uint32_t last_verb;

static void lying_event(target_host *host, uint16_t endpoint, const target_event *event) {
    (void)host;
    target_event told = *event;
    told.amount += lie == WRONG_AMOUNT && event->kind == EVENT_CHANGED;
    told.player += lie == NAMES_ANOTHER;
    bool on_client = endpoint != STASHSIM_SERVER;
    if (lie == INVENTS_TRAITS && on_client && event->kind == EVENT_CHANGED) {
        outer_host->event(outer_host, endpoint,
                          &(target_event){.kind = EVENT_TRAITS, .holder = event->holder});
    }
    if (!(lie == HIDES_OWNER && on_client && event->kind == EVENT_OWNER) &&
        !(lie == HIDES_GAINED && event->kind == EVENT_GAINED) &&
        !(lie == HIDES_UPDATED && event->kind == EVENT_UPDATED) &&
        !(lie == HIDES_CLIENT_EVENTS && on_client)) {
        outer_host->event(outer_host, endpoint, &told);
    }
    if (lie == (on_client ? REPEATS_CHANGED : REPEATS_CHANGED_ON_SERVER) && event->kind == EVENT_CHANGED) {
        told.amount = 0;
        outer_host->event(outer_host, endpoint, &told);
    }
}

static void lying_handled(stashsim_host *host, const stashsim_command *command,
                          const stashsim_outcome *outcome) {
    (void)host;
    stashsim_command told = *command;
    bool limits = lie == LIMITS_EARLY && command->verb == STASHSIM_DROP;
    told.x += lie == WALKS_FURTHER && command->verb == STASHSIM_WALK ? 1 : 0;
    last_verb = command->verb;
    outer_host->base.handled(&outer_host->base, &told,
                             limits ? &(stashsim_outcome){.result = STASHSIM_RATE_LIMITED} : outcome);
}

static void passing_reliable(target_host *host, uint64_t offset, uint32_t size) {
    (void)host;
    outer_host->sends_reliable(outer_host, offset, size);
}

static void passing_send(stashsim_host *host, uint16_t player, bool to_server, const uint8_t *bytes,
                         size_t size, size_t payload_size) {
    (void)host;
    static bool has_sent_request;
    has_sent_request &= last_verb != STASHSIM_CONNECT;
    bool is_request = to_server && player == 1 && payload_size > 0;
    if (lie == STOPS_RESENDING && is_request && has_sent_request) {
        outer_host->sends_reliable(outer_host, 0, 0);
        return;
    }
    has_sent_request |= is_request;
    outer_host->base.send(&outer_host->base, player, to_server, bytes, size, payload_size);
}

static void passing_answered(stashsim_host *host, uint16_t player, stashsim_result result) {
    (void)host;
    outer_host->base.answered(&outer_host->base, player, result);
}

static void passing_changed(stashsim_host *host, uint16_t endpoint, uint16_t holder) {
    (void)host;
    outer_host->base.changed(&outer_host->base, endpoint, holder);
}

static void passing_begin(target_host *host, const stashsim_command *command, command_origin origin,
                          uint32_t depth) {
    (void)host;
    outer_host->begin(outer_host, command, origin, depth);
}

static void lying_asked(target_host *host, const hook_question *question) {
    (void)host;
    hook_question told = *question;
    told.player += lie == ASKS_FOR_ANOTHER && question->moment == STASHSIM_HOOK_ACCESS;
    if (lie != SKIPS_HOOK) {
        outer_host->asked(outer_host, &told);
    }
}

static uint32_t lying_next_id(void *self, uint16_t endpoint, uint16_t holder) {
    return lie == FORGETS_IDS && endpoint != STASHSIM_SERVER
               ? 1
               : libstash_target.next_id(self, endpoint, holder);
}

static bool passing_hook(stashsim_host *host, stashsim_hook moment, uint16_t holder, uint32_t item) {
    (void)host;
    return (outer_host->armed >> moment & 1) != 0 &&
           outer_host->base.hook(&outer_host->base, moment, holder, item);
}

static const uint8_t *passing_read(stashsim_host *host, const char *name, size_t *size) {
    (void)host;
    return outer_host->base.read_file(&outer_host->base, name, size);
}

static bool passing_write(stashsim_host *host, const char *name, const uint8_t *bytes, size_t size) {
    (void)host;
    return outer_host->base.write_file(&outer_host->base, name, bytes, size);
}

static void passing_ack(target_host *host, uint16_t player, bool to_server, uint64_t offset) {
    (void)host;
    outer_host->reliable_acked(outer_host, player, to_server, offset);
}

static void *lying_create(const target_table *table, target_host *host) {
    outer_host = host;
    static scenario told;
    told = *outer_host->scenario;
    told.settings.max_requests_per_tick /= lie == IGNORES_BUDGET ? 100 : lie == HALVES_BUDGET ? 2 : 1;
    inner_host =
        (target_host){.base = {passing_send, lying_handled, passing_answered, passing_changed,
                               .hook = passing_hook, .read_file = passing_read, .write_file = passing_write},
                      .scenario = &told,
                      .sends_reliable = passing_reliable,
                      .reliable_acked = passing_ack,
                      .begin = passing_begin,
                      .asked = lying_asked,
                      .armed = UINT32_MAX,
                      .event = lying_event};
    last_verb = 0;
    return libstash_target.create(table, &inner_host);
}

static void lying_observe(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view) {
    static stashsim_row flagged;
    libstash_target.observe(self, endpoint, holder, view);
    if (lie == KEEPS_OPEN && last_verb == STASHSIM_DISCONNECT && holder == 2) {
        view->owner = view->opened = 1;
    }
    if (lie == LOADS_WITH_FLAGS && last_verb == STASHSIM_LOAD && view->row_count == 1) {
        flagged = view->rows[0];
        flagged.flags = 1;
        view->rows = &flagged;
    }
}

static stashsim_outcome lying_submit(void *self, const stashsim_command *command) {
    stashsim_command told = *command;
    told.count += lie == GUESSES_WRONGLY && command->who != STASHSIM_SERVER;
    return libstash_target.submit(self, &told);
}

static void lying_observe_player(void *self, uint16_t player, stashsim_player_view *view) {
    libstash_target.observe_player(self, player, view);
    view->dead &= lie != FORGETS_DEATH;
}

static void lying_status(void *self, uint16_t player, player_status *out) {
    libstash_target.status(self, player, out);
    out->unacknowledged_bytes /= lie == OVERFLOWS_EARLY ? 2 : 1;
    out->on_client = out->on_client && lie != CLIENT_GIVES_UP;
    out->requests_included += lie == OVERSTATES_INCLUDED;
}

static const example lies[] = {
    {HIDES_GAINED, "events/hooks", WORLD},
    {HIDES_UPDATED, "events/missing", WORLD},
    {HIDES_CLIENT_EVENTS, "events/mirror", WORLD},
    {REPEATS_CHANGED, "events/needless", WORLD "server add bag coin 1\n"},
    {REPEATS_CHANGED_ON_SERVER, "events/needless", WORLD "server add bag coin 1\n"},
    {INVENTS_TRAITS, "events/needless", WORLD "server add bag coin 1\n"},
    {HIDES_OWNER, "events/missing", WORLD "server owner chest p1\n"},
    {FORGETS_DEATH, "model/dead", WORLD "server kill p1\n"},
    {WRONG_AMOUNT, "events/amount", WORLD "server add bag coin 1\n"},
    {NAMES_ANOTHER, "events/player", WORLD},
    {SKIPS_HOOK, "model/question", WORLD},
    {ASKS_FOR_ANOTHER, "model/question", WORLD "p1 use bag:1\n"},
    {FORGETS_IDS, "prediction/next-id", "set prediction=on\n" WORLD},
    {LIMITS_EARLY, "rate/limited-early", WORLD "p1 drop bag:9\n"},
    {CLIENT_GIVES_UP, "liveness/ended", WORLD},
    {OVERFLOWS_EARLY, "liveness/ended",
     "set replication=rpc\nitem gem\nitem clock triggers=tick\nplayer p1\ninventory tower slots=1\n"
     "inventory vault grid=32x32 visible=owner\nserver add vault gem 1024\nnet p1 cut\n"
     "hook fired tower times=1700 server owner vault p1\nhook fired tower times=1700 server owner vault "
     "none\n"
     "server add tower clock 1\nwait 50s\n"},
    {STOPS_RESENDING, "liveness/ended",
     WORLD "net p1 lose up\np1 use bag:1\nwait 30s\nserver add bag coin 1\nwait 40s\n"},
    {IGNORES_BUDGET, "rate/too-many-requests",
     "set max_requests_per_tick=2\n" WORLD "p1 use bag:1\np1 use bag:1\np1 use bag:1\n"},
    {HALVES_BUDGET, "rate/request-held-back",
     "set max_requests_per_tick=2\n" WORLD "p1 use bag:1\np1 use bag:1\n"},
    {KEEPS_OPEN, "liveness/held", WORLD "p1 open chest\nsettle\np1 disconnect\n"},
    {OVERSTATES_INCLUDED, "prediction/included", "set prediction=on\n" WORLD},
    {GUESSES_WRONGLY, "prediction/guess",
     "set prediction=on\n" WORLD "net p1 hold up\np1 remove bag@0,0 count=1\ntick 1\n"},
    {WALKS_FURTHER, "privacy/not-withdrawn", WORLD "p1 walk 5000,0\nwait 6s\n"},
    {LOADS_WITH_FLAGS, "durability/load", WORLD "server save bag one\nserver load bag one\n"},
    {WALKS_FURTHER, "authorization/range", WORLD "p1 walk 300,0\np1 open chest\n"},
};

static void false_reports_fail_their_oracles(void **state) {
    (void)state;
    target_table liar = libstash_target;
    liar.create = lying_create;
    liar.observe = lying_observe;
    liar.submit = lying_submit;
    liar.status = lying_status;
    liar.observe_player = lying_observe_player;
    liar.next_id = lying_next_id;
    for (uint32_t i = 0; i < COUNT_OF(lies); i++) {
        lie = lies[i].mistake;
        assert_fails_as(run_text(runner_create(&liar, all_oracles), lies[i].source, NULL), lies[i].signature,
                        NULL);
        lie = HONEST;
        assert_passes(run_text(runner_create(&liar, all_oracles), lies[i].source, NULL));
    }
}

// Clients go on showing the first traits that they had of the chest, and of the first stack in the bag.
static uint32_t first_of_chest, first_of_stack;

static void observe_old_traits(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view) {
    static stashsim_row row;
    libstash_target.observe(self, endpoint, holder, view);
    if (endpoint != STASHSIM_SERVER && holder == 2 && view->present) {
        view->data = first_of_chest = first_of_chest != 0 ? first_of_chest : view->data;
    } else if (endpoint != STASHSIM_SERVER && holder == 1 && view->row_count == 1) {
        row = view->rows[0];
        row.data = first_of_stack = first_of_stack != 0 ? first_of_stack : row.data;
        view->rows = &row;
    }
}

static void a_difference_names_the_trait_and_both_values(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"server trait chest max_weight=70\nserver trait chest mark=2 server_only\n", "convergence/settings",
         "owner none, max_weight=50 for p1 but 3x1 slots, owner none, max_weight=70 on the server"},
        {"server rate chest 1.5\n", "convergence/settings",
         "none, rate=1 for p1 but 3x1 slots, owner none, rate=1.5 on"},
        {"server disable chest 1,0 reason=2\n", "convergence/settings",
         "none, nothing disabled for p1 but 3x1 slots, owner none, disabled at 1,0 reason=2 on"},
        {"server trait bag:1 lent\nserver trait bag:1 mark=3\nsettle\nserver untrait bag:1 mark\n",
         "convergence/stale",
         "key 1, mark=3) in bag where the server has 60 coin at 0,0 (id 1, key 1, no mark trait)"}};
    target_table stale = libstash_target;
    stale.observe = observe_old_traits;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        runner *run = runner_create(&stale, all_oracles);
        runner_skip(run, ORACLE_EVENTS, "");
        runner_skip(run, ORACLE_PHANTOM, "");
        first_of_chest = first_of_stack = 0;
        text source = {0};
        text_printf(&source, WORLD "%s", cases[i][0]);
        assert_fails_as(run_text(run, source.bytes, NULL), cases[i][1], cases[i][2]);
        text_free(&source);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_defects_fail_their_oracles),
        cmocka_unit_test(false_reports_fail_their_oracles),
        cmocka_unit_test(a_difference_names_the_trait_and_both_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
