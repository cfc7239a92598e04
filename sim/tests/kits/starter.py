"""Tries a language's starter. Each is the JavaScript starter's game, so its bug must shrink to the same steps."""
import program

FIND_DUPE = "fuzz", "--option", "bug=dupe", "--seed", 1, "--seeds", 1000
REPRODUCER = "conservation-1.scn"


class StarterTest(program.ProgramTest):
    def check_reproducer(self, out):
        self.sim(0, "init", "js", "--language", "js")
        self.sim(1, *FIND_DUPE, "--exec", "node js/adapter.js", "--out", "js/out")
        ours, theirs = ((self.folder / each / REPRODUCER).read_text() for each in (out, "js/out"))
        self.assertEqual(ours, theirs)

    def check_starter(self, language, adapter):
        """Returns what its ci.sh printed."""
        self.sim(0, "init", "my game", "--language", language)
        self.assertLessEqual(len((self.folder / "my game" / adapter).read_text().splitlines()), 80)
        printed = self.call(0, ["my game/ci.sh", "--seed", "1", "--seeds", "10"]).stdout
        self.assertIn(f"{REPRODUCER} (2 steps)", printed)
        self.assertNotIn("FAILED", printed)
        self.assertRegex((self.folder / "my game/stashsim-out/dupe/index.html").read_text(), r"bag=\d slot=\d item=1")
        self.check_reproducer("my game/stashsim-out/dupe")
        return printed
