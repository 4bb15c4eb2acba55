"""Speaks MLflow's REST protocol for the tracking scripts. Standard library only."""

import http.client
import json
import time
import uuid
from typing import Any
from urllib.parse import urlencode, urlsplit

Json = dict[str, Any]

NOW = int(time.time() * 1000)


def expect(got: object, want: object) -> None:
    if got != want:
        raise AssertionError(f"got {got!r:.300}, want {want!r:.300}")


def point(key: str, value: float, step: int = 0) -> Json:
    return {"key": key, "value": value, "timestamp": NOW, "step": step}


class Client:
    """Keeps one connection open, and never sends a request twice."""

    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)

    def send(self, method: str, path: str, fields: Json | None = None) -> Any:
        body = None if fields is None else json.dumps(fields).encode()
        self.connection.request(method, path, body, {"Content-Type": "application/json"})
        response = self.connection.getresponse()
        reply = response.read()
        if response.status >= 300:
            raise AssertionError(f"{path}: HTTP {response.status}: {reply[:200]!r}")
        return json.loads(reply)

    def post(self, call: str, **fields: Any) -> Any:
        return self.send("POST", f"/api/2.0/mlflow/{call}", fields)

    def new_experiment(self) -> str:
        return str(self.post("experiments/create", name=f"bench-{uuid.uuid4().hex}")["experiment_id"])

    def new_run(self, experiment: str) -> str:
        return str(self.post("runs/create", experiment_id=experiment, start_time=NOW)["run"]["info"]["run_id"])

    def history(self, run: str) -> list[Json]:
        points: list[Json] = []
        query = {"run_id": run, "metric_key": "loss", "max_results": 25_000}
        while True:
            page = self.send("GET", f"/api/2.0/mlflow/metrics/get-history?{urlencode(query)}")
            points += page.get("metrics", [])
            if not page.get("next_page_token"):
                return points
            query["page_token"] = page["next_page_token"]
