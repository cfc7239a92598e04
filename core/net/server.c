// A server's connections, and the requests that come on them.
#include "core/net/server.h"

#include "core/rules/job.h"
#include "core/world/containers.h"

enum {
    MAX_UNREAD_BYTES = 64 << 10 // several times what an honest client can have pending
};

stash_result stash_connect(stash_world *world, stash_player player, uint32_t token) {
    if (world->client != NULL || world->def.send == NULL) {
        return world->client != NULL ? STASH_NO_AUTHORITY : STASH_NOT_ALLOWED;
    }
    connection *made = heap_allocate(world_heap(world), sizeof *made);
    if (made == NULL) {
        return STASH_OUT_OF_MEMORY;
    }
    *made = (connection){.channel = channel_make(world, player, token), .requester = player};
    made->ground_round = world->round;
    stash_op op = {.verb = STASH_JOIN, .subject = player};
    uint32_t entered = world_enter(world);
    stash_result result = job_run(&(job){.world = world, .op = &op, .context = made}).result;
    if (result != STASH_SUCCESS) {
        connection_free(world, made);
    }
    job_leave(world, entered);
    return result;
}

void server_receive(stash_world *world, uint64_t now, stash_player player, span bytes) {
    ASSERT(world->client == NULL && player_exists(world, player) && !world_is_busy(world));
    player_state *state = &world->players[player];
    connection *self = state->connection;
    channel *link = self != NULL ? &self->channel : NULL;
    uint64_t received = self != NULL ? link->incoming.received : 0;
    incoming_packet packet;
    if (DEFECT(TWO_LOGINS) && self != NULL && packet_open(bytes, &packet.header, &packet.state) &&
        packet.header.token == state->previous_token && (packet.header.flags & PACKET_HAS_STREAM) != 0) {
        stream_read_piece(world_heap(world), &link->incoming, &packet.state, MAX_UNREAD_BYTES);
        self->has_unread = true;
    }
    if (!channel_receive(world, link, now, bytes, MAX_UNREAD_BYTES, &state->status, &packet)) {
        return;
    }
    if (packet.is_newest) {
        changes_settle(world, self, &packet.header);
    }
    if ((packet.header.flags & PACKET_HAS_STREAM) != 0) {
        self->has_unread |= link->incoming.received > received || DEFECT(RESEND_RUNS_TWICE);
        self->requester = DEFECT(REQUESTER_FROM_PACKET) ? packet.header.player : player;
    }
    if (reader_has_more(&packet.state)) {
        channel_fail(link, STASH_ENDED_BY_BAD_DATA);
    }
}

void server_end_failed_connections(stash_world *world) {
    EACH_PLAYER(player, &world->connected, world) {
        channel *link = &world->players[player].connection->channel;
        if (channel_silence_wake(link) <= world->now) {
            PROBE(TIME_OUT);
            channel_fail(link, STASH_ENDED_BY_SILENCE);
        }
        if (link->failed) {
            PROBE_IF(link->ending == STASH_ENDED_BY_BAD_DATA, GARBAGE_ENDS_CONNECTION);
            run_own_op(world, &(stash_op){.verb = STASH_LEAVE, .subject = player, .value = link->ending},
                       FROM_TIMER);
        }
    }
}

static void run_request(stash_world *world, connection *self, const request *asked) {
    stash_op op = request_op(asked, self->requester);
    containers_resolve(world, &op);
    self->handled++;
    uint32_t entered = world_enter(world);
    stash_outcome outcome = job_run(&(job){.world = world, .op = &op, .origin = FROM_NETWORK});
    job_leave(world, entered);

    uint8_t bytes[16];
    writer out = {bytes, 0, sizeof bytes};
    put_byte(&out, MESSAGE_RESULT);
    put_byte(&out, outcome.result);
    put_varint(&out, (uint64_t)outcome.count);
    channel_put_message(world, &self->channel, (span){bytes, out.size});
}

// The budget is the player's, so that a new connection doesn't renew it.
static bool is_within_budget(const stash_world *world, const player_state *asker) {
    uint32_t most = world->def.max_requests_per_tick;
    return most == 0 || asker->requests_tick != world->now || asker->requests_run < most;
}

// A hook or listener may end the connection meanwhile.
static void run_requests_of(stash_world *world, stash_player player) {
    player_state *asker = &world->players[player];
    connection *self = asker->connection;
    reader in = reader_of(stream_readable(&self->channel.incoming));
    reader message;
    request asked;
    world->requester = self;
    self->has_unread = false;
    for (reader ahead = in; asker->connection == self && !self->channel.failed; ahead = in) {
        if (!is_within_budget(world, asker)) {
            self->has_unread = message_next(&ahead, &message) || ahead.failed;
            PROBE_IF(self->has_unread, REQUEST_WAITS_FOR_BUDGET);
            break;
        }
        if (!message_next(&in, &message) || !reader_require(&in, request_read(&message, &asked))) {
            break;
        }
        asker->requests_run = asker->requests_tick == world->now ? asker->requests_run + 1 : 1;
        asker->requests_tick = world->now;
        run_request(world, self, &asked);
    }
    world->requester = NULL;
    if (asker->connection != self) {
        connection_free(world, self);
    } else {
        channel_consume(&self->channel, &in);
    }
}

void server_run_requests(stash_world *world) {
    EACH_PLAYER(player, &world->connected, world) {
        if (world->players[player].connection->has_unread) {
            run_requests_of(world, player);
        }
    }
}

void server_send(stash_world *world) {
    ASSERT(world->client == NULL && !world_is_busy(world) && world->edits.count == 0);
    EACH_PLAYER(player, &world->connected, world) {
        connection *self = world->players[player].connection;
        if (self->graces.count > 0) {
            relevancy_end_graces(world, self);
        }
    }
    server_mirror(world);
    EACH_PLAYER(player, &world->connected, world) {
        connection *self = world->players[player].connection;
        if (channel_send_wake(&self->channel, changes_count(&self->pending) > 0) <= world->now) {
            outbox_flush(world, self);
        }
    }
    world->round++;
}

uint64_t server_wake(const stash_world *world) {
    uint64_t wake = STASH_NEVER;
    EACH_PLAYER(player, &world->connected, world) {
        const connection *self = world->players[player].connection;
        if (self->has_unread || self->channel.failed) {
            return 0;
        }
        uint64_t send = channel_send_wake(&self->channel, changes_count(&self->pending) > 0);
        uint64_t grace = self->graces.count > 0 ? self->graces.at[0].ends_at : STASH_NEVER;
        wake = MIN(MIN(wake, send), MIN(grace, channel_silence_wake(&self->channel)));
    }
    return wake;
}
