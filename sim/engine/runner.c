// One run from start to end: creates the target, feeds it the steps and hands back the result.
#include <stdio.h>

#include "sim/engine/state.h"

runner *runner_create(const target_table *target, const oracle_def *const *oracles) {
    runner *run = must_calloc(1, sizeof *run);
    run->facts.target = *target;
    run->facts.engine = run;
    oracle_set_init(&run->oracles, oracles, target);
    host_init(run);
    return run;
}

runner *runner_create_like(const runner *other) {
    return runner_create_judging_like(&other->facts.target, other);
}

runner *runner_create_judging_like(const target_table *target, const runner *other) {
    runner *run = runner_create(target, other->oracles.oracles);
    ARRAY_ASSIGN(run->skips, other->skips.at, other->skips.count);
    return run;
}

void runner_skip(runner *run, oracle_id oracle, const char *check) {
    skipped_check *added = ARRAY_ADD(run->skips);
    added->oracle = oracle;
    (void)snprintf(added->check, sizeof added->check, "%s", check);
}

bool is_skipped(const runner *run, oracle_id oracle, const char *check) {
    for (uint32_t i = 0; i < run->skips.count; i++) {
        const skipped_check *each = &run->skips.at[i];
        if (each->oracle == oracle && (each->check[0] == '\0' || strcmp(each->check, check) == 0)) {
            return true;
        }
    }
    return false;
}

const target_table *runner_target(const runner *run) {
    return &run->facts.target;
}

void runner_destroy(runner *run) {
    if (run == NULL) {
        return;
    }
    judge_free(run);
    links_free(&run->links);
    for (uint32_t i = 0; i < run->clocks.capacity; i++) {
        free(run->clocks.at[i].backlog.at);
    }
    number_map_free(&run->makers.maker_of);
    number_map_free(&run->makers.thing_of);
    number_map_free(&run->makers.made_count);
    number_map_free(&run->changed_view_set);
    declared_world_free(&run->declared);
    FREE_ALL(run->slots, run->slot_rows.at, run->part.rows.at, run->fault_points.at, run->suspects.at,
             run->coming.at, run->due.at);
    FREE_ALL(run->skips.at, run->clocks.at, run->receivers.at, run->origins.at, run->hooks.at,
             run->changed_views.at, run->trail.at, run->confirmed_view.rows.at, run);
}

uint32_t runner_skipped_oracles(const runner *run) {
    return run->oracles.skipped;
}

static void survey_steps(runner *run, const scenario *world, const step_source *more) {
    run->next_uid = 1;
    run->host.may_arm_hooks = more != NULL;
    run->makers.tracked = run->options.transcript != NULL;
    for (uint32_t i = 0; i < world->steps.count; i++) {
        const step *next = &world->steps.at[i];
        uint32_t highest = next->uid > next->stack.made_by ? next->uid : next->stack.made_by;
        run->next_uid = highest >= run->next_uid ? highest + 1 : run->next_uid;
        run->makers.tracked |= next->stack.made_by != 0;
        run->host.may_arm_hooks |= next->kind == STEP_HOOK;
    }
}

static void reset(runner *run, const scenario *world, const step_source *more, const run_options *options) {
    run->options = options != NULL ? *options : (run_options){0};
    run->stats = run->options.stats != NULL ? run->options.stats : &run->unwanted_stats;
    run->host.scenario = world;
    if (run->facts.target.library != NULL) {
        declared_world_fill(&run->declared, world);
        run->declared.world.seed = world->settings.seed + run->options.seed_offset;
        run->host.world = &run->declared.world;
    }
    run->host.armed = run->fault_points.count = run->requests_made = run->break_at_request = 0;
    run->has_changed_late = run->has_closed_streams = run->host.has_chances = false;
    run->host.is_traced = run->options.tracer != NULL;
    suspects_clear(run);
    run->step = (cause){0};
    run->openings = (openings){0};
    run->results_so_far = 0;
    run->waiting = run->futile_steps = 0;
    run->stopped = run->passing_time = run->counts = run->in_submit = false;
    memset(run->warned_verbs, 0, sizeof run->warned_verbs);
    run->origins.count = run->hooks.count = run->changed_views.count = run->trail.count = 0;
    run->last_request.tick = STASHSIM_NEVER;
    number_map_clear(&run->makers.maker_of);
    number_map_clear(&run->makers.thing_of);
    number_map_clear(&run->makers.made_count);
    number_map_clear(&run->changed_view_set);
    memset(stash_probe_hits, 0, sizeof stash_probe_hits);
    survey_steps(run, world, more);
    judge_reset(run, world);
    links_reset(&run->links, world->players.count - 1, world->settings.tick_rate,
                world->settings.seed + run->options.seed_offset);
    clock_reset(run);
    transcript_begin(run);
}

static void start(runner *run) {
    run_facts *facts = &run->facts;
    facts->instance = facts->target.create(&facts->target, &run->host);
    if (facts->instance == NULL) {
        report_failure(facts, ORACLE_CRASH, "create", NOBODY, "the target could not create this world");
        return;
    }
    if (run->options.warnings != NULL) {
        warn_of_unhonoured_rules(&facts->target, facts->world, run->options.warnings);
    }
    judge_start(run);
    for (uint16_t holder = 0; holder < facts->holder_count; holder++) {
        trace_view_changed(run, STASHSIM_SERVER, holder);
    }
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        if (!target_has_verb(facts, STASHSIM_CONNECT)) {
            clock_wake_client(run, player);
        } else if (!facts->world->players.at[player].offline) {
            connect_player(run, player);
        }
    }
    end_closed_streams(run);
    trace_changes(run);
    run->counts = true;
}

static void finish(runner *run, run_result *result) {
    run_facts *facts = &run->facts;
    tracer *watcher = run->options.tracer;
    warn_of_untold_steps(run);
    if (facts->instance != NULL) {
        trace_changes(run);
        if (has_failed(facts) && watcher != NULL && watcher->failed != NULL) {
            watcher->failed(watcher, run, &facts->failure);
        }
    }
    *result = (run_result){facts->failure, mix_well(mix(run->digest, facts->now)), facts->now, run->openings,
                           run->stopped};
    *ARRAY_ADD(run->trail) = (digest_mark){facts->now, result->digest};
    run->stats->ticks += facts->now;
    run->stats->probed_runs += target_has(facts, HAS_PROBES) ? 1U : 0U;
    for (uint32_t probe = 0; probe < PROBE_COUNT + game_probes().count; probe++) {
        run->stats->probes[probe] += probe < STASH_PROBE_COUNT ? stash_probe_hits[probe] : run->probes[probe];
    }
    run->stopped = true; // so that what the target says while it is destroyed is ignored
    if (facts->instance != NULL) {
        facts->target.destroy(facts->instance);
        result->failure = facts->failure; // an audit finds leaks only now
    }
    facts->instance = NULL;
}

static void note_position(runner *run) {
    volatile run_position *position = run->options.position;
    run->reports_in_beat = 0;
    if (position != NULL) {
        position->tick = run->facts.now;
        position->step = run->step.index;
        position->line = run->step.line;
        position->beats++;
    }
}

void runner_run(runner *run, const scenario *world, step_source *more, const run_options *options,
                run_result *result) {
    runner_in_progress = run;
    reset(run, world, more, options);
    note_position(run);
    start(run);
    uint32_t index = 0;
    for (step chosen; !is_over(run); index++) {
        const step *next = index < world->steps.count ? &world->steps.at[index] : &chosen;
        if (next == &chosen && (more == NULL || !more->next(more, run, &chosen))) {
            break;
        }
        run->step = (cause){index, next->line, next->uid != 0 ? next->uid : run->next_uid++};
        note_position(run);
        if (run->options.departures != NULL) {
            departures_before_step(run);
        }
        run_step(run, next);
        if (run->options.departures != NULL) {
            departures_after_step(run, next);
        }
    }
    if (!is_over(run) && !run->options.skips_closing) {
        run->step = (cause){.index = index};
        note_position(run);
        close_run(run);
    }
    finish(run, result);
    runner_in_progress = NULL;
}

const stashsim_view *runner_view(runner *run, uint16_t endpoint, uint16_t holder) {
    return shown_view(&run->facts, endpoint, holder);
}

const stashsim_row *runner_row_at(runner *run, uint16_t endpoint, uint16_t holder, int32_t x, int32_t y) {
    return row_at_cell(&run->facts, holder, runner_view(run, endpoint, holder), x, y);
}

uint16_t runner_holder_count(const runner *run) {
    return run->facts.holder_count;
}

uint16_t runner_parent(const runner *run, uint16_t holder) {
    return holder < run->facts.holder_count ? run->facts.holders.at[holder].parent : STASHSIM_NOWHERE;
}

uint16_t runner_holder_in(const runner *run, const stashsim_row *row) {
    return holder_in(&run->facts, row);
}

uint16_t runner_resolve(const runner *run, uint16_t endpoint, uint16_t holder) {
    return resolve_holder(&run->facts, endpoint, holder);
}

const stashsim_player_view *runner_player(const runner *run, uint16_t player) {
    return &run->facts.players.at[player].view;
}

bool runner_is_connected(const runner *run, uint16_t player) {
    return player >= 1 && player <= run->facts.player_count && is_connected(&run->facts, player);
}

bool runner_sees_late_changes(const runner *run) {
    return run->has_changed_late;
}

uint64_t runner_now(const runner *run) {
    return run->facts.now;
}
