"""Red means a bug and green means tested: warnings, known bugs, stale reports and interrupts."""
import json
import resource
import signal
from pathlib import Path

from program import PARTIAL_MERGE, PLANT, WORLD, ProgramTest

DATA = Path(__file__).resolve().parents[1] / "data"
SCENARIOS = Path(__file__).resolve().parents[3] / "scenarios"
STOCKED = "server add bag arrow 1\nsettle\n"
FROM_SCENE = ("fuzz", "--from", "scene.scn", "--seed", 1, "--seeds", 2, "--known", "known")


class Warnings(ProgramTest):
    def warnings(self, source, *flags):
        self.write("a.scn", source)
        return "\n".join(self.summary(0, "run", "a.scn", *flags)["cases"][0]["warnings"])

    def test_a_scenario_that_tests_nothing_passes_with_a_warning_and_fails_when_strict(self):
        lines = {"expect-of-destroyed": 8, "expect-with-request-in-flight": 9, "hook-never-fires": 5,
                 "names-no-stack": 8, "request-never-sent": 7, "setup-refused": 6}
        self.assertEqual({path.stem for path in (DATA / "vacuous").iterdir()}, set(lines))
        for name, line in lines.items():
            path = DATA / f"vacuous/{name}.scn"
            self.assertIn(f"{path}:{line}: ", self.summary(0, "run", path)["cases"][0]["warnings"][0])
            [failure] = self.summary(1, "run", path, "--strict")["failures"]
            self.assertEqual((failure["signature"], failure["line"]), ("expectation/warning", line))

    def test_each_slip_has_a_warning_and_a_way_to_say_that_it_is_meant(self):
        move = "ann move bag@0,0 1,0"
        for slip, words, meant in [
            ("", "no steps", "settle"),
            (STOCKED + move + "\nserver restart", "never leaves", STOCKED + move + "\ntick\nserver restart"),
            (STOCKED + move + "\nann connect", "never leaves", STOCKED + move + " -> sent\nann connect"),
            ("ann disconnect\nann use bag:1", "gave not_connected", "ann disconnect\nann use bag:1 -> not_connected"),
            ("server add bag arrow 99\ntick", "gave no_space", "server add bag arrow 99 -> no_space\ntick"),
            (STOCKED + move + "\nexpect total arrow 1", "hasn't reached",
             STOCKED + "net ann hold up\n" + move + "\ntick 5\nexpect total arrow 1"),
            ("settle\nserver add bag arrow 1\nexpect ann sees bag empty", "no time has passed",
             "settle\nnet ann cut\nserver add bag arrow 1\ntick 5\nexpect ann sees bag empty"),
            ("ann disconnect\nexpect ann sees bag empty", "no client", "ann disconnect\nexpect ann disconnected"),
            ("expect bag@4,0 empty", "no such cell", "expect bag@3,0 empty"),
            ("hook accept bag veto\nunhook bag\n" + STOCKED, "never fired",
             "hook accept bag veto\nserver add bag arrow 1 -> rejected_by_inventory\nunhook bag"),
            ("net ann hold\nnet ann release\nsettle", "caught no packet", "net ann hold\ntick\nnet ann release"),
            ("settle\nnet ann cut", "caught no packet", "net ann cut\ntick"),
        ]:
            self.assertIn(words, self.warnings(WORLD + slip + "\n"), slip)
            self.assertEqual(self.warnings(WORLD + meant + "\n", "--strict"), "")

    def test_the_new_expectations_can_fail(self):
        for claim, found in [("total arrow 2", "found 1"), ("bag gone", "it is there"), ("bag@0,0 empty", "1 arrow")]:
            self.write("a.scn", WORLD + STOCKED + f"expect {claim}\n")
            self.assertIn(found, self.summary(1, "run", "a.scn")["failures"][0]["message"])

    def test_the_new_words_are_still_names(self):
        self.write("a.scn", "stashsim 1\nitem empty\nitem weight\ninventory total slots=2\ninventory gone slots=1\n"
                            "server add total empty 1\nexpect total count empty 1\nexpect total@0,0 empty 1\n"
                            "expect total@1,0 empty\nexpect total weight 0\nexpect gone empty\n"
                            'expect total "empty" 1\n')
        self.sim(0, "run", "a.scn", "--strict")

    def test_an_overloaded_link_is_no_bug(self):
        source = ("stashsim 1\nset replication=rpc\nitem gun triggers=tick cooldown=1t\nplayer ann\n"
                  "inventory rack slots=9\nserver add rack gun 8\nnet ann bottleneck=500\nwait 60s\n"
                  "server add rack gun 1\nsettle\nexpect ann connected\n")
        self.assertRegex(self.warnings(source), r"a\.scn:10: the link of ann is overloaded, which is no bug")
        # It says so within a second minute, without waiting for all that the link has yet to carry.
        self.assertLess(self.summary(0, "run", "a.scn")["ticks"], 2 * 60 * 30)

    def test_a_step_of_many_commands_is_no_hang(self):
        self.write("a.scn", "stashsim 1\nitem gem\nplayer ann\ninventory bag grid=80x80 owner=ann\n"
                            "server add bag gem 6400\nserver drop_all bag scatter=1000\n")
        self.sim(0, "run", "a.scn", "--hang-after", "200ms")


class Jobs(ProgramTest):
    def test_a_suite_gives_the_same_for_any_number(self):
        self.write("suite/a.scn", WORLD + "net bad\n" + PARTIAL_MERGE + "show\nnet ann lose up\n")
        self.write("suite/b.scn", WORLD + "net loss=30%\nserver add bag arrow 1\ntick 3\n"
                                          "expect ann sees bag count arrow 1\n")
        self.write("suite/c.scn", WORLD + PARTIAL_MERGE)

        def outcome(jobs):
            summary = self.summary(1, "run", "suite", "--seeds", 40, "--jobs", jobs)
            for timed in (summary, *summary["cases"]):
                for key in [key for key in timed if key.startswith("elapsed") or key.endswith("per_second")]:
                    del timed[key]
            return summary

        one = outcome(1)
        self.assertEqual([case["status"] for case in one["cases"]], ["passed", "failed", "passed"])
        self.assertTrue(one["cases"][0]["shown"] and one["cases"][0]["warnings"])
        self.assertEqual(outcome(5), one)


class Skip(ProgramTest):
    def test_a_skipped_check_is_silent_and_every_report_says_so(self):
        flags = ("run", SCENARIOS / "regressions/refused-drop-costs.scn", "--plant", "refused-drop-costs")
        self.sim(1, *flags, "--skip", "atomicity/refused,rate")
        for skipped in ("atomicity", "atomicity/drop-budget"):
            done = self.sim(0, *flags, "--skip", f"rate, {skipped}", "--skip", "model")
            listed = f"rate, {skipped}, model (by --skip)"
            self.assertIn(listed, done.stdout)
            for name in ("junit.xml", "index.html"):
                self.assertIn("(by --skip)", (self.folder / "stashsim-out" / name).read_text())
        self.assertEqual(self.summary(0, *flags, "--skip", "atomicity,rate,model")["skipped_checks"],
                         ["atomicity", "rate", "model"])

    def test_the_next_oracle_speaks_and_the_replay_repeats_the_flag(self):
        flags = ("--plant", "merge-keeps-rest", "--skip", "conservation,prediction")
        failure = self.summary(1, "fuzz", "--seed", 1, "--seeds", 50, *flags)["failures"][0]
        self.assertNotIn(failure["oracle"], ("conservation", "prediction"))
        self.assertIn("--skip conservation,prediction", failure["replay"])
        again = self.summary(1, "run", failure["scenario"], *flags, "--out", "again")
        self.assertEqual(again["failures"][0]["signature"], failure["signature"])

    def test_shards_keep_the_list(self):
        for shard in (0, 1):
            self.sim(0, "fuzz", "--seed", 1, "--seeds", 4, "--shard", f"{shard}/2", "--skip", "waste", "--out", shard)
        self.assertEqual(self.summary(0, "merge", 0, 1)["skipped_checks"], ["waste"])

    def test_a_merge_shows_a_failure_with_the_same_checks_left_out(self):
        self.sim(1, "fuzz", "--seed", 1, "--seeds", 50, *PLANT, "--skip", "conservation", "--out", "shard")
        self.assertRegex(self.sim(1, "merge", "shard").stdout, r"\w+ at tick \d+\n +server")
        self.assertIsNone(self.saved_summary()["failures"][0]["detail"])

    def test_mistakes_are_named(self):
        for skipped, cause in [("privcy", "did you mean 'privacy'"), ("crash", "--known"), ("rate/", "ORACLE/CHECK")]:
            self.assertIn(cause, self.sim(2, "fuzz", "--skip", skipped).stderr)


class Groups(ProgramTest):
    WRONG_RESULT = ("stashsim 1\nitem gem\ninventory chest grid=1x1\nserver add chest gem 1\n"
                    "server transfer chest@0,0 chest 0,0\n")

    def test_a_wrong_result_shrinks_to_the_dupe_behind_it(self):
        self.write("bug.scn", self.WRONG_RESULT)
        [before] = self.summary(1, "run", "bug.scn", "--plant", "self-merge")["failures"]
        [after] = self.summary(1, "shrink", "bug.scn", "--plant", "self-merge")["failures"]
        self.assertEqual((before["signature"], after["signature"]), ("model/result", "conservation/surplus"))
        [again] = self.summary(1, "run", after["scenario"], "--plant", "self-merge", "--out", "again")["failures"]
        self.assertEqual(again["signature"], after["signature"])

    def test_a_wrong_result_is_not_traded_for_the_dupe_of_another_bug(self):
        scenario = SCENARIOS / "regressions/swap-counts-outgoing.scn"
        [after] = self.summary(1, "shrink", scenario, "--plant", "swap-counts-outgoing,merge-keeps-rest")["failures"]
        self.sim(1, "run", after["scenario"], "--plant", "swap-counts-outgoing", "--out", "again")

    def test_a_bug_that_breaks_several_invariants_is_one_group_and_hides_no_other(self):
        flags = "fuzz", "--seed", 1, "--seeds", 60, "--keep-going", "--plant"
        [group] = self.summary(1, *flags, "negative-count")["failures"]
        self.assertEqual(group["signature"], "conservation/surplus")
        groups = self.summary(1, *flags, "negative-count,remove-before-check")["failures"]
        self.assertEqual(sorted("+negative" in each["cause"] for each in groups), [False, True])


class Known(ProgramTest):
    def mark(self, defect, oracle):
        source = (SCENARIOS / f"regressions/{defect}.scn").read_text()
        self.write("known/bug.scn", source.replace("stashsim 1", f'stashsim 1\nknown {oracle} "open"', 1))

    def test_another_bug_of_the_same_signature_is_reported(self):
        for known, other, oracle in [("count-not-dirty", "dormant-not-woken", "convergence"),
                                     ("refusal-not-reverted", "echo-applied-twice", "prediction"),
                                     ("remove-before-check", "drop-before-spawn", "conservation")]:
            self.mark(known, oracle)
            summary = self.summary(1, "fuzz", "--seed", 1, "--seeds", 2000, "--known", "known",
                                   "--plant", f"{known},{other}")
            reproducer = summary["failures"][0]["scenario"]
            self.sim(1, "run", reproducer, "--plant", other, "--out", "again")
            self.sim(0, "run", reproducer, "--plant", known, "--out", "again")

    def test_the_same_bug_is_excused_inside_a_container(self):
        self.mark("merge-keeps-rest", "conservation")
        self.write("scene.scn", "stashsim 1\npreset lining slots=2\nitem satchel holds=lining\nitem coin stack=3\n"
                   "inventory chest slots=1\nserver add chest satchel 1 name=pocket\nserver add pocket coin 4\n"
                   "server move pocket@0,0 1,0\n")
        flags = (*FROM_SCENE, *PLANT)
        self.assertEqual(self.summary(0, *flags)["known"][0]["runs"], 2)

    def test_a_bug_that_needs_a_container_is_not_one_that_needs_none(self):
        self.write("known/bug.scn", 'stashsim 1\nknown structure "open"\nitem gem weight=1073741.824\n'
                   "inventory chest slots=2 max_weight=0\nserver add chest gem 2\n")
        self.write("scene.scn", "stashsim 1\npreset lining slots=2\nitem satchel weight=1 holds=lining\n"
                   "item gem weight=2\ninventory chest slots=1 max_weight=4\nserver add chest satchel 1 name=outer\n"
                   "server add outer satchel 1 name=inner\n" + "server add inner gem 1\n" * 2)
        summary = self.summary(1, *FROM_SCENE, "--plant", "weight-overflow,container-weight-stale")
        self.assertEqual(summary["failures"][0]["signature"], summary["known"][0]["signature"])

    def test_a_viewer_who_is_not_told_is_one_bug_whatever_they_miss(self):
        world = ("item gem stack=5 consumable\nplayer ann\nplayer bob\ninventory chest slots=2 access=anyone\n"
                 "server add chest gem 2\nserver open chest for=bob\nsettle\n")
        self.write("known/bug.scn", f'stashsim 1\nknown convergence "open"\n{world}ann move chest@0,0 1,0\n')
        self.write("scene.scn", f"stashsim 1\n{world}ann remove chest@0,0\nsettle\n")
        flags = (*FROM_SCENE, "--plant", "second-viewer-not-told")
        self.assertEqual(self.summary(0, *flags)["known"][0]["runs"], 2)
        self.write("scene.scn", f"stashsim 1\n{world}server use chest@0,0\nsettle\n")
        self.sim(1, *flags[:-1], "second-viewer-not-told,count-not-dirty")

    def test_the_same_bug_is_excused_under_another_signature(self):
        oracle = self.summary(1, "run", SCENARIOS / "regressions/negative-count.scn",
                              "--plant", "negative-count")["failures"][0]["oracle"]
        self.mark("negative-count", oracle)
        flags = ("fuzz", "--seed", 1, "--seeds", 30, "--plant", "negative-count")
        self.assertGreater(self.summary(1, *flags, "--keep-going", "--skip", oracle)["failed"], 1)
        self.assertGreater(self.summary(0, *flags, "--known", "known")["known"][0]["runs"], 1)

    def test_a_hand_or_a_container_may_be_another_way_to_the_known_bug(self):
        for defect, oracle, scene in [
            ("evict-merge-target", "model",
             "set max_world_pickups=1\nplayer ann\ninventory bag grid=1x1 owner=ann max_weight=0\n"
             "item gem weight=1 stack=2\ninventory hand grid=2x1 owner=ann returns=bag\nserver add hand gem 1\n"
             "server add hand gem 2 at=1,0\nann close hand\nsettle\n"),
            ("swap-counts-outgoing", "model",
             "item gem weight=2\nitem satchel holds=inside\npreset inside grid=1x1\ninventory chest grid=1x1\n"
             "inventory crate grid=1x1 max_weight=2\nserver add crate satchel 1 name=pocket\nserver add pocket gem 1\n"
             "server add chest gem 1\nserver transfer chest@0,0 pocket 0,0 swap\n"),
        ]:
            self.mark(defect, oracle)
            self.write("scene.scn", "stashsim 1\n" + scene)
            self.assertEqual(self.summary(0, *FROM_SCENE, "--plant", defect)["known"][0]["runs"], 2, defect)

    def test_an_unknown_defect_in_a_list_is_named(self):
        self.assertIn("did you mean 'self-merge'", self.sim(2, "fuzz", "--plant", "stale-plan,self-merg").stderr)

    def test_a_wide_world_shrinks_to_what_matters(self):
        [failure] = self.summary(1, "fuzz", "--seed", 1, "--players", 256, "--plant", "lost-removal")["failures"]
        self.assertLessEqual(failure["reproducer"].count("\ninventory "), 4)


class Reports(ProgramTest):
    def test_no_mistake_leaves_an_earlier_verdict(self):
        self.write("good.scn", WORLD + PARTIAL_MERGE)
        self.write("bad.scn", WORLD + "setle\n")
        full_disk = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))}
        for words, options in [("run bad.scn", {}), ("run --bogus good.scn", {}), ("fuzz --game none.so", {}),
                               ("fuzz --plant none", {}), ("replay none.scn", {}), ("run good.scn", full_disk)]:
            self.sim(0, "run", "good.scn")
            self.assertEqual(sorted(path.name for path in self.out.iterdir()),
                             ["index.html", "junit.xml", "summary.json"])
            self.sim(2, *words.split(), **options)
            self.assertEqual(sorted(path.name for path in self.out.iterdir()),
                             ["index.html.old", "junit.xml.old", "summary.json.old"], words)

    def test_a_folder_in_use_is_refused(self):
        self.write("good.scn", WORLD + PARTIAL_MERGE)
        first = self.start("fuzz", "--time", "1h")
        self.wait_for((self.out / "summary.json").exists)
        for words in ("fuzz --seeds 1", "run good.scn"):
            self.assertIn("another stashsim is writing", self.sim(2, *words.split()).stderr)
        self.assertIsNone(first.poll())
        self.assertTrue(self.saved_summary()["interrupted"])

    def test_what_ran_is_reported_as_unfinished(self):
        self.write("good.scn", WORLD + PARTIAL_MERGE)
        for words, number, status in [("fuzz --time 1h", signal.SIGHUP, 130), ("fuzz --time 1h", signal.SIGKILL, -9),
                                      ("run good.scn --seeds 1000000000", signal.SIGINT, 130),
                                      ("run good.scn --seeds 1000000000", signal.SIGKILL, -9)]:
            self.out = self.folder / f"out-{words[:3]}-{number}"
            process = self.start(*words.split(), "--out", self.out)
            self.wait_for(lambda: (self.out / "summary.json").exists() and self.saved_summary()["runs"])
            process.send_signal(number)
            errors = process.communicate()[1]
            summary = self.saved_summary()
            self.assertEqual((process.returncode, summary["interrupted"]), (status, True))
            self.assertGreater(summary["runs"], 0)
            self.assertEqual([case["status"] for case in summary["cases"]], ["unfinished"] * words.startswith("run"))
            self.assertEqual("interrupted" in errors, status == 130)

    def test_an_interrupt_while_shrinking_keeps_the_best_so_far(self):
        process = self.start("fuzz", "--seed", 1, "--players", 256, "--actions", 20000, *PLANT, "--format", "json")
        self.wait_for(lambda: list(self.out.glob("*.whole.scn")))
        process.send_signal(signal.SIGTERM)
        [failure] = json.loads(process.communicate()[0])["failures"]
        self.assertEqual(process.returncode, 130)
        self.sim(1, "run", failure["scenario"], *PLANT, "--out", "again")

    def test_lack_of_memory_is_no_finding(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (100 << 20, 100 << 20))
        done = self.sim(2, "fuzz", "--seed", 1, "--seeds", 5, "--players", 512, preexec_fn=limit)
        self.assertEqual((self.saved_summary()["failures"], self.saved_summary()["problems"]), ([], ["out of memory"]))
        for report in (done.stdout, (self.out / "junit.xml").read_text(), (self.out / "index.html").read_text()):
            self.assertIn("out of memory", report)
