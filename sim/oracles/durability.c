// durability: a load gives back what was saved, and a restart what the last checkpoint held.
#include "sim/engine/oracle.h"
#include "sim/engine/wording.h"
#include "sim/oracles/game_saves.h"

// Rows hash transient traits, and count cooldowns from the present tick, so their details are kept too.
typedef struct saved_holder {
    snapshot held;
    ARRAY(uint64_t) details; // one hash for each row
    uint64_t traits;
} saved_holder;

typedef ARRAY(saved_holder) saved_list;

typedef struct saved_tree {
    saved_list holders; // each is followed by those of its containers, in the order of its rows
    enum {
        UNWRITTEN,
        INTACT,
        TORN
    } condition;
} saved_tree;

typedef struct durability {
    ARRAY(saved_tree) slots;
    saved_list checkpoint; // by holder
    game_saves of_game;    // instead, for a target that shows no details
} durability;

static uint64_t hash_traits(const trait_value *traits, bool with_transient) {
    uint64_t hash = 0;
    for (uint32_t kind = 0; kind < TRAIT_KIND_COUNT; kind++) {
        const trait_value *trait = &traits[kind];
        if (trait->set && (with_transient || !trait->transient)) {
            hash = mix(mix(hash + 1, kind << 2 | (uint32_t)(trait->server_only << 1 | trait->transient)),
                       (uint64_t)trait->value);
        }
    }
    return hash;
}

static uint64_t hash_stack(const run_facts *facts, uint16_t holder, const stashsim_row *row,
                           bool with_transient) {
    if ((row->data | row->secret | row->cooling) == 0) {
        return 0;
    }
    stack_details details = {0};
    facts->target.stack_details(facts->instance, STASHSIM_SERVER, holder, row->id, &details);
    uint64_t hash = hash_traits(details.traits, with_transient);
    for (uint32_t i = 0; i < details.cooling_count && i < MAX_COOLING_STACK; i++) {
        hash = mix(hash + 1, (uint64_t)details.cooling[i]);
    }
    return hash;
}

static uint64_t hash_holder(const run_facts *facts, uint16_t holder, bool with_transient) {
    holder_details details = {0};
    facts->target.holder_details(facts->instance, STASHSIM_SERVER, holder, &details);
    return hash_traits(details.traits, with_transient);
}

static void remember(const run_facts *facts, saved_holder *out, uint16_t holder, bool with_transient) {
    const stashsim_view *view = server_view(facts, holder);
    snapshot_take(&out->held, view);
    out->details.count = 0;
    for (uint32_t i = 0; i < view->row_count; i++) {
        *ARRAY_ADD(out->details) = hash_stack(facts, holder, &view->rows[i], with_transient);
    }
}

static void remember_tree(const run_facts *facts, saved_list *out, uint16_t holder) {
    saved_holder *added = ARRAY_ADD(*out);
    remember(facts, added, holder, false);
    added->traits = hash_holder(facts, holder, false);
    const stashsim_view *view = server_view(facts, holder);
    for (uint32_t i = 0; i < view->row_count; i++) {
        if (is_container_item(facts, view->rows[i].item)) { // `structure` has seen to its key
            remember_tree(facts, out, holder_in(facts, &view->rows[i]));
        }
    }
}

static void take_checkpoint(durability *self, const run_facts *facts) {
    saved_list *checkpoint = &self->checkpoint;
    ARRAY_RESERVE(*checkpoint, facts->holder_count);
    checkpoint->count = facts->holder_count;
    for (uint16_t holder = 0; holder < facts->holder_count; holder++) {
        remember(facts, &checkpoint->at[holder], holder, true);
        stashsim_view *kept = &checkpoint->at[holder].held.view;
        kept->owner = kept->opened ? 0 : kept->owner;
    }
}

static void start(void *state, const run_facts *facts, const transaction *first) {
    durability *self = state;
    if (!target_has(facts, SHOWS_DETAILS)) {
        game_saves_start(&self->of_game, facts, first);
        return;
    }
    self->slots.count = 0;
    take_checkpoint(self, facts);
}

static void free_saved(saved_list *list) {
    for (uint32_t i = 0; i < list->capacity; i++) {
        free(list->at[i].held.rows.at);
        free(list->at[i].details.at);
    }
    free(list->at);
}

static void release(void *state) {
    durability *self = state;
    game_saves_free(&self->of_game);
    for (uint32_t i = 0; i < self->slots.capacity; i++) {
        free_saved(&self->slots.at[i].holders);
    }
    free(self->slots.at);
    free_saved(&self->checkpoint);
}

// NULL if the command names no slot.
static saved_tree *slot_of(durability *self, const run_facts *facts, const stashsim_command *command) {
    if (command->value < 0 || command->value >= facts->world->slots.count) {
        return NULL;
    }
    while (self->slots.count <= command->value) {
        ARRAY_ADD(self->slots)->condition = UNWRITTEN;
    }
    return &self->slots.at[command->value];
}

static bool is_held_elsewhere(const run_facts *facts, uint16_t holder, uint64_t key) {
    for (uint16_t other = 0; other < facts->holder_count; other++) {
        const stashsim_view *view = server_view(facts, other);
        for (uint32_t i = 0; other != holder && i < view->row_count; i++) {
            if (view->rows[i].key == key) {
                return true;
            }
        }
    }
    return false;
}

static bool came_back(const run_facts *facts, uint16_t holder, const saved_holder *kept, row_pair pair,
                      bool is_load) {
    if (pair.first == NULL || pair.second == NULL) {
        return false;
    }
    stashsim_row expected = *pair.first;
    if (is_load) {
        bool got_new_key = expected.key != pair.second->key && is_held_elsewhere(facts, holder, expected.key);
        expected.key = got_new_key ? pair.second->key : expected.key;
        expected.data = pair.second->data;
        expected.secret = pair.second->secret;
        expected.weight = pair.second->weight;
    }
    return rows_agree(&expected, pair.second, BUT_COOLING) &&
           kept->details.at[pair.first - kept->held.rows.at] == hash_stack(facts, holder, pair.second, true);
}

static void compare(const run_facts *facts, const transaction *done, uint16_t holder,
                    const saved_holder *kept) {
    bool is_load = verb_in(&done->command)->effect == RESTORES_HOLDER;
    const char *check = is_load ? "load" : "restart";
    const char *source = is_load ? "the save" : "the checkpoint";
    const stashsim_view *then = &kept->held.view;
    const stashsim_view *now = server_view(facts, holder);
    if (is_load ? !layouts_agree(then, now) || kept->traits != hash_holder(facts, holder, true)
                : !settings_agree(then, now) || then->secret != now->secret) {
        report_failure(facts, ORACLE_DURABILITY, check, (failure_subject){0, holder, 0},
                       "after %s, %s is %s, but in %s it was %s", transaction_words(facts, done).text,
                       holder_words(facts, holder), settings_words_beside(facts, now, then).text, source,
                       settings_words_beside(facts, then, now).text);
    }
    row_pair pair;
    for (row_walk walk = walk_rows(then, now); !has_failed(facts) && next_pair(&walk, &pair);) {
        if (!came_back(facts, holder, kept, pair, is_load)) {
            report_failure(facts, ORACLE_DURABILITY, check, (failure_subject){0, holder, item_of_pair(pair)},
                           "after %s, %s has %s where %s had %s", transaction_words(facts, done).text,
                           holder_words(facts, holder), row_words_beside(facts, pair.second, pair.first).text,
                           source, row_words_beside(facts, pair.first, pair.second).text);
        }
    }
}

// Returns the first of the saved holders that isn't part of this one's tree.
static const saved_holder *compare_tree(const run_facts *facts, const transaction *done, uint16_t holder,
                                        const saved_holder *kept) {
    compare(facts, done, holder, kept);
    const stashsim_view *then = &kept->held.view;
    const saved_holder *next = kept + 1;
    for (uint32_t i = 0; i < then->row_count && !has_failed(facts); i++) {
        const stashsim_row *row = find_row(server_view(facts, holder), then->rows[i].id);
        if (!is_container_item(facts, then->rows[i].item)) {
            continue;
        }
        if (row == NULL || holder_in(facts, row) == STASHSIM_NOWHERE) {
            break; // the check that would have said so is skipped
        }
        next = compare_tree(facts, done, holder_in(facts, row), next);
    }
    return next;
}

static void note_save(durability *self, const run_facts *facts, const transaction *done) {
    saved_tree *slot = slot_of(self, facts, &done->command);
    if (slot != NULL && done->took_effect && is_inventory(facts, done->command.holder)) {
        slot->condition = INTACT;
        slot->holders.count = 0;
        remember_tree(facts, &slot->holders, done->command.holder);
    } else if (slot != NULL && done->outcome.result == STASHSIM_WRITE_FAILED &&
               (done->command.flags & (STASHSIM_TORN | STASHSIM_FAILED | STASHSIM_DRY)) == STASHSIM_TORN) {
        slot->condition = TORN;
    }
}

static void check_load(durability *self, const run_facts *facts, const transaction *done) {
    const saved_tree *slot = slot_of(self, facts, &done->command);
    uint16_t holder = done->command.holder;
    bool intact = slot != NULL && slot->condition == INTACT && done->command.count == 0;
    stashsim_result result = done->outcome.result;
    if (intact && done->took_effect && is_inventory(facts, holder)) {
        (void)compare_tree(facts, done, holder, slot->holders.at);
    } else if (intact ? result == STASHSIM_DAMAGED_SAVE || result == STASHSIM_NEWER_SAVE
                      : done->took_effect) {
        report_failure(facts, ORACLE_DURABILITY, intact ? "unreadable" : "damage-unnoticed",
                       (failure_subject){0, holder, 0}, "%s gave %s, although that save is %s",
                       transaction_words(facts, done).text, verdict_words(result),
                       intact                     ? "intact"
                       : done->command.count != 0 ? "spoilt"
                                                  : "torn or was never written");
    }
}

static void judge(void *state, const run_facts *facts, const transaction *done) {
    durability *self = state;
    const verb_info *verb = verb_in(&done->command);
    if (!target_has(facts, SHOWS_DETAILS)) {
        game_saves_judge(&self->of_game, facts, done);
        return;
    }
    if (verb->effect == SAVES_HOLDER) {
        note_save(self, facts, done);
    } else if (verb->effect == RESTORES_HOLDER && verb_takes(verb, ARG_SAVE_SLOT)) {
        check_load(self, facts, done);
    } else if (verb->effect == SAVES_WORLD && done->took_effect) {
        take_checkpoint(self, facts);
    }
    for (uint16_t holder = 0;
         verb->effect == RESTORES_WORLD && done->took_effect && holder < self->checkpoint.count; holder++) {
        compare(facts, done, holder, &self->checkpoint.at[holder]);
    }
}

const oracle_def durability_oracle = {.needs_one_of = RULE(SAVES_TOGETHER) | RULE(SAVES_APART),
                                      .state_size = sizeof(durability),
                                      .free = release,
                                      .on = {.started = start, .transaction = judge}};
