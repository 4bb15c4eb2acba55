"""Checks that the real LightGBM gives Podium's predictions and SHAP values from exported models.

    python bench/check_export.py

Prints the largest differences for each kind of model, and fails if one is above 1e-9.
"""

import io
import subprocess
import tempfile
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd

TOLERANCE = 1e-9
NO_HOLDOUT = "--holdout=0"

# The target, how it is validated, and the parameters.
CASES = [
    *(
        (target, NO_HOLDOUT, f"grow_policy={policy}")
        for target in ("value", "label", "kind")
        for policy in ("SymmetricTree", "Depthwise", "Lossguide")
    ),
    *((target, "--folds=3", "seed_count=2") for target in ("value", "label", "kind")),
    *(("value", NO_HOLDOUT, f"loss_function={loss}") for loss in ("MAE", "Quantile:alpha=0.9", "Huber")),
    *(("count", NO_HOLDOUT, f"loss_function={loss}") for loss in ("Poisson", "Tweedie")),
    ("kind", "--holdout=0.2", "multi_strategy=one_output_per_tree"),
    ("label", NO_HOLDOUT, "nan_mode=Min"),
    ("label", NO_HOLDOUT, "nan_mode=Max"),
    ("label", NO_HOLDOUT, "boosting_type=DART"),
    ("value", NO_HOLDOUT, "border_count=1"),
    ("value", NO_HOLDOUT, "border_count=4096 depth=10"),
    ("value", NO_HOLDOUT, "num_leaves=500"),
    ("value", NO_HOLDOUT, "min_split_gain=1e30"),
]


def make_features(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    def holed(share: float, *odd: float) -> object:
        return np.where(rng.random(rows) < share, rng.choice(odd, rows), rng.normal(size=rows))

    return pd.DataFrame(
        {
            "constant": 1.0,
            "plain": rng.normal(size=rows),
            "single": rng.normal(size=rows).astype(np.float32),
            "missing low": holed(0.2, np.nan),
            "missing high": holed(0.2, np.nan),
            "infinite": holed(0.4, np.nan, np.inf, -np.inf),
            "signs": rng.integers(-1, 2, rows).astype(float),
            "clock": 1_700_000_000.0 + 30 * rng.integers(0, 4, rows),
        }
    )


def make_targets(rng: np.random.Generator, x: pd.DataFrame) -> dict[str, object]:
    signal = (
        x["plain"] * x["signs"]
        + x["single"]
        + x["missing low"].fillna(-2)
        + x["missing high"].fillna(2)
        + x["infinite"].replace({np.inf: -2, -np.inf: 2}).fillna(5)
        + x["clock"] % 60 / 30
        + rng.normal(size=len(x))
    )
    return {
        "value": signal,
        "count": rng.poisson(np.exp(signal / 4)),
        "label": np.where(signal > 1, "yes", "no"),
        "kind": np.array(list("abcde"))[np.digitize(signal, [-1, 0, 2, 4])],
    }


def podium(folder: Path, *args: str) -> str:
    return subprocess.check_output([folder / "podium", *args], cwd=folder, text=True)


def differences(folder: Path, test: pd.DataFrame) -> list[float]:
    """Returns the largest difference in predictions, and that in SHAP values."""
    booster = lightgbm.Booster(model_str=podium(folder, "export", "fitted"))
    largest = []
    for flags in ([], ["--shap"]):
        ours = pd.read_csv(io.StringIO(podium(folder, "predict", "fitted", "test.parquet", *flags))).to_numpy()
        theirs = np.asarray(booster.predict(test, pred_contrib=bool(flags)))
        largest.append(float(np.abs(theirs.reshape(ours.shape) - ours).max()))
    return largest


def main() -> None:
    rng = np.random.default_rng(0)
    train, test = make_features(rng, 5000), make_features(rng, 200)
    # Training never saw these in this column.
    test.loc[:2, "plain"] = [np.nan, np.inf, -np.inf]
    targets = make_targets(rng, train)
    worst = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.check_call(["go", "build", "-o", name, "./cmd/podium"], cwd=Path(__file__).parent.parent)
        test.to_parquet(folder / "test.parquet")
        print("predictions  SHAP     model")
        for target, validation, settings in CASES:
            train.assign(y=targets[target]).to_parquet(folder / "train.parquet")
            task = {"label": "binary", "kind": "multiclass"}.get(target, "regression")
            flags = [f"--task={task}", validation, f"--set=iterations=30 learning_rate=0.3 {settings}"]
            podium(folder, "train", "train.parquet", "--target=y", "--device=cpu", "--model=fitted", "--json", *flags)
            predictions, shap = differences(folder, test)
            print(f"{predictions:<12.1e} {shap:<8.1e} {task} {validation} {settings}", flush=True)
            worst += [predictions, shap]
    if not all(difference <= TOLERANCE for difference in worst):
        raise SystemExit("LightGBM disagrees")


if __name__ == "__main__":
    main()
