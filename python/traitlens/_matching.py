"""How well texts fit a persona."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from . import _calls, _native
from ._calls import Call, Option, StrPath
from ._columns import well_formed
from ._frames import Data, frame, source

Target: TypeAlias = str | Mapping[str, float | str] | Sequence[float]
Completion: TypeAlias = str | Sequence[Mapping[str, Any]]


def _matcher(model: StrPath | None, options: Mapping[str, Option]) -> tuple[_native.Matcher, Call]:
    if model is not None:
        path, call = Path(model), Call.of(options)
        return _calls.loaded("matcher", [path], lambda: _native.Matcher.of_model(path, call)), call
    assessor, call = _calls.assessor(options)
    # The matcher keeps its assessor alive, so no other can come to have the same id.
    return _calls.loaded("matcher", [id(assessor)], lambda: _native.Matcher(assessor)), call


def _persona(target: Target) -> str:
    if isinstance(target, str):
        return target
    if isinstance(target, Mapping):
        # Datasets fill in None for the keys that a row lacks.
        return ", ".join(f"{name}={level}" for name, level in target.items() if level is not None)
    return json.dumps([float(level) for level in target])


def _tables(
    data: Data,
    target: Target,
    study: StrPath | None,
    model: StrPath | None,
    options: Mapping[str, Option],
) -> "dict[str, _native.Rows]":
    inputs, (matcher, call) = source(data, names_may_be_files=False), _matcher(model, options)
    return matcher.matches(inputs, _persona(target), Path(study) if study else None, call)


def match(
    data: Data,
    target: Target,
    *,
    study: StrPath | None = None,
    model: StrPath | None = None,
    **options: Option,
) -> pd.DataFrame:
    """Score how well each author fits a persona, from 0 to 1.

    `target` is words ("high openness, low extraversion"), a SLOAN code, levels from 0 to 1
    ({"openness": 0.8}), or an author of `study`. `model` is one from `train`. Returns `author`,
    `match`, each trait's fit, and the sentences that fit and break character most.
    """
    return frame(_tables(data, target, study, model, options)["matches"])


def match_evidence(
    data: Data,
    target: Target,
    *,
    study: StrPath | None = None,
    model: StrPath | None = None,
    **options: Option,
) -> pd.DataFrame:
    """As `match`, with a row for each sentence that fits, breaks character or is ignored."""
    return frame(_tables(data, target, study, model, options)["evidence"])


class Reward:
    """`match` as a reward function for TRL: `GRPOTrainer(reward_funcs=Reward("shy, calm"), ...)`.

    Without a `target`, each completion takes its own from the data set's `column`, and gets None
    where that is None.
    """

    def __init__(
        self,
        target: Target | None = None,
        *,
        column: str = "persona",
        model: StrPath | None = None,
        **options: Option,
    ) -> None:
        self.target, self.column, self.model, self.options = target, column, model, options
        # TRL logs a reward under its name, and would mix two that share one.
        label = column if target is None else _persona(target)
        self.__name__ = "_".join(["match", *re.findall(r"[\w.]+", label)])
        if target is not None:
            self(completions=[""])  # A mistyped target fails now, and not an hour into training.

    def __call__(
        self,
        prompts: object = None,
        completions: Sequence[Completion] | None = None,
        **columns: Any,
    ) -> list[float | None]:
        if completions is None:
            raise TypeError("pass the texts as completions=[...]")
        if self.target is None and self.column not in columns:
            raise _native.TraitlensError(
                f"give Reward a target, or the data a {self.column!r} column"
            )
        targets = columns[self.column] if self.target is None else [self.target] * len(completions)
        cases = [case for case in zip(completions, targets, strict=True) if case[1] is not None]
        matcher, call = _matcher(self.model, {"quiet": True, **self.options})
        texts, personas = [_reply(own) for own, _ in cases], [_persona(own) for _, own in cases]
        rewards = iter(matcher.rewards(texts, personas, call))
        return [None if target is None else next(rewards) for target in targets]


def _reply(completion: Completion) -> str:
    """What the model itself said, without tools' results."""
    if isinstance(completion, str):
        return well_formed(completion)
    own = (turn for turn in completion if turn.get("role", "assistant") == "assistant")
    return "\n\n".join(_reply(part.get("content") or part.get("text") or "") for part in own)
