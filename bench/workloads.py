"""Seeded synthetic tables for timing, shaped like the usual boosting benchmarks.

    workloads.py NAME DIR [SEED]     writes DIR/train.parquet and DIR/test.parquet (target column: y)

Columns mix normal, heavy-tailed and few-valued features; the target needs deep interactions and
is noisy, so that no trainer runs out of splits. They time trainers; accuracy is judged on real data.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# name: (training rows, columns, classes; 0 for regression)
SHAPES = {
    "small": (20_000, 30, 2),
    "tall": (1_000_000, 28, 2),
    "wide": (100_000, 500, 2),
    "multi": (300_000, 54, 7),
    "regress": (500_000, 90, 0),
    "tall-xl": (10_000_000, 28, 2),
    "wide-xl": (400_000, 2000, 2),
    "mostly-zero": (200_000, 300, 2),
    "one-hot": (200_000, 400, 2),
}
ONE_HOT_LEVELS = 20


@dataclass
class Workload:
    classes: int
    x: Floats
    y: Floats
    x_test: Floats
    y_test: Floats

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for part, x, y in (("train", self.x, self.y), ("test", self.x_test, self.y_test)):
            with ThreadPoolExecutor() as pool:
                columns = list(pool.map(np.ascontiguousarray, x.T))
            table = pa.table({f"f{j}": column for j, column in enumerate(columns)} | {"y": y})
            pq.write_table(table, folder / f"{part}.parquet", compression=None, use_dictionary=False)


def column(name: str, seed: int, j: int, rows: int) -> Floats:
    if name == "one-hot":
        levels = np.random.default_rng([seed, j // ONE_HOT_LEVELS]).integers(ONE_HOT_LEVELS, size=rows)
        return np.asarray(levels == j % ONE_HOT_LEVELS, np.float32)
    rng = np.random.default_rng([seed, j])
    v = rng.standard_normal(rows, np.float32)
    v = np.exp(v) if j % 4 == 1 else np.clip(np.round(v * 1.5), -3, 3) if j % 7 == 6 else v
    return np.asarray(v * (rng.random(rows) < 0.05) if name == "mostly-zero" else v, np.float32)


def make(name: str, seed: int = 0, scale: float = 1) -> Workload:
    """Scale multiplies the rows."""
    rows, columns, classes = SHAPES[name]
    rows = round(rows * scale)
    total = rows + min(rows // 2, 200_000)
    x = np.empty((columns, total), np.float32)

    def fill(j: int) -> None:
        x[j] = column(name, seed, j, total)

    with ThreadPoolExecutor() as pool:
        list(pool.map(fill, range(columns)))

    rng = np.random.default_rng(seed)
    forms = (
        lambda a, b, c: np.tanh(a),
        lambda a, b, c: np.tanh(a) * (b > 0.5),
        lambda a, b, c: np.sin(a + np.tanh(b)),
        lambda a, b, c: (a > 0) * (b < 1) * np.tanh(c),
    )

    def signal() -> Floats:
        s = np.zeros(total, np.float32)
        for term in range(40):
            part = forms[term % 4](*(x[j] for j in rng.choice(min(columns, 200), 3, replace=False)))
            s += np.float32(rng.normal()) * part
        return np.asarray((s - s.mean()) / s.std())

    if classes == 0:
        y = np.asarray(signal() + rng.normal(0, 0.5, total), np.float32)
    elif classes == 2:
        y = np.asarray(2 * signal() + rng.logistic(size=total) > 0, np.float32)
    else:
        y = np.argmax([2 * signal() + rng.gumbel(size=total) for _ in range(classes)], axis=0).astype(np.float32)
    by_row = np.ascontiguousarray(x.T)
    return Workload(classes, by_row[:rows], y[:rows], by_row[rows:], y[rows:])


if __name__ == "__main__":
    make(sys.argv[1], int(sys.argv[3]) if len(sys.argv) > 3 else 0).write(Path(sys.argv[2]))
