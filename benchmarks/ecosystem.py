"""Count findings by rule over a folder of clones, and show what changed between two builds of memlint."""

import argparse
import json
import random
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from typing import Any

Findings = dict[tuple[str, str], dict[str, Any]]
"""By clone and fingerprint."""


def collect(program: str, clones: list[Path], today: str) -> Findings:
    def check(clone: Path) -> list[dict[str, Any]]:
        command = [program, "check", "--format", "json", "--fail-on", "never", "--today", today]
        done = subprocess.run(command, cwd=clone, capture_output=True, encoding="utf-8", check=False)
        if done.returncode:
            raise SystemExit(f"{program} failed in {clone}: {done.stderr}")
        return json.loads(done.stdout)["findings"]

    with ThreadPoolExecutor(2) as pool:
        results = zip(clones, pool.map(check, clones), strict=True)
        return {(clone.name, finding["fingerprint"]): finding for clone, found in results for finding in found}


def describe(clone: str, finding: dict[str, Any]) -> str:
    return f"{clone}/{finding['path']}:{finding['line']}: {finding['message']} [{finding['rule']}]"


def print_counts(findings: Findings) -> None:
    counts = Counter((finding["severity"], finding["rule"]) for finding in findings.values())
    clones = Counter(key for key, _ in {((f["severity"], f["rule"]), clone) for (clone, _), f in findings.items()})
    print("| Rule | Severity | Findings | Clones |\n|---|---|---|---|")
    for (severity, rule), number in counts.most_common():
        print(f"| {rule} | {severity} | {number} | {clones[severity, rule]} |")


def print_changes(old: Findings, new: Findings) -> None:
    gone, added = sorted(old.keys() - new.keys()), sorted(new.keys() - old.keys())
    print(f"\n{len(gone)} gone, {len(added)} new")
    for sign, keys, findings in (("-", gone, old), ("+", added, new)):
        for key in keys:
            print(sign, describe(key[0], findings[key]))


def print_sample(findings: Findings, size: int, seed: int) -> None:
    for rule in sorted({finding["rule"] for finding in findings.values()}):
        keys = sorted(key for key, finding in findings.items() if finding["rule"] == rule)
        print(f"\n{rule}")
        for key in sorted(random.Random(seed).sample(keys, min(size, len(keys)))):
            print(" ", describe(key[0], findings[key]))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds one clone in each subfolder")
    parser.add_argument("--memlint", default="memlint", help="the build to run")
    parser.add_argument("--baseline", help="another build to compare it with")
    parser.add_argument("--today", default=str(date.today()))
    parser.add_argument("--sample", type=int, default=0, help="also list this many findings of each rule, at random")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(argv)
    clones = sorted(path for path in arguments.folder.iterdir() if path.is_dir())
    findings = collect(arguments.memlint, clones, arguments.today)
    print_counts(findings)
    if arguments.baseline:
        print_changes(collect(arguments.baseline, clones, arguments.today), findings)
    if arguments.sample:
        print_sample(findings, arguments.sample, arguments.seed)


if __name__ == "__main__":
    main()
