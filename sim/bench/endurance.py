#!/usr/bin/env python3
"""Runs a million seeds on every core, and prints as Markdown how much memory the campaign holds as it goes.

Exits 1 if a seed fails.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

SEEDS = 1_000_000
PARTS = 5


def held_mb(process: int) -> float:
    """Of the process and its children, with the pages that they share counted once."""
    try:
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1000
    return own + sum(held_mb(int(child)) for child in children)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("out", help="the folder for any findings")
    arguments = parser.parse_args()
    command = [arguments.binary, "fuzz", "--seed=1", f"--seeds={SEEDS}", "--keep-going", "--format=json"]
    samples: list[float] = []
    began = time.monotonic()
    with tempfile.TemporaryFile() as printed:
        campaign = subprocess.Popen([*command, f"--out={arguments.out}"], stdout=printed)
        time.sleep(1)
        while campaign.poll() is None:
            samples.append(held_mb(campaign.pid))
            time.sleep(1)
        if campaign.returncode not in (0, 1):
            sys.exit(f"the campaign exited with {campaign.returncode}")
        printed.seek(0)
        summary = json.load(printed)
    minutes = (time.monotonic() - began) / 60
    parts = [samples[len(samples) * i // PARTS : len(samples) * (i + 1) // PARTS] for i in range(PARTS)]
    print(f"{summary['runs']:,} seeds and {summary['actions']:,} actions in {minutes:.1f} minutes; {summary['failed']} failed.\n")
    print("| Until minute |", " | ".join(f"{minutes * (i + 1) / PARTS:.1f}" for i in range(PARTS)), "|")
    print("|---|" + "--:|" * PARTS)
    print("| Median, MB |", " | ".join(f"{median(part):.1f}" for part in parts), "|")
    print("| Highest, MB |", " | ".join(f"{max(part):.1f}" for part in parts), "|")
    if campaign.returncode != 0:
        sys.exit(f"the failures are in {arguments.out}")


if __name__ == "__main__":
    main()
