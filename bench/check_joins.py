"""Takes real data sets apart into side tables, imports those with no flags, and compares what is joined with pandas.

    python bench/check_joins.py DATA_DIR [--podium bin/podium]

DATA_DIR has a folder for each set below, with train.csv.gz, test.csv.gz and task.json. Needs pandas and pyarrow.
Fails unless every joined cell of train and test agrees: text exactly, and numbers to nine digits.
"""

import argparse
import io
import json
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pandas_joins import aggregate
from program import add_podium_option, serve


@dataclass
class Layout:
    """Side tables by name, the columns that stay in train and test, and how pandas joins them."""

    sides: dict[str, pd.DataFrame]
    kept: list[str]
    join: Callable[[pd.DataFrame], pd.DataFrame]


def flights(rows: pd.DataFrame) -> Layout:
    """A lookup by two keys that lacks some, and a history in time order."""
    routes = rows[["origin", "dest", "distance"]].drop_duplicates(["origin", "dest"]).iloc[5:]
    legs = rows[["tailnum", "time_hour", "sched_arr_time", "carrier"]].sample(frac=0.5, random_state=1)
    return Layout(
        {"routes": routes, "legs": legs},
        ["origin", "dest", "tailnum"],
        lambda main: aggregate(main.merge(routes, "left", ["origin", "dest"]), legs, ["tailnum"], "time_hour", "legs"),
    )


def bike_sharing(rows: pd.DataFrame) -> Layout:
    """A history of which each row sees only the days before its own. Pandas builds it one day at a time."""
    weather = rows[["hr", "dteday", "temp", "hum", "weathersit"]].sample(frac=0.4, random_state=1)

    def join(main: pd.DataFrame) -> pd.DataFrame:
        days = main.groupby("dteday")
        parts = [aggregate(part, weather[weather.dteday < day], ["hr"], "dteday", "weather") for day, part in days]
        joined = pd.concat(parts).sort_index()
        return joined.assign(weather_since_last=(joined.dteday - joined.weather_dteday_max).dt.days)

    return Layout({"weather": weather}, ["hr", "dteday"], join)


def house_prices(rows: pd.DataFrame) -> Layout:
    """A shuffled table of features by id, and a history with many missing values, in the file's order."""
    details = rows.iloc[:, [0, *range(30, 70)]].sample(frac=1, random_state=1)
    lots = rows[["Neighborhood", "LotFrontage", "LotArea", "Alley", "MasVnrArea"]]
    return Layout(
        {"details": details, "lots": lots},
        ["Neighborhood"],
        lambda main: aggregate(main.merge(details, "left", "Id"), lots, ["Neighborhood"], "", "lots"),
    )


def spaceship_titanic(rows: pd.DataFrame) -> Layout:
    """A history with mostly one row a key, and missing keys on both sides."""
    bills = rows[["Cabin", "Spa", "FoodCourt", "HomePlanet"]]
    return Layout({"bills": bills}, ["Cabin", "Age"], lambda main: aggregate(main, bills, ["Cabin"], "", "bills"))


def differing(got: pd.Series, want: pd.Series) -> int:
    if pd.api.types.is_datetime64_any_dtype(got):
        got, want = got.dt.tz_localize(None), pd.to_datetime(want)
    if pd.api.types.is_numeric_dtype(got):
        return int((~np.isclose(got, want.astype(float), rtol=1e-9, atol=1e-12, equal_nan=True)).sum())
    return int(((got.astype(object) != want.astype(object)) & ~(got.isna() & want.isna())).sum())


def check(take_apart: Callable[[pd.DataFrame], Layout], data: Path, program: Path, url: str) -> None:
    name = take_apart.__name__
    task = json.loads((data / name / "task.json").read_text())
    parts = {}
    for part in ("train", "test"):
        # "None" is a category in these files.
        rows = pd.read_csv(data / name / f"{part}.csv.gz", keep_default_na=False, na_values=["", "NA"])
        parts[part] = rows.assign(**{day: pd.to_datetime(rows[day]) for day in ("time_hour", "dteday") if day in rows})
    layout = take_apart(pd.concat(parts.values(), ignore_index=True))
    kept = [task["id"], *layout.kept]
    mains = {"train": parts["train"][[*kept, task["target"]]], "test": parts["test"][kept]}
    with tempfile.TemporaryDirectory() as folder:
        for file, rows in (mains | layout.sides).items():
            rows.to_csv(f"{folder}/{file}.csv", index=False)
        command = [str(program), "import", folder, "--name", name, "--server", url, "--json"]
        competition = json.loads(subprocess.check_output(command))
    cells = 0
    for part, main in mains.items():
        with urllib.request.urlopen(f"{url}/api/v1/competitions/{competition['id']}/tables/{part}") as reply:
            got, want = pd.read_parquet(io.BytesIO(reply.read())), layout.join(main)
        if unshared := set(got) ^ set(want):
            sys.exit(f"{name}: only one side has {sorted(map(str, unshared))}; the files: {competition['files']}")
        for column in want.columns.drop(list(main.columns)):
            if count := differing(got[column], want[column]):
                sys.exit(f"{name}: {column} differs in {count} rows of {part}")
            cells += len(got)
    roles = ", ".join(file["role"] for file in competition["files"] if file["survey"].get("join"))
    print(f"{name}: {roles}: all {cells:,} cells agree", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    add_podium_option(parser)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as data, serve([arguments.podium], Path(data)) as server:
        for take_apart in (house_prices, spaceship_titanic, flights, bike_sharing):
            check(take_apart, arguments.data_dir, arguments.podium, server.url)


if __name__ == "__main__":
    main()
