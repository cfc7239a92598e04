#include "sim/campaign/known.h"

#include "sim/campaign/cause.h"
#include "sim/campaign/harm.h"
#include "sim/campaign/scenario_files.h"
#include "sim/language/language.h"
#include "sim/search/shrinker/shrinker.h"
#include "sim/support/mix.h"

enum {
    ALWAYS_SHRUNK = 4, // failures of each lot
    MOST_REPRODUCER_STEPS = 8
};

static shrink_options options_of(const invocation *context) {
    return (shrink_options){.like = context->run, .hang_ms = context->hang_ms};
}

static uint32_t find_sure_bug(invocation *context, const trigger *known, uint32_t count, const scenario *best,
                              const failure *how) {
    trigger found = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (same_signature(&known[i].how, how) && (verbs_of_scenario(best) & ~known[i].verbs) == 0) {
            found = found.how.failed ? found : find_trigger(context, best, how);
            if (needs_no_more(&known[i], &found)) {
                return i;
            }
        }
    }
    return NOT_KNOWN;
}

uint32_t known_at_sight(const known_bugs *self, invocation *context, const scenario *best,
                        const failure *how) {
    uint32_t bug = find_sure_bug(context, self->triggers.at, self->triggers.count, best, how);
    if (bug != NOT_KNOWN || self->triggers.count == 0 || best->steps.count > 2 * MOST_REPRODUCER_STEPS) {
        return bug;
    }
    shrink_options options = options_of(context);
    scenario part = {0};
    scenario_copy(&part, best);
    failure earlier = *how;
    while (bug == NOT_KNOWN && find_earlier_desync(&part, &options, &earlier)) {
        bug = find_sure_bug(context, self->triggers.at, self->triggers.count, &part, &earlier);
    }
    scenario_free(&part);
    return bug;
}

typedef struct suspicion {
    invocation *invocation;
    const trigger *known;
} suspicion;

static bool is_confirmed(void *user, const scenario *best, const failure *how) {
    const suspicion *self = user;
    return find_sure_bug(self->invocation, self->known, self->known != NULL, best, how) != NOT_KNOWN;
}

// `suspect` may be NULL.
static trigger shrink_to_trigger(invocation *context, const scenario *source, failure how,
                                 const trigger *suspect) {
    scenario best = {0};
    scenario_copy(&best, source);
    if (how.oracle != ORACLE_EXPECTATION) {
        shrink_options options = options_of(context);
        options.is_enough = is_confirmed;
        options.user = &(suspicion){context, suspect};
        (void)shrink(source, &options, &best, &how);
    }
    trigger found = find_trigger(context, &best, &how);
    scenario_free(&best);
    return found;
}

static void add_known(known_bugs *self, invocation *context, const subject *what) {
    record *owner = &context->record;
    const scenario *source = &what->scenario;
    isolated_job job = subject_job(context, what);
    job.options = (run_options){0};
    run_result result;
    isolated_run(&job, &result);
    const failure *how = &result.failure;
    if (is_stopping()) {
        return;
    }
    if (!how->failed || strcmp(oracle_name(how->oracle), source->known_oracle) != 0) {
        *RECORD_ADD(owner, owner->warnings) = record_printf(
            owner, "%s no longer fails as %s, so it excuses nothing", what->path, source->known_oracle);
        return;
    }
    record_known known = {.scenario = record_keep(owner, what->path),
                          .signature = record_keep(owner, signature_of(how).text),
                          .reason = record_keep(owner, source->known_reason)};
    *RECORD_ADD(owner, owner->known) = known;
    // A long file has more in it than its bug needs. But shrinking a reproducer again could only lead away
    // from that bug, to a newer one of the same signature.
    trigger found = source->steps.count > MOST_REPRODUCER_STEPS
                        ? shrink_to_trigger(context, source, *how, NULL)
                        : find_trigger(context, source, how);
    *ARRAY_ADD(self->triggers) = found;
}

bool known_load(known_bugs *self, invocation *context, const char *folder) {
    record *owner = &context->record;
    record_strings paths = {0};
    bool loaded = find_scenario_files(owner, folder, &paths);
    subject what = {.kind = SUBJECT_SCENARIO};
    for (uint32_t i = 0; loaded && i < paths.count && !is_stopping(); i++) {
        what.path = paths.at[i];
        loaded = load_scenario_file(&what.scenario, what.path);
        if (loaded && what.scenario.known_oracle != NULL) {
            add_known(self, context, &what);
        } else if (loaded) {
            *RECORD_ADD(owner, owner->warnings) =
                record_printf(owner, "%s has no `known` line, so it excuses nothing", what.path);
        }
    }
    subject_free(&what);
    return loaded;
}

// A failure that is charged to a command goes by that. One that shows at rest goes by which of the known
// bugs' verbs the run has at all.
static uint64_t lot_key(const known_bugs *self, const ticket_outcome *outcome) {
    const failure *how = &outcome->result.failure;
    uint64_t known_verbs = 0;
    for (uint32_t i = 0; i < self->triggers.count; i++) {
        known_verbs |= self->triggers.at[i].verbs;
    }
    uint64_t key =
        mix(how->oracle, pair_of(lasting_ingredients(outcome->ingredients), how->holder == STASHSIM_GROUND));
    for (const char *at = how->check; *at != '\0' && how->oracle != ORACLE_HANG; at++) {
        key = mix(key, (uint8_t)*at);
    }
    return mix(key, outcome->culprit != 0 ? outcome->culprit : outcome->verbs & known_verbs);
}

failure_lot *known_lot_of(known_bugs *self, const ticket_outcome *outcome) {
    uint64_t key = lot_key(self, outcome);
    uint32_t at = 0;
    while (at < self->lots.count && self->lots.at[at].key != key) {
        at++;
    }
    if (at == self->lots.count) {
        *ARRAY_ADD(self->lots) = (failure_lot){.key = key, .bug = NOT_KNOWN};
    }
    self->lots.at[at].failures++;
    return &self->lots.at[at];
}

bool lot_needs_sample(const failure_lot *lot) {
    return lot->failures <= ALWAYS_SHRUNK || (lot->failures & (lot->failures - 1)) == 0;
}

uint32_t note_sample(failure_lot *lot, uint32_t bug) {
    lot->bug = lot->was_shrunk && lot->bug == NOT_KNOWN ? NOT_KNOWN : bug;
    lot->was_shrunk = true;
    return bug;
}

// What follows from a bug may be caught before the bug itself is. Then the bug shows once that is taken away.
static bool has_bug_within(invocation *context, const scenario *reproducer, const trigger *known) {
    shrink_options options = options_of(context);
    scenario part = {0};
    scenario_copy(&part, reproducer);
    failure how = known->how;
    bool has_it = find_failure_within(&part, &options, same_signature, &how, false);
    if (has_it) {
        trigger found = shrink_to_trigger(context, &part, how, known);
        has_it = is_same_bug(known, &found);
    }
    scenario_free(&part);
    return has_it;
}

uint32_t find_known_bug(const known_bugs *self, invocation *context, const scenario *reproducer,
                        const failure *how) {
    trigger found = find_trigger(context, reproducer, how);
    for (uint32_t i = 0; i < self->triggers.count; i++) {
        if (is_same_bug(&self->triggers.at[i], &found)) {
            return i;
        }
    }
    for (uint32_t i = 0; i < self->triggers.count; i++) {
        if (has_bug_within(context, reproducer, &self->triggers.at[i])) {
            return i;
        }
    }
    return NOT_KNOWN;
}

uint32_t known_identify(const known_bugs *self, invocation *context, failure_lot *lot, const finding *found) {
    const char *source = found->report.reproducer;
    scenario reproducer = {0};
    text error = {0};
    uint32_t bug = source != NULL && scenario_parse(&reproducer, NULL, source, strlen(source), &error)
                       ? find_known_bug(self, context, &reproducer, &found->how)
                       : NOT_KNOWN;
    scenario_free(&reproducer);
    text_free(&error);
    return note_sample(lot, bug);
}

void known_free(known_bugs *self) {
    ARRAY_FREE(self->triggers);
    ARRAY_FREE(self->lots);
}
