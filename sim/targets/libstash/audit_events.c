// What stash/watch.h says of events and watchers, beyond the rows and amounts that the oracles judge.
#include "core/net/client.h"
#include "core/rules/verbs.h"
#include "sim/targets/libstash/audit.h"

static bool tells(audit *self, bool holds, const char *words) {
    return promise(self, AUDIT_EVENT, holds, words);
}

// Each of these watchers is called just before the adapter's own, which looks whether it was.
static void hear(void *user, stash_world *world, const stash_event *event) {
    (void)world, (void)event;
    ++*(uint32_t *)user;
}

static bool be_asked(void *user, stash_world *world, const stash_question *question) {
    (void)world, (void)question;
    ++*(uint32_t *)user;
    return true;
}

static void watch(audit *self, stash_world *world, narrow_watch *narrow) {
    stash_watch_def def = {sizeof def,     narrow->inventory, narrow->item, narrow->checks,
                           narrow->events, be_asked,          hear,         &narrow->calls};
    tells(self, stash_watch(world, &def) == STASH_SUCCESS, "a game may watch what exists");
}

void audit_watch_item(audit *self, uint16_t endpoint) {
    audited_endpoint *at = &self->endpoints[endpoint];
    at->by_item = (narrow_watch){.item = draw(self, self->adapter->scenario->items.count),
                                 .checks = pcg32_next(&self->random) & (STASH_BIT(STASH_CHECK_FIRE + 1) - 1)};
    at->by_item.events = pcg32_next(&self->random);
    at->by_inventory = (narrow_watch){0};
    at->answers = at->endings = 0;
    watch(self, self->adapter->endpoints[endpoint].world, &at->by_item);
}

void audit_watch_inventory(audit *self) {
    stash_adapter *adapter = self->adapter;
    stash_world *world = adapter_server(adapter);
    narrow_watch *narrow = &self->endpoints[STASHSIM_SERVER].by_inventory;
    stash_inventory handle = adapter->handle_base + 1 + draw(self, MAX(adapter->declared, 1));
    if (adapter->declared > 0 && inventory_find(world, handle) != NULL) {
        *narrow = (narrow_watch){.inventory = handle,
                                 .checks = STASH_BIT(STASH_CHECK_FIRE + 1) - 1,
                                 .events = pcg32_next(&self->random)};
        watch(self, world, narrow);
    }
    self->refusals.count = self->refusals_told = 0;
    self->operations = world->operations;
}

void audit_watchers(audit *self, uint16_t endpoint, stash_inventory handle, stash_item item, uint32_t check,
                    uint32_t event) {
    narrow_watch *both[] = {&self->endpoints[endpoint].by_item, &self->endpoints[endpoint].by_inventory};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        narrow_watch *narrow = both[i];
        bool is_due = ((narrow->checks & check) | (narrow->events & event)) != 0 &&
                      (narrow->item == 0 || narrow->item == item) &&
                      (narrow->inventory == 0 || narrow->inventory == handle);
        tells(self, narrow->calls == is_due, "a watcher is told once of just what it watches");
        narrow->calls = 0;
    }
}

void audit_handled(audit *self, const open_command *closed, const stash_outcome *outcome) {
    const stash_world *world = adapter_server(self->adapter);
    const stash_op *op = closed->op;
    tells(self, world->operations - self->operations <= 1, "all events of an operation have one number");
    self->operations = world->operations;
    bool reshapes = op->verb != STASH_USE && op->verb != STASH_REMOVE && !op->dry &&
                    (outcome->result == STASH_SUCCESS || outcome->count > 0);
    for (uint16_t player = 1; reshapes && player <= self->adapter->players; player++) {
        self->endpoints[player].lacks_only_counts = false;
    }
    told_outcome told = {op->verb, outcome->result, outcome->count};
    if (closed->sender != 0) {
        *ARRAY_ADD(self->endpoints[closed->sender].outcomes) = told;
    }
    if (outcome->result != STASH_SUCCESS && !op->dry) {
        told.verb = adapter_verb_as_told(op->verb);
        *ARRAY_ADD(self->refusals) = told;
    }
}

static bool is_about(const stash_event *event, const told_outcome *told) {
    return event->verb == told->verb && event->result == told->result;
}

// Guessed stacks all have key 0, and a request may swap a stack with its own stale copy.
static bool undoes_removal(const stash_event *last, const stash_event *event) {
    return last->kind == STASH_EVENT_REMOVED && event->kind == STASH_EVENT_ADDED &&
           last->inventory == event->inventory && last->stack.id == event->stack.id &&
           last->stack.key == event->stack.key && last->stack.item == event->stack.item &&
           event->stack.key != 0 && event->operation == 0;
}

static void check_on_client(audit *self, uint16_t player, const stash_event *event) {
    audited_endpoint *at = &self->endpoints[player];
    const client *remote = self->adapter->endpoints[player].world->client;
    bool is_answer = event->kind == STASH_EVENT_ANSWERED || event->kind == STASH_EVENT_REFUSED;
    bool was_refused = at->owes_refusal;
    at->answers += event->kind == STASH_EVENT_ANSWERED;
    at->endings += event->kind == STASH_EVENT_DISCONNECTED;
    at->owes_refusal = event->kind == STASH_EVENT_ANSWERED && event->result != STASH_SUCCESS;
    uint32_t guessed = self->adapter->submitted != NULL && remote->status.connected
                           ? remote->answered + remote->pending.count
                           : 0;
    tells(self, event->player == player && event->operation == (is_answer ? at->answers : guessed),
          "a client's event has its player, and the number of its request if any");
    tells(self, was_refused == (event->kind == STASH_EVENT_REFUSED),
          "an answer other than success is followed by `refused`");
    tells(self, !undoes_removal(&at->last, event),
          "a stack that stays is changed, and not removed and added");
    at->last = *event;
    if (is_answer && !at->has_forged && at->answers <= at->outcomes.count) {
        const told_outcome *told = &at->outcomes.at[at->answers - 1];
        tells(self, is_about(event, told) && event->amount == (was_refused ? 0 : told->count),
              "an answer has its request's verb, result and count");
    }
}

void audit_event(audit *self, uint16_t endpoint, const stash_event *event) {
    const stash_world *world = self->adapter->endpoints[endpoint].world;
    stash_event_kind kind = event->kind;
    audit_watchers(self, endpoint, event->inventory, event->stack.item, 0, STASH_BIT(kind));
    bool has_stack = kind <= STASH_EVENT_FIRED || kind == STASH_EVENT_PICKUP;
    bool has_amount = (has_stack && kind != STASH_EVENT_FIRED) || kind >= STASH_EVENT_ANSWERED;
    bool has_result = kind == STASH_EVENT_REFUSED || kind == STASH_EVENT_ANSWERED;
    tells(self,
          has_stack == (event->stack.item != 0) && (has_stack || event->stack.key == 0) &&
              (has_amount || event->amount == 0) &&
              (has_result || (event->verb == 0 && event->result == STASH_SUCCESS)) &&
              (kind == STASH_EVENT_DROPPED) == (event->pickup != 0) &&
              (kind == STASH_EVENT_FIRED) == (event->trigger != 0),
          "an event has the fields of its kind, and no others");
    if (kind == STASH_EVENT_DISCONNECTED && endpoint != STASHSIM_SERVER) {
        tells(self, event->amount == stash_connection_status_of(world, endpoint).ending,
              "`disconnected` says why");
    }
    if (endpoint != STASHSIM_SERVER) {
        check_on_client(self, endpoint, event);
    } else if (kind == STASH_EVENT_REFUSED) {
        tells(self,
              self->refusals_told < self->refusals.count &&
                  is_about(event, &self->refusals.at[self->refusals_told++]),
              "`refused` has its operation's verb and result");
    }
}
