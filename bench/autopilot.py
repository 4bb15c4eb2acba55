"""Scores autopilot on Kaggle-style data sets, against the best of CatBoost, LightGBM and XGBoost.

    peer_quality.py DATA_DIR > peers.tsv
    autopilot.py DATA_DIR peers.tsv [--minutes 5] [--sets adult,letter] [--parallel 2]

DATA_DIR is as for accuracy.py, with a sample_submission.csv.gz in each folder. Each set gets a new server, which
taskset pins to two cores of its own. Autopilot goes first, and then one run on default parameters. Prints Markdown:
the wall time of each command, and its submission's loss on test over the best peer's.
"""

import json
import os
import subprocess
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from statistics import geometric_mean

from program import serve
from real_sets import best_loss, new_parser, read_peers, row, task_flags

CORES_PER_SET = 2


@dataclass
class Outcome:
    seconds: float
    loss: float


def measure(podium: list[str], folder: Path, minutes: float, logs: Path | None) -> tuple[Outcome, Outcome]:
    """Returns autopilot's outcome and the default run's."""
    task = json.loads((folder / "task.json").read_text())
    flags = [*task_flags(task), f"--metric={task['metric']}"]

    with tempfile.TemporaryDirectory() as scratch, serve(podium, Path(scratch, "data")) as server:
        out, log = Path(scratch, "out.csv"), (logs or Path(scratch)) / f"{folder.name}.log"
        log.write_text("")

        def call(*arguments: object) -> tuple[str, float]:
            start, environment = time.monotonic(), os.environ | {"PODIUM_SERVER": server.url}
            with log.open("a") as errors:
                command = [*podium, *map(str, arguments)]
                done = subprocess.run(command, stdout=subprocess.PIPE, stderr=errors, text=True, env=environment)
            if done.returncode:
                raise RuntimeError(f"{folder.name}: {log.read_text()}")
            return done.stdout, time.monotonic() - start

        def loss() -> float:
            return float(call("score", folder / "solution.csv.gz", out, "--metric", task["metric"])[0])

        call("import", folder, "--name=set", *flags)
        _, seconds = call("autopilot", "set", "--device=cpu", f"--minutes={minutes}", f"--out={out}")
        autopilot = Outcome(seconds, loss())
        run, seconds = call("run", "set", "--device=cpu", "--wait", "--json")
        urllib.request.urlretrieve(f"{server.url}/api/v1/runs/{json.loads(run)['id']}/files/submission", out)
        return autopilot, Outcome(seconds, loss())


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--sets", help="names with commas between (default all in the peers' table)")
    parser.add_argument("--parallel", type=int, default=1, help="how many sets to run at once")
    parser.add_argument("--logs", type=Path, help="a folder in which to keep autopilot's steps")
    args = parser.parse_args()
    peers = read_peers(args.peers)
    names = args.sets.split(",") if args.sets else list(peers)
    if unknown := set(names) - set(peers):
        parser.error(f"the peers' table lacks {', '.join(sorted(unknown))}")
    cores = sorted(os.sched_getaffinity(0))
    if not 0 < args.parallel <= len(cores) // CORES_PER_SET:
        parser.error(f"--parallel must be from 1 to {len(cores) // CORES_PER_SET} on this machine")
    if args.logs:
        args.logs.mkdir(parents=True, exist_ok=True)

    free: SimpleQueue[list[int]] = SimpleQueue()
    for slot in range(args.parallel):
        free.put(cores[slot * CORES_PER_SET : (slot + 1) * CORES_PER_SET])

    def measure_pinned(name: str) -> tuple[Outcome, Outcome]:
        own = free.get()
        try:
            podium = ["taskset", "--cpu-list", ",".join(map(str, own)), str(args.podium)]
            return measure(podium, args.data_dir / name, args.minutes, args.logs)
        finally:
            free.put(own)

    row("set", "best peer", "autopilot's seconds", "over the best", "default run's seconds", "over the best")
    row(*["---"] * 6)
    ratios = []
    with ThreadPoolExecutor(args.parallel) as pool:
        for name, outcomes in zip(names, pool.map(measure_pinned, names), strict=True):
            best = best_loss(peers[name])
            ratios.append([o.loss / best for o in outcomes])
            row(name, f"{best:.5g}", *(cell for o in outcomes for cell in (f"{o.seconds:.1f}", f"{o.loss / best:.4f}")))
    autopilot, default = map(geometric_mean, zip(*ratios, strict=True))
    row("geometric mean", "", "", f"{autopilot:.4f}", "", f"{default:.4f}")


if __name__ == "__main__":
    main()
