"""Games under --exec that misbehave. Those that hang run side by side, so that their waits overlap."""
import json
import os
import re
import shlex
import signal
import time
import xml.etree.ElementTree as xml

from processes import ProcessTest

IMPATIENT = ("--hang-after", "300ms")


def script(lines):
    return shlex.join(["sh", "-c", 'exec <"$STASHSIM_CALLS" 3>"$STASHSIM_REPLIES"; ' + lines])


class StartTest(ProcessTest):
    def test_each_is_an_error_that_says_why(self):
        self.write("plain", "")
        self.write("Game.DLL", "")
        cases = {
            "./nowhere": "./nowhere: the game can't be started: No such file",
            "./plain": "can't be started: Permission denied",
            "./Game.DLL": 'Permission denied.*--exec "dotnet FILE"',
            "adapter.js": '--exec "node FILE"',
            "node": "put them all in quotes",
            "A=1 node": "put `env` first",
            "node -e 'throw Error(`early`)'": "(?s)exited with status 1 as it started, and printed:.*Error: early",
            "node -e 'require(`./stashsim`).run(() => null.x)'": r"(?s)threw TypeError.*\n.*at \[eval\]",
            script("kill -ABRT $$"): r"signal 6 \(Aborted\)",
            script("sleep 1000"): "slept for 5000 ms",
            script(r"printf '\033[2J\377'"): r"(?s)status 0.*kit's `run`.*\\x1B\[2J\\xFF",
            script("echo hello 2 >&3"): "version 2, but this stashsim speaks 1",
            script(r"printf 'h\377\000i\n' >&3"): r"begin with `hello 1`, in the line `h\?\?i`",
            script("cat /dev/zero >&3"): "longer than the limit of 16 MiB",
            script("echo hello 1 >&3; yes name x >&3"): "limit of 100000 lines",
            script(r"printf 'hello 1\nrules ownershp\n' >&3; cat"): "no rule.*'ownership'",
            script(r"printf 'hello 1\nname x\nend\n' >&3; cat"): "`verbs`",
            script(r"printf 'hello 1\nprobes STASHSIM_X\nfeatures windows\nend\n' >&3; cat"):
                "(?s)probe 'STASHSIM_X'.*has features: windows, which needs open among",
            "": "takes COMMAND",
            " ": "needs a command",
            "node 'game.js": "' that is never closed",
            "node game.js | tee": "no shell runs it",
        }
        started = [self.start("run", "story.scn", "--exec", command, *IMPATIENT, "--out", at)
                   for at, command in enumerate(cases)]
        for process, (command, complaint) in zip(started, cases.items()):
            with self.subTest(command):
                self.assertRegex(self.finish(2, process)[1], complaint)

    def test_a_game_that_starts_only_once_ends_the_command_with_its_finding(self):
        once = "sh -c 'test -e starts || exec node bad_game.js exit'"
        summary = self.summary(2, "fuzz", "--exec", once, "--seed", 1, "--jobs", 1)
        self.assertIn("no game to go on with: the game exited with status 0", summary["problems"][0])


class RunTest(ProcessTest):
    def check_findings(self, cases):
        started = [self.start("run", "story.scn", "--exec", command, *IMPATIENT, "--out", at, "--format", "json")
                   for at, command in enumerate(cases)]
        for process, (command, pattern) in zip(started, cases.items()):
            with self.subTest(command):
                failure, = json.loads(self.finish(1, process)[0])["failures"]
                self.assertEqual((failure["line"], failure["detail"]), (7, None))
                self.assertRegex("{signature}: {message}\n{log}".format(**failure), pattern)

    def test_deaths_and_hangs(self):
        self.write("package.json", '{"scripts": {"game": "node bad_game.js"}}')
        self.env["npm_config_update_notifier"] = "false"
        self.check_findings({
            "node bad_game.js exit": "^crash/exit: .*status 3\nlast words\n$",
            "node bad_game.js signal": "^crash/signal: .*signal 11",
            "node bad_game.js sleep": "^hang/asleep: .*1500 ms",
            "node bad_game.js babble": "^hang/spinning: .*\n.*babble",
            "sh -c 'setsid -w node bad_game.js spin; true'": "^hang/spinning: .*500 ms",
            "env DETACH=1 node bad_game.js exit": "^crash/exit",
            "npm run game exit": "^crash/exit: .*status 3\nlast words\n",
        })

    def test_broken_replies(self):
        self.check_findings({f"node bad_game.js {deed}": f"^crash/protocol: .*{part}" for deed, part in {
            "say 'sned 1'": "did you mean 'send'.*`sned 1`",
            "say 'view 0 1 shown 1,9 \xff\x01'": r"whole number.*`view 0 1 shown 1,9 \?\?`",
            "say 'handled 0 success connect 0 0 0 0 0 0 0 0 1 0'": "only stashsim starts a `connect`",
            "repeat LONG": "16 MiB",
            "repeat 'wake 0\n'": "1048576 lines",
            "repeat 'send 1 up LONG\n'": "64 MiB",
        }.items()})

    def test_a_game_may_print_as_much_as_it_likes(self):
        self.assertNotIn("chatter\n", self.sim(0, "run", "story.scn", "--exec", "node bad_game.js chatter").stdout)
        self.sim(0, "run", "story.scn", "--exec", "sh -c 'yes & exec node adapter.js'")

    def test_deaths_and_hangs_are_shrunk(self):
        started = [self.start("shrink", "story.scn", "--exec", f"node bad_game.js {deed}", *IMPATIENT, "--out", deed,
                              "--format", "json") for deed in ("sleep", "exit")]
        for process, signature in zip(started, ("hang/asleep", "crash/exit")):
            failure, = json.loads(self.finish(1, process)[0])["failures"]
            self.assertEqual((failure["signature"], failure["steps"], failure["detail"]), (signature, 1, None))

    def test_what_a_game_says_stays_text(self):
        self.env["GITHUB_STEP_SUMMARY"] = "summary.md"
        terminal = self.sim(1, "shrink", "story.scn", "--exec", "node bad_game.js hostile").stdout
        failure, = self.saved_summary()["failures"]
        self.assertEqual((failure["steps"], failure["detail"]), (1, None))  # so the reproducer was read back
        self.assertIn("\x1b[2J\x07</script>", failure["log"])
        self.assertIn("épée \ufffd\ufffd\nRangeError", failure["log"])
        self.assertLess(len(failure["log"]), 13000)
        junit = xml.parse(self.out / "junit.xml").find(".//failure").text
        markdown = (self.folder / "summary.md").read_text(encoding="utf-8")
        for report in terminal, junit:
            self.assertIn(r"x\x1B[2J\x07</script><b>&]]>```", report)
        self.assertIn(r"    RangeError: \x1B[2J\x07</script><b>&]]>```", markdown)
        page = (self.out / "index.html").read_text(encoding="utf-8")
        self.assertIn(r"x\u001b[2J\u0007\u003c/script>", page)
        for report in terminal, markdown, page, (self.folder / failure["scenario"]).read_text(encoding="utf-8"):
            self.assertIsNone(re.search("[\0-\x08\x0b-\x1f\x7f-\x9f]", report))


class EndTest(ProcessTest):
    def start_sleeper(self):
        self.env["DETACH"] = "1"
        (self.folder / "asleep").unlink(missing_ok=True)
        process = self.start("fuzz", "--exec", "sh -c 'node bad_game.js sleep; true'", "--jobs", 2, "--seed", 1)
        self.wait_for((self.folder / "asleep").exists)
        return process

    def test_nothing_outlives_a_normal_end(self):
        self.env["DETACH"] = "1"
        self.sim(0, "run", "story.scn", "--exec", "node bad_game.js nothing")
        self.assertEqual(self.processes(), [])

    def test_nothing_outlives_a_signal(self):
        for number, status in (signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -signal.SIGKILL):
            with self.subTest(number):
                process = self.start_sleeper()
                process.send_signal(number)
                self.finish(status, process)
                self.wait_for(lambda: not self.processes())

    def test_nothing_outlives_a_killed_process_group(self):
        process = self.start_sleeper()
        os.killpg(process.pid, signal.SIGKILL)
        self.finish(-signal.SIGKILL, process)
        self.wait_for(lambda: not self.processes())

    def test_a_killed_keeper_is_no_finding(self):
        process = self.start("fuzz", "--exec", "node bad_game.js nothing", "--jobs", 1, "--time", "100s")
        self.wait_for((self.out / "summary.json").exists)
        keeper, = (pid for pid in self.processes() if os.getsid(pid) == pid != process.pid)
        os.kill(keeper, signal.SIGKILL)
        self.assertIn("keeps the games was killed", self.finish(2, process)[1])
        self.assertEqual(self.saved_summary()["failures"], [])

    def test_a_pause_of_ours_is_no_hang_of_the_games(self):
        process = self.start("fuzz", "--exec", "node adapter.js", "--jobs", 1, "--time", "1m", "--hang-after", "100ms")
        self.wait_for(lambda: (self.out / "summary.json").exists() and self.saved_summary()["runs"] > 0)
        os.killpg(process.pid, signal.SIGSTOP)
        time.sleep(1)
        os.killpg(process.pid, signal.SIGCONT)
        runs = self.saved_summary()["runs"]
        self.wait_for(lambda: process.poll() is not None or self.saved_summary()["runs"] > runs)
        process.terminate()
        self.finish(130, process)
        self.assertEqual(self.saved_summary()["failures"], [])
