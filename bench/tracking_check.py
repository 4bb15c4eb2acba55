"""Drives MLflow's own Python client against a built Podium, and runs the example in docs/tracking.md.

    python bench/tracking_check.py bin/podium

Prints a line for each check, and exits 1 if any fails. Needs mlflow-skinny, pandas, scikit-learn and lightgbm.
"""

import argparse
import contextlib
import json
import logging
import math
import os
import re
import subprocess
import sys
import tempfile
import traceback
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

os.environ.update(
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR="false",
    MLFLOW_HTTP_REQUEST_MAX_RETRIES="0",
    # Working out a model's requirements takes most of the time, and involves no server.
    MLFLOW_REQUIREMENTS_INFERENCE_TIMEOUT="1",
    MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT="true",
)

import lightgbm
import mlflow
import numpy as np
import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run, RunTag, ViewType
from mlflow.exceptions import MlflowException
from sklearn.linear_model import LogisticRegression

from program import serve
from tracking_rest import expect

X = np.random.default_rng(0).normal(size=(200, 4))
Y = (X[:, 0] + X[:, 1] > 0).astype(int)


@contextlib.contextmanager
def refused(code: str | None = None) -> Iterator[None]:
    try:
        yield
    except MlflowException as error:
        if code:
            expect(error.error_code, code)
    else:
        raise AssertionError(f"succeeded, want {code or 'an error'}")


def history(client: MlflowClient, run_id: str, key: str) -> list[tuple[int, float]]:
    return sorted((m.step, m.value) for m in client.get_metric_history(run_id, key))


def autologged_model(run: Run) -> str:
    """Checks the run's one dataset and one logged model, and returns the model's URI."""
    (used,) = run.inputs.dataset_inputs
    expect({tag.key: tag.value for tag in used.tags}, {"mlflow.data.context": "train"})
    expect(json.loads(used.dataset.profile)["features_shape"], list(X.shape))
    (output,) = run.outputs.model_outputs
    model = mlflow.get_logged_model(output.model_id)
    expect((model.status, model.source_run_id), ("READY", run.info.run_id))
    return str(model.model_uri)


def experiments(client: MlflowClient, exp: str) -> None:
    name = client.get_experiment(exp).name
    found = client.get_experiment_by_name(name)
    expect((found.experiment_id, found.lifecycle_stage), (exp, "active"))
    expect(mlflow.set_experiment(name).experiment_id, exp)
    expect(client.get_experiment_by_name(name + "-absent"), None)
    with refused("RESOURCE_ALREADY_EXISTS"):
        client.create_experiment(name)


def params_tags_history(client: MlflowClient, exp: str) -> None:
    points = [(0, 0.9), (2, 0.1 + 0.2), (1, 0.0)]
    with mlflow.start_run(run_name="première") as active:
        mlflow.log_param("depth", 6)
        mlflow.set_tag("stage", "draft")
        mlflow.set_tag("stage", "final")
        mlflow.set_tag("gone", "soon")
        mlflow.delete_tag("gone")
        for step, value in points:
            mlflow.log_metric("valid/loss", value, step=step)
    run = client.get_run(active.info.run_id)
    expect((run.info.experiment_id, run.info.run_name, run.info.status), (exp, "première", "FINISHED"))
    expect(run.data.params, {"depth": "6"})
    expect((run.data.tags["stage"], run.data.tags.get("gone")), ("final", None))
    expect(run.data.metrics, {"valid/loss": 0.1 + 0.2})  # the highest step, not the last call
    expect(history(client, run.info.run_id, "valid/loss"), sorted(points))


def log_batch(client: MlflowClient, exp: str) -> None:
    run_id = client.create_run(exp).info.run_id
    metrics = [Metric("loss", step / 7, 1_700_000_000_000, step) for step in range(2500)]
    params = {f"p{i}": str(i) for i in range(150)}
    for _ in range(2):  # a repeated request must add nothing
        client.log_batch(run_id, metrics, [Param(*p) for p in params.items()], [RunTag("fold", "3")])
    data = client.get_run(run_id).data
    expect((data.params, data.tags["fold"]), (params, "3"))
    expect(history(client, run_id, "loss"), [(m.step, m.value) for m in metrics])


def non_finite_metrics(client: MlflowClient, exp: str) -> None:
    run_id = client.create_run(exp).info.run_id
    for key, value in {"nan": math.nan, "up": math.inf, "down": -math.inf}.items():
        client.log_metric(run_id, key, value)
    got = client.get_run(run_id).data.metrics
    expect([math.isnan(value) for _, value in history(client, run_id, "nan")], [True])
    expect(math.isnan(got["nan"]), True)
    expect((got["up"], got["down"]), (math.inf, -math.inf))


def param_change_refused(client: MlflowClient, exp: str) -> None:
    run_id = client.create_run(exp).info.run_id
    client.log_param(run_id, "depth", 6)
    client.log_param(run_id, "depth", 6)
    with refused("INVALID_PARAMETER_VALUE"):
        client.log_param(run_id, "depth", 7)
    with refused("INVALID_PARAMETER_VALUE"):
        client.log_batch(run_id, params=[Param("depth", "8")])
    expect(client.get_run(run_id).data.params, {"depth": "6"})


def nested_runs(client: MlflowClient, exp: str) -> None:
    with mlflow.start_run() as parent:
        for fold in range(2):
            with mlflow.start_run(run_name=f"fold{fold}", nested=True):
                pass
    children = client.search_runs([exp], f"tags.mlflow.parentRunId = '{parent.info.run_id}'")
    expect(sorted(run.info.run_name for run in children), ["fold0", "fold1"])
    expect(client.get_parent_run(children[0].info.run_id).info.run_id, parent.info.run_id)


def failed_run(client: MlflowClient, exp: str) -> None:
    with contextlib.suppress(ZeroDivisionError), mlflow.start_run() as active:
        expect(client.get_run(active.info.run_id).info.status, "RUNNING")
        raise ZeroDivisionError
    (run,) = client.search_runs([exp], "attributes.status = 'FAILED'")
    expect((run.info.status, run.info.end_time >= run.info.start_time), ("FAILED", True))
    with refused("RESOURCE_DOES_NOT_EXIST"):
        client.get_run(uuid.uuid4().hex)


def search_runs(client: MlflowClient, exp: str) -> None:
    for i, score in enumerate([5, 40, 1, 30, 9, 20, 100, 50, 7]):
        with mlflow.start_run(run_name=f"r{i}"):
            mlflow.log_params({"model": "linear" if i % 4 == 3 else "trees"})
            mlflow.log_metrics({"cv score": score})
    query = "metrics.`cv score` > 5 and params.model = 'trees'"
    pages, token = [], None
    for _ in range(2):
        page = client.search_runs([exp], query, max_results=3, order_by=["metrics.`cv score` DESC"], page_token=token)
        pages.append([run.info.run_name for run in page])
        token = page.token
    expect((pages, bool(token)), ([["r6", "r1", "r5"], ["r4", "r8"]], False))
    frame = mlflow.search_runs([exp], "params.model LIKE 'lin%'", order_by=["metrics.`cv score`"])
    expect(list(frame["metrics.cv score"]), [30, 50])
    with refused("INVALID_PARAMETER_VALUE"):
        client.search_runs([exp], "metrics.score >")


def artifacts(client: MlflowClient, exp: str) -> None:
    run_id = client.create_run(exp).info.run_id
    content = bytes(range(256)) * 1000
    with tempfile.TemporaryDirectory() as source, tempfile.TemporaryDirectory() as target:
        file = Path(source, "oof 1.bin")
        file.write_bytes(content)
        client.log_artifact(run_id, str(file), "preds")
        client.log_dict(run_id, {"depth": 6}, "config.json")
        expect([(f.path, f.is_dir) for f in client.list_artifacts(run_id)], [("config.json", False), ("preds", True)])
        listed = client.list_artifacts(run_id, "preds")
        expect([(f.path, f.file_size) for f in listed], [("preds/oof 1.bin", len(content))])
        expect(Path(client.download_artifacts(run_id, "preds", target), file.name).read_bytes() == content, True)
        expect(mlflow.artifacts.load_dict(f"runs:/{run_id}/config.json"), {"depth": 6})
        with refused():
            client.download_artifacts(run_id, "absent.txt", target)


def delete_restore(client: MlflowClient, exp: str) -> None:
    run_id = client.create_run(exp).info.run_id

    def visible() -> list[int]:
        return [len(client.search_runs([exp], run_view_type=v)) for v in (ViewType.ACTIVE_ONLY, ViewType.DELETED_ONLY)]

    client.delete_run(run_id)
    expect((client.get_run(run_id).info.lifecycle_stage, visible()), ("deleted", [0, 1]))
    with refused("INVALID_PARAMETER_VALUE"):
        client.log_metric(run_id, "loss", 1)
    client.restore_run(run_id)
    expect(visible(), [1, 0])
    client.delete_experiment(exp)
    expect((client.get_experiment(exp).lifecycle_stage, visible()), ("deleted", [0, 1]))
    client.restore_experiment(exp)
    expect((client.get_experiment(exp).lifecycle_stage, visible()), ("active", [1, 0]))


def sklearn_autolog(client: MlflowClient, exp: str) -> None:
    mlflow.sklearn.autolog()
    model = LogisticRegression(C=0.5).fit(X, Y)
    mlflow.sklearn.autolog(disable=True)
    run = client.get_run(client.search_runs([exp])[0].info.run_id)
    expect((run.info.status, run.data.params["C"]), ("FINISHED", "0.5"))
    expect(run.data.metrics["training_accuracy_score"], model.score(X, Y))
    expect(mlflow.sklearn.load_model(autologged_model(run)).coef_.tolist(), model.coef_.tolist())


def lightgbm_autolog(client: MlflowClient, exp: str) -> None:
    mlflow.lightgbm.autolog()
    data = lightgbm.Dataset(X, Y)
    model = lightgbm.train({"objective": "binary", "verbose": -1, "num_threads": 1}, data, 5, valid_sets=[data])
    mlflow.lightgbm.autolog(disable=True)
    run = client.get_run(client.search_runs([exp])[0].info.run_id)
    expect((run.info.status, run.data.params["num_boost_round"]), ("FINISHED", "5"))
    expect([step for step, _ in history(client, run.info.run_id, "training-binary_logloss")], [0, 1, 2, 3, 4])
    expect(mlflow.lightgbm.load_model(autologged_model(run)).predict(X).tolist(), model.predict(X).tolist())


def logged_models(client: MlflowClient, exp: str) -> None:
    with mlflow.start_run():
        ids = [mlflow.create_external_model(name="net", params={"epoch": str(i)}).model_id for i in range(3)]
        for model_id, accuracy in zip(ids, [0.7, 0.9, 0.8], strict=True):
            mlflow.log_metric("accuracy", accuracy, model_id=model_id)
    best_first = [{"field_name": "metrics.accuracy", "ascending": False}]
    found = client.search_logged_models([exp], "metrics.accuracy > 0.75", order_by=best_first)
    expect([(model.params["epoch"], model.metrics[0].value) for model in found], [("1", 0.9), ("2", 0.8)])
    client.set_logged_model_tags(ids[0], {"kept": "yes", "gone": "soon"})
    client.delete_logged_model_tag(ids[0], "gone")
    client.delete_logged_model(ids[1])
    expect([model.model_id for model in client.search_logged_models([exp], "tags.kept = 'yes'")], ids[:1])
    expect(len(client.search_logged_models([exp])), 2)
    with refused("ENDPOINT_NOT_FOUND"):
        client.create_registered_model("net")


def experiment_search(client: MlflowClient, exp: str) -> None:
    client.rename_experiment(exp, "renamed")
    client.set_experiment_tag(exp, "team", "blue")
    found = client.search_experiments(filter_string="name ILIKE 'RE%' and tags.team = 'blue'", order_by=["name"])
    expect([(one.experiment_id, one.tags) for one in found], [(exp, {"team": "blue"})])
    expect(client.get_experiment(client.create_run("0").info.experiment_id).name, "Default")


def documented_example(program: Path, folder: Path) -> None:
    random = np.random.default_rng(1)
    rows = pd.DataFrame(random.normal(size=(700, 3)), columns=["a", "b", "c"]).rename_axis("id")
    rows["target"] = (rows.a + rows.b * rows.c + random.normal(size=700) / 2 > 0).astype(int)
    rows[:600].to_csv(folder / "train.csv")
    rows[600:].drop(columns="target").to_csv(folder / "test.csv")
    page = Path(__file__).parent.parent.joinpath("docs/tracking.md").read_text().split("## An example")[1]
    commands, script = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:2]
    url = mlflow.get_tracking_uri()
    environment = os.environ | {"PATH": f"{program.parent}:{os.environ['PATH']}", "PODIUM_SERVER": url}
    subprocess.run(["sh", "-ec", commands], cwd=folder, env=environment, check=True)
    with contextlib.chdir(folder):
        exec(script, {})
    runs = mlflow.search_runs()
    expect(list(runs["tags.podium.kind"]), ["blend", "logged", "logged", "trained"])
    expect(runs["metrics.podium.score"].between(0.7, 1).all(), True)
    expect(pd.read_csv(folder / "submission.csv").shape, (100, 2))


CHECKS = [
    experiments, experiment_search, params_tags_history, log_batch, non_finite_metrics, param_change_refused,
    nested_runs, failed_run, search_runs, artifacts, delete_restore, logged_models, sklearn_autolog, lightgbm_autolog,
]  # fmt: skip


def passes(check: Callable[..., None], *arguments: object) -> bool:
    try:
        check(*arguments)
    except Exception:
        print("FAIL", check.__name__, traceback.format_exc(), flush=True)
        return False
    print("PASS", check.__name__, flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("podium", type=Path)
    program = parser.parse_args().podium.resolve()
    logging.getLogger("mlflow").setLevel(logging.CRITICAL)
    with tempfile.TemporaryDirectory() as folder, serve([program], Path(folder, "data")) as server:
        mlflow.set_tracking_uri(server.url)
        passed = [passes(one, MlflowClient(), mlflow.set_experiment(one.__name__).experiment_id) for one in CHECKS]
        passed.append(passes(documented_example, program, Path(folder)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
