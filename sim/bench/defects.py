#!/usr/bin/env python3
"""Plants each defect, and prints as a Markdown table how soon a default campaign finds it and how far it shrinks.

Times are CPU time on one core, the start of the process included. Exits 1 if a campaign misses its defect.
The last two columns are of --black-box campaigns, whose misses are stated and don't fail it.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from cost import children_cpu_s

SEED_SPACING = 1_000_000
MOST_SEEDS = 10_000
BLACK_BOX_SEEDS = 5000
BLACK_BOX_STARTS = 3


@dataclass(frozen=True)
class Finding:
    oracle: str
    seeds: int
    find_s: float
    steps: int
    shrink_s: float


def run(binary: str, *arguments: str) -> tuple[dict[str, Any], float]:
    """Returns the command's summary and its CPU time."""
    with tempfile.TemporaryDirectory() as out:
        before = children_cpu_s()
        command = [binary, *arguments, "--format", "json", "--out", out]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"{' '.join(command)} exited with {done.returncode}: {done.stderr.strip()}")
        return json.loads(done.stdout), children_cpu_s() - before


def hunt(binary: str, defect: str, first_seed: int) -> Finding | None:
    campaign = ["fuzz", "--plant", defect, "--jobs", "1", "--seed", str(first_seed)]
    summary, whole_s = run(binary, *campaign, "--seeds", str(MOST_SEEDS))
    if not summary["failures"]:
        return None
    failure = summary["failures"][0]
    passed = int(failure["seed"]) - first_seed
    # The seeds before the failing one, on their own, give the time to find. The rest is shrinking and reports.
    find_s = run(binary, *campaign, "--seeds", str(passed))[1] if passed > 0 else 0.0
    return Finding(failure["oracle"], passed + 1, find_s, failure["steps"], max(whole_s - find_s, 0.0))


def hunt_black_box(binary: str, defect: str) -> str:
    """Returns two cells: the oracles, and the most seeds that a start needed."""
    oracles, seeds = [], []
    for first_seed in range(1, BLACK_BOX_STARTS * SEED_SPACING, SEED_SPACING):
        campaign = ["--plant", defect, "--jobs", "1", "--seed", str(first_seed), "--seeds", str(BLACK_BOX_SEEDS)]
        failures = run(binary, "fuzz", "--black-box", *campaign)[0]["failures"]
        if not failures:
            return " **missed** | - |"
        oracles.append(failures[0]["oracle"])
        seeds.append(int(failures[0]["seed"]) - first_seed + 1)
    return f" {', '.join(dict.fromkeys(oracles))} | {max(seeds)} |"


def spread(values: Sequence[float], scale: int = 1) -> str:
    return f"{scale * median(values):.0f} / {scale * max(values):.0f}"


def row(name: str, oracles: str, findings: Sequence[Finding]) -> str:
    figures = ["-"] * 4
    if findings:
        figures = [
            spread([finding.seeds for finding in findings]),
            spread([finding.find_s for finding in findings], 1000),
            spread([finding.steps for finding in findings]),
            spread([finding.shrink_s for finding in findings], 1000),
        ]
    return "| " + " | ".join([name, oracles, *figures]) + " |"


def list_defects(binary: str) -> list[str]:
    listing = subprocess.run([binary, "defects"], capture_output=True, text=True, check=True).stdout
    return [line.split()[0] for line in listing.splitlines() if line.strip()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the stashsim command")
    parser.add_argument("defects", nargs="*", help="only these")
    parser.add_argument("--starts", type=int, default=10, help="how many starting seeds (default 10)")
    options = parser.parse_args()
    defects = options.defects or list_defects(options.binary)

    print(f"Each figure is the median / the worst of {options.starts} starting seeds.\n")
    print("| Defect | Oracle | Seeds to find | Time to find (ms) | Steps after shrinking | Time to shrink (ms) |"
          " Black box: oracle | Black box: seeds |")
    print("|---|---|--:|--:|--:|--:|---|--:|")
    everything: list[Finding] = []
    for defect in defects:
        hunts = [hunt(options.binary, defect, 1 + start * SEED_SPACING) for start in range(options.starts)]
        findings = [finding for finding in hunts if finding is not None]
        oracles = [oracle for oracle, _ in Counter(finding.oracle for finding in findings).most_common()]
        if len(findings) < len(hunts):
            oracles.append(f"**missed {len(hunts) - len(findings)} times**")
        print(row(f"`{defect}`", ", ".join(oracles), findings) + hunt_black_box(options.binary, defect), flush=True)
        everything += findings
    print(row("**All**", "", everything) + " | |")
    return 0 if len(everything) == len(defects) * options.starts else 1


if __name__ == "__main__":
    sys.exit(main())
