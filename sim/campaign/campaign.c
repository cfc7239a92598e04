// Runs many seeds. Outcomes are counted in the order of their seeds, so totals, digest and the failure that
// ends a campaign don't depend on the number of jobs.
#include "sim/campaign/campaign.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sim/campaign/cause.h"
#include "sim/campaign/pool.h"
#include "sim/campaign/publish.h"
#include "sim/campaign/triage.h"
#include "sim/os/system.h"
#include "sim/support/mix.h"

enum {
    RUNS_PER_RUNNER = 1024,
    REPEAT_ONE_IN = 64, // of the seeds, for determinism
    PROGRESS_PERIOD_MS = 200,
    FREE_TRIAGE_MS = 500 // beyond this, a timed campaign gives triage a quarter of its time
};

typedef struct campaign {
    invocation *invocation;
    const campaign_options *options;
    triage triage;
    pool *workers;
    uint64_t triage_ms;
    uint64_t next_progress_ms;
    bool at_terminal;
    uint32_t kills_told;
    uint32_t runs_here;          // in this process
    ARRAY(uint64_t) step_hashes; // of the run in progress
} campaign;

// Notes what the steps that pass through it are made of.
typedef struct step_noter {
    step_source base;
    step_source *source;
    ticket_outcome *outcome;
    campaign *owner;
} step_noter;

static void note_step(step_noter *self, const step *passing) {
    uint64_t verbs = verbs_of_step(passing);
    self->outcome->verbs |= verbs;
    if (self->owner->invocation->record.known.count == 0) {
        return;
    }
    uint32_t ingredients = ingredients_of_step(passing);
    self->outcome->ingredients |= ingredients;
    bool is_command = passing->kind == STEP_COMMAND || passing->kind == STEP_HOOK;
    *ARRAY_ADD(self->owner->step_hashes) = is_command ? mix(verbs, ingredients) | 1 : 0;
}

static bool next_noted(step_source *base, runner *run, step *out) {
    step_noter *self = (step_noter *)base;
    bool more = self->source->next(self->source, run, out);
    if (more) {
        note_step(self, out);
    }
    return more;
}

static void rewind_noted(step_source *base) {
    generator_rewind(((step_noter *)base)->source);
}

static uint64_t hash_with_seed(uint64_t value, uint64_t seed) {
    XXH64_canonical_t bytes;
    XXH64_canonicalFromHash(&bytes, value);
    return XXH64(&bytes, sizeof bytes, seed);
}

static uint64_t seed_of_ticket(const campaign_options *options, uint64_t ticket) {
    return options->first_seed + options->shard + ticket * (options->shards > 0 ? options->shards : 1);
}

static uint64_t count_tickets(const campaign_options *options) {
    if (options->seeds == 0) {
        return UINT64_MAX / 2;
    }
    uint64_t shards = options->shards > 0 ? options->shards : 1;
    return options->seeds / shards + (options->shard < options->seeds % shards ? 1 : 0);
}

static void run_seed(void *user, uint64_t ticket, ticket_outcome *outcome) {
    campaign *self = user;
    if (++self->runs_here % RUNS_PER_RUNNER == 0) {
        renew_runner(self->invocation);
    }
    subject what = {.kind = SUBJECT_SEED, .seed = seed_of_ticket(self->options, ticket)};
    isolated_job job = subject_job(self->invocation, &what);
    step_noter noter = {{next_noted}, job.more, outcome, self};
    self->step_hashes.count = 0;
    for (uint32_t i = 0; i < job.world->steps.count; i++) {
        note_step(&noter, &job.world->steps.at[i]);
    }
    job.more = &noter.base;
    job.rewind = rewind_noted;
    job.options.stats = &outcome->stats;
    job.check_determinism = hash_with_seed(0, what.seed) % REPEAT_ONE_IN == 0;
    unisolated_run(&job, &outcome->result);
    uint32_t charged = outcome->result.failure.step;
    outcome->culprit = charged < self->step_hashes.count ? self->step_hashes.at[charged] : 0;
}

static void erase_progress(const campaign *self) {
    if (self->at_terminal) {
        (void)fputs("\r\033[K", stderr);
    }
}

static void show_progress(campaign *self, uint64_t now_ms) {
    if (!self->at_terminal || now_ms < self->next_progress_ms) {
        return;
    }
    const record *totals = &self->invocation->record;
    self->next_progress_ms = now_ms + PROGRESS_PERIOD_MS;
    erase_progress(self);
    (void)fprintf(stderr, "%" PRIu64 " s  %" PRIu64 " seeds  %" PRIu64 " actions/s  %" PRIu64 " failed",
                  now_ms / 1000, totals->runs,
                  (totals->actions + self->invocation->stats.actions) * 1000 / (now_ms + 1), totals->failed);
}

static void tell_of_kills(campaign *self) {
    record *totals = &self->invocation->record;
    if (self->kills_told < pool_workers_killed(self->workers)) {
        static const char news[] = "a worker was killed from outside, perhaps for lack of memory; "
                                   "its seed was run again";
        erase_progress(self);
        (void)complain("%s", news);
        if (self->kills_told == 0) {
            record_add_string(totals, &totals->warnings, news);
        }
        self->kills_told = pool_workers_killed(self->workers);
    }
}

static bool is_time_up(const campaign *self, uint64_t now_ms) {
    return was_told_time_is_up() || (self->options->time_ms > 0 && now_ms >= self->options->time_ms);
}

// Returns whether the campaign goes on.
static bool count_failure(campaign *self, uint64_t seed, const ticket_outcome *outcome) {
    uint64_t before_ms = elapsed_ms(self->invocation);
    self->triage.hurried = is_time_up(self, before_ms) ||
                           (self->options->time_ms > 0 && self->triage_ms > FREE_TRIAGE_MS + before_ms / 4);
    if (!self->options->keep_going && self->invocation->record.known.count == 0) {
        pool_close(self->workers); // this failure ends the campaign, and shrinking can use the cores
        (void)publish_unfinished(self->invocation);
    }
    triage_verdict sorted = triage_seed(&self->triage, seed, outcome);
    self->triage_ms += elapsed_ms(self->invocation) - before_ms;
    if (sorted == TRIAGE_UNDECIDED) {
        self->invocation->record.runs--;
    }
    if (sorted == TRIAGE_KNOWN || sorted == TRIAGE_UNDECIDED) {
        return true;
    }
    self->invocation->record.failed++;
    if (sorted == TRIAGE_NEWS) {
        (void)publish_unfinished(self->invocation);
    }
    return self->options->keep_going;
}

static bool count_outcome(campaign *self, uint64_t ticket, const ticket_outcome *outcome) {
    record *totals = &self->invocation->record;
    uint64_t seed = seed_of_ticket(self->options, ticket);
    totals->runs++;
    totals->digest += hash_with_seed(outcome->result.digest, seed);
    add_stats(&self->invocation->stats, &outcome->stats);
    return !outcome->result.failure.failed || count_failure(self, seed, outcome);
}

static void collect_outcomes(campaign *self) {
    bool going = true;
    while (going && !pool_is_drained(self->workers) && !is_stopping()) {
        uint64_t ticket = 0;
        const ticket_outcome *outcome = pool_next(self->workers, &ticket);
        going = outcome == NULL || is_stopping() || count_outcome(self, ticket, outcome);
        uint64_t now_ms = elapsed_ms(self->invocation);
        if (is_time_up(self, now_ms)) {
            pool_close(self->workers);
        }
        publish_unfinished_if_due(self->invocation);
        tell_of_kills(self);
        show_progress(self, now_ms);
    }
    erase_progress(self);
}

bool run_campaign(invocation *self, const campaign_options *options) {
    record *totals = &self->record;
    totals->first_seed = record_printf(totals, "%" PRIu64, options->first_seed);
    totals->seeds = options->seeds;
    totals->shard = options->shard;
    totals->shards = options->shards;
    campaign state = {.invocation = self,
                      .options = options,
                      .triage = {.invocation = self},
                      .next_progress_ms = PROGRESS_PERIOD_MS,
                      .at_terminal = is_terminal(stderr)};
    bool ready =
        options->known_folder == NULL || known_load(&state.triage.known, self, options->known_folder);
    start_clock(self);
    ready = ready && publish_unfinished(self);
    if (ready) {
        state.workers = pool_create(&(pool_options){.workers = self->workers,
                                                    .tickets = count_tickets(options),
                                                    .hang_ms = self->hang_ms,
                                                    .run = run_seed,
                                                    .user = &state});
        collect_outcomes(&state);
        pool_destroy(state.workers);
        update_totals(self);
        if (was_told_time_is_up() && options->seeds > 0 && totals->runs < count_tickets(options)) {
            record_add_string(totals, &totals->warnings, "time was up before all of --seeds had run");
        }
    }
    triage_free(&state.triage);
    ARRAY_FREE(state.step_hashes);
    return ready;
}

void require_probes(record *totals) {
    const char *missed = NULL;
    for (uint32_t i = 0; i < totals->probes.count; i++) {
        const record_count *probe = &totals->probes.at[i];
        if (probe->count == 0) {
            missed = missed == NULL ? probe->name : record_printf(totals, "%s, %s", missed, probe->name);
        }
    }
    // A campaign that was cut short can't be blamed for what it didn't reach.
    if (missed != NULL && totals->failures.count == 0 && !is_stopping()) {
        record_failure unreached = {.oracle = oracle_name(ORACLE_EXPECTATION),
                                    .signature = "expectation/probe-unreached",
                                    .message = record_printf(totals, "no run reached %s", missed),
                                    .count = 1};
        *RECORD_ADD(totals, totals->failures) = unreached;
    }
}
