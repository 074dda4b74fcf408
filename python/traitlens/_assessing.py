"""Profiles, cues and sentence vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd

from . import _calls
from ._calls import Call, Option, StrPath
from ._frames import Data, beside, frame, read_result, source
from ._running import private_folder, run_command

# A notebook keeps what it shows, and Jupyter drops outputs that are much larger.
LARGEST_SHOWN_REPORT = 2 << 20
QUOTES_SHOWN = 3


@dataclass(repr=False, eq=False)
class Profile:
    """One author. `scores` has a row for each domain, and `evidence` one for each cue."""

    author: str
    scores: pd.DataFrame
    evidence: pd.DataFrame

    def __repr__(self) -> str:
        return f"{self.author}\n{self.scores}"

    def _repr_html_(self) -> str:
        rows = "".join(self._row(str(domain), own) for domain, own in self.scores.iterrows())
        head = "<tr><th></th><th>score</th><th>percentile</th><th>strongest cues</th></tr>"
        return f"<b>{escape(self.author)}</b><table>{head}{rows}</table>"

    def _row(self, domain: str, own: pd.Series) -> str:
        cues = self.evidence[self.evidence["domain"] == domain].dropna(subset="quote")
        strongest = cues.sort_values("weight", key=abs, ascending=False).head(QUOTES_SHOWN)
        quotes = "<br>".join(
            f"{cue.direction}: “{escape(cue.quote)}”" for cue in strongest.itertuples()
        )
        score = "none" if pd.isna(own["score"]) else f"{own['score']:.2f}"
        rank = own["percentile"]
        meter = "" if pd.isna(rank) else f'<meter max="100" value="{rank}"></meter> {rank:.0f}'
        cells = f'<td>{score}</td><td>{meter}</td><td style="text-align:left">{quotes}</td>'
        return f"<tr><th>{escape(domain)}</th>{cells}</tr>"


class Study:
    """The folder that `assess` wrote. `study["ann"]` is one author's `Profile`."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder).absolute()
        self._is_temporary = False

    def _move_to_private_folder(self) -> None:
        self.folder, self._is_temporary = private_folder(self), True

    def __reduce__(self) -> tuple[object, ...]:
        """A temporary folder goes with this object, so a copy needs the files themselves."""
        if not self._is_temporary:
            return Study, (self.folder,)
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return Study, (".",), {path.relative_to(self.folder): path.read_bytes() for path in paths}

    def __setstate__(self, files: dict[Path, bytes]) -> None:
        self._move_to_private_folder()
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)

    @cached_property
    def profiles(self) -> pd.DataFrame:
        """A row for each author: each domain's score, percentile, interval and count of cues."""
        return read_result(self.folder / "profiles.csv")

    @cached_property
    def facets(self) -> pd.DataFrame:
        """A row for each author and each facet that has a cue."""
        return read_result(self.folder / "facets.csv")

    @cached_property
    def evidence(self) -> pd.DataFrame:
        """A row for each cue, with its quote and its weight."""
        return read_result(self.folder / "evidence.csv")

    def __fspath__(self) -> str:
        return str(self.folder)

    def __str__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    def __iter__(self) -> Iterator[str]:
        yield from self.profiles["author"]

    def __contains__(self, author: object) -> bool:
        return bool((self.profiles["author"] == str(author)).any())

    def __getitem__(self, author: str | int) -> Profile:
        author = str(author)
        row = self.profiles.set_index("author").loc[author]
        domains = [
            name.removesuffix("_percentile") for name in row.index if name.endswith("_percentile")
        ]
        scores = {"score": [row[domain] for domain in domains]}
        for part in ("percentile", "low", "high", "cues"):
            scores[part] = [row[f"{domain}_{part}"] for domain in domains]
        evidence = self.evidence[self.evidence["author"] == author]
        return Profile(author, pd.DataFrame(scores, index=domains), evidence)

    def _repr_html_(self) -> str:
        report = self.folder / "report.html"
        if report.stat().st_size > LARGEST_SHOWN_REPORT:
            table = self.profiles.to_html(max_rows=20)
            return f"{table}<p>The full report is {escape(str(report))}.</p>"
        page = escape(report.read_text(encoding="utf-8"))
        style = "width:100%;height:700px;border:0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def assess(
    data: Data,
    output: StrPath | None = None,
    *,
    author: str | None = None,
    text: str | list[str] | None = None,
    **options: Option,
) -> Study:
    """Give each author a profile, with the sentences behind every score.

    `data` is a path, a list of paths or of texts, or a pandas, Polars or Arrow table. `author` and
    `text` name columns, and are guessed if left out. The study is kept in `output`; without one it
    lasts as long as the returned object. `options` are the flags of `traitlens assess`.
    """
    study, options = Study(output or "."), {"author": author, "text": text, **options}
    if not output:
        study._move_to_private_folder()
    if "passes" in options:  # Each pass changes the detector, so none can be kept loaded.
        run_command("assess", data, study.folder, options)
    else:
        inputs, (assessor, call) = source(data), _calls.assessor(options)
        assessor.study(inputs, study.folder, call)
    return study


def cues(data: Data, *, text: str | None = None, **options: Option) -> pd.DataFrame:
    """Take each row as one sentence, and say whether it is a cue and of what.

    Returns a row for each, in order. `options` are the flags of `traitlens cues`.
    """
    inputs = source(data, names_may_be_files=False)
    assessor, call = _calls.assessor({"text": text, **options})
    return beside(data, frame(assessor.cues(inputs, call)["cues"]))


def vectors_of(data: Data, encoder: StrPath | None, call: Call) -> npt.NDArray[np.float32]:
    inputs, model = source(data, names_may_be_files=False), _calls.encoder(encoder, call)
    return np.frombuffer(model.embed(inputs, call), np.float32).reshape(-1, model.dimension)


def embed(
    data: Data, *, text: str | None = None, encoder: StrPath | None = None, **options: Option
) -> pd.DataFrame:
    """A float32 sentence vector for each row, in order; `.to_numpy()` gives the array.

    `encoder` is a sentence-transformers model: its name on the Hugging Face hub, or a folder.
    """
    vectors = vectors_of(data, encoder, Call.of({"text": text, **options}))
    return beside(data, pd.DataFrame(vectors, copy=False))
