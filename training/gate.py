"""Fits the word model that spares the encoder the sentences which plainly say nothing."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

# The shares of sentences that reach the encoder.
ADMITTED = {"about_writer": 0.45, "impersonal": 0.055}
LOST_AT_EARLY_HEAD = 0.005
# Near misses teach the gate what cues look like, too.
PROMISING = 0.3
MOST_PHRASES = 40_000
# The commonest phrases also estimate how the sentences that are not encoded lean.
LEANING_PHRASES = 12_000
LEAN_UNIT = 0.1


def examples(
    about_writer: np.ndarray, confidence: np.ndarray, labelled: np.ndarray
) -> pd.DataFrame:
    """Rows for sentences that the network read, then for those with a label of this strength."""
    is_cue = confidence >= PROMISING
    weight = np.where(is_cue, 3 * confidence**2, 1)
    read = pd.DataFrame({"about_writer": about_writer, "is_cue": is_cue, "weight": weight})
    given = pd.DataFrame({"is_cue": labelled > 0, "weight": np.where(labelled == 2, 1, 0.3)})
    return pd.concat([read, given.assign(about_writer=True)], ignore_index=True)


def fit(phrases: sparse.csr_matrix, rows: pd.DataFrame) -> np.ndarray:
    """Returns each phrase's weight."""
    inputs = sparse.hstack([phrases, rows[["about_writer"]].to_numpy(np.float32)]).tocsr()
    model = LogisticRegression(C=2, solver="liblinear", dual=True, tol=0.1, random_state=0)
    weights = model.fit(inputs, rows["is_cue"], rows["weight"]).coef_[0, :-1].round(3)
    weights[np.argsort(-np.abs(weights))[MOST_PHRASES:]] = 0
    return weights


def bars(sums: np.ndarray, about_writer: np.ndarray) -> dict[str, float]:
    """The sum that each kind of sentence must reach."""
    return {
        kind: round(float(np.quantile(sums[own], 1 - ADMITTED[kind])), 3)
        for kind, own in (("about_writer", about_writer), ("impersonal", ~about_writer))
    }


def admits(sums: np.ndarray, about_writer: np.ndarray, bars: dict[str, float]) -> np.ndarray:
    return np.asarray(sums >= np.where(about_writer, bars["about_writer"], bars["impersonal"]))


def fit_leans(
    phrases: sparse.csr_matrix, about_writer: np.ndarray, leans: np.ndarray
) -> tuple[np.ndarray, dict[str, list[float]]]:
    """Takes sentences that are not admitted. Returns each phrase's leans, and each kind's."""
    common = np.argsort(-phrases.getnnz(axis=0), kind="stable")[:LEANING_PHRASES]
    inputs = sparse.hstack([phrases[:, common], about_writer[:, None].astype(np.float32)]).tocsr()
    model = Ridge(2.0, solver="sparse_cg", tol=1e-3).fit(inputs, leans)
    table = np.zeros((phrases.shape[1], leans.shape[1]))
    table[common] = model.coef_[:, :-1].T / LEAN_UNIT
    kinds = {"about_writer": model.intercept_ + model.coef_[:, -1], "impersonal": model.intercept_}
    return table, {kind: [round(float(lean), 5) for lean in own] for kind, own in kinds.items()}


def early_bar(early_strengths: np.ndarray) -> float:
    """Takes the early head's strengths for sentences that the network quotes."""
    return round(float(np.quantile(early_strengths.max(axis=1), LOST_AT_EARLY_HEAD)), 4)
