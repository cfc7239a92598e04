// Players coming, going, walking and dying, and the end of an inventory.
#include "core/replication/replication.h"
#include "core/rules/rules.h"

void end_inventory(const job *cause, inventory *gone) {
    stash_world *world = cause->world;
    end_windows_within(cause, gone);
    void_consents(world, gone);
    for (uint32_t i = 0; gone->listed_as_ticking; i++) {
        if (world->ticking.at[i] == gone->handle) {
            // Blanked, not cut, because the every-tick pass may be walking the list.
            world->ticking.at[i] = 0;
            gone->listed_as_ticking = false;
        }
    }
    if (DEFECT(RESPAWN_REUSES_EPOCH) && gone->starter) {
        world->players[gone->carrier].round_starter_ended = world->round;
    }
    forget_opened(world, gone);
    replicate_destruction(world, gone);
    inventory_retire(world, gone);
}

static void apply_destroy(job *self) {
    stash_world *world = self->world;
    inventory *gone = self->inventory;
    PROBE_IF(world->events.delivering, LISTENER_DESTROYS);
    end_inventory(self, gone);
    if (DEFECT(LISTENER_FREES_TARGET) && world->events.delivering) {
        world->destroyed = gone->next;
        inventory_free(world, gone);
    }
}

stash_result plan_destroy(job *self) {
    // Last first, which moves no other stack.
    for (uint32_t i = self->state->stacks.count; i > 0; i--) {
        job_edit(self, EDIT_ERASE, self->inventory, &self->state->stacks.at[i - 1]);
    }
    self->apply = apply_destroy;
    return STASH_SUCCESS;
}

static void apply_walk(job *self) {
    player_state *walker = &self->world->players[self->op->subject];
    stash_point from = walker->at;
    walker->at = clamp_point(self->op->at);
    release_opened(self, 0);
    end_windows_out_of_reach(self);
    relevancy_of_player(self->world, self->op->subject, from);
}

stash_result plan_walk(job *self) {
    self->apply = apply_walk;
    return STASH_SUCCESS;
}

static void install_starter(stash_world *world, stash_player player, inventory *made) {
    inventory_configure(made, &world->starter);
    made->owner = made->carrier = player;
    made->starter = true;
    contents_set_traits(&world->store, &made->contents, world->starter_traits);
    inventory_publish(world, made);
    emit(world, STASH_EVENT_UPDATED, made, NULL, 0);
    OBSERVE(world, changed, made->handle, ANY_STACK);
    PROBE(STARTER_MADE);
}

static bool is_second_login(const job *self) {
    return self->op->verb == STASH_JOIN && self->world->players[self->op->subject].connection != NULL;
}

static void apply_presence(job *self) {
    stash_world *world = self->world;
    const stash_op *op = self->op;
    if (op->verb == STASH_RESPAWN) {
        world->players[op->subject].dead = false;
    } else {
        PROBE_IF(is_second_login(self), SECOND_LOGIN);
        bool keeps_window = DEFECT(WINDOW_SURVIVES_LOGIN) && is_second_login(self);
        bool says_why = op->verb == STASH_LEAVE && (uint64_t)op->value <= STASH_ENDED_BY_MEMORY;
        server_detach(world, op->subject, says_why ? (stash_ending)op->value : STASH_ENDED_BY_CHOICE);
        world->players[op->subject].present = op->verb == STASH_JOIN;
        release_opened(self, op->subject);
        if (!keeps_window) {
            set_window(self, op->subject, NULL);
        }
        end_timed_action(world, op->subject);
        hands_fall_due(self, op->subject);
    }
    if (self->target != NULL) {
        install_starter(world, op->subject, self->target);
    }
    if (self->context != NULL) {
        server_attach(world, self->context);
    }
}

// The context of STASH_JOIN is the new connection, or NULL. The value of STASH_LEAVE is a stash_ending.
stash_result plan_presence(job *self) {
    stash_world *world = self->world;
    const player_state *player = &world->players[self->op->subject];
    self->apply = apply_presence;
    bool alive = self->op->verb == STASH_RESPAWN || (self->op->verb == STASH_JOIN && !player->dead);
    if (world->has_starter && alive && player->carried == NULL && !self->op->dry &&
        (self->op->subject > world->slots.count ||
         world->slots.at[self->op->subject - 1].inventory == NULL)) {
        self->target = inventory_prepare(world, self->op->subject, &world->starter.preset.layout);
        self->out_of_memory = self->target == NULL;
        self->prepared_target = self->target != NULL;
    }
    return STASH_SUCCESS;
}

// False when out of memory, and then what wasn't dropped is kept.
static bool drop_body_inventory(job *self, stash_inventory handle, bool starter) {
    stash_op op = {.verb = STASH_DROP_ALL, .inventory = handle};
    if (inventory_find(self->world, handle) != NULL &&
        run_own_op(self->world, &op, FROM_PARENT).result == STASH_OUT_OF_MEMORY) {
        return false;
    }
    op.verb = STASH_DESTROY;
    return !starter || inventory_find(self->world, handle) == NULL ||
           run_own_op(self->world, &op, FROM_PARENT).result != STASH_OUT_OF_MEMORY;
}

// False when out of memory.
static bool begin_death(job *self, player_state *victim) {
    const inventory *used =
        victim->busy_until != 0 ? inventory_find(self->world, victim->action->op.inventory) : NULL;
    victim->dead = true;
    if (DEFECT(MAKE_SURVIVES_DEATH) && used != NULL && used->drops_on_death &&
        used->carrier == self->op->subject) {
        victim->action->paid = true;
    } else {
        end_timed_action(self->world, self->op->subject);
    }
    set_window(self, self->op->subject, NULL);
    return empty_hands_now(self, self->op->subject);
}

static void apply_death(job *self) {
    release_opened(self, self->op->subject);
}

stash_result plan_kill(job *self) {
    stash_world *world = self->world;
    player_state *victim = &world->players[self->op->subject];
    // The edits serve as the list of inventories, and are gone before the commit.
    for (int starters = 0; starters <= 1 && !self->op->dry; starters++) {
        for (inventory *carried = victim->carried; carried != NULL; carried = carried->next) {
            if (carried->drops_on_death && carried->starter == starters) {
                job_noted_edit(self, EDIT_ERASE, carried, &(stack){.id = carried->handle}, starters);
            }
        }
    }
    if (!self->out_of_memory && !self->op->dry) {
        self->out_of_memory = !begin_death(self, victim);
    }
    victim->is_dying = DEFECT(KEPT_AND_DROPPED);
    for (uint32_t i = 0; i < job_edit_count(self) && !self->out_of_memory; i++) {
        self->out_of_memory =
            !drop_body_inventory(self, job_edits(self)[i].after.id, job_edits(self)[i].note != 0);
    }
    if (DEFECT(KEPT_AND_DROPPED)) {
        victim->is_dying = false;
    }
    world->edits.count = self->first_edit;
    self->apply = world->def.refuses_the_dead ? apply_death : NULL;
    return STASH_SUCCESS;
}
