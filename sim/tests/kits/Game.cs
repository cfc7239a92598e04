// The conformance game in C#, as in game.js. Its arguments are a culture, and then any pairs of a port and a token.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using Stashsim;

class Game : Adapter {
    protected readonly List<Row>[] stacks = { new List<Row>(), new List<Row>() };
    protected World world;

    static void Main(string[] arguments) {
        CultureInfo.CurrentCulture = CultureInfo.CurrentUICulture = new CultureInfo(arguments[0]);
        if (0.5.ToString(CultureInfo.CurrentCulture) != "0,5") {
            throw new NotSupportedException("this runtime has no data for " + arguments[0]);
        }
        Func<Host, Adapter> make = host => host.Option("form") == null ? new Game()
            : host.Option("form") == "rows" ? (Game)new RowsGame() : new BagsGame();
        if (arguments.Length == 1) {
            Run(make);
        }
        for (int at = 1; at < arguments.Length; at += 2) {
            Connect(make, int.Parse(arguments[at], CultureInfo.InvariantCulture), arguments[at + 1]);
            Console.WriteLine("returned");
        }
    }

    protected override Declarations Introduce() => new Declarations {
        Name = "conformance", Without = "corrupt", Files = { "transcript.txt" }, HasSlots = true,
        World = "stashsim 1\nitem \"épée\" stack=9\nplayer ann\ninventory bag slots=3 owner=ann\n",
        Verbs = { Verb.Add, Verb.Checkpoint }, Requests = { Verb.Transfer, Verb.Use, Verb.Open, Verb.Close, Verb.Drop },
        OwnVerbs = {
            new OwnVerb {
                Name = "sell", ByPlayer = true, Arguments = { Argument.Stack, Argument.Number }, Least = -1, Most = 5
            },
            new OwnVerb { Name = Host.Option("note") == "sort" ? "sort" : "audit" }
        },
        Reports = Reports.Handled | Reports.Answers, Rules = Rules.Ownership | Rules.DropBudget,
        Liberties = Liberties.KeepOldViews, Hooks = { HookPoint.Accept, HookPoint.Added },
        DiskFaults = DiskFaults.Torn | DiskFaults.Late, Probes = { "sold" }, Chances = { "jam" },
        Options = { "form=slots|rows", "note" }
    };

    protected override void Create(World made) => world = made;
    protected override void Destroy() => Console.WriteLine("destroyed");
    protected override string Describe(bool toServer, byte[] bytes) =>
        $"{bytes.Length} bytes {(toServer ? "up" : "down")}";

    protected void Show(params object[] values) => Host.Fail("shown", string.Join(",", values.Select(each =>
        true.Equals(each) ? "yes" : each == null || false.Equals(each) || "".Equals(each) ? "0"
        : Convert.ToString(each, CultureInfo.InvariantCulture))));

    void ShowWorld() {
        foreach (DeclaredItem item in world.Items.Values) {
            Show(item.Name, string.Join(",", item.Tags), item.Width, item.Height, item.MaxStack, item.Weight,
                 item.TagMask, item.Rotates, item.Consumable, item.CanDrop, item.CanTransfer, item.HasState);
        }
        foreach (DeclaredInventory bag in world.Inventories.Values) {
            Show(bag.Name, bag.Width, bag.Height, bag.Owner, bag.Carrier, bag.Returns, bag.X, bag.Y, bag.Range,
                 bag.RequiredTags, bag.BlockedTags, bag.MaxWeight, bag.MaxWeight.HasValue, bag.SingleCell, bag.Rotates,
                 bag.OpenToAnyone, bag.OwnerOnly, bag.DropsOnDeath);
        }
        foreach (DeclaredPlayer player in world.Players.Values) {
            Show(player.Name, player.X, player.Y, player.IsHost);
        }
        Show(world.Seed, world.TickRate, world.MaxInteractionDistance, world.CullDistance, world.MaxDropsPerSecond,
             world.MaxWorldPickups, world.PickupLifetime, world.DropDistance, world.MergeRadius, world.Gifts,
             world.Prediction, world.SavesApart, world.IsTraced);
    }

    void ShowCommand(Command command) {
        var flags = Enum.GetValues(typeof(CommandFlags)).Cast<CommandFlags>().Skip(1);
        Show(new object[] {
            command.Verb.ToString().ToLowerInvariant(), command.Who, command.Holder, command.Target,
            unchecked((uint)command.Stack), command.Item, command.Count, command.X, command.Y, command.Player,
            command.Value
        }.Concat(flags.Select(flag => (object)command.Flags.HasFlag(flag))).Append(command.Claims).ToArray());
        foreach (KeyValuePair<int, int> amount in command.Amounts) {
            Show(amount.Key, amount.Value);
        }
    }

    static void Explode() => throw new InvalidOperationException("no more épées");

    // Exceptions whose top frame isn't plainly the game's. --option note picks one.
    static IEnumerable<int> Iterate() {
        yield return Array.Empty<int>()[0];
    }

    void Audit() {
        switch (Host.Option("note")) {
            case "lambda": new List<int> { 0 }.ForEach(zero => Show(1 / zero)); break;
            case "iterator": Show(Iterate().Sum()); break;
            case "library": Show(new Dictionary<int, int>()[1]); break;
            case "reflection": new Action(Explode).DynamicInvoke(); break;
            case "sort": Explode(); break;
            case "kit": Host.Send(1, false, null); break;
        }
    }

    protected override Result Submit(Command command) {
        switch (command.Verb) {
            case Verb.Add:
                if (Host.Hook(HookPoint.Accept, command.Holder, command.Item)) {
                    return Result.RejectedByInventory;
                }
                stacks[0].Add(new Row { Item = command.Item, Count = command.Count });
                Host.Hook(HookPoint.Added, command.Holder);
                Host.Send(1, false, new[] { (byte)command.Item, (byte)command.Count });
                return Result.Success;
            case Verb.Open: ShowWorld(); break;
            case Verb.Transfer:
                ShowCommand(command);
                Host.Send(command.Who, true, command.Bytes.Length > 0 ? command.Bytes : Encoding.UTF8.GetBytes("é"));
                break;
            case Verb.Own:
                if (command.OwnVerb == "audit" || command.OwnVerb == "sort") {
                    Audit();
                    break;
                }
                stacks[0].RemoveAt(stacks[0].Count - 1);
                Host.Declare(1, -1, Host.Hash("fine"), 7);
                Host.Declare(2, 3);
                Host.Handled(command, Result.NoSpace);
                Host.Handled(1, Result.Success);
                Host.Handled();
                Host.Answered(1, Result.NoSpace);
                Host.Probe("sold");
                break;
            case Verb.Use:
                Show(Host.Now, Host.Milliseconds, (int)(Host.Random.NextDouble() * 1e9),
                     Host.Random.Next(1000000000), Host.Chance("jam"), Host.Option("note"), Host.Option("unset"));
                break;
            case Verb.Checkpoint:
                byte[] old = Host.ReadFile("my save");
                Show(old == null, Host.WriteFile("new", old ?? Array.Empty<byte>()), Host.RenameFile("new", "my save"),
                     Host.RenameFile("new", null));
                Host.SyncFiles();
                break;
            case Verb.Close:
                stacks[0].Clear();
                Host.Ended(1, true, Ending.BadData);
                break;
            case Verb.Drop: Explode(); break;
        }
        return Result.Sent;
    }

    protected override void Deliver(int player, bool toServer, byte[] message) {
        if (toServer) {
            Host.Send(player, false, message, Host.Login);
        } else {
            stacks[player].Add(new Row { Item = message[0], Count = message[1] });
        }
    }

    protected override void Observe(int endpoint, int holder, View view) {
        if (holder == 1) {
            view.AddSlot(0, 0);
            stacks[endpoint].ForEach(stack => view.AddSlot(stack.Item, stack.Count));
        }
    }

    protected override void CheckInvariants() {
        if (stacks[0].Count >= 2) {
            Host.Fail("few", "too many stacks");
        }
    }
}

sealed class RowsGame : Game {
    protected override Declarations Introduce() {
        Declarations declared = base.Introduce();
        declared.HasSlots = false;
        declared.Transport = Transport.Datagrams;
        declared.Features = Features.ConfirmedCopy | Features.Marks;
        return declared;
    }

    protected override void Tick(int endpoint) => Host.Send(1, endpoint != 0, Encoding.UTF8.GetBytes("ack"), 0);
    protected override long? Wake(int endpoint) => stacks[endpoint].Count > 0 ? 40 : (long?)null;
    protected override bool IsIdle(int player) => stacks[player].Count == 0;

    protected override void Observe(int endpoint, int holder, View view) {
        view.IsAbsent = holder > 1;
        if (holder == 0) {
            view.AddRow(new Row {
                Id = -1, Item = 2, Count = 1, Data = Host.Hash("é😀"), X = -5, Y = 6, Key = (1L << 53) - 1,
                Rotated = true, Secret = Host.Hash("hidden"), Flags = 9, State = 10
            });
        } else if (holder == 1) {
            int id = 0;
            stacks[endpoint].ForEach(row => view.AddRow(new Row { Id = ++id, Item = row.Item, Count = row.Count }));
        }
        if (holder == 1 && view.IsConfirmed) {
            view.Owner = 0;
            view.Width = 2;
            view.Height = 3;
            view.SingleCell = false;
            view.Rotates = view.Opened = true;
            view.Data = Host.Hash("a");
            view.Secret = 4;
        }
    }
}

sealed class BagsGame : Game {
    readonly Dictionary<int, Row>[] bags = { new Dictionary<int, Row>(), new Dictionary<int, Row>() };
    PlayerView player;
    bool HasSlots => Host.Option("form") == "bags";

    protected override Declarations Introduce() {
        Declarations declared = base.Introduce();
        declared.HasSlots = HasSlots;
        declared.Features = Features.Containers | Features.Windows | Features.TimedRecipes;
        declared.Rules = Rules.DeadMayAct;
        declared.Verbs.Clear();
        declared.Verbs.Add(Verb.OpenFor);
        declared.Requests.Clear();
        declared.Requests.AddRange(
            new[] { Verb.Drop, Verb.Trade, Verb.Make, Verb.Cancel, Verb.TransferAll, Verb.Sort });
        return declared;
    }

    void ShowBags() {
        foreach (DeclaredItem item in world.Items.Values) {
            Show(item.Lootable, item.Holds?.Name, item.Holds?.Width, item.Holds?.MaxWeight);
        }
        foreach (DeclaredInventory bag in world.Inventories.Values) {
            Show(bag.NeedsWindow, bag.MaxUsers);
        }
        foreach (Recipe recipe in world.Recipes.Values) {
            Show(new object[] { recipe.Name, recipe.Ticks, recipe.Takes.Count }
                .Concat(recipe.Takes.Concat(recipe.Gives).Select(each => $"{each.Key},{each.Value}")).ToArray());
        }
        Show(world.MaxNesting, world.DeadMayAct);
    }

    protected override Result Submit(Command command) {
        switch (command.Verb) {
            case Verb.Sort: ShowBags(); break;
            case Verb.TransferAll:
                bags[command.Who][command.Holder] =
                    new Row { Id = 1, Item = command.Item, Count = 1, Key = command.Value };
                break;
            case Verb.Destroy: bags[command.Who].Remove(command.Holder); break;
            case Verb.OpenFor:
                player = new PlayerView { Window = command.Holder, IsBusy = command.X == 1, IsDead = command.Y == 1 };
                break;
            case Verb.Make:
                player = new PlayerView();
                int next = Holders.Inside(Holders.KeyOf(command.Holder) + 1);
                Host.Handled(new Command { Verb = Verb.Finish, Player = 1, Holder = next, Value = command.Value },
                             Result.Success);
                break;
        }
        return Result.Sent;
    }

    protected override PlayerView ObservePlayer(int number) => player;

    protected override void Observe(int endpoint, int holder, View view) {
        view.IsAbsent = !bags[endpoint].TryGetValue(holder, out Row row);
        if (row.Item != 0 && HasSlots && holder != 0) {
            view.AddSlot(row.Item, row.Count, key: row.Key);
        } else if (row.Item != 0) {
            view.AddRow(row);
        }
    }
}
