// rules: a game keeps to the limits on items, pickups and recipes that it declares, and refuses nothing for
// one that wasn't reached. The server's own commands are left to the game, since many let it do as it likes.
#include <inttypes.h>

#include "sim/engine/oracle.h"
#include "sim/engine/wording.h"

enum {
    SWEEP_SECONDS = 5 // that a pickup may outstay its lifetime, or a recipe its time
};

// A player's timed recipe.
typedef struct job {
    int64_t recipe; // 0 for none
    uint64_t began_tick, due_tick;
    uint16_t holder;
} job;

typedef struct rules {
    job jobs[MAX_PLAYERS + 1];
    ARRAY(bool) was_loaded; // by holder; a save may bring another's limits with it
    bool loaded_a_container;
    bool limits_have_spread; // since then, that container may have been saved and restored as any other
    uint64_t resumed_tick;
} rules;

static void forget_jobs(rules *self, const run_facts *facts) {
    memset(self->jobs, 0, (facts->player_count + 1U) * sizeof *self->jobs);
}

static void reset(void *state, const run_facts *facts) {
    rules *self = state;
    forget_jobs(self, facts);
    self->was_loaded.count = 0;
    self->loaded_a_container = self->limits_have_spread = false;
    self->resumed_tick = 0;
}

static bool was_loaded(const rules *self, const run_facts *facts, uint16_t holder) {
    return (holder < self->was_loaded.count && self->was_loaded.at[holder]) ||
           (self->limits_have_spread && is_container(facts, holder));
}

static void note_loads(rules *self, const run_facts *facts, const transaction *done) {
    uint16_t holder = done->command.holder;
    uint32_t effect = verb_in(&done->command)->effect;
    self->limits_have_spread |=
        self->loaded_a_container && (effect == RESTORES_HOLDER || effect == RESTORES_WORLD);
    if (effect == RESTORES_HOLDER && is_inventory(facts, holder)) {
        while (self->was_loaded.count <= holder) {
            *ARRAY_ADD(self->was_loaded) = false;
        }
        self->was_loaded.at[holder] = true;
        self->loaded_a_container |= is_container(facts, holder);
    }
}

// A game that counts its own ticks loses those of a stall.
static bool was_stalled(const run_facts *facts) {
    return facts->replicated_tick + 1 < facts->now;
}

static void release(void *state) {
    free(((rules *)state)->was_loaded.at);
}

static const item_decl *item_of(const run_facts *facts, uint32_t item) {
    return &facts->world->items.at[item < facts->world->items.count ? item : 0];
}

// Stops at the ends of the range.
static int64_t add_weights(int64_t a, int64_t b) {
    int64_t sum = 0;
    return __builtin_add_overflow(a, b, &sum) ? (b > 0 ? INT64_MAX : INT64_MIN) : sum;
}

static int64_t weight_of(const run_facts *facts, const stashsim_row *row) {
    return (int64_t)row->count * item_of(facts, row->item)->weight;
}

static int64_t weight_in(const run_facts *facts, uint16_t holder) {
    const stashsim_view *view = server_view(facts, holder);
    int64_t total = 0;
    for (uint32_t i = 0; i < view->row_count; i++) {
        uint16_t inner = holder_in(facts, &view->rows[i]);
        total = add_weights(total, weight_of(facts, &view->rows[i]));
        if (inner != STASHSIM_NOWHERE && facts->holders.at[inner].parent == holder) {
            total = add_weights(total, weight_in(facts, inner));
        }
    }
    return total;
}

static bool is_too_heavy(const run_facts *facts, uint16_t holder, int64_t more) {
    const shape *limits = &declaration_of(facts, holder)->shape;
    return has_trait(limits, TRAIT_MAX_WEIGHT) &&
           add_weights(weight_in(facts, holder), more) > limits->values[TRAIT_MAX_WEIGHT];
}

static bool passes_filter(const run_facts *facts, uint16_t holder, uint32_t item) {
    uint64_t filter = (uint64_t)declaration_of(facts, holder)->shape.values[TRAIT_FILTER];
    uint32_t tags = item_of(facts, item)->tag_mask;
    return ((uint32_t)filter == 0 || (tags & (uint32_t)filter) != 0) && (tags & filter >> 32) == 0;
}

static void report(const run_facts *facts, const transaction *done, const char *check, uint16_t holder,
                   uint32_t item, const char *what, const char *why) {
    report_failure(facts, ORACLE_RULES, check, (failure_subject){done->command.who, holder, item},
                   "%s %s %s%s %s, %s", transaction_words(facts, done).text, what, item_words(facts, item),
                   net_change(done, holder, item) < 0 ? " from" : " into", holder_words(facts, holder), why);
}

// A container that comes or goes does so with its contents, and with no change of their rows. One that has
// ended may have had any weight, so then nothing is gained for certain.
static bool gained_weight(const run_facts *facts, const transaction *done, uint16_t outer) {
    int64_t gained = 0;
    for (uint32_t k = 0; k < done->holders.count; k++) {
        const holder_change *change = &done->holders.at[k];
        for (uint32_t i = change->first; i < change->end && lies_within(facts, change->holder, outer, false);
             i++) {
            const row_change *row = &done->rows.at[i];
            uint16_t came = holder_in(facts, &row->after);
            uint16_t went = holder_in(facts, &row->before);
            if (went != STASHSIM_NOWHERE && !lies_within(facts, went, outer, false)) {
                if (!server_view(facts, went)->present || change_of(done, went) != NULL) {
                    return false;
                }
                gained = add_weights(gained, -weight_in(facts, went));
            }
            gained = add_weights(gained, weight_of(facts, &row->after) - weight_of(facts, &row->before));
            if (came != STASHSIM_NOWHERE && !lies_within(facts, came, outer, true)) {
                gained = add_weights(gained, weight_in(facts, came));
            }
        }
    }
    return gained > 0;
}

static void check_arrival(const rules *self, const run_facts *facts, const transaction *done, uint16_t holder,
                          uint32_t item) {
    if (target_has(facts, RULE(FILTERS)) && !was_loaded(self, facts, holder) &&
        !passes_filter(facts, holder, item)) {
        report(facts, done, "filter", holder, item, "let", "whose filter rejects it");
    }
    for (; target_has(facts, RULE(WEIGHT)) && is_inventory(facts, holder);
         holder = facts->holders.at[holder].parent) {
        if (!was_loaded(self, facts, holder) && is_too_heavy(facts, holder, 0) &&
            gained_weight(facts, done, holder)) {
            report(facts, done, "weight", holder, item, "let", "which is now over its weight limit");
        }
    }
}

// The item itself, or one within it, that may not leave in that way; or 0.
static uint32_t item_that_stays(const run_facts *facts, const stashsim_row *row, bool is_dropped) {
    if (!(is_dropped ? item_can_drop : item_can_transfer)(item_of(facts, row->item))) {
        return row->item;
    }
    uint16_t inner = holder_in(facts, row);
    const stashsim_view *view = shown_view(facts, STASHSIM_SERVER, inner);
    uint32_t found = 0;
    for (uint32_t i = 0; i < view->row_count && found == 0; i++) {
        uint16_t below = holder_in(facts, &view->rows[i]);
        bool is_its_own = below == STASHSIM_NOWHERE || facts->holders.at[below].parent == inner;
        found = is_its_own ? item_that_stays(facts, &view->rows[i], is_dropped) : 0;
    }
    return found;
}

// Between the inventories of one owner, such as a cursor and its bag, games differ.
static void check_departure(const run_facts *facts, const transaction *done, uint16_t holder,
                            const stashsim_row *row) {
    const stashsim_command *command = &done->command;
    uint16_t other = lies_within(facts, holder, command->holder, true) && holder != command->target
                         ? command->target
                         : command->holder;
    other = verb_in(command)->traits & IS_EXCHANGE ? declaration_of(facts, other)->returns : other;
    uint16_t owner = server_view(facts, outermost(facts, holder))->owner;
    bool is_dropped = (verb_in(command)->ground & MAY_GAIN) != 0;
    uint16_t inner = holder_in(facts, row);
    bool is_given = verb_in(command)->target != 0 && is_inventory(facts, other) && owner != 0 &&
                    (inner != STASHSIM_NOWHERE ? facts->holders.at[inner].parent == other
                                               : net_change(done, other, row->item) > 0) &&
                    owner != server_view(facts, outermost(facts, other))->owner;
    uint32_t item = is_dropped || is_given ? item_that_stays(facts, row, is_dropped) : 0;
    if (item != 0) {
        report(facts, done, "binding", holder, row->item, "took",
               item == row->item ? "to which it is bound" : "although something in it is bound");
    }
}

static void check_changes(const rules *self, const run_facts *facts, const transaction *done) {
    for (uint32_t i = 0; i < done->holders.count; i++) {
        const holder_change *change = &done->holders.at[i];
        uint16_t holder = change->holder;
        bool is_named =
            is_within_named(facts, &done->command, holder) || (verb_in(&done->command)->traits & IS_EXCHANGE);
        for (uint32_t k = change->first; is_named && holder != STASHSIM_GROUND && k < change->end; k++) {
            const row_change *row = &done->rows.at[k];
            if (row_came(facts, done, holder, &row->after)) {
                check_arrival(self, facts, done, holder, row->after.item);
            }
            if (target_has(facts, RULE(BINDING)) && server_view(facts, holder)->present &&
                row_went(facts, done, holder, &row->before)) {
                check_departure(facts, done, holder, &row->before);
            }
        }
    }
}

// Whether the request, which changed nothing, could have met the limit that its result names. Where it names
// a place that is taken, the game may have tried a swap, whether or not that was asked for.
static bool refusal_has_cause(const run_facts *facts, const transaction *done, const stashsim_row *moving) {
    const stashsim_command *command = &done->command;
    uint16_t from = command->holder;
    uint16_t to = command->target != STASHSIM_GROUND ? command->target : from;
    const stashsim_view *target = server_view(facts, to);
    const stashsim_row *other =
        names_cell(command) ? row_at_cell(facts, to, target, command->x, command->y) : NULL;
    if (names_cell(command) && other == NULL && !target->single_cell && target->row_count > 0) {
        return true; // it may overlap something elsewhere than at that cell
    }
    if (done->outcome.result == STASHSIM_REJECTED_BY_TRAIT) {
        return !passes_filter(facts, to, moving->item) ||
               (other != NULL && !passes_filter(facts, from, other->item));
    }
    int64_t asked = command->count != 0 ? command->count : moving->count;
    int64_t arriving =
        from == to ? 0
                   : (asked > moving->count ? asked : moving->count) * item_of(facts, moving->item)->weight;
    int64_t leaving = other == NULL || from == to ? 0 : weight_of(facts, other);
    bool only_swaps = other != NULL && other->item != moving->item && (command->flags & STASHSIM_SWAP) &&
                      asked == moving->count;
    return is_too_heavy(facts, to, arriving - (only_swaps ? leaving : 0)) ||
           (other != NULL && is_too_heavy(facts, from, only_swaps ? leaving - arriving : leaving));
}

// Then a limit may be met above or below what the request names.
static bool involves_container(const run_facts *facts, const stashsim_command *command) {
    const uint16_t named[] = {command->holder, command->target};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(named) && facts->has_containers; i++) {
        const stashsim_view *view = server_view(facts, named[i]);
        found |= is_container(facts, named[i]);
        for (uint32_t k = 0; k < view->row_count && (named[i] != STASHSIM_GROUND || i == 0); k++) {
            found |= is_container_item(facts, view->rows[k].item);
        }
    }
    return found;
}

static void check_refusal(const rules *self, const run_facts *facts, const transaction *done) {
    const stashsim_command *command = &done->command;
    stashsim_result result = done->outcome.result;
    const stashsim_row *moving = row_before(facts, done, command->holder, command->stack);
    if (moving == NULL || command->target >= facts->holder_count || facts->hooks_armed != 0 ||
        was_loaded(self, facts, command->holder) || was_loaded(self, facts, command->target) ||
        involves_container(facts, command)) {
        return;
    }
    bool is_wrong = result == STASHSIM_CANNOT_DROP
                        ? target_has(facts, RULE(BINDING)) && item_can_drop(item_of(facts, moving->item))
                        : ((result == STASHSIM_WEIGHT_EXCEEDED && target_has(facts, RULE(WEIGHT))) ||
                           (result == STASHSIM_REJECTED_BY_TRAIT && target_has(facts, RULE(FILTERS)))) &&
                              !refusal_has_cause(facts, done, moving);
    if (is_wrong) {
        report_failure(
            facts, ORACLE_RULES, "refused", (failure_subject){command->who, command->holder, moving->item},
            "%s gave %s for %s, although that limit wasn't reached", transaction_words(facts, done).text,
            verdict_words(result), row_words(facts, moving).text);
    }
}

static void check_use(const run_facts *facts, const transaction *done) {
    const stashsim_command *command = &done->command;
    const stashsim_row *used = row_before(facts, done, command->holder, command->stack);
    bool may_be_kept =
        (facts->hooks_armed & STASHSIM_HOOK_BIT(STASHSIM_HOOK_CONSUME)) != 0 || done->declared.count > 0;
    if (used != NULL && item_of(facts, used->item)->consumable && !may_be_kept &&
        !row_went(facts, done, command->holder, used)) {
        report_failure(facts, ORACLE_RULES, "use",
                       (failure_subject){command->who, command->holder, used->item},
                       "%s succeeded, but used up none of %s", transaction_words(facts, done).text,
                       row_words(facts, used).text);
    }
}

// A drop needn't evict what it has just made or topped up.
static void check_ground_limit(const run_facts *facts, const transaction *done) {
    const holder_change *ground = change_of(done, STASHSIM_GROUND);
    uint32_t limit = facts->world->settings.max_world_pickups;
    uint32_t lying = server_view(facts, STASHSIM_GROUND)->row_count;
    uint32_t fresh = 0;
    for (uint32_t i = ground != NULL ? ground->first : 0; ground != NULL && i < ground->end; i++) {
        fresh += done->rows.at[i].after.count > done->rows.at[i].before.count;
    }
    if (limit != 0 && fresh > 0 && lying > limit && lying > fresh &&
        verb_in(&done->command)->effect != RESTORES_WORLD) {
        report_failure(facts, ORACLE_RULES, "ground-limit",
                       (failure_subject){done->command.who, STASHSIM_GROUND, 0},
                       "after %s there are %u pickups; the limit is %u", transaction_words(facts, done).text,
                       lying, limit);
    }
}

static void check_timing(rules *self, const run_facts *facts, const transaction *done) {
    const stashsim_command *command = &done->command;
    uint16_t player = actor_of(facts, command);
    bool is_recipe = verb_in(command)->effect == FOLLOWS_RECIPE && player != 0 && command->value > 0 &&
                     command->value < facts->world->recipes.count;
    uint32_t ticks = is_recipe ? facts->world->recipes.at[command->value].ticks : 0;
    const player_facts *state = &facts->players.at[player];
    job *begun = &self->jobs[player];
    const char *wrong = NULL;
    if (command->verb == STASHSIM_CANCEL) {
        wrong = state->view.busy ? "the player is still busy" : NULL;
    } else if (is_recipe && command->verb == STASHSIM_MAKE) {
        wrong = player_before(facts, player)->busy && (done->holders.count > 0 || !done->is_inferred)
                    ? "the player was busy"
                    : NULL;
        uint64_t servers_now = was_stalled(facts) ? facts->replicated_tick : facts->now;
        *begun = (job){ticks != 0 ? command->value : 0, servers_now, facts->now + ticks, command->holder};
    } else if (is_recipe) { // a game's time may be a tick shorter than ours
        uint64_t since = begun->began_tick < state->busy_since ? begun->began_tick : state->busy_since;
        wrong = !player_before(facts, player)->busy ? "the player wasn't busy"
                : facts->now + 1 < since + ticks    ? "its time hadn't passed"
                : begun->recipe != 0 && (begun->recipe != command->value || begun->holder != command->holder)
                    ? "it isn't what the player had begun"
                    : NULL;
    }
    if (wrong != NULL) {
        report_failure(facts, ORACLE_RULES, "timing", (failure_subject){player, command->holder, 0},
                       "%s took effect, although %s", transaction_words(facts, done).text, wrong);
    }
}

static void judge(void *state, const run_facts *facts, const transaction *done) {
    rules *self = state;
    const verb_info *verb = verb_in(&done->command);
    if (done->took_effect) {
        note_loads(self, facts, done);
    }
    if (done->is_entangled) { // any recipe may have ended or begun in it
        forget_jobs(self, facts);
        return;
    }
    if (verb->effect == CONSUMES && done->took_effect && !done->is_inferred &&
        target_has(facts, RULE(USE_CONSUMES))) {
        check_use(facts, done);
    }
    if (verb->speaker == BY_EITHER && done->command.who != STASHSIM_SERVER) {
        (done->took_effect ? check_changes : check_refusal)(self, facts, done);
    } else if (done->took_effect && (verb->effect == FOLLOWS_RECIPE || (verb->traits & IS_EXCHANGE))) {
        check_changes(self, facts, done);
    }
    if (target_has(facts, FEATURE(TIMED_RECIPES)) && done->took_effect) {
        check_timing(self, facts, done);
    }
    for (uint16_t player = 1; target_has(facts, FEATURE(TIMED_RECIPES)) && player <= facts->player_count;
         player++) {
        self->jobs[player].recipe *= facts->players.at[player].view.busy;
    }
    if (target_has(facts, RULE(GROUND_LIMIT))) {
        check_ground_limit(facts, done);
    }
}

static void check_jobs(const rules *self, const run_facts *facts) {
    for (uint16_t player = 1; player <= facts->player_count; player++) {
        const job *begun = &self->jobs[player];
        const recipe_decl *recipe = &facts->world->recipes.at[begun->recipe];
        uint64_t resumed = self->resumed_tick + recipe->ticks;
        uint64_t due = begun->due_tick > resumed ? begun->due_tick : resumed;
        if (begun->recipe != 0 &&
            facts->now > due + (uint64_t)SWEEP_SECONDS * facts->world->settings.tick_rate) {
            report_failure(
                facts, ORACLE_RULES, "overdue", (failure_subject){player, begun->holder, 0},
                "%s is still busy with %s, %" PRIu64
                " ticks after its time; if the game lets a recipe wait, pass `--skip rules/overdue`",
                player_words(facts, player), recipe->name, facts->now - begun->due_tick);
        }
    }
}

static void check_times(void *state, const run_facts *facts) {
    rules *self = state;
    const settings *set = &facts->world->settings;
    self->resumed_tick = was_stalled(facts) ? facts->now : self->resumed_tick;
    if (target_has(facts, FEATURE(TIMED_RECIPES))) {
        check_jobs(self, facts);
    }
    uint64_t longest = set->pickup_lifetime_ticks + (uint64_t)SWEEP_SECONDS * set->tick_rate;
    for (uint32_t i = 0; target_has(facts, RULE(PICKUP_LIFETIME)) && set->pickup_lifetime_ticks != 0 &&
                         facts->now > self->resumed_tick + longest && i < facts->pickup_ages.count;
         i++) {
        const pickup_age *age = &facts->pickup_ages.at[i];
        const stashsim_row *pickup = find_row(server_view(facts, STASHSIM_GROUND), age->id);
        if (pickup != NULL && facts->now > age->last_renewed + longest) {
            report_failure(
                facts, ORACLE_RULES, "lifetime", (failure_subject){0, STASHSIM_GROUND, pickup->item},
                "%s has lain on the ground for %" PRIu64 " ticks; its lifetime is %u",
                row_words(facts, pickup).text, facts->now - age->last_renewed, set->pickup_lifetime_ticks);
        }
    }
}

const oracle_def rules_oracle = {.needs_one_of = RULE(WEIGHT) | RULE(FILTERS) | RULE(BINDING) |
                                                 RULE(USE_CONSUMES) | RULE(GROUND_LIMIT) |
                                                 RULE(PICKUP_LIFETIME) | FEATURE(TIMED_RECIPES),
                                 .needless_with = HONOURS_EVERY_RULE,
                                 .state_size = sizeof(rules),
                                 .free = release,
                                 .on = {.reset = reset, .transaction = judge, .tick_ends = check_times}};
