// The slots example behind an adapter with the mistake that MISTAKE names.
#include <stdlib.h>
#include <unistd.h>

#include <stashsim/game.h>

#define UNUSED __attribute__((unused))

const stashsim_game *sound_game(void);

static const stashsim_target *sound;
static const char *chosen;
static stashsim_host *loop;
static stashsim_host host;
static uint32_t runs;
static int *volatile nowhere;

static bool mistake(const char *name) {
    return strcmp(chosen, name) == 0;
}

static void on_send(stashsim_host *ours UNUSED, uint16_t player, bool to_server, const uint8_t *bytes,
                    size_t size, size_t payload_size) {
    loop->send(loop, mistake("player-0") ? 0 : player, to_server || mistake("direction"), bytes, size,
               mistake("payload") ? size + 1 : payload_size);
}

static void on_handled(stashsim_host *ours UNUSED, const stashsim_command *command,
                       const stashsim_outcome *outcome) {
    if (!mistake("no-handled")) {
        loop->handled(loop, command, outcome);
    }
}

static void on_answered(stashsim_host *ours UNUSED, uint16_t player, stashsim_result result) {
    if (!mistake("no-answered")) {
        loop->answered(loop, player, result);
    }
}

static void *create(const stashsim_world *world, stashsim_host *given) {
    loop = given;
    host = (stashsim_host){on_send, on_handled, on_answered};
    runs++;
    return mistake("create") ? NULL : sound->create(world, &host);
}

// server mint INV ITEM
static stashsim_outcome mint(void *self, const stashsim_command *command) {
    stashsim_command add = {
        .verb = STASHSIM_ADD, .holder = command->holder, .item = command->item, .count = 1};
    stashsim_outcome outcome = sound->submit(self, &add);
    if (!mistake("undeclared")) {
        loop->declare(loop, &(stashsim_row){.item = add.item}, outcome.count);
    }
    return outcome;
}

static bool first_is_empty(void *self, stashsim_server *server UNUSED, char *why UNUSED,
                           size_t capacity UNUSED) {
    stashsim_view view = {0};
    sound->observe(self, STASHSIM_SERVER, 1, &view);
    return view.row_count == 0 || !mistake("invariant");
}

static stashsim_outcome submit(void *self, const stashsim_command *command) {
    if (command->verb == STASHSIM_FIRST_GAME_VERB) {
        return mint(self, command);
    }
    stashsim_command changed = *command;
    changed.stack += mistake("other-ids");
    changed.who = mistake("shortcut") ? STASHSIM_SERVER : changed.who;
    if (mistake("crash")) {
        *nowhere = 1;
    }
    if (mistake("not-sent") && command->who != STASHSIM_SERVER) {
        return (stashsim_outcome){.result = STASHSIM_SUCCESS};
    }
    stashsim_outcome outcome = sound->submit(self, &changed);
    outcome.count = mistake("no-count") ? 0 : outcome.count;
    return outcome;
}

static void observe(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view) {
    sound->observe(self, mistake("shared") ? STASHSIM_SERVER : endpoint, holder, view);
    view->present &= !mistake("absent");
    view->width *= !mistake("no-size");
    for (uint32_t i = 0; i < view->row_count; i++) {
        stashsim_row *row = (stashsim_row *)&view->rows[i];
        row->id = mistake("id-0") ? row->id - 1 : mistake("id-twice") ? 1 : row->id;
        row->item -= mistake("item-0");
        row->count *= !mistake("count-0");
        row->flags = mistake("random") ? (uint32_t)getpid() : mistake("static") ? runs : 0;
    }
    view->rows = mistake("no-rows") ? NULL : view->rows;
}

static bool idle(void *self, uint16_t player) {
    return mistake("always-idle") || (!mistake("never-idle") && sound->idle(self, player));
}

static uint64_t wake(void *self, uint16_t endpoint) {
    uint64_t tick = sound->wake(self, endpoint);
    return mistake("no-resend-wake") && tick != 0 ? STASHSIM_NEVER : tick;
}

const stashsim_game *stashsim_game_entry(void) {
    static stashsim_target target;
    static const stashsim_game_verb verbs[] = {{"mint", false, {STASHSIM_ARG_INVENTORY, STASHSIM_ARG_ITEM}},
                                               {0}};
    static const stashsim_invariant invariants[] = {{"first_is_empty", first_is_empty}, {0}};
    static const stashsim_game game = {STASHSIM_INTERFACE_VERSION, "flawed", .verbs = verbs,
                                       .invariants = invariants, .target = &target};
    chosen = getenv("MISTAKE") != NULL ? getenv("MISTAKE") : "";
    sound = sound_game()->target;
    target = *sound;
    target.version += mistake("version");
    target.reports |= mistake("no-changed") ? STASHSIM_REPORTS_CHANGES : 0;
    target.reports &= mistake("unpromised") ? STASHSIM_REPORTS_ANSWERS : ~0U;
    target.verbs |= mistake("private-verb") ? STASHSIM_VERB_BIT(STASHSIM_TRIGGER) : 0;
    target.create = create;
    target.submit = submit;
    target.observe = mistake("missing") ? NULL : observe;
    target.tick = mistake("missing") ? NULL : target.tick;
    target.idle = idle;
    target.wake = wake;
    return &game;
}
