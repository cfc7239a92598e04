// A player's one window, which gives them access to an inventory and has it sent to them.
#include "core/replication/replication.h"
#include "core/rules/rules.h"

static inventory *window_of(const stash_world *world, stash_player player) {
    return inventory_find(world, world->players[player].window);
}

bool is_under_window(const stash_world *world, const inventory *asked, stash_player player) {
    const inventory *shown = window_of(world, player);
    return shown != NULL && is_within(world, asked, shown);
}

void set_window(const job *cause, stash_player player, inventory *shown) {
    stash_world *world = cause->world;
    inventory *former = window_of(world, player);
    if (shown == former) {
        return;
    }
    world->players[player].window = shown != NULL ? shown->handle : 0;
    world->players[player].window_given =
        DEFECT(SECOND_VIEWER_NOT_TOLD) && shown != NULL && cause->op->verb == STASH_OPEN_FOR;
    replicate_player(world, player);
    // The new one first, so that what both show is never withdrawn.
    if (shown != NULL) {
        set_add(&world->windowed, player);
        relevancy_of_pair(world, player, shown);
    } else {
        set_remove(&world->windowed, player);
    }
    if (former != NULL) {
        relevancy_of_pair(world, player, former);
        hands_fall_due(cause, player);
    }
}

void end_windows_within(const job *cause, const inventory *outer) {
    const stash_world *world = cause->world;
    EACH_PLAYER(player, &world->windowed, world) {
        if (is_within(world, window_of(world, player), outer)) {
            PROBE_IF(is_inner(outer), WINDOW_LOSES_CONTAINER);
            set_window(cause, player, NULL);
        }
    }
}

void end_windows_out_of_reach(const job *cause) {
    const stash_world *world = cause->world;
    EACH_PLAYER(player, &world->windowed, world) {
        if (!is_in_reach(world, window_of(world, player), player)) {
            PROBE(WINDOW_OUT_OF_RANGE);
            set_window(cause, player, NULL);
        }
    }
}

static void apply_window(job *self) {
    set_window(self, self->op->verb == STASH_OPEN ? self->op->player : self->op->subject, self->inventory);
}

stash_result plan_window(job *self) {
    const stash_world *world = self->world;
    uint32_t others = 0;
    EACH_PLAYER(player, &world->windowed, world) {
        others += player != self->op->player && window_of(world, player) == self->inventory;
    }
    if (self->inventory->max_users != 0 && others >= self->inventory->max_users) {
        PROBE(TOO_MANY_USERS);
        return STASH_NOT_ALLOWED;
    }
    self->apply = apply_window;
    return STASH_SUCCESS;
}

stash_result plan_open_for(job *self) {
    self->apply = apply_window;
    return self->world->players[self->op->subject].present ? STASH_SUCCESS : STASH_NOT_ALLOWED;
}
