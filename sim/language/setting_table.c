// The options of `set` and `net`.
#include "sim/language/setting_table.h"

#include "sim/language/file_limits.h"

#define WORLD(field) offsetof(settings, field), sizeof(((settings *)NULL)->field)
#define LINK(field) offsetof(net_settings, field), sizeof(((net_settings *)NULL)->field)

static const char *const replications[] = {"delta", "rpc"};
static const word_list replication_words = WORDS("kind of replication", replications);
static const char *const saves[] = {"together", "apart"};
static const word_list save_words = WORDS("way of saving", saves);
static const char *const loads[] = {"replace", "conserve"};
static const word_list load_words = WORDS("way of loading", loads);

const setting world_settings[WORLD_SETTING_COUNT] = {
    {"tick_rate=", WORLD(tick_rate), SETTING_NUMBER, 1, MAX_TICK_RATE, NULL},
    {"gifts=", WORLD(gifts), SETTING_SWITCH, 0, 1, NULL},
    {"prediction=", WORLD(prediction), SETTING_SWITCH, 0, 1, NULL},
    {"replication=", WORLD(rpc), SETTING_CHOICE, 0, 1, &replication_words},
    {"saves=", WORLD(saves_apart), SETTING_CHOICE, 0, 1, &save_words},
    {"loads=", WORLD(loads_conserve), SETTING_CHOICE, 0, 1, &load_words},
    {"dead_may_act=", WORLD(dead_may_act), SETTING_SWITCH, 0, 1, NULL},
    {"max_nesting=", WORLD(max_nesting), SETTING_NUMBER, 1, MAX_NESTING, NULL},
    {"max_interaction_distance=", WORLD(max_interaction_distance), SETTING_NUMBER, 0, MAX_COORDINATE, NULL},
    {"max_drops_per_second=", WORLD(max_drops_per_second), SETTING_NUMBER, 0, MAX_DROPS_PER_SECOND, NULL},
    {"max_requests_per_tick=", WORLD(max_requests_per_tick), SETTING_NUMBER, 0, UINT32_MAX, NULL},
    {"max_world_pickups=", WORLD(max_world_pickups), SETTING_NUMBER, 0, UINT32_MAX, NULL},
    {"pickup_lifetime=", WORLD(pickup_lifetime_ticks), SETTING_LIFETIME, 0, MAX_TICKS, NULL},
    {"merge_radius=", WORLD(merge_radius), SETTING_NUMBER, 0, MAX_COORDINATE, NULL},
    {"drop_distance=", WORLD(drop_distance), SETTING_NUMBER, 0, MAX_COORDINATE, NULL},
    {"cull_distance=", WORLD(cull_distance), SETTING_NUMBER, 0, MAX_COORDINATE, NULL},
    {"throw_speed=", WORLD(throw_speed), SETTING_NUMBER, 0, MAX_COORDINATE, NULL},
    {"seed=", WORLD(seed), SETTING_NUMBER, 0, UINT64_MAX, NULL},
    {"first_sequence=", WORLD(first_sequence), SETTING_NUMBER, 0, UINT16_MAX, NULL},
    {"audit=", WORLD(audit), SETTING_NUMBER, 0, UINT32_MAX, NULL},
};

const setting link_settings[NET_SETTING_COUNT] = {
    {"lag=", LINK(lag_ms), SETTING_MILLISECONDS, 0, MAX_LAG_MS, NULL},
    {"jitter=", LINK(jitter_ms), SETTING_MILLISECONDS, 0, MAX_LAG_MS, NULL},
    {"loss=", LINK(loss_ppm), SETTING_PERCENTAGE, 0, 1000000, NULL},
    {"dup=", LINK(dup_ppm), SETTING_PERCENTAGE, 0, 1000000, NULL},
    {"corrupt=", LINK(corrupt_ppm), SETTING_PERCENTAGE, 0, 1000000, NULL},
    {"rate=", LINK(bytes_per_second), SETTING_NUMBER, 0, UINT32_MAX, NULL},
    {"burst=", LINK(burst), SETTING_NUMBER, 0, UINT32_MAX, NULL},
    {"bottleneck=", LINK(bottleneck), SETTING_NUMBER, 0, UINT32_MAX, NULL},
};

uint64_t setting_get(const setting *field, const void *record) {
    const void *at = (const char *)record + field->offset;
    switch (field->size) {
    case sizeof(bool):
        return *(const bool *)at;
    case sizeof(uint16_t):
        return *(const uint16_t *)at;
    case sizeof(uint32_t):
        return *(const uint32_t *)at;
    default:
        return *(const uint64_t *)at;
    }
}

void setting_put(const setting *field, void *record, uint64_t value) {
    void *at = (char *)record + field->offset;
    switch (field->size) {
    case sizeof(bool):
        *(bool *)at = value != 0;
        break;
    case sizeof(uint16_t):
        *(uint16_t *)at = (uint16_t)value;
        break;
    case sizeof(uint32_t):
        *(uint32_t *)at = (uint32_t)value;
        break;
    default:
        *(uint64_t *)at = value;
    }
}
