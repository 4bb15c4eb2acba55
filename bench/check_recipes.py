"""Checks recipe steps against pandas on Kaggle-style data sets, and fails if any cell differs.

    check_recipes.py DATA_DIR [--sets adult,flights]

DATA_DIR is as for accuracy.py. From each set it takes the two most varied numbers, two categories, and a time: a date
if there is one. Steps that read no target are compared on train. Statistics and lags of the target are compared on
test, since on train they come from inner folds. Numbers must agree to nine digits of the column's scale.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from program import add_podium_option
from real_sets import row

Lines = dict[str, "pd.Series[Any]"]


def digit(value: float, place: int) -> float:
    return np.nan if np.isnan(value) else int(abs(Decimal(repr(value))).scaleb(-place)) % 10


def free_lines(d: pd.DataFrame) -> Lines:
    by, pair = d.groupby("a", dropna=False), d.groupby(["a", "b"], dropna=False)
    timed = d.sort_values("t", kind="stable").groupby("a", dropna=False)
    lines = {
        "(x - z) * 2 / (abs(z) + 1) + x % 7": (d.x - d.z) * 2 / (d.z.abs() + 1) + d.x % 7,
        "log1p(abs(x)) + sqrt(abs(z)) ^ 1.5": np.log1p(d.x.abs()) + np.sqrt(d.z.abs()) ** 1.5,
        "clip(fill(x, 0), 1, 500)": d.x.fillna(0).clip(1, 500),
        "round(x / 7, 2)": (d.x / 7).round(2),
        "round(x, -1)": d.x.round(-1),
        "digit(x, 1) * 10 + digit(x, -1)": d.x.map(lambda x: digit(x, 1) * 10 + digit(x, -1)),
        "category(x)": d.x,
        "concat(a, b)": d.a.fillna("") + " | " + d.b.fillna(""),
        "count(a, b)": pair.x.transform("size"),
        "distinct(b, by=a)": by.b.transform("nunique"),
        "quantile(x, 0.9, by=a)": by.x.transform("quantile", 0.9),
        "lag(x, 2, by=a, time=t)": timed.x.shift(2),
        "lead(b, by=a, time=t)": timed.b.shift(-1),
        "rolling_mean(x, by=a, time=t, skip=0)": timed.x.transform(lambda x: x.expanding().mean()),
    }
    for name in ("mean", "std", "median", "min", "max", "sum"):
        lines[f"{name}(x, by=[a, b])"] = pair.x.transform(name)
    for name in ("mean", "min", "max", "sum"):
        lines[f"rolling_{name}(x, 7, by=a, time=t)"] = timed.x.transform(
            lambda x, name=name: x.shift().rolling(7, min_periods=1).agg(name)
        )
    # pandas' running sums leave a little spread among equal numbers, which a square root would magnify.
    lines["rolling_std(x, 7, by=a, time=t) ^ 2"] = timed.x.transform(
        lambda x: x.shift().rolling(7, min_periods=1).var()
    )
    return lines


def target_lines(train: pd.DataFrame, test: pd.DataFrame) -> Lines:
    by = train.fillna({"a": ""}).groupby("a").y
    smoothed = (by.sum() + 10 * train.y.mean()) / (by.size() + 10)
    key = test.a.fillna("")
    lines = {
        "mean(target, by=a)": key.map(smoothed).fillna(train.y.mean()),
        "std(target, by=a, smooth=0)": key.map(by.std()),
        "quantile(target, 0.25, by=a, smooth=0)": key.map(by.quantile(0.25)),
    }
    both = pd.concat([train, test], keys=["train", "test"])
    # A row of test with the group and the time of a unique row of train would be taken for that row.
    if train.duplicated(["a", "t"]).any() or not both.duplicated(["a", "t"]).any():
        timed = both.sort_values("t", kind="stable").groupby("a", dropna=False).y
        lines["lag(target, by=a, time=t)"] = timed.shift()["test"]
        lines["rolling_mean(target, 5, by=a, time=t, skip=2)"] = timed.transform(
            lambda y: y.shift(2).rolling(5, min_periods=1).mean()
        )["test"]
    return lines


def load(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns train and test with the columns a, b, x, z, t and, in train, y."""
    task = json.loads((folder / "task.json").read_text())
    train, test = (pd.read_csv(folder / f"{name}.csv.gz", na_values="?") for name in ("train", "test"))
    features = [name for name in test if name not in [task["id"], *task["text"]]]
    varied = sorted(features, key=lambda name: -train[name].nunique())
    numbers = [name for name in varied if train[name].dtype.kind in "if"] or [task["id"]]
    dates = [name for name in varied if name not in numbers + task["categorical"]]
    keys = [name for name in varied if name in task["categorical"]] or varied[-3:]

    def renamed(d: pd.DataFrame, delay: float) -> pd.DataFrame:
        a, b = (d[name].map(lambda cell: f"v{cell}".strip(), na_action="ignore") for name in (keys * 2)[:2])
        x, z = (d[name].astype(float) for name in (numbers * 2)[:2])
        return pd.DataFrame({"a": a, "b": b, "x": x, "z": z, "t": d[dates[0]] if dates else d.index + delay})

    target = train[task["target"]]
    y = target if task["task"] == "regression" else (target == target.max()).astype(int)
    return renamed(train, 0).assign(y=y), renamed(test, 0.5)


def differing(podium: Path, scratch: Path, lines: Lines, *flags: str) -> list[str]:
    (scratch / "recipe").write_text("".join(f"c{i} = {text}\n" for i, text in enumerate(lines)))
    command = [str(podium), "recipe", str(scratch / "recipe"), str(scratch / "train.csv"), "--target=y", *flags]
    made = pd.read_csv(io.BytesIO(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))
    wrong = []
    for (text, unsorted), name in zip(lines.items(), made, strict=True):
        want, got = unsorted.sort_index(), made[name]
        if want.dtype.kind in "if":
            same = np.isclose(got, want, rtol=0, atol=1e-9 * np.nan_to_num(want.abs().max()), equal_nan=True).all()
        else:
            same = (got.fillna("").to_numpy() == want.fillna("").to_numpy()).all()
        if not same:
            wrong.append(text)
    return wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--sets", help="names with commas between (default all)")
    add_podium_option(parser)
    args = parser.parse_args()
    names = args.sets.split(",") if args.sets else sorted(p.parent.name for p in args.data_dir.glob("*/task.json"))
    row("set", "rows", "lines", "differing")
    row(*["---"] * 4)
    failed = False
    for name in names:
        train, test = load(args.data_dir / name)
        free, learned = free_lines(train), target_lines(train, test)
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            train.to_csv(scratch / "train.csv", index=False)
            test.to_csv(scratch / "test.csv", index=False)
            wrong = differing(args.podium, scratch, free)
            wrong += differing(args.podium, scratch, learned, f"--on={scratch / 'test.csv'}")
        row(name, len(train), len(free) + len(learned), "; ".join(wrong) or "none")
        failed = failed or bool(wrong)
    sys.exit(failed)


if __name__ == "__main__":
    main()
