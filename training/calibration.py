"""Turns the network's outputs into calibrated confidences, and chooses where to quote."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

import examples
from examples import POLES

CLEAR_SHARE = 0.15
TARGET_PRECISION, TARGET_RECALL = 0.80, 0.60


def strengths(logits: np.ndarray) -> np.ndarray:
    chances = expit(logits[:, : 2 * POLES])
    return (1 - CLEAR_SHARE) * chances[:, :POLES] + CLEAR_SHARE * chances[:, POLES:]


def outcomes(
    logits: np.ndarray, sentences: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of each sentence's best pole: its strength, whether it is right, and its share of recall."""
    first, second = (examples.strengths(sentences[column]) for column in ("label", "second"))
    strength, clear = strengths(logits), np.minimum(first, second) == 2
    best = np.arange(len(strength)), strength.argmax(axis=1)
    return strength[best], (np.maximum(first, second) > 0)[best], clear[best] / clear.any(1).sum()


def fit(logits: np.ndarray, development: pd.DataFrame) -> dict[str, float]:
    """The threshold is where precision and recall stand furthest above their targets."""
    strength, accepted, found = outcomes(logits, development)
    log_odds = logit(strength)[:, None]
    model = LogisticRegression(C=100).fit(log_odds, accepted)
    confidence = model.predict_proba(log_odds)[:, 1]

    def margin(threshold: float) -> float:
        quoted = confidence >= threshold
        precision, recall = accepted[quoted].mean(), found[quoted].sum()
        # Recall rests on far fewer sentences, so it needs twice the margin to be as sure.
        return float(min(precision - TARGET_PRECISION, (recall - TARGET_RECALL) / 2))

    return {
        "clear_share": CLEAR_SHARE,
        "slope": round(float(model.coef_[0, 0]), 4),
        "intercept": round(float(model.intercept_[0]), 4),
        "threshold": max((step / 100 for step in range(40, 85)), key=margin),
    }


def confidences(strength: np.ndarray, settings: dict[str, float]) -> np.ndarray:
    return np.asarray(expit(settings["slope"] * logit(strength) + settings["intercept"]))


def describe(logits: np.ndarray, sentences: pd.DataFrame, settings: dict[str, float]) -> str:
    strength, accepted, found = outcomes(logits, sentences)
    quoted = confidences(strength, settings) >= settings["threshold"]
    precision, recall = accepted[quoted].mean(), found[quoted].sum()
    return f"{quoted.sum()} of {len(quoted)} quoted, precision {precision:.2f}, recall {recall:.2f}"
