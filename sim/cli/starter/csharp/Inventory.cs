// A tiny slot inventory, as a game might have it. It knows nothing of stashsim.
using System;
using System.Collections.Generic;
using System.Globalization;

struct Units {
    public int Item, Count;

    public Units(int item, int count) {
        Item = item;
        Count = count;
    }
}

sealed class Bag {
    public Units[] Slots = Array.Empty<Units>();
    public int Owner; // nobody else may use or see it; with 0, it is everybody's
    public bool Hidden; // from everybody, while it has no owner
}

// The two messages are four numbers each. The server's is a bag, a slot, an item and a count.
static class Message {
    // A move to bag 0 throws the units away, and a count of 0 is the whole stack.
    public static byte[] Move(int from, int slot, int to, int count) => Pack(from, slot, to, count);
    public static byte[] SlotChanged(int bag, int slot, Units units) => Pack(bag, slot, units.Item, units.Count);

    public static int Field(byte[] message, int index) => BitConverter.ToInt32(message, index * sizeof(int));

    public static string ToText(bool isMove, byte[] message) => string.Format(CultureInfo.InvariantCulture,
        isMove ? "from={0} slot={1} to={2} count={3}" : "bag={0} slot={1} item={2} count={3}",
        Field(message, 0), Field(message, 1), Field(message, 2), Field(message, 3));

    static byte[] Pack(params int[] numbers) {
        var bytes = new byte[numbers.Length * sizeof(int)];
        Buffer.BlockCopy(numbers, 0, bytes, 0, bytes.Length);
        return bytes;
    }
}

sealed class Client {
    public readonly SortedDictionary<int, Bag> Bags = new SortedDictionary<int, Bag>();

    public void Receive(byte[] message) {
        int id = Message.Field(message, 0), slot = Message.Field(message, 1);
        if (!Bags.TryGetValue(id, out Bag bag)) {
            Bags[id] = bag = new Bag();
        }
        Array.Resize(ref bag.Slots, Math.Max(bag.Slots.Length, slot + 1));
        bag.Slots[slot] = new Units(Message.Field(message, 2), Message.Field(message, 3));
    }
}

sealed class Server {
    public readonly SortedDictionary<int, Bag> Bags = new SortedDictionary<int, Bag>();
    public readonly Dictionary<int, int> StackLimits = new Dictionary<int, int>();
    public Action<int, byte[]> Send;
    public bool HasDupe;
    readonly SortedSet<int> online = new SortedSet<int>();

    public void Join(int player) {
        online.Add(player);
        foreach (int bag in Bags.Keys) {
            for (int slot = 0; slot < Bags[bag].Slots.Length; slot++) {
                Tell(player, bag, slot);
            }
        }
    }

    public void Leave(int player) => online.Remove(player);

    // All of the units go into one slot, or none does.
    public bool Give(int bag, Units units) {
        Units[] slots = Bags[bag].Slots;
        for (int slot = 0; slot < slots.Length && units.Count > 0; slot++) {
            bool joins = slots[slot].Count == 0 || slots[slot].Item == units.Item;
            if (joins && units.Count <= StackLimits[units.Item] - slots[slot].Count) {
                Set(bag, slot, new Units(units.Item, slots[slot].Count + units.Count));
                return true;
            }
        }
        return false;
    }

    public void Receive(int player, byte[] message) {
        int from = Message.Field(message, 0), to = Message.Field(message, 2);
        if (MayUse(player, from) && (to == 0 || MayUse(player, to))) {
            Perform(from, Message.Field(message, 1), to, Message.Field(message, 3));
        }
    }

    bool MayUse(int player, int id) =>
        Bags.TryGetValue(id, out Bag bag) && (bag.Owner == player || (bag.Owner == 0 && !bag.Hidden));

    void Perform(int from, int slot, int to, int asked) {
        Units[] slots = Bags[from].Slots;
        Units held = slot >= 0 && slot < slots.Length ? slots[slot] : new Units();
        int count = asked != 0 ? asked : held.Count;
        // The dupe: the client is trusted to ask for no more than the stack has.
        if (held.Count == 0 || count < 0 || (count > held.Count && !HasDupe) || to == from) {
            return;
        }
        if (to == 0 || Give(to, new Units(held.Item, count))) {
            Set(from, slot, count < held.Count ? new Units(held.Item, held.Count - count) : new Units());
        }
    }

    void Set(int bag, int slot, Units units) {
        Bags[bag].Slots[slot] = units;
        foreach (int player in online) {
            Tell(player, bag, slot);
        }
    }

    void Tell(int player, int bag, int slot) {
        if (MayUse(player, bag)) {
            Send(player, Message.SlotChanged(bag, slot, Bags[bag].Slots[slot]));
        }
    }
}
