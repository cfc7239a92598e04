// conservation: each command changes the units in the world by what it says it made and destroyed.
//
// Units are told apart by item and instance data. As every change on the server is balanced when it is made,
// no totals need to be kept.
#include <inttypes.h>

#include "sim/engine/wording.h"
#include "sim/oracles/absences.h"
#include "sim/oracles/game_ledger.h"
#include "sim/spec/advice.h"

typedef struct balance {
    uint32_t item, data, secret;
    uint16_t holder;
    int64_t found, due; // changes in the number of units
    int64_t in_ended;   // those that were in containers which have ended, and so may be gone
} balance;

typedef struct conservation {
    ARRAY(balance) balances;
    int64_t allowance; // that requests may destroy unreported, until all is quiet
    bool ignores_data;
    game_ledger ledger;
    absences absences;
} conservation;

static void reset(void *state, const run_facts *facts) {
    conservation *self = state;
    absences_reset(&self->absences, facts);
    self->ignores_data = target_has(facts, LIBERTY(CHANGE_DATA));
    self->allowance = 0;
    self->ledger.entries.count = 0;
}

static void release(void *state) {
    conservation *self = state;
    FREE_ALL(self->balances.at, self->ledger.entries.at, self->absences.away.at, self->absences.holders.at);
}

static balance *balance_of(conservation *self, const stashsim_row *like) {
    const stashsim_row plain = {.item = like->item};
    like = self->ignores_data ? &plain : like;
    for (uint32_t i = 0; i < self->balances.count; i++) {
        balance *entry = &self->balances.at[i];
        if (entry->item == like->item && entry->data == like->data && entry->secret == like->secret) {
            return entry;
        }
    }
    balance *entry = ARRAY_ADD(self->balances);
    *entry = (balance){like->item, like->data, like->secret, STASHSIM_NOWHERE, 0, 0, 0};
    return entry;
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    return value > high ? (high > low ? high : low) : value < low ? low : value;
}

static void allow_for_request(void *state, const run_facts *facts, const stashsim_command *sent) {
    verb_effect effect = verb_in(sent)->effect;
    if (target_has(facts, REPORTS_HANDLED) || (effect != CONSUMES && effect != DESTROYS)) {
        return;
    }
    int64_t units = effect == CONSUMES ? 1 : sent->count;
    // By the time that a whole stack is removed, its id may name any stack.
    for (uint32_t item = 1; effect == DESTROYS && sent->count == 0 && item < facts->world->items.count;
         item++) {
        units = target_has(facts, LIBERTY(OVERFILL_STACKS))
                    ? INT32_MAX
                    : clamp(facts->world->items.at[item].max_stack, units, INT32_MAX);
    }
    ((conservation *)state)->allowance += units > 0 ? units : 0;
}

static void end_allowance(void *state, const run_facts *facts) {
    (void)facts;
    ((conservation *)state)->allowance = 0;
}

static void note_found(conservation *self, uint16_t holder, const stashsim_row *like, int64_t units) {
    if (units != 0) {
        balance *entry = balance_of(self, like);
        entry->found += units;
        entry->holder = holder;
    }
}

static bool same_identity(const stashsim_row *a, const stashsim_row *b) {
    return a->item == b->item && a->data == b->data && a->secret == b->secret;
}

static void count_change(conservation *self, const run_facts *facts, const transaction *done, uint16_t holder,
                         const row_change *change) {
    const stashsim_command *command = &done->command;
    const stashsim_row *before = &change->before;
    const stashsim_row *after = &change->after;
    bool is_named = holder == command->holder ||
                    (is_container(facts, holder) && lies_within(facts, holder, command->holder, false));
    verb_effect effect = done->took_effect && is_named ? verb_in(command)->effect : CONSERVES;
    int64_t gained = (int64_t)after->count - before->count;
    bool relabelled = effect == RELABELS && holder == command->holder &&
                      (command->flags & STASHSIM_OF_STACK) && before->id == command->stack &&
                      before->item == after->item;
    bool alike = relabelled || same_identity(before, after);
    bool takes = effect == TAKES || effect == ADDS_AND_TAKES || effect == FOLLOWS_RECIPE;
    if (effect == FOLLOWS_RECIPE) { // whose products may have any data
        note_found(self, holder, &(stashsim_row){.item = before->item}, -(int64_t)before->count);
        note_found(self, holder, &(stashsim_row){.item = after->item}, after->count);
    } else if (takes && !alike && after->id != 0 && before->id != 0) { // a slot was emptied and filled
        note_found(self, holder, &(stashsim_row){.item = before->item}, -(int64_t)before->count);
        note_found(self, holder, after, after->count);
    } else if (takes && gained < 0) {
        note_found(self, holder, &(stashsim_row){.item = before->item},
                   gained); // any units of the item will do
    } else if (alike) {
        note_found(self, holder, before, gained);
    } else {
        note_found(self, holder, before, -(int64_t)before->count);
        note_found(self, holder, after, after->count);
    }
}

// A load destroys the old contents and makes the new, which durability judges. A game's edit says nothing
// of its effect, and answers to the ledger of its verb.
static bool replaces_contents(const run_facts *facts, const transaction *done, uint16_t holder) {
    verb_effect effect = done->took_effect ? verb_in(&done->command)->effect : CONSERVES;
    return effect == RESTORES_WORLD || effect == UNSTATED ||
           (effect == RESTORES_HOLDER && (lies_within(facts, holder, done->command.holder, false) ||
                                          lies_within(facts, holder, done->command.holder, true)));
}

static void check_load_makes_nothing(conservation *self, const run_facts *facts, const transaction *done) {
    for (uint32_t i = 0; i < done->rows.count; i++) {
        const row_change *row = &done->rows.at[i];
        balance_of(self, &(stashsim_row){.item = row->before.item})->found -= row->before.count;
        balance_of(self, &(stashsim_row){.item = row->after.item})->found += row->after.count;
    }
    for (uint32_t i = 0; i < self->balances.count; i++) {
        const balance *entry = &self->balances.at[i];
        if (entry->found > 0) {
            report_failure(facts, ORACLE_CONSERVATION, "surplus",
                           (failure_subject){0, done->command.holder, entry->item},
                           "%s made %" PRId64 " %s in %s, and with loads=conserve a load may make nothing",
                           transaction_words(facts, done).text, entry->found, item_words(facts, entry->item),
                           holder_words(facts, done->command.holder));
        }
    }
    self->balances.count = 0;
}

// Whether its item is gone. If another like it came in its place, it has only been moved without its
// contents.
static bool was_destroyed(const run_facts *facts, const transaction *done, uint16_t container) {
    if (server_view(facts, container)->present) {
        return false;
    }
    uint16_t parent = parent_before(facts, container);
    if (is_container(facts, parent) && !server_view(facts, parent)->present) {
        return was_destroyed(facts, done, parent);
    }
    bool only_moves =
        done->command.verb != 0 && verb_in(&done->command)->effect == CONSERVES && done->declared.count == 0;
    for (uint32_t i = 0; only_moves && i < done->rows.count; i++) {
        const stashsim_row *row = &done->rows.at[i].after;
        if (row->item == facts->holders.at[container].item &&
            parent_before(facts, holder_in(facts, row)) == STASHSIM_NOWHERE) {
            return false;
        }
    }
    return true;
}

static void count_holder(conservation *self, const run_facts *facts, const transaction *done,
                         const holder_change *change) {
    bool has_ended = is_container(facts, change->holder) && was_destroyed(facts, done, change->holder);
    for (uint32_t i = change->first; i < change->end; i++) {
        const row_change *row = &done->rows.at[i];
        if (has_ended) {
            balance_of(self, &row->before)->in_ended += row->before.count;
        } else {
            count_change(self, facts, done, change->holder, row);
        }
    }
}

static void expect_added(conservation *self, const run_facts *facts, const transaction *done) {
    const stashsim_command *command = &done->command;
    stashsim_row made = {.item = command->item};
    // The hash of new instance data can only be learnt by looking.
    for (uint32_t i = 0; (command->trait != 0 || !target_has(facts, SHOWS_DETAILS)) && i < done->rows.count;
         i++) {
        const row_change *change = &done->rows.at[i];
        if (change->after.item == command->item && change->after.count > change->before.count) {
            made = change->after;
        }
    }
    balance_of(self, &made)->due += clamp(done->outcome.count, 0, command->count);
}

static void expect_destroyed(conservation *self, const run_facts *facts, const transaction *done,
                             uint16_t holder, uint32_t id, int64_t units) {
    const stashsim_row *row = row_before(facts, done, holder, id);
    if (row != NULL) {
        balance_of(self, row)->due -= clamp(units, 0, row->count);
    }
}

static void expect_amounts(conservation *self, const transaction *done) {
    for (uint32_t i = 0; i < STASHSIM_MAX_AMOUNTS && done->command.amounts[i].item != 0; i++) {
        stashsim_amount asked = done->command.amounts[i];
        int64_t units = clamp(done->outcome.amounts[i], 0, llabs(asked.count));
        bool adds = verb_in(&done->command)->effect == ADDS_AND_TAKES && asked.count > 0;
        balance_of(self, &(stashsim_row){.item = asked.item})->due += adds ? units : -units;
    }
}

static void expect_recipe(conservation *self, const run_facts *facts, const transaction *done) {
    const scenario *world = facts->world;
    if (done->command.value < 1 || done->command.value >= world->recipes.count) {
        return;
    }
    const recipe_decl *recipe = &world->recipes.at[done->command.value];
    bool only_starts = recipe->ticks != 0 && target_has(facts, FEATURE(TIMED_RECIPES)) &&
                       !(verb_in(&done->command)->traits & FOR_PLAYER);
    for (uint32_t i = 0; i < STASHSIM_MAX_AMOUNTS && !only_starts; i++) {
        balance_of(self, &(stashsim_row){.item = recipe->takes[i].item})->due -= recipe->takes[i].count;
        balance_of(self, &(stashsim_row){.item = recipe->gives[i].item})->due += recipe->gives[i].count;
    }
}

static void expect_emptied(conservation *self, const transaction *done, uint16_t holder) {
    for (uint32_t i = 0; i < done->holders.count; i++) {
        const holder_change *change = &done->holders.at[i];
        for (uint32_t row = change->first; change->holder == holder && row < change->end; row++) {
            balance_of(self, &done->rows.at[row].before)->due -= done->rows.at[row].before.count;
        }
    }
}

static void expect_effect(conservation *self, const run_facts *facts, const transaction *done) {
    const stashsim_command *command = &done->command;
    switch (verb_in(command)->effect) {
    case CREATES:
        expect_added(self, facts, done);
        break;
    case DESTROYS:
        expect_destroyed(self, facts, done, command->holder, command->stack,
                         clamp(done->outcome.count, 0, command->count != 0 ? command->count : INT32_MAX));
        break;
    case CONSUMES:
        expect_destroyed(self, facts, done, command->holder, command->stack,
                         clamp(done->outcome.count, 0, 1));
        break;
    case EXPIRES:
        expect_destroyed(self, facts, done, STASHSIM_GROUND, command->stack, INT32_MAX);
        break;
    case TAKES:
    case ADDS_AND_TAKES:
        expect_amounts(self, done);
        break;
    case FOLLOWS_RECIPE:
        expect_recipe(self, facts, done);
        break;
    case EMPTIES:
        expect_emptied(self, done, command->holder);
        break;
    default:
        break;
    }
}

static void report(const conservation *self, const run_facts *facts, const transaction *done,
                   const balance *entry) {
    int64_t surplus = entry->found - entry->due;
    int64_t of_item = 0;
    for (uint32_t i = 0; i < self->balances.count; i++) {
        of_item += self->balances.at[i].item == entry->item
                       ? self->balances.at[i].found - self->balances.at[i].due
                       : 0;
    }
    bool is_of_games_data = of_item == 0 && facts->target.game != NULL && facts->target.library != NULL;
    bool is_undeclared =
        entry->due == 0 && (done->within_game_verb || verb_in(&done->command)->effect == AS_DECLARED);
    const char *advice =
        is_of_games_data
            ? "; if the game blends or wears its data, have the adapter declare STASHSIM_MAY_CHANGE_DATA"
        : is_undeclared
            ? "; if the verb is meant to make or destroy units, it must say so by calling `declare`"
            : "";
    char due[32] = "leaving it alone";
    if (entry->due != 0) {
        (void)snprintf(due, sizeof due, "%+" PRId64, entry->due);
    }
    uint16_t holder = entry->holder != STASHSIM_NOWHERE ? entry->holder : done->command.holder;
    report_failure(facts, ORACLE_CONSERVATION, surplus > 0 ? "surplus" : "deficit",
                   (failure_subject){done->command.who, holder, entry->item},
                   "%" PRId64 " %s%s %s in %s: %s changed the world's total by %+" PRId64 " instead of %s%s",
                   surplus > 0 ? surplus : -surplus, item_words(facts, entry->item),
                   (entry->data | entry->secret) != 0 ? " with instance data" : "",
                   surplus > 0 ? "came from nowhere" : "vanished", holder_words(facts, holder),
                   transaction_words(facts, done).text, entry->found, due, as_the_game_spells(advice));
}

// A game may run what a player has queued as they leave.
static bool may_hide_requests(const transaction *done) {
    return done->command.verb == 0 || done->may_be_several ||
           (verb_in(&done->command)->traits & (JOINS | LEAVES)) != 0;
}

static bool may_have_lapsed(const conservation *self, const transaction *done, const balance *entry,
                            int64_t missing) {
    for (uint32_t i = 0; i < done->lapsed.count; i++) {
        const stashsim_row *gone = &done->lapsed.at[i].row;
        bool is_alike = gone->item == entry->item &&
                        (self->ignores_data || (gone->data == entry->data && gone->secret == entry->secret));
        missing -= is_alike ? done->lapsed.at[i].count : 0;
    }
    return missing <= 0 || done->may_have_overflowed;
}

static void judge(void *state, const run_facts *facts, const transaction *done) {
    conservation *self = state;
    self->balances.count = 0;
    if (facts->world->settings.loads_conserve && verb_in(&done->command)->effect == RESTORES_HOLDER) {
        check_load_makes_nothing(self, facts, done);
    }
    for (uint32_t i = 0; i < done->declared.count; i++) {
        balance_of(self, &done->declared.at[i].row)->due += done->declared.at[i].count;
    }
    for (uint32_t i = 0; i < done->holders.count; i++) {
        if (!replaces_contents(facts, done, done->holders.at[i].holder)) {
            count_holder(self, facts, done, &done->holders.at[i]);
        }
    }
    if (done->took_effect && !done->may_be_several) {
        expect_effect(self, facts, done);
    }
    bool is_unseen = involves_absence(facts, done);
    self->absences.may_have_shrunk |= is_unseen && ((self->allowance > 0 && may_hide_requests(done)) ||
                                                    done->lapsed.count > 0 || done->may_have_overflowed);
    for (uint32_t i = 0; i < self->balances.count; i++) {
        const balance *entry = &self->balances.at[i];
        int64_t missing = entry->due - entry->found;
        // What a container held may be spilt as it ends. It isn't destroyed by going away with its player.
        missing = is_unseen     ? missing + entry->in_ended
                  : missing < 0 ? clamp(missing + entry->in_ended, INT64_MIN, 0)
                                : missing;
        if (missing != 0 && is_unseen) {
            absences_book(&self->absences,
                          &(stashsim_row){.item = entry->item, .data = entry->data, .secret = entry->secret},
                          missing);
        } else if (missing > 0 && may_have_lapsed(self, done, entry, missing)) {
            continue;
        } else if (missing > 0 && missing <= self->allowance && may_hide_requests(done)) {
            self->allowance -= missing;
        } else if (missing != 0) {
            report(self, facts, done, entry);
        }
    }
    // The outer transaction may hold a return that is yet to be booked.
    if (target_has(facts, LIBERTY(UNLOAD_PLAYERS)) && !done->is_inner) {
        absences_check(&self->absences, facts, done);
    }
    if (done->within_game_verb) {
        game_ledger_check(&self->ledger, facts, done);
    }
}

const oracle_def conservation_oracle = {
    .state_size = sizeof(conservation),
    .free = release,
    .on = {
        .reset = reset, .transaction = judge, .request_sent = allow_for_request, .all_quiet = end_allowance}};
