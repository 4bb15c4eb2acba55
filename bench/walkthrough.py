"""Takes a competition from its files to two final picks through the API, and checks the scores with scikit-learn.

    python bench/walkthrough.py FOLDER [--server http://127.0.0.1:8417] [--iterations 100]

FOLDER holds train, test, sample_submission and solution as .csv or .csv.gz, and a task.json with "metric" (logloss,
auc, accuracy, rmse or mae) and optionally "categorical" and "text", which list columns. The solution has the id, the
target and Usage. The server is a running `podium serve`, and the competition stays there to be looked at.
"""

import argparse
import io
import json
import math
import sys
import urllib.error
import urllib.request
import uuid
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import metrics

VARIANTS: dict[str, dict[str, Any]] = {
    "shallow": {"depth": 4},
    "deep": {"depth": 7},
    "leaf-wise": {"grow_policy": "Lossguide"},
    "few columns": {"depth": 5, "colsample_bytree": 0.5},
}


class Podium:
    def __init__(self, server: str) -> None:
        self.root = server.rstrip("/") + "/api/v1"

    def send(self, request: str, body: bytes | None = None, content_type: str = "application/json") -> bytes:
        method, path = request.split()
        sent = urllib.request.Request(self.root + path, body, {"Content-Type": content_type}, method=method)
        try:
            with urllib.request.urlopen(sent) as reply:
                return bytes(reply.read())
        except urllib.error.HTTPError as refusal:
            sys.exit(f"{request}: {json.load(refusal)['detail']}")

    def call(self, request: str, body: Any = None) -> Any:
        return json.loads(self.send(request, None if body is None else json.dumps(body).encode()))

    def finish(self, request: str, body: Any = None) -> Any:
        """Waits for a run or a task."""
        while (work := self.call(f"{request}?wait=600", body))["state"] in ("queued", "running"):
            pass
        if work["state"] != "finished":
            sys.exit(f"{request}: {work['state']}: {work['error']}")
        return work

    def create(self, folder: Path) -> Any:
        task, boundary = json.loads((folder / "task.json").read_text()), uuid.uuid4().hex
        parts = {'name="metric"': task["metric"].encode()}
        parts |= {f'name="{kind}"': ",".join(task.get(kind, [])).encode() for kind in ("categorical", "text")}
        for role in ("train", "test", "sample_submission", "solution"):
            file = table_in(folder, role)
            parts[f'name="{role}"; filename="{file.name}"'] = file.read_bytes()
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {header}\r\n\r\n".encode() + content + b"\r\n"
            for header, content in parts.items()
        )
        body += f"--{boundary}--\r\n".encode()
        return json.loads(self.send("POST /competitions", body, f"multipart/form-data; boundary={boundary}"))


def table_in(folder: Path, role: str) -> Path:
    return next(folder.glob(f"{role}.csv*"), None) or sys.exit(f"{folder} has no {role}.csv")


def reference_score(metric: str, truth: Any, guesses: Any) -> float:
    scorers = {
        "logloss": metrics.log_loss,
        "auc": metrics.roc_auc_score,
        "accuracy": metrics.accuracy_score,
        "rmse": metrics.root_mean_squared_error,
        "mae": metrics.mean_absolute_error,
    }
    if guesses.shape[1] == 1:
        return float(scorers[metric](truth, guesses.iloc[:, 0]))
    classes, options = sorted(guesses.columns), {"multi_class": "ovr"} if metric == "auc" else {}
    return float(scorers[metric](truth.astype(str), guesses[classes], labels=classes, **options))


def check_scores(podium: Podium, folder: Path, competition: Any) -> None:
    solution = pd.read_csv(table_in(folder, "solution"), index_col=0, float_precision="round_trip")
    board = podium.call(f"GET /competitions/{competition['id']}/submissions?private=true")
    print(f"{'submission':16}{'CV':>12}{'public':>12}{'private':>12}")
    largest = 0.0
    for submission in board["submissions"]:
        content = io.BytesIO(podium.send(f"GET /submissions/{submission['id']}/file"))
        guesses = pd.read_csv(content, index_col=solution.index.name, float_precision="round_trip")
        scores = {part: submission[part]["score"] for part in ("public", "private")}
        for part, score in scores.items():
            truth = solution.loc[solution["Usage"].str.lower() == part, competition["targets"][0]]
            reference = reference_score(competition["metric"]["name"], truth, guesses.loc[truth.index])
            if not math.isclose(score, reference, rel_tol=1e-9):
                sys.exit(f"{submission['name']}, {part}: Podium has {score}, and scikit-learn {reference}")
            largest = max(largest, abs(score - reference) / (abs(reference) or 1))
        figures = "".join(f"{score:12.6g}" for score in (submission["cv"], *scores.values()))
        print(f"#{submission['id']:<3}{submission['description']:12}{figures}{'  final' * submission['final']}")
    print(f"Every score equals scikit-learn's, to a relative {largest:.1e}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--server", default="http://127.0.0.1:8417")
    parser.add_argument("--iterations", type=int, default=100)
    options = parser.parse_args()
    podium = Podium(options.server)

    competition = podium.create(options.folder)
    home = f"/competitions/{competition['id']}"
    drift = podium.finish(f"POST {home}/adversarial-validation")["result"]
    print(f"Train against test: AUC {drift['auc']:.3f}")

    runs = []
    for name, params in VARIANTS.items():
        request = {"name": name, "params": params | {"iterations": options.iterations, "learning_rate": 0.2}}
        [run] = podium.call(f"POST {home}/runs", request)
        runs.append(podium.finish(f"GET /runs/{run['id']}"))
    blend = podium.call(f"POST {home}/blends", {"name": "blend", "runs": [run["id"] for run in runs]})
    blend = podium.finish(f"GET /runs/{blend['id']}")
    runs.sort(key=lambda run: run["score"], reverse=competition["metric"]["higher_is_better"])
    made = [podium.call(f"POST {home}/submissions", {"run_id": run["id"]})["id"] for run in [*runs, blend]]

    comparison = podium.finish(f"POST {home}/submissions/compare", {"submissions": [made[0], made[-1]]})["result"]
    gain = comparison["bootstrap"]["gains"][1]
    print("The blend against the best run: {gain:+.3g} ({low:+.3g} to {high:+.3g}), {verdict}".format(**gain))
    for pick in podium.finish(f"POST {home}/shake-up", {})["result"]["recommended"]:
        podium.call(f"PATCH /submissions/{pick}", {"final": True})

    check_scores(podium, options.folder, competition)
    print(f"{options.server}{home}/submissions")


if __name__ == "__main__":
    main()
