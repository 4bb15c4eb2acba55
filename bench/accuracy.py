"""Scores Podium's defaults on Kaggle-style data sets, against the best of CatBoost, LightGBM and XGBoost.

    peer_quality.py DATA_DIR > peers.tsv
    accuracy.py DATA_DIR peers.tsv [--seeds 3] [--ablate]

Each folder of DATA_DIR holds train, test and solution as .csv.gz, and a task.json that names the id, target,
task, metric, and categorical and text columns. Like the peers, Podium fits one model on 80% of train and stops
early on the rest. Prints Markdown: each loss on test over the best peer's, as a geometric mean over the seeds.
"""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

from real_sets import best_loss, new_parser, read_peers, row, task_flags

ABLATIONS = {
    "combinations": "max_ctr_complexity=1",
    "linear scores": "linear_features=false",
    "naive Bayes": "text_naive_bayes=false",
    "bag of words": "text_max_tokens=0",
    "bigrams": "text_bigrams=false",
    "calendar features": "calendar_features=false",
    "frequencies": "ctr_frequency=false",
    "a second prior": "ctr_priors=1",
    "row sampling": "bootstrap_type=No",
    "noise in the split search": "random_strength=0",
}


@dataclass
class Outcome:
    loss: float
    seconds: float
    trees: float


def run(podium: Path, folder: Path, settings: list[str], seed: int) -> Outcome:
    task = json.loads((folder / "task.json").read_text())
    flags = task_flags(task)
    flags += [f"--set={setting}" for setting in [f"random_seed={seed}", *settings] if not setting.startswith("--")]
    flags += [setting for setting in settings if setting.startswith("--")]

    def call(*arguments: object) -> str:
        return subprocess.check_output([podium, *map(str, arguments)], text=True)

    with tempfile.TemporaryDirectory() as scratch:
        model, out = Path(scratch, "model"), Path(scratch, "out.csv")
        fit = json.loads(call("train", folder / "train.csv.gz", *flags, "--model", model, "--json"))
        call("predict", model, folder / "test.csv.gz", "--out", out)
        loss = float(call("score", folder / "solution.csv.gz", out, "--metric", task["metric"]))
    return Outcome(loss, fit["seconds"]["total"] - fit["seconds"]["read"] - fit["seconds"]["start"], fit["trees"])


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--ablate", action="store_true", help="also leave out each ingredient in turn")
    args = parser.parse_args()
    peers = read_peers(args.peers)

    def measure(name: str, *settings: str) -> Outcome:
        flags = [f"--device={args.device}", *settings]
        runs = [run(args.podium, args.data_dir / name, flags, seed) for seed in range(args.seeds)]
        return Outcome(
            geometric_mean(r.loss for r in runs), fmean(r.seconds for r in runs), fmean(r.trees for r in runs)
        )

    row("set", "rows", "best peer", "CatBoost", "Podium", "over the best", "trees", "seconds", "CatBoost's")
    row(*["---"] * 9)
    ours, ratios = {}, []
    for name, peer in peers.items():
        best = best_loss(peer)
        o = ours[name] = measure(name)
        ratios.append(o.loss / best)
        losses = f"{best:.5g}", peer["catboost"].rstrip("*"), f"{o.loss:.5g}", f"{ratios[-1]:.3f}"
        row(name, peer["rows"], *losses, round(o.trees), f"{o.seconds:.2f}", peer["catboost_seconds"])
    seconds = sum(o.seconds for o in ours.values()), sum(float(p["catboost_seconds"]) for p in peers.values())
    row("all", "", "", "", "", f"{geometric_mean(ratios):.3f}", "", *(f"{s:.1f}" for s in seconds))

    if args.ablate:
        print("\n| without | setting | mean loss | worst set |\n| --- | --- | --- | --- |")
        for ingredient, setting in ABLATIONS.items():
            changes = {name: measure(name, setting).loss / o.loss for name, o in ours.items()}
            worst = max(changes, key=changes.__getitem__)
            mean = geometric_mean(changes.values())
            row(ingredient, f"`{setting}`", f"{mean - 1:+.1%}", f"{worst} {changes[worst] - 1:+.1%}")


if __name__ == "__main__":
    main()
