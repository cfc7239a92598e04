"""Measures how `--keep-going` groups the failures of planted defects, and what their reproducers show, as Markdown.

Usage: groups.py STASHSIM
"""
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from defects import list_defects
from known import Failure, Trial

CAMPAIGN = ("fuzz", "--seed", "1", "--seeds", "300", "--keep-going")
STARTS = range(1, 5_000_000, 1_000_000)
MERE_DISAGREEMENTS = "model", "prediction"
SLOW_TO_SHRINK = "resend-all-after-gap"


def count_runs(groups: list[Failure]) -> int:
    return sum(group["count"] for group in groups)


def find_hidden(trial: Trial, pair: tuple[str, str], alone: dict[str, list[Failure]]) -> list[str]:
    """Of two defects together, names each that fails runs which the other doesn't, and has no reproducer."""
    groups = trial.failures(*CAMPAIGN, "--plant", ",".join(pair))
    return [f"`{defect}` behind `{other}`" for defect, other in (pair, pair[::-1])
            if alone[defect] and count_runs(groups) > count_runs(alone[other]) and
            not any(trial.failures("run", group["scenario"], "--plant", defect) for group in groups)]


def find_first(trial: Trial, defect: str, seed: int) -> list[Failure]:
    return trial.failures("fuzz", "--seed", str(seed), "--seeds", "5000", "--plant", defect)


def main() -> None:
    program = sys.argv[1]
    defects = [name for name in list_defects(program) if not name.startswith(SLOW_TO_SHRINK)]
    # Defects are listed by subject, so neighbours are the hardest to tell apart.
    pairs = [*zip(defects, defects[1:]), *zip(defects, defects[2:])]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        trial = Trial(program, Path(scratch))
        alone = dict(zip(defects, pool.map(lambda defect: trial.failures(*CAMPAIGN, "--plant", defect), defects)))
        hunts = pool.map(lambda start: find_first(trial, *start), product(defects, STARTS))
        firsts = [failure for found in hunts for failure in found]
        hidden = list(pool.map(lambda pair: find_hidden(trial, pair, alone), pairs))
    found = {defect: groups for defect, groups in alone.items() if groups}
    split = [f"`{defect}` ({len(groups)})" for defect, groups in found.items() if len(groups) > 1]
    mere = Counter(first["signature"] for first in firsts if first["oracle"] in MERE_DISAGREEMENTS)
    print("| Measure | Right | The others |\n|---|--:|---|")
    print(f"| A defect alone is one group | {len(found) - len(split)} of {len(found)} | {', '.join(split)} |")
    print(f"| Two defects each have a group | {hidden.count([])} of {len(pairs)} | {', '.join(sum(hidden, []))} |")
    print(f"| A first reproducer shows harm | {len(firsts) - sum(mere.values())} of {len(firsts)} | "
          f"{', '.join(f'`{signature}` ({count})' for signature, count in mere.most_common())} |")


if __name__ == "__main__":
    main()
