// What the game says that it has, as the tables that a library would give.
#include "sim/language/words.h"
#include "sim/targets/process/session.h"

static scenario kept; // for its memory
static name_list probes, chances, options;
static ARRAY(stashsim_game_verb) verbs;

static const char *hear_kept(void) {
    word heard = hear_word();
    return scenario_keep(&kept, heard.at, heard.size);
}

static void hear_list(name_list *out) {
    while (line_has_more()) {
        const char *heard = hear_kept();
        *ARRAY_ADD(*out) = heard;
    }
}

// Each word is a bit, in order.
static uint32_t hear_bits(const char *what, const char *const *names, uint32_t count) {
    uint32_t bits = 0;
    while (line_has_more()) {
        bits |= 1U << hear_one_of(what, names, count);
    }
    return bits;
}

#define HEAR_BITS(what, ...) \
    hear_bits(what, (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static uint64_t hear_verbs(void) {
    uint64_t bits = 0;
    while (line_has_more()) {
        bits |= STASHSIM_VERB_BIT(hear_verb() % 64);
    }
    return bits;
}

static void hear_game_verb(void) {
    static const char *const askers[] = {"server", "player"};
    static const char *const arguments[] = {NULL,     "inventory", "stack", "target",
                                            "player", "item",      "count", "number"};
    stashsim_game_verb verb = {.name = hear_kept()};
    verb.by_player = hear_one_of("asker", askers, COUNT_OF(askers)) == 1;
    verb.least = (int32_t)hear_number(INT32_MIN, INT32_MAX);
    verb.most = (int32_t)hear_number(INT32_MIN, INT32_MAX);
    for (uint32_t i = 0; line_has_more(); i++) {
        if (i == STASHSIM_MAX_ARGUMENTS) {
            protocol_error("a verb has more than the limit of %d arguments", STASHSIM_MAX_ARGUMENTS);
            return;
        }
        verb.arguments[i] =
            (stashsim_argument)hear_one_of("kind of argument", arguments, COUNT_OF(arguments));
    }
    *ARRAY_ADD(verbs) = verb;
}

static void hear_calls(void) {
    uint32_t bits = HEAR_BITS("call", "slots", "tick", "timers", "wake", "idle", "players");
    bool *const flags[] = {&introduced.has_slots,  &introduced.ticks,      &introduced.has_timers,
                           &introduced.tells_wake, &introduced.tells_idle, &introduced.tells_players};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        *flags[i] = (bits >> i & 1) != 0;
    }
}

void hear_declaration(const char *kind) {
    stashsim_target *target = &introduced.target;
    const struct {
        const char *kind;
        name_list *list;
    } lists[] = {
        {"probes", &probes}, {"chances", &chances}, {"options", &options}, {"files", &introduced.files}};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (strcmp(kind, lists[i].kind) == 0) {
            hear_list(lists[i].list);
            return;
        }
    }
    if (strcmp(kind, "name") == 0) {
        introduced.game.name = target->name = hear_kept();
    } else if (strcmp(kind, "world") == 0) {
        introduced.game.world = hear_kept();
    } else if (strcmp(kind, "without") == 0) {
        introduced.game.without = hear_kept();
    } else if (strcmp(kind, "transport") == 0) {
        target->transport = hear_one_of("transport", (const char *const[]){"datagrams", "stream"}, 2);
    } else if (strcmp(kind, "verbs") == 0) {
        target->verbs = hear_verbs();
    } else if (strcmp(kind, "requests") == 0) {
        target->requests = hear_verbs();
    } else if (strcmp(kind, "verb") == 0) {
        hear_game_verb();
    } else if (strcmp(kind, "has") == 0) {
        hear_calls();
    } else if (strcmp(kind, "reports") == 0) {
        target->reports = HEAR_BITS("report", "handled", "answers");
    } else if (strcmp(kind, "rules") == 0) {
        target->rules =
            HEAR_BITS("rule", "ownership", "gifts", "range", "interaction_distance", "cull_distance",
                      "drop_budget", "ground_limit", "pickup_lifetime", "weight", "filters", "binding",
                      "use_consumes", "saves_together", "saves_apart", "saves_ground", "dead_may_act");
    } else if (strcmp(kind, "features") == 0) {
        target->features =
            HEAR_BITS("feature", "cursors", "marks", "rotation", "confirmed_copy", "second_logins",
                      "forged_senders", "host_players", "dry_runs", "containers", "windows", "timed_recipes");
    } else if (strcmp(kind, "liberties") == 0) {
        target->liberties = HEAR_BITS("liberty", "overfill_stacks", "predict_in_place", "unload_players",
                                      "keep_old_views", "burst_drops", "change_data");
    } else if (strcmp(kind, "hooks") == 0) {
        target->hooks = hear_bits("hook point", moment_words.at, moment_words.count);
    } else if (strcmp(kind, "disk_faults") == 0) {
        uint32_t bits = HEAR_BITS("disk fault", "failed", "torn", "late");
        target->disk_faults = (bits & 1 ? STASHSIM_FAILED : 0U) | (bits & 2 ? STASHSIM_TORN : 0U) |
                              (bits & 4 ? STASHSIM_LATE : 0U);
    } else {
        protocol_error("'%.40s' is no declaration", kind);
    }
}

void end_declarations(void) {
    *ARRAY_ADD(verbs) = (stashsim_game_verb){0};
    *ARRAY_ADD(probes) = NULL;
    *ARRAY_ADD(chances) = NULL;
    *ARRAY_ADD(options) = NULL;
    introduced.game.version = introduced.target.version = STASHSIM_INTERFACE_VERSION;
    introduced.game.verbs = verbs.at;
    introduced.game.options = options.at;
    introduced.game.target = &introduced.target;
    introduced.target.probes = probes.at;
    introduced.target.chances = chances.at;
}

void forget_declarations(void) {
    scenario_free(&kept);
    ARRAY_FREE(introduced.files);
    ARRAY_FREE(verbs);
    ARRAY_FREE(probes);
    ARRAY_FREE(chances);
    ARRAY_FREE(options);
}
