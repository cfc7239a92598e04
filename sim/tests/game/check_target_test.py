"""`stashsim check-target` names each mistake of an adapter."""
import json

from games import GameTest, example, fixture

FLAWED = fixture("flawed_target")
STREAM = fixture("flawed_stream")


class CheckTargetTest(GameTest):
    def check(self, status, mistake):
        self.env["MISTAKE"] = mistake
        return self.sim(status, "check-target", "--game", FLAWED)

    def test_a_sound_adapter_passes_whatever_bugs_its_game_has(self):
        self.assertRegex(self.check(0, "").stdout, r"skipped +rate rules durability events model prediction waste\n")
        self.sim(0, "check-target", "--game", example("slots"), "--option", "bug=race")

    def test_a_campaign_does_not_list_the_probes_of_libstash(self):
        printed = self.sim(0, "fuzz", "--game", example("smallest"), "--seeds", 2, "--jobs", 1).stdout
        self.assertNotIn("probes", printed)
        self.assertEqual(self.summary(0, "fuzz", "--game", example("smallest"), "--seeds", 2)["probes"], {})

    def test_probes_cannot_be_required_of_a_target_without_any(self):
        campaign = ("fuzz", "--game", example("smallest"), "--seed", 1, "--seeds", 2)
        self.assertIn("has none", self.sim(2, *campaign, "--require-probes").stderr)
        self.sim(0, *campaign, "--shard", "0/1", "--out", "shard")
        self.assertIn("counted none", self.sim(2, "merge", "shard", "--require-probes").stderr)

    def test_it_needs_a_target(self):
        self.assertIn("needs --game", self.sim(2, "check-target").stderr)
        self.assertIn("no `target`", self.sim(2, "check-target", "--game", example("crafting")).stderr)

    def test_a_bad_table(self):
        self.assertIn("the target was built for interface version 3", self.check(2, "version").stderr)
        self.assertRegex(self.check(2, "missing").stderr, "no `tick`.*\n.*no `observe`")
        self.assertIn("`trigger`, which is libstash's alone", self.check(2, "private-verb").stderr)

    def test_each_mistake(self):
        for mistake, words in {
                "create": "create: `create` returned NULL",
                "crash": "crash: .*submit",
                "absent": "rows: .*doesn't set `present` for bag",
                "no-size": "rows: .*size of 0x1",
                "no-rows": "rows: .*didn't set `rows`",
                "item-0": "rows: .*row of item 0",
                "count-0": "rows: .*count 0",
                "id-0": "ids: .*id 0",
                "id-twice": "ids: .*id 1 twice",
                "other-ids": "(ids|plain run): .*transfer",
                "no-count": "results: .*`count` of 0",
                "not-sent": "results: .*return STASHSIM_SENT",
                "no-handled": "reports: .*`handled` was called 0 times",
                "no-answered": "reports: .*`answered` was called 0 times",
                "no-changed": "reports: .*no call of `changed`",
                "unpromised": "reports: `handled` is called, but",
                "player-0": "packets: .*player 0",
                "payload": "packets: .*`payload_size`",
                "direction": "sharing: `send` was called as player 1's client during `tick` on the server",
                "shared": "sharing: bag on player 1's client changed during `submit` on the server",
                "shortcut": "sharing: bag on the server changed during `submit` on player 1's client",
                "always-idle": "idle: `idle` was true",
                "never-idle": "idle: .*never falls quiet",
                "no-resend-wake": "wake: .*had work in tick",
                "random": "determinism: two processes",
                "static": "runs: a second run"}.items():
            with self.subTest(mistake):
                self.assertRegex(self.check(1, mistake).stdout, "FAILED +" + words)


class StreamTest(GameTest):
    def check(self, status, mistake, *words):
        return self.sim(status, "check-target", "--game", STREAM, "--option", f"mistake={mistake}", *words).stdout

    def test_a_sound_adapter_passes(self):
        for form in ("none", "keeps-clients", "saves-in-memory"):
            with self.subTest(form):
                self.check(0, form)

    def test_each_mistake(self):
        for mistake, words in {
                "item": "rows: `observe_slots` gave bag on the server a row of item 99",
                "beyond": r"slots: .*slots\[4\] of bag on the server, which has 4",
                "unloads": "connections: .*no longer `present`.*STASHSIM_MAY_UNLOAD_PLAYERS",
                "no-connect": "connections: .*first STASHSIM_CONNECT",
                "no-disconnect": "connections: .*STASHSIM_DISCONNECT",
                "old-client": "connections: after a second login",
                "unlisted-hook": "hooks: .*`hooks` lacks",
                "client-hook": "sharing: `hook` was called during `submit` on player 1's client",
                "client-disk": "sharing: `read_file` was called during `submit` on player 1's client",
                "unlisted-probe": "interface: .*isn't in its `probes`",
                "survives": "restart: .*no file was ever written"}.items():
            with self.subTest(mistake):
                self.assertRegex(self.check(1, mistake), "FAILED +" + words)

    def test_it_says_what_is_unchecked_and_writes_nothing(self):
        self.assertRegex(self.check(0, "none"), "unchecked .*declare STASHSIM_REPORTS_ANSWERS")
        self.assertFalse(self.out.exists())

    def test_a_bug_of_the_game_gets_a_reproducer(self):
        for mistake, words, steps in [("asserts", r"crash: the assertion `!mistake\(\"asserts\"\)`", "server restart"),
                                      ("spins", "hang: ", "server restart"),
                                      ("overfills", "plain run: .*conservation/surplus", "server add")]:
            with self.subTest(mistake):
                printed = self.check(1, mistake, "--out", mistake, "--hang-after", "200ms")
                self.assertRegex(printed, f"FAILED +{words}.*\n$")
                failure = json.loads((self.folder / mistake / "summary.json").read_text())["failures"][0]
                self.assertEqual(failure["steps"], 1)
                self.assertIn(steps, self.reproducer(failure))
                self.assertIn(failure["replay"], printed)
                self.assertIn(failure["oracle"] + "/", self.shell(1, failure["replay"]).stdout)

    def test_it_leaves_out_the_checks_of_skip(self):
        self.check(0, "overfills", "--skip", "conservation,structure")

    def test_it_goes_on_past_a_known_bug(self):
        for mistake, oracle in [("asserts", "crash"), ("overfills", "conservation")]:
            self.check(1, mistake)
            reproducer = self.reproducer(self.saved_summary()["failures"][0])
            self.write(f"{mistake}/bug.scn", reproducer.replace("\n", f'\nknown {oracle} "to do"\n', 1))
            self.assertRegex(self.check(0, mistake, "--known", mistake), f"known +{oracle}/.*: to do")
        self.check(1, "asserts", "--known", "overfills")

    def test_it_takes_a_world(self):
        self.write("world.scn", "stashsim 1\nitem ore\nplayer di\ninventory hold slots=4 owner=di\n")
        self.assertIn("hold on the server", self.check(1, "item", "--world", "world.scn"))
        self.assertRegex(self.check(1, "asserts", "--world", "world.scn"), r"replay \d+ .*--world world.scn")


class OwnVerbTest(GameTest):
    def test_a_target_has_verbs_and_invariants_too(self):
        self.assertIn("'mint'", str(self.fuzz(0, FLAWED, seeds=30)["verbs"]))
        for mistake, signature in [("undeclared", "conservation/surplus"), ("invariant", "invariant/first_is_empty")]:
            self.env["MISTAKE"] = mistake
            failure = self.fuzz(1, FLAWED, "--without", "add")["failures"][0]
            self.assertEqual((failure["signature"], failure["steps"]), (signature, 1))
            self.assertEqual("calling `declare`" in failure["message"], mistake == "undeclared")
            self.assertIn("server mint ", self.reproducer(failure))
