"""Texts as numbers, for a scikit-learn `Pipeline`."""

from typing import Any

import numpy as np
import numpy.typing as npt
from sklearn.base import BaseEstimator, TransformerMixin

from . import _calls, _native
from ._assessing import vectors_of
from ._calls import Call, StrPath
from ._columns import texts

__all__ = ["EmbeddingTransformer", "TraitTransformer"]


class _TextTransformer(TransformerMixin, BaseEstimator):
    """Learns nothing, and holds only its settings, so it pickles small and cannot leak a label."""

    def fit(self, X: Any, y: Any = None) -> "_TextTransformer":
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        tags.input_tags.string = True
        return tags


def _column(X: Any) -> list[str]:
    array = np.asarray(X, dtype=object)
    if array.ndim == 0 or array.size != len(array):
        raise _native.TraitlensError(f"give one column of texts, not the shape {array.shape}")
    return texts(array.ravel())


class TraitTransformer(_TextTransformer):
    """Each text's score on each domain, with `fill_value` where there is too little to go on."""

    def __init__(
        self,
        bank: StrPath | None = None,
        detector: StrPath | None = None,
        scoring: str = "sum",
        fill_value: float = 0.0,
    ) -> None:
        self.bank, self.detector, self.scoring, self.fill_value = (
            bank,
            detector,
            scoring,
            fill_value,
        )

    def _assessor(self) -> tuple[_native.Assessor, Call]:
        options = {"bank": self.bank, "detector": self.detector, "scoring": self.scoring}
        return _calls.assessor({**options, "quiet": True})

    def transform(self, X: Any) -> npt.NDArray[np.float64]:
        assessor, call = self._assessor()
        scores = np.array(assessor.scores(_column(X), call)).reshape(-1, len(assessor.domains))
        return np.where(np.isnan(scores), self.fill_value, scores)

    def get_feature_names_out(self, input_features: Any = None) -> npt.NDArray[np.object_]:
        return np.array(self._assessor()[0].domains, dtype=object)


class EmbeddingTransformer(_TextTransformer):
    """Each text's sentence vector."""

    def __init__(self, encoder: StrPath | None = None) -> None:
        self.encoder = encoder

    def transform(self, X: Any) -> npt.NDArray[np.float32]:
        return vectors_of(_column(X), self.encoder, Call(quiet=True))

    def get_feature_names_out(self, input_features: Any = None) -> npt.NDArray[np.object_]:
        dimension = _calls.encoder(self.encoder, Call(quiet=True)).dimension
        return np.array([f"embedding{place}" for place in range(dimension)], dtype=object)
