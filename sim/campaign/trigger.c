#include "sim/campaign/trigger.h"

#include "sim/campaign/cause.h"
#include "sim/campaign/harm.h"
#include "sim/engine/rows.h"
#include "sim/engine/tracer.h"

enum {
    // With one of these the bug lies in that, and any verb will do to bring it about.
    MAKES_VERBS_INCIDENTAL = DECISIVE | RUNTIME_STATE | INSTANCE_DATA | PRIVACY | DISTANCE,
    // So many bugs need just one of these that it doesn't identify any.
    COMMON = NETWORK_FAULT | LISTENER | PREDICTION | NEW_LAYOUT | PRIVACY
};

// Follows a run in a child, from memory that is shared with it.
typedef struct witness {
    tracer tracer;
    const scenario *world;
    bool was_refused, names_seen_stack, onto_itself, has_new_layout;
} witness;

static void see_step(tracer *self, runner *run, uint32_t index, const step *next) {
    (void)index;
    if (next->kind != STEP_COMMAND) {
        return;
    }
    stashsim_command resolved = next->command;
    resolved.holder = runner_resolve(run, resolved.who, resolved.holder);
    resolved.target = runner_resolve(run, resolved.who, resolved.target);
    const stashsim_command *command = &resolved;
    witness *seen = (witness *)self;
    if (command->who != STASHSIM_SERVER && (verb_in(command)->traits & PREDICTED)) {
        seen->names_seen_stack |=
            (next->stack.by_cell
                 ? runner_row_at(run, command->who, command->holder, next->stack.x, next->stack.y)
                 : find_row(runner_view(run, command->who, command->holder), command->stack)) != NULL;
    }
    bool stays =
        names_cell(command) && (command->target == STASHSIM_GROUND || command->target == command->holder);
    if (stays && next->stack.by_cell) {
        const stashsim_row *moved =
            runner_row_at(run, command->who, command->holder, next->stack.x, next->stack.y);
        seen->onto_itself |= moved != NULL && moved == runner_row_at(run, command->who, command->holder,
                                                                     command->x, command->y);
    }
}

static void see_handled(tracer *self, runner *run, const stashsim_command *command,
                        const stashsim_outcome *outcome, command_origin origin, uint32_t step_index) {
    (void)run, (void)command;
    witness *seen = (witness *)self;
    if (origin != ORIGIN_TIMER && step_index < seen->world->steps.count) {
        seen->was_refused = outcome->result != STASHSIM_SUCCESS && outcome->count == 0;
    }
}

static void see_failure(tracer *self, runner *run, const failure *how) {
    witness *seen = (witness *)self;
    uint16_t holder = how->unnamed != 0 ? how->unnamed : how->holder;
    if (holder != STASHSIM_GROUND && holder < runner_holder_count(run)) {
        const shape *declared = runner_declared_shape(run, holder);
        const stashsim_view *view = runner_view(run, STASHSIM_SERVER, holder);
        seen->has_new_layout =
            view->present &&
            (view->width != declared->width || view->height != declared->height ||
             view->single_cell != declared->single_cell || view->rotates != declared->rotates);
    }
}

static void watch_reproducer(invocation *self, const scenario *reproducer, trigger *out) {
    witness *seen = shared_alloc(sizeof *seen);
    *seen = (witness){.tracer = {.step = see_step, .handled = see_handled, .failed = see_failure},
                      .world = reproducer};
    run_result result;
    isolated_run(&(isolated_job){.run = self->run,
                                 .world = reproducer,
                                 .options.tracer = &seen->tracer,
                                 .hang_ms = short_hang_ms(self->hang_ms)},
                 &result);
    out->was_refused = seen->was_refused;
    out->outruns_its_stack &= !seen->names_seen_stack;
    out->ingredients |= (seen->onto_itself ? ONTO_ITSELF : 0U) | (seen->has_new_layout ? NEW_LAYOUT : 0U);
    shared_free(seen, sizeof *seen);
}

// A fault may be left in a reproducer only because it stands in for a wait, which the shrinker can't add.
static bool fails_without_faults(invocation *self, const scenario *reproducer, const failure *how) {
    scenario calm = {0};
    scenario_copy(&calm, reproducer);
    calm.steps.count = 0;
    for (uint32_t i = 0; i < reproducer->steps.count; i++) {
        step next = reproducer->steps.at[i];
        next.command.claims = 0;
        if ((ingredients_of_step(&next) & NETWORK_FAULT) == 0) {
            *ARRAY_ADD(calm.steps) = (step){.kind = STEP_SETTLE};
            *ARRAY_ADD(calm.steps) = next;
        } else if (next.kind == STEP_STALL) {
            *ARRAY_ADD(calm.steps) = (step){.kind = STEP_TICK, .ticks = next.ticks};
        }
    }
    run_result result;
    isolated_run(&(isolated_job){.run = self->run, .world = &calm, .hang_ms = self->hang_ms}, &result);
    scenario_free(&calm);
    return result.failure.failed && (result.failure.oracle == how->oracle || how->oracle == ORACLE_LIVENESS);
}

static const shape *shape_held_by(const scenario *world, const item_decl *item) {
    return &world->presets.at[item->holds - 1].shape;
}

// A container may be left in a reproducer only as a place, since the shrinker can't declare an inventory.
static bool fails_without_containers(invocation *self, const scenario *reproducer, const failure *how) {
    uint32_t real = count_real_holders(reproducer);
    if (reproducer->inventories.at[real - 1].starter) {
        return false; // no inventory may follow those
    }
    scenario flat = {0};
    scenario_copy(&flat, reproducer);
    inventory_decl plain = {.name = "container", .open_to_anyone = true};
    for (uint32_t i = 1; i < flat.items.count; i++) {
        plain.shape = flat.items.at[i].holds != 0 ? *shape_held_by(&flat, &flat.items.at[i]) : plain.shape;
        flat.items.at[i].holds = 0;
    }
    for (uint32_t i = real; i < flat.inventories.count; i++) {
        flat.inventories.at[i] = plain;
    }
    for (uint32_t i = 0; i < flat.steps.count; i++) {
        stashsim_command *add = &flat.steps.at[i].command;
        if (verb_takes(verb_in(add), ARG_NEW_NAME) && add->target != 0) {
            flat.inventories.at[add->target].shape = *shape_held_by(&flat, &reproducer->items.at[add->item]);
            add->target = 0;
        }
    }
    run_result result;
    isolated_run(&(isolated_job){.run = self->run, .world = &flat, .hang_ms = self->hang_ms}, &result);
    scenario_free(&flat);
    return result.failure.failed && same_signature(&result.failure, how);
}

static bool is_about_replication(const failure *how) {
    const uint32_t oracles = 1U << ORACLE_CONVERGENCE | 1U << ORACLE_PHANTOM | 1U << ORACLE_PRIVACY |
                             1U << ORACLE_PREDICTION | 1U << ORACLE_DELIVERY | 1U << ORACLE_LIVENESS |
                             1U << ORACLE_WASTE;
    return (oracles >> how->oracle & 1) != 0 && strncmp(how->check, "audit-", strlen("audit-")) != 0;
}

trigger find_trigger(invocation *self, const scenario *reproducer, const failure *how) {
    scenario root = {0};
    silence_children(true);
    failure cause = find_root_failure(self, reproducer, how, &root);
    trigger out = {
        .how = cause, .ingredients = ingredients_of_scenario(&root), .verbs = verbs_of_scenario(&root)};
    // What delays a request gives its stack the time to arrive.
    out.outruns_its_stack =
        (out.ingredients & (NETWORK_FAULT | FORGERY)) == 0 && root.settings.max_requests_per_tick == 0;
    // A packet in another's name is dropped, so unless the failure is about that request it is one more loss.
    if ((out.ingredients & FORGERY) &&
        (is_about_replication(&cause) || fails_without_faults(self, &root, &cause))) {
        out.ingredients = (out.ingredients & ~(uint32_t)FORGERY) | NETWORK_FAULT;
    }
    if ((out.ingredients & NETWORK_FAULT) && fails_without_faults(self, &root, &cause)) {
        out.ingredients &= ~(uint32_t)(NETWORK_FAULT | LATE_PACKET);
    }
    if ((out.ingredients & CONTAINER) && fails_without_containers(self, &root, &cause)) {
        out.ingredients &= ~(uint32_t)CONTAINER;
    }
    // To grouping, `open` only sets the scene. Where it is all that there is, it is a change of owner.
    for (uint32_t i = 0; i < root.steps.count && out.verbs == 0; i++) {
        out.verbs =
            verb_in(&root.steps.at[i].command)->kin != 0 ? kind_of_verb(root.steps.at[i].command.verb) : 0;
    }
    watch_reproducer(self, &root, &out);
    silence_children(false);
    scenario_free(&root);
    return out;
}

static bool is_check(const failure *how, oracle_id oracle, const char *check) {
    return how->oracle == oracle && strcmp(how->check, check) == 0;
}

// A client keeps what should have left it, whether that was destroyed or became private.
static bool is_leftover(const failure *how) {
    return is_check(how, ORACLE_CONVERGENCE, "extra") || is_check(how, ORACLE_PRIVACY, "not-withdrawn");
}

// Most checks are of a symptom that many mistakes share. These are of one mechanism, which a hook only
// reaches by another way.
static bool names_its_mechanism(const failure *how) {
    return how->oracle == ORACLE_RATE || is_check(how, ORACLE_ATOMICITY, "drop-budget") ||
           is_check(how, ORACLE_MODEL, "cooldown") || is_check(how, ORACLE_EVENTS, "order");
}

static bool is_of_rules(const failure *how) {
    return family_of(signature_of(how).text) == FAMILY_RULES;
}

// A failure may be only another way to the known bug if it needs all that the bug does, nothing decisive
// besides, and more than a verb points to it.
static bool is_another_way(const trigger *known, const trigger *found) {
    uint32_t extra = found->ingredients & ~known->ingredients;
    if ((known->ingredients & ~found->ingredients) != 0 || (extra & DECISIVE) != 0) {
        return false;
    }
    bool same_verbs = (known->verbs & found->verbs) != 0;
    // A gift, or a move onto itself, that goes wrong breaks one rule or another.
    if (!same_signature(&known->how, &found->how)) {
        uint32_t signs = GIFTS | ((extra & CONTAINER) != 0 ? 0U : ONTO_ITSELF);
        return is_of_rules(&known->how) && is_of_rules(&found->how) && same_verbs &&
               (known->ingredients & signs) != 0;
    }
    // The way leads through a scene, as when a hand spills what a player would have dropped.
    if ((extra & SCENES) == 0) {
        return false;
    }
    return names_its_mechanism(&known->how) || (known->ingredients & (PICKUP_LIMIT | HUGE_WEIGHT)) != 0 ||
           ((known->ingredients & (SWAP | RESTRICTION)) != 0 && same_verbs &&
            known->was_refused == found->was_refused);
}

bool is_same_bug(const trigger *known, const trigger *found) {
    // A bug that needs its guess to be shown first isn't one that strikes before the client has the stack.
    bool both_guess = known->how.oracle == ORACLE_PREDICTION && found->how.oracle == ORACLE_PREDICTION;
    if (both_guess && found->outruns_its_stack && !known->outruns_its_stack) {
        return false;
    }
    if (is_another_way(known, found)) {
        return true;
    }
    uint32_t needed = known->ingredients & ~(uint32_t)(SCENES | ONLY_FOR_GROUPS);
    uint32_t differing = (known->ingredients ^ found->ingredients) & (DECISIVE | CONTAINER);
    differing |= known->ingredients & ~found->ingredients & SCENES;
    // One hook is often needed only to set off another.
    if ((needed & ACTING_HOOKS) != 0 && (needed & ACTING_HOOKS & ~found->ingredients) == 0) {
        differing &= ~(uint32_t)ACTING_HOOKS;
    }
    bool same_check =
        same_signature(&known->how, &found->how) || (is_leftover(&known->how) && is_leftover(&found->how));
    if (same_check && names_its_mechanism(&known->how)) {
        differing &= ~(found->ingredients & ACTING_HOOKS);
    }
    if (differing != 0) {
        return false;
    }
    // A viewer who isn't kept up to date misses whatever happens next.
    if ((known->ingredients & WINDOW) && known->how.oracle == ORACLE_CONVERGENCE &&
        found->how.oracle == ORACLE_CONVERGENCE) {
        return true;
    }
    bool same_verbs = known->verbs == 0 ? found->verbs == 0 : (known->verbs & found->verbs) != 0;
    if (same_check && (needed & DECISIVE) != 0) {
        return known->how.oracle != ORACLE_PREDICTION || known->was_refused == found->was_refused;
    }
    if (same_check) {
        return (needed & ~found->ingredients & ~(uint32_t)(RESTRICTION | FOOTPRINT | NEW_LAYOUT)) == 0 &&
               (same_verbs || (needed & found->ingredients & NEW_LAYOUT) != 0 ||
                (needed & MAKES_VERBS_INCIDENTAL & ~(uint32_t)COMMON) != 0);
    }
    // One mistake may break one check or another, according to the numbers. That takes a closer likeness.
    if ((needed & DECISIVE & ~(uint32_t)COMMON) != 0) {
        return true;
    }
    bool is_specific = (needed & ~(uint32_t)COMMON) != 0;
    bool ended_alike = known->was_refused == found->was_refused || known->how.oracle == ORACLE_CRASH ||
                       found->how.oracle == ORACLE_CRASH;
    return (needed & ~found->ingredients) == 0 && ended_alike &&
           (is_specific ||
            (known->how.oracle == found->how.oracle && (needed & ~(uint32_t)NEW_LAYOUT) != 0)) &&
           (same_verbs || (needed & MAKES_VERBS_INCIDENTAL) != 0);
}

const char *cause_of_reproducer(invocation *self, const scenario *reproducer, const failure *how) {
    if (how->oracle == ORACLE_HANG || how->oracle == ORACLE_EXPECTATION) { // not worth waiting for again
        return name_cause(&self->record, how, 0, 0);
    }
    trigger found = find_trigger(self, reproducer, how);
    if (found.ingredients & FOOTPRINT) { // a large item may land on its own cells by any small move
        found.ingredients &= ~(uint32_t)ONTO_ITSELF;
    }
    const step *blamed =
        found.how.step < reproducer->steps.count ? &reproducer->steps.at[found.how.step] : NULL;
    if (blamed != NULL && blamed->kind == STEP_COMMAND && !(blamed->command.flags & STASHSIM_SWAP)) {
        found.ingredients &= ~(uint32_t)SWAP; // an earlier one only put the stacks in place
    }
    if (found.how.oracle == ORACLE_PREDICTION && found.outruns_its_stack) {
        found.ingredients |= EARLY_REQUEST;
    }
    return name_cause(&self->record, &found.how, found.verbs,
                      found.ingredients | (found.was_refused ? REFUSAL : 0U));
}

bool needs_no_more(const trigger *known, const trigger *found) {
    return (found->ingredients & ~known->ingredients) == 0 && (found->verbs & ~known->verbs) == 0 &&
           same_signature(&known->how, &found->how) && is_same_bug(known, found);
}
