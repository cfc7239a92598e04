// What a connection costs, how soon it recovers and how it ends, also when memory runs out.
#include "sim/targets/audit/session.h"
#include "sim/targets/audit/spelling.h"

enum {
    COUNT_UPDATE_BYTES = 8,  // a section, an entry and a count
    MESSAGE_FRAME_BYTES = 8, // in rpc mode, around them
    WHOLE_STACK_BYTES = 9,
    HEADER_RECORD_BYTES = 24,
    LARGE_STACKS = 250,
    BUSY_STACKS = 8,
    STREAMED_REQUESTS = 160,
    SILENCE_SECONDS = 60
};

static bool holds(const session *self, bool kept, const char *words) {
    return promise(self->audit, AUDIT_WIRE, kept, words);
}

static stash_connection_status status_at(const session *self, const session_end *end) {
    return stash_connection_status_of(end->world, self->player);
}

static void reset_counts(session *self) {
    self->server.packets = self->server.payloads = self->server.bytes = self->server.largest = 0;
    self->client.packets = self->client.payloads = self->client.bytes = 0;
}

static bool shows_the_same(const session *self, stash_inventory handle) {
    stash_view ours;
    stash_view theirs;
    if (!stash_view_of(self->server.world, handle, &ours) ||
        !stash_view_of(self->client.world, handle, &theirs)) {
        return false;
    }
    stash_summary a = stash_summarize(&ours);
    stash_summary b = stash_summarize(&theirs);
    return hash_stacks(&ours) == hash_stacks(&theirs) && a.label == b.label && a.owner == b.owner &&
           a.rate == b.rate && a.layout.width == b.layout.width;
}

static void change_count(session *self, stash_inventory handle, bool loses) {
    uint32_t rate = self->def.tick_rate;
    stash_view before = view_of(self->client.world, handle);
    uint64_t revision = stash_summarize(&before).revision;
    reset_counts(self);
    self->server.to_lose = loses;
    stash_run(self->server.world, &(stash_op){sizeof(stash_op), STASH_USE, .inventory = handle, .stack = 1});
    uint32_t ticks = session_settle(self);
    stash_view after = view_of(self->client.world, handle);
    holds(self, shows_the_same(self, handle) && stash_summarize(&after).revision > revision,
          "a change reaches the client, and raises its revision");
    holds(self, ticks <= (loses ? 6 + rate * 3 / 4 : 2 + rate / 8),
          "a change is acknowledged, or its loss repaired, promptly");
    holds(self,
          self->server.packets <= (loses ? 3U : 1U) && self->client.packets <= (loses ? 2U : 1U) &&
              self->client.payloads == 0,
          "a change is sent once, and again only after a loss");
    holds(self,
          self->server.bytes <=
              self->server.payloads * (COUNT_UPDATE_BYTES + (self->def.rpc ? MESSAGE_FRAME_BYTES : 0U)),
          "a new count is sent without the rest of its stack");
}

static void ask(session *self, stash_inventory handle, uint32_t number) {
    bool refused = draw_one_in(self->audit, 2);
    stash_op op = {sizeof op, STASH_REMOVE, .inventory = handle, .stack = refused ? 99 : 2, .count = 1};
    self->client.last_change = (stash_event){0};
    stash_outcome sent = stash_run(self->client.world, &op);
    holds(self, self->client.last_change.operation == (self->def.prediction && !refused ? number : 0),
          "a guess is announced at once, under its request's number");
    reset_counts(self);
    session_settle(self);
    const stash_event *answer = &self->client.last_answer;
    const stash_event *refusal = &self->client.last_refusal;
    holds(self,
          sent.result == STASH_SENT && sent.id == number && answer->operation == number &&
              answer->verb == op.verb && answer->inventory == handle && answer->player == self->player &&
              answer->amount == !refused && answer->result == (refused ? STASH_INVALID_ITEM : STASH_SUCCESS),
          "requests are numbered from 1, and an answer has its request's number, verb and count");
    holds(self, (refusal->operation == number) == refused && refusal->amount == 0,
          "a client announces a refusal");
    holds(self, self->client.removals == 0, "a stack that stays is announced as changed, never as removed");
    holds(self, self->client.payloads == 1 && self->server.payloads == 1,
          "a request and its answer take a packet each");
}

// The packet with a request's effect is lost, and the next one says that the request has been handled.
static void lose_effect(session *self, stash_inventory handle) {
    stash_run(self->client.world,
              &(stash_op){sizeof(stash_op), STASH_REMOVE, .inventory = handle, .stack = 2, .count = 1});
    self->server.to_lose = 1;
    session_tick(self);
    stash_run(self->server.world,
              &(stash_op){sizeof(stash_op), STASH_SET_FLAGS, .inventory = handle, .stack = 1, .value = 1});
    session_tick(self);
    holds(self, !self->def.prediction || self->def.rpc || shows_the_same(self, handle),
          "a guess isn't dropped before its effect arrives");
    session_settle(self);
}

static void ask_custom(session *self, stash_inventory handle) {
    static const uint8_t data[STASH_MAX_CUSTOM_BYTES + 1] = {1, 2, [STASH_MAX_CUSTOM_BYTES - 1] = 3};
    static const size_t sizes[] = {0, 1, STASH_MAX_CUSTOM_BYTES, STASH_MAX_CUSTOM_BYTES + 1};
    static const stash_result results[] = {STASH_SUCCESS, STASH_NO_SPACE, STASH_WRITE_FAILED, STASH_SENT};
    stash_op op = {sizeof op,           STASH_CUSTOM,       .target = UINT32_MAX,
                   .stack = UINT32_MAX, .count = INT32_MIN, .at = {INT32_MAX, INT32_MIN},
                   .data = data};
    op.inventory = draw(self->audit, 3) * handle; // none, this one or one that doesn't exist
    op.data_size = DRAW_FROM(self->audit, sizes);
    self->custom_result = DRAW_FROM(self->audit, results);
    self->custom = (stash_op){0};
    bool too_long = op.data_size > STASH_MAX_CUSTOM_BYTES;
    bool runs = !too_long && self->def.custom != NULL && op.inventory <= handle;
    stash_result due = too_long                            ? STASH_INVALID_COUNT
                       : self->def.custom == NULL          ? STASH_NO_AUTHORITY
                       : !runs                             ? STASH_INVALID_TARGET
                       : self->custom_result == STASH_SENT ? STASH_NOT_ALLOWED
                                                           : self->custom_result;
    bool remote = draw_one_in(self->audit, 2);
    stash_result told = stash_run(remote ? self->client.world : self->server.world, &op).result;
    session_settle(self);
    holds(self,
          (told == STASH_SENT ? self->client.last_answer.result : told) == due &&
              (self->custom.verb == STASH_CUSTOM) == runs &&
              (due == STASH_SUCCESS || too_long || self->server.last_refusal.verb == STASH_CUSTOM),
          "a game's own operation is checked, run and answered");
    holds(self,
          !runs || (self->custom.player == (remote ? self->player : 0) && self->custom.count == op.count &&
                    self->custom.at.y == op.at.y && self->custom.data_size == op.data_size &&
                    memcmp(self->custom_data, data, op.data_size) == 0),
          "a game's own operation arrives as it was asked");
}

static void share_cooldown(session *self, stash_inventory handle) {
    stash_world *server = self->server.world;
    uint32_t id = add_units(server, handle, self->audit->extra.cooling, 1).id;
    for (uint32_t left = draw(self->audit, 3); left > 0; left--) {
        stash_run(server, &(stash_op){sizeof(stash_op), STASH_SET_RATE, .inventory = handle,
                                      .value = draw(self->audit, 3) * 500});
        session_tick(self);
    }
    stash_run(server,
              &(stash_op){sizeof(stash_op), STASH_TRIGGER, .inventory = handle, .value = LAST_TRIGGER});
    session_settle(self);
    int64_t left[2] = {-1, -2};
    for (int i = 0; i < 2; i++) {
        const stash_world *world = i == 0 ? server : self->client.world;
        stash_view view = view_of(world, handle);
        stash_stack found;
        left[i] =
            stash_find_stack(&view, id, &found) ? stash_cooldown_left(world, handle, &found, 0) : left[i];
    }
    holds(self, left[0] == left[1], "a client reads cooldowns by the server's clock");
}

static void check_client_has_no_authority(session *self, stash_inventory handle) {
    stash_world *world = self->client.world;
    stash_plan *plan = NULL;
    text image = {0};
    holds(self,
          stash_plan_create(world, handle, &plan) == STASH_NO_AUTHORITY &&
              stash_save(world, handle, NULL, 0) == 0 &&
              stash_load(world, handle, "", 0, NULL) == STASH_NO_AUTHORITY &&
              take_image(world, &image) == STASH_NO_AUTHORITY &&
              restore_image(world, &image, NULL) == STASH_NO_AUTHORITY,
          "a client neither plans, saves nor loads");
    text_free(&image);
}

static stash_ending cause_ending(session *self, stash_inventory handle) {
    uint32_t way = draw(self->audit, 8);
    if (way == 4) {
        int64_t why = draw_edge(self->audit, STASH_ENDED_BY_SILENCE, STASH_ENDED_BY_MEMORY);
        stash_run(self->server.world,
                  &(stash_op){sizeof(stash_op), STASH_LEAVE, .subject = self->player, .value = why});
        return why <= STASH_ENDED_BY_MEMORY ? (stash_ending)why : STASH_ENDED_BY_CHOICE;
    }
    if (way < 4) {
        stash_disconnect(way < 3 ? self->client.world : self->server.world, self->player);
        return STASH_ENDED_BY_CHOICE;
    }
    if (way == 5) {
        stash_op op = {sizeof op, STASH_OPEN, .inventory = handle};
        for (uint32_t i = 0; i <= STASH_MAX_PENDING_REQUESTS; i++) {
            holds(self,
                  stash_run(self->client.world, &op).result ==
                      (i < STASH_MAX_PENDING_REQUESTS ? STASH_SENT : STASH_NOT_CONNECTED),
                  "512 requests can be unanswered");
        }
        return STASH_ENDED_BY_OVERFLOW;
    }
    // Both ends hear each other for the last time in one tick.
    stash_run(self->client.world, &(stash_op){sizeof(stash_op), STASH_CLOSE, .inventory = handle});
    session_tick(self);
    self->server.to_lose = self->client.to_lose = UINT32_MAX;
    self->now += SILENCE_SECONDS * self->def.tick_rate - 2;
    session_tick(self);
    holds(self, status_at(self, &self->server).connected && status_at(self, &self->client).connected,
          "a connection outlasts less than 60 s of silence");
    return STASH_ENDED_BY_SILENCE;
}

static void end_connection(session *self, stash_inventory handle) {
    stash_ending due = cause_ending(self, handle);
    session_tick(self);
    const session_end *const ends[] = {&self->server, &self->client};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        stash_connection_status status = status_at(self, ends[i]);
        const stash_event *event = &ends[i]->last_disconnection;
        holds(self,
              !status.connected && status.idle && status.ending == due && ends[i]->disconnections == 1 &&
                  event->amount == due && event->player == self->player,
              "both ends announce the end of a connection once, with its cause");
    }
    holds(self, stash_next_wake(self->client.world) == STASH_NEVER, "a client that has ended sleeps");
}

void drill_session(audit *self) {
    session link;
    session_begin(&link, self);
    stash_inventory handle = add_inventory(self, link.server.world, 3, 2);
    add_units(link.server.world, handle, self->extra.plain, 2 * PLAIN_STACK);
    session_connect(&link);
    session_settle(&link);
    if (holds(&link, shows_the_same(&link, handle) && link.server.payloads == 1,
              "a login is sent the state, once")) {
        for (uint32_t round = 1; round <= 3 && !self->breached; round++) {
            change_count(&link, handle, round == 3);
            ask(&link, handle, round);
        }
        lose_effect(&link, handle);
        ask_custom(&link, handle);
        ask_custom(&link, handle);
        share_cooldown(&link, handle);
        check_client_has_no_authority(&link, handle);
        end_connection(&link, handle);
    }
    session_end_all(&link);
}

static uint32_t bytes_with_headers(const session_end *end) {
    return end->bytes + end->packets * WIRE_HEADER_SIZE;
}

static void send_large_state(session *self, stash_inventory handle, uint32_t cap) {
    uint32_t largest = cap == 0 ? STASH_MAX_PACKET_SIZE : MIN(MAX(cap / 4, 128), STASH_MAX_PACKET_SIZE);
    stash_set_bandwidth(self->server.world, self->player, cap);
    session_connect(self);
    uint32_t ticks = session_settle(self);
    const session_end *server = &self->server;
    holds(self, shows_the_same(self, handle), "state that outgrows a packet arrives");
    holds(self, server->largest <= largest, "a packet takes at most a quarter second of a capped link");
    holds(self, server->payloads <= 2 + server->bytes / (largest - WIRE_HEADER_SIZE - 24),
          "large state fills its packets");
    uint32_t needed = cap == 0 ? 0 : bytes_with_headers(server) * self->def.tick_rate / cap;
    holds(self, ticks <= needed + 3 + self->def.tick_rate / 8,
          "large state is sent as fast as the cap allows");
    holds(self, server->bytes <= LARGE_STACKS * WHOLE_STACK_BYTES + server->payloads * HEADER_RECORD_BYTES,
          "large state is sent once");
}

static bool arrived_oldest_first(const session_end *end, uint32_t first_id) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < MIN(end->changes, LOGGED_CHANGES) && seen < BUSY_STACKS; i++) {
        if (end->changed_ids[i] <= BUSY_STACKS &&
            end->changed_ids[i] != 1 + (first_id - 1 + seen++) % BUSY_STACKS) {
            return false;
        }
    }
    return seen == BUSY_STACKS;
}

static void set_flags(session *self, stash_inventory handle, uint32_t id, uint32_t flags) {
    stash_run(self->server.world, &(stash_op){sizeof(stash_op), STASH_SET_FLAGS, .inventory = handle,
                                              .stack = id, .value = flags});
}

// The same few stacks change in every tick, on a link that is too thin to keep up.
static void outpace_link(session *self, stash_inventory handle) {
    stash_set_bandwidth(self->server.world, self->player, 1);
    self->client.changes = 0;
    set_flags(self, handle, BUSY_STACKS + 1, 1); // which takes up the link
    session_tick(self);
    uint32_t first = draw(self->audit, BUSY_STACKS);
    for (uint32_t tick = 0; tick < 50; tick++) {
        for (uint32_t i = 0; i < BUSY_STACKS; i++) {
            set_flags(self, handle, 1 + (first + tick + i) % BUSY_STACKS, tick + 1);
        }
        session_tick(self);
    }
    stash_set_bandwidth(self->server.world, self->player, 0);
    reset_counts(self);
    session_settle(self);
    holds(self,
          shows_the_same(self, handle) &&
              (self->def.rpc || self->server.bytes <= (64 + 3 * BUSY_STACKS) * WHOLE_STACK_BYTES),
          "a backlog is bounded by the state, however often that changes");
    holds(self, arrived_oldest_first(&self->client, 1 + first), "a backlog is sent oldest first");
}

// More requests are on their way at any time than ride along with new ones.
static void stream_requests(session *self, stash_inventory handle) {
    stash_op op = {sizeof op, STASH_CLOSE, .inventory = handle};
    self->lags = true;
    reset_counts(self);
    for (uint32_t sent = 1; sent <= STREAMED_REQUESTS; sent++) {
        stash_run(self->client.world, &op);
        if (sent % 20 == 0) {
            session_tick(self);
        }
    }
    session_settle(self);
    holds(self,
          self->client.last_answer.operation == STREAMED_REQUESTS &&
              self->client.bytes <= STREAMED_REQUESTS * (SMALL_REQUEST_BYTES + 2),
          "requests are sent once on a link that loses nothing");
}

void drill_large_state(audit *self) {
    static const uint32_t caps[] = {0, 0, 500, 1000, 3000, 20000};
    if (!draw_one_in(self, 4)) {
        return; // it is the dearest drill
    }
    session link;
    session_begin(&link, self);
    stash_inventory handle = add_inventory(self, link.server.world, 100, 3);
    add_units(link.server.world, handle, self->extra.plain, LARGE_STACKS * PLAIN_STACK);
    send_large_state(&link, handle, DRAW_FROM(self, caps));
    outpace_link(&link, handle);
    stream_requests(&link, handle);
    session_end_all(&link);
}

static void play(session *self) {
    trial next;
    bool on_client = draw_one_in(self->audit, 3);
    stash_world *world = on_client ? self->client.world : self->server.world;
    draw_trial(self->audit, world, &next);
    if (next.op.verb != STASH_JOIN && next.op.verb != STASH_LEAVE) {
        stash_run(world, &next.op);
    }
    if (draw_one_in(self->audit, 2)) {
        session_tick(self);
    }
}

static void check_survivor(session *self) {
    stash_connection_status there = status_at(self, &self->server);
    stash_connection_status here = status_at(self, &self->client);
    if (!there.connected || !here.connected) {
        promise(self->audit, AUDIT_STARVED,
                !there.connected && !here.connected && there.ending == STASH_ENDED_BY_MEMORY &&
                    here.ending == STASH_ENDED_BY_MEMORY,
                "a connection that runs out of memory ends, and says why");
        return;
    }
    for (stash_inventory each = 0; (each = stash_next_inventory(self->server.world, each)) != 0;) {
        const inventory *held = inventory_find(self->server.world, each);
        bool hidden = held->owner_only && held->owner != self->player;
        promise(self->audit, AUDIT_STARVED,
                hidden || held->contents.ticking > 0 || shows_the_same(self, each),
                "a connection that outlives a lack of memory has lost nothing");
    }
    stash_stack ours = {0};
    stash_stack theirs = {0};
    for (bool more = true; more && !self->audit->breached;) {
        more = stash_next_pickup(self->server.world, ours.id, &ours);
        promise(self->audit, AUDIT_STARVED,
                stash_next_pickup(self->client.world, theirs.id, &theirs) == more && ours.key == theirs.key &&
                    ours.count == theirs.count,
                "a connection that outlives a lack of memory has lost no pickup");
    }
}

void drill_starved_session(audit *self) {
    session link;
    session_begin(&link, self);
    fill_copy(self, link.server.world);
    bool at_login = draw_one_in(self, 2);
    if (at_login) {
        starve(self, 70);
    }
    bool connected = session_connect(&link);
    if (!at_login) {
        session_tick(&link);
        starve(self, 12);
    }
    for (int i = 0; connected && i < 12; i++) {
        play(&link);
    }
    promise(self, AUDIT_STARVED, relent(self) || connected, "a player can connect");
    if (connected) {
        // Items that fire in every tick would never let it settle.
        for (stash_inventory each = 0; (each = stash_next_inventory(link.server.world, each)) != 0;) {
            stash_run(link.server.world, &(stash_op){sizeof(stash_op), STASH_DISABLE, .inventory = each});
        }
        session_settle(&link);
        check_survivor(&link);
    }
    session_end_all(&link);
}
