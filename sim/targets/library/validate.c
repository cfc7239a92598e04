// Finds all that is wrong with a game's table, before any of its code runs.
#include <stdarg.h>
#include <stdio.h>

#include "sim/language/language.h"
#include "sim/spec/advice.h"
#include "sim/spec/game_words.h"
#include "sim/targets/library/install.h"

enum {
    LONGEST_NAME = 32,
    LAST_GAME_TRAIT_TYPE = 253,
    MAX_INVARIANTS = 256
};

typedef struct review {
    const stashsim_game *table;
    const char *origin;
    text *error;
    bool failed;
    name_list names; // of the list in hand
} review;

PRINTF_LIKE(3, 4) static bool require(review *self, bool condition, const char *format, ...) {
    if (!condition) {
        char message[400];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(message, sizeof message, as_the_game_spells(format), arguments);
        va_end(arguments);
        text_printf(self->error, "%s: %s\n", self->origin, message);
        self->failed = true;
    }
    return condition;
}

static bool check_version(review *self, const char *what, uint32_t version) {
    return require(self, version != 0, "the %s's `version` is 0; set it to STASHSIM_INTERFACE_VERSION",
                   what) &&
           require(self, version <= STASHSIM_INTERFACE_VERSION,
                   "the %s was built for interface version %u, but this stashsim has version %d; rebuild it "
                   "with this release's headers, or use a later stashsim",
                   what, version, STASHSIM_INTERFACE_VERSION);
}

// False once the list is too long to go on reading.
static bool check_name(review *self, const char *what, const char *name, uint32_t limit) {
    if (!require(self, self->names.count < limit,
                 "there are more than the limit of %u %ss; does the list end with a NULL name?", limit,
                 what)) {
        return false;
    }
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz_0123456789");
    require(self, name[0] >= 'a' && name[length] == '\0' && length <= LONGEST_NAME,
            "%s '%.40s' needs a name of up to %d lower-case letters, digits and underscores", what, name,
            LONGEST_NAME);
    for (uint32_t i = 0; i < self->names.count; i++) {
        require(self, strcmp(self->names.at[i], name) != 0, "%s '%.40s' is listed twice", what, name);
    }
    *ARRAY_ADD(self->names) = name;
    return true;
}

// Only the words of the first release. A game may have taken any later one, and then its own meaning wins.
static bool is_builtin_verb(const char *name) {
    static const char *const others[] = {"tick", "swap", "wait",    "settle", "stall", "net",   "hold", "cut",
                                         "lose", "dup",  "corrupt", "delay",  "hook",  "flood", "edit"};
    bool found = false;
    for (const verb_info *verb = verb_table; verb < verb_table + VERB_LIMIT; verb++) {
        found |=
            is_listed_by_games(verb) && !(verb->traits & SINCE_INTERFACE_2) && strcmp(verb->name, name) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        found |= strcmp(others[i], name) == 0;
    }
    return found;
}

static void check_arguments(review *self, const stashsim_game_verb *verb) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < STASHSIM_MAX_ARGUMENTS && verb->arguments[i] != STASHSIM_ARG_END; i++) {
        uint32_t kind =
            verb->arguments[i] == STASHSIM_ARG_STACK ? STASHSIM_ARG_INVENTORY : verb->arguments[i];
        if (require(self, kind <= STASHSIM_ARG_NUMBER, "argument %u of verb '%s' is no stashsim_argument",
                    i + 1, verb->name)) {
            require(self, (seen >> kind & 1) == 0,
                    "argument %u of verb '%s' fills the same field as an earlier one", i + 1, verb->name);
            seen |= 1U << kind;
        }
    }
}

static void check_verbs(review *self) {
    for (const stashsim_game_verb *verb = self->table->verbs;
         verb != NULL && verb->name != NULL && check_name(self, "verb", verb->name, STASHSIM_MAX_GAME_VERBS);
         verb++) {
        require(self, !is_builtin_verb(verb->name), "verb '%s' has the name of a built-in one", verb->name);
        require(self, verb->least <= verb->most, "verb '%s' has a `least` above its `most`", verb->name);
        require(self, verb->run != NULL || self->table->target != NULL, "verb '%s' has no `run`", verb->name);
        require(self, verb->run == NULL || self->table->target == NULL,
                "verb '%s' has a `run`, but a target gets its verbs through `submit`", verb->name);
        check_arguments(self, verb);
    }
    self->names.count = 0;
}

static void check_traits(review *self) {
    for (const stashsim_game_trait *trait = self->table->traits;
         trait != NULL && trait->name != NULL &&
         check_name(self, "trait", trait->name, STASHSIM_MAX_GAME_TRAITS);
         trait++) {
        require(self, !is_option_word(trait->name), "trait '%s' has the name of a built-in option",
                trait->name);
        require(self, trait->type >= STASH_TRAIT_FIRST_CUSTOM && trait->type <= LAST_GAME_TRAIT_TYPE,
                "trait '%s' needs a `type` from %d to %d", trait->name, STASH_TRAIT_FIRST_CUSTOM,
                LAST_GAME_TRAIT_TYPE);
        require(self, trait->least <= trait->most, "trait '%s' has a `least` above its `most`", trait->name);
        bool has_parent = trait->parent == 0;
        for (const stashsim_game_trait *earlier = self->table->traits; earlier < trait; earlier++) {
            require(self, earlier->type != trait->type, "traits '%s' and '%s' have one `type`", earlier->name,
                    trait->name);
            has_parent |= earlier->type == trait->parent;
        }
        require(self, has_parent, "the `parent` of trait '%s' is no earlier trait of the list", trait->name);
    }
    self->names.count = 0;
}

static void check_runtime_types(review *self) {
    const stash_runtime_type_def *type = self->table->runtime_types;
    for (uint32_t number = 2; type != NULL && type->name != NULL &&
                              check_name(self, "runtime type", type->name, STASHSIM_MAX_RUNTIME_TYPES);
         type = runtime_type_in(self->table, number++)) {
        if (!require(self, type->size > offsetof(stash_runtime_type_def, user),
                     "runtime type '%s' needs its `size` set to sizeof(stash_runtime_type_def)",
                     type->name)) {
            break;
        }
        require(self, strcmp(type->name, "number") != 0,
                "runtime type 'number' has the name of the built-in one");
        require(self,
                type->create != NULL && type->destroy != NULL && type->write != NULL && type->read != NULL,
                "runtime type '%s' needs all of `create`, `destroy`, `write` and `read`", type->name);
    }
    self->names.count = 0;
}

static void check_invariants(review *self) {
    for (const stashsim_invariant *each = self->table->invariants;
         each != NULL && each->name != NULL && check_name(self, "invariant", each->name, MAX_INVARIANTS);
         each++) {
        require(self, each->holds != NULL, "invariant '%s' has no `holds`", each->name);
    }
    self->names.count = 0;
}

static void check_points(review *self, const char *what, const char *const *list, uint32_t limit) {
    for (uint32_t i = 0; list != NULL && list[i] != NULL; i++) {
        size_t length = strspn(list[i], "abcdefghijklmnopqrstuvwxyz_-0123456789");
        if (!require(self, i < limit, "there are more than the limit of %u %ss; does the list end with NULL?",
                     limit, what)) {
            return;
        }
        require(self, list[i][0] >= 'a' && list[i][length] == '\0' && length <= LONGEST_NAME,
                "%s '%.40s' needs a name of up to %d lower-case letters, digits, hyphens and underscores",
                what, list[i], LONGEST_NAME);
        require(self, find_game_name((game_names){list, i}, list[i]) == i, "%s '%.40s' is listed twice", what,
                list[i]);
    }
}

static void check_declarations(review *self, const stashsim_target *target) {
    const struct {
        const char *name;
        uint32_t given, known;
    } fields[] = {{"transport", target->transport, STASHSIM_STREAM},
                  {"rules", target->rules, STASHSIM_RULE_DEAD_MAY_ACT * 2 - 1},
                  {"features", target->features, STASHSIM_HAS_TIMED_RECIPES * 2 - 1},
                  {"liberties", target->liberties, STASHSIM_MAY_CHANGE_DATA * 2 - 1},
                  {"hooks", target->hooks, STASHSIM_HOOK_BIT(HOOK_MOMENT_COUNT) - 1},
                  {"disk_faults", target->disk_faults, STASHSIM_FAILED | STASHSIM_TORN | STASHSIM_LATE}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        require(self, (fields[i].given & ~fields[i].known) == 0,
                "the target's `%s` has 0x%x, which means nothing there; was it built for a later release?",
                fields[i].name, fields[i].given & ~fields[i].known);
    }
    require(self,
            !(target->features & STASHSIM_HAS_CONFIRMED_COPY) ||
                !(target->liberties & STASHSIM_MAY_PREDICT_IN_PLACE),
            "a client can't both have STASHSIM_HAS_CONFIRMED_COPY and STASHSIM_MAY_PREDICT_IN_PLACE");
    check_points(self, "probe", target->probes, STASHSIM_MAX_PROBES);
    check_points(self, "chance", target->chances, STASHSIM_MAX_CHANCES);
}

static bool lists(const stashsim_target *target, stashsim_verb verb) {
    return ((target->verbs | target->requests) & STASHSIM_VERB_BIT(verb)) != 0;
}

static void check_target_verbs(review *self, const stashsim_target *target) {
    require(self, (target->verbs & STASHSIM_VERB_BIT(STASHSIM_ADD)) != 0,
            "the target's `verbs` lack STASHSIM_ADD, so no item would ever exist");
    const struct {
        stashsim_verb verb;
        uint32_t since_version;
    } limited[] = {{STASHSIM_PRESET, UINT32_MAX},  {STASHSIM_TRAIT, 2},           {STASHSIM_UNTRAIT, 2},
                   {STASHSIM_TRIGGER, UINT32_MAX}, {STASHSIM_IMPORT, UINT32_MAX}, {STASHSIM_FORGE, 2}};
    for (size_t i = 0; i < COUNT_OF(limited); i++) {
        require(self, !lists(target, limited[i].verb) || target->version >= limited[i].since_version,
                "the target's `verbs` have `%s`, which is libstash's alone; make it a verb of the game",
                verb_name(limited[i].verb));
    }
    require(self,
            target->observe != NULL || target->observe_slots == NULL ||
                !(lists(target, STASHSIM_DROP) || lists(target, STASHSIM_DROP_ALL)),
            "the target can drop, so it needs `observe` for the ground; if what is dropped is gone, list "
            "STASHSIM_REMOVE instead");
}

static void check_prerequisites(review *self, const stashsim_target *target) {
    bool reports = (target->reports & STASHSIM_REPORTS_HANDLED) != 0;
    bool shows_players = target->observe_player != NULL;
    bool has_windows = (target->features & STASHSIM_HAS_WINDOWS) != 0;
    bool has_timers = (target->features & STASHSIM_HAS_TIMED_RECIPES) != 0;
    require(self, !has_windows || shows_players,
            "the target has STASHSIM_HAS_WINDOWS, which needs `observe_player`");
    require(self, !has_windows || lists(target, STASHSIM_OPEN),
            "the target has STASHSIM_HAS_WINDOWS, which needs STASHSIM_OPEN among its verbs");
    require(self, !lists(target, STASHSIM_OPEN_FOR) || has_windows,
            "the target has STASHSIM_OPEN_FOR, which needs STASHSIM_HAS_WINDOWS");
    require(self, !has_timers || shows_players,
            "the target has STASHSIM_HAS_TIMED_RECIPES, which needs `observe_player`");
    require(self, !has_timers || lists(target, STASHSIM_MAKE),
            "the target has STASHSIM_HAS_TIMED_RECIPES, which needs STASHSIM_MAKE among its verbs");
    require(self, !(target->rules & STASHSIM_RULE_DEAD_MAY_ACT) || shows_players,
            "the target has STASHSIM_RULE_DEAD_MAY_ACT, which needs `observe_player`");
    require(self, !lists(target, STASHSIM_MAKE) || reports,
            "the target has `make`, which needs STASHSIM_REPORTS_HANDLED, to tell a product from a dupe");
    require(self, !lists(target, STASHSIM_TRADE) || (target->features & STASHSIM_HAS_CURSORS),
            "the target has `trade`, which needs STASHSIM_HAS_CURSORS, since each offer is an inventory with "
            "`returns`");
    require(self, !lists(target, STASHSIM_FORGE) || reports,
            "the target has `forge`, which needs STASHSIM_REPORTS_HANDLED to say what the bytes came to");
}

static void check_target(review *self, const stashsim_target *target) {
    const struct {
        const char *name;
        bool given;
    } needed[] = {{"name", target->name != NULL},
                  {"create", target->create != NULL},
                  {"destroy", target->destroy != NULL},
                  {"submit", target->submit != NULL},
                  {"tick", target->tick != NULL || target->transport == STASHSIM_STREAM},
                  {"deliver", target->deliver != NULL},
                  {"observe", target->observe != NULL || target->observe_slots != NULL}};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        require(self, needed[i].given, "the target has no `%s`, which is required", needed[i].name);
    }
    check_target_verbs(self, target);
    check_declarations(self, target);
    if (target->version >= 2) {
        check_prerequisites(self, target);
    }
    const stashsim_game *table = self->table;
    require(
        self,
        table->traits == NULL && table->runtime_types == NULL && table->create == NULL &&
            table->destroy == NULL,
        "`traits`, `runtime_types`, `create` and `destroy` are for libstash, but the game has a `target`");
}

bool check_versions(const stashsim_game *table, const char *origin, text *error) {
    review self = {.table = table, .origin = origin, .error = error};
    return require(&self, table != NULL, "stashsim_game_entry returned NULL") &&
           check_version(&self, "game", table->version) &&
           (table->target == NULL || check_version(&self, "target", table->target->version));
}

bool game_validate(const stashsim_game *table, const char *origin, text *error) {
    review self = {.table = table, .origin = origin, .error = error};
    require(&self, table->name != NULL, "the game has no `name`");
    if (table->target != NULL) {
        check_target(&self, table->target);
    }
    check_verbs(&self);
    check_traits(&self);
    check_runtime_types(&self);
    check_invariants(&self);
    ARRAY_FREE(self.names);
    return !self.failed;
}
