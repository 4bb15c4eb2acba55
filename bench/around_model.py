"""Times prediction and SHAP against CatBoost, XGBoost and LightGBM, on models of the same size.

    python bench/around_model.py [--trees 500] [--rows 1000000] [--workloads tall multi regress]

Each peer meets Podium with its own tree shape. Seconds run from a float32 table in memory to probabilities,
binning included, on every core; they are the best of several runs, and a peer gets the better of row-major
and column-major input. SHAP is timed on one model: Podium's, exported to LightGBM. Prints Markdown tables.
"""

import argparse
import subprocess
import tempfile
import timeit
from dataclasses import replace
from functools import partial
from pathlib import Path

import lightgbm
import numpy as np

import workloads
from trainers import PEERS, THREADS, Job, Predict, podium_command
from workloads import Floats, Workload

TRAINING_ROWS = 50_000
FEW_ROWS = 1_000


def with_test_rows(data: Workload, rows: int) -> Workload:
    return replace(data, x_test=np.resize(data.x_test, (rows, data.x.shape[1])), y_test=np.resize(data.y_test, rows))


def peer_seconds(predict: Predict, layouts: list[Floats], repeats: int) -> float:
    return min(min(timeit.repeat(partial(predict, x), number=1, repeat=repeats)) for x in layouts)


def podium_seconds(programs: Path, folder: Path, work: str, data: Workload, repeats: int) -> float:
    data.write(folder)
    command = [programs / "model", work, folder / "model", folder / "test.parquet"]
    return float(subprocess.check_output([*map(str, command), str(repeats)]))


def row(*labels: str, theirs: float, ours: float) -> str:
    cells = [*labels, f"{theirs * 1e3:,.2f} ms", f"{ours * 1e3:,.2f} ms", f"{theirs / ours:.1f}×"]
    return "| " + " | ".join(cells) + " |"


def compare(folder: Path, workload: str, peer: str, args: argparse.Namespace) -> str:
    """Prints the rows for prediction, and returns the one for SHAP."""
    data = workloads.make(workload, scale=TRAINING_ROWS / workloads.SHAPES[workload][0])
    job = Job(data.classes, gpu=args.device == "gpu", trees=args.trees, depth=args.depth)
    shape, fit = PEERS[peer]
    predict = fit(data.x, data.y, job)
    data.write(folder)
    subprocess.check_output(podium_command(args.programs / "podium", folder, shape, job))
    for rows, repeats in ((FEW_ROWS, 20 * args.repeats), (args.rows, args.repeats)):
        sized = with_test_rows(data, rows)
        theirs = peer_seconds(predict, [sized.x_test, np.asfortranarray(sized.x_test)], repeats)
        ours = podium_seconds(args.programs, folder, args.device, sized, repeats)
        print(row(workload, shape, f"{rows:,}", peer, theirs=theirs, ours=ours), flush=True)

    if job.gpu:
        return ""
    text = subprocess.check_output([args.programs / "podium", "export", folder / "model"], text=True)
    explain = partial(lightgbm.Booster(model_str=text).predict, pred_contrib=True)
    few = with_test_rows(data, FEW_ROWS)
    return row(
        workload,
        shape,
        theirs=peer_seconds(explain, [few.x_test], 1),
        ours=podium_seconds(args.programs, folder, "shap", few, 1),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trees", type=int, default=500)
    parser.add_argument("--depth", type=int, default=6)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=["catboost", "xgboost", "lightgbm"])
    parser.add_argument("--workloads", nargs="+", choices=workloads.SHAPES, default=["tall", "multi", "regress"])
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    parser.add_argument("--programs", type=Path, help="a folder with cmd/podium and bench/model built, as a GPU needs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if not args.programs:
            args.programs = Path(name, "bin")
            build = ["go", "build", "-o", f"{args.programs}/", "./cmd/podium", "./bench/model"]
            subprocess.check_call(build, cwd=Path(__file__).parent.parent)
        print(
            f"| prediction, {args.trees} rounds, {THREADS} threads | trees | rows | peer | its time | Podium | ratio |"
        )
        print("|---" * 7 + "|")
        shap = [compare(Path(name), workload, peer, args) for workload in args.workloads for peer in args.peers]
    print(f"\n| SHAP, {FEW_ROWS:,} rows | trees | LightGBM | Podium | ratio |", "|---" * 5 + "|", *shap, sep="\n")


if __name__ == "__main__":
    main()
