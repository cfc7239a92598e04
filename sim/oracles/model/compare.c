// Compares a holder in the model with what an endpoint has.
#include <inttypes.h>

#include "sim/engine/rows.h"
#include "sim/language/language.h"
#include "sim/oracles/model/difference.h"
#include "sim/oracles/model/holder.h"
#include "sim/oracles/model/verbs.h"

typedef struct comparison {
    model *self;
    uint16_t number;
    model_holder *holder;
    const stashsim_view *view;
    const id_set *ids;          // NULL for all
    const model_source *source; // NULL for what a client shows
    model_difference *difference;
} comparison;

#define BUT_FOUND ", but found "

// Starts a message that goes on with what the rules give. `stack` may be NULL.
static text *rules_give(const comparison *at, const model_stack *stack) {
    text *out = model_about_holder(at->self, at->number);
    if (stack != NULL) {
        text_put(out, "for ");
        print_name(out, item_of(at->self, stack)->name);
        text_printf(out, " with id %" PRIu32 " ", stack->id);
    }
    text_put(out, "the rules give ");
    return out;
}

static bool differs(const comparison *at, const char *check) {
    return model_differs(at->self, check, at->number, "", at->difference);
}

static bool compare_trait(const comparison *at, const model_stack *stack, trait_kind kind,
                          trait_value expected, trait_value found) {
    if (expected.set == found.set &&
        (!found.set || (expected.value == found.value && expected.server_only == found.server_only &&
                        expected.transient == found.transient))) {
        return true;
    }
    text *out = rules_give(at, stack);
    model_print_trait(at->self, out, kind, expected);
    text_put(out, BUT_FOUND);
    model_print_trait(at->self, out, kind, found);
    return differs(at, "traits");
}

static bool traits_are_verified(const model_stack *stack, const stashsim_row *row) {
    return stack->verified.data == row->data && stack->verified.secret == row->secret &&
           memcmp(&stack->verified.traits, &stack->traits, sizeof stack->traits) == 0;
}

static bool compare_stack_details(const comparison *at, model_stack *stack, const stashsim_row *row) {
    cooldown_list cooldowns;
    cooldowns.count = 0;
    if (at->holder->cooling.count > 0 && item_of(at->self, stack)->cooldown_ticks != 0) {
        model_read_cooldowns(at->self, at->holder, stack->id, &cooldowns);
    }
    if (cooldowns.count == 0 && row->cooling == 0 && traits_are_verified(stack, row)) {
        return true;
    }
    stack_details found;
    at->source->target->stack_details(at->source->self, at->source->endpoint, at->number, row->id, &found);
    for (trait_kind kind = TRAIT_WEIGHT; kind < TRAIT_KIND_COUNT; kind++) {
        if ((found.traits[kind].set || (stack->traits.set >> kind & 1) != 0) &&
            !compare_trait(at, stack, kind, model_get_trait(stack, kind), found.traits[kind])) {
            return false;
        }
    }
    stack->verified = (verified_traits){stack->traits, row->data, row->secret};
    if (cooldowns.count == found.cooling_count &&
        memcmp(cooldowns.left, found.cooling, cooldowns.count * sizeof *found.cooling) == 0) {
        return true;
    }
    text *out = rules_give(at, stack);
    model_print_cooldowns(out, cooldowns.left, cooldowns.count);
    text_put(out, BUT_FOUND);
    model_print_cooldowns(out, found.cooling, found.cooling_count);
    return differs(at, "cooldown");
}

// NULL if they agree.
static const char *row_check(const comparison *at, const model_stack *stack, const stashsim_row *row) {
    if (stack->id != row->id || stack->item != row->item || stack->count != row->count ||
        stack->x != row->x || stack->y != row->y || stack->rotated != (row->rotated != 0)) {
        return "stacks";
    }
    if (stack->key != row->key) {
        return "key";
    }
    if (stack->flags != row->flags) {
        return "flags";
    }
    if (model_unit_weight(at->self, stack) != row->weight && !stack->weighed_by_game) {
        return "weight";
    }
    bool is_known = at->source != NULL && item_of(at->self, stack)->runtime_type == 0; // a game's isn't
    return is_known && stack->state != row->state ? "state" : NULL;
}

// Either may be NULL. Of two with different ids, the lower one is what the other side lacks.
static bool rows_differ(const comparison *at, const char *check, const model_stack *stack,
                        const stashsim_row *row) {
    stashsim_row expected = {0};
    if (stack != NULL) {
        expected = (stashsim_row){.key = stack->key,
                                  .id = stack->id,
                                  .item = stack->item,
                                  .count = stack->count,
                                  .x = stack->x,
                                  .y = stack->y,
                                  .flags = stack->flags,
                                  .state = at->source == NULL && row != NULL ? row->state : stack->state,
                                  .weight = model_unit_weight(at->self, stack),
                                  .rotated = stack->rotated};
    }
    bool unrelated = stack != NULL && row != NULL && stack->id != row->id && stack->key != row->key;
    text *out = rules_give(at, NULL);
    model_print_row(at->self, out, stack == NULL || (unrelated && row->id < stack->id) ? NULL : &expected);
    text_put(out, BUT_FOUND);
    model_print_row(at->self, out, unrelated && stack->id < row->id ? NULL : row);
    return differs(at, check);
}

static bool compare_shown_traits(const comparison *at, const model_stack *stack, const stashsim_row *row) {
    if (stack->adopted_data == row->data) {
        return true;
    }
    text_put(rules_give(at, stack), "the instance traits that it was confirmed with" BUT_FOUND "others");
    return differs(at, "traits");
}

static bool compare_rows(const comparison *at) {
    uint32_t expected = at->holder->stacks.count;
    uint32_t found = at->view->row_count;
    for (uint32_t i = 0; i < expected || i < found; i++) {
        const model_stack *stack = i < expected ? &at->holder->stacks.at[i] : NULL;
        const stashsim_row *row = i < found ? &at->view->rows[i] : NULL;
        const char *check = stack != NULL && row != NULL ? row_check(at, stack, row) : "stacks";
        if (check != NULL) {
            return rows_differ(at, check, stack, row);
        }
    }
    return true;
}

static bool compare_row_details(const comparison *at) {
    for (uint32_t i = 0; i < at->view->row_count; i++) {
        model_stack *stack = &at->holder->stacks.at[i];
        const stashsim_row *row = &at->view->rows[i];
        if (at->source != NULL && at->holder->cooling.count == 0 && row->cooling == 0 &&
            traits_are_verified(stack, row)) {
            continue; // as nearly all are
        }
        if (!(at->source != NULL ? compare_stack_details(at, stack, row)
                                 : compare_shown_traits(at, stack, row))) {
            return false;
        }
    }
    return true;
}

// If one of a few differs, the walk through all says how.
static bool compare_stacks(const comparison *at) {
    bool agree = at->ids != NULL && at->holder->stacks.count == at->view->row_count;
    for (uint32_t i = 0; agree && i < at->ids->count; i++) {
        model_stack *stack = model_find_stack(at->holder, at->ids->at[i]);
        const stashsim_row *row = find_row(at->view, at->ids->at[i]);
        agree = stack != NULL && row != NULL
                    ? row_check(at, stack, row) == NULL && compare_stack_details(at, stack, row)
                    : stack == NULL && row == NULL;
    }
    return agree || (compare_rows(at) && compare_row_details(at));
}

static void print_layout(text *out, model_layout layout) {
    text_printf(out, "%" PRId32 "x%" PRId32 "%s%s", layout.width, layout.height,
                layout.single_cell ? " single cells" : "", layout.rotates ? " with rotation" : "");
}

static bool compare_layout(const comparison *at) {
    model_layout expected = at->holder->layout;
    model_layout found = {at->view->width, at->view->height, at->view->single_cell, at->view->rotates};
    if (expected.width == found.width && expected.height == found.height &&
        expected.single_cell == found.single_cell && expected.rotates == found.rotates) {
        return true;
    }
    text *out = rules_give(at, NULL);
    print_layout(out, expected);
    text_put(out, BUT_FOUND);
    print_layout(out, found);
    return differs(at, "layout");
}

static bool compare_owner(const comparison *at) {
    bool opened = at->view->opened != 0;
    if (at->holder->owner == at->view->owner && (at->source == NULL || at->holder->opened == opened)) {
        return true;
    }
    text *out = rules_give(at, NULL);
    text_put(out, "owner ");
    model_print_player(at->self, out, at->holder->owner);
    text_put(out, at->holder->opened ? " by open" BUT_FOUND : BUT_FOUND);
    model_print_player(at->self, out, at->view->owner);
    text_put(out, opened ? " by open" : "");
    return differs(at, "owner");
}

static bool compare_rate_and_slots(const comparison *at, const holder_details *found) {
    const holder_details *expected = &at->holder->settings;
    if (expected->rate != found->rate && !is_container(at->holder)) { // whose rate shows in its cooldowns
        text *out = rules_give(at, NULL);
        text_put(out, "rate ");
        print_thousandths(out, expected->rate);
        text_put(out, BUT_FOUND);
        print_thousandths(out, found->rate);
        return differs(at, "rate");
    }
    if (expected->disabled_count != found->disabled_count ||
        memcmp(expected->disabled, found->disabled, found->disabled_count * sizeof *found->disabled) != 0) {
        text *out = rules_give(at, NULL);
        model_print_disabled(out, expected);
        text_put(out, BUT_FOUND);
        model_print_disabled(out, found);
        return differs(at, "disabled");
    }
    return true;
}

static bool compare_settings(const comparison *at) {
    model_holder *holder = at->holder;
    if (holder->settings_verified && holder->verified_data == at->view->data &&
        holder->verified_secret == at->view->secret) {
        return true;
    }
    holder_details found = {0};
    at->source->target->holder_details(at->source->self, at->source->endpoint, at->number, &found);
    for (trait_kind kind = TRAIT_WEIGHT; kind < TRAIT_KIND_COUNT; kind++) {
        if (!compare_trait(at, NULL, kind, holder->settings.traits[kind], found.traits[kind])) {
            return false;
        }
    }
    holder->verified_data = at->view->data;
    holder->verified_secret = at->view->secret;
    holder->settings_verified = compare_rate_and_slots(at, &found);
    return holder->settings_verified;
}

static bool compare_weight_limit(const comparison *at) {
    trait_value expected = at->holder->settings.traits[TRAIT_MAX_WEIGHT];
    trait_value found = expected;
    found.set = at->view->weight_limited;
    found.value = at->view->max_weight;
    return compare_trait(at, NULL, TRAIT_MAX_WEIGHT, expected, found);
}

static bool compare_next_id(const comparison *at) {
    uint32_t found = at->source->target->next_id(at->source->self, at->source->endpoint, at->number);
    if (found == at->holder->next_id) {
        return true;
    }
    text_printf(rules_give(at, NULL), "next id %" PRIu32 BUT_FOUND "%" PRIu32, at->holder->next_id, found);
    return differs(at, "next_id");
}

static bool compare_holder(const comparison *at) {
    if (at->number == STASHSIM_GROUND) {
        return compare_stacks(at);
    }
    if (at->holder->exists != at->view->present) {
        text_put(rules_give(at, NULL),
                 at->holder->exists ? "an inventory" BUT_FOUND "none" : "no inventory" BUT_FOUND "one");
        return differs(at, "existence");
    }
    if (!at->holder->exists) {
        return true;
    }
    if (!compare_layout(at) || !compare_owner(at) || !compare_stacks(at)) {
        return false;
    }
    return at->source == NULL || (compare_settings(at) && compare_weight_limit(at) && compare_next_id(at));
}

bool model_compare(model *self, uint16_t holder, const stashsim_view *view, const id_set *ids,
                   const model_source *source, model_difference *difference) {
    comparison at = {
        self,   holder,    model_holder_numbered(self, holder), view, id_set_is_all(ids) ? NULL : ids,
        source, difference};
    model_review_consents(self, at.holder, view);
    return compare_holder(&at);
}

bool model_compare_shown(model *self, uint16_t holder, const stashsim_view *shown,
                         model_difference *difference) {
    return compare_holder(
        &(comparison){self, holder, model_holder_numbered(self, holder), shown, NULL, NULL, difference});
}

bool model_compare_consents(model *self, const model_source *source, model_difference *difference) {
    bool any = false;
    for (uint32_t i = 0; self->may_have_consents && i < self->hands.count; i++) {
        comparison at = {self, self->hands.at[i]->number, self->hands.at[i], .difference = difference};
        bool consents = at.holder->exists && at.holder->consents_to != NULL;
        holder_details found;
        source->target->holder_details(source->self, source->endpoint, at.number, &found);
        if (found.consents != consents) {
            text_put(rules_give(&at, NULL), consents ? "a consent to trade" BUT_FOUND "none"
                                                     : "no consent to trade" BUT_FOUND "one");
            return differs(&at, "consent");
        }
        any |= consents;
    }
    self->may_have_consents = any;
    return true;
}

static void print_window(model *self, text *out, uint16_t holder) {
    text_put(out, holder != 0 ? "a window on " : "no window");
    if (holder != 0) {
        model_print_holder(self, out, holder);
    }
}

bool model_compare_player(model *self, uint16_t player, const stashsim_player_view *view,
                          model_difference *difference) {
    const model_player *expected = &self->players.at[player];
    if (expected->dead != view->dead) {
        model_about_player(self, player);
        return model_differs(self, "dead", STASHSIM_NOWHERE,
                             view->dead ? "by the rules they are alive, but were found dead"
                                        : "by the rules they are dead, but were found alive",
                             difference);
    }
    if ((expected->job.verb != 0) != view->busy) {
        model_about_player(self, player);
        return model_differs(self, "busy", STASHSIM_NOWHERE,
                             view->busy ? "by the rules they are idle, but were found busy"
                                        : "by the rules they are busy, but were found idle",
                             difference);
    }
    if (expected->window == (view->window != 0 ? model_holder_numbered(self, view->window) : NULL)) {
        return true;
    }
    uint16_t window = expected->window != NULL ? model_number_of(self, expected->window) : 0;
    text *out = model_about_player(self, player);
    text_put(out, "the rules give ");
    print_window(self, out, window);
    text_put(out, BUT_FOUND);
    print_window(self, out, view->window);
    return model_differs(self, "window", window != 0 ? window : view->window, "", difference);
}
