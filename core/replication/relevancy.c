// Who receives what. It is worked out when something moves or changes hands, never on every tick.
#include "core/replication/replication.h"
#include "core/world/containers.h"

enum {
    GRACE_S = 5
};

static audience *audience_of(stash_world *world, grace_period of) {
    if (of.holder != 0) {
        inventory *holder = inventory_find(world, of.holder);
        return holder != NULL ? &holder->audience : NULL;
    }
    pickup *found = ground_find(&world->ground, of.pickup);
    return found != NULL ? &found->audience : NULL;
}

static void leave_audience(audience *of, stash_player player) {
    set_remove(&of->viewers, player);
    set_remove(&of->leaving, player);
}

static void withdraw(stash_world *world, connection *self, audience *from, grace_period subject) {
    leave_audience(from, connection_player(self));
    queue_change(world, self, (change_ref){.holder = subject.holder, .id = subject.pickup});
}

static void withdraw_with_contents(stash_world *world, connection *self, inventory *holder) {
    if (holder != NULL && set_has(&holder->audience.viewers, connection_player(self))) {
        withdraw(world, self, &holder->audience, (grace_period){.holder = holder->handle});
        uint32_t next = 0;
        for (inventory *inner; (inner = next_inner(world, &holder->contents, &next)) != NULL;) {
            withdraw_with_contents(world, self, inner);
        }
    }
}

// Drops the periods that have been called off, before the same thing can begin another.
static void prune_graces(stash_world *world, connection *self) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->graces.count; i++) {
        const audience *of = audience_of(world, self->graces.at[i]);
        if (of != NULL && set_has(&of->leaving, connection_player(self))) {
            self->graces.at[kept++] = self->graces.at[i];
        }
    }
    self->graces.count = kept;
}

void relevancy_end_graces(stash_world *world, connection *self) {
    uint32_t ended = 0;
    for (; ended < self->graces.count && self->graces.at[ended].ends_at <= world->now; ended++) {
        grace_period over = self->graces.at[ended];
        pickup *lying = ground_find(&world->ground, over.pickup);
        inventory *holder =
            lying != NULL ? container_find(world, lying->stack.key) : inventory_find(world, over.holder);
        PROBE_IF(lying != NULL || holder != NULL, GRACE_ENDS);
        if (lying != NULL) {
            withdraw(world, self, &lying->audience, over);
        }
        withdraw_with_contents(world, self, holder);
    }
    VEC_CUT(self->graces, 0, ended);
    if (ended > 0 && world->container_count > 0) {
        prune_graces(world, self);
    }
}

// Returns whether the player has just become a viewer.
static bool follow_range(stash_world *world, connection *self, audience *of, grace_period subject,
                         bool in_range) {
    stash_player player = connection_player(self);
    bool viewing = set_has(&of->viewers, player);
    if (in_range) {
        PROBE_IF(set_has(&of->leaving, player), RETURN_WITHIN_GRACE);
        set_remove(&of->leaving, player);
        set_add(&of->viewers, player);
    } else if (viewing && !set_has(&of->leaving, player)) {
        if (!VEC_ROOM(world_heap(world), self->graces, 1)) {
            channel_fail(&self->channel, STASH_ENDED_BY_MEMORY);
            return false;
        }
        set_add(&of->leaving, player);
        subject.ends_at = world->now + (uint64_t)GRACE_S * world->def.tick_rate;
        self->graces.at[self->graces.count++] = subject;
    }
    return in_range && !viewing;
}

static void queue_entry(stash_world *world, connection *self, stash_inventory holder, const stack *entry,
                        bool runtime) {
    if (!runtime || entry->runtime != NULL) {
        queue_change(world, self, (change_ref){.holder = holder, .id = entry->id, .runtime = runtime});
    }
}

static bool is_reentry(const subscription *current, const inventory *holder) {
    return current->epoch > 1 && !holder->owner_only && !is_inner(holder);
}

static void subscribe(stash_world *world, connection *self, inventory *holder) {
    uint32_t slot = slot_index(holder->handle);
    if (!VEC_RESERVE(world_heap(world), self->subscriptions, slot + 1)) {
        set_remove(&holder->audience.viewers, connection_player(self));
        channel_fail(&self->channel, STASH_ENDED_BY_MEMORY);
        return;
    }
    while (self->subscriptions.count <= slot) {
        self->subscriptions.at[self->subscriptions.count++] = (subscription){0};
    }
    subscription *current = &self->subscriptions.at[slot];
    bool reuses = DEFECT(RESPAWN_REUSES_EPOCH) && holder->starter && holder->contents.next_id == 1 &&
                  current->epoch > 0 && world->players[holder->carrier].round_starter_ended != world->round;
    *current = (subscription){current->epoch + !reuses, world->round};
    queue_change(world, self, (change_ref){.holder = holder->handle});
    PROBE_IF(is_reentry(current, holder) && holder->carrier == 0, REENTRY);
    if (DEFECT(REENTRY_NO_STATE) && is_reentry(current, holder)) {
        return;
    }
    for (int runtime = 0; runtime <= 1; runtime++) {
        for (uint32_t i = 0; i < holder->contents.stacks.count; i++) {
            queue_entry(world, self, holder->handle, &holder->contents.stacks.at[i], runtime);
        }
    }
}

// Whether they receive a container's inventory along with its item.
static bool comes_with_item(const stash_world *world, const inventory *inner, stash_player player) {
    const inventory *outer = parent_of(world, inner);
    if (outer != NULL) {
        return set_has(&outer->audience.viewers, player);
    }
    const pickup *lying = inner->open_to_anyone ? ground_find(&world->ground, inner->item.id) : NULL;
    return lying != NULL && set_has(&lying->audience.viewers, player);
}

bool is_near_enough_to_send(const stash_world *world, const inventory *holder, stash_player player) {
    return outermost_of(world, holder)->carrier != 0 ||
           within(world->players[player].at, inventory_point(world, holder), world->def.cull_distance);
}

static void review_inventory(stash_world *world, connection *self, inventory *holder) {
    stash_player player = connection_player(self);
    grace_period subject = {.holder = holder->handle};
    bool was_viewing = set_has(&holder->audience.viewers, player);
    bool with_item = is_inner(holder) && comes_with_item(world, holder, player);
    bool entitled = is_inner(holder) ? with_item
                                     : !holder->owner_only || holder->owner == player ||
                                           (DEFECT(PRIVATE_ON_JOIN) && self->is_joining);
    if (entitled || world->players[player].window == holder->handle) {
        if (follow_range(world, self, &holder->audience, subject,
                         with_item || is_near_enough_to_send(world, holder, player))) {
            subscribe(world, self, holder);
        }
    } else if (was_viewing) {
        withdraw(world, self, &holder->audience, subject);
    }
    uint32_t next = 0;
    bool changed = was_viewing != set_has(&holder->audience.viewers, player);
    for (inventory *inner; changed && (inner = next_inner(world, &holder->contents, &next)) != NULL;) {
        review_inventory(world, self, inner);
    }
}

static void review_pickup(stash_world *world, connection *self, pickup *seen) {
    bool in_range = within(world->players[connection_player(self)].at, seen->at, world->def.cull_distance);
    if (follow_range(world, self, &seen->audience, (grace_period){.pickup = seen->stack.id}, in_range)) {
        self->ground_round = seen->stack.shaped != world->round ? world->round : self->ground_round;
        queue_entry(world, self, 0, &seen->stack, false);
        queue_entry(world, self, 0, &seen->stack, true);
        inventory *inner = container_find(world, seen->stack.key);
        if (inner != NULL) {
            review_inventory(world, self, inner);
        }
    }
}

// One on a container may show what nothing around it does.
static void review_window(stash_world *world, connection *self) {
    inventory *shown = inventory_find(world, world->players[connection_player(self)].window);
    if (shown != NULL && is_inner(shown)) {
        review_inventory(world, self, shown);
        prune_graces(world, self);
    }
}

void relevancy_of_pair(stash_world *world, stash_player player, inventory *holder) {
    ASSERT(world->client == NULL && player_exists(world, player));
    connection *self = world->players[player].connection;
    if (self != NULL) {
        review_inventory(world, self, holder);
        prune_graces(world, self);
    }
}

void relevancy_of_inventory(stash_world *world, inventory *holder) {
    EACH_PLAYER(player, &world->connected, world) {
        review_inventory(world, world->players[player].connection, holder);
    }
}

void relevancy_of_pickup(stash_world *world, pickup *changed) {
    EACH_PLAYER(player, &world->connected, world) {
        bool was_leaving = set_has(&changed->audience.leaving, player);
        review_pickup(world, world->players[player].connection, changed);
        if (was_leaving && !set_has(&changed->audience.leaving, player)) {
            prune_graces(world, world->players[player].connection);
        }
        if (stack_is_container(world->catalog, &changed->stack)) {
            review_window(world, world->players[player].connection);
        }
    }
}

static void review_pickups_near(stash_world *world, connection *self, stash_point centre) {
    ground_scan scan = ground_scan_near(&world->ground, centre, world->def.cull_distance);
    for (pickup *near = ground_scan_next(&scan); near != NULL; near = ground_scan_next(&scan)) {
        review_pickup(world, self, near);
    }
}

static void review_surroundings(stash_world *world, connection *self, bool joining) {
    for (inventory *holder = NULL; (holder = next_outermost(world, holder)) != NULL;) {
        if (joining || holder->carrier == 0) {
            review_inventory(world, self, holder);
        }
    }
    review_pickups_near(world, self, world->players[connection_player(self)].at);
    review_window(world, self);
}

void relevancy_of_player(stash_world *world, stash_player player, stash_point from) {
    connection *self = world->players[player].connection;
    if (self != NULL && world->def.cull_distance > 0) {
        review_pickups_near(world, self, from);
        review_surroundings(world, self, false);
        prune_graces(world, self);
    }
}

void relevancy_begin(stash_world *world, connection *self) {
    self->is_joining = DEFECT(PRIVATE_ON_JOIN);
    review_surroundings(world, self, true);
    if (DEFECT(PRIVATE_ON_JOIN)) {
        self->is_joining = false;
    }
}

void relevancy_end(stash_world *world, stash_player player) {
    for (uint32_t i = 0; i < world->slots.count; i++) {
        if (world->slots.at[i].inventory != NULL) {
            leave_audience(&world->slots.at[i].inventory->audience, player);
        }
    }
    for (uint32_t i = 0; i < ground_count(&world->ground); i++) {
        leave_audience(&ground_at(&world->ground, i)->audience, player);
    }
}

void inventory_publish(stash_world *world, inventory *made) {
    ASSERT(world->client == NULL);
    inventory_install(world, made);
    relevancy_of_inventory(world, made);
}
