"""Trains the learned detector and writes crates/assess/model."""

import argparse
import json
from pathlib import Path
from typing import Any

import authors
import calibration
import corpus
import export
import gate
import network
import numpy as np
import pandas as pd
import phrases
import product
import scores
import stories
import torch
from scipy import sparse

import examples

BASE = "sentence-transformers/all-MiniLM-L6-v2"
MODEL = product.ROOT / "crates/assess/model"
STORY_WORDS = product.ROOT / "crates/persona/data/story-words.tsv"
TUNING = MODEL / "tuning.safetensors"
# Each round's epochs, learning rate, and share in the final average of the weights.
ROUNDS = [(2, 3e-4, 0.2), (1, 3e-4, 0.2), (1, 2.5e-4, 0.6)]
# The shares of unlabelled sentences on which the gate learns to foresee the network.
GATE_SAMPLE = {"about_writer": 0.6, "impersonal": 0.2}
NOUN_SAMPLE = 0.2
# Nobody else writes a sentence as long as this by chance.
TELLING_WORDS = 12


def train_network(training: pd.DataFrame) -> None:
    """Written sentences, which teach grammar, count twice, as do fiction and cues/train.csv."""
    torch.manual_seed(0)
    twice = training.query("source == 'written' or kind != 'writing' or stratum.notna()")
    mixed = pd.concat([training, twice], ignore_index=True)
    tuned = network.Network(BASE)
    average = {name: torch.zeros_like(weight) for name, weight in tuned.state_dict().items()}
    for epochs, rate, share in ROUNDS:
        network.fine_tune(tuned, mixed, epochs, rate)
        for name, weight in tuned.state_dict().items():
            average[name] += share * weight
    tuned.load_state_dict(average)
    export.save(tuned, BASE, TUNING)


def strengths_of(sentences: pd.Series) -> np.ndarray:
    """From the last head, and from the early one."""
    logits = product.logits(TUNING, sentences)
    return np.stack(
        [calibration.strengths(part) for part in (logits, logits[:, -2 * examples.POLES :])]
    )


def fit_gate(
    sentences: pd.DataFrame,
    matrix: sparse.csr_matrix,
    vocabulary: np.ndarray,
    labelled: pd.DataFrame,
    cues: dict[str, float],
) -> tuple[np.ndarray, np.ndarray, dict[str, Any]]:
    """Writes the gate. Returns each sentence's leans and rooms behind it, and its settings."""
    about_writer = sentences["about_writer"].to_numpy()
    last, early = np.zeros((2, len(sentences), examples.POLES), dtype=np.float32)
    shares = np.where(about_writer, GATE_SAMPLE["about_writer"], GATE_SAMPLE["impersonal"])
    sampled = np.random.default_rng(0).random(len(sentences)) < shares
    last[sampled], early[sampled] = strengths_of(sentences["text"][sampled])
    confidences = calibration.confidences(last.max(axis=1), cues)
    rows = gate.examples(
        about_writer[sampled],
        confidences[sampled],
        examples.strengths(labelled["label"]).max(axis=1),
    )
    inputs = sparse.vstack([matrix[sampled], phrases.matrix(labelled["input"], vocabulary)[0]])
    promises = gate.fit(inputs.tocsr(), rows)
    bars = gate.bars(matrix @ promises, about_writer)
    admitted = gate.admits(matrix @ promises, about_writer, bars)

    settled = sampled & ~admitted
    phrase_leans, kinds = gate.fit_leans(
        matrix[settled], about_writer[settled], scores.leans_and_rooms(last[settled])[0]
    )
    phrases.save(MODEL / "gate.tsv", vocabulary, np.column_stack([promises, phrase_leans]))
    early_bar = gate.early_bar(early[admitted & (confidences >= cues["threshold"])])

    unread = admitted & ~sampled
    last[unread], early[unread] = strengths_of(sentences["text"][unread])
    goes_on = early.max(axis=1, keepdims=True) >= early_bar
    print(f"{admitted.mean():.0%} are encoded, {goes_on[admitted].mean():.0%} of those in full")
    leans, rooms = scores.leans_and_rooms(np.where(goes_on, last, early) * admitted[:, None])
    usual = np.where(about_writer[:, None], kinds["about_writer"], kinds["impersonal"])
    leans[~admitted] = (usual + gate.LEAN_UNIT * (matrix @ phrase_leans))[~admitted]
    settings = {kind: {"bar": bars[kind], "leans": kinds[kind]} for kind in bars}
    return leans, rooms, {**settings, "lean_unit": gate.LEAN_UNIT, "early": early_bar}


def save_seen(sentences: pd.DataFrame) -> None:
    """By one sentence each, `validate` knows the authors whose labels the scores were fitted on."""
    own = sentences.drop_duplicates("key", keep=False)
    long = own[own["text"].str.count(" ") >= TELLING_WORDS]
    keys = sorted(long.groupby("document")["key"].min())
    (MODEL / "seen.txt").write_text("".join(f"{key:x}\n" for key in keys))


def screenplay_strengths(data: Path) -> np.ndarray:
    """Of every sentence in the excerpts, which set the centre of characters' scores."""
    blocks = pd.DataFrame(corpus.screenplay_blocks(data), columns=["kind", "text"])
    sentences = product.sentences(blocks["text"])
    kinds = blocks["kind"].to_numpy()[sentences["document"]]
    return np.asarray(strengths_of(examples.with_input(sentences.assign(kind=kinds))["input"])[0])


def fit_around_network(
    data: Path, training: pd.DataFrame, development: pd.DataFrame
) -> dict[str, Any]:
    """Writes the phrase tables, and returns the settings."""
    logits, is_writing = (
        product.logits(TUNING, development["input"]),
        development.eval("kind == 'writing'"),
    )
    cues = calibration.fit(logits[is_writing], development[is_writing])
    print("Fiction:", calibration.describe(logits[~is_writing], development[~is_writing], cues))
    people = authors.load(data).query("not reserved").reset_index(drop=True)
    sentences = product.sentences(people["text"]).drop_duplicates(
        ["document", "key"], ignore_index=True
    )
    save_seen(sentences)
    matrix, vocabulary = phrases.matrix(sentences["text"])
    leans, rooms, gate_settings = fit_gate(
        sentences, matrix, vocabulary, training.query("kind == 'writing'"), cues
    )
    nouns = product.nouns(sentences["text"].sample(frac=NOUN_SAMPLE, random_state=0))
    columns = scores.topic_free(vocabulary, matrix.getnnz(axis=0), nouns)
    author, about_writer = (sentences[name].to_numpy() for name in ("document", "about_writer"))
    fitted_on = scores.Sentences(author, about_writer, leans, rooms, matrix[:, columns])
    wording, settings = scores.fit(fitted_on, people, screenplay_strengths(data))
    phrases.save(MODEL / "wording.tsv", vocabulary[columns], wording)
    return {"cues": cues, "gate": gate_settings, "scores": settings}


def fit_story_words(data: Path, cues: dict[str, float]) -> None:
    known = corpus.stories(data).query("not reserved")
    sentences = product.sentences(known["text"].map(stories.without_trait_names))
    strengths, _ = strengths_of(sentences["text"])
    confidences = calibration.confidences(strengths.max(axis=1), cues)
    phrases.save(STORY_WORDS, *stories.fit(known, sentences, confidences))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("--keep-network", action="store_true", help="refit only what surrounds it")
    arguments = parser.parse_args()
    training, development = examples.load(arguments.data)
    if not arguments.keep_network:
        train_network(training)
    settings = fit_around_network(arguments.data, training, development)
    (MODEL / "settings.json").write_text(json.dumps(settings) + "\n")
    fit_story_words(arguments.data, settings["cues"])


if __name__ == "__main__":
    main()
