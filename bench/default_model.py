"""Trains the default model on the authors who are not reserved, and scores it on those who are.

usage: default_model.py TRAITLENS DATA_FOLDER essays|reddit [OPTIONS OF train]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from sklearn.metrics import accuracy_score, roc_auc_score

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))

from corpus import is_reserved  # noqa: E402

TRAITS = ["cEXT", "cNEU", "cAGR", "cCON", "cOPN"]


def load(data: Path, name: str) -> tuple[pd.DataFrame, list[str], pd.DataFrame]:
    """The corpus, its label columns, and each author's true yes or no for every prediction."""
    if name == "essays":
        table = pd.read_csv(data / "essays" / "essays.csv", encoding="cp1252")
        table = table.rename(columns={"#AUTHID": "author", "TEXT": "text"})
        return table, TRAITS, table.set_index("author")[TRAITS] == "y"
    table = pd.read_parquet(data / "reddit-mbti" / "reddit_mbti.parquet")
    table = table.rename(columns={"redditor_id": "author", "post": "text"})
    by_author = table.groupby("author")["type"]
    types = by_author.first()[by_author.nunique() == 1].str.upper()
    truth = pd.DataFrame({f"type_{letter}": types.str.contains(letter) for letter in "ENFJ"})
    return table, ["type"], truth


def main() -> None:
    traitlens, data, name, *options = sys.argv[1:]
    table, labels, truth = load(Path(data), name)
    reserved = table["author"].map(is_reserved)
    with tempfile.TemporaryDirectory() as folder:
        known, unseen, model, output = (
            f"{folder}/{file}" for file in ["known.csv", "unseen.csv", "model", "predictions.csv"]
        )
        table.loc[~reserved, ["author", "text", *labels]].to_csv(known, index=False)
        table.loc[reserved, ["author", "text"]].to_csv(unseen, index=False)
        train = [
            traitlens,
            "train",
            known,
            "--label",
            ",".join(labels),
            "-o",
            model,
            *options,
        ]
        subprocess.run(train, check=True)
        subprocess.run([traitlens, "predict", model, unseen, "-o", output], check=True)
        found = pd.read_csv(output, index_col="author").dropna()
        megabytes = Path(model).stat().st_size / 1e6
    truth, found = truth.align(found, join="inner")
    scores = pd.DataFrame(
        {
            "auc": {label: roc_auc_score(truth[label], found[label]) for label in truth},
            "accuracy": {
                label: accuracy_score(truth[label], found[label] > 0.5) for label in truth
            },
        }
    )
    scores.loc["mean"] = scores.mean()
    print(f"{len(found)} reserved authors, model of {megabytes:.0f} MB\n{scores.round(3)}")


if __name__ == "__main__":
    main()
