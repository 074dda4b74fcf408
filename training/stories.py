"""Fits the words that `match` weighs beside the detector, on stories written to a persona."""

import re

import numpy as np
import pandas as pd
import phrases
from authors import DOMAINS
from scipy import sparse
from sklearn.linear_model import Ridge

# The prompts' own words for the ten poles, in any form.
NAMES_A_TRAIT = re.compile(
    r"(intro|extr[ao])ver|agreeab|antagonis|conscientious|neurotic|emotional(ly)?[ -](un|in)?stab"
    r"|openness|(open|closed?)[ -](minded|off|to )|\bclosed\b|\bopen (person|individual|nature)",
    re.IGNORECASE,
)
# These three are as in crates/persona/src/detector.rs and the learned detector's reader.
PRIOR_SENTENCES, SILENT_MASS, FAINTEST_GUESS = 10.0, 0.2, 0.05
FEWEST_STORIES = 4
# How much a predicted label counts beside the detector's mean weight.
BLEND = 1.5


def without_trait_names(text: str) -> str:
    sentences = re.split(r"(?<=[.!?])\s+", text)
    return " ".join(sentence for sentence in sentences if not NAMES_A_TRAIT.search(sentence))


def fit(
    stories: pd.DataFrame, sentences: pd.DataFrame, confidences: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the words, and each one's weight for each domain."""
    story, speaks = sentences["document"].to_numpy(), confidences >= FAINTEST_GUESS
    divisor = np.bincount(story, np.where(speaks, 1, SILENT_MASS)) + PRIOR_SENTENCES
    averager = sparse.csr_matrix((speaks / divisor[story], (story, np.arange(len(story)))))
    words = np.unique([word for text in sentences["text"] for word in phrases.of(text)])
    words = words[np.char.isalpha(words)]
    usage = (averager @ phrases.matrix(sentences["text"], words)[0]).toarray()
    # A word that is always capitalised is a name.
    in_lower_case = set(re.findall(r"\b[a-z]+\b", " ".join(stories["text"]).replace("'", "")))
    kept = ((usage > 0).sum(axis=0) >= FEWEST_STORIES) & np.isin(words, list(in_lower_case))
    spread = usage[:, kept].std(axis=0)
    scaling = 1 / (spread + np.median(spread))
    inputs, labels = usage[:, kept] * scaling, stories[DOMAINS].astype(float)
    model = Ridge(inputs.var(axis=0).sum(), fit_intercept=False).fit(inputs, labels - labels.mean())
    return words[kept], BLEND * (model.coef_ * scaling).T
