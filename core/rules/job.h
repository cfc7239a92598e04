// One operation on its way through plan, commit and events.
//
// A planner reads the state, asks hooks and appends edits; it changes nothing, unless its verb is a
// compound one, which runs its children instead. Hooks can run other operations, so planners hold stacks by
// value and edits by index.
#ifndef CORE_RULES_JOB_H
#define CORE_RULES_JOB_H

#include "core/rules/verbs.h"
#include "core/world/containers.h"

// The highest next id and next key that a checkpoint can hold. An operation that would pass one is refused.
#define ID_CEILING (UINT32_MAX - 0xFFFFFFU)
#define KEY_CEILING ((uint64_t)1 << 62)

typedef struct job job;
struct job {
    // Set by whoever starts it.
    stash_world *world;
    const stash_op *op;
    op_origin origin;
    bool guess;                      // on a client, by what it knows
    bool silent;                     // with no events
    bool restores;                   // part of a checkpoint, which loads whatever its ids and keys
    bool forced;                     // a drop that nothing about the item or the inventory can refuse
    void *context;                   // the verb's own
    stash_result (*plan)(job *self); // for a verb whose planner lies above the rules

    // What the operation names, found before its planner runs.
    inventory *inventory, *target;
    const contents *state; // of `inventory`: its own, or a draft
    stack stack;
    int32_t count; // 1 to stack.count

    // The plan. An inventory's edits are next to each other.
    uint32_t first_edit;
    bool out_of_memory;
    bool internal;                 // no units enter or leave an inventory, as definitions see it
    bool sets_layout, sets_traits; // of `inventory`
    stash_layout layout;
    blob_data *traits;
    bool announces; // a `dropped` or `used` event about `announced`
    stack announced;
    stash_point landing, velocity; // of the pickup that it makes
    uint64_t least_next_key;
    inventory *unborn; // for the containers that it makes, linked by `next`
    uint32_t unborn_count;
    bool prepared_target;     // `target` is a new inventory, which `apply` installs
    void (*apply)(job *self); // what is no edit; it can't fail

    uint32_t depth;
    bool numbered;
    stash_outcome outcome;
};

static inline uint32_t job_edit_count(const job *self) {
    return self->world->edits.count - self->first_edit;
}

static inline edit *job_edits(const job *self) {
    // C forbids adding even 0 to NULL.
    return self->first_edit > 0 ? self->world->edits.at + self->first_edit : self->world->edits.at;
}

static inline bool outcome_accepted(const stash_outcome *outcome) {
    return outcome->result == STASH_SUCCESS || outcome->count > 0;
}

// Runs all of it, between world_enter and world_leave.
INTERNAL stash_outcome job_run(job *self);
// Runs an operation that the core itself starts.
INTERNAL stash_outcome run_own_op(stash_world *world, const stash_op *op, op_origin origin);
// As world_leave, and after the outermost operation it empties the hands that are due.
INTERNAL void job_leave(stash_world *world, uint32_t entered);
// The parts of job_run. Planning sets the outcome; a commit that is out of memory changes nothing but that.
INTERNAL void job_plan(job *self);
INTERNAL void job_commit(job *self);
// Takes back all that the outcome and the amounts say was done.
INTERNAL void job_refuse(job *self, stash_result why);
// Marks the events that follow as this operation's.
INTERNAL void job_mark_events(job *self);

static inline void job_noted_edit(job *self, edit_kind kind, inventory *holder, const stack *after,
                                  int32_t note) {
    stash_world *world = self->world;
    if (VEC_ROOM(world_heap(world), world->edits, 1)) {
        world->edits.at[world->edits.count++] = (edit){kind, note, holder, *after};
    } else {
        self->out_of_memory = true;
    }
}

static inline void job_edit(job *self, edit_kind kind, inventory *holder, const stack *after) {
    job_noted_edit(self, kind, holder, after, 0);
}

// STASH_SUCCESS, `refusal`, or STASH_INVALID_ITEM if a hook changed something. It completes the question.
INTERNAL stash_result job_ask_hooks(job *self, const inventory *about, stash_question *question,
                                    stash_result refusal);

static inline stash_result job_ask(job *self, stash_check check, const inventory *about, const stack *units,
                                   stash_result refusal) {
    if (self->guess || ((self->world->watchers.checks | about->watchers.checks) & STASH_BIT(check)) == 0) {
        return STASH_SUCCESS;
    }
    stash_question question = {.check = check};
    if (units != NULL) {
        question.item = units->item;
        question.stack = units->id;
        question.count = units->count;
    }
    return job_ask_hooks(self, about, &question, refusal);
}

// Applies the edits from index `first` on to a draft. Returns false when out of memory.
INTERNAL bool draft_apply(stash_world *world, contents *draft, uint32_t first);
// The world's spare draft, and its way back.
INTERNAL contents draft_borrow(stash_world *world);
INTERNAL void draft_return(stash_world *world, contents *draft);
// Makes `*state` the draft, if it isn't yet, and applies the edits from index `first` on.
INTERNAL void draft_advance(job *self, contents *draft, const contents **state, uint32_t first);

#endif
