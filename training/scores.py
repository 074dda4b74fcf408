"""Fits how sentences add up to scores: the wording weights, the scale and the norms."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from authors import DOMAINS
from phrases import OPENING
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold

IMPERSONAL_MASS = 0.25
PRIOR_MASS = 80.0
RIDGE = 15000.0
# The spread of the wording's part of a score, where that of the cues' part is 1.
WORDING_SPREAD = 0.7
WORDS, PAIRS = 1500, 3000
SOURCE_WEIGHTS = {"essays": 1.0, "reddit": 0.7, "forum": 0.4}
# Chat spellings that the tagger takes for nouns.
NOT_NOUNS = {
    "i",
    "im",
    "ive",
    "dont",
    "cant",
    "didnt",
    "doesnt",
    "thats",
    "lol",
    "haha",
    "idk",
    "tbh",
    "thanks",
}
TYPE_JARGON = {
    "type",
    "typed",
    "intuitive",
    "sensing",
    "judging",
    "perceiving",
    "dominant",
    "inferior",
    "cognitive",
}
POPULATIONS = {
    "general": (
        ("essays", "reddit"),
        "US psychology students' essays and Reddit users' posts, in equal parts",
    ),
    "students": (("essays",), "US psychology students' stream-of-consciousness essays"),
    "reddit": (("reddit",), "the posts of Reddit users who state an MBTI type"),
}


@dataclass
class Sentences:
    """The distinct sentences of the authors to fit on."""

    author: np.ndarray
    about_writer: np.ndarray
    leans: np.ndarray
    rooms: np.ndarray
    phrases: sparse.csr_matrix

    def mass(self) -> np.ndarray:
        return np.where(self.about_writer, 1.0, IMPERSONAL_MASS)

    def averager(self) -> sparse.csr_matrix:
        """Multiplying weights by this gives each author's score."""
        divisor = np.bincount(self.author, self.mass()) + PRIOR_MASS
        cells = self.author, np.arange(len(self.author))
        return sparse.csr_matrix((1 / divisor[self.author], cells), dtype=np.float32)


def leans_and_rooms(strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each domain: how a sentence leans, and how much else may count beside that."""
    high, low = strengths[:, 0::2], strengths[:, 1::2]
    return np.sqrt(high) - np.sqrt(low), np.maximum(1 - 3 * np.maximum(high, low), 0)


def topic_free(phrases: np.ndarray, counts: np.ndarray, nouns: set[str]) -> np.ndarray:
    """The places of the commonest words and pairs that hold no noun, name, number or type word."""
    common = np.argsort(-counts, kind="stable")
    banned = nouns - NOT_NOUNS | TYPE_JARGON
    words = [
        place for place in common if phrases[place].isalpha() and phrases[place] not in banned
    ][:WORDS]
    allowed = {OPENING, *phrases[words]}
    pairs = [
        place
        for place in common
        if " " in phrases[place] and set(phrases[place].split()) <= allowed
    ]
    return np.array(words + pairs[:PAIRS])


def wording(
    usage: sparse.csr_matrix, people: pd.DataFrame, domain: str
) -> tuple[np.ndarray, np.ndarray]:
    """Each phrase's weight, and each author's wording score from weights that did not see them."""
    # Labels are centred within each corpus, so telling corpora apart earns nothing.
    label = people.groupby("source")[domain].transform(lambda own: (own - own.mean()) / own.std())
    known, label = label.notna().to_numpy(), label.fillna(0).to_numpy()
    weight = people["source"].map(SOURCE_WEIGHTS).to_numpy() * known
    spread = np.sqrt(np.asarray(usage.power(2).mean(axis=0) - np.square(usage.mean(axis=0)))[0])
    scaling = 1 / (spread + np.median(spread))
    inputs = usage @ sparse.diags(scaling)
    unseen, models = np.zeros(len(people)), []
    for fitted, held_out in KFold(5, shuffle=True, random_state=0).split(unseen):
        fitted = fitted[known[fitted]]
        model = Ridge(RIDGE, fit_intercept=False, solver="sparse_cg", tol=1e-3).fit(
            inputs[fitted], label[fitted], weight[fitted]
        )
        unseen[held_out] = model.predict(inputs[held_out])
        models.append(model.coef_ * scaling)
    return np.mean(models, axis=0), unseen


def fit(
    sentences: Sentences, people: pd.DataFrame, fiction: np.ndarray
) -> tuple[np.ndarray, dict[str, Any]]:
    """`fiction` is the strengths of characters' lines. Returns phrases' weights, and settings."""
    fiction_leans, fiction_rooms = leans_and_rooms(fiction)
    fiction_centres = fiction_leans.sum(axis=0) / fiction_rooms.sum(axis=0)
    averager, mass, source = sentences.averager(), sentences.mass(), people["source"]
    shares = (
        source.isin(POPULATIONS["general"][0]) / source.groupby(source).transform("size")
    ).to_numpy()

    def mean(values: np.ndarray) -> float:
        return float(np.average(values, weights=shares))

    def spread(values: np.ndarray) -> float:
        return float(mean((values - mean(values)) ** 2) ** 0.5)

    table, domains, scores = [], [], []
    for place, name in enumerate(DOMAINS):
        cue, room = sentences.leans[:, place], sentences.rooms[:, place]
        usage = averager.multiply(room).tocsr() @ sentences.phrases
        weights, unseen = wording(usage, people, name)
        cues, exposure = averager @ cue, averager @ (room * mass)
        blend = WORDING_SPREAD * spread(cues) / spread(unseen)
        centre = mean(cues + blend * (usage @ weights)) / mean(exposure)
        # The norms must be those of new authors, whose wording the weights have not seen.
        score = cues + blend * (unseen - mean(unseen)) - mean(cues) * exposure / mean(exposure)
        unit = spread(score)
        each = (cue + room * (blend * (sentences.phrases @ weights) - centre * mass)) / unit
        variance = mean(averager @ each**2) / mean(averager @ mass)
        table.append(weights * blend / unit)
        domains.append(
            {
                "cue": 1 / unit,
                "centre": centre / unit,
                "fiction_centre": float(fiction_centres[place] / unit),
                "prior_mass": PRIOR_MASS,
                "variance": variance,
            }
        )
        scores.append(score / unit)

    levels = (np.arange(200) + 0.5) / 200
    norms = []
    for name, (sources, population) in POPULATIONS.items():
        own = shares * source.isin(sources).to_numpy()
        quantiles = [
            np.quantile(score, levels, weights=own, method="inverted_cdf").round(3).tolist()
            for score in scores
        ]
        described = f"{population} ({(own > 0).sum():,} people)"
        norms.append([name, {"population": described, "scores": quantiles}])
    settings = {"impersonal_mass": IMPERSONAL_MASS, "domains": domains, "norms": norms}
    return np.stack(table, axis=1), settings
