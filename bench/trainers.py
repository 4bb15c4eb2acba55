"""The three peers and Podium, set up to do the same work.

All use learning rate 0.1, L2 3, every row and column, and one Newton step a leaf. Each peer grows its
own tree shape, and Podium is run once for each shape.
"""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from workloads import Floats

THREADS = len(os.sched_getaffinity(0))
Predict = Callable[[Floats], Any]


@dataclass
class Job:
    classes: int  # 0 for regression
    gpu: bool
    trees: int
    depth: int = 6
    borders: int = 254

    @property
    def leaves(self) -> int:
        return int(2**self.depth) - 1

    def objective(self, regression: str, binary: str, multiclass: str) -> dict[str, object]:
        if self.classes > 2:
            return {"objective": multiclass, "num_class": self.classes}
        return {"objective": binary if self.classes else regression}


# Each peer is imported when it is used, so that the others never count towards its memory.


def fit_catboost(x: Floats, y: Floats, job: Job) -> Predict:
    import catboost

    model = catboost.CatBoost(
        {
            "loss_function": job.objective("RMSE", "Logloss", "MultiClass")["objective"],
            "iterations": job.trees,
            "depth": job.depth,
            "border_count": job.borders,
            "learning_rate": 0.1,
            "l2_leaf_reg": 3,
            "boosting_type": "Plain",
            "bootstrap_type": "No",
            "random_strength": 0,
            "leaf_estimation_iterations": 1,
            "task_type": "GPU" if job.gpu else "CPU",
            "thread_count": THREADS,
            "metric_period": job.trees,
            "verbose": False,
            "allow_writing_files": False,
        }
    )
    model.fit(x, y)
    return lambda rows: model.predict(rows, "Probability" if job.classes else "RawFormulaVal")


def fit_xgboost(x: Floats, y: Floats, job: Job) -> Predict:
    import xgboost

    bins = job.borders + 1
    params = job.objective("reg:squarederror", "binary:logistic", "multi:softprob")
    params |= {"eta": 0.1, "reg_lambda": 3, "max_bin": bins, "max_depth": job.depth}
    params |= {"nthread": THREADS, "device": "cuda" if job.gpu else "cpu"}
    if job.gpu:  # XGBoost bins a device array on the device, its fastest way in
        import cupy

        x = cupy.asarray(x)
    model = xgboost.train(params, xgboost.QuantileDMatrix(x, y, max_bin=bins, nthread=THREADS), job.trees)
    return lambda rows: model.inplace_predict(cupy.asarray(rows)).get() if job.gpu else model.inplace_predict(rows)


def fit_lightgbm(x: Floats, y: Floats, job: Job, quantized: bool = False) -> Predict:
    import lightgbm

    params = job.objective("regression", "binary", "multiclass")
    params |= {"learning_rate": 0.1, "lambda_l2": 3, "max_bin": job.borders + 1, "num_leaves": job.leaves}
    params |= {"use_quantized_grad": quantized, "num_threads": THREADS, "verbose": -1}
    params |= {"device_type": "cuda" if job.gpu else "cpu"}
    predict: Predict = lightgbm.train(params, lightgbm.Dataset(x, y), job.trees).predict
    return predict


PEERS: dict[str, tuple[str, Callable[[Floats, Floats, Job], Predict]]] = {
    "catboost": ("symmetric", fit_catboost),
    "xgboost": ("depthwise", fit_xgboost),
    "lightgbm": ("leafwise", fit_lightgbm),
    "lightgbm-quantized": ("leafwise", lambda x, y, job: fit_lightgbm(x, y, job, quantized=True)),
}


def training_seconds(phases: dict[str, float]) -> float:
    return phases["total"] - phases["read"] - phases["start"]


def podium_command(podium: Path, folder: Path, shape: str, job: Job) -> list[str]:
    """Trains on the folder's train.parquet, and writes its file `model`."""
    per_class = {"multi_strategy": "one_output_per_tree"} if job.classes > 2 else {}
    shapes: dict[str, dict[str, object]] = {
        "symmetric": {"grow_policy": "SymmetricTree", "depth": job.depth, "min_data_in_leaf": 1},
        "depthwise": {"grow_policy": "Depthwise", "depth": job.depth, "min_data_in_leaf": 1, "min_child_weight": 1},
        "leafwise": {"grow_policy": "Lossguide", "depth": 0, "max_leaves": job.leaves, "min_data_in_leaf": 20},
    }
    settings = shapes[shape] | (per_class if shape != "symmetric" else {})
    settings |= {"iterations": job.trees, "border_count": job.borders, "learning_rate": 0.1, "l2_leaf_reg": 3}
    settings |= {"bootstrap_type": "No", "rsm": 1, "random_strength": 0, "leaf_estimation_iterations": 1}
    task = {0: "regression", 2: "binary"}.get(job.classes, "multiclass")
    command = [str(podium), "train", str(folder / "train.parquet"), "--target", "y", "--task", task, "--holdout", "0"]
    command += ["--device", "gpu" if job.gpu else "cpu", "--model", str(folder / "model"), "--json"]
    return command + [f"--set={name}={value}" for name, value in settings.items()]


def run_podium(podium: Path, folder: Path, shape: str, job: Job) -> tuple[dict[str, float], Any]:
    """Returns the seconds by phase, and the predictions for the folder's test.parquet."""
    seconds = json.loads(subprocess.check_output(podium_command(podium, folder, shape, job)))["seconds"]
    subprocess.run([podium, "predict", folder / "model", folder / "test.parquet", "--out", folder / "out"], check=True)
    return seconds, np.loadtxt(folder / "out", delimiter=",", skiprows=1)
