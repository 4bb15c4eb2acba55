"""Measures what the feature search gains on Kaggle-style data sets.

    feature_search.py DATA_DIR [--sets adult,letter] [--jobs 4]

DATA_DIR is as for accuracy.py, and each solution has a Usage column. A server searches from each set's default
run, and then trains that run without and with the recipe. Prints Markdown: the search's own estimate, and the loss on
the private rows of test, each as a change from the default run.
"""

import argparse
import csv
import gzip
import json
import subprocess
import sys
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from program import add_podium_option, serve
from real_sets import row, task_flags


def measure(podium: Path, folder: Path, scratch: Path, server: str) -> None:
    name, task = folder.name, json.loads((folder / "task.json").read_text())
    scratch.mkdir()

    def call(*arguments: object) -> str:
        return subprocess.run([podium, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout

    solution = gzip.decompress((folder / "solution.csv.gz").read_bytes()).decode()
    private = {line[task["id"]] for line in csv.DictReader(solution.splitlines()) if line["Usage"] == "Private"}

    def write_private(text: str, path: Path) -> None:
        header, *lines = csv.reader(text.splitlines())
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([header, *(line for line in lines if line[0] in private)])

    def private_loss(*flags: str) -> float:
        run = json.loads(call("run", name, "--wait", "--json", remote, *flags))
        with urllib.request.urlopen(f"{server}/api/v1/runs/{run['id']}/files/submission") as submission:
            write_private(submission.read().decode(), scratch / "submission.csv")
        return float(call("score", scratch / "solution.csv", scratch / "submission.csv", "--metric", task["metric"]))

    remote = f"--server={server}"
    write_private(solution, scratch / "solution.csv")
    call("import", folder, f"--name={name}", f"--metric={task['metric']}", remote, *task_flags(task))
    start = time.monotonic()
    found = json.loads(call("features", name, "--json", remote))
    seconds, estimate = f"{time.monotonic() - start:.0f}", f"{found['after'] / found['before'] - 1:+.1%}"
    counts = name, seconds, found["tried"], len(found["features"]), estimate
    print(found["recipe"], end="", file=sys.stderr)
    if not found["features"]:
        row(*counts, "", "", "the same run")
        return
    (scratch / "recipe").write_text(found["recipe"])
    before, after = private_loss(), private_loss(f"--recipe={scratch / 'recipe'}")
    row(*counts, f"{before:.5g}", f"{after:.5g}", f"{after / before - 1:+.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--sets", help="names with commas between (default all)")
    parser.add_argument("--jobs", type=int, default=1, help="how many sets to work on at once")
    add_podium_option(parser)
    args = parser.parse_args()
    names = args.sets.split(",") if args.sets else sorted(p.parent.name for p in args.data_dir.glob("*/task.json"))
    row("set", "seconds", "candidates", "kept", "estimated", "private loss", "with the recipe", "change")
    row(*["---"] * 8)
    with (
        tempfile.TemporaryDirectory() as scratch,
        serve([args.podium], Path(scratch, ".data")) as server,
        ThreadPoolExecutor(args.jobs) as pool,
    ):
        list(pool.map(lambda name: measure(args.podium, args.data_dir / name, Path(scratch, name), server.url), names))


if __name__ == "__main__":
    main()
