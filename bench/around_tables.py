"""Times reading CSV against pandas, and metrics against scikit-learn, on the same generated data.

    python bench/around_tables.py [--rows 1000000] [--repeats 3] [--only read|metrics]

Needs Go, pandas, pyarrow and scikit-learn. Prints Markdown tables of the best wall time of each side,
and fails if the two sides disagree on a table's size or on a score.
"""

import argparse
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import metrics

Floats = NDArray[np.float64]


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    result: float


def time_peer(work: Callable[[], float]) -> Timing:
    start = time.perf_counter()
    result = work()
    return Timing(time.perf_counter() - start, result)


def time_podium(program: Path, *args: object) -> Timing:
    output = subprocess.check_output([program, *map(str, args)], text=True)
    return Timing(*map(float, output.split()))


def race(sides: list[Callable[[], Timing]], repeats: int) -> list[float]:
    """Runs the sides in turn, so that a busy moment slows them alike, and returns the best seconds of each."""
    rounds = [[side() for side in sides] for _ in range(repeats)]
    results = [timing.result for timing in rounds[0]]
    if not all(math.isclose(result, results[0], rel_tol=1e-9) for result in results):
        raise SystemExit(f"the sides disagree: {results}")
    return [min(timings).seconds for timings in zip(*rounds, strict=True)]


def tables(rows: int) -> Iterator[tuple[str, pd.DataFrame]]:
    rng = np.random.default_rng(0)
    yield "float32.csv", pd.DataFrame(rng.normal(size=(rows, 28)).astype(np.float32))
    yield "float64.csv", pd.DataFrame(rng.normal(size=(rows, 14)))
    yield "integers.csv", pd.DataFrame(rng.integers(0, 1000, size=(rows, 28)))
    yield "wide.csv", pd.DataFrame(rng.normal(size=(rows // 100, 2000)).round(4))

    def draw(levels: int, pattern: str) -> NDArray[np.str_]:
        return np.array([pattern.format(i) for i in rng.integers(levels, size=rows)])

    days = pd.date_range("2020-01-01", periods=1500).strftime("%Y-%m-%d")
    mixed = pd.DataFrame(
        {"id": np.arange(rows), "day": rng.choice(days, rows)}
        | {f"category{n}": draw(n, "level_{}") for n in (2, 5, 30, 200, 5000)}
        | {"quoted": draw(100, "Town {}, Region")}
        | {f"amount{i}": np.where(rng.random(rows) < 0.1, np.nan, rng.gamma(2, 100, rows).round(2)) for i in range(8)}
    )
    yield "mixed.csv", mixed
    yield "mixed.csv.gz", mixed
    yield "text_ids.csv", mixed.assign(id=[f"{i:016x}" for i in rng.permutation(rows)])


def compare_reading(program: Path, folder: Path, rows: int, repeats: int) -> None:
    cores = len(os.sched_getaffinity(0))
    threads = sorted({1, min(2, cores), cores})
    heads = "".join(f" Podium, {count} threads |" for count in threads)
    print(f"| file | shape | MB | pandas |{heads} ratio |")
    print("|---" * (5 + len(threads)) + "|")
    for name, frame in tables(rows):
        path = folder / name
        frame.to_csv(path, index=False)
        peer = partial(time_peer, partial(count_cells, path))
        ours = [partial(time_podium, program, "read", path, n) for n in threads]
        seconds = race([peer, *ours], repeats)
        print(
            f"| {name} | {len(frame):,} × {frame.shape[1]} | {path.stat().st_size / 1e6:.0f} |",
            *(f"{each:.2f} s |" for each in seconds),
            f"{seconds[0] / seconds[-1]:.1f}× |",
            flush=True,
        )
        path.unlink()
    print()


def count_cells(path: Path) -> float:
    return float(pd.read_csv(path).size)


def scorers(
    rows: int,
) -> Iterator[tuple[str, Floats, Floats, dict[str, Callable[[], float]]]]:
    """Yields a task, its truth and predictions, and scikit-learn's metrics, which are given labels ready-made."""
    rng = np.random.default_rng(0)
    p = 1 / (1 + np.exp(-2 * rng.normal(size=rows)))
    y = (rng.random(rows) < p).astype(np.int64)
    labels = (p > 0.5).astype(np.int64)
    yield (
        "binary",
        y.astype(np.float64),
        p,
        {
            "auc": partial(metrics.roc_auc_score, y, p),
            "average_precision": partial(metrics.average_precision_score, y, p),
            "logloss": partial(metrics.log_loss, y, p),
            "accuracy": partial(metrics.accuracy_score, y, labels),
            "balanced_accuracy": partial(metrics.balanced_accuracy_score, y, labels),
            "f1": partial(metrics.f1_score, y, labels),
            "mcc": partial(metrics.matthews_corrcoef, y, labels),
        },
    )
    p = rng.dirichlet(np.ones(5), rows)
    y = (p * rng.random(p.shape)).argmax(axis=1)
    labels = p.argmax(axis=1)
    yield (
        "multiclass",
        y.astype(np.float64),
        p,
        {
            "logloss": partial(metrics.log_loss, y, p),
            "auc": partial(metrics.roc_auc_score, y, p, multi_class="ovr"),
            "macro_f1": partial(metrics.f1_score, y, labels, average="macro"),
            "qwk": partial(metrics.cohen_kappa_score, y, labels, weights="quadratic"),
        },
    )
    values = rng.gamma(2, 100, rows)
    p = values * rng.lognormal(0, 0.3, rows)
    yield (
        "regression",
        values,
        p,
        {
            "rmse": partial(metrics.root_mean_squared_error, values, p),
            "mae": partial(metrics.mean_absolute_error, values, p),
            "rmsle": partial(metrics.root_mean_squared_log_error, values, p),
            "mape": partial(metrics.mean_absolute_percentage_error, values, p),
            "r2": partial(metrics.r2_score, values, p),
        },
    )


def compare_metrics(program: Path, folder: Path, rows: int, repeats: int) -> None:
    print(f"| metric, {rows:,} rows | scikit-learn | Podium | ratio |")
    print("|---" * 4 + "|")
    path = folder / "predictions.parquet"
    for task, truth, predictions, peers in scorers(rows):
        frame = pd.DataFrame(np.column_stack([truth, predictions]))
        frame.rename(columns=str).to_parquet(path)
        for name, peer in peers.items():
            podium = partial(time_podium, program, "score", path, name, task)
            theirs, ours = race([partial(time_peer, peer), podium], repeats)
            print(
                f"| {name}, {task} | {theirs * 1e3:.1f} ms | {ours * 1e3:.1f} ms | {theirs / ours:.1f}× |",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=["read", "metrics"])
    parser.add_argument("--program", type=Path, help="bench/tables already built, for a machine without Go")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        program = args.program or folder / "tables"
        if not args.program:
            subprocess.check_call(["go", "build", "-o", str(program), "./tables"], cwd=Path(__file__).parent)
        if args.only != "metrics":
            compare_reading(program, folder, args.rows, args.repeats)
        if args.only != "read":
            compare_metrics(program, folder, args.rows, args.repeats)


if __name__ == "__main__":
    main()
