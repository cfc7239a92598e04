#include "sim/campaign/harm.h"

#include "sim/campaign/cause.h"
#include "sim/campaign/trigger.h"

// A client guesses at requests that the server refuses for lack of access, so here the server makes them.
static void move_requests_to_server(scenario *variant) {
    for (uint32_t i = 0; i < variant->steps.count; i++) {
        stashsim_command *request = &variant->steps.at[i].command;
        if (variant->steps.at[i].kind == STEP_COMMAND && verb_in(request)->speaker == BY_EITHER) {
            request->who = request->claims = 0;
        }
    }
}

static bool fails_an_oracle(invocation *self, const scenario *variant, run_result *result) {
    isolated_run(&(isolated_job){.run = self->run, .world = variant, .hang_ms = self->hang_ms}, result);
    return result->failure.failed && result->failure.oracle != ORACLE_EXPECTATION && !is_stopping();
}

failure find_root_failure(invocation *self, const scenario *shrunk, const failure *how, scenario *root) {
    run_result deeper;
    scenario_copy(root, shrunk);
    if (how->oracle == ORACLE_PREDICTION || (how->oracle == ORACLE_EVENTS && root->settings.prediction)) {
        root->settings.prediction = false;
        if (fails_an_oracle(self, root, &deeper)) {
            return deeper.failure;
        }
        move_requests_to_server(root);
        if (fails_an_oracle(self, root, &deeper)) {
            return deeper.failure;
        }
        scenario_copy(root, shrunk);
    }
    return *how;
}

static bool is_dupe(const failure *found, const failure *given) {
    (void)given;
    return harm_of(signature_of(found).text) == HARM_DUPE;
}

static bool is_worse(const failure *found, const failure *given) {
    signature_text name = signature_of(found);
    return family_of(name.text) == FAMILY_RULES && harm_of(name.text) > harm_of(signature_of(given).text);
}

static bool is_desync(const failure *found, const failure *given) {
    (void)given;
    return found->oracle == ORACLE_CONVERGENCE && family_of(signature_of(found).text) == FAMILY_DESYNC;
}

// A game's client that holds a stack too many may hold it beyond its last slot.
bool find_earlier_desync(scenario *world, const shrink_options *options, failure *how) {
    bool may_follow = is_desync(how, how) || strcmp(signature_of(how).text, "structure/bounds") == 0;
    return may_follow && find_failure_within(world, options, is_desync, how, true);
}

static bool shrink_lead(invocation *self, const shrink_options *options, const scenario *lead,
                        shrunk_failure *out) {
    if (shrink(lead, options, &out->scenario, &out->how) != SHRINK_FINISHED) {
        return false;
    }
    out->cause = cause_of_reproducer(self, &out->scenario, &out->how);
    return true;
}

// The change may have set off another bug, and this one would be lost.
static bool find_worse(invocation *self, const shrink_options *options, const shrunk_failure *shrunk,
                       failure_test *test, shrunk_failure *better) {
    scenario lead = {0};
    scenario_copy(&lead, &shrunk->scenario);
    better->how = shrunk->how;
    bool found = find_failure_beside(&lead, options, test, &better->how) &&
                 shrink_lead(self, options, &lead, better) && leads_to_cause(shrunk->cause, better->cause);
    scenario_free(&lead);
    return found;
}

bool find_better_reproducer(invocation *self, const shrink_options *options, const shrunk_failure *shrunk,
                            shrunk_failure *better) {
    scenario lead = {0};
    silence_children(true);
    better->how = find_root_failure(self, &shrunk->scenario, &shrunk->how, &lead);
    bool has_lead =
        !same_signature(&better->how, &shrunk->how) || find_earlier_desync(&lead, options, &better->how);
    silence_children(false);
    bool found = has_lead && shrink_lead(self, options, &lead, better);
    scenario_free(&lead);
    signature_text name = signature_of(&shrunk->how);
    if (found || family_of(name.text) != FAMILY_RULES || shrunk->how.oracle == ORACLE_CRASH ||
        harm_of(name.text) == HARM_DUPE) {
        return found;
    }
    return find_worse(self, options, shrunk, is_dupe, better) ||
           (harm_of(name.text) < HARM_SHOWN && find_worse(self, options, shrunk, is_worse, better));
}
