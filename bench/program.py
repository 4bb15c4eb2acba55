"""Finds the built `podium`, and serves a data folder with it. Standard library only."""

import argparse
import contextlib
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path


def add_podium_option(parser: argparse.ArgumentParser) -> None:
    built = Path(__file__).resolve().parents[1] / "bin" / "podium"
    parser.add_argument("--podium", type=lambda path: Path(path).resolve(), default=built)


@dataclass
class Server:
    url: str
    process: subprocess.Popen[str]


@contextlib.contextmanager
def serve(podium: Sequence[str | Path], data: Path) -> Iterator[Server]:
    """The program may come after a command that runs it, such as taskset."""
    command = [*podium, "serve", "--data", data, "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield Server(process.stdout.readline().split()[-1], process)
        finally:
            process.terminate()
