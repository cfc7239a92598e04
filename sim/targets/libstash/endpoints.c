// Starts and stops libstash's worlds, and passes on what they send, ask and announce.
#include "core/net/client.h"
#include "core/net/server.h"
#include "core/wire/packet.h"
#include "sim/targets/libstash/audit.h"

_Static_assert((int)STASH_EVENT_REFUSED == (int)EVENT_REFUSED, "event kinds have the same numbers");
_Static_assert(ANY_STACK == EVERY_ID, "both stand for all of a holder");
_Static_assert((int)STASH_CHECK_FIRE == (int)STASHSIM_HOOK_FIRE, "checks have the same numbers");
_Static_assert((int)STASH_NOT_CONNECTED == (int)STASHSIM_NOT_CONNECTED, "results have the same numbers");

const channel *adapter_channel(const stash_adapter *self, uint16_t player, bool on_server) {
    const stash_world *world = self->endpoints[on_server ? STASHSIM_SERVER : player].world;
    if (on_server) {
        return world->players[player].connection != NULL ? &world->players[player].connection->channel : NULL;
    }
    return world != NULL ? &world->client->channel : NULL;
}

static void send_packet(void *user, stash_player player, const uint8_t *bytes, size_t size) {
    stash_endpoint *from = user;
    target_host *host = from->adapter->host;
    if (from->adapter->audit != NULL) {
        audit_sent(from->adapter->audit, from->number, (uint16_t)player, bytes, size);
    }
    packet_header header;
    reader payload;
    packet_read_header((span){bytes, size}, &header, &payload);
    size_t payload_size = (size_t)(payload.end - payload.at);
    if ((header.flags & PACKET_HAS_STREAM) != 0) {
        uint64_t offset = get_varint(&payload);
        host->sends_reliable(host, offset, (uint32_t)get_varint(&payload));
        from->adapter->sending =
            adapter_channel(from->adapter, (uint16_t)player, from->number == STASHSIM_SERVER);
    }
    host->base.send(&host->base, (uint16_t)player, from->number != STASHSIM_SERVER, bytes, size,
                    payload_size);
    from->adapter->sending = NULL;
}

static void report_change(void *user, stash_inventory handle, uint32_t id) {
    stash_endpoint *at = user;
    target_host *host = at->adapter->host;
    uint16_t holder = at->adapter->quiet ? STASHSIM_NOWHERE : holder_of_handle(at->adapter, handle);
    if (holder != STASHSIM_NOWHERE && host->row_changed != NULL) {
        host->row_changed(host, at->number, holder, id);
    } else if (holder != STASHSIM_NOWHERE) {
        host->base.changed(&host->base, at->number, holder);
    }
}

static void report_eviction(void *user, const stack *evicted) {
    stash_adapter *self = ((stash_endpoint *)user)->adapter;
    stash_stack snapshot = stack_snapshot(self->catalog, evicted, true);
    stashsim_row row;
    adapter_event_row(self, &snapshot, &row);
    self->host->base.declare(&self->host->base, &row, -(int64_t)evicted->count);
}

static void report_verdict(void *user, const void *hook_user) {
    target_host *host = ((stash_endpoint *)user)->adapter->host;
    if (hook_user != user) { // the model knows the scenario's own hooks
        host->overruled(host);
    }
}

static void note_container(void *user, stash_inventory handle, uint64_t key) {
    stash_adapter *self = ((stash_endpoint *)user)->adapter;
    number_map_put(&self->keys, handle, key);
    number_map_put(&self->known_keys, key, 1);
}

static bool run_hooks(stash_adapter *self, stashsim_hook moment, stash_inventory handle, stash_item item) {
    return (self->host->armed >> moment & 1) != 0 &&
           self->host->base.hook(&self->host->base, moment, holder_of_handle(self, handle), item);
}

static bool allow(void *user, stash_world *world, const stash_question *question) {
    (void)world;
    stash_adapter *self = ((stash_endpoint *)user)->adapter;
    self->callbacks++;
    if (self->audit != NULL) {
        audit_watchers(self->audit, STASHSIM_SERVER, question->inventory, question->item,
                       STASH_BIT(question->check), 0);
    }
    if (self->host->asked != NULL && !self->quiet && !self->host->is_unjudged) {
        self->host->asked(self->host,
                          &(hook_question){(stashsim_hook)question->check,
                                           holder_of_handle(self, question->inventory), question->player,
                                           question->item, question->stack, question->count, question->dry});
    }
    return self->host->armed == 0 ||
           !run_hooks(self, (stashsim_hook)question->check, question->inventory, question->item);
}

static void listen(void *user, stash_world *world, const stash_event *event) {
    // 0 is no listener's moment.
    static const uint8_t moments[EVENT_KIND_COUNT] = {
        [EVENT_ADDED] = STASHSIM_HOOK_ADDED,     [EVENT_REMOVED] = STASHSIM_HOOK_REMOVED,
        [EVENT_CHANGED] = STASHSIM_HOOK_CHANGED, [EVENT_GAINED] = STASHSIM_HOOK_GAINED,
        [EVENT_LOST] = STASHSIM_HOOK_LOST,       [EVENT_DROPPED] = STASHSIM_HOOK_DROPPED,
        [EVENT_USED] = STASHSIM_HOOK_USED,       [EVENT_MOUNTED] = STASHSIM_HOOK_MOUNTED,
        [EVENT_FIRED] = STASHSIM_HOOK_FIRED,     [EVENT_UPDATED] = STASHSIM_HOOK_UPDATED};
    (void)world;
    stash_endpoint *at = user;
    stash_adapter *self = at->adapter;
    self->callbacks++;
    if (self->audit != NULL) {
        audit_event(self->audit, at->number, event);
    }
    if (event->kind >= STASH_EVENT_ANSWERED) {
        if (event->kind == STASH_EVENT_ANSWERED) {
            self->host->base.answered(&self->host->base, at->number, (stashsim_result)event->result);
        }
        return;
    }
    if (self->host->is_unjudged && self->host->armed == 0) {
        return;
    }
    target_event told;
    told.kind = (event_kind)event->kind;
    told.holder = holder_of_handle(self, event->inventory);
    told.player = (uint16_t)event->player;
    told.operation = event->operation;
    told.amount = event->amount;
    if (told.holder == STASHSIM_NOWHERE || self->quiet) {
        return;
    }
    if (event->stack.item != 0) {
        adapter_event_row(self, &event->stack, &told.row);
    } else { // as nearly half are about no stack
        told.row = (stashsim_row){.id = event->stack.id};
    }
    self->host->event(self->host, at->number, &told);
    if (self->host->armed != 0 && at->number == STASHSIM_SERVER && moments[told.kind] != 0) {
        run_hooks(self, (stashsim_hook)moments[told.kind], event->inventory, event->stack.item);
    }
}

static stash_world_def world_def_of(stash_endpoint *endpoint, uint64_t now) {
    const settings *from = &endpoint->adapter->scenario->settings;
    return (stash_world_def){.size = sizeof(stash_world_def),
                             .catalog = endpoint->adapter->catalog,
                             .allocator = endpoint->adapter->allocator,
                             .now = now,
                             .tick_rate = from->tick_rate,
                             .max_players = endpoint->adapter->players,
                             .gifts = from->gifts,
                             .max_interaction_distance = from->max_interaction_distance,
                             .max_drops_per_second = from->max_drops_per_second,
                             .max_world_pickups = from->max_world_pickups,
                             .pickup_lifetime_ticks = from->pickup_lifetime_ticks,
                             .merge_radius = from->merge_radius,
                             .cull_distance = from->cull_distance,
                             .drop_distance = from->drop_distance,
                             .throw_speed = from->throw_speed,
                             .rpc = from->rpc,
                             .prediction = from->prediction,
                             .first_sequence = from->first_sequence,
                             .send = send_packet,
                             .user = endpoint,
                             .client_of = endpoint->number,
                             .token = endpoint->logins,
                             .custom = endpoint->adapter->game_table != NULL ? adapter_run_game_verb : NULL,
                             .max_requests_per_tick = from->max_requests_per_tick,
                             .custom_ticks =
                                 endpoint->adapter->game_table != NULL ? adapter_game_verb_ticks : NULL,
                             .max_nesting = from->max_nesting,
                             .refuses_the_dead = !from->dead_may_act};
}

static void start_world(stash_endpoint *endpoint, const stash_world_def *def) {
    adapter_stop(endpoint);
    stash_result created = stash_world_create(def, &endpoint->world);
    ASSERT(created == STASH_SUCCESS);
    endpoint->observer =
        (stash_observer){adapter_op_begins, adapter_op_handled, report_change, report_eviction,
                         report_verdict,    note_container,     endpoint};
    endpoint->world->observer = &endpoint->observer;
    stash_watch_def watch = {.size = sizeof watch,
                             .checks = STASH_BIT(STASH_CHECK_FIRE + 1) - 1,
                             .events = STASH_BIT(STASH_EVENT_ANSWERED + 1) - 1,
                             .allow = allow,
                             .listen = listen,
                             .user = endpoint};
    // The server's may set off hooks, and the audit counts all as work.
    const target_host *host = endpoint->adapter->host;
    if (host->is_unjudged && (def->client_of != 0 || !host->may_arm_hooks) &&
        endpoint->adapter->audit == NULL) {
        watch.checks = 0;
        watch.events = STASH_BIT(STASH_EVENT_ANSWERED);
    }
    if (endpoint->adapter->audit != NULL) {
        watch.events |= STASH_BIT(STASH_EVENT_DISCONNECTED);
        audit_watch_item(endpoint->adapter->audit, endpoint->number);
    }
    stash_result watching = stash_watch(endpoint->world, &watch);
    ASSERT(watching == STASH_SUCCESS);
}

static void create_declared_inventories(stash_adapter *self) {
    for (uint16_t holder = 1; holder <= self->declared; holder++) {
        shape_traits traits;
        stash_inventory_def def =
            adapter_inventory_def(self, &self->scenario->inventories.at[holder], &traits);
        stash_inventory handle = 0;
        stash_inventory_create(adapter_server(self), &def, &handle);
        ASSERT(handle == handle_of_holder(self, NULL, holder));
    }
}

stash_world_def adapter_server_def(stash_adapter *self, stash_inventory_def *starter, shape_traits *traits) {
    stash_endpoint *server = &self->endpoints[STASHSIM_SERVER];
    stash_world_def def = world_def_of(server, server->world != NULL ? server->world->now : 0);
    if (self->handle_base > 0) {
        *starter = adapter_inventory_def(self, &self->scenario->inventories.at[self->declared + 1], traits);
        def.starter = starter;
    }
    return def;
}

void adapter_start_server(stash_adapter *self, const stashsim_command *restart) {
    stash_endpoint *server = &self->endpoints[STASHSIM_SERVER];
    shape_traits traits;
    stash_inventory_def starter;
    stash_world_def def = adapter_server_def(self, &starter, &traits);
    if (self->audit != NULL) {
        audit_restarted(self->audit);
    }
    self->quiet = true;
    adapter_stop_game(self);
    number_map_clear(&self->keys);
    start_world(server, &def);
    if (restart == NULL || adapter_restore(self, restart) != STASH_SUCCESS) {
        create_declared_inventories(self);
    }
    for (stash_player player = 1; player <= self->players; player++) {
        stash_op walk = {
            .size = sizeof walk, .verb = STASH_WALK, .subject = player, .at = self->endpoints[player].at};
        if (walk.at.x != 0 || walk.at.y != 0) {
            stash_run(server->world, &walk);
        }
        stash_set_bandwidth(server->world, player, self->endpoints[player].bytes_per_second);
    }
    if (self->audit != NULL) {
        audit_watch_inventory(self->audit);
    }
    adapter_start_game(self);
    self->quiet = false;
}

void adapter_start_client(stash_adapter *self, uint16_t player) {
    stash_endpoint *endpoint = &self->endpoints[player];
    stash_world_def def = world_def_of(endpoint, self->now);
    start_world(endpoint, &def);
    stash_set_bandwidth(endpoint->world, player, endpoint->bytes_per_second);
    if (self->audit != NULL) {
        audit_connected(self->audit, player);
    }
}

void adapter_stop(stash_endpoint *endpoint) {
    stash_world_destroy(endpoint->world);
    endpoint->world = NULL;
}
