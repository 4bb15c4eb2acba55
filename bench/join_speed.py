"""Times joining and aggregating against pandas, on the same generated Parquet files, each side in a process of its own.

    python bench/join_speed.py [--rows 10000000] [--repeats 3] [--only history|lookup]

Needs Linux, Go, pandas and pyarrow. Prints the best seconds of each side, for the join alone and with reading,
and its peak memory. Fails if the sum of any joined column differs.
"""

import argparse
import json
import math
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pandas_joins import aggregate

WORKLOADS = ("history", "lookup")


def generate(workload: str, rows: int, folder: Path) -> None:
    """A history has ten rows a customer, in random order. A lookup has a row for every shop and day."""
    random = np.random.default_rng(1)

    def amounts(count: int) -> Any:
        return np.where(random.random(count) < 0.05, np.nan, random.lognormal(4, 1, count).round(2))

    def kinds(count: int) -> pd.Categorical:
        return pd.Categorical.from_codes(random.integers(20, size=count), pd.Index([f"kind {i}" for i in range(20)]))

    if workload == "history":
        customers = 1000 + 3 * random.permutation(rows // 10)
        main = pd.DataFrame({"customer": customers, "age": random.integers(18, 90, len(customers))})
        side = pd.DataFrame({"customer": random.choice(customers, rows), "day": random.integers(1000, size=rows)})
        keys, step = ["customer"], {"aggregate": True, "order": "day", "count": "side_count"}
    else:
        shops, days = rows // 10_000, 1000
        main = pd.DataFrame({"shop": random.integers(shops, size=rows), "day": random.integers(days, size=rows)})
        side = pd.DataFrame({"shop": np.repeat(np.arange(shops), days), "day": np.tile(np.arange(days), shops)})
        side, keys, step = side.sample(frac=0.95, random_state=1), ["shop", "day"], {}
    side = side.assign(amount=amounts(len(side)), fee=amounts(len(side)), kind=kinds(len(side)))
    main.to_parquet(folder / "main.parquet", index=False)
    side.to_parquet(folder / "side.parquet", index=False)
    step |= {
        "file": "side.parquet",
        "keys": [{"main": key, "side": key} for key in keys],
        "columns": [{"name": name, "as": f"side_{name}" if step else name} for name in side.columns.drop(keys)],
    }
    (folder / "plan.json").write_text(json.dumps({"steps": [step]}))


def join_with_pandas(folder: Path) -> None:
    (step,) = json.loads((folder / "plan.json").read_text())["steps"]
    keys = [key["main"] for key in step["keys"]]
    start = time.perf_counter()
    main, side = pd.read_parquet(folder / "main.parquet"), pd.read_parquet(folder / "side.parquet")
    read = time.perf_counter()
    joined = aggregate(main, side, keys, step["order"], "side") if "order" in step else main.merge(side, "left", keys)
    done = time.perf_counter()
    sums = {name: float(joined[name].sum()) for name in joined if pd.api.types.is_numeric_dtype(joined[name])}
    print(json.dumps({"read": read - start, "join": done - read, "sums": sums}))


def measure(command: list[str], repeats: int) -> dict[str, Any]:
    """Returns the fastest run's report and peak memory. A small process starts it, as a child inherits a peak."""
    watcher = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True); "
    watcher += "print('peak', r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    reports = []
    for _ in range(repeats):
        output = subprocess.check_output([sys.executable, "-c", watcher, *command], text=True)
        report, kibibytes = re.split(r"\npeak ", output)
        reports.append(json.loads(report) | {"mebibytes": int(kibibytes) / 1024})
    return dict(min(reports, key=lambda report: report["join"]))


def compare(workload: str, ours: dict[str, Any], theirs: dict[str, Any]) -> None:
    for name, total in theirs["sums"].items():
        if not math.isclose(ours["sums"][name], total, rel_tol=1e-9):
            sys.exit(f"{workload}: {name} sums to {ours['sums'][name]}, and in pandas to {total}")
    for name, side in (("Podium", ours), ("pandas", theirs)):
        whole = side["read"] + side["join"]
        print(f"| {workload} | {name} | {side['join']:.2f} | {whole:.2f} | {side['mebibytes']:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=WORKLOADS)
    parser.add_argument("--pandas-in", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.pandas_in:
        join_with_pandas(arguments.pandas_in)
        return
    with tempfile.TemporaryDirectory() as temporary:
        program = f"{temporary}/joins"
        subprocess.run(["go", "build", "-o", program, "./bench/joins"], cwd=Path(__file__).parents[1], check=True)
        print("| workload | by | join, s | with reading, s | peak memory, MiB |\n|---|---|---|---|---|")
        for workload in [arguments.only] if arguments.only else WORKLOADS:
            generate(workload, arguments.rows, Path(temporary))
            ours = measure([program, temporary], arguments.repeats)
            compare(workload, ours, measure([sys.executable, __file__, "--pandas-in", temporary], arguments.repeats))


if __name__ == "__main__":
    main()
