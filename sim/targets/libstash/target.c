// libstash's target table.
#include "core/net/client.h"
#include "core/net/server.h"
#include "sim/targets/libstash/audit.h"
#include "sim/targets/libstash/recycler.h"

const target_table libstash_unaided = {.name = "libstash"};

static bool has_verb(const target_table *table, uint32_t verb) {
    (void)table;
    return verb_name(verb) != NULL && !(verb_numbered(verb)->traits & ARMS_FAULT);
}

static void *create(const target_table *table, target_host *host) {
    stash_adapter *self = must_calloc(1, sizeof *self);
    self->host = host;
    self->game_table = table->game;
    self->may_spoil = table != &libstash_unaided;
    const scenario *world = self->scenario = self->host->scenario;
    self->players = (uint16_t)(world->players.count - 1);
    self->real_holders = (uint16_t)count_real_holders(world);
    while (self->declared + 1U < self->real_holders && !world->inventories.at[self->declared + 1].starter) {
        self->declared++;
    }
    self->handle_base = self->declared + 1U < self->real_holders ? self->players : 0;
    self->endpoints = must_calloc(world->players.count, sizeof *self->endpoints);
    for (uint16_t number = 0; number <= self->players; number++) {
        const player_decl *player = &world->players.at[number];
        self->endpoints[number] =
            (stash_endpoint){.adapter = self, .number = number, .at = {player->x, player->y}};
    }
    self->audit = world->settings.audit != 0 && self->game_table == NULL ? audit_create(self) : NULL;
    self->allocator = self->audit != NULL          ? fenced_allocator(&self->audit->memory)
                      : table == &libstash_unaided ? (stash_allocator){0}
                                                   : recycling_allocator();
    adapter_define_catalog(self);
    adapter_start_server(self, NULL);
    return self;
}

static void destroy(void *target) {
    stash_adapter *self = target;
    for (uint16_t number = 0; self->audit != NULL && number <= self->players; number++) {
        audit_queries(self->audit, number);
    }
    self->quiet = true;
    adapter_stop_game(self);
    for (uint32_t number = 0; number <= self->players; number++) {
        adapter_stop(&self->endpoints[number]);
    }
    stash_catalog_destroy(self->catalog);
    pool_drain(&self->numbers);
    if (self->audit != NULL) {
        audit_destroy(self->audit);
    }
    number_map_free(&self->keys);
    number_map_free(&self->known_keys);
    number_map_free(&self->hashed_at);
    text_free(&self->hashed);
    text_free(&self->spoilt);
    ARRAY_FREE(self->scratch);
    ARRAY_FREE(self->rows);
    ARRAY_FREE(self->open);
    free(self->endpoints);
    free(self);
}

static stash_world *world_at(void *target, uint16_t endpoint) {
    return ((stash_adapter *)target)->endpoints[endpoint].world;
}

static void tick(void *target, uint16_t endpoint, uint64_t now) {
    stash_adapter *self = target;
    self->now = now;
    if (world_at(target, endpoint) != NULL && self->audit != NULL) {
        audit_tick(self->audit, endpoint, now);
    } else if (world_at(target, endpoint) != NULL) {
        stash_tick(world_at(target, endpoint), now);
    }
}

static void deliver(void *target, uint16_t player, bool to_server, const uint8_t *bytes, size_t size,
                    uint64_t now) {
    stash_adapter *self = target;
    stash_world *world = world_at(target, to_server ? STASHSIM_SERVER : player);
    const channel *link = adapter_channel(target, player, to_server);
    uint64_t acked = link != NULL ? link->outgoing.acked : 0;
    if (world != NULL && self->audit != NULL) {
        audit_receive(self->audit, to_server ? STASHSIM_SERVER : player, player, bytes, size, now);
    } else if (world != NULL) {
        stash_receive(world, now, player, bytes, size);
    }
    if (link != NULL && link->outgoing.acked > acked) {
        self->host->reliable_acked(self->host, player, !to_server, link->outgoing.acked);
    }
}

static bool idle(void *target, uint16_t player) {
    const stash_world *remote = world_at(target, player);
    return stash_connection_status_of(world_at(target, STASHSIM_SERVER), player).idle &&
           (remote == NULL || stash_connection_status_of(remote, player).idle);
}

static uint64_t wake(void *target, uint16_t endpoint) {
    const stash_world *world = world_at(target, endpoint);
    if (world == NULL) {
        return STASHSIM_NEVER;
    }
    return ((stash_adapter *)target)->audit != NULL ? audit_wake(world) : stash_next_wake(world);
}

static void status(void *target, uint16_t player, player_status *out) {
    const stash_world *server = world_at(target, STASHSIM_SERVER);
    const stash_world *remote = world_at(target, player);
    const player_state *state = &server->players[player];
    *out = (player_status){.on_server = state->connection != NULL, .dead = state->dead};
    if (out->on_server) {
        const channel *link = &state->connection->channel;
        out->unacknowledged_bytes = stream_end(&link->outgoing) - link->outgoing.acked;
        out->requests_wait = state->connection->has_unread && !link->failed;
    }
    for (uint32_t i = 0; i < state->drops.count; i++) {
        out->drops_in_window += state->drops.at[i] + server->def.tick_rate > server->now;
    }
    if (remote != NULL) {
        out->on_client = remote->client->status.connected;
        out->client_ending = (stashsim_ending)remote->client->status.ending;
        out->requests_included = remote->client->included;
        bool *overruled = &((stash_adapter *)target)->endpoints[player].guess_overruled;
        out->guess_overruled = *overruled = *overruled && remote->client->pending.count > 0;
    }
}

static connection_progress progress(void *target, uint16_t player) {
    enum {
        BYTES_PER_CHANGE = 8
    };
    connection_progress out = {0};
    const connection *served = adapter_server(target)->players[player].connection;
    if (served != NULL) {
        out.waiting =
            (uint64_t)BYTES_PER_CHANGE * (changes_count(&served->pending) + changes_count(&served->flight));
        out.delivered = BYTES_PER_CHANGE * served->changes_delivered;
    }
    for (int on_server = 0; on_server <= 1; on_server++) {
        const channel *link = adapter_channel(target, player, on_server);
        if (link != NULL) {
            out.waiting += stream_end(&link->outgoing) - link->outgoing.acked;
            out.delivered += link->outgoing.acked;
        }
    }
    return out;
}

static void set_bandwidth(void *target, uint16_t player, uint32_t bytes_per_second) {
    stash_adapter *self = target;
    self->endpoints[player].bytes_per_second = bytes_per_second;
    if (self->audit != NULL) {
        audit_capped(self->audit, player, bytes_per_second);
    }
    stash_set_bandwidth(world_at(target, STASHSIM_SERVER), player, bytes_per_second);
    if (world_at(target, player) != NULL) {
        stash_set_bandwidth(world_at(target, player), player, bytes_per_second);
    }
}

static uint64_t next_key(void *target) {
    return adapter_server(target)->next_key;
}

const target_table libstash_target = {.name = "libstash",
                                      .capabilities = REPORTS_HANDLED | REPORTS_ANSWERS | REPORTS_CHANGES |
                                                      OF_LIBSTASH_ALONE |
                                                      (capabilities)LIBSTASH_RULES << FIRST_RULE_BIT |
                                                      (capabilities)LIBSTASH_FEATURES << FIRST_FEATURE_BIT,
                                      .hooks = STASHSIM_HOOK_BIT(HOOK_MOMENT_COUNT) - 1,
                                      .disk_faults = STASHSIM_FAILED | STASHSIM_TORN,
                                      .has_verb = has_verb,
                                      .create = create,
                                      .destroy = destroy,
                                      .submit = adapter_submit,
                                      .tick = tick,
                                      .deliver = deliver,
                                      .observe = adapter_observe,
                                      .observe_rows = adapter_observe_rows,
                                      .observe_player = adapter_observe_player,
                                      .idle = idle,
                                      .wake = wake,
                                      .describe = adapter_describe,
                                      .stack_details = adapter_stack_details,
                                      .holder_details = adapter_holder_details,
                                      .explain_hash = adapter_explain_hash,
                                      .next_id = adapter_next_id,
                                      .status = status,
                                      .progress = progress,
                                      .set_bandwidth = set_bandwidth,
                                      .packet_is_about = adapter_packet_is_about,
                                      .next_key = next_key,
                                      .game_state = adapter_game_state};
