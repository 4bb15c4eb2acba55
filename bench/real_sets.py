"""What accuracy.py and autopilot.py share: the peers' table, a data set's flags, and Markdown rows."""

import argparse
import csv
from pathlib import Path
from typing import Any

from program import add_podium_option

PEERS = ("catboost", "lightgbm", "xgboost")


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("peers", type=Path, help="the table that peer_quality.py printed")
    add_podium_option(parser)
    return parser


def read_peers(path: Path) -> dict[str, dict[str, str]]:
    with path.open() as file:
        return {line["set"]: line for line in csv.DictReader(file, delimiter="\t")}


def best_loss(line: dict[str, str]) -> float:
    return min(float(line[p].rstrip("*")) for p in PEERS if line.get(p, "NA") != "NA")


def task_flags(task: dict[str, Any]) -> list[str]:
    flags = [f"--{name}={task[name]}" for name in ("target", "id", "task")]
    return flags + [f"--{kind}={','.join(task[kind])}" for kind in ("categorical", "text") if task[kind]]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
