#include "sim/campaign/unchecked.h"

#include "sim/spec/advice.h"
#include "sim/support/text.h"

#define VERB(name) STASHSIM_VERB_BIT(STASHSIM_##name)
#define BY_RULE(name) RULE(name), "STASHSIM_RULE_" #name

typedef struct gap {
    const char *what;
    capabilities closed_by; // any of these
    const char *declaration;
    uint64_t verbs; // without any one of which there is nothing to check
} gap;

static const gap rules[] = {{"ownership (but for plain theft)", BY_RULE(OWNERSHIP), 0},
                            {"gifts", BY_RULE(GIFTS), VERB(TRANSFER)},
                            {"range", BY_RULE(RANGE), 0},
                            {"interaction distance", BY_RULE(INTERACTION_DISTANCE), 0},
                            {"cull distance", BY_RULE(CULL_DISTANCE), 0},
                            {"drop limit", BY_RULE(DROP_BUDGET), VERB(DROP)},
                            {"ground limit", BY_RULE(GROUND_LIMIT), VERB(DROP)},
                            {"pickup lifetime", BY_RULE(PICKUP_LIFETIME), VERB(DROP)},
                            {"weight", BY_RULE(WEIGHT), 0},
                            {"filters", BY_RULE(FILTERS), 0},
                            {"binding", BY_RULE(BINDING), 0},
                            {"pickups lost at a restart", BY_RULE(SAVES_GROUND), VERB(DROP) | VERB(RESTART)},
                            {"that `use` consumes", BY_RULE(USE_CONSUMES), VERB(USE)},
                            {"that the dead can't act", BY_RULE(DEAD_MAY_ACT), VERB(KILL)}};

static const gap others[] = {
    {"what a restart or a load brings back", RULE(SAVES_TOGETHER) | RULE(SAVES_APART),
     "STASHSIM_RULE_SAVES_TOGETHER or STASHSIM_RULE_SAVES_APART", VERB(RESTART)},
    {"each request's result, lost and repeated requests, and values that the server never had",
     REPORTS_HANDLED, "STASHSIM_REPORTS_HANDLED", 0},
    {"consent in trades", REPORTS_HANDLED, "STASHSIM_REPORTS_HANDLED", VERB(TRADE)},
    {"that clients learn the true result", REPORTS_ANSWERS, "STASHSIM_REPORTS_ANSWERS", 0}};

static bool is_open(const gap *each, const target_table *target) {
    uint64_t verbs = target->library->verbs | target->library->requests;
    return (target->capabilities & each->closed_by) == 0 && (each->verbs & ~verbs) == 0;
}

static void describe_rules(record *out, const target_table *target) {
    text names = {0};
    text declarations = {0};
    for (const gap *each = rules; each < rules + COUNT_OF(rules); each++) {
        if (is_open(each, target)) {
            bool is_first = names.length == 0;
            text_printf(&names, "%s%s", is_first ? "" : ", ", each->what);
            text_printf(&declarations, "%s%s", is_first ? "" : ", ", each->declaration);
        }
    }
    if (names.length > 0) {
        record_add_string(out, &out->unchecked,
                          record_printf(out, "%s: if the game enforces one, have the adapter declare it (%s)",
                                        names.bytes, as_the_game_spells(declarations.bytes)));
    }
    text_free(&names);
    text_free(&declarations);
}

void describe_unchecked(record *out, const target_table *target) {
    const stashsim_target *library = target->library;
    if (library == NULL || target->game == NULL) {
        return;
    }
    describe_rules(out, target);
    for (const gap *each = others; each < others + COUNT_OF(others); each++) {
        if (is_open(each, target)) {
            record_add_string(out, &out->unchecked,
                              record_printf(out, "%s: have the adapter declare %s", each->what,
                                            as_the_game_spells(each->declaration)));
        }
    }
    const struct {
        bool applies;
        const char *sentence;
    } last[] = {
        {!target_can(target, HAS_INTERFACE_2),
         "all that interface 2 adds: rebuild the game with this release's headers"},
        {!(library->verbs & VERB(RESTART)),
         "saves and crashes: add STASHSIM_CHECKPOINT and STASHSIM_RESTART to the adapter's `verbs`"},
        {(library->verbs & (VERB(RESTART) | VERB(LOAD))) && library->disk_faults == 0,
         "failed, torn and late writes: save through the host's disk, and set `disk_faults`"},
        {target_can(target, LIBERTY(PREDICT_IN_PLACE)),
         "a client's view before it is at rest: have the adapter declare STASHSIM_HAS_CONFIRMED_COPY"},
        {target->idle == NULL && !target_can(target, ON_STREAM),
         "convergence while a link is faulty: give the adapter an `idle` function"}};
    for (size_t i = 0; i < COUNT_OF(last); i++) {
        if (last[i].applies) {
            record_add_string(out, &out->unchecked, as_the_game_spells(last[i].sentence));
        }
    }
}
