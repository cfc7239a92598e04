// events, on the server: a mirror built from events alone equals its holder, and events keep the order and
// amounts of the rules.
//
// The server's events come after their command, and perhaps after later ones, so each change to an inventory
// waits in a queue, as a sum of row hashes, for the `updated` that closes its events.
#include "sim/engine/wording.h"
#include "sim/oracles/client_events.h"
#include "sim/oracles/mirror.h"

#define KIND_BIT(kind) (1U << (kind))

typedef struct mirror {
    row_list rows;
    uint64_t sum;      // of the rows
    uint64_t held_sum; // of the holder's own
} mirror;

typedef struct awaited {
    uint32_t moment;
    uint16_t holder, player;
    bool in_order, is_done;
    bool with_hooks, without_hooks; // whether `gained` and `lost` must, or must not, come
    uint32_t kinds;                 // that must come
    int64_t units;                  // for `dropped` or `used`
    uint64_t sum;
} awaited;

// The events of one operation on one inventory.
typedef struct group {
    bool is_open, with_hooks, without_hooks;
    uint16_t holder;
    uint32_t operation, kinds;
    event_kind stage; // the last event that isn't a step's
    int64_t units;
    uint64_t sum_before;
    // The step in progress: its last event, and what may or must follow.
    target_event last;
    bool hook_came_first, hook_may_follow, mount_must_follow;
} group;

typedef struct events {
    ARRAY(mirror) mirrors;
    ARRAY(awaited) queue;
    uint32_t first_awaited;
    group group;
    uint32_t last_operation;
    int64_t refusals_owed, refusals_allowed;
    client_events clients;
} events;

static uint64_t summand(const stashsim_row *row, uint64_t hash) {
    return row->id != 0 ? mix(hash, pair_of(row->secret, (uint32_t)row->weight)) : 0;
}

static uint64_t sum_of(const stashsim_view *view) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < view->row_count; i++) {
        sum += summand(&view->rows[i], row_hash(&view->rows[i]));
    }
    return sum;
}

static inline mirror *mirror_of(events *self, uint16_t holder) {
    while (self->mirrors.count <= holder) {
        mirror *added = ARRAY_ADD(self->mirrors);
        added->sum = added->held_sum = added->rows.count = 0;
    }
    return &self->mirrors.at[holder];
}

// Makes the mirrors equal to the holders.
static void start(void *state, const run_facts *facts, const transaction *done) {
    (void)done;
    events *self = state;
    self->queue.count = self->first_awaited = self->last_operation = 0;
    self->refusals_owed = self->refusals_allowed = 0;
    self->group.is_open = false;
    self->mirrors.count = 0;
    for (uint16_t holder = 0; holder < facts->holder_count; holder++) {
        const stashsim_view *view = server_view(facts, holder);
        mirror *built = mirror_of(self, holder);
        ARRAY_ASSIGN(built->rows, view->rows, view->row_count);
        built->held_sum = built->sum = sum_of(view);
    }
}

static void release(void *state) {
    events *self = state;
    for (uint32_t i = 0; i < self->mirrors.capacity; i++) {
        free(self->mirrors.at[i].rows.at);
    }
    for (uint32_t i = 0; i < self->clients.capacity; i++) {
        free(self->clients.at[i].mirror.at);
    }
    FREE_ALL(self->mirrors.at, self->queue.at, self->clients.at);
}

static uint32_t kinds_owed(const run_facts *facts, const transaction *done, const holder_change *change) {
    const stashsim_view *before = &change->before;
    const stashsim_view *after = server_view(facts, change->holder);
    uint32_t traits = verb_in(&done->command)->traits;
    uint32_t kinds = (traits & TELLS_DROPPED ? KIND_BIT(EVENT_DROPPED) : 0) |
                     (traits & TELLS_USED ? KIND_BIT(EVENT_USED) : 0);
    if (!change->settings_changed || !before->present) {
        return before->present ? kinds : 0;
    }
    if (!after->present) {
        return KIND_BIT(EVENT_DESTROYED);
    }
    kinds |= !layouts_agree(before, after) ? KIND_BIT(EVENT_LAYOUT) : 0;
    kinds |= before->owner != after->owner ? KIND_BIT(EVENT_OWNER) : 0;
    kinds |= (traits & TELLS_TRAITS) && (before->data != after->data || before->secret != after->secret)
                 ? KIND_BIT(EVENT_TRAITS)
                 : 0;
    return kinds;
}

static void expect_change(events *self, const run_facts *facts, const transaction *done,
                          const holder_change *change) {
    const stashsim_command *command = &done->command;
    mirror *built = mirror_of(self, change->holder);
    uint64_t sum_before = built->held_sum;
    for (uint32_t i = change->first; i < change->end; i++) {
        const row_change *row = &done->rows.at[i];
        built->held_sum += summand(&row->after, row->after_hash) - summand(&row->before, row->before_hash);
    }
    uint32_t kinds = change->holder != STASHSIM_GROUND ? kinds_owed(facts, done, change) : 0;
    if (change->holder == STASHSIM_GROUND || (kinds == 0 && built->held_sum == sum_before)) {
        return;
    }
    const verb_info *verb = verb_in(command);
    bool passes_units = (verb->holder & MAY_LOSE) && (verb->target & MAY_GAIN);
    bool quiet = (verb->traits & NO_GAINED_OR_LOST) || (passes_units && command->holder == command->target);
    *ARRAY_ADD(self->queue) = (awaited){.moment = facts->moment,
                                        .holder = change->holder,
                                        .player = actor_of(facts, command),
                                        .in_order = passes_units,
                                        .with_hooks = !quiet && !is_of_game(verb),
                                        .without_hooks = quiet,
                                        .kinds = kinds,
                                        .units = done->outcome.count,
                                        .sum = built->held_sum};
}

// A load ends each container that it replaces, and may bring one with the same key.
static void expect_renewals(events *self, const run_facts *facts, const transaction *done, uint16_t holder) {
    const stashsim_view *view = server_view(facts, holder);
    for (uint32_t i = 0; i < view->row_count; i++) {
        uint16_t inner = holder_in(facts, &view->rows[i]);
        if (inner == STASHSIM_NOWHERE || facts->holders.at[inner].parent != holder) {
            continue;
        }
        if (settings_before(facts, done, inner)->present) {
            *ARRAY_ADD(self->queue) =
                (awaited){.moment = facts->moment, .holder = inner, .kinds = KIND_BIT(EVENT_DESTROYED)};
        }
        const stashsim_view *held = server_view(facts, inner);
        mirror *built = mirror_of(self, inner);
        built->held_sum = sum_of(held);
        if (held->row_count > 0) {
            *ARRAY_ADD(self->queue) =
                (awaited){.moment = facts->moment, .holder = inner, .sum = built->held_sum};
        }
        expect_renewals(self, facts, done, inner);
    }
}

static void expect_events(void *state, const run_facts *facts, const transaction *done) {
    events *self = state;
    const stashsim_command *command = &done->command;
    if (verb_in(command)->effect == RESTORES_WORLD && done->took_effect) {
        start(self, facts, done);
        return;
    }
    bool is_load = verb_in(command)->effect == RESTORES_HOLDER && done->took_effect;
    for (uint32_t pass = 0; pass < 2; pass++) { // the source comes first
        for (uint32_t i = 0; i < done->holders.count; i++) {
            uint16_t holder = done->holders.at[i].holder;
            if ((holder == command->holder) == (pass == 0) &&
                !(pass == 1 && is_load && lies_within(facts, holder, command->holder, false))) {
                expect_change(self, facts, done, &done->holders.at[i]);
            }
        }
    }
    if (is_load && facts->has_containers) {
        expect_renewals(self, facts, done, command->holder);
    }
    if (done->outcome.result != STASHSIM_SUCCESS && (command->flags & STASHSIM_DRY) == 0) {
        self->refusals_owed += (verb_in(command)->traits & MAY_REFUSE_SILENTLY) == 0;
        self->refusals_allowed++;
    }
}

static bool answers_mount(const run_facts *facts, uint32_t item) {
    return item < facts->world->items.count &&
           (facts->world->items.at[item].triggers >> TRIGGER_MOUNT & 1) != 0;
}

static void end_step(const run_facts *facts, group *open) {
    if (open->hook_came_first) {
        report_event(facts, "order", STASHSIM_SERVER, &open->last,
                     "and nothing was added or removed after it");
    } else if (open->mount_must_follow) {
        report_event(facts, "missing", STASHSIM_SERVER, &open->last, "and no `mounted` after it");
    }
    open->without_hooks |= open->hook_may_follow;
    open->hook_may_follow = open->mount_must_follow = false;
}

static void on_row_event(events *self, const run_facts *facts, group *open, const target_event *event) {
    event_kind hook_kind = event->kind == EVENT_ADDED ? EVENT_GAINED : EVENT_LOST;
    bool hooked = event->kind != EVENT_CHANGED && open->hook_came_first && open->last.kind == hook_kind &&
                  open->last.row.id == event->row.id;
    if (hooked) {
        open->hook_came_first = false;
    }
    if (hooked && open->last.amount != event->amount) {
        report_event(facts, "amount", STASHSIM_SERVER, &open->last, "which isn't the stack's count");
    }
    end_step(facts, open);
    open->without_hooks |= event->kind != EVENT_CHANGED && !hooked;
    mirror *built = mirror_of(self, event->holder);
    stashsim_row old;
    mirror_apply(facts, STASHSIM_SERVER, &built->rows, event, &old);
    if (event->kind == EVENT_CHANGED && event->amount == 0 && rows_identical(&old, &event->row) &&
        !facts->world->items.at[old.item].runtime) {
        report_event(facts, "needless", STASHSIM_SERVER, event, "although nothing about it has changed");
    }
    built->sum -= old.id != 0 ? summand(&old, row_hash(&old)) : 0;
    built->sum += event->kind != EVENT_REMOVED ? summand(&event->row, row_hash(&event->row)) : 0;
    open->hook_may_follow = event->kind == EVENT_CHANGED && event->amount != 0;
    open->mount_must_follow = event->amount != 0 && answers_mount(facts, event->row.item);
    open->last = *event;
}

static void on_hook_event(const run_facts *facts, group *open, const target_event *event) {
    open->with_hooks = true;
    if (open->hook_may_follow && open->last.row.id == event->row.id) {
        open->hook_may_follow = false;
        if (open->last.amount != (event->kind == EVENT_GAINED ? event->amount : -event->amount)) {
            report_event(facts, "amount", STASHSIM_SERVER, event, "which isn't what the stack changed by");
        }
        return;
    }
    end_step(facts, open);
    open->hook_came_first = true;
    open->last = *event;
}

static void on_mounted(const run_facts *facts, group *open, const target_event *event) {
    if (!open->mount_must_follow || open->last.row.id != event->row.id) {
        report_event(facts, "order", STASHSIM_SERVER, event,
                     "which no change of that stack's count calls for");
    } else if (event->amount != (open->last.kind == EVENT_REMOVED ? 0 : open->last.row.count)) {
        report_event(facts, "amount", STASHSIM_SERVER, event, "which isn't the stack's new count");
    }
    open->mount_must_follow = false;
    end_step(facts, open);
}

// The change that this group announces: one of the oldest command that still awaits any.
static awaited *awaited_for(events *self, const group *open) {
    for (uint32_t i = self->first_awaited; i < self->queue.count; i++) {
        awaited *change = &self->queue.at[i];
        if (change->moment != self->queue.at[self->first_awaited].moment) {
            break;
        }
        if (!change->is_done && change->holder == open->holder) {
            return change;
        }
        if (change->in_order) {
            break;
        }
    }
    return NULL;
}

static void close_group(events *self, const run_facts *facts, group *open, const target_event *event) {
    mirror *built = mirror_of(self, open->holder);
    if (event->kind == EVENT_DESTROYED) {
        built->rows.count = 0;
        built->sum = 0;
    }
    open->is_open = false;
    awaited *change = awaited_for(self, open);
    if (change != NULL && event->kind == EVENT_UPDATED && (change->kinds & KIND_BIT(EVENT_DESTROYED)) &&
        (open->kinds & KIND_BIT(EVENT_DROPPED))) {
        return; // a drop has evicted the container that it came from, whose end follows
    }
    bool is_same = change != NULL && change->sum == built->sum;
    if (is_same && (change->kinds & ~open->kinds) == 0) {
        if ((change->with_hooks && open->without_hooks) || (change->without_hooks && open->with_hooks)) {
            report_event(facts, "hooks", STASHSIM_SERVER, event,
                         change->with_hooks ? "without `gained` or `lost` for every step"
                                            : "after `gained` or `lost`, although nothing entered or left");
        } else if ((change->kinds & (KIND_BIT(EVENT_DROPPED) | KIND_BIT(EVENT_USED))) &&
                   open->units != change->units) {
            report_event(facts, "amount", STASHSIM_SERVER, event,
                         "after a wrong number of units dropped or used");
        } else if (event->player != change->player) {
            report_event(facts, "player", STASHSIM_SERVER, event, "which names another than who asked");
        }
        change->is_done = true;
        while (self->first_awaited < self->queue.count && self->queue.at[self->first_awaited].is_done) {
            self->first_awaited++;
        }
    } else if (built->sum != open->sum_before && is_same) {
        report_event(facts, "missing", STASHSIM_SERVER, event,
                     "without every event that its operation calls for");
    } else if (built->sum != open->sum_before &&
               (change == NULL || !report_mirror(facts, STASHSIM_SERVER, open->holder, &built->rows,
                                                 server_view(facts, open->holder)))) {
        report_event(facts, "order", STASHSIM_SERVER, event, "ahead of the events of an earlier change");
    }
}

static void on_inventory_event(events *self, const run_facts *facts, const target_event *event) {
    group *open = &self->group;
    if (!open->is_open) {
        *open = (group){.is_open = true,
                        .holder = event->holder,
                        .operation = event->operation,
                        .sum_before = mirror_of(self, event->holder)->sum};
    }
    event_kind kind = event->kind;
    bool is_step = kind <= EVENT_LOST || kind == EVENT_MOUNTED;
    if (open->holder != event->holder || open->operation != event->operation ||
        (open->stage != 0 && (is_step || kind <= open->stage))) {
        report_event(facts, "order", STASHSIM_SERVER, event,
                     "in the midst of other events, or after ones that it precedes");
        return;
    }
    open->kinds |= KIND_BIT(kind);
    if (alters_rows(kind)) {
        on_row_event(self, facts, open, event);
    } else if (kind == EVENT_MOUNTED) {
        on_mounted(facts, open, event);
    } else if (is_step) {
        on_hook_event(facts, open, event);
    } else {
        end_step(facts, open);
        open->stage = kind;
        open->units = kind == EVENT_DROPPED || kind == EVENT_USED ? event->amount : open->units;
    }
    if (kind == EVENT_UPDATED || kind == EVENT_DESTROYED) {
        close_group(self, facts, open, event);
    }
}

static void judge_server_event(events *self, const run_facts *facts, const target_event *event) {
    if (event->kind == EVENT_FIRED) {
        return;
    }
    if (event->operation < self->last_operation) {
        report_event(facts, "order", STASHSIM_SERVER, event, "after the events of a later operation");
    }
    self->last_operation = event->operation;
    if (event->kind == EVENT_REFUSED) {
        self->refusals_owed--;
        if (--self->refusals_allowed < 0 || self->group.is_open) {
            report_event(facts, "order", STASHSIM_SERVER, event, "where no operation has ended in a refusal");
        }
    } else if (event->kind == EVENT_PICKUP) {
        mirror *built = &self->mirrors.at[STASHSIM_GROUND];
        stashsim_row old;
        mirror_apply(facts, STASHSIM_SERVER, &built->rows, event, &old);
        built->sum -= old.id != 0 ? summand(&old, row_hash(&old)) : 0;
        built->sum += event->amount != 0 ? summand(&event->row, row_hash(&event->row)) : 0;
    } else if (is_inventory(facts, event->holder)) {
        on_inventory_event(self, facts, event);
    } else {
        report_event(facts, "order", STASHSIM_SERVER, event, "which is about no inventory");
    }
}

static void judge_event(void *state, const run_facts *facts, uint16_t endpoint, const target_event *event) {
    if (endpoint == STASHSIM_SERVER) {
        judge_server_event(state, facts, event);
    } else {
        client_events_note(&((events *)state)->clients, facts, endpoint, event);
    }
}

static void check_all_delivered(void *state, const run_facts *facts) {
    events *self = state;
    const mirror *ground = &self->mirrors.at[STASHSIM_GROUND];
    if (ground->sum != ground->held_sum) {
        (void)report_mirror(facts, STASHSIM_SERVER, STASHSIM_GROUND, &ground->rows,
                            server_view(facts, STASHSIM_GROUND));
    }
    if (self->first_awaited < self->queue.count || self->group.is_open) {
        uint16_t holder =
            self->group.is_open ? self->group.holder : self->queue.at[self->first_awaited].holder;
        report_failure(facts, ORACLE_EVENTS, "missing", (failure_subject){0, holder, 0},
                       "%s changed on the server without all of the events that say so",
                       holder_words(facts, holder));
    }
    if (self->refusals_owed > 0) {
        report_failure(facts, ORACLE_EVENTS, "missing", NOBODY,
                       "an operation was refused without a `refused` event");
    }
    self->queue.count = self->first_awaited = 0;
    self->refusals_owed = self->refusals_allowed = 0;
}

static void check_before_command(void *state, const run_facts *facts, const stashsim_command *command,
                                 command_origin origin, uint32_t depth, bool is_outermost) {
    (void)command, (void)origin, (void)depth;
    if (is_outermost) {
        check_all_delivered(state, facts);
    }
}

static void judge_client(void *state, const run_facts *facts, uint16_t player, uint16_t holder) {
    const stashsim_view *shown = facts->predicts ? shown_view(facts, player, holder)
                                                 : &replica_of(facts, player, holder)->confirmed.view;
    client_events_check(&((events *)state)->clients, facts, player, holder, shown);
}

const oracle_def events_oracle = {.needs = REPORTS_EVENTS | REPORTS_NESTING | SHOWS_DETAILS,
                                  .state_size = sizeof(events),
                                  .free = release,
                                  .on = {.started = start,
                                         .begun = check_before_command,
                                         .transaction = expect_events,
                                         .event = judge_event,
                                         .server_returned = check_all_delivered,
                                         .client_observed = judge_client}};
