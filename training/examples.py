"""Labelled sentences as training targets."""

import csv
import re
from pathlib import Path

import corpus
import numpy as np
import pandas as pd
import product

# The order of the built-in bank: a pole is a domain's high side, then its low side.
DOMAINS = "OCEAN"
POLES = 2 * len(DOMAINS)
FACETS = 6
LABEL = re.compile(r"([OCEAN])([1-6])([+-])([12])")
# Speech and stage action are judged by their own guide, so the model is told which it reads.
PREFIXES = {"writing": "", "speech": "said: ", "action": "does: "}
# Hashes below this one, an eighth of all, are not trained on.
FICTION_SET_ASIDE = "2"


def read_tsv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, dtype=str, keep_default_na=False)


def pole(domain: str, sign: str) -> int:
    return 2 * DOMAINS.index(domain) + (sign == "-")


def strengths(labels: pd.Series) -> np.ndarray:
    """For each sentence and pole: 0 for no cue, 1 for a weak one, 2 for a clear one."""
    table = np.zeros((len(labels), POLES), dtype=np.int64)
    for row, label in enumerate(labels):
        for domain, _, sign, strength in LABEL.findall(label):
            table[row, pole(domain, sign)] = int(strength)
    return table


def facets(labels: pd.Series) -> np.ndarray:
    """For each sentence and pole: the facet from 0, or -1."""
    table = np.full((len(labels), POLES), -1, dtype=np.int64)
    for row, label in enumerate(labels):
        for domain, facet, sign, _ in LABEL.findall(label):
            table[row, pole(domain, sign)] = int(facet) - 1
    return table


def bank_statements() -> pd.DataFrame:
    bank = pd.read_csv(product.ROOT / "banks/big-five.csv")
    facet = pd.factorize(bank["facet"])[0]
    label = [
        f"{DOMAINS[number // FACETS]}{number % FACETS + 1}{'+' if side == 'high' else '-'}2"
        for number, side in zip(facet, bank["direction"], strict=True)
    ]
    return pd.DataFrame({"text": bank["statement"], "label": label})


def load(data: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training sentences, and those that settings are chosen on, which have a `second` label."""
    shared = pd.read_csv(data / "cues/train.csv", keep_default_na=False)
    second = read_tsv(corpus.DATA / "second-pass.tsv").set_index("hash")["label"]
    shared["second"] = shared["text"].map(corpus.digest).map(second)
    fiction = corpus.fiction_pool(data).merge(read_tsv(corpus.DATA / "fiction.tsv"), on="hash")
    # Fiction has one pass only, which stands for both.
    set_aside = fiction[fiction["hash"] < FICTION_SET_ASIDE].assign(second=fiction["label"])
    development = pd.concat([shared[shared["second"].notna()], set_aside], ignore_index=True)
    written = [read_tsv(path) for path in sorted(corpus.DATA.glob("written/*.tsv"))]
    parts = [
        shared[shared["second"].isna()],
        corpus.pool(data).merge(read_tsv(corpus.DATA / "labels.tsv"), on="hash"),
        fiction,
        pd.concat([*written, bank_statements()]).assign(source="written"),
    ]
    training = pd.concat(parts, ignore_index=True).reindex(
        columns=["source", "stratum", "kind", "text", "label"]
    )
    training = training[~training["text"].isin(development["text"])].reset_index(drop=True)
    return with_input(training), with_input(development)


def with_input(sentences: pd.DataFrame) -> pd.DataFrame:
    """Adds the text that the encoder gets."""
    kind = sentences["kind"].fillna("writing")
    return sentences.assign(kind=kind, input=kind.map(PREFIXES) + product.plain(sentences["text"]))
