"""Has many clients log at once while a run trains, kills the server, and looks for every acknowledged point.

    python bench/tracking_stress.py bin/podium [--clients 32] [--seconds 60]

It fails on any error before the kill, and on any point that is missing after the restart.
"""

import argparse
import http.client
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from program import serve
from tracking_rest import Client, expect, point

ENDLESS = {"iterations": 1_000_000, "early_stopping_rounds": 0, "learning_rate": 0.001}


def log_until_killed(url: str, run: str, killed: threading.Event) -> tuple[int, float]:
    """Returns how many points were acknowledged, and the longest wait for one."""
    client, step, longest = Client(url), 0, 0.0
    while True:
        start = time.perf_counter()
        try:
            client.post("runs/log-metric", run_id=run, **point("loss", step / 7, step))
        except (OSError, http.client.HTTPException):
            if killed.is_set():
                return step, longest
            raise
        step, longest = step + 1, max(longest, time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("podium", type=Path)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    program, killed = options.podium.resolve(), threading.Event()
    with tempfile.TemporaryDirectory() as folder:
        with serve([program], Path(folder)) as server, ThreadPoolExecutor(options.clients) as pool:
            client = Client(server.url)
            competition = client.send("POST", "/api/v1/competitions/sample")["id"]
            (trained,) = client.send("POST", f"/api/v1/competitions/{competition}/runs", {"params": ENDLESS})
            training = f"/api/v1/runs/{trained['id']}?until=first_tree&wait=100"
            client.send("GET", training)
            runs = [client.new_run(str(competition)) for _ in range(options.clients)]
            logging = [pool.submit(log_until_killed, server.url, run, killed) for run in runs]
            try:
                time.sleep(options.seconds)
                expect(client.send("GET", training)["state"], "running")
            finally:
                killed.set()
                server.process.kill()
            counts, waits = zip(*(one.result() for one in logging), strict=True)
        with serve([program], Path(folder)) as server:
            client = Client(server.url)
            for run, count in zip(runs, counts, strict=True):
                kept = [(one["step"], one["value"]) for one in client.history(run)]
                expect(kept[:count], [(step, step / 7) for step in range(count)])
    print(f"{sum(counts):,} points were acknowledged without an error, and all are there after the kill.")
    print(f"The longest call took {1000 * max(waits):,.0f} ms.")


if __name__ == "__main__":
    main()
