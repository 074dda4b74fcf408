"""How well `assess` agrees with the traits that people gave to characters.

It reads the reserved half of each set, from which no sentence was trained on.

usage: characters.py DATA_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import traitlens
from paper_corpora import friends
from sklearn.metrics import roc_auc_score

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))

from corpus import is_reserved_part  # noqa: E402

DOMAINS = {
    "cOPN": "openness",
    "cCON": "conscientiousness",
    "cEXT": "extraversion",
    "cAGR": "agreeableness",
    "cNEU": "neuroticism",
}
RESAMPLES = 300


def report(name: str, table: pd.DataFrame) -> None:
    """Each row is a character of its own. A missing score counts as 0, the typical one."""
    lines = {"script": name, "scene": 1, "character": range(len(table)), "kind": "dialogue"}
    profiles = traitlens.assess(pd.DataFrame({**lines, "text": table["text"]}), quiet=True).profiles
    domains = list(DOMAINS.values())
    scores, labels = profiles[domains].fillna(0).to_numpy(), table[domains].to_numpy()
    aucs = roc_auc_score(labels, scores, average=None)
    draws = np.random.default_rng(0).integers(len(table), size=(RESAMPLES, len(table)))
    low, high = np.quantile(
        [roc_auc_score(labels[own], scores[own]) for own in draws], [0.025, 0.975]
    )
    given = profiles[domains].notna().to_numpy().mean()
    print(f"{name}: {len(table)} rows, {given:.0%} of scores given")
    print(
        pd.Series(aucs, domains).round(2).to_dict(),
        f"mean {aucs.mean():.3f} ({low:.2f}-{high:.2f})",
    )


def main() -> None:
    data = Path(sys.argv[1])
    plays = pd.read_excel(data / "characters/backstage.xlsx").rename(columns=str.lower)
    scenes = friends(data).rename(columns=DOMAINS)
    report("plays", plays[plays.index.astype(str).map(is_reserved_part)])
    report("Friends", scenes[scenes["scene_id"].map(is_reserved_part)])


if __name__ == "__main__":
    main()
