"""Shows how the time and peak memory of `podium train` grow with ten times the rows, columns or trees.

The base is 50,000 rows and 50 columns of the table `wide`, with 100 symmetric trees. Seconds leave out reading
the file and starting the device, and are the least of five tries. Memory is the host's.
"""

import argparse
import json
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import workloads
from memory import peak_mebibytes
from program import add_podium_option
from trainers import Job, podium_command, training_seconds

CASES = {"base": (1, 1, 1), "rows": (10, 1, 1), "columns": (1, 10, 1), "trees": (1, 1, 10)}


def write(folder: Path, rows: int, columns: int) -> None:
    table = workloads.make("wide", scale=rows / 2)
    replace(table, x=table.x[:, : 50 * columns], x_test=table.x_test[:, : 50 * columns]).write(folder)


def measure(command: list[str]) -> tuple[float, int]:
    with tempfile.TemporaryFile() as output:
        mebibytes = peak_mebibytes(command, output)
        output.seek(0)
        return training_seconds(json.load(output)["seconds"]), mebibytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    add_podium_option(parser)
    args = parser.parse_args()
    print("| ten times the | seconds | times the base's | MiB | times the base's |", "|---" * 5 + "|", sep="\n")
    results = {}
    with tempfile.TemporaryDirectory() as name:
        for case, (rows, columns, trees) in CASES.items():
            # A child starts from its parent's peak memory, so this process never holds a table.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write, Path(name), rows, columns).result()
            command = podium_command(args.podium, Path(name), "symmetric", Job(2, args.device == "gpu", 100 * trees))
            results[case] = seconds, mebibytes = min(measure(command) for _ in range(5))
            base = results["base"]
            print(f"| {case} | {seconds:.2f} | {seconds / base[0]:.1f} | {mebibytes:.0f} | {mebibytes / base[1]:.1f} |")


if __name__ == "__main__":
    main()
