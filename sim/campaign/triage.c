// Sorts a campaign's failing seeds. Shrinking takes a thousand times as long as a run, so of each signature
// only the first, a thinning sample, and those that lack the verbs of every group are shrunk. The others
// count towards the first group that could account for them.
#include "sim/campaign/triage.h"

#include "sim/campaign/cause.h"
#include "sim/campaign/finding.h"
#include "sim/language/language.h"

enum {
    MAX_UNEXPLAINED_SHRINKS = 12, // for each signature
    SHRUNK_IN_FULL = 2            // likewise; later ones only until they prove to be like an earlier one
};

static void add_precedent(triage *self, precedent added) {
    added.verbs = verbs_of_cause(added.symptom);
    *ARRAY_ADD(self->precedents) = added;
}

static signature_tally *tally_of(triage *self, const failure *how) {
    signature_tally fresh = {.signature = signature_of(how)};
    for (uint32_t i = 0; i < self->tallies.count; i++) {
        if (strcmp(self->tallies.at[i].signature.text, fresh.signature.text) == 0) {
            return &self->tallies.at[i];
        }
    }
    *ARRAY_ADD(self->tallies) = fresh;
    return &self->tallies.at[self->tallies.count - 1];
}

// The first with this signature, all of whose verbs are among `verbs`.
static const precedent *find_precedent(const triage *self, const char *signature, uint64_t verbs) {
    for (uint32_t i = 0; i < self->precedents.count; i++) {
        const precedent *each = &self->precedents.at[i];
        if ((each->verbs & ~verbs) == 0 && cause_has_signature(each->symptom, signature)) {
            return each;
        }
    }
    return NULL;
}

static const precedent *find_twin(const triage *self, const char *first_cause) {
    for (uint32_t i = 0; i < self->precedents.count && first_cause != NULL; i++) {
        const precedent *each = &self->precedents.at[i];
        if (each->first_cause != NULL && strcmp(each->first_cause, first_cause) == 0) {
            return each;
        }
    }
    return NULL;
}

static triage_verdict count_towards(triage *self, const precedent *like) {
    self->invocation->record.failures.at[like->index].count++;
    return TRIAGE_COUNTED;
}

static triage_verdict excuse(triage *self, uint32_t bug) {
    self->invocation->record.known.at[bug].runs++;
    return TRIAGE_KNOWN;
}

static void lead_group(invocation *context, record_failure *group, finding *found) {
    save_finding(context, found);
    if (found->report.scenario != NULL) {
        output_discard(&context->output, group->scenario);
        output_discard(&context->output, group->whole_run);
    }
    found->report.count += group->count;
    *group = found->report;
}

// `seen` is the signature with which a worker saw it fail.
static triage_verdict file_finding(triage *self, finding *found, const char *seen) {
    record *owner = &self->invocation->record;
    const precedent *twin = find_twin(self, found->first_cause);
    twin = twin != NULL ? twin : find_twin(self, found->report.cause);
    const record_failure *earlier = find_group(owner, found->report.cause);
    if (twin != NULL && (earlier == NULL || found->was_cut_short)) {
        earlier = &owner->failures.at[twin->index];
    }
    precedent learnt = {.symptom = found->symptom,
                        .first_cause = found->first_cause,
                        .index = earlier != NULL ? (uint32_t)(earlier - owner->failures.at)
                                                 : owner->failures.count};
    add_precedent(self, learnt);
    // A hang or damaged memory may show under another name alone. Without this, each would be shrunk anew.
    if (find_precedent(self, seen, UINT64_MAX) == NULL) {
        learnt.symptom = record_keep(owner, seen);
        add_precedent(self, learnt);
    }
    if (earlier == NULL) {
        (void)RECORD_ADD(owner, owner->failures);
    } else if (found->was_cut_short || !is_better_reproducer(&found->report, earlier)) {
        discard_finding(self->invocation, found);
        return count_towards(self, &learnt);
    }
    lead_group(self->invocation, &owner->failures.at[learnt.index], found);
    return TRIAGE_NEWS;
}

// The 2nd, the 4th, the 8th and so on.
static bool is_sampled(uint64_t nth) {
    return nth > 1 && (nth & (nth - 1)) == 0;
}

static bool is_settled(void *user, const scenario *best, const failure *how) {
    triage *self = user;
    self->sighted = known_at_sight(&self->known, self->invocation, best, how);
    return self->sighted != NOT_KNOWN ||
           (self->is_checking && find_twin(self, cause_of_reproducer(self->invocation, best, how)) != NULL);
}

// A known file may show only what leads to the harm.
static bool is_excused(void *user, const scenario *shrunk, const failure *how) {
    triage *self = user;
    self->sighted = self->known.triggers.count > 0
                        ? find_known_bug(&self->known, self->invocation, shrunk, how)
                        : NOT_KNOWN;
    return self->sighted != NOT_KNOWN;
}

triage_verdict triage_seed(triage *self, uint64_t seed, const ticket_outcome *outcome) {
    const run_result *result = &outcome->result;
    failure_lot *lot = self->known.triggers.count > 0 ? known_lot_of(&self->known, outcome) : NULL;
    bool sampled = lot != NULL && lot_needs_sample(lot);
    if (lot != NULL && !sampled && lot->bug != NOT_KNOWN) {
        return excuse(self, lot->bug);
    }
    signature_tally *tally = tally_of(self, &result->failure);
    bool thrifty = self->hurried || result->failure.oracle == ORACLE_HANG;
    sampled |= is_sampled(++tally->failures) && !thrifty;
    const precedent *like = find_precedent(self, tally->signature.text, outcome->verbs);
    if (like == NULL && !sampled && (thrifty || ++tally->unexplained > MAX_UNEXPLAINED_SHRINKS)) {
        like = find_precedent(self, tally->signature.text, UINT64_MAX);
    }
    if (like != NULL && !sampled) {
        return count_towards(self, like);
    }
    self->is_checking = tally->failures > SHRUNK_IN_FULL && lot == NULL;
    self->sighted = NOT_KNOWN;
    finding found =
        investigate_seed(self->invocation, seed, result, &(shortcut){is_settled, is_excused, self});
    uint32_t bug = lot == NULL                  ? NOT_KNOWN
                   : self->sighted != NOT_KNOWN ? note_sample(lot, self->sighted)
                                                : known_identify(&self->known, self->invocation, lot, &found);
    if (bug != NOT_KNOWN || (lot != NULL && is_stopping())) {
        discard_finding(self->invocation, &found);
        return bug != NOT_KNOWN ? excuse(self, bug) : TRIAGE_UNDECIDED;
    }
    return file_finding(self, &found, tally->signature.text);
}

void triage_free(triage *self) {
    ARRAY_FREE(self->precedents);
    ARRAY_FREE(self->tallies);
    known_free(&self->known);
}
