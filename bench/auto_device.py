"""Times `podium train` with --device cpu, gpu and auto, on the tables of workloads.py and on tiny ones.

Seconds are the whole command's, start-up and reading included, and the least of some tries. A CPU that takes
longer than --patience times the GPU is stopped. Run `podium bench` first, or auto goes by typical speeds.
"""

import argparse
import json
import math
import subprocess
import tempfile
import time
from pathlib import Path

import workloads
from program import add_podium_option
from trainers import Job, podium_command


def seconds(command: list[str], device: str, tries: int, limit: float | None = None) -> tuple[float, str]:
    """Also returns the device that was used."""
    least, used = math.inf, device
    for _ in range(tries):
        start = time.perf_counter()
        try:
            output = subprocess.check_output([*command, "--device", device], timeout=limit)
        except subprocess.TimeoutExpired:
            break
        least, used = min(least, time.perf_counter() - start), json.loads(output)["device"]
    return least, used


def compare(title: str, command: list[str], args: argparse.Namespace) -> None:
    gpu, _ = seconds(command, "gpu", args.tries)
    cpu, _ = seconds(command, "cpu", args.tries, args.patience * gpu)
    auto, used = seconds(command, "auto", args.tries)
    shown = f"{cpu:.2f}" if math.isfinite(cpu) else f"over {args.patience * gpu:.1f}"
    print(f"| {title} | {shown} | {gpu:.2f} | {auto:.2f} on {used} | {auto / min(cpu, gpu):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", choices=workloads.SHAPES)
    add_podium_option(parser)
    parser.add_argument("--tries", type=int, default=3)
    parser.add_argument("--patience", type=float, default=1.5)
    args = parser.parse_args()
    print("| table | cpu | gpu | auto | auto over the better |", "|---" * 5 + "|", sep="\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for rows in (200, 2000):
            workloads.make("small", scale=rows / workloads.SHAPES["small"][0]).write(folder)
            defaults = [str(args.podium), "train", str(folder / "train.parquet"), "--target", "y", "--json"]
            compare(f"{rows} rows, defaults", defaults, args)
        for workload in args.workloads:
            table = workloads.make(workload)
            table.write(folder)
            compare(workload, podium_command(args.podium, folder, "symmetric", Job(table.classes, False, 500)), args)


if __name__ == "__main__":
    main()
