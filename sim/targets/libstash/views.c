// libstash's state as plain rows.
#include "core/items/runtime.h"
#include "core/items/traits.h"
#include "sim/targets/libstash/adapter.h"

// Never 0, which means "nothing".
static uint32_t fold(uint32_t hash, uint64_t value) {
    return (uint32_t)(((value ^ (uint64_t)hash << 32 ^ hash) + 1) * 0x9E3779B97F4A7C15U >> 32) | 1;
}

enum {
    REPLICATED_HASH,
    SECRET_HASH
};

typedef struct hashed_traits {
    uint32_t size, rate;
} hashed_traits;

// So that a failure can name traits that are gone by then.
static void remember(stash_adapter *self, uint32_t hash, const blob_data *traits, uint32_t rate) {
    if (hash != 0 && number_map_get(&self->hashed_at, hash) == 0) {
        span bytes = blob_span(traits);
        (void)number_map_put(&self->hashed_at, hash, self->hashed.length + 1);
        text_append(&self->hashed, (const char *)&(hashed_traits){(uint32_t)bytes.size, rate},
                    sizeof(hashed_traits));
        text_append(&self->hashed, (const char *)bytes.bytes, bytes.size);
    }
}

static void hash_traits(stash_adapter *self, blob_data *traits) {
    stash_trait trait;
    reader in = reader_of(blob_span(traits));
    for (const uint8_t *start = in.at; traits_next(&in, &trait); start = in.at) {
        uint32_t *hash =
            &traits->hashes[(trait.flags & STASH_SERVER_ONLY) != 0 ? SECRET_HASH : REPLICATED_HASH];
        *hash = fold(*hash, checksum(start, (size_t)(in.at - start)));
    }
    remember(self, traits->hashes[REPLICATED_HASH], traits, NORMAL_RATE);
    remember(self, traits->hashes[SECRET_HASH], traits, NORMAL_RATE);
}

static void hash_cooldowns(stash_adapter *self, blob_data *cooldowns) {
    (void)self;
    for (size_t at = 0; at < cooldowns->head.size; at += sizeof(uint64_t)) {
        uint64_t ready_at;
        memcpy(&ready_at, cooldowns->bytes + at, sizeof ready_at);
        cooldowns->hashes[REPLICATED_HASH] = fold(cooldowns->hashes[REPLICATED_HASH], ready_at);
    }
}

// A blob never changes, so it is hashed once. It may be NULL.
static inline const uint32_t *hashes_of(stash_adapter *self, const blob_data *shared_bytes,
                                        void (*hash)(stash_adapter *, blob_data *)) {
    static const uint32_t none[2];
    if (shared_bytes == NULL) {
        return none;
    }
    if ((shared_bytes->hashes[REPLICATED_HASH] | shared_bytes->hashes[SECRET_HASH]) == 0) {
        hash(self, (blob_data *)shared_bytes);
    }
    return shared_bytes->hashes;
}

static inline void hash_shared(stash_adapter *self, stashsim_row *row, const blob_data *traits,
                               const blob_data *cooldowns) {
    if (traits != NULL || cooldowns != NULL) {
        const uint32_t *hashes = hashes_of(self, traits, hash_traits);
        row->data = hashes[REPLICATED_HASH];
        row->secret = hashes[SECRET_HASH];
        row->cooling = hashes_of(self, cooldowns, hash_cooldowns)[REPLICATED_HASH];
    }
}

void adapter_event_row(stash_adapter *self, const stash_stack *snapshot, stashsim_row *row) {
    row->key = snapshot->key;
    row->id = snapshot->id;
    row->item = snapshot->item;
    row->count = snapshot->count;
    row->x = snapshot->at.x;
    row->y = snapshot->at.y;
    row->data = row->secret = row->state = row->cooling = 0;
    row->flags = snapshot->flags;
    row->weight = snapshot->weight;
    row->rotated = snapshot->rotated;
    row->misbound = 0;
    hash_shared(self, row, snapshot->private_traits, snapshot->private_cooldowns);
}

// The server's are always looked up as a game would, which tests the call too.
static bool reads_another_entry(const stash_world *world, const stack *entry, stash_inventory handle) {
    const stash_runtime *runtime = entry->runtime;
    if (world->client != NULL && runtime->world == world && runtime->holder == handle &&
        runtime->id == entry->id) {
        return false;
    }
    stash_inventory found_in;
    stash_stack found;
    return !stash_runtime_entry(entry->runtime, &found_in, &found) || found_in != handle ||
           found.key != entry->key;
}

// The simulator's own state is its number, and a game's the hash of what it writes.
static uint32_t state_code(const stash_adapter *self, const stack *entry) {
    if (self->scenario->items.at[entry->item].runtime_type == 0) {
        return *(const uint32_t *)stash_runtime_state(entry->runtime);
    }
    uint8_t bytes[STASH_MAX_RUNTIME_BYTES];
    span written = runtime_write(entry->runtime, bytes);
    return fold(0, checksum(written.bytes, written.size));
}

// A runtime's entry is among what the endpoint shows, so `shown_in` is NULL for any other.
static inline void fill_row(stash_adapter *self, stashsim_row *row, const stack *entry,
                            stash_inventory handle, const stash_world *shown_in) {
    *row = (stashsim_row){.key = entry->key,
                          .id = entry->id,
                          .item = entry->item,
                          .count = entry->count,
                          .x = entry->x,
                          .y = entry->y,
                          .flags = entry->flags,
                          .weight = entry->weight,
                          .rotated = entry->rotated};
    hash_shared(self, row, entry->traits, entry->cooldowns);
    if (entry->runtime != NULL) {
        row->state = state_code(self, entry);
        row->misbound = shown_in != NULL && reads_another_entry(shown_in, entry, handle);
    }
}

static inline void add_pickup(stash_adapter *self, const stash_world *world, const pickup *lying,
                              bool as_confirmed, stashsim_view *view) {
    stashsim_row *row = &self->rows.at[view->row_count];
    fill_row(self, row, &lying->stack, 0, lying->stack.count > 0 ? world : NULL);
    row->count = as_confirmed ? lying->confirmed_count : row->count;
    row->x = lying->at.x;
    row->y = lying->at.y;
    view->row_count += row->count != 0;
}

static void observe_ground(stash_adapter *self, const stash_world *world, bool confirmed,
                           stashsim_view *view) {
    ARRAY_RESERVE(self->rows, ground_count(&world->ground));
    for (uint32_t i = 0; i < ground_count(&world->ground); i++) {
        add_pickup(self, world, ground_at(&world->ground, i), confirmed && world->client != NULL, view);
    }
    view->present = true;
    view->rows = self->rows.at;
}

static const contents *state_of(const inventory *holder, bool confirmed) {
    return confirmed && holder->guessed ? &holder->confirmed : &holder->contents;
}

static void observe_settings(stash_adapter *self, const stash_world *world, const inventory *holder,
                             const contents *state, stashsim_view *view) {
    view->present = true;
    view->single_cell = state->layout.single_cell;
    view->rotates = state->layout.rotates;
    view->width = state->layout.width;
    view->height = state->layout.height;
    view->owner = (uint16_t)holder->owner;
    view->opened = holder->opened;
    const uint32_t *hashes = hashes_of(self, state->traits, hash_traits);
    view->data = hashes[REPLICATED_HASH];
    if (holder->clock.rate != NORMAL_RATE && !is_inner(holder)) {
        view->data = fold(view->data, holder->clock.rate);
        remember(self, view->data, state->traits, holder->clock.rate);
    }
    view->secret = hashes[SECRET_HASH];
    if (state->traits != NULL && world->client == NULL) {
        stash_trait limit;
        view->weight_limited = traits_find(blob_span(state->traits), STASH_TRAIT_MAX_WEIGHT, &limit);
        view->max_weight = view->weight_limited ? limit.value : 0;
    }
}

static const inventory *find_holder(const stash_adapter *self, uint16_t endpoint, uint16_t holder) {
    const stash_world *world = self->endpoints[endpoint].world;
    return world != NULL ? inventory_find(world, handle_of_holder(self, world, holder)) : NULL;
}

static void observe(stash_adapter *self, uint16_t endpoint, uint16_t holder, bool confirmed,
                    stashsim_view *view) {
    endpoint = self->scenario->players.at[endpoint].host ? STASHSIM_SERVER : endpoint;
    const stash_world *world = self->endpoints[endpoint].world;
    const inventory *found = find_holder(self, endpoint, holder);
    if (found == NULL) {
        if (holder == STASHSIM_GROUND && world != NULL) {
            observe_ground(self, world, confirmed, view);
        }
        return;
    }
    const contents *state = state_of(found, confirmed);
    observe_settings(self, world, found, state, view);
    ARRAY_RESERVE(self->rows, state->stacks.count);
    stashsim_row *row = self->rows.at;
    const stack *entry = state->stacks.at;
    const stash_world *shown_in = found->guessed ? NULL : world;
    for (uint32_t left = state->stacks.count; left > 0; left--) {
        fill_row(self, row++, entry++, found->handle, shown_in);
    }
    view->rows = self->rows.at;
    view->row_count = state->stacks.count;
}

void adapter_observe(void *target, uint16_t endpoint, uint16_t holder, stashsim_view *view) {
    observe(target, endpoint & (uint16_t)~STASHSIM_CONFIRMED, holder, (endpoint & STASHSIM_CONFIRMED) != 0,
            view);
}

void adapter_observe_rows(void *target, uint16_t endpoint, uint16_t holder, const id_set *ids,
                          stashsim_view *view) {
    stash_adapter *self = target;
    const stash_world *world = self->endpoints[endpoint].world;
    const inventory *found = find_holder(self, endpoint, holder);
    ARRAY_RESERVE(self->rows, ids->count);
    view->rows = self->rows.at;
    view->present = holder == STASHSIM_GROUND && world != NULL;
    if (found != NULL) {
        observe_settings(self, world, found, &found->contents, view);
    }
    for (uint32_t i = 0; view->present && i < ids->count; i++) {
        const stack *entry = found != NULL ? contents_find(&found->contents, ids->at[i]) : NULL;
        const pickup *lying = found == NULL ? ground_find(&world->ground, ids->at[i]) : NULL;
        if (entry != NULL) {
            fill_row(self, &self->rows.at[view->row_count++], entry, found->handle,
                     found->guessed ? NULL : world);
        } else if (lying != NULL) {
            add_pickup(self, world, lying, false, view);
        }
    }
}

void adapter_observe_player(void *target, uint16_t player, stashsim_player_view *view) {
    const stash_world *server = adapter_server(target);
    view->window = holder_of_handle(target, stash_window_of(server, player));
    view->busy = stash_busy_until(server, player) != 0;
    view->dead = server->players[player].dead;
}

static void sum_up_game_trait(trait_value *all, const stash_trait *trait) {
    bool transient = (trait->flags & STASH_TRANSIENT) != 0;
    all->transient = transient && (all->transient || !all->set);
    all->set = true;
    if (!transient) {
        uint32_t hash = fold(fold((uint32_t)all->value, trait->type), (uint64_t)trait->value);
        all->value = fold(hash, trait->data_size > 0 ? checksum(trait->data, trait->data_size) : 0);
    }
}

static void list_traits(const stash_adapter *self, span traits, trait_value *values) {
    memset(values, 0, TRAIT_KIND_COUNT * sizeof *values);
    stash_trait trait;
    for (reader in = reader_of(traits); traits_next(&in, &trait);) {
        trait_kind kind;
        int64_t value;
        if (adapter_read_trait(self, &trait, &kind, &value)) {
            values[kind] = (trait_value){true, (trait.flags & STASH_SERVER_ONLY) != 0,
                                         (trait.flags & STASH_TRANSIENT) != 0, value};
        } else if (trait.type >= STASH_TRAIT_FIRST_CUSTOM) {
            sum_up_game_trait(&values[TRAITS_OF_GAME], &trait);
        }
    }
}

static bool find_confirmed(const stash_adapter *self, uint16_t endpoint, uint16_t holder, uint32_t id,
                           stash_stack *snapshot) {
    const stash_world *world = self->endpoints[endpoint].world;
    const inventory *found = find_holder(self, endpoint, holder);
    if (found != NULL) {
        stash_view view = view_without(world, found->handle, state_of(found, true), 0);
        return stash_find_stack(&view, id, snapshot);
    }
    const pickup *lying = world != NULL && holder == STASHSIM_GROUND ? ground_find(&world->ground, id) : NULL;
    if (lying != NULL) {
        *snapshot = pickup_snapshot(world, &lying->stack, lying->at);
        snapshot->count = world->client != NULL ? lying->confirmed_count : snapshot->count;
    }
    return lying != NULL;
}

void adapter_stack_details(void *target, uint16_t endpoint, uint16_t holder, uint32_t id,
                           stack_details *out) {
    const stash_adapter *self = target;
    endpoint = self->scenario->players.at[endpoint].host ? STASHSIM_SERVER : endpoint;
    stash_stack found = {0};
    find_confirmed(self, endpoint, holder, id, &found);
    list_traits(self, blob_span(found.private_traits), out->traits);
    const pickup *lying = holder == STASHSIM_GROUND && endpoint == STASHSIM_SERVER
                              ? ground_find(&adapter_server(self)->ground, id)
                              : NULL;
    out->flying = lying != NULL && lying->rolling;
    out->velocity_x = out->flying ? lying->velocity.x : 0;
    out->velocity_y = out->flying ? lying->velocity.y : 0;
    out->cooling_count = 0;
    const stash_world *world = self->endpoints[endpoint].world;
    for (int32_t unit = 0; found.private_cooldowns != NULL && unit < MIN(found.count, MAX_COOLING_STACK);
         unit++) {
        int64_t left = stash_cooldown_left(world, handle_of_holder(self, world, holder), &found, unit);
        if (left > 0) {
            out->cooling[out->cooling_count++] = left;
        }
    }
}

static void fill_details(const stash_adapter *self, span traits, uint32_t rate, holder_details *out) {
    list_traits(self, traits, out->traits);
    out->rate = rate;
    out->disabled_count = 0;
    stash_trait disabled;
    size_t size = traits_find(traits, STASH_TRAIT_DISABLED, &disabled) ? disabled.data_size : 0;
    for (size_t at = 0; at < size; at += DISABLED_ENTRY_SIZE) {
        const uint8_t *entry = (const uint8_t *)disabled.data + at;
        out->disabled[out->disabled_count++] =
            (disabled_slot){(int32_t)load_le(entry, 2) - 1, (int32_t)load_le(entry + 2, 2) - 1, entry[4]};
    }
}

void adapter_holder_details(void *target, uint16_t endpoint, uint16_t holder, holder_details *out) {
    const inventory *found = find_holder(target, endpoint, holder);
    fill_details(target, blob_span(found != NULL ? state_of(found, true)->traits : NULL),
                 found != NULL ? found->clock.rate : NORMAL_RATE, out);
    out->consents = found != NULL &&
                    stash_has_consent(((stash_adapter *)target)->endpoints[endpoint].world, found->handle);
}

bool adapter_explain_hash(void *target, uint32_t hash, holder_details *out) {
    const stash_adapter *self = target;
    uint64_t place = hash != 0 ? number_map_get(&self->hashed_at, hash) : 0;
    hashed_traits head = {.rate = NORMAL_RATE};
    const uint8_t *bytes = NULL;
    if (place != 0) {
        memcpy(&head, self->hashed.bytes + place - 1, sizeof head);
        bytes = (const uint8_t *)self->hashed.bytes + place - 1 + sizeof head;
    }
    fill_details(self, (span){bytes, head.size}, head.rate, out);
    return place != 0 || hash == 0;
}

uint32_t adapter_next_id(void *target, uint16_t endpoint, uint16_t holder) {
    const stash_adapter *self = target;
    const inventory *found = find_holder(self, endpoint, holder);
    if (holder == STASHSIM_GROUND && endpoint == STASHSIM_SERVER) {
        return adapter_server(self)->ground.next_id;
    }
    return found != NULL ? state_of(found, true)->next_id : 1;
}
