"""Times neighbours, k-means, item sets and the spring map beside their references, and compares the results.

    go build -o bin/algorithms ./bench/algorithms          # with -tags cuda for the part named gpu
    python bench/algorithms.py DATA_DIR [neighbours] [k-means] [item-sets] [map] [gpu]

It needs scikit-learn, pandas and mlxtend, or for gpu CuPy. DATA_DIR has a folder for each real data set.
"""

import argparse
import json
import math
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes
from scipy.sparse import csr_matrix
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.manifold import smacof
from sklearn.neighbors import NearestNeighbors

from algorithm_inputs import Points, blobs, conditions, dense_points, documents, shopping, sparse_points, table
from real_sets import row

NEIGHBOURS = 10
SEEDS = 4
QUICK_REPEATS = 10


@dataclass
class Podium:
    program: Path
    folder: Path

    def run(self, algorithm: str, rows: Points, others: Points | None = None, **job: Any) -> list[float]:
        """Returns the seconds of each repeat. For k-means, a repeat's number is its seed."""
        rows.save(self.folder / "rows")
        (others or rows[:0]).save(self.folder / "others")
        shape = {"dims": rows.dense.shape[1], "columns": rows.sparse.shape[1]}
        job = {"algorithm": algorithm, "device": "cpu", "repeats": SEEDS, **shape, **job}
        (self.folder / "job.json").write_text(json.dumps(job))
        return [float(line) for line in subprocess.check_output([self.program, self.folder]).split()]

    def best(self, *args: Any, **job: Any) -> float:
        seconds = self.run(*args, repeats=1, **job)[0]
        return min(self.run(*args, repeats=repeats(seconds), **job)) if repeats(seconds) > 1 else seconds

    def result(self, name: str, dtype: str, seed: int = 0) -> Any:
        return np.fromfile(self.folder / f"{name}{seed}", dtype)

    def places(self) -> Any:
        return np.column_stack([self.result("x", "<f8"), self.result("y", "<f8")])


def timed(work: Callable[..., Any], *args: Any, **options: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*args, **options)
    return time.perf_counter() - start, result


def repeats(seconds: float) -> int:
    """Each side's time is the least of as many runs as fit in a second, from one to ten."""
    return max(1, min(QUICK_REPEATS, int(1 / seconds)))


def best(work: Callable[..., Any], *args: Any, **options: Any) -> tuple[float, Any]:
    seconds, result = timed(work, *args, **options)
    return min([seconds] + [timed(work, *args, **options)[0] for _ in range(repeats(seconds) - 1)]), result


def heading(peer: str, *more: str) -> None:
    print()
    row("input", "Podium", peer, "ratio", *more)
    row(*["---"] * (4 + len(more)))


def report(name: str, ours: float, theirs: float, *more: str) -> None:
    row(name, f"{ours:.3g}", f"{theirs:.3g}", f"{theirs / ours:.1f}", *more)


def neighbours(podium: Podium, data: Path) -> None:
    def search(rows: Any, queries: Any, **options: str) -> Any:
        return NearestNeighbors(n_neighbors=NEIGHBOURS, n_jobs=-1, **options).fit(rows).kneighbors(queries)[0]

    heading("scikit-learn", "largest difference")
    sizes = [(2500, 8), (2500, 50), (600_000, 3), (55_000, 12), (205_000, 64), (22_000, 784)]
    real = [table(data / "letter"), table(data / "adult"), documents(data / "fine_foods")]
    for points, held in zip(
        [blobs(*size) for size in sizes] + real, [500, 500, 100_000, 5000, 5000, 2000, 4000, 4000, 1000], strict=True
    ):
        rows, queries, text = points[held:], points[:held], not points.dense.size
        ours = podium.best("neighbours", rows, queries, k=NEIGHBOURS)
        options = [{"metric": "cosine"}] if text else [{}]
        if 8 <= points.dense.shape[1] <= 15:  # where its default, a tree, may be the slower
            options.append({"algorithm": "brute"})
        runs = [best(search, rows.matrix(), queries.matrix(), **option) for option in options]
        squared = 2 * runs[0][1] if text else runs[0][1] ** 2
        difference = np.abs(podium.result("squared", "<f4") - squared.ravel()).max() / squared.max()
        report(f"{rows}, {held:,} queries", ours, min(seconds for seconds, _ in runs), f"{difference:.0e}")


def k_means(podium: Podium, data: Path) -> None:
    heading("scikit-learn", "inertia, ratio", "same labels from one start")
    inputs = [(blobs(1000, 10), 5), (blobs(500_000, 2), 8), (blobs(100_000, 64), 50), (blobs(10_000, 784), 10)]
    inputs += [(table(data / "letter"), 26), (table(data / "adult"), 8), (documents(data / "fine_foods"), 20)]
    for points, k in inputs:
        matrix = points.matrix()
        start, dims = (
            KMeans(k, init="random", n_init=1, max_iter=1, random_state=0).fit(matrix).cluster_centers_,
            points.dense.shape[1],
        )
        labels = KMeans(k, init=start).fit(matrix.astype(float)).labels_
        podium.run("refine", points, Points("", start[:, :dims], csr_matrix(start[:, dims:])), repeats=1)
        same = np.mean(podium.result("labels", "<i4") == labels)
        ours = sum(podium.run("k-means", points, k=k))
        runs = [timed(KMeans(k, random_state=seed).fit, matrix) for seed in range(SEEDS)]
        inertia = sum(podium.result("inertia", "<f8", seed)[0] for seed in range(SEEDS))
        ratio = inertia / sum(model.inertia_ for _, model in runs)
        report(f"{points}, k = {k}", ours / SEEDS, sum(s for s, _ in runs) / SEEDS, f"{ratio:.3f}", f"{same:.2%}")


def item_sets(podium: Podium, data: Path) -> None:
    from mlxtend.frequent_patterns import apriori, fpgrowth

    heading("mlxtend", "sets", "same sets and counts")
    words = sparse_points("fine_foods", documents(data / "fine_foods").sparse > 0)
    adult = conditions(data / "adult")
    for baskets, support in [(adult[:500], 0.2), (adult, 0.05), (words, 0.15), (shopping(30_000, 1000), 0.002)]:
        ours = podium.best("item sets", baskets, minCount=math.ceil(support * len(baskets)))
        flat, found = podium.result("sets", "<i4").tolist(), {}
        at = 0
        while at < len(flat):
            found[frozenset(flat[at + 2 : at + 2 + flat[at + 1]])] = flat[at]
            at += 2 + flat[at + 1]
        frame = pd.DataFrame(baskets.sparse.astype(bool).toarray())
        runs = [best(fpgrowth, frame, support)]
        if baskets.name == "adult":  # on many items, its Apriori takes minutes
            runs.append(best(apriori, frame, support, low_memory=True))
        theirs = {items: round(share * len(baskets)) for share, items in runs[-1][1].itertuples(index=False)}
        report(f"{baskets}, support {support}", ours, min(s for s, _ in runs), f"{len(found):,}", str(found == theirs))


def stress(places: Any, distances: Any) -> float:
    return math.sqrt(np.sum((pdist(places) - distances) ** 2) / np.sum(distances**2))


def spring_map(podium: Podium, data: Path) -> None:
    heading("scikit-learn", "stress", "its stress")
    real = [table(data / "adult")[:500], documents(data / "fine_foods")[:500], table(data / "letter")[:1500]]
    for points in [blobs(30, 10), blobs(300, 3), blobs(1000, 50), *real]:
        distances = pdist(np.hstack([points.dense, points.sparse.toarray()]))
        ours = podium.best("matrix map", dense_points("", squareform(distances)))
        theirs, (places, _) = best(smacof, squareform(distances), n_init=1, random_state=0)
        report(str(points), ours, theirs, *(f"{stress(p, distances):.4f}" for p in (podium.places(), places)))

    plane = blobs(2000, 2).dense
    podium.run("matrix map", dense_points("", squareform(pdist(plane))), repeats=1)
    plane, places = plane - plane.mean(0, float), podium.places()
    error = np.abs(places @ orthogonal_procrustes(places, plane)[0] - plane).max() / np.ptp(plane)
    print(f"\n2,000 points on a plane come back to within {error:.0e} of their extent.")


def gpu(podium: Podium, _: Path) -> None:
    import cupy

    def search(rows: Any, queries: Any, batch: int) -> Any:
        rows, found = cupy.asarray(rows), []
        halves = (rows * rows).sum(1) / 2
        for some in cupy.split(cupy.asarray(queries), len(queries) // batch):
            scores = some @ rows.T
            found.append(cupy.argpartition(cupy.subtract(halves, scores, scores), NEIGHBOURS)[:, :NEIGHBOURS].copy())
        return cupy.concatenate(found).get()

    heading("CuPy", "same neighbours")
    points = blobs(1_010_000, 64)
    rows, queries = points[10_000:], points[:10_000]
    ours = min(podium.run("neighbours", rows, queries, k=NEIGHBOURS, device="gpu"))
    search(rows.dense, queries.dense[:250], 250)
    runs = [best(search, rows.dense, queries.dense, batch) for batch in (250, 1000)]
    same = np.sort(podium.result("rows", "<i4").reshape(-1, NEIGHBOURS)) == np.sort(runs[0][1])
    report(f"{rows}, 10,000 queries", ours, min(s for s, _ in runs), f"{same.all(1).mean():.2%}")

    def beside_cpu(name: str, output: str, *args: Any, **job: Any) -> None:
        on_gpu, found = podium.run(*args, device="gpu", repeats=2, **job), podium.result(output, "B")
        on_cpu = podium.run(*args, repeats=1, **job)
        report(name, min(on_gpu), on_cpu[0], str(np.array_equal(found, podium.result(output, "B"))))

    heading("its CPU path", "same bits")
    some, baskets = rows[:10_000], shopping(1_000_000, 1000)
    beside_cpu(f"neighbours: {rows}, 10,000 queries", "squared", "neighbours", rows, queries, k=NEIGHBOURS)
    beside_cpu(f"map: {some}", "x", "point map", some)
    beside_cpu("map: their matrix", "x", "matrix map", dense_points("", squareform(pdist(some.dense))))
    beside_cpu(f"k-means: {rows}, k = 100", "inertia", "k-means", rows, k=100)
    beside_cpu(f"item sets: {baskets}, support 0.002", "sets", "item sets", baskets, minCount=2000)


PARTS = {"neighbours": neighbours, "k-means": k_means, "item-sets": item_sets, "map": spring_map, "gpu": gpu}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("parts", nargs="*", choices=PARTS)
    parser.add_argument("--program", type=Path, default=Path(__file__).resolve().parents[1] / "bin" / "algorithms")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in args.parts or list(PARTS)[:-1]:
            PARTS[part](Podium(args.program, Path(folder)), args.data_dir)


if __name__ == "__main__":
    main()
