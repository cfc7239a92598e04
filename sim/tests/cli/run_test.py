"""`run`, `replay` and `shrink`."""
import json
import signal
from pathlib import Path
from xml.etree import ElementTree

from program import PARTIAL_MERGE, PLANT, WORLD, ProgramTest


class Run(ProgramTest):
    def test_a_wrong_expectation_fails_at_its_line_and_the_rest_still_run(self):
        self.write("suite/a.scn", WORLD + "expect bag count arrow 3\n")
        self.write("suite/deeper/b.scn", WORLD + PARTIAL_MERGE)
        summary = self.summary(1, "run", "suite", "--seeds", 3)
        self.assertEqual((summary["runs"], summary["failed"]), (4, 1))
        [failure] = summary["failures"]
        self.assertEqual((failure["oracle"], failure["file"], failure["line"]), ("expectation", "suite/a.scn", 5))
        self.assertEqual(summary, self.saved_summary())
        self.assertEqual(len(ElementTree.parse(self.out / "junit.xml").findall(".//failure")), 1)
        self.shell(1, failure["replay"])

    def test_known_is_skipped_while_it_fails_and_fails_once_it_passes(self):
        self.write("bug.scn", WORLD + PARTIAL_MERGE)
        oracle = self.summary(1, "run", "bug.scn", *PLANT)["failures"][0]["oracle"]
        self.write("bug.scn", WORLD + f'known {oracle} "ticket 12"\n' + PARTIAL_MERGE)
        self.assertIn("ticket 12", self.sim(0, "run", "bug.scn", *PLANT).stdout)
        self.assertIn("but passes", self.sim(1, "run", "bug.scn").stdout)
        self.write("bug.scn", WORLD + 'known rate "another bug"\n' + PARTIAL_MERGE)
        self.sim(1, "run", "bug.scn", *PLANT)

    def test_each_network_seed_is_another_run(self):
        self.write("lossy.scn", WORLD + "net bad\n" + PARTIAL_MERGE)
        digests = [int(self.summary(0, "run", "lossy.scn", "--seed", seed)["digest"], 16) for seed in range(3)]
        self.assertEqual(len(set(digests)), 3)
        self.assertEqual(int(self.summary(0, "run", "lossy.scn", "--seeds", 3)["digest"], 16), sum(digests) % 2**64)

    def warnings(self, status, steps):
        self.write("a.scn", WORLD + steps + "\n")
        return "\n".join(self.summary(status, "run", "a.scn")["cases"][0]["warnings"])

    def test_an_import_says_what_it_left_out_unless_that_is_expected(self):
        save = (Path(__file__).resolve().parents[3] / "scenarios/saves/version-1.sav").read_bytes().hex()
        self.assertRegex(self.warnings(0, f"server import bag hex={save} -> success"),
                         r"a\.scn:5: the import skipped \d+ of '.+', which isn't declared")
        self.assertIn("it is cut short", self.warnings(1, f"server import bag hex={save[:40]} -> success"))
        self.assertEqual(self.warnings(0, f"server import bag hex={save[:40]} -> damaged_save"), "")

    def test_a_campaign_gives_the_warnings_of_the_file_that_it_starts_from(self):
        def warnings(steps):
            self.write("a.scn", WORLD + steps + "\n")
            return "\n".join(self.summary(0, "fuzz", "--from", "a.scn", "--seed", 1, "--seeds", 2, "--jobs", 1)["warnings"])

        save = (Path(__file__).resolve().parents[3] / "scenarios/saves/version-1.sav").read_bytes().hex()
        self.assertIn("a.scn:5: the import skipped", warnings(f"server import bag hex={save}"))
        self.assertIn("it is cut short", warnings(f"server import bag hex={save[:40]} -> success"))
        self.assertRegex(warnings("expect bag count arrow 3"), "a.scn:5: .*--from goes on")
        self.assertEqual(warnings(f"server import bag hex={save[:40]} -> damaged_save\nnet ann lose up about=bag"), "")

    def test_a_request_for_a_stack_that_has_not_arrived_gets_a_hint(self):
        steps = "server add bag arrow 1\nann move bag@0,0 1,0 -> "
        self.assertIn("`settle`", self.warnings(1, steps + "success"))
        self.assertEqual(self.warnings(0, steps + "invalid_item"), "")

    def test_a_world_without_items_gets_a_warning(self):
        for world, warnings in [(WORLD, 0), (WORLD.replace("item arrow stack=10\n", ""), 1)]:
            self.write("world.scn", world)
            summary = self.summary(0, "fuzz", "--world", "world.scn", "--seeds", 1)
            self.assertEqual(sum("declares no items" in each for each in summary["warnings"]), warnings)

    def test_github_gets_annotations_and_a_summary_beside_clean_json(self):
        self.write("a.scn", WORLD + "expect bag count arrow 3\n")
        self.env.update(GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY=str(self.folder / "job.md"))
        done = self.sim(1, "run", "a.scn", "--format", "json")
        self.assertEqual(json.loads(done.stdout)["failed"], 1)
        self.assertIn("::error file=a.scn,line=5", done.stderr)
        self.assertIn("expectation", (self.folder / "job.md").read_text())


class Replay(ProgramTest):
    def test_a_saved_seed_or_input_has_the_same_digest(self):
        (self.folder / "input").write_bytes(bytes(n * n % 251 for n in range(2000)))
        for subject in (1, 2, 3, 2**64 - 1, "input"):
            digest = self.summary(0, "replay", subject, "--save", "saved.scn")["digest"]
            self.assertEqual(self.summary(0, "run", "saved.scn")["digest"], digest)
            self.sim(0, "replay", subject, "--expect", digest)

    def test_a_scenario_is_known_by_its_contents_however_it_was_saved(self):
        source = "# From a ticket\n" + WORLD + "expect bag count arrow 3\n"
        for saved in (source.encode("utf-8-sig"), source.encode("utf-16"), source.replace("\n", "\r").encode()):
            (self.folder / "ticket.txt").write_bytes(saved)
            self.assertEqual(self.summary(1, "replay", "ticket.txt")["failures"][0]["line"], 6)

    def test_a_newer_format_is_refused_wherever_a_scenario_is_read(self):
        self.write("new.scn", "stashsim 2\nsomething new\n")
        for words in ("run", "replay", "shrink", "fuzz --world", "fuzz --from", "fuzz --known"):
            self.assertIn("new.scn:1:10: this file has format 2", self.sim(2, *words.split(), "new.scn").stderr)

    def test_the_printed_command_repeats_the_run_and_names_what_changed(self):
        name = "it's $(x) 화살.csv"
        self.write(name, "Name,MaxStack\narrow,10\n")
        failure = self.summary(1, "fuzz", "--seed", 1, "--items", name, "--players", 2, *PLANT)["failures"][0]
        again = json.loads(self.shell(1, failure["replay"] + " --format json").stdout)
        self.assertEqual([each["signature"] for each in again["failures"]], [failure["signature"]])
        self.write(name, "Name,MaxStack\narrow,3\n")
        self.assertIn(f"{name} has changed", self.shell(1, failure["replay"]).stdout)
        self.assertIn("revision was abc", self.sim(1, "replay", 1, "--expect", 0, "--origin", "abc").stdout)

    def test_an_item_that_no_grid_has_room_for_raises_no_alarm(self):
        self.write("long.csv", "name,width,height\npole,32767,1\nslab,300,300\n")
        self.summary(0, "fuzz", "--seed", 1, "--seeds", 20, "--items", "long.csv")

    def test_a_run_that_is_cut_short_says_so_and_raises_no_alarm(self):
        whole = self.summary(0, "replay", 7)
        printed = self.sim(0, "replay", 7, "--until", 8, "--expect", whole["digest"]).stdout
        self.assertRegex(printed, r"\nSTOPPED +Stopped at tick 8, closing checks not run\n$")
        stopped = self.saved_summary()
        self.assertEqual((stopped["verdict"], stopped["stopped_at"]), ("stopped", 8))
        self.sim(0, "replay", 7, "--until", 8, "--expect", stopped["digest"])
        self.sim(1, "replay", 8, "--until", 8, "--expect", whole["digest"])
        self.assertEqual(self.summary(0, "replay", 7, "--until", whole["ticks"] + 1)["verdict"], "passed")

    def test_reports_offer_the_command_that_repeats_the_reproducer(self):
        self.sim(1, "fuzz", "--seed", 1, "--players", 2, *PLANT, "--out", "a shard")
        for words in (["fuzz", "--seed", 1, "--players", 2, *PLANT], ["merge", "a shard", "--out", "it's all"]):
            folder = self.folder / words[-1] if words[0] == "merge" else self.out
            printed = self.sim(1, *words).stdout
            found = json.loads((folder / "summary.json").read_text())["failures"][0]
            self.assertIn(f"\n  replay     {found['replay_reproducer']}\n", printed)
            junit = ElementTree.parse(folder / "junit.xml").findtext(".//failure")
            self.assertIn("replay: " + found["replay_reproducer"], junit)
            again = json.loads(self.shell(1, found["replay_reproducer"] + " --format json").stdout)["failures"][0]
            for field in ("scenario", "message", "tick", "line", "steps"):
                self.assertEqual(again[field], found[field])

    def test_a_campaign_names_the_verbs_that_never_ran(self):
        flags = ["fuzz", "--seed", 1, "--seeds", 2, "--actions", 30, "--without", "sort"]
        printed = self.sim(0, *flags).stdout
        whole = self.saved_summary()
        self.assertIn("sort", whole["verbs_never_run"])
        self.assertFalse(set(whole["verbs_never_run"]) & set(whole["verbs"]))
        self.assertIn("never ran " + ", ".join(whole["verbs_never_run"]), " ".join(printed.split()))
        for shard in (0, 1):
            self.sim(0, *flags, "--shard", f"{shard}/2", "--out", shard)
        self.assertEqual(self.summary(0, "merge", 0, 1)["verbs_never_run"], whole["verbs_never_run"])

    def test_a_trace_can_be_filtered_cut_short_and_read_by_line(self):
        self.write("two.scn", WORLD + "player bob\n" + PARTIAL_MERGE)

        def trace(*flags):
            lines = self.sim(0, "replay", "two.scn", "--trace", "--format", "json", *flags).stdout.splitlines()
            self.assertEqual(json.loads(lines[-1])["runs"], 1)
            return [json.loads(line) for line in lines[:-1]]

        whole = trace()
        self.assertTrue(0 < len(trace("--player", "bob")) < len(whole))
        self.assertTrue(0 < len(trace("--until", 1)) < len(whole))

    def test_debug_traps_only_at_a_failure_or_a_break(self):
        self.write("bug.scn", WORLD + PARTIAL_MERGE)
        self.sim(0, "replay", "bug.scn", "--debug")
        for flags in ("--debug " + " ".join(PLANT), "--break 8"):
            done = self.shell(-signal.SIGTRAP, f"ulimit -c 0; exec stashsim replay bug.scn {flags}")
            self.assertIn("arrow", done.stderr)


class Shrink(ProgramTest):
    def test_a_scenario_shrinks_and_stays_as_it_was(self):
        long = WORLD + "ann walk 5,5\ntick 7\n" * 10 + PARTIAL_MERGE
        self.write("long.scn", long)
        [failure] = self.summary(1, "shrink", "long.scn", *PLANT, "--save", "short.scn")["failures"]
        self.assertLessEqual(failure["steps"], 5)
        self.assertEqual((self.folder / "long.scn").read_text(), long)
        self.sim(1, "run", "short.scn", *PLANT)
        self.sim(0, "run", "short.scn")

    def test_a_wrong_expectation_is_not_shrunk(self):
        self.write("a.scn", WORLD + "expect bag count arrow 3\n")
        self.assertIn("a.scn:5", self.sim(2, "shrink", "a.scn").stderr)
