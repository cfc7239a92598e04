// The reference model: a second implementation of docs/libstash/rules.md that shares no code with libstash.
//
// It follows the history that REPORTS_NESTING in sim/spec/target.h describes. A function that returns false
// has found the target to differ, and has filled `difference`; the model is then of no use until it is reset.
#ifndef SIM_ORACLES_MODEL_MODEL_H
#define SIM_ORACLES_MODEL_MODEL_H

#include "sim/spec/target.h"

typedef struct model model;

typedef struct model_difference {
    const char *check; // a static word such as "result", "count", "stacks", "cooldown"
    uint16_t holder;   // STASHSIM_NOWHERE if none
    char message[400]; // what the rules give and what was found, in the scenario's names
} model_difference;

// Where the model reads what the hashes in rows and views stand for.
typedef struct model_source {
    const target_table *target;
    void *self;
    uint16_t endpoint;
} model_source;

// The model knows a container by its key, and everyone else by a holder's number.
typedef struct model_numbering {
    const void *context;
    uint64_t (*key_of)(const void *context, uint16_t holder); // 0 if it has none
    uint16_t (*holder_of)(const void *context, uint64_t key);
} model_numbering;

model *model_create(void);
void model_destroy(model *self);
// The declared world at tick 0, with nobody connected. Keeps its memory. `world` outlives the run.
void model_reset(model *self, const scenario *world, model_numbering numbering);

// Bracket each server tick. `now` may jump. The second finds timers that were due and didn't run.
void model_tick_begins(model *self, uint64_t now);
bool model_tick_ends(model *self, model_difference *difference);
// The server has nothing more to run for now. It finds hands that were due and weren't emptied.
bool model_rests(model *self, model_difference *difference);

// The model interprets vetoes itself. What other hooks do reaches it as commands.
void model_arm_veto(model *self, const hook *veto);
void model_unhook(model *self, uint16_t holder);

bool model_begin(model *self, const stashsim_command *command, command_origin origin, uint32_t depth,
                 model_difference *difference);
// From now on each command is told its hooks' questions, with the second.
void model_expect_questions(model *self);
void model_asked(model *self, const hook_question *question);
// Runs the innermost open command by the rules, and compares the outcome and the questions.
bool model_handled(model *self, const stashsim_command *command, const stashsim_outcome *outcome,
                   model_difference *difference);
// A game's own code has had a say in the innermost open command, if any, so the rules no longer define it.
void model_overrule(model *self);
bool model_is_overruled(const model *self);
// Closes the innermost open command without running it, for one whose effect the rules don't define
// (IMPORT, a game's verb or verdict). The caller then adopts what changed.
void model_skip(model *self, const stashsim_outcome *outcome);
// Gives each holder that has changed in the model, once, and returns which of its stacks have. Then NULL.
const id_set *model_next_changed(model *self, uint16_t *number);

// Here and below, a view must be a copy that outlasts calls to the target. `ids` are all that may have
// changed on either side since the two were last compared.
bool model_compare(model *self, uint16_t holder, const stashsim_view *view, const id_set *ids,
                   const model_source *source, model_difference *difference);
// A player isn't observed afresh until their kill has ended.
bool model_is_killing(const model *self, uint16_t player);
bool model_compare_consents(model *self, const model_source *source, model_difference *difference);
bool model_compare_player(model *self, uint16_t player, const stashsim_player_view *view,
                          model_difference *difference);
// Takes the holder over as observed.
void model_adopt(model *self, uint16_t holder, const stashsim_view *view, const model_source *source);
// Follows the last holder that is adopted from the server, and comes before the players.
void model_link_adopted(model *self);
void model_adopt_player(model *self, uint16_t player, const stashsim_player_view *view);

// For a second model that stands for one client: adopt the confirmed holders that the pending requests name,
// run each request as "Prediction" in docs/libstash/rules.md says, then compare with what the client shows.
void model_predict(model *self, const stashsim_command *request);
bool model_compare_shown(model *self, uint16_t holder, const stashsim_view *shown,
                         model_difference *difference);

#endif
