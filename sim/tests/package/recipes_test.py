"""The CI recipes that are installed in PREFIX, in a new repository. `Slow` also builds a commit of SOURCE."""
import base64
import functools
import http.server
import json
import os
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from ci_servers import GitHub, GitLab

PREFIX = Path(os.environ["PREFIX"])
RECIPES = PREFIX / "share/doc/stashsim/examples/recipes"
DUPE = {"js": ("adapter.js", "host.option('bug') === 'dupe'", "true"),
        "lua": ("adapter.lua", 'host.option("bug") == "dupe"', "true"),
        "csharp": ("InventoryAdapter.cs", 'Host.Option("bug") == "dupe"', "true"),
        "cpp": ("adapter.cpp", 'stashsim_option("bug") != nullptr', "true"),
        None: ("game.sh", "--game", "--plant merge-keeps-rest --game")}


class RecipeTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "STASHSIM_"))}
        self.env["PATH"] = f"{PREFIX}/bin:{self.env['PATH']}"

    def call(self, status, *words, **env):
        done = subprocess.run(words, cwd=self.repository, env={**self.env, **env}, encoding="utf-8",
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def start(self, language, folder="."):
        self.repository = Path(tempfile.mkdtemp(dir=self.scratch))
        self.game, self.language = self.repository / folder, language
        self.settings = {"STASHSIM_FOLDER": folder} if folder != "." else {}
        self.call(0, "git", "init", "-q")
        self.call(0, "stashsim", "init", folder, *(["--language", language] if language else []))
        (self.game / ".github").rename(self.repository / ".github")
        shutil.copy(RECIPES / "gitlab-ci.yml", self.repository / ".gitlab-ci.yml")

    def plant(self):
        name, old, new = DUPE[self.language]
        (self.game / name).write_text((self.game / name).read_text().replace(old, new))

    def serve(self, kind, results, nightly=True, **options):
        self.call(0, "git", "add", ".")
        self.call(0, "git", "-c", "user.name=A", "-c", "user.email=a@example.invalid",
                  "commit", "-qm.", "--allow-empty")
        server = kind(self.repository, self.env, nightly)
        server.run(self.settings, **options)
        self.assertEqual(list(server.results.values()), results, server.log)
        return server

    def check_github(self):
        """A night passes, and with the dupe fails. Returns the folder of that night's merge."""
        merged = self.serve(GitHub, [True, True, True]).artifacts / "stashsim-nightly/nightly"
        self.assertEqual(json.loads((merged / "summary.json").read_text())["runs"], 24)
        self.plant()
        return self.serve(GitHub, [False, True, False]).artifacts / "stashsim-nightly/nightly"


class Quick(RecipeTest):
    def test_github_finds_a_dupe_and_then_replays_its_reproducer(self):
        self.start(None, "my tests")
        [found] = self.check_github().glob("conservation-*[0-9].scn")
        self.assertTrue(found.with_suffix(".html").exists())
        (self.game / "reproducers").mkdir()
        shutil.copy(found, self.game / "reproducers/dupe.scn")
        change = self.serve(GitHub, [False], nightly=False)
        self.assertIn("::error file=my tests/reproducers/dupe.scn,line=", change.log)
        self.assertTrue((change.artifacts / "stashsim-report/fuzz/index.html").exists())

    def test_gitlab_finds_a_dupe(self):
        self.start(None)
        self.assertNotIn("<failure", self.serve(GitLab, [True], nightly=False).reports["stashsim"])
        self.plant()
        self.assertIn("<failure", self.serve(GitLab, [False, True, False]).reports["stashsim-merge"])

    def test_a_lone_shard_is_read_and_the_others_are_named(self):
        self.start(None)
        (self.game / "game.sh").unlink()
        shutil.rmtree(self.game / "scenarios")
        log = self.serve(GitHub, [True, True, False], shards=[2]).log
        self.assertEqual([f"shard {each}/4 is missing" in log for each in range(4)], [True, True, False, True])

    def test_a_known_bug_is_excused_until_it_is_fixed(self):
        self.start(None)
        shutil.rmtree(self.game / "scenarios")
        campaign = "./ci.sh", "--seed", "1", "--seeds", "20"
        (self.game / "game.sh").write_text('\ufeffwith_game() {\r\n stashsim "$@" --plant merge-keeps-rest\r\n}\r\n')
        self.call(1, *campaign)
        [found] = self.game.glob("stashsim-out/fuzz/*[0-9].scn")
        (self.game / "known").mkdir()
        (self.game / "known/dupe.scn").write_text(
            found.read_text().replace("stashsim 1", 'stashsim 1\nknown conservation "later"', 1))
        self.call(0, *campaign)
        (self.game / "game.sh").unlink()
        self.call(1, *campaign)

    def test_a_broken_build_and_a_pin_that_can_move_are_no_findings(self):
        self.start(None)
        (self.game / "game.sh").write_text("build() { false; true; }")
        self.assertIn("the build in game.sh failed", self.call(2, "./ci.sh"))
        (self.game / "stashsim.pin").write_text("../copy main\n")
        self.assertIn("stashsim.pin:1: expected", self.call(2, "./ci.sh", "install"))

    def test_help_and_a_game_that_cannot_start_run_nothing(self):
        self.start("js")
        self.assertIn("./ci.sh install", self.call(0, "./ci.sh", "--seeds", "1", "--help"))
        (self.game / "inventory.js").write_text("}")
        self.assertEqual(self.call(2, "./ci.sh").count("SyntaxError"), 1)
        self.assertFalse((self.game / "stashsim-out").exists())

    def pack(self, name):
        """A package whose stashsim says its name, and runs the real one."""
        program = self.scratch / name / "usr/bin/stashsim"
        program.parent.mkdir(parents=True)
        program.write_text(f'#!/bin/sh\necho from {name} >&2\nexec "{PREFIX}/bin/stashsim" "$@"\n')
        program.chmod(0o755)
        (self.scratch / name / "DEBIAN").mkdir(mode=0o755)
        (self.scratch / name / "DEBIAN/control").write_text(
            "Package: stashsim\nVersion: 1\nArchitecture: all\nMaintainer: A <a@example.invalid>\nDescription: a\n")
        self.call(0, "dpkg-deb", "--build", self.scratch / name, self.game / f"stashsim_{name}.deb")

    @unittest.skipUnless(shutil.which("dpkg-deb"), "there is no dpkg-deb")
    def test_a_package_beside_the_script_is_installed(self):
        self.start(None, "my tests")
        (self.game / "game.sh").unlink()
        shutil.rmtree(self.game / "scenarios")
        self.env["PATH"] = os.environ["PATH"]
        self.pack("old")
        self.assertIn("from old", self.serve(GitHub, [True, True, True]).log)
        self.assertIn("from old", self.serve(GitLab, [True], nightly=False).log)
        self.call(0, self.game / "ci.sh", "install")
        self.pack("new")
        self.assertIn("several packages", self.call(2, self.game / "ci.sh", "install"))
        (self.game / "stashsim_old.deb").unlink()
        self.assertIn("from new", self.call(0, self.game / "ci.sh", "install"))


class PrivateFiles(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        sent = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        if sent in (b"x-access-token:sesame", b"gitlab-ci-token:barley"):
            return super().do_GET()
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="private"')
        self.end_headers()

    def log_message(self, *_):
        pass


class Slow(RecipeTest):
    def test_each_language(self):
        for language in "cpp", "js", "csharp", "lua":
            with self.subTest(language):
                self.start(language)
                self.assertTrue(list(self.check_github().glob("conservation-*.scn")))
        self.start("js", "tests")
        self.serve(GitLab, [True, True, True])

    def serve_a_private_copy(self):
        copy = self.scratch / "served/stashsim.git"
        self.call(0, "git", "clone", "-q", "--bare", "--no-local", "--single-branch", os.environ["SOURCE"], copy)
        self.call(0, "git", "-C", copy, "update-server-info")
        server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(PrivateFiles, directory=copy.parent))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.env.update(PATH=os.environ["PATH"], no_proxy="127.0.0.1")
        return f"http://127.0.0.1:{server.server_port}", self.call(0, "git", "-C", copy, "rev-parse", "HEAD~")[:12]

    def test_a_private_pin_is_built_once_and_serves_clusterfuzzlite(self):
        self.start("cpp", "tests")
        address, commit = self.serve_a_private_copy()
        (self.game / "stashsim.pin").write_text(f"{address}/stashsim.git 0123456\n")
        self.assertIn("needs a token", self.serve(GitHub, [False]).log)
        self.settings.update(CI_SERVER_URL=address, CI_JOB_TOKEN="barley")
        self.assertIn("there is no commit", self.serve(GitLab, [False], nightly=False).log)

        (self.game / "stashsim.pin").write_text(f"{address}/stashsim.git {commit}\r\n")
        self.settings["STASHSIM_GIT_TOKEN"] = "sesame"
        night = self.serve(GitHub, [True, True, True])
        self.assertIn(f"revision {commit}", night.log)
        self.assertNotIn("sesame", night.log)
        del self.settings["STASHSIM_GIT_TOKEN"]
        self.serve(GitHub, [True], nightly=False)
        self.check_clusterfuzzlite(night.cache)

    def check_clusterfuzzlite(self, installed):
        workspace, out = self.scratch / "workspace", self.scratch / "workspace/build-out"
        shutil.copytree(installed, workspace / "tests/.stashsim")
        out.mkdir()
        with (self.game / "CMakeLists.txt").open("a") as project:
            project.write("find_package(stashsim REQUIRED COMPONENTS fuzz)\nstashsim_add_fuzzer(fuzzer adapter.cpp)\n"
                          "target_compile_features(fuzzer PRIVATE cxx_std_17)\n")
        flags = "-O1 -fsanitize=address,fuzzer-no-link"
        build = functools.partial(self.call, 0, RECIPES / "clusterfuzzlite/build.sh", OUT=str(out), CC="clang",
                                  CXX="clang++", CFLAGS=flags, CXXFLAGS=flags, WORK=str(self.scratch / "work"))
        build()
        self.assertNotRegex(self.call(0, "readelf", "-d", out / "fuzzer"), "jansson|csv")
        self.call(0, out / "fuzzer", "-seed=1", "-runs=300")
        self.plant()
        build()
        self.assertIn("finding: conservation", self.call(77, out / "fuzzer", "-seed=1", "-runs=100000"))
