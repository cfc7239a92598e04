// Puts the game in Inventory.cs behind stashsim. game.sh builds and starts it.
using System.Collections.Generic;
using Stashsim;

sealed class InventoryAdapter : Adapter {
    readonly Server server = new Server();
    readonly Dictionary<int, Client> clients = new Dictionary<int, Client>();

    static void Main() => Run(host => new InventoryAdapter());

    protected override Declarations Introduce() => new Declarations {
        Name = "smallest",
        HasSlots = true,
        Verbs = { Verb.Add },
        Requests = { Verb.Transfer, Verb.Remove },
        Rules = Rules.Ownership,
        Options = { "bug=dupe" },
    };

    protected override void Create(World world) {
        for (int id = 1; id <= world.Inventories.Count; id++) {
            DeclaredInventory bag = world.Inventories[id];
            var slots = new Units[bag.Width * bag.Height];
            server.Bags[id] = new Bag { Slots = slots, Owner = bag.Owner, Hidden = bag.OwnerOnly };
        }
        for (int id = 1; id <= world.Items.Count; id++) {
            server.StackLimits[id] = world.Items[id].MaxStack;
        }
        server.Send = (player, message) => Host.Send(player, false, message);
        server.HasDupe = Host.Option("bug") == "dupe";
    }

    protected override Result Submit(Command command) {
        if (command.Verb == Verb.Connect) {
            clients[command.Player] = new Client();
            server.Join(command.Player);
        } else if (command.Verb == Verb.Disconnect) {
            server.Leave(command.Player);
        } else if (command.Verb == Verb.Add) {
            server.Give(command.Holder, new Units(command.Item, command.Count));
        } else { // a player's transfer, or a remove, whose target is 0
            byte[] move = Message.Move(command.Holder, command.Stack - 1, command.Target, command.Count);
            Host.Send(command.Who, true, move);
        }
        return Result.Sent; // stashsim works out what came of it
    }

    protected override void Deliver(int player, bool toServer, byte[] message) {
        if (toServer) {
            server.Receive(player, message);
        } else {
            clients[player].Receive(message);
        }
    }

    // For traces.
    protected override string Describe(bool toServer, byte[] message) => Message.ToText(toServer, message);

    protected override void Observe(int endpoint, int holder, View view) {
        var bags = endpoint == 0 ? server.Bags : clients.TryGetValue(endpoint, out Client client) ? client.Bags : null;
        if (bags != null && bags.TryGetValue(holder, out Bag bag)) {
            foreach (Units slot in bag.Slots) {
                view.AddSlot(slot.Item, slot.Count);
            }
        }
    }
}
