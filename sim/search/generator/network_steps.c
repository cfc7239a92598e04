// The passing of time, and what goes wrong on links.
#include "sim/search/generator/makers.h"

enum {
    GRACE_SECONDS = 5,
    TIMEOUT_SECONDS = 60,
    LONGEST_WAIT_TICKS = 10000
};

uint32_t make_tick(draft *self) {
    self->out->kind = STEP_TICK;
    self->out->ticks = one_in(&self->from, 8) ? 2 : 1;
    return MADE;
}

// Mostly until about when some rule's time runs out.
static uint32_t choose_duration(draft *self) {
    const settings *rules = &self->stage->world.settings;
    uint32_t second = rules->tick_rate;
    uint32_t lifetime = rules->pickup_lifetime_ticks;
    uint32_t grace = GRACE_SECONDS * second;
    const uint32_t usual[] = {3, 4, 8, second, second, lifetime <= grace ? lifetime : 6, grace, grace + 4};
    const uint32_t rare[] = {TIMEOUT_SECONDS * second, (TIMEOUT_SECONDS + 2) * second, lifetime};
    uint32_t ticks =
        one_in(&self->from, 128) ? CHOOSE_FROM(&self->from, rare) : CHOOSE_FROM(&self->from, usual);
    ticks = (ticks < LONGEST_WAIT_TICKS ? ticks : LONGEST_WAIT_TICKS) + choose(&self->from, 3);
    return ticks > 1 ? ticks - 1 : 1;
}

uint32_t make_wait(draft *self) {
    self->out->kind = STEP_TICK;
    self->out->ticks = choose_duration(self);
    uint32_t second = self->stage->world.settings.tick_rate;
    if (self->history.away && one_in(&self->from, 2)) {
        self->out->ticks = GRACE_SECONDS * second + choose(&self->from, 6);
    } else if (self->history.cut_off && one_in(&self->from, 6)) {
        self->out->ticks = TIMEOUT_SECONDS * second - 2 + choose(&self->from, 8);
    }
    return MADE;
}

uint32_t make_settle(draft *self) {
    self->out->kind = STEP_SETTLE;
    return MADE;
}

// A host has no link.
static uint32_t aim_at_link(draft *self, step_kind kind) {
    self->out->kind = kind;
    self->out->player = self->player;
    return self->stage->world.players.at[self->player].host ? SKIPPED : MADE;
}

uint32_t make_stall(draft *self) {
    if (aim_at_link(self, STEP_STALL) == SKIPPED || one_in(&self->from, 2)) {
        self->out->player = STASHSIM_SERVER;
    }
    self->out->ticks = one_in(&self->from, 8) ? choose_duration(self) : 2 + choose(&self->from, 6);
    return MADE;
}

static uint32_t choose_share(draft *self, uint32_t verb) {
    static const uint32_t shares_ppm[] = {0, 0, 0, 10000, 50000, 100000, 200000, 400000};
    uint32_t share = CHOOSE_FROM(&self->from, shares_ppm);
    return draft_allows(self, verb) ? share : 0;
}

static net_settings choose_conditions(draft *self) {
    static const uint32_t delays_ticks[] = {0, 0, 0, 2, 2, 3, 4, 6};
    static const uint32_t caps[] = {8000, 2000, 1000, 500};
    uint32_t tick_ms = 1000 / self->stage->world.settings.tick_rate;
    net_settings net = NET_PERFECT;
    net.lag_ms = CHOOSE_FROM(&self->from, delays_ticks) * tick_ms;
    net.jitter_ms = draft_allows(self, RECORD_DELAY) ? CHOOSE_FROM(&self->from, delays_ticks) * tick_ms : 0;
    net.loss_ppm = choose_share(self, RECORD_LOSE);
    net.dup_ppm = choose_share(self, RECORD_DUP);
    net.corrupt_ppm = choose_share(self, RECORD_CORRUPT) / 4;
    if (one_in(&self->from, 4) && net.loss_ppm > 0) {
        net.burst = 2 + choose(&self->from, 4);
        net.loss_ppm /= 2;
    }
    if (one_in(&self->from, 8) && stage_has(self->stage, HAS_BANDWIDTH_CAPS)) {
        uint32_t cap = CHOOSE_FROM(&self->from, caps);
        *(one_in(&self->from, 3) ? &net.bottleneck : &net.bytes_per_second) = cap;
    }
    return net;
}

// The variant, which only a fuzzer's bytes choose, mends the link.
uint32_t make_net(draft *self) {
    if (aim_at_link(self, STEP_NET) == SKIPPED || one_in(&self->from, 2)) {
        self->out->player = 0;
    }
    uint32_t profile = choose(&self->from, 8);
    if (self->variant) {
        self->out->net = NET_PERFECT;
    } else if (profile < 2 && draft_allows(self, RECORD_LOSE) && draft_allows(self, RECORD_DELAY)) {
        self->out->net = profile == 0 ? NET_AVERAGE : NET_BAD;
    } else {
        self->out->net = choose_conditions(self);
    }
    return MADE;
}

// Spoils a link, fills an inventory, and waits. With an item that fires in every tick, the link is busy all
// that time.
uint32_t make_traffic(draft *self) {
    static const uint8_t seconds[] = {1, 1, 2, 2, 3, 4, 6, 12};
    static const uint32_t bottlenecks[] = {0, 0, 0, 0, 16000, 4000, 2000, 1000};
    const scenario *world = &self->stage->world;
    sighting filled = find_inventory(self, self->first_holder, 0);
    if (aim_at_link(self, STEP_NET) == SKIPPED || filled.view == NULL || self->stage->palette_count == 0) {
        return SKIPPED;
    }
    uint32_t item = self->stage->palette[0];
    int64_t units = (int64_t)filled.view->width * filled.view->height * world->items.at[item].max_stack;
    self->followers[1] = (step){.command = {.verb = STASHSIM_ADD,
                                            .holder = filled.holder,
                                            .item = item,
                                            .count = (int32_t)(units < 1           ? 1
                                                               : units < INT32_MAX ? units
                                                                                   : INT32_MAX)}};
    self->followers[0] =
        (step){.kind = STEP_TICK, .ticks = CHOOSE_FROM(&self->from, seconds) * world->settings.tick_rate};
    self->follower_count = 2;
    uint32_t bottleneck = CHOOSE_FROM(&self->from, bottlenecks);
    bool is_bad =
        one_in(&self->from, 2) && draft_allows(self, RECORD_LOSE) && draft_allows(self, RECORD_DELAY);
    self->out->net = is_bad ? NET_BAD : choose_conditions(self);
    self->out->net.bottleneck = !stage_has(self->stage, REPORTS_RESENDS) ? 0 : bottleneck;
    return MADE;
}

// In an episode, most of what matters is news from the server.
static uint16_t choose_direction(draft *self) {
    return one_in(&self->from, is_under_way(&self->episode) ? 4 : 2) ? LINK_UP : LINK_DOWN;
}

// The variant releases.
uint32_t make_hold(draft *self) {
    self->out->directions = self->variant ? 0 : choose_direction(self);
    return aim_at_link(self, self->variant ? STEP_RELEASE : STEP_HOLD);
}

// The variant heals.
uint32_t make_cut(draft *self) {
    self->history.cut_off = !self->variant;
    if (!self->variant) {
        self->out->directions = one_in(&self->from, 3) ? LINK_UP | LINK_DOWN : choose_direction(self);
    }
    return aim_at_link(self, self->variant ? STEP_HEAL : STEP_CUT);
}

static uint32_t make_fault(draft *self, fault_kind kind) {
    static const uint8_t packets[] = {1, 1, 1, 1, 1, 2, 3, 6};
    packet_fault *fault = &self->out->fault;
    self->out->directions = choose_direction(self);
    fault->kind = kind;
    fault->packets = CHOOSE_FROM(&self->from, packets);
    fault->skip = one_in(&self->from, 8) ? 1 + choose(&self->from, 3) : 0;
    uint32_t reach = choose(&self->from, 8);
    fault->any = reach == 7;
    fault->about = reach == 6 && stage_has(self->stage, SHOWS_TOPICS) ? self->first_holder : 0;
    return aim_at_link(self, STEP_FAULT);
}

uint32_t make_lose(draft *self) {
    return make_fault(self, FAULT_LOSE);
}

uint32_t make_dup(draft *self) {
    self->out->fault.ticks = one_in(&self->from, 2) ? 1 + choose(&self->from, 12) : 0;
    return make_fault(self, FAULT_DUP);
}

uint32_t make_corrupt(draft *self) {
    self->out->fault.bit = choose(&self->from, 1024);
    return make_fault(self, FAULT_CORRUPT);
}

uint32_t make_delay(draft *self) {
    self->out->fault.ticks = one_in(&self->from, 8) ? choose_duration(self) : 1 + choose(&self->from, 8);
    return make_fault(self, FAULT_DELAY);
}
