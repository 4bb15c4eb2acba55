"""Times Podium beside CatBoost, XGBoost and LightGBM, in one run, on the tables of workloads.py.

Seconds run from a table in host memory to a trained model: binning and upload count; reading the file
and starting the library or the GPU do not. The headline is the fastest peer's time over Podium's with
that peer's tree shape. Use taskset to choose the cores.
"""

import argparse
import statistics
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import log_loss

import workloads
from program import add_podium_option
from trainers import PEERS, Job, run_podium, training_seconds


@dataclass
class Result:
    workload: str
    peer: str
    seconds: float
    loss: float
    podium_seconds: float
    podium_loss: float

    @property
    def ratio(self) -> float:
        return self.seconds / self.podium_seconds


def test_loss(table: workloads.Workload, predictions: Any) -> float:
    p = np.asarray(predictions, np.float64)
    if table.classes > 2:
        p = p / p.sum(axis=1, keepdims=True)
    return float(log_loss(table.y_test, p) if table.classes else np.sqrt(np.mean((p - table.y_test) ** 2)))


def measure(name: str, args: argparse.Namespace, folder: Path) -> list[Result]:
    table = workloads.make(name, args.seed, args.scale)
    table.write(folder)
    job = Job(table.classes, args.device == "gpu", args.trees, args.depth, args.borders)
    results = []
    ours: dict[str, tuple[dict[str, float], Any]] = {}
    for peer in args.only.split(","):
        shape, fit = PEERS[peer]
        fit(table.x[:5000], table.y[:5000], replace(job, trees=2))  # start-up stays out of the timing
        start = time.perf_counter()
        predict = fit(table.x, table.y, job)
        seconds = time.perf_counter() - start
        loss = test_loss(table, predict(table.x_test))
        del predict

        if shape not in ours:
            ours[shape] = run_podium(args.podium, folder, shape, job)
        phases, predictions = ours[shape]
        own_seconds = training_seconds(phases)
        r = Result(name, peer, seconds, loss, own_seconds, test_loss(table, predictions))
        figures = f"{r.seconds:.2f}\t{r.podium_seconds:.3f}\t{r.ratio:.1f}\t{r.loss:.4f}\t{r.podium_loss:.4f}"
        print(name, peer, figures, *(f"{phases[p]:.3f}" for p in ("bin", "transfer", "boost")), sep="\t", flush=True)
        results.append(r)
    return results


def summarise(results: list[Result]) -> None:
    names = dict.fromkeys(r.workload for r in results)
    fastest = [min((r for r in results if r.workload == name), key=lambda r: r.seconds) for name in names]
    for title, rows in [("headline", fastest)] + [(p, [r for r in results if r.peer == p]) for p in PEERS]:
        if rows:
            ratios, losses = [r.ratio for r in rows], [r.podium_loss / r.loss for r in rows]
            print(
                f"# {title}: {statistics.geometric_mean(ratios):.1f}x as a geometric mean, {min(ratios):.1f}x at least;"
                f" loss {statistics.geometric_mean(losses) - 1:+.2%}, at most {max(losses) - 1:+.2%}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("trees", type=int)
    parser.add_argument("workloads", nargs="+", choices=workloads.SHAPES)
    add_podium_option(parser)
    parser.add_argument("--only", help="peers, with commas; by default all that run on the device")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the rows")
    parser.add_argument("--depth", type=int, default=6, help="leaf-wise trees get 2**depth - 1 leaves")
    parser.add_argument("--borders", type=int, default=254)
    args = parser.parse_args()
    # LightGBM's quantized mode crashes on CUDA.
    args.only = args.only or ",".join(p for p in PEERS if args.device == "cpu" or "quantized" not in p)

    print("workload\tpeer\tseconds\tpodium\tratio\tloss\tpodium_loss\tbin\ttransfer\tboost")
    with tempfile.TemporaryDirectory() as folder:
        summarise([r for name in args.workloads for r in measure(name, args, Path(folder))])


if __name__ == "__main__":
    main()
