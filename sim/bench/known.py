"""Measures how well `--known` tells one planted defect from another, as Markdown.

Usage: known.py STASHSIM [PAIRS]
"""
import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from defects import list_defects

MARKING_SEEDS = ("--seed", "1", "--seeds", "1000")
LATER_SEEDS = ("--seed", "2000001", "--seeds", "1000")
Failure = dict[str, Any]


class Trial:
    def __init__(self, program: str, scratch: Path) -> None:
        self.program = program
        self.scratch = scratch

    def failures(self, *words: str) -> list[Failure]:
        out = tempfile.mkdtemp(dir=self.scratch)
        done = subprocess.run([self.program, *words, "--jobs", "1", "--out", out, "--format", "json"],
                              capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(done.stderr)
        found: list[Failure] = json.loads(done.stdout)["failures"]
        return found

    def mark(self, defect: str) -> str:
        """Returns a folder in which the defect's first reproducer is marked as known."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        failure = self.failures("fuzz", *MARKING_SEEDS, "--plant", defect)[0]
        header = f'stashsim 1\nknown {failure["oracle"]} "{defect}"'
        (folder / "known.scn").write_text(failure["reproducer"].replace("stashsim 1", header, 1))
        return str(folder)

    def is_excused(self, defect: str, folder: str) -> bool:
        return not self.failures("fuzz", *LATER_SEEDS, "--plant", defect, "--known", folder)

    def reports_other(self, known: str, other: str, folder: str) -> bool:
        """Whether a reported reproducer fails with the other defect alone."""
        campaign = ("fuzz", *LATER_SEEDS, "--plant", f"{known},{other}", "--known", folder)
        for command in (campaign, (*campaign, "--keep-going")):  # the first is much quicker, and mostly enough
            found = self.failures(*command)
            if any(self.failures("run", each["scenario"], "--plant", other) for each in found if each["scenario"]):
                return True
            if not found:
                break
        return False


def main() -> None:
    program = sys.argv[1]
    pair_count = int(sys.argv[2]) if len(sys.argv) > 2 else 100
    defects = list_defects(program)[:40]
    pairs = random.Random(1).sample([(a, b) for a in defects for b in defects if a != b], pair_count)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        trial = Trial(program, Path(scratch))
        folders = dict(zip(defects, pool.map(trial.mark, defects)))
        excused = list(pool.map(trial.is_excused, defects, folders.values()))
        marked = [folders[known] for known, _ in pairs]
        reported = list(pool.map(trial.reports_other, [pair[0] for pair in pairs], [pair[1] for pair in pairs], marked))
    unexcused = [name for name, is_excused in zip(defects, excused) if not is_excused]
    hidden = [f"{other} behind {known}" for (known, other), is_reported in zip(pairs, reported) if not is_reported]
    print("| Planted | Right | Wrong for |\n|---|--:|---|")
    print(f"| The known one alone, which passes | {sum(excused)} of {len(defects)} | {', '.join(unexcused)} |")
    print(f"| With another, which is reported | {sum(reported)} of {len(pairs)} | {', '.join(hidden)} |")


if __name__ == "__main__":
    main()
