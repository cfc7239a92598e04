#!/usr/bin/env python3
"""Prints as Markdown how fast the default campaign runs, against two property-testing libraries and on two cores.

The contestants take turns, and each keeps its median round. A shared machine's pace varies by the second, and the best
round would favour whoever runs most briefly.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

PEERS = Path(__file__).parent / "peers"
ROUNDS = 9
SEEDS = 3000


@dataclass(frozen=True)
class Campaign:
    actions_per_s: float
    ticks_per_s: float
    seeds_per_s: float
    peak_mb: float


def campaign(binary: str, jobs: int) -> Campaign:
    with tempfile.TemporaryDirectory() as out:
        peak = Path(out, "peak")
        command = ["time", "--format=%M", f"--output={peak}", binary, "fuzz", "--seed=1", f"--seeds={SEEDS}"]
        began = time.perf_counter()
        done = subprocess.run([*command, f"--jobs={jobs}", "--format=json", f"--out={out}"], stdout=subprocess.PIPE)
        seconds = time.perf_counter() - began
        if done.returncode != 0:
            sys.exit(f"the campaign exited with {done.returncode}")
        summary = json.loads(done.stdout)
        rates = (summary[field] / seconds for field in ("actions", "ticks", "runs"))
        return Campaign(next(rates), next(rates), next(rates), int(peak.read_text()) / 1000)


def peer(command: list[str], node_modules: str) -> float:
    environment = {**os.environ, "NODE_PATH": node_modules}
    with tempfile.TemporaryDirectory() as scratch:
        return float(subprocess.check_output(command, env=environment, cwd=scratch))


def spread(rates: list[float]) -> str:
    return f"{median(rates):,.0f} | {min(rates):,.0f} to {max(rates):,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("node_modules", help="the folder that holds fast-check")
    arguments = parser.parse_args()
    ones, twos, fast_checks, hypotheses = [], [], [], []
    for _ in range(ROUNDS):
        ones.append(campaign(arguments.binary, 1))
        twos.append(campaign(arguments.binary, 2))
        fast_checks.append(peer(["node", str(PEERS / "fast_check_ceiling.cjs")], arguments.node_modules))
        hypotheses.append(peer([sys.executable, str(PEERS / "hypothesis_ceiling.py")], arguments.node_modules))
    fast_check, hypothesis = median(fast_checks), median(hypotheses)
    one = sorted(ones, key=lambda each: each.actions_per_s)[ROUNDS // 2]
    two = median(each.actions_per_s for each in twos)
    print("| Runner | Actions a second | Slowest and fastest round | One job of stashsim is |\n|---|--:|--:|--:|")
    print(f"| stashsim, one job, every oracle | {spread([each.actions_per_s for each in ones])} | |")
    print(f"| fast-check, an empty command | {spread(fast_checks)} | {one.actions_per_s / fast_check:.2f}× |")
    print(f"| Hypothesis, an empty rule | {spread(hypotheses)} | {one.actions_per_s / hypothesis:,.0f}× |")
    print(
        f"\nOne job runs {one.seeds_per_s:,.0f} seeds and {one.ticks_per_s:,.0f} ticks a second; its largest process "
        f"takes {one.peak_mb:.0f} MB. Two jobs give {two / one.actions_per_s:.2f} times one."
    )


if __name__ == "__main__":
    main()
