// What an audit does after the run, to copies of the server's world and through the public headers alone.
#ifndef SIM_TARGETS_AUDIT_DRILLS_H
#define SIM_TARGETS_AUDIT_DRILLS_H

#include "sim/targets/audit/audit.h"

enum {
    DERIVED_TRAIT_TYPE = MAX_STACKS_TRAIT_TYPE + 1, // from the mark
    FUSSY_TRAIT_TYPE,                               // takes what extra_items says
    PLAIN_STACK = 5,
    COOLING_STACK = 4,
    LAST_TRIGGER = 31
};

// No scenario's name has a control character.
#define PLAIN_NAME "\1plain"
#define PLAIN_OLD_NAME "\1old"
#define TOOL_NAME "\1tool" // 2x1, rotates, has runtime state
#define COOLING_NAME "\1cooling"

// An operation, with what it points to.
typedef struct trial {
    stash_op op;
    stash_amount amounts[3];
    stash_trait trait;
} trial;

// copies.c
// False if the catalogue has no room for them.
bool define_extra_items(audit *self);
// The server's settings, with at least two players and no connections.
stash_world_def copy_def(audit *self, stash_inventory_def *starter, shape_traits *traits);
stash_world *world_of(const stash_world_def *def);
stash_world *empty_world(audit *self);
// Makes a new world the same as the server's, and adds an inventory of the extra items.
void fill_copy(audit *self, stash_world *world);
stash_world *copy_world(audit *self);
stash_inventory add_inventory(audit *self, stash_world *world, int32_t width, int32_t height);
stash_view view_of(const stash_world *world, stash_inventory handle);
stash_outcome add_units(stash_world *world, stash_inventory handle, stash_item item, int32_t count);
// A checkpoint, in place 0 of an empty storage.
stash_result take_image(stash_world *world, text *image);
stash_result restore_image(stash_world *world, const text *image, stash_load_report *report);
bool same_text(const text *a, const text *b);
uint64_t hash_world(stash_world *world);
// Of the stacks, without their keys.
uint64_t hash_stacks(const stash_view *view);

// trials.c
stash_inventory draw_inventory(audit *self, const stash_world *world);
// An operation of the server's or a player's that is likely to do something.
void draw_trial(audit *self, const stash_world *world, trial *out);
void draw_trial_in(audit *self, const stash_world *world, const stash_view *view, stash_verb verb,
                   trial *out);

void drill_catalog(audit *self);
void drill_definitions(audit *self);
void drill_arguments(audit *self);
void drill_callbacks(audit *self);
void drill_watchers(audit *self);
void drill_plans(audit *self);
void drill_starved_world(audit *self);
void drill_forged_saves(audit *self);
void drill_forged_checkpoints(audit *self);
void drill_session(audit *self);
void drill_out_of_sight(audit *self);
void drill_large_state(audit *self);
void drill_steady_memory(audit *self);
void drill_starved_session(audit *self);
void drill_forged_packets(audit *self);

#endif
