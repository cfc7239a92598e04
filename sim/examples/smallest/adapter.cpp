// The smallest complete adapter: it puts the game in inventory.h behind stashsim.
#include "inventory.h"
#include <stashsim/game.h>

struct Game {
    stashsim_host *host;
    Server server;
    std::map<uint16_t, Client> clients;
};

static void *create(const stashsim_world *world, stashsim_host *host) {
    auto *game = new Game{host, {}, {}};
    for (uint32_t i = 1; i <= world->inventory_count; i++) {
        const stashsim_inventory &bag = world->inventories[i];
        game->server.bags[i] = {std::vector<Stack>(size_t(bag.width * bag.height)), bag.owner,
                                bag.owner_only};
    }
    for (uint32_t i = 1; i <= world->item_count; i++) {
        game->server.stack_limits[i] = world->items[i].max_stack;
    }
    game->server.send = [host](uint16_t player, const void *message, size_t size) {
        host->send(host, player, false, static_cast<const uint8_t *>(message), size, 0);
    };
    game->server.has_dupe = stashsim_option("bug") != nullptr;
    return game;
}

static stashsim_outcome submit(void *self, const stashsim_command *command) {
    Game &game = *static_cast<Game *>(self);
    if (command->verb == STASHSIM_CONNECT) {
        game.clients[command->player] = {};
        game.server.join(command->player);
    } else if (command->verb == STASHSIM_DISCONNECT) {
        game.server.leave(command->player);
    } else if (command->verb == STASHSIM_ADD) {
        game.server.give(command->holder, {command->item, command->count});
    } else { // a player's transfer, or a remove, whose target is 0
        Move move{command->holder, command->stack - 1, command->target, command->count};
        game.host->send(game.host, command->who, true, reinterpret_cast<uint8_t *>(&move), sizeof move, 0);
    }
    return {STASHSIM_SENT, false, 0, {}}; // stashsim works out what came of it
}

static void deliver(void *self, uint16_t player, bool to_server, const uint8_t *data, size_t size, uint64_t) {
    Game &game = *static_cast<Game *>(self);
    to_server ? game.server.receive(player, data, size) : game.clients[player].receive(data, size);
}

static void observe(void *self, uint16_t endpoint, uint16_t holder, stashsim_view *, stashsim_slot *slots) {
    Game &game = *static_cast<Game *>(self);
    auto &bags = endpoint == STASHSIM_SERVER ? game.server.bags : game.clients[endpoint].bags;
    for (const Stack &stack : bags[holder].slots) {
        *slots++ = {stack.item, stack.count, 0, 0};
    }
}

const stashsim_game *stashsim_game_entry() {
    static const char *const options[] = {"bug=dupe", nullptr};
    static stashsim_target target;
    static stashsim_game game;
    game.version = target.version = STASHSIM_INTERFACE_VERSION;
    game.name = target.name = "smallest";
    game.options = options;
    game.target = &target;
    target.transport = STASHSIM_STREAM;
    target.verbs = STASHSIM_VERB_BIT(STASHSIM_ADD);
    target.requests = STASHSIM_VERB_BIT(STASHSIM_TRANSFER) | STASHSIM_VERB_BIT(STASHSIM_REMOVE);
    target.rules = STASHSIM_RULE_OWNERSHIP;
    target.create = create;
    target.destroy = [](void *self) { delete static_cast<Game *>(self); };
    target.submit = submit;
    target.deliver = deliver;
    target.observe_slots = observe;
    target.describe = [](void *, auto... message) { return print_message(message...); }; // for traces
    return &game;
}
