// stashsim's kit for C#: derive from Adapter, and it speaks the protocol of docs/reference/protocol.md for you.
// It needs only .NET Standard 2.0. docs/reference/adapter.md says what each part means.
#pragma warning disable 1591 // Values and plain data are explained by their type's summary.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Text;
using System.Text.RegularExpressions;

namespace Stashsim {
    /// <summary>What a command asks for. <c>Own</c> is any of <see cref="Declarations.OwnVerbs"/>.
    /// <c>Finish</c> is only reported, with a player, a holder and as its value the timed recipe.</summary>
    public enum Verb {
        Own, Move, Transfer, Remove, Use, Drop, Pickup, Open, Close, Walk, Connect, Disconnect, Add, Layout, Owner,
        DropAll, Destroy, Save, Load, Checkpoint, Restart, Take, Change, Trait, Untrait, Flags, State, Kill, Respawn,
        Forge, Trade, Make, Cancel, TransferAll, Sort, OpenFor, Finish
    }

    /// <summary>What came of a command. <c>Sent</c> leaves it to stashsim to find out.</summary>
    public enum Result {
        Success, NoAuthority, InvalidItem, InvalidDefinition, InvalidCount, InvalidTarget, NotAllowed, OutOfBounds,
        Occupied, NoSpace, StackFull, WeightExceeded, RejectedByTrait, RejectedByDefinition, RejectedByInventory,
        LayoutTooSmall, CannotDrop, RateLimited, SpawnFailed, OutOfMemory, DamagedSave, NewerSave, WriteFailed, Sent,
        NotConnected
    }

    /// <summary>Why a connection ended. It is also the <c>Value</c> of a <c>Disconnect</c>.</summary>
    public enum Ending { Choice, Silence, Overflow, BadData, Memory }

    /// <summary>Where a server calls out to plug-ins. Those before <c>Added</c> may be vetoed.</summary>
    public enum HookPoint {
        Access, ItemAdd, Accept, ItemDrop, Drop, Spawn, Pickup, Consume,
        Added, Removed, Changed, Gained, Lost, Dropped, Used, Updated
    }

    /// <summary>Messages that arrive whole and in order, or packets that may be lost, doubled or damaged.</summary>
    public enum Transport { Stream, Datagrams }

    /// <summary>What a verb of the game's own takes. <c>Inventory</c> comes as the command's <c>Holder</c>, and
    /// <c>Number</c> as its <c>Value</c>.</summary>
    public enum Argument { Inventory, Stack, Target, Player, Item, Count, Number }

    /// <summary>Which of <see cref="Host.Handled(int, Result)"/> and <see cref="Host.Answered"/> it calls.</summary>
    [Flags]
    public enum Reports { None = 0, Handled = 1, Answers = 2 }

    /// <summary>What the game enforces, with the limits that the world gives.</summary>
    [Flags]
    public enum Rules {
        None = 0, Ownership = 1 << 0, Gifts = 1 << 1, Range = 1 << 2, InteractionDistance = 1 << 3,
        CullDistance = 1 << 4, DropBudget = 1 << 5, GroundLimit = 1 << 6, PickupLifetime = 1 << 7, Weight = 1 << 8,
        Filters = 1 << 9, Binding = 1 << 10, UseConsumes = 1 << 11, SavesTogether = 1 << 12, SavesApart = 1 << 13,
        SavesGround = 1 << 14, DeadMayAct = 1 << 15
    }

    /// <summary>What the game can take, so that random runs include it.</summary>
    [Flags]
    public enum Features {
        None = 0, Cursors = 1 << 0, Marks = 1 << 1, Rotation = 1 << 2, ConfirmedCopy = 1 << 3, SecondLogins = 1 << 4,
        ForgedSenders = 1 << 5, HostPlayers = 1 << 6, DryRuns = 1 << 7, Containers = 1 << 8, Windows = 1 << 9,
        TimedRecipes = 1 << 10
    }

    /// <summary>What the game does by design, and would otherwise be a finding.</summary>
    [Flags]
    public enum Liberties {
        None = 0, OverfillStacks = 1 << 0, PredictInPlace = 1 << 1, UnloadPlayers = 1 << 2, KeepOldViews = 1 << 3,
        BurstDrops = 1 << 4, ChangeData = 1 << 5
    }

    /// <summary>The faults of <see cref="Host.WriteFile"/> that the game should survive.</summary>
    [Flags]
    public enum DiskFaults { None = 0, Failed = 1, Torn = 2, Late = 4 }

    /// <summary>A command's options. With <c>Marked</c>, its <c>Value</c> is instance data.</summary>
    [Flags]
    public enum CommandFlags {
        None = 0, Placed = 1 << 0, Rotated = 1 << 1, Swap = 1 << 2, Dry = 1 << 3, Thrown = 1 << 4, SingleCell = 1 << 5,
        Upright = 1 << 6, Torn = 1 << 7, Failed = 1 << 8, OfStack = 1 << 9, ServerOnly = 1 << 10, Transient = 1 << 11,
        WholePacket = 1 << 12, Marked = 1 << 13
    }

    /// <summary>What the game has. Only <c>Name</c>, and <c>Add</c> among the <c>Verbs</c>, are required.</summary>
    public sealed class Declarations {
        public string Name { get; set; }
        public Transport Transport { get; set; }
        /// <summary>Whether inventories are shown by <see cref="View.AddSlot"/>, and not as rows with ids.</summary>
        public bool HasSlots { get; set; }
        /// <summary>What the server's own code can do.</summary>
        public List<Verb> Verbs { get; } = new List<Verb>();
        /// <summary>What a client can ask for.</summary>
        public List<Verb> Requests { get; } = new List<Verb>();
        public List<OwnVerb> OwnVerbs { get; } = new List<OwnVerb>();
        public Reports Reports { get; set; }
        public Rules Rules { get; set; }
        public Features Features { get; set; }
        public Liberties Liberties { get; set; }
        public DiskFaults DiskFaults { get; set; }
        public List<HookPoint> Hooks { get; } = new List<HookPoint>();
        public List<string> Probes { get; } = new List<string>();
        public List<string> Chances { get; } = new List<string>();
        /// <summary>What --option takes, each as "NAME" or "NAME=ONE|OTHER".</summary>
        public List<string> Options { get; } = new List<string>();
        /// <summary>The text of a scenario, whose world is used in place of random ones.</summary>
        public string World { get; set; }
        /// <summary>What random runs leave out, as --without takes it.</summary>
        public string Without { get; set; }
        /// <summary>Paths for --origin, beside the adapter's assembly and those that it refers to.</summary>
        public List<string> Files { get; } = new List<string>();
    }

    /// <summary>A verb such as "sell". <c>Least</c> and <c>Most</c> bound its <c>Number</c>.</summary>
    public sealed class OwnVerb {
        public string Name { get; set; }
        /// <summary>Whether it is a player's request, and not a step of the server's.</summary>
        public bool ByPlayer { get; set; }
        public List<Argument> Arguments { get; } = new List<Argument>();
        public int Least { get; set; }
        public int Most { get; set; }
    }

    /// <summary>What a run is made of, each by its number, from 1. For each limit, 0 is none. Distances are in
    /// centimetres, and times in ticks.</summary>
    public sealed class World {
        internal readonly Dictionary<int, DeclaredItem> itemTable = new Dictionary<int, DeclaredItem>();
        internal readonly Dictionary<int, DeclaredInventory> inventoryTable = new Dictionary<int, DeclaredInventory>();
        internal readonly Dictionary<int, DeclaredPlayer> playerTable = new Dictionary<int, DeclaredPlayer>();
        internal readonly Dictionary<int, Recipe> recipeTable = new Dictionary<int, Recipe>();
        internal Settings settings;
        internal World() { }
        public IReadOnlyDictionary<int, DeclaredItem> Items => itemTable;
        public IReadOnlyDictionary<int, DeclaredInventory> Inventories => inventoryTable;
        public IReadOnlyDictionary<int, DeclaredPlayer> Players => playerTable;
        public IReadOnlyDictionary<int, Recipe> Recipes => recipeTable;
        /// <summary>For a random source other than <see cref="Host.Random"/>.</summary>
        public int Seed => settings.Int("seed");
        public int TickRate => settings.Int("tick_rate");
        public int MaxInteractionDistance => settings.Int("max_interaction_distance");
        public int CullDistance => settings.Int("cull_distance");
        public int MaxDropsPerSecond => settings.Int("max_drops_per_second");
        public int MaxWorldPickups => settings.Int("max_world_pickups");
        public int PickupLifetime => settings.Int("pickup_lifetime");
        public int DropDistance => settings.Int("drop_distance");
        public int MergeRadius => settings.Int("merge_radius");
        /// <summary>Containers in one chain.</summary>
        public int MaxNesting => settings.Int("max_nesting");
        public bool DeadMayAct => settings.Has("dead_may_act");
        public bool Gifts => settings.Has("gifts");
        public bool Prediction => settings.Has("prediction");
        public bool SavesApart => settings.Has("saves_apart");
        /// <summary>Whether this run is for a person to read, so that logging is worth its cost.</summary>
        public bool IsTraced => settings.Has("traced");
    }

    /// <summary>A kind of item. Its weight is in thousandths.</summary>
    public sealed class DeclaredItem {
        readonly Settings settings;
        internal DeclaredItem(Settings settings) { this.settings = settings; }
        public string Name => settings.Text("name");
        public IReadOnlyList<string> Tags => settings.Text("tags").Split(',').Where(tag => tag != "").ToArray();
        /// <summary>A bit for each of its tags that some inventory's filter names.</summary>
        public uint TagMask => (uint)settings.Long("tag_mask");
        public int Width => settings.Int("width");
        public int Height => settings.Int("height");
        public int MaxStack => settings.Int("max_stack");
        public int Weight => settings.Int("weight");
        public bool Rotates => settings.Has("rotates");
        public bool Consumable => settings.Has("consumable");
        public bool CanDrop => settings.Has("can_drop");
        public bool CanTransfer => settings.Has("can_transfer");
        public bool HasState => settings.Has("has_state");
        /// <summary>Of a container: the inventory that each one is made with. Otherwise null.</summary>
        public DeclaredInventory Holds { get; internal set; }
        /// <summary>Whether what it holds is open to anyone while it lies on the ground.</summary>
        public bool Lootable => settings.Has("lootable");
    }

    /// <summary>An inventory as it starts. Players and inventories are by number, with 0 for none.</summary>
    public sealed class DeclaredInventory {
        readonly Settings settings;
        internal DeclaredInventory(Settings settings) { this.settings = settings; }
        public string Name => settings.Text("name");
        public int Width => settings.Int("width");
        public int Height => settings.Int("height");
        public int Owner => settings.Int("owner");
        /// <summary>The player that it travels with. With none, it stays at X and Y.</summary>
        public int Carrier => settings.Int("carrier");
        /// <summary>Of a cursor: the inventory that it is emptied into.</summary>
        public int Returns => settings.Int("returns");
        public int X => settings.Int("x");
        public int Y => settings.Int("y");
        public int Range => settings.Int("range");
        /// <summary>An item's mask needs one of these, unless there are none, and none of the blocked.</summary>
        public uint RequiredTags => (uint)settings.Long("required_tags");
        public uint BlockedTags => (uint)settings.Long("blocked_tags");
        /// <summary>In thousandths, or null for no limit.</summary>
        public long? MaxWeight => settings.Has("weight_limited") ? settings.Long("max_weight") : (long?)null;
        public bool SingleCell => settings.Has("single_cell");
        public bool Rotates => settings.Has("rotates");
        public bool OpenToAnyone => settings.Has("open_to_anyone");
        /// <summary>Whether only its owner may see it.</summary>
        public bool OwnerOnly => settings.Has("owner_only");
        public bool DropsOnDeath => settings.Has("drops_on_death");
        /// <summary>Whether it is used only through a window while it has no owner.</summary>
        public bool NeedsWindow => settings.Has("needs_window");
        /// <summary>Who may have a window on it at once; 0 for any number.</summary>
        public int MaxUsers => settings.Int("max_users");
    }

    /// <summary>What <c>Make</c> runs. Each amount is an item and a count.</summary>
    public sealed class Recipe {
        internal Recipe(string[] words) {
            var settings = new Settings(words);
            Name = settings.Text("name");
            Ticks = settings.Int("ticks");
            Takes = Words.Amounts(words, "takes");
            Gives = Words.Amounts(words, "gives");
        }
        public string Name { get; }
        /// <summary>That it takes; 0 for none.</summary>
        public int Ticks { get; }
        public IReadOnlyList<KeyValuePair<int, int>> Takes { get; }
        public IReadOnlyList<KeyValuePair<int, int>> Gives { get; }
    }

    /// <summary>What a container holds is a holder too: the negative of its item's key.</summary>
    public static class Holders {
        /// <exception cref="ArgumentOutOfRangeException">The key isn't from 1 to int.MaxValue.</exception>
        public static int Inside(long key) => key >= 1 && key <= int.MaxValue ? -(int)key
            : throw new ArgumentOutOfRangeException(nameof(key), "a container's key is from 1 to int.MaxValue");

        /// <summary>0 if the holder is no container's.</summary>
        public static int KeyOf(int holder) => Math.Max(0, -holder);
    }

    /// <summary>One player, as the server has them.</summary>
    public struct PlayerView {
        /// <summary>The holder that they have one on, or 0.</summary>
        public int Window { get; set; }
        /// <summary>With a timed recipe.</summary>
        public bool IsBusy { get; set; }
        public bool IsDead { get; set; }
    }

    /// <summary>A player, and where they start.</summary>
    public sealed class DeclaredPlayer {
        readonly Settings settings;
        internal DeclaredPlayer(Settings settings) { this.settings = settings; }
        public string Name => settings.Text("name");
        public int X => settings.Int("x");
        public int Y => settings.Int("y");
        /// <summary>Whether they play on the server itself.</summary>
        public bool IsHost => settings.Has("host");
    }

    /// <summary>What the verb doesn't read is 0 or empty. stashsim/command.h says what each does read.</summary>
    public sealed class Command {
        public Verb Verb { get; set; }
        /// <summary>The verb's name, if it is <see cref="Stashsim.Verb.Own"/>.</summary>
        public string OwnVerb { get; set; }
        /// <summary>The player who asks, or 0 for the server.</summary>
        public int Who { get; set; }
        /// <summary>An inventory, 0 for the ground, or <see cref="Holders.Inside"/> a container.</summary>
        public int Holder { get; set; }
        public int Target { get; set; }
        /// <summary>A row's id, or a slot's index plus 1.</summary>
        public int Stack { get; set; }
        public int Item { get; set; }
        /// <summary>0 is the whole stack.</summary>
        public int Count { get; set; }
        public int X { get; set; }
        public int Y { get; set; }
        public int Player { get; set; }
        public long Value { get; set; }
        public CommandFlags Flags { get; set; }
        /// <summary>The player that a forged request says it is from.</summary>
        public int Claims { get; internal set; }
        /// <summary>Each an item and a count.</summary>
        public IReadOnlyList<KeyValuePair<int, int>> Amounts { get; internal set; } =
            Array.Empty<KeyValuePair<int, int>>();
        public byte[] Bytes { get; internal set; } = Array.Empty<byte>();
    }

    /// <summary>A stack that has an id, or a pickup. Leave 0 whatever the game has no notion of.</summary>
    public struct Row {
        /// <summary>What commands name: not 0, and unique in its holder.</summary>
        public int Id { get; set; }
        public int Item { get; set; }
        public int Count { get; set; }
        /// <summary>Instance data, or its <see cref="Host.Hash"/>. Units that differ in it may not merge.</summary>
        public int Data { get; set; }
        /// <summary>Its top-left cell, or centimetres on the ground.</summary>
        public int X { get; set; }
        public int Y { get; set; }
        /// <summary>Unique in the world. A container needs one, and keeps it wherever it goes.</summary>
        public long Key { get; set; }
        public bool Rotated { get; set; }
        /// <summary>Instance data that stays on the server.</summary>
        public int Secret { get; set; }
        public int Flags { get; set; }
        /// <summary>What replicates apart from the row.</summary>
        public int State { get; set; }
    }

    /// <summary>One holder as one endpoint has it. It comes empty, and what is left null is as declared.</summary>
    public sealed class View {
        internal const int SlotSize = 4, RowSize = 11;
        internal readonly List<long> numbers = new List<long>();
        internal bool hasSlots;
        internal View() { }
        /// <summary>Whether the client's copy without its guesses is wanted.</summary>
        public bool IsConfirmed { get; private set; }
        /// <summary>Set it if the holder doesn't exist, or this client doesn't receive it.</summary>
        public bool IsAbsent { get; set; }
        public int? Owner { get; set; }
        public int? Width { get; set; }
        public int? Height { get; set; }
        public bool? SingleCell { get; set; }
        public bool? Rotates { get; set; }
        /// <summary>Whether the owner came by <c>Open</c>.</summary>
        public bool Opened { get; set; }
        /// <summary>As in a row, for the holder's own settings.</summary>
        public int Data { get; set; }
        public int Secret { get; set; }

        /// <summary>Shows the inventory's next slot, which is empty if the item or the count is 0. A container
        /// needs a key, as in a row.</summary>
        public void AddSlot(int item, int count, int data = 0, long key = 0) {
            if (!hasSlots) {
                throw new InvalidOperationException("use AddRow for the ground, and in a game without HasSlots");
            }
            Add(item, count, data);
            numbers.Add(key);
        }

        /// <summary>Shows a stack or a pickup, in any order.</summary>
        public void AddRow(Row row) {
            if (hasSlots) {
                throw new InvalidOperationException("use AddSlot for an inventory in a game with HasSlots");
            }
            numbers.Add(unchecked((uint)row.Id));
            Add(row.Item, row.Count, row.Data);
            Add(row.X, row.Y, row.Key);
            numbers.Add(row.Rotated ? 1 : 0);
            Add(row.Secret, row.Flags, row.State);
        }

        void Add(long first, long second, long third) {
            numbers.Add(first);
            numbers.Add(second);
            numbers.Add(third);
        }

        internal void Reset(bool isConfirmed, bool takesSlots) {
            numbers.Clear();
            IsConfirmed = isConfirmed;
            hasSlots = takesSlots;
            IsAbsent = Opened = false;
            Owner = Width = Height = null;
            SingleCell = Rotates = null;
            Data = Secret = 0;
        }

        internal string SettingsInWords() => IsAbsent ? " absent" :
            Setting("owner", Owner) + Setting("width", Width) + Setting("height", Height) +
            Setting("single_cell", SingleCell) + Setting("rotates", Rotates) + (Opened ? " opened=1" : "") +
            (Data != 0 ? Setting("data", Data) : "") + (Secret != 0 ? Setting("secret", Secret) : "");

        static string Setting(string key, int? value) => value.HasValue ? $" {key}={Words.Of(value.Value)}" : "";
        static string Setting(string key, bool? value) => value.HasValue ? Setting(key, value.Value ? 1 : 0) : "";
    }
#pragma warning restore 1591

    /// <summary>Puts a game's server and clients behind stashsim. An endpoint is 0 for the server, or a player.
    /// All calls come on the thread that called Run or Connect.</summary>
    public abstract class Adapter {
        /// <summary>What the game may call. It is there once the constructor has returned.</summary>
        protected Host Host { get; private set; }

        /// <summary>Serves the stashsim that started this process, or else the one that STASHSIM_PORT and
        /// STASHSIM_TOKEN name, and returns when it has finished.</summary>
        /// <param name="make">Makes an adapter: one to introduce the game, and then one for each run.</param>
        /// <exception cref="InvalidOperationException">The environment names no stashsim.</exception>
        public static void Run(Func<Host, Adapter> make) {
            string calls = Variable("CALLS"), replies = Variable("REPLIES"), port = Variable("PORT");
            if (calls != "" && replies != "") {
                using (var channel = new Channel(Open(calls, FileAccess.Read), Open(replies, FileAccess.Write))) {
                    new Session(make, channel).Serve("");
                }
            } else if (port != "") {
                Connect(make, Words.Int(port), Variable("TOKEN"));
            } else {
                throw new InvalidOperationException("this is for stashsim to start: try `stashsim fuzz --exec`");
            }
        }

        /// <summary>Serves a stashsim that was given --listen, as from an editor. It blocks until that has finished,
        /// then returns, and may be called again.</summary>
        /// <exception cref="SocketException">Nothing listens on that port of 127.0.0.1.</exception>
        /// <exception cref="IOException">stashsim didn't accept the token.</exception>
        public static void Connect(Func<Host, Adapter> make, int port, string token) {
            using (var client = new TcpClient(AddressFamily.InterNetwork) { NoDelay = true }) {
                client.Connect(IPAddress.Loopback, port);
                if (!new Session(make, new Channel(client.GetStream(), client.GetStream())).Serve(token)) {
                    throw new IOException("stashsim hung up at once: check the token, and that the kit is its own");
                }
            }
        }

        static FileStream Open(string pipe, FileAccess access) =>
            new FileStream(pipe, FileMode.Open, access, FileShare.ReadWrite, bufferSize: 1);

        static string Variable(string name) => Environment.GetEnvironmentVariable("STASHSIM_" + name) ?? "";

        /// <summary>Says what the game has, which may depend on <see cref="Stashsim.Host.Option"/>.</summary>
        protected abstract Declarations Introduce();

        /// <summary>Makes a server with this world, its inventories empty.</summary>
        protected abstract void Create(World world);

        /// <summary>Runs the server's command at once, or hands a player's to their client.</summary>
        protected abstract Result Submit(Command command);

        /// <summary>Hands one end what the other gave to <see cref="Stashsim.Host.Send"/>.</summary>
        protected abstract void Deliver(int player, bool toServer, byte[] message);

        /// <summary>Fills in the view. The holder is an inventory, 0 for the ground if the game drops, or
        /// <see cref="Holders.Inside"/> a container that has been shown, even once that is gone.</summary>
        protected abstract void Observe(int endpoint, int holder, View view);

        /// <summary>Override it for windows, timed recipes and <see cref="Rules.DeadMayAct"/>.</summary>
        protected virtual PlayerView ObservePlayer(int player) => new PlayerView();

        /// <summary>Lets an endpoint work. Don't override it if all is done as a message arrives.</summary>
        protected virtual void Tick(int endpoint) { }

        /// <summary>The first tick at which the endpoint has work if nothing arrives, or null for never.</summary>
        protected virtual long? Wake(int endpoint) => null;

        /// <summary>Whether neither end of the player's connection has anything left to send.</summary>
        protected virtual bool IsIdle(int player) => true;

        /// <summary>Puts a message into words, for traces.</summary>
        protected virtual string Describe(bool toServer, byte[] message) => null;

        /// <summary>Follows each call to the server. It may call <see cref="Stashsim.Host.Fail"/>.</summary>
        protected virtual void CheckInvariants() { }

        /// <summary>Releases what the collector won't, and resets any static state.</summary>
        protected virtual void Destroy() { }

        // One conversation. It is nested so that it can call what is protected.
        internal sealed class Session {
            internal readonly Channel channel;
            internal readonly Dictionary<string, string> options = new Dictionary<string, string>();
            internal readonly SeededRandom random = new SeededRandom();
            internal string[] armed = Array.Empty<string>();
            internal World world;
            internal long now;
            internal int login;
            internal bool isCut;
            readonly Func<Host, Adapter> make;
            readonly View view = new View();
            readonly Dictionary<int, int> containerItems = new Dictionary<int, int>();
            readonly List<int> due = new List<int>(); // the containers that are to be looked at
            readonly HashSet<int> isDue = new HashSet<int>();
            Adapter game;
            Declarations declared;
            World coming = new World();
            bool tellsWake, tellsIdle, tellsPlayers, hasContainers, isTraced;
            int endpoint, firstHolder;
            // What stashsim was last told.
            Dictionary<int, ToldView>[] views; // by endpoint and copy, then holder
            List<int>[] containers; // by endpoint: the holders of those that it has
            PlayerView[] players;
            long?[] wakes;
            bool[] idles;

            struct ToldView {
                public string Settings;
                public long[] Numbers;
            }

            internal Session(Func<Host, Adapter> make, Channel channel) {
                this.make = make;
                this.channel = channel;
            }

            // Returns whether stashsim said anything.
            internal bool Serve(string token) {
                channel.Say("hello 1").Text(token).End();
                bool hasHeard = false;
                for (List<string[]> batch; (batch = channel.Read()) != null; hasHeard = true) {
                    isCut = false;
                    for (int at = 0; at < batch.Count && !isCut; at++) {
                        Answer(batch[at]);
                    }
                }
                game?.Destroy();
                return hasHeard;
            }

            // Returns the bytes of a yes, or null for a no.
            internal byte[] AwaitAnswer() {
                int asker = endpoint, askersLogin = login;
                List<string[]> batch;
                while ((batch = channel.Read()) != null && batch[0][0] != "answer") {
                    batch.ForEach(Answer);
                }
                endpoint = asker;
                login = askersLogin;
                return batch?[0][1] == "1" ? Words.Bytes(batch[0].ElementAtOrDefault(2) ?? "%") : null;
            }

            void Answer(string[] words) {
                Result result = Result.Sent;
                try {
                    result = Call(words);
                } catch (Exception thrown) {
                    Origins.TellThrow(channel, thrown);
                    isCut = true;
                }
                (result == Result.Sent ? channel.Say("end") : channel.Say("end").Word(Names.Of(result))).End();
            }

            Result Call(string[] words) {
                string call = words[0];
                if (call != "deliver" && call != "submit" && call != "tick" && call != "look") {
                    Prepare(words);
                    return Result.Sent;
                }
                endpoint = Words.Int(words[1]);
                now = Words.Long(words[2]);
                Result result = call == "submit" ? game.Submit(Words.Command(words, declared)) : Result.Sent;
                if (call == "deliver") {
                    login = Words.Int(words[4]);
                    game.Deliver(Words.Int(words[3]), endpoint == 0, Words.Bytes(words[5]));
                } else if (call == "tick") {
                    game.Tick(endpoint);
                }
                TellChanges();
                return result;
            }

            void Prepare(string[] words) {
                switch (words[0]) {
                    case "option": options[Words.Text(words[1])] = Words.Text(words[2]); break;
                    case "introduce": Introduce(Make()); break;
                    case "item": Append(coming.itemTable, new DeclaredItem(new Settings(words))); break;
                    case "inventory": Append(coming.inventoryTable, new DeclaredInventory(new Settings(words))); break;
                    case "holds":
                        coming.itemTable[coming.itemTable.Count].Holds = new DeclaredInventory(new Settings(words));
                        break;
                    case "recipe": Append(coming.recipeTable, new Recipe(words)); break;
                    case "player": Append(coming.playerTable, new DeclaredPlayer(new Settings(words))); break;
                    case "create": Create(new Settings(words)); break;
                    case "armed": armed = words; break;
                    case "destroy":
                        Adapter last = game;
                        game = null;
                        last?.Destroy();
                        break;
                }
            }

            static void Append<T>(Dictionary<int, T> numbered, T next) => numbered.Add(numbered.Count + 1, next);

            Adapter Make() {
                var host = new Host(this);
                Adapter made = make(host);
                made.Host = host;
                return made;
            }

            void Introduce(Adapter adapter) {
                declared = adapter.Introduce();
                bool ticks = IsOverridden(new Action<int>(adapter.Tick));
                tellsWake = ticks && IsOverridden(new Func<int, long?>(adapter.Wake));
                tellsIdle = IsOverridden(new Func<int, bool>(adapter.IsIdle));
                tellsPlayers = IsOverridden(new Func<int, PlayerView>(adapter.ObservePlayer));
                Verb[] dropping = { Verb.Drop, Verb.DropAll, Verb.Pickup };
                firstHolder = declared.Verbs.Concat(declared.Requests).Intersect(dropping).Any() ? 0 : 1;
                Declare("name", new[] { declared.Name });
                Declare("world", new[] { declared.World });
                Declare("without", new[] { declared.Without });
                Declare("transport", new[] { Names.Of(declared.Transport) });
                Declare("has", new[] {
                    declared.HasSlots ? "slots" : null, ticks ? "tick" : null, tellsWake ? "wake" : null,
                    tellsIdle ? "idle" : null, tellsPlayers ? "players" : null
                });
                Declare("verbs", declared.Verbs.Select(Names.Of));
                Declare("requests", declared.Requests.Select(Names.Of));
                Declare("hooks", declared.Hooks.Select(Names.Of));
                Declare("reports", Names.OfFlags(declared.Reports));
                Declare("rules", Names.OfFlags(declared.Rules));
                Declare("features", Names.OfFlags(declared.Features));
                Declare("liberties", Names.OfFlags(declared.Liberties));
                Declare("disk_faults", Names.OfFlags(declared.DiskFaults));
                Declare("probes", declared.Probes);
                Declare("chances", declared.Chances);
                Declare("options", declared.Options);
                Declare("files", Origins.Files(adapter.GetType().Assembly).Union(declared.Files));
                foreach (OwnVerb verb in declared.OwnVerbs) {
                    channel.Say("verb").Text(verb.Name).Word(verb.ByPlayer ? "player" : "server").Number(verb.Least)
                        .Number(verb.Most).Texts(verb.Arguments.Select(Names.Of)).End();
                }
            }

            static bool IsOverridden(Delegate bound) => bound.Method.DeclaringType != typeof(Adapter);

            void Declare(string kind, IEnumerable<string> values) {
                string[] given = values.Where(value => value != null).ToArray();
                if (given.Length > 0) {
                    channel.Say(kind).Texts(given).End();
                }
            }

            void Create(Settings settings) {
                world = coming;
                coming = new World();
                world.settings = settings;
                isTraced = world.IsTraced;
                random.state = world.Seed;
                now = endpoint = login = 0;
                armed = Array.Empty<string>();
                int endpoints = world.playerTable.Count + 1;
                views = Enumerable.Range(0, endpoints * 2).Select(_ => new Dictionary<int, ToldView>()).ToArray();
                containers = Enumerable.Range(0, endpoints).Select(_ => new List<int>()).ToArray();
                players = new PlayerView[endpoints];
                hasContainers = world.itemTable.Values.Any(item => item.Holds != null);
                containerItems.Clear();
                wakes = new long?[endpoints];
                idles = new bool[endpoints];
                game = Make();
                try {
                    game.Create(world);
                } catch {
                    game = null; // so that Destroy never meets half a world
                    throw;
                }
                TellChanges();
            }

            internal string Describe(bool toServer, byte[] message) =>
                isTraced ? game.Describe(toServer, message) : null;

            void TellChanges() {
                TellViews();
                long? wake = tellsWake ? game.Wake(endpoint) : null;
                if (wake != wakes[endpoint]) {
                    wakes[endpoint] = wake;
                    channel.Say("wake").Number(endpoint);
                    (wake.HasValue ? channel.Number(Math.Max(0, wake.Value)) : channel).End();
                }
                int lastPlayer = endpoint == 0 ? world.playerTable.Count : endpoint;
                for (int player = Math.Max(1, endpoint); tellsIdle && player <= lastPlayer; player++) {
                    if (game.IsIdle(player) != idles[player]) {
                        idles[player] = !idles[player];
                        channel.Say("idle").Number(player).Number(idles[player] ? 1 : 0).End();
                    }
                }
                if (endpoint == 0) {
                    game.CheckInvariants();
                }
            }

            internal void TellViews() {
                due.Clear();
                if (hasContainers) { // a client may have been sent any of the server's, with no stack that leads there
                    isDue.Clear();
                    due.AddRange(containers[0].Concat(containers[endpoint]).Where(isDue.Add));
                    containers[endpoint].Clear();
                }
                for (int holder = firstHolder; holder <= world.inventoryTable.Count; holder++) {
                    TellCopies(holder);
                }
                for (int at = 0; at < due.Count; at++) { // which grows meanwhile
                    if (TellCopies(due[at])) {
                        containers[endpoint].Add(due[at]);
                    }
                }
                for (int player = 1; tellsPlayers && endpoint == 0 && player < players.Length; player++) {
                    PlayerView seen = game.ObservePlayer(player), told = players[player];
                    if (seen.Window != told.Window || seen.IsBusy != told.IsBusy || seen.IsDead != told.IsDead) {
                        players[player] = seen;
                        channel.Say("player").Number(player).Number(seen.Window).Number(seen.IsBusy ? 1 : 0)
                            .Number(seen.IsDead ? 1 : 0).End();
                    }
                }
            }

            // Returns whether the endpoint has it.
            bool TellCopies(int holder) => TellView(holder, false) |
                (endpoint != 0 && (declared.Features & Features.ConfirmedCopy) != 0 && TellView(holder, true));

            void NoteContainers(List<long> numbers, bool hasSlots) {
                for (int at = 0; at < numbers.Count; at += hasSlots ? View.SlotSize : View.RowSize) {
                    int item = (int)numbers[at + (hasSlots ? 0 : 1)];
                    long key = numbers[at + (hasSlots ? 3 : 6)];
                    if (key != 0 && world.itemTable.TryGetValue(item, out DeclaredItem kind) && kind.Holds != null) {
                        int holder = Holders.Inside(key);
                        containerItems[holder] = item;
                        if (isDue.Add(holder)) {
                            due.Add(holder);
                        }
                    }
                }
            }

            // Most views haven't changed, so they are compared as numbers, and put into words only if they have.
            bool TellView(int holder, bool isConfirmed) {
                view.Reset(isConfirmed, declared.HasSlots && holder != 0);
                game.Observe(endpoint, holder, view);
                List<long> numbers = view.numbers;
                string settings = view.SettingsInWords();
                if (hasContainers) {
                    NoteContainers(numbers, view.hasSlots);
                    settings = holder < 0 ? " " + Words.Of(containerItems[holder]) + settings : settings;
                }
                Dictionary<int, ToldView> copy = views[endpoint * 2 + (isConfirmed ? 1 : 0)];
                if (!copy.TryGetValue(holder, out ToldView told) && holder < 0 && view.IsAbsent) {
                    return false;
                }
                bool isSame = told.Settings == settings && told.Numbers.Length == numbers.Count;
                for (int at = 0; isSame && at < told.Numbers.Length; at++) {
                    isSame = told.Numbers[at] == numbers[at];
                }
                if (!isSame) {
                    copy[holder] = told = new ToldView { Settings = settings, Numbers = numbers.ToArray() };
                    channel.Say("view").Number(endpoint).Number(holder)
                        .Word((isConfirmed ? "confirmed" : "shown") + settings)
                        .Stacks(told.Numbers, view.hasSlots ? View.SlotSize : View.RowSize).End();
                }
                return !view.IsAbsent;
            }
        }
    }

    /// <summary>What a game may call while stashsim is calling it, and on that thread.</summary>
    public sealed class Host {
        readonly Adapter.Session session;
        readonly Channel channel;

        internal Host(Adapter.Session session) {
            this.session = session;
            channel = session.channel;
        }

        /// <summary>The tick. It may rise by more than 1 at a time.</summary>
        public long Now => session.now;

        /// <summary>The time since the run began. Use it in place of any real clock.</summary>
        public long Milliseconds => Now * 1000 / (session.world?.TickRate ?? 1);

        /// <summary>Follows the run's seed, alike on every runtime. Use it in place of any other.</summary>
        public Random Random => session.random;

        /// <summary>During Deliver: which of the player's logins the packet was sent in.</summary>
        public int Login => session.login;

        /// <summary>Turns text into instance data. Unlike GetHashCode, it is the same in every process.</summary>
        public static int Hash(string text) =>
            (int)Encoding.UTF8.GetBytes(text).Aggregate(0L, (hash, next) => (hash * 257 + next + 1) % int.MaxValue);

        /// <summary>The value that --option gave, or null.</summary>
        public string Option(string name) => session.options.TryGetValue(name, out string value) ? value : null;

        /// <summary>Puts a message or a packet on that player's link. The payload size is for datagrams: how many
        /// of the bytes are more than header, acks and keep-alive.</summary>
        public void Send(int player, bool toServer, byte[] message, int? payloadSize = null) {
            string description = session.Describe(toServer, message);
            channel.Say("send").Number(player).Word(toServer ? "up" : "down").Bytes(message);
            if (payloadSize.HasValue || description != null) {
                channel.Number(payloadSize ?? message.Length);
            }
            (description != null ? channel.Text(description) : channel).End();
        }

        /// <summary>One end has given up the player's connection by itself.</summary>
        public void Ended(int player, bool byServer, Ending why) {
            SayAfterViews("ended").Number(player).Word(byServer ? "server" : "client").Word(Names.Of(why)).End();
            session.isCut = true;
        }

        /// <summary>The server has done something by itself, as at a login or on a timer.</summary>
        public void Handled() => SayAfterViews("handled").End();

        /// <summary>The server has run or refused that player's oldest request.</summary>
        public void Handled(int player, Result result) =>
            SayAfterViews("handled").Number(player).Word(Names.Of(result)).End();

        /// <summary>The server has run or refused this command.</summary>
        public void Handled(Command command, Result result) =>
            SayAfterViews("handled").Number(command.Who).Word(Names.Of(result))
                .Text(command.Verb == Verb.Own ? command.OwnVerb : Names.Of(command.Verb)).Number(command.Who)
                .Number(command.Holder).Number(command.Target).Number(unchecked((uint)command.Stack))
                .Number(unchecked((uint)command.Item)).Number(command.Count).Number(command.X).Number(command.Y)
                .Number(command.Player).Number(command.Value)
                .Texts(Names.OfFlags(command.Flags & ~CommandFlags.Marked)).End();

        /// <summary>A client has learnt the result of its oldest unanswered request.</summary>
        public void Answered(int player, Result result) =>
            channel.Say("answered").Number(player).Word(Names.Of(result)).End();

        /// <summary>By design the server makes so many units, or destroys them if the count is negative, in a way
        /// that no built-in command states. Call it before Handled.</summary>
        public void Declare(int item, long count, int data = 0, int secret = 0) =>
            channel.Say("declare").Number(item).Number(count).Number(data).Number(secret).End();

        /// <summary>Returns whether a scenario's hook vetoes. It may first run commands through Submit.</summary>
        public bool Hook(HookPoint point, int holder, int item = 0) =>
            Array.IndexOf(session.armed, Names.Of(point)) >= 0 &&
            Ask(SayAfterViews("hook").Word(Names.Of(point)).Number(holder).Number(item)) != null;

        /// <summary>Ends the run as invariant/CHECK. Keep numbers out of the check, as it groups failures.</summary>
        public void Fail(string check, string text) => channel.Say("fail").Text(check).Text(text).End();

        /// <summary>Counts a visit to one of <see cref="Declarations.Probes"/>.</summary>
        public void Probe(string name) => channel.Say("probe").Text(name).End();

        /// <summary>Whether one of <see cref="Declarations.Chances"/> happens now.</summary>
        public bool Chance(string name) =>
            Array.IndexOf(session.armed, "chance") >= 0 && Ask(channel.Say("chance").Text(name)) != null;

        /// <summary>A file of the server's disk, which is all that outlives a restart; null if there is none.</summary>
        public byte[] ReadFile(string name) => Ask(channel.Say("read").Text(name));

        /// <summary>Replaces the file. Returns false if that failed or was torn.</summary>
        public bool WriteFile(string name, byte[] bytes) => Ask(channel.Say("write").Text(name).Bytes(bytes)) != null;

        /// <summary>Renames the file in one step, or with null deletes it. Returns false if there is none.</summary>
        public bool RenameFile(string from, string to) =>
            Ask(channel.Say("rename").Texts(to == null ? new[] { from } : new[] { from, to })) != null;

        /// <summary>Finishes every late write.</summary>
        public void SyncFiles() => channel.Say("sync").End();

        Channel SayAfterViews(string kind) {
            session.TellViews();
            return channel.Say(kind);
        }

        byte[] Ask(Channel question) {
            question.End();
            return session.AwaitAnswer();
        }
    }

    sealed class SeededRandom : Random {
        internal long state = 1;

        protected override double Sample() {
            state = state * 48271 % int.MaxValue;
            return (state - 1) / (int.MaxValue - 1.0);
        }

        public override double NextDouble() => Sample();
        public override int Next() => Next(0, int.MaxValue);
        public override int Next(int maxValue) => Next(0, maxValue);
        public override int Next(int minValue, int maxValue) => minValue <= maxValue
            ? (int)(minValue + (long)(Sample() * ((long)maxValue - minValue)))
            : throw new ArgumentOutOfRangeException(nameof(maxValue));

        public override void NextBytes(byte[] buffer) {
            for (int at = 0; at < buffer.Length; at++) {
                buffer[at] = (byte)Next(256);
            }
        }
    }

    // Lines in and out. A line counts only once it has ended, so an exception half way through one leaves nothing.
    sealed class Channel : IDisposable {
        readonly StreamReader input;
        readonly Stream output;
        byte[] unsent = new byte[1 << 16];
        int size, endedSize;

        internal Channel(Stream input, Stream output) {
            this.input = new StreamReader(input, Encoding.ASCII, false, 1 << 16);
            this.output = output;
        }

        public void Dispose() {
            input.Dispose();
            output.Dispose();
        }

        // Flushes, and returns the calls of a batch, or an answer; null once stashsim has gone.
        internal List<string[]> Read() {
            var batch = new List<string[]>();
            try {
                output.Write(unsent, 0, endedSize);
                output.Flush();
                endedSize = 0;
                for (string line; (line = input.ReadLine()) != null;) {
                    string[] words = line.Split(' ');
                    if (words[0] != "go") {
                        batch.Add(words);
                    }
                    if ((words[0] == "go" && batch.Count > 0) || words[0] == "answer") {
                        return batch;
                    }
                }
            } catch (IOException) {
                endedSize = 0; // a broken pipe or a reset is how a stashsim that was killed says goodbye
            }
            return null;
        }

        internal Channel Say(string kind) {
            size = endedSize;
            return Put(kind);
        }

        internal void End() => endedSize = Put('\n').size;
        internal Channel Word(string plain) => Put(' ').Put(plain);
        internal Channel Number(long number) => Put(' ').Digits(number);
        internal Channel Text(string text) => Bytes(Encoding.UTF8.GetBytes(text));
        internal Channel Texts(IEnumerable<string> texts) => texts.Aggregate(this, (_, text) => Text(text));

        internal Channel Bytes(byte[] bytes) {
            Put(bytes.Length == 0 ? " %" : " ");
            foreach (byte each in bytes) {
                if (each > ' ' && each <= '~' && each != '%') {
                    Put((char)each);
                } else {
                    Put('%').Put("0123456789ABCDEF"[each >> 4]).Put("0123456789ABCDEF"[each & 15]);
                }
            }
            return this;
        }

        internal Channel Stacks(long[] numbers, int fields) {
            for (int first = 0; first < numbers.Length; first += fields) {
                int last = first + fields - 1;
                while (last > first && numbers[last] == 0) {
                    last--;
                }
                for (int at = first; at <= last; at++) {
                    Put(at == first ? ' ' : ',').Digits(numbers[at]);
                }
            }
            return this;
        }

        Channel Digits(long number) => number >= 0 && number <= 9 ? Put((char)('0' + number)) : Put(Words.Of(number));

        Channel Put(string plain) {
            foreach (char each in plain) {
                Put(each);
            }
            return this;
        }

        Channel Put(char plain) {
            if (size == unsent.Length) {
                Array.Resize(ref unsent, size * 2);
            }
            unsent[size++] = (byte)plain;
            return this;
        }
    }

    // Nothing here may follow the thread's culture, which is the game's to choose.
    static class Words {
        internal static string Of(long number) => number.ToString(CultureInfo.InvariantCulture);
        internal static long Long(string word) =>
            word.Length == 1 ? word[0] - '0' : long.Parse(word, CultureInfo.InvariantCulture);
        internal static int Int(string word) => unchecked((int)Long(word));
        internal static string Text(string word) => Encoding.UTF8.GetString(Bytes(word));

        internal static byte[] Bytes(string word) {
            var bytes = new byte[word == "%" ? 0 : word.Length];
            int size = 0;
            for (int at = 0; at < bytes.Length; at++) {
                bytes[size++] = (byte)(word[at] != '%' ? word[at] : Nibble(word[++at]) << 4 | Nibble(word[++at]));
            }
            Array.Resize(ref bytes, size);
            return bytes;
        }

        static KeyValuePair<int, int> AmountAfter(string[] words, int at) =>
            new KeyValuePair<int, int>(Int(words[at + 1]), Int(words[at + 2]));

        internal static KeyValuePair<int, int>[] Amounts(string[] words, string kind) => Enumerable
            .Range(0, words.Length).Where(at => words[at] == kind).Select(at => AmountAfter(words, at)).ToArray();

        static int Nibble(char digit) => (digit & 15) + (digit > '9' ? 9 : 0);

        // The game's own meaning of a word wins, as it does in scenarios.
        internal static Command Command(string[] words, Declarations declared) {
            bool isOwn = !Names.TryRead(words[3], out Verb verb) ||
                         declared.OwnVerbs.Exists(own => own.Name == words[3]);
            var command = new Command {
                Verb = isOwn ? Verb.Own : verb, OwnVerb = isOwn ? words[3] : null, Who = Int(words[4]),
                Holder = Int(words[5]), Target = Int(words[6]), Stack = Int(words[7]), Item = Int(words[8]),
                Count = Int(words[9]), X = Int(words[10]), Y = Int(words[11]), Player = Int(words[12]),
                Value = Long(words[13])
            };
            for (int at = 14; at < words.Length; at++) {
                if (words[at] == "amount") {
                    command.Amounts = command.Amounts.Append(AmountAfter(words, at)).ToArray();
                    at += 2;
                } else if (words[at] == "bytes") {
                    command.Bytes = Bytes(words[++at]);
                } else if (words[at].StartsWith("claims=", StringComparison.Ordinal)) {
                    command.Claims = Int(words[at].Substring("claims=".Length));
                } else if (Names.TryRead(words[at], out CommandFlags flag)) {
                    command.Flags |= flag;
                }
            }
            return command;
        }
    }

    // An enum's value DropAll is the protocol's drop_all.
    static class Names {
        static class Table<T> {
            internal static readonly Dictionary<T, string> Words = Enum.GetValues(typeof(T)).Cast<T>().ToDictionary(
                value => value, value => Regex.Replace(value.ToString(), @"\B[A-Z]", "_$0").ToLowerInvariant());
            internal static readonly Dictionary<string, T> Values = Words.Keys.ToDictionary(value => Words[value]);
        }

        internal static string Of<T>(T value) => Table<T>.Words.TryGetValue(value, out string word) ? word : "unknown";
        internal static bool TryRead<T>(string word, out T value) => Table<T>.Values.TryGetValue(word, out value);
        internal static IEnumerable<string> OfFlags<T>(T flags) where T : IConvertible =>
            Table<T>.Words.Keys.Where(flag => (flag.ToInt32(null) & flags.ToInt32(null)) != 0).Select(Of);
    }

    // The words KEY=VALUE and KEY of one line.
    sealed class Settings {
        readonly Dictionary<string, string> values = new Dictionary<string, string>();

        internal Settings(string[] words) {
            foreach (string word in words.Skip(1)) {
                int equals = word.IndexOf('=');
                values[equals < 0 ? word : word.Substring(0, equals)] = word.Substring(equals + 1);
            }
        }

        internal bool Has(string key) => values.ContainsKey(key);
        internal long Long(string key) => values.TryGetValue(key, out string word) ? Words.Long(word) : 0;
        internal int Int(string key) => unchecked((int)Long(key));
        internal string Text(string key) => values.TryGetValue(key, out string word) ? Words.Text(word) : "";
    }

    // Tells the game's code from the platform's and the kit's.
    static class Origins {
        static readonly string[] Platforms =
            { "mscorlib", "netstandard", "System", "Microsoft", "Mono", "UnityEngine", "UnityEditor" };

        static bool IsPlatform(AssemblyName name) => Platforms.Contains(name.Name.Split('.')[0]);

        internal static IEnumerable<string> Files(Assembly adapters) {
            var found = new List<Assembly> { adapters };
            for (int at = 0; at < found.Count; at++) {
                foreach (AssemblyName name in found[at].GetReferencedAssemblies().Where(name => !IsPlatform(name))) {
                    try {
                        found = found.Union(new[] { Assembly.Load(name) }).ToList();
                    } catch (IOException) {
                        // The game can't be using what can't be loaded.
                    }
                }
            }
            string here = Directory.GetCurrentDirectory() + Path.DirectorySeparatorChar;
            return found.Where(each => !each.IsDynamic && each.Location != "").Select(each => each.Location)
                .Select(path => path.StartsWith(here, StringComparison.Ordinal) ? path.Substring(here.Length) : path);
        }

        internal static void TellThrow(Channel channel, Exception thrown) {
            Exception cause = thrown;
            while (cause.InnerException != null && (cause is TargetInvocationException ||
                                                    cause is TypeInitializationException ||
                                                    cause is AggregateException)) {
                cause = cause.InnerException;
            }
            string frame = (new StackTrace(cause).GetFrames() ?? Array.Empty<StackFrame>())
                .Select(each => each.GetMethod()).Where(IsGames).Select(NameOf).FirstOrDefault();
            channel.Say("throw").Text(cause.GetType().Name).Text(frame ?? "").Text(cause.Message ?? "")
                .Text(thrown + "\n").End();
        }

        static bool IsGames(MethodBase method) => method?.DeclaringType != null &&
            method.DeclaringType.Namespace != typeof(Host).Namespace &&
            !IsPlatform(method.DeclaringType.Assembly.GetName());

        // Each compiler has its own names for lambdas and iterators, but all put the source's in angle brackets.
        static string NameOf(MethodBase method) {
            string names = method.Name;
            Type type = method.DeclaringType;
            for (; type.Name[0] == '<' && type.DeclaringType != null; type = type.DeclaringType) {
                names += type.Name;
            }
            Match source = Regex.Match(names, "<([^<>]+)>");
            return type.Name.Split('`')[0] + "." + (source.Success ? source.Groups[1].Value : method.Name).Trim('.');
        }
    }
}
