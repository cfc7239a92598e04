#include "sim/campaign/examination/examination.h"

#include <time.h>

#include "sim/language/language.h"
#include "sim/os/system.h"
#include "sim/targets/library/install.h"
#include "sim/targets/library/served.h"

enum {
    SEEDS = 40,
    TICKS_PER_SEED = 600
};

static const char plain_world[] = "stashsim 1\n"
                                  "item gem\n"
                                  "player ann\n"
                                  "player ben\n"
                                  "inventory bag slots=4 owner=ann\n"
                                  "inventory chest slots=4 access=anyone\n";

// The plain run: the server adds a unit, its owner sees it, and asks to have it taken away.
typedef struct script {
    step_source source;
    flaw *first;
    const request_counts *counts;
    stashsim_command request; // verb 0 if the target has none that will do
    uint32_t position, holders;
} script;

static const stashsim_target *examined(void) {
    return installed_target()->game->target;
}

static bool has_own_process(void) {
    return installed_target()->start_afresh != NULL;
}

static runner *runner_on(const examiner *self, const stashsim_target *library) {
    target_table table = serve_target(library);
    table.game = installed_target()->game;
    return runner_create_judging_like(&table, self->triage.invocation->run);
}

static bool is_request(uint32_t verb) {
    return target_takes_from(installed_target(), verb, true);
}

// Whether no rule of the world stands between the player and the inventory.
static bool is_free_to(const scenario *world, uint16_t player, uint16_t holder) {
    const inventory_decl *each = &world->inventories.at[holder];
    bool may_need_opening = examined()->version >= 2 && is_request(STASHSIM_OPEN);
    const player_decl *asker = &world->players.at[player];
    bool is_in_reach =
        each->carrier != 0 ? each->carrier == player : each->x == asker->x && each->y == asker->y;
    return is_in_reach && each->shape.traits == 0 && each->returns == 0 &&
           (each->owner != 0 ? each->owner == player : each->open_to_anyone && !may_need_opening);
}

// Its `who` is 0 if the world won't do.
static stashsim_command choose_request(const scenario *world) {
    stashsim_command request = {0};
    for (uint32_t item = world->items.count - 1; item >= 1; item--) {
        const item_decl *each = &world->items.at[item];
        request.item = each->bound || each->no_drop || each->width * each->height > 1 ? request.item : item;
    }
    for (uint16_t holder = 1; holder < world->inventories.count && request.item != 0 && request.who == 0;
         holder++) {
        uint16_t owner = world->inventories.at[holder].owner;
        const player_decl *player = &world->players.at[owner];
        request.who = player->offline || player->host || !is_free_to(world, owner, holder) ? 0 : owner;
        request.holder = holder;
    }
    for (uint16_t holder = 1; holder < world->inventories.count && is_request(STASHSIM_TRANSFER); holder++) {
        if (holder != request.holder && is_free_to(world, request.who, holder)) {
            request.verb = STASHSIM_TRANSFER;
            request.target = holder;
            return request;
        }
    }
    request.verb = is_request(STASHSIM_REMOVE) ? STASHSIM_REMOVE
                   : is_request(STASHSIM_DROP) ? STASHSIM_DROP
                                               : 0;
    return request;
}

// As opposed to a refusal by some rule of the game's own.
static bool may_be_misread(stashsim_result result) {
    return result == STASHSIM_SUCCESS || result == STASHSIM_INVALID_ITEM ||
           result == STASHSIM_INVALID_COUNT || result == STASHSIM_OUT_OF_BOUNDS;
}

static bool next_plain_step(step_source *source, runner *run, step *out) {
    script *self = (script *)source;
    uint32_t rows = runner_view(run, STASHSIM_SERVER, self->request.holder)->row_count;
    const stashsim_view *seen = runner_view(run, self->request.who, self->request.holder);
    const char *result = result_name(self->counts->last_submitted);
    uint32_t position = self->position++;
    *out = (step){.kind = STEP_SETTLE}; // first of all, so that logins finish
    if (position == 1 && self->request.who == 0) {
        return false;
    }
    if (position == 1) {
        *out = (step){.command = {.verb = STASHSIM_ADD,
                                  .holder = self->request.holder,
                                  .item = self->request.item,
                                  .count = 1}};
    } else if (position == 2 && rows == 0) {
        note_flaw(self->first, "rows",
                  "an add of one unit to an empty inventory gave %s, and the server shows no row. Items are "
                  "numbered from 1",
                  result);
    } else if (position == 3 && self->request.verb != 0 && seen->row_count > 0) {
        *out = (step){.command = self->request};
        out->command.item = 0;
        out->command.stack = seen->rows[0].id;
    } else if (position == 3) {
        return false;
    } else if (position == 4 && self->counts->sent == 0) {
        note_flaw(
            self->first, "results",
            "`submit` returned %s for a player's `%s`. Hand it to their client, and return STASHSIM_SENT",
            result, verb_name(self->request.verb));
    } else if (position == 5 && rows > 0 && may_be_misread(self->counts->last_reported)) {
        note_flaw(self->first, "ids",
                  "a player's `%s` of their own stack left it where it was. `stack` is the id of a row, as "
                  "`observe` gave it, or a slot's index plus 1, and a `count` of 0 is the whole stack",
                  verb_name(self->request.verb));
    }
    return position < 5 && self->first->topic[0] == '\0';
}

static void check_reports(flaw *first, request_counts counts) {
    uint32_t reports = examined()->reports;
    if ((reports & STASHSIM_REPORTS_HANDLED) && counts.handled != counts.sent) {
        note_flaw(first, "reports",
                  "`reports` has STASHSIM_REPORTS_HANDLED, but for %u requests on a perfect link `handled` "
                  "was called %u times with a player as `who`",
                  counts.sent, counts.handled);
    } else if ((reports & STASHSIM_REPORTS_ANSWERS) && counts.answered != counts.sent) {
        note_flaw(first, "reports",
                  "`reports` has STASHSIM_REPORTS_ANSWERS, but for %u requests on a perfect link `answered` "
                  "was called %u times",
                  counts.sent, counts.answered);
    }
}

static void explain(flaw *first, request_counts counts, const failure *found) {
    if (found->oracle == ORACLE_CONVERGENCE && strcmp(found->check, "never-settles") == 0) {
        note_flaw(first, "idle", "a perfect link never falls quiet. Either `idle` stays false, or %s",
                  examined()->transport == STASHSIM_STREAM
                      ? "messages are sent while nothing changes"
                      : "acks and keep-alives are sent with a `payload_size` above 0");
    }
    bool unreported = strcmp(found->check, "lost") == 0 || strcmp(found->check, "unanswered") == 0 ||
                      strcmp(found->check, "unasked-answer") == 0;
    if (unreported) {
        check_reports(first, counts);
    }
}

static void report_plain_failure(examiner *self, const scenario *whole, const run_result *result) {
    invocation *context = self->triage.invocation;
    const failure *how = &result->failure;
    subject what = {.kind = SUBJECT_SCENARIO, .path = "plain"};
    finding found = shrink_finding(context, &what, whole, result);
    if (known_identify(&self->triage.known, context, &(failure_lot){0}, &found) != NOT_KNOWN) {
        discard_finding(context, &found);
        return;
    }
    save_finding(context, &found);
    found.report.whole_run = NULL;
    found.report.replay = found.report.replay_reproducer;
    *RECORD_ADD(&context->record, context->record.failures) = found.report;
    if (is_death(how)) {
        note_flaw(&self->first, oracle_name(how->oracle), "%s", how->message);
    }
    note_flaw(&self->first, "plain run", "one add and one request on a perfect link fail as %s/%s: %s",
              oracle_name(how->oracle), how->check, how->message);
}

// Seeds mostly save first, so they seldom show a restart that keeps what was in memory.
static bool next_unsaved_step(step_source *source, runner *run, step *out) {
    (void)run;
    script *self = (script *)source;
    uint16_t holder = (uint16_t)++self->position;
    stashsim_command add = {.verb = STASHSIM_ADD, .holder = holder, .item = self->request.item, .count = 1};
    *out = (step){.command = holder < self->holders ? add : (stashsim_command){.verb = STASHSIM_RESTART}};
    return holder <= self->holders && add.item != 0;
}

static void examine_plain_run(examiner *self) {
    scenario world = {0};
    scenario whole = {0};
    if (self->world != NULL) {
        scenario_copy(&world, self->world);
        world.steps.count = 0;
    } else {
        text unwanted = {0};
        (void)scenario_parse(&world, "", plain_world, strlen(plain_world), &unwanted);
    }
    script steps = {{next_plain_step},      &self->first, &self->counts, choose_request(&world), 0,
                    world.inventories.count};
    isolated_job job = {.run = runner_on(self, check_calls_to(examined(), &self->first, &self->counts, true)),
                        .world = &world,
                        .more = &steps.source,
                        .options = {.every_tick = true, .transcript = &whole},
                        .hang_ms = self->triage.invocation->hang_ms};
    run_result result;
    isolated_run(&job, &result);
    self->triage.invocation->record.runs++;
    if (result.failure.failed && !is_stopping()) {
        explain(&self->first, self->counts, &result.failure);
        if (self->first.topic[0] == '\0') {
            report_plain_failure(self, &whole, &result);
        }
    } else if (self->first.topic[0] == '\0' &&
               target_takes_from(installed_target(), STASHSIM_RESTART, false)) {
        steps.source.next = next_unsaved_step;
        steps.position = 0;
        job.options.transcript = NULL;
        isolated_run(&job, &result); // what the oracles find here is left to `fuzz`
    }
    runner_destroy(job.run);
    scenario_free(&world);
    scenario_free(&whole);
}

// From the seed in hand on. What the oracles find here is a bug of the game's, and left to `fuzz`.
static uint64_t run_seeds(examiner *self, const stashsim_target *target, bool every_tick) {
    runner *run = runner_on(self, target);
    generator *maker = self->triage.invocation->generator;
    run_options options = {
        .every_tick = every_tick, .until_tick = TICKS_PER_SEED, .position = isolation_position()};
    uint64_t digest = 0;
    for (; self->seed <= SEEDS && !is_stopping(); self->seed++) {
        run_result result = {0};
        if ((self->excused >> self->seed & 1) == 0) {
            const scenario *world = generator_start_seed(maker, self->seed);
            runner_run(run, world, generator_steps(maker), &options, &result);
        }
        if (is_death(&result.failure) && has_own_process() &&
            strcmp(result.failure.check, "interface") != 0) {
            self->death = result.failure;
            break;
        }
        if (is_death(&result.failure)) { // it misused the host, and lived
            note_flaw(&self->first, "interface", "%s", result.failure.message);
        }
        digest += result.digest;
    }
    runner_destroy(run);
    return digest;
}

// Starts `work` again after each death that is a known bug.
static void run_in_children(examiner *self, void (*work)(void *self)) {
    invocation *context = self->triage.invocation;
    const failure *death = &self->death;
    while (self->first.topic[0] == '\0' && !is_stopping()) {
        self->death.failed = false;
        (void)isolate(work, self, context->hang_ms, &self->death);
        if (!death->failed || self->first.topic[0] != '\0' || is_stopping()) {
            return;
        }
        ticket_outcome outcome = {.result.failure = *death};
        context->record.runs++;
        if (triage_seed(&self->triage, self->seed, &outcome) == TRIAGE_KNOWN) {
            self->excused |= (uint64_t)1 << self->seed;
        } else {
            note_flaw(&self->first, oracle_name(death->oracle), "%s", death->message);
        }
    }
}

static void run_randomly(void *user) {
    examiner *self = user;
    (void)run_seeds(self, check_calls_to(examined(), &self->first, &self->counts, false), true);
}

static void examine_random_runs(examiner *self) {
    self->seed = 1;
    run_in_children(self, run_randomly);
}

static void run_twice(void *user) {
    examiner *self = user;
    fill_new_memory_with(self->filling);
    if (has_own_process()) {
        installed_target()->start_afresh();
    }
    for (size_t i = 0; i < COUNT_OF(self->digests) && !self->death.failed; i++) {
        self->seed = 1;
        self->digests[i] = run_seeds(self, examined(), false);
    }
}

static void examine_determinism(examiner *self) {
    uint64_t excused, digests[2];
    do { // until both processes have left out the same seeds
        time_t began = time(NULL);
        self->filling = 0x55;
        run_in_children(self, run_twice);
        excused = self->excused;
        memcpy(digests, self->digests, sizeof digests);
        while (time(NULL) == began) { // for whatever is seeded by the time of day
            sleep_us(20000);
        }
        self->filling = 0xAA;
        run_in_children(self, run_twice);
    } while (excused != self->excused);
    if (digests[0] != self->digests[0]) {
        note_flaw(&self->first, "determinism",
                  "two processes gave the same steps other rows, results or packets. Look for a clock, "
                  "random numbers, threads, the order of a hash table (as in Lua's `pairs`), and "
                  "uninitialised bytes such as a struct's padding");
    } else if (digests[0] != digests[1]) {
        note_flaw(&self->first, "runs",
                  "a second run of the same steps in one process gave other rows, results or packets. Look "
                  "for a global or static that outlives `destroy`, such as a counter of ids, and for an "
                  "order that depends on addresses");
    }
}

const examination examinations[EXAMINATION_COUNT] = {
    {"one add and one request: the stacks shown, their ids, and the results", examine_plain_run},
    {"random runs with faults: server and clients share nothing, and do no work while they claim to have "
     "none",
     examine_random_runs},
    {"the same runs again, in one process and in two", examine_determinism}};
