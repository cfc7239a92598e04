// The makers that the verb table names.
#ifndef SIM_SEARCH_GENERATOR_MAKERS_H
#define SIM_SEARCH_GENERATOR_MAKERS_H

#include "sim/search/generator/draft.h"

// player_steps.c
verb_maker make_move, make_transfer, make_swap, make_remove, make_use, make_drop, make_pickup;
verb_maker make_open, make_close, make_walk, make_connect, make_disconnect, make_about_player, make_forge,
    make_flood;
// Where units from `source` should go.
sighting choose_target(draft *self, uint16_t source);

// server_steps.c
verb_maker make_add, make_layout, make_owner, make_drop_all, make_destroy, make_save, make_load;
verb_maker make_checkpoint, make_restart, make_fault_point, make_plain, make_take, make_change, make_preset,
    make_trait, make_untrait;
verb_maker make_flags, make_state, make_rate, make_disable, make_trigger;

// hook_steps.c
verb_maker make_hook;
// Puts a hook that the finished command will set off in its place, and the command after that. `home` is the
// hook's inventory if the command names none. Returns the hook's, or 0 if there is to be no hook.
uint16_t lay_ambush(draft *self, uint16_t home);

// network_steps.c
verb_maker make_tick, make_wait, make_settle, make_stall, make_net, make_hold, make_cut, make_traffic;
verb_maker make_lose, make_dup, make_corrupt, make_delay;

// exchange_steps.c
verb_maker make_trade, make_make, make_transfer_all, make_sort, make_open_for;
// Another player than the record's, if there is one.
uint16_t choose_partner(draft *self);

// episodes.c. These make no step, but start an episode.
verb_maker begin_containers, begin_windows, begin_hands, begin_trades, begin_recipes;
verb_maker begin_pursuit, begin_ambush, begin_upheaval, begin_rollback;

// described_steps.c
verb_maker make_described;
// Makes no choice unless the game has traits.
trait_kind maybe_game_trait(draft *self, bool of_stack, trait_kind otherwise);

#endif
