// What failures are grouped by.
#include "sim/campaign/cause.h"

#include "sim/campaign/ingredients.h"
#include "sim/language/language.h"

static bool stands_for_itself(uint32_t verb) {
    return verb_name(verb) != NULL && verb_numbered(verb)->kin == 0;
}

// Verbs from 64 on share the bits of others, which only makes a group a little wider.
uint64_t kind_of_verb(uint32_t verb) {
    const verb_info *known = verb_numbered(verb);
    uint32_t head = known->kin != 0 ? known->kin : verb;
    return (uint64_t)1 << head % 64;
}

uint64_t verbs_of_step(const step *source) {
    bool acts = source->kind == STEP_COMMAND || (source->kind == STEP_HOOK && !source->hook.veto);
    return acts && (verb_in(&source->command)->traits & SETS_SCENE) == 0 ? kind_of_verb(source->command.verb)
                                                                         : 0;
}

uint64_t verbs_of_scenario(const scenario *source) {
    uint64_t verbs = 0;
    for (uint32_t i = 0; i < source->steps.count; i++) {
        verbs |= verbs_of_step(&source->steps.at[i]);
    }
    return verbs;
}

static bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strchr(words, ' '); at != NULL; at = strchr(at + 1, ' ')) {
        if (strncmp(at + 1, word, length) == 0 && (at[length + 1] == ' ' || at[length + 1] == '\0')) {
            return true;
        }
    }
    return false;
}

uint64_t verbs_of_cause(const char *cause) {
    uint64_t verbs = 0;
    for (uint32_t verb = 1; verb < VERB_LIMIT; verb++) {
        if (verb_name(verb) != NULL && has_word(cause, verb_name(verb))) {
            verbs |= kind_of_verb(verb);
        }
    }
    return verbs;
}

// These checks are of how any command travels or is announced, or name the broken function themselves.
static bool verbs_are_incidental(const failure *how) {
    switch (how->oracle) {
    case ORACLE_PHANTOM:
    case ORACLE_PRIVACY:
    case ORACLE_DELIVERY:
    case ORACLE_LIVENESS:
    case ORACLE_CRASH:
    case ORACLE_HANG:
        return true;
    case ORACLE_EVENTS:
        return strcmp(how->check, "order") == 0;
    case ORACLE_PREDICTION:
        return strcmp(how->check, "guess") != 0;
    default:
        return false;
    }
}

const char *name_cause(record *owner, const failure *how, uint64_t verbs, uint32_t ingredients) {
    const char *cause = record_keep(owner, signature_of(how).text);
    verbs = verbs_are_incidental(how) ? 0 : verbs;
    for (uint32_t verb = 1; verb < VERB_LIMIT; verb++) {
        if (stands_for_itself(verb) && (verbs & kind_of_verb(verb)) != 0) {
            cause = record_printf(owner, "%s %s", cause, verb_name(verb));
        }
    }
    for (uint32_t bit = 0; bit < INGREDIENT_COUNT; bit++) {
        if (ingredients >> bit & 1) {
            cause = record_printf(owner, "%s %s", cause, ingredient_word(bit));
        }
    }
    return cause;
}

bool cause_has_signature(const char *cause, const char *signature) {
    size_t length = strcspn(cause, " ");
    return length == strcspn(signature, " ") && strncmp(cause, signature, length) == 0;
}

static uint32_t ingredients_of_cause(const char *cause) {
    uint32_t found = 0;
    for (uint32_t bit = 0; bit < INGREDIENT_COUNT; bit++) {
        found |= has_word(cause, ingredient_word(bit)) ? 1U << bit : 0;
    }
    return found;
}

static bool starts_with(const char *cause, const char *start) {
    return strncmp(cause, start, strlen(start)) == 0;
}

// The first row that a signature starts with says what it is.
static const struct signature_kind {
    const char *start;
    cause_family family;
    harm harm;
} signature_kinds[] = {{"conservation/surplus", FAMILY_RULES, HARM_DUPE},
                       {"model/result", FAMILY_RULES, HARM_WRONG_ANSWER},
                       {"model/count", FAMILY_RULES, HARM_WRONG_ANSWER},
                       {"model/question", FAMILY_RULES, HARM_WRONG_ANSWER},
                       {"model/swapped", FAMILY_RULES, HARM_WRONG_ANSWER},
                       {"model/children", FAMILY_RULES, HARM_WRONG_ANSWER},
                       {"authorization/refused", FAMILY_RULES, HARM_WRONG_ANSWER},
                       {"rules/refused", FAMILY_RULES, HARM_WRONG_ANSWER},
                       {"model/", FAMILY_RULES, HARM_WRONG_STATE},
                       {"conservation/", FAMILY_RULES, HARM_SHOWN},
                       {"structure/", FAMILY_RULES, HARM_SHOWN},
                       {"atomicity/", FAMILY_RULES, HARM_SHOWN},
                       {"authorization/", FAMILY_RULES, HARM_SHOWN},
                       {"rules/", FAMILY_RULES, HARM_SHOWN},
                       {"invariant/", FAMILY_RULES, HARM_SHOWN},
                       {"crash/", FAMILY_RULES, HARM_SHOWN},
                       {"convergence/missing", FAMILY_DESYNC, HARM_SHOWN},
                       {"convergence/extra", FAMILY_DESYNC, HARM_SHOWN},
                       {"convergence/stale", FAMILY_DESYNC, HARM_SHOWN},
                       {"privacy/not-withdrawn", FAMILY_DESYNC, HARM_SHOWN},
                       {"phantom/", FAMILY_DESYNC, HARM_SHOWN},
                       {"prediction/", FAMILY_OF_ITS_OWN, HARM_WRONG_STATE},
                       {"", FAMILY_OF_ITS_OWN, HARM_SHOWN}};

static const struct signature_kind *kind_of_signature(const char *cause) {
    const struct signature_kind *kind = signature_kinds;
    while (!starts_with(cause, kind->start)) {
        kind++;
    }
    return kind;
}

cause_family family_of(const char *cause) {
    return kind_of_signature(cause)->family;
}

harm harm_of(const char *cause) {
    const char *check = cause + strcspn(cause, "/");
    return starts_with(check, "/audit-") ? HARM_WRONG_ANSWER : kind_of_signature(cause)->harm;
}

enum {
    // So unusual that bugs which need the same one are taken for one, whatever they break and by whatever
    // verb.
    SIGNS_IN_ANY_FAMILY = SEQUENCE_WRAP | FORGERY,
    SIGNS_IN_RULES = NEGATIVE_COUNT | CHECK_HOOK | HUGE_WEIGHT,
    // These say as much if the verbs agree too.
    HINTS_IN_RULES = INSTANCE_DATA | ONTO_ITSELF | GIFTS,
    // Under one signature, any verb will do to bring about a bug that needs one of these...
    MECHANISMS = DECISIVE | RUNTIME_STATE | COOLDOWN | PICKUP_LIMIT | INSTANCE_DATA | NEW_LAYOUT,
    // ...and one that needs one of these is another than one that doesn't.
    DISTINCTIONS = SCENES | HINTS_IN_RULES | RECONNECTION | SWAP | LATE_PACKET | HUGE_WEIGHT
};

// One bug shrinks to different verbs from different runs, so one in common is enough.
static bool verbs_agree(const char *a, const char *b) {
    uint64_t in_a = verbs_of_cause(a);
    uint64_t in_b = verbs_of_cause(b);
    return in_a == 0 || in_b == 0 || (in_a & in_b) != 0;
}

bool same_cause(const char *a, const char *b) {
    uint32_t shared = ingredients_of_cause(a) & ingredients_of_cause(b);
    uint32_t differing = ingredients_of_cause(a) ^ ingredients_of_cause(b);
    if (shared & ACTING_HOOKS) { // one hook is often needed only to set off another
        differing &= ~(uint32_t)ACTING_HOOKS;
    }
    if (differing & DECISIVE) {
        return false;
    }
    cause_family family = family_of(a) == family_of(b) ? family_of(a) : FAMILY_OF_ITS_OWN;
    if ((shared & SIGNS_IN_ANY_FAMILY) || (family == FAMILY_RULES && (shared & SIGNS_IN_RULES)) ||
        (family == FAMILY_RULES && (shared & HINTS_IN_RULES) && !(differing & HINTS_IN_RULES) &&
         verbs_agree(a, b)) ||
        (family == FAMILY_DESYNC && (shared & (LATE_PACKET | WINDOW)) &&
         !(differing & (LATE_PACKET | SCENES)))) {
        return true;
    }
    if (!cause_has_signature(a, b)) {
        return false;
    }
    // Refusing too much is another mistake than allowing too much, and so is what a client does about it.
    if ((differing & (REFUSAL | EARLY_REQUEST)) &&
        (starts_with(a, "model/result") || starts_with(a, "prediction/"))) {
        return false;
    }
    bool names_its_mechanism = family == FAMILY_OF_ITS_OWN && (verbs_of_cause(a) | verbs_of_cause(b)) == 0;
    // With something rarer in common, these are only the way there.
    uint32_t detours = shared & (MECHANISMS | SWAP) ? HAND | INSTANCE_DATA : 0U;
    bool is_distinct = (differing & DISTINCTIONS & ~detours) != 0;
    return names_its_mechanism || (!is_distinct && ((shared & MECHANISMS) || verbs_agree(a, b)));
}

bool leads_to_cause(const char *cause, const char *worse) {
    uint32_t differing = ingredients_of_cause(cause) ^ ingredients_of_cause(worse);
    bool needs_the_same = (verbs_of_cause(worse) & ~verbs_of_cause(cause)) == 0 &&
                          (differing & ~(uint32_t)(REFUSAL | RESTRICTION | FOOTPRINT)) == 0;
    return same_cause(cause, worse) || (needs_the_same && harm_of(cause) < HARM_SHOWN);
}

record_failure *find_group(record *failures, const char *cause) {
    for (uint32_t i = 0; i < failures->failures.count; i++) {
        record_failure *group = &failures->failures.at[i];
        if (group->cause != NULL && same_cause(group->cause, cause)) {
            return group;
        }
    }
    return NULL;
}

static uint64_t seed_of(const record_failure *source) {
    return source->seed != NULL ? strtoull(source->seed, NULL, 10) : UINT64_MAX;
}

bool is_better_reproducer(const record_failure *candidate, const record_failure *best) {
    if ((candidate->reproducer == NULL) != (best->reproducer == NULL)) {
        return best->reproducer == NULL;
    }
    if (harm_of(candidate->signature) != harm_of(best->signature)) {
        return harm_of(candidate->signature) > harm_of(best->signature);
    }
    return candidate->steps != best->steps ? candidate->steps < best->steps
                                           : seed_of(candidate) < seed_of(best);
}
