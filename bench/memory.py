"""Measures the peak memory of a process that loads a workload and trains on the CPU.

The peers load a float32 array, their leanest way in; Podium reads the Parquet file.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

import numpy as np

import workloads
from program import add_podium_option
from trainers import PEERS, Job, podium_command

TREES = 10


def peak_mebibytes(command: list[str], output: IO[bytes] | int = subprocess.DEVNULL) -> int:
    process = subprocess.Popen(command, stdout=output)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return usage.ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="+", choices=workloads.SHAPES)
    add_podium_option(parser)
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()

    for name in args.workloads:
        job = Job(workloads.SHAPES[name][2], False, TREES)
        # A child starts from its parent's peak, so this process never holds a table.
        if args.child:
            step, x, y = args.child[0], Path(args.child[1], "x.npy"), Path(args.child[1], "y.npy")
            if step in PEERS:
                PEERS[step][1](np.load(x), np.load(y), job)
            else:
                table = workloads.make(name)
                table.write(x.parent)
                np.save(x, table.x)
                np.save(y, table.y)
            return
        with tempfile.TemporaryDirectory() as folder:
            child = [sys.executable, __file__, name, "--child"]
            subprocess.run([*child, "write", folder], check=True)
            for peer in PEERS:
                print(name, peer, peak_mebibytes([*child, peer, folder]), "MiB", sep="\t", flush=True)
            for shape in dict.fromkeys(shape for shape, _ in PEERS.values()):
                command = podium_command(args.podium, Path(folder), shape, job)
                print(name, f"podium, {shape}", peak_mebibytes(command), "MiB", sep="\t", flush=True)


if __name__ == "__main__":
    main()
