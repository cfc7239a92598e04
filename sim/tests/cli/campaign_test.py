"""`fuzz` and `merge`."""
import contextlib
import json
import os
import pty
import resource
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from program import PARTIAL_MERGE, PLANT, WORLD, ProgramTest, totals

CAMPAIGN = ("fuzz", "--seed", 1, "--seeds", 400)
STORED_SHARD = Path(__file__).resolve().parents[1] / "data/summary-schema-1"  # never to be renewed


def workers_of(process):
    def parent(status):
        try:
            return int(status.read_text().rsplit(")", 1)[1].split()[1])
        except OSError:
            return None

    return [int(each.parent.name) for each in Path("/proc").glob("[0-9]*/stat") if parent(each) == process.pid]


class Campaign(ProgramTest):
    def test_totals_do_not_depend_on_jobs(self):
        expected = totals(self.summary(0, *CAMPAIGN, "--jobs", 1))
        self.assertEqual(expected["runs"], 400)
        self.assertEqual(totals(self.summary(0, *CAMPAIGN, "--jobs", 5)), expected)
        self.assertEqual(totals(self.summary(0, *CAMPAIGN, "--debug")), expected)
        self.assertNotEqual(self.summary(0, *CAMPAIGN, "--seed", 2)["digest"], expected["digest"])

    def test_it_stops_at_the_lowest_failing_seed_with_a_reproducer(self):
        one, many = (self.summary(1, "fuzz", "--seed", 1, *PLANT, "--jobs", jobs) for jobs in (1, 5))
        self.assertEqual((totals(one), one["failures"]), (totals(many), many["failures"]))
        [failure] = one["failures"]
        self.assertEqual(int(failure["seed"]), one["runs"])
        self.assertTrue((self.folder / failure["scenario"]).with_suffix(".html").exists())
        for path in (failure["scenario"], failure["whole_run"]):
            self.sim(1, "run", path, *PLANT)
            self.sim(0, "run", path)

    def test_a_fresh_seed_is_printed_and_time_is_a_bound(self):
        done = self.sim(0, "fuzz", "--time", "0.1s", "--format", "json")
        summary = json.loads(done.stdout)
        self.assertIn(summary["first_seed"], done.stderr)
        again = self.summary(0, "fuzz", "--seed", summary["first_seed"], "--seeds", summary["runs"])
        self.assertEqual(totals(again), totals(summary))

    def test_aiming_changes_which_verbs_run(self):
        def uses(*flags):
            return sum(self.summary(0, *CAMPAIGN, *flags)["verbs"].get("use", {}).values())

        self.assertEqual(uses("--without", "use,forge"), 0)  # forged bytes may spell any verb
        self.assertGreater(uses("--focus", "use"), uses())

    def test_from_runs_the_steps_of_its_file_and_world_does_not(self):
        self.write("start.scn", WORLD + PARTIAL_MERGE)
        flags = ("fuzz", "--seed", 1, "--seeds", 1, "--actions", 1, "--without", "move,transfer", *PLANT)
        self.sim(1, *flags, "--from", "start.scn")
        self.sim(0, *flags, "--world", "start.scn")

    def test_one_bug_is_reported_once_and_can_be_excused(self):
        summary = self.summary(1, *CAMPAIGN, *PLANT, "--keep-going")
        [failure] = summary["failures"]
        self.assertEqual((summary["runs"], summary["failed"]), (400, failure["count"]))
        self.assertGreater(failure["count"], 4)
        self.assertEqual(len(list(self.out.glob("*.scn"))), 2)

        known = f'stashsim 1\nknown {failure["oracle"]} "ticket 12"'
        self.write("known/dupe.scn", failure["reproducer"].replace("stashsim 1", known, 1))
        excused = self.summary(0, *CAMPAIGN, *PLANT, "--known", "known")
        self.assertEqual((excused["failed"], excused["known"][0]["runs"]), (0, failure["count"]))
        self.assertIn("excuses nothing", self.sim(0, *CAMPAIGN, "--known", "known").stdout)

    def test_an_unreached_probe_can_fail_it(self):
        self.assertIn("swap-rotates", self.sim(1, "fuzz", "--seeds", 1, "--actions", 1, "--require-probes").stdout)

    def test_an_earlier_reproducer_is_never_overwritten(self):
        first = self.folder / self.summary(1, *CAMPAIGN, *PLANT)["failures"][0]["scenario"]
        first.write_text("edited")
        second = self.folder / self.summary(1, *CAMPAIGN, *PLANT)["failures"][0]["scenario"]
        self.assertEqual(first.read_text(), "edited")
        self.assertIn("stashsim 1", second.read_text())

    def test_progress_shows_at_a_terminal_alone(self):
        self.assertEqual(self.sim(0, *CAMPAIGN).stderr, "")
        screen, terminal = pty.openpty()
        subprocess.run([self.program, "fuzz", "--time", "300ms"], cwd=self.folder, stdout=subprocess.DEVNULL,
                       stderr=terminal, check=True)
        self.assertIn(b"actions/s", os.read(screen, 65536))


class Mishaps(ProgramTest):
    def test_an_interrupt_leaves_a_complete_report(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start("fuzz", "--time", "1h", "--format", "json")
            self.wait_for(lambda: workers_of(process))
            os.killpg(process.pid, number)
            summary = json.loads(process.communicate()[0])
            self.assertEqual((process.returncode, summary["interrupted"], summary["failed"]), (130, True, 0))
            self.assertEqual(summary, self.saved_summary())
            ElementTree.parse(self.out / "junit.xml")

    def test_sigterm_ends_a_command_whose_output_nobody_reads(self):
        process = self.start("replay", 1, "--actions", 5000, "--trace")
        process.stdout.readline()
        with open(f"/proc/{process.pid}/fd/1", "wb", buffering=0) as pipe, contextlib.suppress(BlockingIOError):
            os.set_blocking(pipe.fileno(), False)
            while True:
                os.write(pipe.fileno(), b".")
        process.terminate()
        self.assertEqual(process.wait(timeout=60), 130)

    def test_a_finding_survives_kill_9(self):
        process = self.start("fuzz", "--seed", 1, "--time", "1h", "--keep-going", *PLANT)
        self.wait_for(lambda: (self.out / "summary.json").exists() and self.saved_summary()["failures"])
        process.kill()
        process.communicate()  # returns once the workers too have let go of the pipes
        self.assertTrue(self.saved_summary()["interrupted"])
        self.assertGreater(self.saved_summary()["actions"], 0)
        for path in self.out.glob("*.scn"):
            self.sim(1, "run", path, *PLANT, "--out", "again")
        self.assertTrue(list(self.out.glob("*.whole.scn")))

    def test_a_killed_worker_costs_no_seed(self):
        flags = ("fuzz", "--seed", 1, "--seeds", 3000, "--jobs", 2)
        process = self.start(*flags, "--format", "json")
        os.kill(self.wait_for(lambda: workers_of(process))[0], signal.SIGKILL)
        printed, errors = process.communicate()
        self.assertIn("worker was killed", errors)
        self.assertEqual(totals(json.loads(printed)), totals(self.summary(0, *flags)))

    def test_an_unwritable_folder_is_refused_before_the_campaign(self):
        self.write("file", "")
        self.assertIn("cannot write file/out", self.sim(2, "fuzz", "--time", "1h", "--out", "file/out").stderr)

    def test_a_reproducer_that_cannot_be_saved_is_printed(self):
        self.write("bug.scn", WORLD + PARTIAL_MERGE)
        done = self.sim(2, "shrink", "bug.scn", *PLANT,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)))
        self.assertIn("cannot write stashsim-out/", done.stderr)
        self.assertIn("stashsim 1", done.stderr)
        self.assertEqual(list(self.out.iterdir()), [])

    def test_a_link_is_written_through_and_stays_a_link(self):
        self.write("real.scn", "")
        (self.folder / "link.scn").symlink_to("real.scn")
        self.sim(0, "replay", 1, "--save", "link.scn")
        self.assertTrue((self.folder / "link.scn").is_symlink())
        self.assertIn("stashsim 1", (self.folder / "real.scn").read_text())


class Merge(ProgramTest):
    def shards(self, status, *flags):
        for number in range(3):
            self.sim(status, *CAMPAIGN, *flags, "--shard", f"{number}/3", "--out", f"s{number}")

    def test_shards_add_up_to_one_campaign(self):
        self.shards(0)
        merged, whole = self.summary(0, "merge", "s2", "s0", "s1"), self.summary(0, *CAMPAIGN)
        self.assertEqual((totals(merged), merged["verbs"]), (totals(whole), whole["verbs"]))

    def test_failures_are_grouped_and_their_files_come_along(self):
        self.shards(1, *PLANT, "--keep-going")
        (self.folder / "s0").rename(self.folder / "moved")
        merged = self.summary(1, "merge", "moved", "s1", "s2", "--out", "all")
        self.assertEqual(totals(merged), totals(self.summary(1, *CAMPAIGN, *PLANT, "--keep-going")))
        [failure] = merged["failures"]
        self.assertEqual(failure["count"], merged["failed"])
        for path in (failure["scenario"], failure["whole_run"]):
            self.assertTrue(path.startswith("all/"))
            self.sim(1, "run", path, *PLANT)

    def test_a_summary_of_the_first_release_is_read_whole(self):
        stored = json.loads((STORED_SHARD / "summary.json").read_text())
        merged = self.summary(1, "merge", STORED_SHARD, "--out", "all")
        [was], [now] = stored.pop("failures"), merged["failures"]
        self.assertEqual((self.folder / now["scenario"]).read_text(), was["reproducer"])
        self.assertEqual((self.folder / now["whole_run"]).read_text(),
                         (STORED_SHARD / Path(was["whole_run"]).name).read_text())
        was.update({key: "all/" + Path(was[key]).name for key in ("scenario", "file", "whole_run")})
        self.assertEqual({key: now[key] for key in was}, was)
        stored.update(schema=merged["schema"], command="merge", shards=0,
                      warnings=[f"{STORED_SHARD}: {each}" for each in stored["warnings"]])
        self.assertEqual({key: merged[key] for key in stored}, stored)

    def test_a_summary_of_a_later_release_is_refused(self):
        later = self.summary(0, "fuzz", "--seeds", 1)
        later["schema"] += 1
        self.write("later/summary.json", json.dumps(later))
        self.assertRegex(self.sim(2, "merge", "later").stderr, "later/summary.json: has schema .*use a later stashsim")

    def test_missing_doubled_and_mismatched_shards_are_named(self):
        self.shards(0)
        self.sim(0, *CAMPAIGN, "--seed", 9, "--shard", "1/3", "--out", "odd")
        self.assertIn("shard 1/3 is missing", self.sim(2, "merge", "s0", "s2").stderr)
        self.assertIn("shard 1/3 in s1 is doubled", self.sim(2, "merge", "s0", "s1", "s1", "s2").stderr)
        self.assertRegex(self.sim(2, "merge", "odd", "s0", "s2").stderr, "in odd is mismatched.*first seed: 9")
        self.assertIn("overwrite", self.sim(2, "merge", "s0", "s1", "s2", "--out", "s1").stderr)
