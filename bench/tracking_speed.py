"""Times Podium and `mlflow server` on SQLite over MLflow's REST API, one after the other, and prints a table.

    python bench/tracking_speed.py bin/podium

Needs Linux, and mlflow in the Python that runs it. Each server starts on an empty database. Times include JSON
encoding and decoding, a read is the median of five, and what was written is read back and checked.
"""

import argparse
import contextlib
import os
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from program import Server, serve
from tracking_rest import NOW, Client, Json, expect, point

CALLS, POINTS, BATCH, RUNS, PARAMS, METRICS = 1000, 10_000, 1000, 1000, 20, 10

Timings = Iterator[tuple[str, float]]


@contextlib.contextmanager
def mlflow_server(folder: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "mlflow", "server", "--workers=1", f"--port={port}"]
    command.append(f"--backend-store-uri=sqlite:///{folder}/mlflow.db")
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"MLFLOW_DISABLE_TELEMETRY": "true"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
    ) as process:
        server = Server(f"http://127.0.0.1:{port}", process)
        try:
            while process.poll() is None:
                with contextlib.suppress(ConnectionError):
                    Client(server.url).new_experiment()
                    break
                time.sleep(0.2)
            yield server
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def memory(pid: int) -> float:
    """Adds up the proportional set size of a process and its descendants, in MiB."""
    folder = Path("/proc", str(pid))
    try:
        own = int((folder / "smaps_rollup").read_text().split("\nPss:")[1].split()[0]) / 1024
        children = [int(child) for listed in folder.glob("task/*/children") for child in listed.read_text().split()]
    except (FileNotFoundError, ProcessLookupError):  # MLflow has short-lived processes
        return 0
    return own + sum(map(memory, children))


def median_read(read: Callable[[], list[Json]], rows: int) -> float:
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        result = read()
        seconds.append(time.perf_counter() - start)
        expect(len(result), rows)
    return statistics.median(seconds)


def single_points(url: str, clients: int) -> Timings:
    def log(run: str) -> None:
        own = Client(url)
        for step in range(CALLS // clients):
            own.post("runs/log-metric", run_id=run, **point("loss", 1 / (step + 1), step))

    client = Client(url)
    experiment = client.new_experiment()
    runs = [client.new_run(experiment) for _ in range(clients)]
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(log, runs))
    yield f"{CALLS:,} calls of log_metric, {clients} at a time", time.perf_counter() - start
    expect(sum(len(Client(url).history(run)) for run in runs), CALLS)


def long_history(client: Client) -> Timings:
    run = client.new_run(client.new_experiment())
    points = [point("loss", 1 / (step + 1), step) for step in range(POINTS)]
    start = time.perf_counter()
    for first in range(0, POINTS, BATCH):
        client.post("runs/log-batch", run_id=run, metrics=points[first : first + BATCH])
    yield f"log {POINTS:,} points in batches", time.perf_counter() - start
    yield "read them back", median_read(lambda: client.history(run), POINTS)


def many_runs(client: Client) -> Timings:
    experiment = client.new_experiment()
    runs = []
    start = time.perf_counter()
    for i in range(RUNS):
        runs.append(client.new_run(experiment))
        params = [{"key": f"p{k}", "value": str(i % (k + 2))} for k in range(PARAMS)]
        metrics = [point(f"m{k}", (i + k) / RUNS) for k in range(METRICS)]
        client.post("runs/log-batch", run_id=runs[-1], params=params, metrics=metrics)
        client.post("runs/update", run_id=runs[-1], status="FINISHED", end_time=NOW + 1)
    yield f"log {RUNS:,} runs of {PARAMS} parameters and {METRICS} metrics", time.perf_counter() - start

    def search(query: Json) -> list[Json]:
        return list(client.post("runs/search", experiment_ids=[experiment], **query)["runs"])

    every = {"max_results": RUNS}
    yield "search for them all", median_read(lambda: search(every), RUNS)
    expect({(len(r["data"]["params"]), len(r["data"]["metrics"])) for r in search(every)}, {(PARAMS, METRICS)})
    top = {"filter": "params.p0 = '1' and metrics.m1 > 0.2", "order_by": ["metrics.m0 DESC"], "max_results": 100}
    yield "search for the top 100 that pass a filter", median_read(lambda: search(top), 100)
    expect([run["info"]["run_id"] for run in search(top)], runs[::-2][:100])


def measure(server: Server) -> tuple[dict[str, float], float]:
    seconds = dict(single_points(server.url, 1)) | dict(single_points(server.url, 8))
    seconds |= dict(long_history(Client(server.url))) | dict(many_runs(Client(server.url)))
    return seconds, memory(server.process.pid)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("podium", type=Path)
    program = parser.parse_args().podium.resolve()
    with tempfile.TemporaryDirectory() as folder:
        with serve([program], Path(folder, "podium")) as server:
            ours, our_memory = measure(server)
        with mlflow_server(folder) as server:
            theirs, their_memory = measure(server)
    print("| | MLflow | Podium | ratio |\n|---|---|---|---|")
    ratios = {name: theirs[name] / ours[name] for name in ours}
    for name, ratio in ratios.items():
        print(f"| {name} | {1000 * theirs[name]:,.0f} ms | {1000 * ours[name]:,.0f} ms | {ratio:.1f} |")
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios.values()):.1f} |")
    print(f"| memory afterwards | {their_memory:,.0f} MiB | {our_memory:,.0f} MiB | {their_memory / our_memory:.1f} |")


if __name__ == "__main__":
    main()
