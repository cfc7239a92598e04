"""The examples, and the starter that `stashsim init` writes."""
import os

from games import BUILT, ROOT, GameTest, example, fixture

EXAMPLES = ROOT / "sim/examples"


class ExampleTest(GameTest):
    def test_the_crafting_bug_is_found_and_its_fix_holds(self):
        failure = self.fuzz(1, example("crafting"))["failures"][0]
        self.assertEqual(failure["oracle"], "conservation")
        self.assertLessEqual(failure["steps"], 8)
        self.shell(1, failure["replay"])
        self.sim(1, "run", failure["scenario"], "--game", example("crafting"))
        self.sim(0, "run", failure["scenario"], "--game", example("crafting_fixed"))
        self.fuzz(0, example("crafting_fixed"))

    def test_a_merge_without_the_game_keeps_what_the_shard_said(self):
        [found] = self.fuzz(1, example("crafting"), "--out", "shard")["failures"]
        [merged] = self.summary(1, "merge", "shard")["failures"]
        self.assertIsNone(merged["detail"])
        pages = [(self.folder / each["scenario"]).with_suffix(".html").read_text() for each in (found, merged)]
        self.assertEqual(*pages)

    def test_the_players_report_becomes_a_reproducer(self):
        report = EXAMPLES / "crafting/report.scn"
        self.sim(0, "run", report, "--game", example("crafting"))
        failure = self.fuzz(1, example("crafting"), "--from", report, "--focus", "craft", "--actions", 20)["failures"][0]
        self.assertIn(" craft ", self.reproducer(failure))

    def test_a_linked_game(self):
        self.program = BUILT / "sim/examples/crafting/crafting_test"
        failure = self.summary(1, "fuzz", "--seed", 1, "--seeds", 300)["failures"][0]
        self.assertIn("crafting_test replay", failure["replay"])
        self.assertIn("has its own game", self.sim(2, "fuzz", "--game", example("crafting")).stderr)

    def test_a_teams_data(self):
        data = EXAMPLES / "data"
        table = [data / "items.csv", "--map", "stack=Pile"]
        self.assertIn("item Arrow size=2x1 stack=60", self.sim(0, "items", *table).stdout)
        for flags in [["--items", *table], ["--items", *table, "--world", data / "world.scn"],
                      ["--from", data / "from-a-save.scn"]]:
            self.assertEqual(self.summary(0, "fuzz", "--seed", 1, "--seeds", 100, *flags)["runs"], 100)
        self.sim(0, "run", data / "from-a-save.scn")
        failure = self.summary(1, "fuzz", "--seed", 1, "--seeds", 3000, "--items", *table, "--world", data / "world.scn",
                               "--plant", "merge-keeps-rest")["failures"][0]
        self.assertRegex(self.reproducer(failure), "item (Potion|Arrow|Gold|Ore)")


class InitTest(GameTest):
    def test_the_starter_passes(self):
        self.assertIn("cd 'my game' && ./ci.sh", self.sim(0, "init", "my game").stdout)
        starter = ROOT / "sim/cli/starter"
        for name in ("world.scn", "scenarios/first.scn", "game.c", "CMakeLists.txt", "game.sh", ".gitignore"):
            self.assertEqual((self.folder / "my game" / name).read_bytes(), (starter / name).read_bytes())
        for name, recipe in ("ci.sh", "ci.sh"), (".github/workflows/stashsim.yml", "github-actions.yml"):
            self.assertEqual((self.folder / "my game" / name).read_bytes(), (ROOT / "fuzz/recipes" / recipe).read_bytes())
        self.assertTrue(os.access(self.folder / "my game/ci.sh", os.X_OK))
        self.sim(0, "run", "my game/scenarios", "--game", fixture("starter_game"), "--seeds", 20)
        self.fuzz(0, fixture("starter_game"), "--world", "my game/world.scn", seeds=100)

    def test_an_unknown_language_is_refused(self):
        for language in "cobol", "shared":
            self.assertIn("takes cpp|js|csharp|lua", self.sim(2, "init", "here", "--language", language).stderr)
        self.assertFalse((self.folder / "here").exists())

    def test_it_never_overwrites(self):
        self.write("here/game.c", "mine")
        self.assertIn("here/game.c already exists", self.sim(2, "init", "here/").stderr)
        self.assertEqual([(path.name, path.read_text()) for path in (self.folder / "here").iterdir()], [("game.c", "mine")])

    def test_a_repository_keeps_its_own_gitignore(self):
        self.write("here/.gitignore", "mine")
        self.assertIn("/stashsim-out/", self.sim(0, "init", "here").stdout)
        self.assertEqual((self.folder / "here/.gitignore").read_text(), "mine")
        self.assertTrue((self.folder / "here/game.c").exists())

    def test_a_failure_leaves_no_file(self):
        self.write("here/.github", "a file")
        self.write("here/.gitignore", "mine")
        self.assertIn("cannot write here/.github/workflows", self.sim(2, "init", "here").stderr)
        self.assertFalse((self.folder / "here/world.scn").exists())
        self.assertTrue((self.folder / "here/.gitignore").exists())
