"""--exec in each command, and that batching its calls changes nothing."""
import json
import re
import shlex
import signal

from processes import HERE, STARTER, STORY, ProcessTest
from program import totals

DUPE = ("--option", "bug=dupe")
FEW = ("--seed", 1, "--seeds", 8)
ROUGH_STORY = """stashsim 1
item gem stack=5
player ann
player ben
inventory bag slots=30 owner=ann
inventory box slots=30 owner=ben
net lag=30 jitter=80 loss=10% dup=10%
""" + """server add bag gem 2
server add box gem 2
tick 9
hook access bag server add box gem 3
ann remove bag:1
ben remove box:1
tick 2
ann stall 12
tick 3
server stall 9
tick 2
server add bag gem 2
ben remove box:2 count=1
ann remove bag:2
tick 30
ben connect
""" * 8


class CommandTest(ProcessTest):
    def fuzz(self, status, *words, command=STARTER):
        return self.summary(status, "fuzz", "--exec", command, *FEW, *words)

    def test_jobs_and_shards_give_one_result(self):
        whole = totals(self.fuzz(0, "--jobs", 1))
        self.assertEqual(totals(self.fuzz(0, "--jobs", 3)), whole)
        for shard in 0, 1:
            self.fuzz(0, "--jobs", 1, "--shard", f"{shard}/2", "--out", f"shard{shard}")
        self.assertEqual(totals(self.summary(0, "merge", "shard0", "shard1")), whole)
        one, three = (totals(self.summary(0, "run", "story.scn", "scenarios", "--exec", STARTER, "--seeds", 5,
                                          "--jobs", jobs)) for jobs in (1, 3))
        self.assertEqual((one, one["runs"]), (three, 10))

    def test_advice_is_spelt_as_the_protocol_does(self):
        advice = "\n".join(self.fuzz(0, "--jobs", 1)["unchecked"])
        self.assertIn("rules: gifts, range, interaction_distance", advice)
        self.assertNotIn("STASHSIM_", advice)

    def test_a_games_own_words_are_not_respelt(self):
        words = "reading _items of STASHSIM_HOME"
        printed = self.sim(1, "check-target", "--exec", f"node bad_game.js throw '{words}'").stdout
        self.assertRegex(printed, f"FAILED .*: {words}")

    def test_a_finding_is_replayed_and_excused(self):
        summary = self.fuzz(1, *DUPE, "--jobs", 1, "--keep-going")
        failure = summary["failures"][0]
        self.assertEqual((failure["signature"], summary["runs"]), ("conservation/surplus", 8))
        pasted = self.shell(1, failure["replay"] + " --trace --save whole.scn").stdout
        self.assertIn('{"from":', pasted)
        self.assertNotIn("expected-digest", pasted)
        self.assertIn("conservation/surplus", self.sim(1, "run", "whole.scn", "--exec", STARTER, *DUPE).stdout)
        self.write("known/dupe.scn", failure["reproducer"].replace("\n", '\nknown conservation "a dupe"\n', 1))
        self.assertEqual(self.fuzz(0, *DUPE, "--jobs", 1, "--known", "known")["known"][0]["runs"], summary["failed"])
        rules = self.folder / "inventory.js"
        rules.write_text(rules.read_text().replace("JSON.stringify(", "' ' + JSON.stringify("))
        self.assertIn(": the --exec file inventory.js has changed\n", self.shell(1, failure["replay"]).stdout)

    def test_files_that_cannot_be_read_are_warned_of(self):
        self.env["FILES"] = "/dev/zero gone"
        warnings = self.summary(0, "run", "story.scn", "--exec", "node bad_game.js nothing")["warnings"]
        self.assertEqual([re.search(r"cover \S*?(\w+),", each)[1] for each in warnings], ["zero", "gone"])

    def test_a_shrink_starts_the_game_again_only_to_confirm(self):
        failure, = self.summary(1, "shrink", 1, "--exec", "node bad_game.js throw")["failures"]
        self.assertEqual((failure["signature"], failure["steps"], self.starts()), ("crash/RangeError@explode", 1, 2))
        self.assertRegex(failure["log"], r"^about to throw\nRangeError: no such slot\n +at explode")

    def test_state_that_outlives_a_run_is_pointed_out(self):
        for words in ("run", "story.scn", "--seeds", 3), ("fuzz", *FEW):
            failure = self.summary(1, *words, "--exec", "node bad_game.js leak", "--jobs", 1)["failures"][0]
            self.assertIn("state that outlives", failure["detail"])
        self.assertIn("FAILED   runs:", self.sim(1, "check-target", "--exec", "node bad_game.js drift").stdout)

    def test_the_log_is_of_the_run_that_failed(self):
        self.write("other.scn", STORY)
        failures = self.summary(1, "run", "story.scn", "other.scn", "--exec", "node bad_game.js unlucky", "--seeds", 40,
                                "--jobs", 2)["failures"]
        self.assertEqual([each["log"] for each in failures], [each["message"] + "\n" for each in failures])
        self.assertEqual(len(failures), 2)

    def test_check_target_gives_a_reproducer_that_can_be_excused(self):
        words = ("check-target", "--exec", "node bad_game.js seldom", "--out", self.out)
        self.assertIn("FAILED   crash: the game threw RangeError", self.sim(1, *words).stdout)
        failure, = self.saved_summary()["failures"]
        self.assertEqual((failure["signature"], failure["steps"]), ("crash/RangeError@explode", 1))
        self.write("known/throw.scn", failure["reproducer"].replace("\n", '\nknown crash "it throws"\n', 1))
        self.assertIn("PASSED", self.sim(0, *words, "--known", "known").stdout)

    def test_debug_shows_the_log_as_it_comes(self):
        errors = self.sim(-signal.SIGTRAP, "replay", "story.scn", "--exec", "node bad_game.js throw", "--debug").stderr
        for part in "about to throw", "at explode", "no debugger is attached":
            self.assertIn(part, errors)

    def test_an_option_that_the_game_lacks_is_refused(self):
        self.assertIn("lists only bug=dupe", self.sim(2, "fuzz", "--exec", STARTER, "--option", "bug=dup").stderr)

    def test_words_are_split_as_by_a_shell_and_not_expanded(self):
        self.write("words.js", "fs = require('fs'); fs.writeFileSync('words', JSON.stringify(process.argv.slice(2)));"
                               "require('./adapter');")
        command = r"""node  words.js 'a  b'"c"\ d '' "\"\$\x" '\' $HOME * ~ é\|""" + "\\\nz"
        failure = self.fuzz(1, *DUPE, "--jobs", 1, command=command)["failures"][0]
        (self.folder / "words").unlink()
        self.call(1, ["bash", "-c", failure["replay"]])
        self.assertEqual(json.loads((self.folder / "words").read_text(encoding="utf-8")),
                         ["a  bc d", "", '"$\\x', "\\", "$HOME", "*", "~", "é|z"])


class BatchingTest(ProcessTest):
    def test_digests_are_the_same_without_it(self):
        self.write("rough.scn", ROUGH_STORY)
        for transport in "stream", "datagrams":
            game = ("--exec", shlex.join(["node", str(HERE / "timed_game.js"), transport]))
            for source in "rough.scn", 1, 2:
                with self.subTest(transport=transport, source=source):
                    batched = self.summary(0, "replay", source, *game, "--save", "steps.scn")
                    singly = self.summary(0, "replay", "steps.scn", *game, "--break", 999999)
                    self.assertEqual(totals(batched), totals(singly))
