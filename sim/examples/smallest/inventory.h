// A tiny slot inventory, as a game might have it. It knows nothing of stashsim.
#ifndef SMALLEST_INVENTORY_H
#define SMALLEST_INVENTORY_H

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <map>
#include <set>
#include <vector>

struct Stack {
    uint32_t item = 0;
    int32_t count = 0;
};

// The two messages. A move to bag 0 throws the units away, and a count of 0 is the whole stack.
struct Move {
    uint32_t from, slot, to;
    int32_t count;
};
struct SlotChanged {
    uint32_t bag, slot;
    Stack stack;
};

// Both are four numbers.
inline size_t print_message(bool is_move, const uint8_t *bytes, size_t size, char *text, size_t room) {
    int32_t fields[4] = {};
    std::memcpy(fields, bytes, std::min(size, sizeof fields));
    return size_t(std::snprintf(
        text, room, is_move ? "from=%d slot=%d to=%d count=%d" : "bag=%d slot=%d item=%d count=%d", fields[0],
        fields[1], fields[2], fields[3]));
}

struct Bag {
    std::vector<Stack> slots;
    uint16_t owner = 0;  // nobody else may use or see it; with none, it is everybody's
    bool hidden = false; // from everybody, while it has no owner
};

struct Client {
    std::map<uint32_t, Bag> bags;

    void receive(const uint8_t *bytes, size_t size) {
        SlotChanged message{};
        if (size == sizeof message) {
            std::memcpy(&message, bytes, size);
            std::vector<Stack> &slots = bags[message.bag].slots;
            slots.resize(std::max<size_t>(slots.size(), message.slot + 1));
            slots[message.slot] = message.stack;
        }
    }
};

class Server {
  public:
    std::map<uint32_t, Bag> bags;
    std::map<uint32_t, int32_t> stack_limits;
    std::function<void(uint16_t player, const void *message, size_t size)> send;
    bool has_dupe = false;

    void join(uint16_t player) {
        online.insert(player);
        for (const auto &[id, bag] : bags) {
            for (uint32_t slot = 0; slot < bag.slots.size(); slot++) {
                tell(player, id, slot);
            }
        }
    }

    void leave(uint16_t player) {
        online.erase(player);
    }

    // All of the units go into one slot, or none does.
    bool give(uint32_t bag, Stack units) {
        const std::vector<Stack> &slots = bags.at(bag).slots;
        for (uint32_t i = 0; i < slots.size() && units.count > 0; i++) {
            bool joins = slots[i].count == 0 || slots[i].item == units.item;
            if (joins && units.count <= stack_limits.at(units.item) - slots[i].count) {
                set(bag, i, {units.item, slots[i].count + units.count});
                return true;
            }
        }
        return false;
    }

    void receive(uint16_t player, const uint8_t *bytes, size_t size) {
        Move move{};
        if (size == sizeof move) {
            std::memcpy(&move, bytes, size);
            if (may_use(player, move.from) && (move.to == 0 || may_use(player, move.to))) {
                perform(move);
            }
        }
    }

  private:
    bool may_use(uint16_t player, uint32_t bag) const {
        auto found = bags.find(bag);
        return found != bags.end() &&
               (found->second.owner == player || (found->second.owner == 0 && !found->second.hidden));
    }

    void perform(const Move &move) {
        const std::vector<Stack> &slots = bags.at(move.from).slots;
        Stack held = move.slot < slots.size() ? slots[move.slot] : Stack{};
        int32_t count = move.count != 0 ? move.count : held.count;
        // The dupe: the client is trusted to ask for no more than the stack has.
        if (held.count == 0 || count < 0 || (count > held.count && !has_dupe) || move.to == move.from) {
            return;
        }
        if (move.to == 0 || give(move.to, {held.item, count})) {
            set(move.from, move.slot, count < held.count ? Stack{held.item, held.count - count} : Stack{});
        }
    }

    void set(uint32_t bag, uint32_t slot, Stack stack) {
        bags.at(bag).slots[slot] = stack;
        for (uint16_t player : online) {
            tell(player, bag, slot);
        }
    }

    void tell(uint16_t player, uint32_t bag, uint32_t slot) {
        SlotChanged message{bag, slot, bags.at(bag).slots[slot]};
        if (may_use(player, bag)) {
            send(player, &message, sizeof message);
        }
    }

    std::set<uint16_t> online;
};

#endif
