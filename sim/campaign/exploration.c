// A schedule is the scenario with some departures from it, in the order of time: a race that is run in
// another way, or a fault on a packet. Those with one departure are run first, then those with two, and so
// on.
//
// Outcomes are counted in the order of their tickets, so nothing depends on the number of jobs.
#include "sim/campaign/exploration.h"

#include "sim/campaign/finding.h"
#include "sim/campaign/pool.h"
#include "sim/campaign/publish.h"
#include "sim/campaign/recording/recording.h"
#include "sim/language/language.h"
#include "sim/search/orders.h"
#include "sim/support/mix.h"
#include "sim/support/number_map.h"

enum {
    MOST_KEPT_SCHEDULES = 1 << 22,
    MOST_FAULT_KINDS = 8
};

#define NO_RACE UINT32_MAX

typedef struct schedule {
    uint32_t parent; // all of its departures but the last. The first schedule has none, and is its own.
    uint32_t race;   // or NO_RACE for a fault
    uint32_t choice; // a way, or a placing
    uint32_t faults;
    // What may follow it: the ways of these races, and then these placings.
    uint32_t first_race, end_race, first_placing, end_placing;
    uint64_t first_ticket;
    uint64_t digest;
} schedule;

typedef struct exploration {
    invocation *invocation;
    const subject *what;
    const exploration_options *options;
    race_list races;
    packet_fault kinds[MOST_FAULT_KINDS];
    uint32_t kind_count;
    ARRAY(schedule) kept;              // those that others follow
    uint32_t first_parent, end_parent; // of the tickets that are being run
    number_map states_seen;
    bool is_cut_short, has_failed;

    // Of the schedule in hand.
    scenario variant;
    ARRAY(uint32_t) ways;        // by race: 1 + its way, or 0 for as written
    ARRAY(uint32_t) race_starts; // in the variant
    uint32_t placings[MOST_EXPLORED_FAULTS];
    departures planned;
} exploration;

// A stream turns each fault into a delay. A short delay swaps two packets, and a long one outlasts a resend.
static void choose_fault_kinds(exploration *self) {
    uint32_t late = self->what->scenario.settings.tick_rate / 2 + 3;
    const packet_fault all[] = {{.kind = FAULT_LOSE},
                                {.kind = FAULT_LOSE, .any = true},
                                {.kind = FAULT_DELAY, .ticks = 2},
                                {.kind = FAULT_DELAY, .ticks = late},
                                {.kind = FAULT_DUP},
                                {.kind = FAULT_DUP, .ticks = late},
                                {.kind = FAULT_CORRUPT, .bit = UINT16_MAX}};
    bool on_stream = target_can(runner_target(self->invocation->run), ON_STREAM);
    for (size_t i = 0; i < COUNT_OF(all) && self->options->faults > 0; i++) {
        if ((self->options->fault_kinds >> all[i].kind & 1) && (!on_stream || all[i].kind == FAULT_DELAY)) {
            self->kinds[self->kind_count++] = all[i];
        }
    }
}

static schedule schedule_of_ticket(const exploration *self, uint64_t ticket) {
    if (self->first_parent == self->end_parent) {
        return (schedule){.race = NO_RACE};
    }
    uint32_t index = self->first_parent;
    for (uint32_t end = self->end_parent; end - index > 1;) {
        uint32_t middle = index + (end - index) / 2;
        *(self->kept.at[middle].first_ticket <= ticket ? &index : &end) = middle;
    }
    const schedule *parent = &self->kept.at[index];
    schedule out = {.parent = index, .race = parent->first_race, .faults = parent->faults};
    for (ticket -= parent->first_ticket; out.race < parent->end_race; out.race++) {
        if (ticket < count_ways(&self->races.at[out.race])) {
            out.choice = (uint32_t)ticket;
            return out;
        }
        ticket -= count_ways(&self->races.at[out.race]);
    }
    out.race = NO_RACE;
    out.choice = parent->first_placing + (uint32_t)ticket;
    out.faults++;
    return out;
}

static void write_variant(exploration *self) {
    const scenario *world = &self->what->scenario;
    scenario *out = &self->variant;
    out->steps.count = 0;
    for (uint32_t i = 0, next = 0; i < world->steps.count; i++) {
        const race *each =
            next < self->races.count && self->races.at[next].first == i ? &self->races.at[next] : NULL;
        uint32_t way = each != NULL ? self->ways.at[next] : 0;
        if (each != NULL) {
            self->race_starts.at[next++] = out->steps.count;
        }
        if (way != 0) {
            self->planned.reordered_from = out->steps.count;
            write_race(out, world, each, way - 1);
            i += each->length - 1;
        } else {
            *ARRAY_ADD(out->steps) = world->steps.at[i];
        }
    }
    // The closing checks make every link perfect, so without this the last packets could meet no fault.
    if (out->steps.count == 0 || out->steps.at[out->steps.count - 1].kind != STEP_SETTLE) {
        *ARRAY_ADD(out->steps) = (step){.kind = STEP_SETTLE};
    }
}

static isolated_job prepare(exploration *self, const schedule *last) {
    self->planned = (departures){{self->kinds, self->kind_count, self->placings, last->faults}, 0};
    memset(self->ways.at, 0, self->races.count * sizeof *self->ways.at);
    for (const schedule *each = last; each->race != NO_RACE || each->faults > 0;
         each = &self->kept.at[each->parent]) {
        if (each->race != NO_RACE) {
            self->ways.at[each->race] = each->choice + 1;
        } else {
            self->placings[each->faults - 1] = each->choice;
        }
    }
    write_variant(self);
    isolated_job job = subject_job(self->invocation, self->what);
    job.world = &self->variant;
    job.options.departures = &self->planned;
    job.check_determinism = false;
    return job;
}

static uint32_t count_races_before(const exploration *self, uint32_t index) {
    uint32_t count = 0;
    while (count < self->races.count && self->race_starts.at[count] < index) {
        count++;
    }
    return count;
}

// It hands back races in place of steps, and puts which `settle` it was into the state.
static void run_ticket(void *user, uint64_t ticket, ticket_outcome *outcome) {
    exploration *self = user;
    schedule chosen = schedule_of_ticket(self, ticket);
    isolated_job job = prepare(self, &chosen);
    job.options.stats = &outcome->stats;
    job.check_determinism = self->first_parent == self->end_parent;
    unisolated_run(&job, &outcome->result);
    openings *found = &outcome->result.openings;
    if (found->state_at_rest != 0) {
        found->state_at_rest = mix(found->state_at_rest, self->variant.steps.count - found->rest.step) | 1;
    }
    found->from.step = chosen.race != NO_RACE ? chosen.race + 1 : count_races_before(self, found->from.step);
    found->rest.step = count_races_before(self, found->rest.step);
}

static bool is_new_state(exploration *self, uint64_t state, uint32_t faults) {
    uint64_t fewest = number_map_get(&self->states_seen, state); // faults, plus 1
    bool is_new = fewest == 0 || faults + 1 < fewest;
    if (is_new) {
        (void)number_map_put(&self->states_seen, state, faults + 1);
    }
    return is_new;
}

// Nothing follows a way of a race that made just the run that another did. A fault that made no difference
// still may, together with the next. And from a state at rest that has been seen, all that can follow is run
// already.
static void keep_if_open(exploration *self, schedule done, const run_result *result) {
    const openings *found = &result->openings;
    uint64_t course = mix(result->digest, pair_of(done.parent, done.race)) | 1;
    if (done.race != NO_RACE &&
        (result->digest == self->kept.at[done.parent].digest || !is_new_state(self, course, done.faults))) {
        return;
    }
    bool goes_on = found->state_at_rest == 0 || is_new_state(self, found->state_at_rest, done.faults);
    done.digest = result->digest;
    done.first_race = found->from.step;
    done.end_race = goes_on ? self->races.count : found->rest.step;
    done.first_placing = found->from.placing;
    done.end_placing = done.faults == self->options->faults ? done.first_placing
                       : goes_on                            ? found->placings
                                                            : found->rest.placing;
    bool is_open = done.first_race < done.end_race || done.first_placing < done.end_placing;
    self->is_cut_short |= is_open && self->kept.count == MOST_KEPT_SCHEDULES;
    if (is_open && self->kept.count < MOST_KEPT_SCHEDULES) {
        *ARRAY_ADD(self->kept) = done;
    }
}

// It is run again to write its departures down as ordinary steps.
static void report_schedule(exploration *self, const schedule *failed, const run_result *seen) {
    invocation *context = self->invocation;
    subject whole = {.kind = SUBJECT_SCENARIO};
    isolated_job job = prepare(self, failed);
    job.options.transcript = &whole.scenario;
    job.options.explicit_faults = true;
    job.check_determinism = seen->failure.oracle == ORACLE_DETERMINISM;
    run_result again;
    run_job(context, &job, &again);
    text printed = {0};
    whole.scenario.comment = "The schedule that failed, as `stashsim explore` wrote it.";
    scenario_print(&printed, &whole.scenario);
    const char *stem = subject_stem(context, self->what, oracle_name(seen->failure.oracle));
    whole.path = output_keep(&context->output, stem, ".whole.scn", text_string(&printed));
    whole.path = whole.path != NULL ? whole.path : self->what->path;
    finding found = shrink_finding(context, &whole, &whole.scenario, again.failure.failed ? &again : seen);
    save_finding(context, &found);
    if (found.report.scenario != NULL) {
        found.report.replay = found.report.replay_reproducer;
    }
    *RECORD_ADD(&context->record, context->record.failures) = found.report;
    context->record.failed = 1;
    text_free(&printed);
    subject_free(&whole);
}

static void run_tickets(exploration *self, uint64_t tickets) {
    invocation *context = self->invocation;
    pool *workers = pool_create(&(pool_options){.workers = context->workers,
                                                .tickets = tickets,
                                                .hang_ms = context->hang_ms,
                                                .run = run_ticket,
                                                .user = self});
    uint64_t counted = 0;
    schedule done = {0};
    run_result result = {0};
    while (!result.failure.failed && !pool_is_drained(workers) && !is_stopping()) {
        uint64_t ticket = 0;
        const ticket_outcome *outcome = pool_next(workers, &ticket);
        if (outcome != NULL && !is_stopping()) {
            counted++;
            context->record.runs++;
            context->record.digest += outcome->result.digest;
            add_stats(&context->stats, &outcome->stats);
            done = schedule_of_ticket(self, ticket);
            result = outcome->result;
            keep_if_open(self, done, &result);
        }
        if (elapsed_ms(context) >= self->options->time_ms) {
            pool_close(workers);
        }
        publish_unfinished_if_due(context);
    }
    pool_destroy(workers);
    update_totals(context);
    self->is_cut_short |= counted < tickets;
    self->has_failed = result.failure.failed;
    if (self->has_failed) {
        report_schedule(self, &done, &result);
    }
}

// Numbers all that follows the schedules which were last kept, and returns how many that is.
static uint64_t number_tickets(exploration *self) {
    uint64_t tickets = 0;
    self->first_parent = self->end_parent;
    self->end_parent = self->kept.count;
    for (uint32_t i = self->first_parent; i < self->end_parent; i++) {
        schedule *parent = &self->kept.at[i];
        parent->first_ticket = tickets;
        for (uint32_t k = parent->first_race; k < parent->end_race; k++) {
            tickets += count_ways(&self->races.at[k]);
        }
        tickets +=
            parent->end_placing > parent->first_placing ? parent->end_placing - parent->first_placing : 0;
    }
    return tickets;
}

// As `run` would, since a step that tests nothing does so in every schedule.
static void gather_warnings(invocation *context, const subject *what) {
    text warnings = {0};
    run_result result;
    isolated_job job = subject_job(context, what);
    job.options.warnings = &warnings;
    job.options.trap = job.check_determinism = false;
    run_job(context, &job, &result);
    add_new_lines(&context->record, &context->record.warnings, &warnings);
    text_free(&warnings);
}

void explore(invocation *self, const subject *what, const exploration_options *options) {
    exploration state = {
        .invocation = self, .what = what, .options = options, .races = find_races(&what->scenario)};
    scenario_copy(&state.variant, &what->scenario);
    ARRAY_RESERVE(state.ways, state.races.count + 1);
    ARRAY_RESERVE(state.race_starts, state.races.count + 1);
    choose_fault_kinds(&state);
    gather_warnings(self, what);
    start_clock(self);
    for (uint64_t tickets = 1; tickets > 0 && !state.has_failed && !state.is_cut_short;
         tickets = number_tickets(&state)) {
        run_tickets(&state, tickets);
    }
    for (uint32_t i = 0; i < state.races.count; i++) {
        state.is_cut_short |= state.races.at[i].is_cut_short;
    }
    self->record.exhausted = !state.is_cut_short && !state.has_failed;
    races_free(&state.races);
    number_map_free(&state.states_seen);
    scenario_free(&state.variant);
    FREE_ALL(state.kept.at, state.ways.at, state.race_starts.at);
}
