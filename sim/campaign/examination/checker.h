// What the parts of the contract's checker share.
#ifndef SIM_CAMPAIGN_EXAMINATION_CHECKER_H
#define SIM_CAMPAIGN_EXAMINATION_CHECKER_H

#include "sim/campaign/examination/contract.h"
#include "sim/spec/scenario.h"

#define ANY_ENDPOINT UINT16_MAX

enum {
    SPARE_SLOTS = 64 // past an inventory's last, in which stray writes are looked for
};

typedef struct view_notes {
    uint64_t hash;
    bool reported;
    bool is_swept; // at least once
} view_notes;

typedef struct endpoint_notes {
    bool is_live;   // a client that is sure to exist, so that it may be asked about
    bool has_rows;  // when it was last live
    bool has_input; // since its last tick, of a kind after which the engine ticks it unasked
    bool was_idle;  // its connection, before the tick in hand
    bool sent_payload;
} endpoint_notes;

typedef struct contract_checker {
    stashsim_host engine; // its calls as they were before ours took their place
    stashsim_target table;
    const stashsim_target *target;
    flaw *first;
    bool plain;
    bool renews_clients; // logging out and in has been seen to empty one
    // Of the run in hand.
    void *self;
    const stashsim_world *world;
    request_counts *counts;
    stashsim_host *host;
    ARRAY(const stashsim_inventory *) holders; // as declared; NULL for a container that no row has shown
    ARRAY(view_notes) views;                   // by holder, then endpoint
    endpoint_notes *endpoints;
    stashsim_slot *slots;
    bool has_logged_in, has_read, has_written;
    bool has_news;      // a command or an ending, which the server may pass on in its next tick
    bool met_bad_bytes; // of a forged request or a torn file, which the game may have trusted
    // Of the call in hand.
    const char *call;
    uint16_t endpoint;
    uint32_t hook_depth;
    bool worked, handled, changed;
} contract_checker;

extern contract_checker checker;

static inline bool checks_a_stream(void) {
    return checker.target->transport == STASHSIM_STREAM;
}

static inline uint16_t endpoint_of_player(uint16_t player) {
    bool is_host = (checker.target->features & STASHSIM_HAS_HOST_PLAYERS) &&
                   player - 1U < checker.world->player_count && checker.world->players[player]->host;
    return is_host ? STASHSIM_SERVER : player;
}

typedef struct phrase {
    char text[200];
} phrase;

// view_checks.c

phrase endpoint_words(uint16_t endpoint);
phrase place_words(uint16_t endpoint, uint16_t holder);
void add_holders_up_to(uint32_t holder);
void observe_checked_rows(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view);
void observe_checked_slots(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *view,
                           stashsim_slot *slots);
// Asks as the engine would, and returns a hash. Of the rows, only their count may be read.
uint64_t look_as_engine(uint16_t endpoint, uint16_t holder, stashsim_view *view);
view_notes *notes_on_view(uint16_t endpoint, uint16_t holder);
// Checks each view that has changed since the last sweep, and returns whether any has.
bool sweep_endpoint(uint16_t endpoint);

// host_checks.c

void intercept_host_calls(stashsim_host *host);

#endif
