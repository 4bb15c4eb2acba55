"""The inputs of algorithms.py: seeded clouds and baskets, and real data sets as points."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import OneHotEncoder, StandardScaler


@dataclass
class Points:
    name: str
    dense: Any
    sparse: Any

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, rows: Any) -> "Points":
        return Points(self.name, self.dense[rows], self.sparse[rows])

    def __str__(self) -> str:
        return f"{self.name}, {len(self):,} × {self.dense.shape[1] + self.sparse.shape[1]:,}"

    def matrix(self) -> Any:
        """One matrix for a peer: sparse for text, and otherwise dense, which it is quicker on."""
        return np.hstack([self.dense, self.sparse.toarray()]) if self.dense.size else self.sparse

    def save(self, stem: Path) -> None:
        self.sparse.sort_indices()
        self.dense.astype("<f4").tofile(f"{stem}.dense")
        self.sparse.indptr.astype("<i4").tofile(f"{stem}.starts")
        self.sparse.indices.astype("<i4").tofile(f"{stem}.indices")
        self.sparse.data.astype("<f4").tofile(f"{stem}.values")


def dense_points(name: str, values: Any) -> Points:
    return Points(name, values.astype(np.float32), sparse.csr_matrix((len(values), 0), dtype=np.float32))


def sparse_points(name: str, values: Any) -> Points:
    return Points(name, np.zeros((values.shape[0], 0), np.float32), sparse.csr_matrix(values, dtype=np.float32))


def blobs(rows: int, dims: int) -> Points:
    """Twenty overlapping Gaussian clouds."""
    random = np.random.default_rng(0)
    centres = random.standard_normal((20, dims), np.float32)
    return dense_points("blobs", centres[random.integers(20, size=rows)] + random.standard_normal((rows, dims), "f"))


def shopping(baskets: int, items: int) -> Points:
    """Each basket has three of 2,000 recipes, of four items each. Some recipes are far more popular than others."""
    random = np.random.default_rng(0)
    recipes = random.integers(items, size=(2000, 4))
    bought = recipes[(2000 * random.random((baskets, 3)) ** 2).astype(int)].ravel()
    counts = sparse.csr_matrix((np.ones(len(bought)), (np.arange(len(bought)) // 12, bought)), (baskets, items))
    return sparse_points("shopping", counts > 0)


def read(folder: Path) -> tuple[Any, dict[str, Any]]:
    task = json.loads((folder / "task.json").read_text())
    return pd.read_csv(folder / "train.csv.gz").drop(columns=[task["id"], task["target"]]), task


def table(folder: Path) -> Points:
    """Numbers are standardised, and categories one-hot."""
    frame, task = read(folder)
    numbers = frame.drop(columns=task["categorical"]).select_dtypes("number")
    points = dense_points(folder.name, StandardScaler().fit_transform(numbers.fillna(numbers.median())))
    if task["categorical"]:
        points.sparse = OneHotEncoder(dtype=np.float32).fit_transform(frame[task["categorical"]].astype(str))
    return points


def documents(folder: Path) -> Points:
    frame, task = read(folder)
    return sparse_points(folder.name, TfidfVectorizer().fit_transform(frame[task["text"][-1]]))


def conditions(folder: Path) -> Points:
    """A basket for each row, with its categories and the quartiles of its numbers."""
    frame, task = read(folder)
    for column in frame.drop(columns=task["categorical"]).select_dtypes("number"):
        frame[column] = pd.qcut(frame[column], 4, duplicates="drop")
    return sparse_points(folder.name, OneHotEncoder().fit_transform(frame.astype(str)))
