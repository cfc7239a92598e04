"""What the C# kit must do under any runtime. Its game runs in Turkish, where "I".ToLower() isn't "i"."""
import re
import shlex
import socket
import subprocess
import tempfile
from pathlib import Path

import conformance

KIT = conformance.HERE.parents[1] / "kits/csharp/Stashsim.cs"
GAME = conformance.HERE / "Game.cs"


class CSharp(conformance.Conformance):
    thrown_type = "InvalidOperationException"
    thrown_frame = "Game.Explode"

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.command = [*cls.build(Path(scratch.name)), "tr-TR"]

    def test_other_cultures(self):
        for culture in "de-DE", "sv-SE":  # the second has a minus sign of its own
            self.command = [*self.command[:-1], culture]
            self.check_transcript("slots")
            self.check_transcript("rows")

    def test_the_frame_is_the_games_own_as_written(self):
        findings = {"lambda": "DivideByZeroException@Game.Audit", "iterator": "IndexOutOfRangeException@Game.Iterate",
                    "library": "KeyNotFoundException@Game.Audit", "kit": "NullReferenceException@Game.Audit",
                    "reflection": "InvalidOperationException@Game.Explode"}
        self.write("transcript.txt", "")
        self.write("audit.scn", "stashsim 1\nserver audit\n")
        for note, finding in findings.items():
            report = self.sim(1, "run", "audit.scn", "--exec", shlex.join(self.command), "--option", f"note={note}")
            self.assertIn(f"crash/{finding}:", report.stdout)
            self.assertRegex(report.stdout, r"Game\.cs:(line )?\d+")

    def test_a_verb_of_its_own_may_have_the_name_of_a_built_in_one(self):
        self.write("transcript.txt", "")
        self.write("sort.scn", "stashsim 1\nserver sort\n")
        report = self.sim(1, "run", "sort.scn", "--exec", shlex.join(self.command), "--option", "note=sort")
        self.assertIn("@Game.Explode", report.stdout)

    def test_connect_returns_and_can_be_called_again(self):
        self.write("transcript.txt", "")
        self.write("good.scn", conformance.SCENARIO + "ann disconnect\n")
        self.write("bad.scn", conformance.SCENARIO + "ann drop bag@1,0\n")
        listeners = [self.start("run", f"{name}.scn", "--listen", 0, "--out", name) for name in ("bad", "good")]
        invitations = [dict(re.findall(r"STASHSIM_(\w+)=(\w+)", each.stderr.readline())) for each in listeners]
        log = self.call(0, self.command + [each[key] for each in invitations for key in ("PORT", "TOKEN")]).stdout
        self.assertEqual(log.count("returned"), 2)
        self.assertEqual([each.wait() for each in listeners], [1, 0])

    def test_connect_throws_if_it_is_turned_away(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            game = subprocess.Popen([*self.command, str(server.getsockname()[1]), "wrong"], cwd=self.folder,
                                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
            server.settimeout(100)
            server.accept()[0].close()
            self.assertIn("check the token", game.communicate()[0])
