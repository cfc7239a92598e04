// The model's life and its vetoes.
#include "sim/oracles/model/holder.h"
#include "sim/oracles/model/verbs.h"

model *model_create(void) {
    return must_calloc(1, sizeof(model));
}

// Elements beyond the count keep their memory for the next run, so all up to the capacity are freed.
static void free_holders(model_holder_list *holders) {
    for (uint32_t i = 0; i < holders->capacity; i++) {
        model_free_holder(&holders->at[i]);
    }
    ARRAY_FREE(*holders);
}

void model_destroy(model *self) {
    if (self == NULL) {
        return;
    }
    free_holders(&self->holders);
    free_holders(&self->checkpoint.holders);
    for (uint32_t i = 0; i < self->players.capacity; i++) {
        ARRAY_FREE(self->players.at[i].drop_ticks);
    }
    for (uint32_t i = 0; i < self->saves.capacity; i++) {
        free_holders(&self->saves.at[i].tree);
    }
    for (uint32_t i = 0; i < self->containers.capacity && self->containers.at[i] != NULL; i++) {
        model_free_holder(self->containers.at[i]);
        free(self->containers.at[i]);
    }
    for (unsigned i = 0; i < COUNT_OF(self->backups); i++) {
        model_free_holder(&self->backups[i]);
    }
    number_map_free(&self->container_by_key);
    number_map_free(&self->saved_keys);
    FREE_ALL(self->containers.at, self->hands.at, self->players.at, self->vetoes.at, self->saves.at,
             self->open.at, self->awaited.at, self->questions.at, self->changed.at, self->ticking.at,
             self->cells.at, self->rooms.at, self->sorted.at);
    text_free(&self->message);
    free(self);
}

void model_reset(model *self, const scenario *world, model_numbering numbering) {
    self->world = world;
    self->numbering = numbering;
    self->now = self->accepted = 0;
    self->phase = PHASE_BETWEEN_TICKS;
    self->vetoes.count = self->saves.count = self->open.count = self->awaited.count = self->questions.count =
        0;
    self->containers.count = self->hands.count = self->changed.count = self->ticking.count = 0;
    number_map_clear(&self->container_by_key);
    number_map_clear(&self->saved_keys);
    self->checkpoint.written = self->may_have_flying = self->may_have_due_hands = self->may_have_consents =
        false;
    ARRAY_RESERVE(self->players, world->players.count);
    self->players.count = world->players.count;
    for (uint32_t i = 0; i < self->players.count; i++) {
        model_player *player = &self->players.at[i];
        player->drop_ticks.count = 0;
        *player = (model_player){.at = {world->players.at[i].x, world->players.at[i].y},
                                 .drop_ticks = player->drop_ticks};
    }
    self->holders.count = count_real_holders(world);
    ARRAY_RESERVE(self->holders, self->holders.count);
    model_clear_holder(&self->nowhere, STASHSIM_NOWHERE, 0);
    for (uint32_t i = 0; i < self->holders.count; i++) {
        model_clear_holder(&self->holders.at[i], (uint16_t)i, 0);
        if (is_hand(self, &self->holders.at[i])) {
            *ARRAY_ADD(self->hands) = &self->holders.at[i];
        }
    }
    model_declare_world(self);
}

void model_arm_veto(model *self, const hook *veto) {
    if (veto->veto) {
        *ARRAY_ADD(self->vetoes) = *veto;
    }
}

void model_unhook(model *self, uint16_t holder) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->vetoes.count; i++) {
        if (self->vetoes.at[i].holder != holder) {
            self->vetoes.at[kept++] = self->vetoes.at[i];
        }
    }
    self->vetoes.count = kept;
}
