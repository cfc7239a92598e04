#include "sim/targets/library/served.h"

#define CONNECTION_VERBS (STASHSIM_VERB_BIT(STASHSIM_CONNECT) | STASHSIM_VERB_BIT(STASHSIM_DISCONNECT))

stashsim_game complete_game(const stashsim_game *given) {
    stashsim_game out = {0};
    memcpy(&out, given, given->version == 1 ? offsetof(stashsim_game, options) : sizeof out);
    return out;
}

stashsim_target complete_target(const stashsim_target *given) {
    stashsim_target out = {0};
    memcpy(&out, given, given->version == 1 ? offsetof(stashsim_target, observe_slots) : sizeof out);
    out.verbs |= out.transport == STASHSIM_STREAM ? CONNECTION_VERBS : 0;
    return out;
}

// A library may have set bits that named no verb when it was built.
static bool has_verb(const target_table *table, uint32_t verb) {
    const stashsim_target *library = table->library;
    if (verb == VERB_CHANCE || verb == VERB_DISK) {
        return verb == VERB_DISK ? library->disk_faults != 0
                                 : library->chances != NULL && library->chances[0] != NULL;
    }
    const verb_info *info = verb_numbered(verb);
    bool is_known =
        !(info->traits & SINCE_INTERFACE_2) || (library->version >= 2 && info->speaker != BY_TARGET);
    return info->effect == AS_DECLARED ||
           (is_listed_by_games(info) && is_known &&
            ((library->verbs | library->requests) & STASHSIM_VERB_BIT(verb)) != 0);
}

static void *create(const target_table *table, target_host *host) {
    return table->library->create(host->world, &host->base);
}

static void *game_state(void *self, stashsim_server **server) {
    *server = NULL;
    return self;
}

// A target without `tick` does all its work in the calls that hand it something.

static void do_nothing(void *self, uint16_t endpoint, uint64_t now) {
    (void)self, (void)endpoint, (void)now;
}

static bool is_always_idle(void *self, uint16_t player) {
    (void)self, (void)player;
    return true;
}

static uint64_t never_wake(void *self, uint16_t endpoint) {
    (void)self, (void)endpoint;
    return STASHSIM_NEVER;
}

static capabilities capabilities_of(const stashsim_target *library) {
    return (library->reports & (REPORTS_HANDLED | REPORTS_ANSWERS | REPORTS_CHANGES)) |
           (library->transport == STASHSIM_STREAM ? ON_STREAM : 0U) |
           (library->version >= 2 ? HAS_INTERFACE_2 : 0U) | (capabilities)library->rules << FIRST_RULE_BIT |
           (capabilities)library->features << FIRST_FEATURE_BIT |
           (capabilities)library->liberties << FIRST_LIBERTY_BIT;
}

target_table serve_target(const stashsim_target *library) {
    bool ticks = library->tick != NULL;
    return (target_table){.name = library->name,
                          .capabilities = capabilities_of(library),
                          .hooks = library->hooks,
                          .disk_faults = library->disk_faults,
                          .library = library,
                          .has_verb = has_verb,
                          .game_state = game_state,
                          .create = create,
                          .destroy = library->destroy,
                          .submit = library->submit,
                          .tick = ticks ? library->tick : do_nothing,
                          .deliver = library->deliver,
                          .observe = library->observe,
                          .observe_player = library->observe_player,
                          .observe_slots = library->observe_slots,
                          .idle = ticks ? library->idle : is_always_idle,
                          .wake = ticks ? library->wake : never_wake,
                          .describe = library->describe};
}
