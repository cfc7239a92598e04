#include "sim/spec/scenario.h"

settings default_settings(void) {
    return (settings){.tick_rate = 30,
                      .dead_may_act = true,
                      .max_nesting = 2,
                      .max_drops_per_second = 5,
                      .max_world_pickups = 500,
                      .pickup_lifetime_ticks = 300 * 30,
                      .merge_radius = 150,
                      .drop_distance = 120,
                      .cull_distance = 5000};
}

static void free_owned(scenario *self) {
    for (uint32_t i = 0; i < self->owned.count; i++) {
        free(self->owned.at[i]);
    }
    self->owned.count = 0;
}

void scenario_reset(scenario *out) {
    free_owned(out);
    out->settings = default_settings();
    out->items.count = out->players.count = out->inventories.count = 0;
    out->presets.count = out->recipes.count = 0;
    out->tags.count = out->triggers.count = out->slots.count = out->blobs.count = out->steps.count = 0;
    out->path = out->comment = out->known_oracle = out->known_reason = NULL;
    *ARRAY_ADD(out->items) = (item_decl){.name = "?"};
    *ARRAY_ADD(out->players) = (player_decl){.name = "server"};
    *ARRAY_ADD(out->inventories) = (inventory_decl){.name = "ground"};
    *ARRAY_ADD(out->recipes) = (recipe_decl){.name = "?"};
    *ARRAY_ADD(out->triggers) = "mount";
    *ARRAY_ADD(out->triggers) = "tick";
}

void scenario_copy(scenario *out, const scenario *source) {
    out->settings = source->settings;
    ARRAY_ASSIGN(out->items, source->items.at, source->items.count);
    ARRAY_ASSIGN(out->players, source->players.at, source->players.count);
    ARRAY_ASSIGN(out->inventories, source->inventories.at, source->inventories.count);
    ARRAY_ASSIGN(out->presets, source->presets.at, source->presets.count);
    ARRAY_ASSIGN(out->recipes, source->recipes.at, source->recipes.count);
    ARRAY_ASSIGN(out->tags, source->tags.at, source->tags.count);
    ARRAY_ASSIGN(out->triggers, source->triggers.at, source->triggers.count);
    ARRAY_ASSIGN(out->slots, source->slots.at, source->slots.count);
    ARRAY_ASSIGN(out->blobs, source->blobs.at, source->blobs.count);
    ARRAY_ASSIGN(out->steps, source->steps.at, source->steps.count);
    out->path = source->path;
    out->comment = source->comment;
    out->known_oracle = source->known_oracle;
    out->known_reason = source->known_reason;
}

void scenario_free(scenario *self) {
    free_owned(self);
    ARRAY_FREE(self->items);
    ARRAY_FREE(self->players);
    ARRAY_FREE(self->inventories);
    ARRAY_FREE(self->presets);
    ARRAY_FREE(self->recipes);
    ARRAY_FREE(self->tags);
    ARRAY_FREE(self->triggers);
    ARRAY_FREE(self->slots);
    ARRAY_FREE(self->blobs);
    ARRAY_FREE(self->steps);
    ARRAY_FREE(self->owned);
}

const char *scenario_keep(scenario *self, const void *bytes, size_t size) {
    char *copy = must_calloc(size + 1, 1);
    if (size > 0) {
        memcpy(copy, bytes, size);
    }
    *ARRAY_ADD(self->owned) = copy;
    return copy;
}

uint32_t count_real_holders(const scenario *world) {
    uint32_t count = world->inventories.count;
    while (world->inventories.at[count - 1].kind != INVENTORY_DECLARED) {
        count--;
    }
    return count;
}

bool tag_is_a(const char *tag, const char *kind) {
    size_t length = strlen(kind);
    return strncmp(tag, kind, length) == 0 &&
           (tag[length] == ',' || tag[length] == '.' || tag[length] == '\0');
}

static bool list_has(const char *list, const char *tag) {
    for (const char *at = list; at != NULL;) {
        if (tag_is_a(at, tag)) {
            return true;
        }
        const char *comma = strchr(at, ',');
        at = comma != NULL ? comma + 1 : NULL;
    }
    return false;
}

void scenario_link_tags(scenario *self) {
    for (uint32_t i = 1; i < self->items.count; i++) {
        item_decl *item = &self->items.at[i];
        item->tag_mask = 0;
        for (uint32_t tag = 0; tag < self->tags.count; tag++) {
            item->tag_mask |= (uint32_t)list_has(item->tags, self->tags.at[tag]) << tag;
        }
    }
}

void scenario_drop_expectations(scenario *self) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->steps.count; i++) {
        step next = self->steps.at[i];
        if (next.kind == STEP_COMMAND) {
            next.verdict = (verdict){0};
        }
        if (next.kind != STEP_EXPECT && next.kind != STEP_SHOW) {
            self->steps.at[kept++] = next;
        }
    }
    self->steps.count = kept;
    self->known_oracle = self->known_reason = NULL;
}
