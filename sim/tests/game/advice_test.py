"""What a newcomer is told after a common slip."""
import re

from processes import HERE, STARTER, STORY, ProcessTest

MANUAL = HERE.parents[2] / "docs/reference"
GAME = "--exec", STARTER
FORGOTTEN = r"warning: .*NOT your game.*\nPASSED"


class AdviceTest(ProcessTest):
    def change(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new, 1))

    def story(self, status, steps):
        self.write("story.scn", STORY.replace("ann remove bag:1\n", steps))
        return self.sim(status, "run", "story.scn", *GAME)

    def test_a_forgotten_game_is_named_beside_the_verdict(self):
        printed = self.sim(1, "fuzz", *GAME, "--option", "bug=dupe", "--seed", 1, "--seeds", 1000, "--jobs", 1).stdout
        self.assertIn("1 of 1,000 from 1", printed)
        self.assertNotIn("warning", printed)
        self.assertRegex(self.sim(0, "fuzz", "--seeds", 1).stdout, FORGOTTEN)
        self.assertNotIn("warning", self.sim(0, "fuzz", "--seeds", 1, "--black-box").stdout)
        (self.folder / "game.sh").unlink()
        for command in "run", "replay", "explore --faults 0", "fuzz --seeds 1 --from":
            self.assertRegex(self.sim(0, *command.split(), self.out / "conservation-1.scn").stdout, FORGOTTEN)
        self.assertNotIn("warning", self.sim(0, "run", "story.scn").stdout)

    def test_what_is_unchecked_is_listed_only_by_a_campaign_that_passes(self):
        self.assertEqual(len(re.findall("(?m)^(skipped|unchecked)", self.story(0, "").stdout)), 1)
        self.assertGreater(len(self.saved_summary()["unchecked"]), 1)
        self.assertIn("adapter declare reports", self.sim(0, "fuzz", *GAME, "--seeds", 2, "--jobs", 1).stdout)

    def test_the_manuals_first_scenario_passes_and_no_other_players_view_stands_in(self):
        example = (MANUAL / "scenarios.md").read_text(encoding="utf-8").split("```\n")[1]
        self.sim(0, "run", "-", "--strict", *GAME, input=example)
        printed = self.sim(1, "run", "-", *GAME, input=example.replace("bob sees", "ann sees")).stdout
        self.assertRegex(printed, r" server\n.*\n.*\n +ann has no copy of it")

    def test_the_manuals_verb_from_unknown_to_declared(self):
        example = (MANUAL / "kits.md").read_text(encoding="utf-8").split("```js\n")[1].split("```")[0]
        verbs, send, declare = example.split("\n\n")
        self.assertIn("no verbs of its own", self.story(2, "ann sell bag:1\n").stderr)
        self.change("adapter.js", "    rules:", f"{verbs}\n    rules:")
        self.assertIn("own verbs are 'sell'", self.story(2, "ann split bag:1\n").stderr)
        self.change("adapter.js", "} else {", f"}} else if (command.verb === 'sell') {{\n{send}\n}} else {{")
        self.change("adapter.js", "deliver({server,", "deliver({host, server,")
        self.change("adapter.js", "server.receive(player, message.toString());", """
            const {sell, slot} = JSON.parse(message), sold = server.bags.get(sell).slots[slot], coin = 1, price = 0;
            server.receive(player, JSON.stringify({from: sell, slot, to: 0, count: 0})); // sold""")
        self.assertIn("by -1 instead of leaving it alone; if the verb", self.story(1, "ann sell bag:1\n").stdout)
        self.change("adapter.js", "// sold", declare)
        self.story(0, "ann sell bag:1\n")

    def test_a_negative_count_is_not_taken_for_a_design(self):
        self.change("inventory.js", "count < 0 || ", "")
        flags = "run", "story.scn", "--skip", "conservation", *GAME
        self.write("story.scn", STORY.replace("remove bag:1", "remove bag:1 count=-1"))
        self.assertRegex(self.sim(1, *flags).stdout, "exceeds its stack size\n")

    def test_an_assembly_is_no_library(self):
        self.write("Game.dll", "MZ")
        self.assertIn('--exec "dotnet FILE"', self.sim(2, "fuzz", "--game", "Game.dll").stderr)

    def test_a_games_full_stop_is_not_doubled(self):
        printed = self.sim(1, "check-target", "--exec", "node bad_game.js throw 'Out of bounds.'").stdout
        self.assertNotIn("..", printed.splitlines()[-1])
