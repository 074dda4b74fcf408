"""Profiles from a Spark data frame.

The first stage spreads documents evenly over tasks, whoever wrote them, and runs the detector. The
second gathers each author's findings and adds them up, which is a small part of the work. Both are
pure functions of their rows, so a task that is run again gives the same rows in place of the first.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from operator import itemgetter

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import ArrayType, AtomicType

from . import _calls, _native
from ._calls import Call, Option
from ._frames import TEXT_COLUMNS, source
from ._shipping import Parcel, ship, unpack

__all__ = ["SparkStudy", "assess"]

ROW, DOCUMENT = "traitlens_row", "traitlens_document"
FOUND = pa.schema(
    [("author", pa.string()), ("row", pa.int64()), ("part", pa.int64()), ("findings", pa.binary())]
)
SCORING_OPTIONS = ("scoring", "norms", "min_cues", "min_top_cues")
COUNT_COLUMNS = ("words", "sentences", "start", "end", "cues")
TASKS_A_CORE = 2
DOCUMENTS_SCORED_AT_ONCE = 20_000


@dataclass(frozen=True)
class SparkStudy:
    """The tables of `traitlens.assess`, as lazy Spark data frames over one run of the detector."""

    profiles: DataFrame
    facets: DataFrame
    evidence: DataFrame
    _findings: DataFrame

    def __iter__(self) -> Iterator[DataFrame]:
        """For `profiles, evidence = assess(...)`."""
        return iter((self.profiles, self.evidence))

    def unpersist(self) -> None:
        """Free the findings on the workers' disks."""
        self._findings.unpersist()


def assess(
    df: DataFrame,
    author: str = "author",
    text: str | list[str] = "text",
    *,
    document: str | None = None,
    partitions: int | None = None,
    **options: Option,
) -> SparkStudy:
    """Give each author of a Spark data frame a profile, with the sentences behind every score.

    `document` is the column that names each row in the evidence; by default `id`, or a number.
    `partitions` is the number of tasks; by default two for each core. `options` are the detector's,
    the scoring's and the input's flags of `traitlens assess`.
    """
    context = df.sparkSession.sparkContext
    threads = int(context.getConf().get("spark.task.cpus") or 1)
    scoring = Call.of({name: options.pop(name, None) for name in SCORING_OPTIONS})
    assessor, reading = _calls.assessor({"author": author, "text": text, **options})
    scoring, reading = (replace(call, threads=threads, quiet=True) for call in (scoring, reading))

    rows = _rows(df, document)
    # Trying the calls on no rows brings a wrong option or column to light here, not in a task.
    assessor.find(source(dict.fromkeys(rows.columns, ())), (ROW, DOCUMENT), reading)
    tables = assessor.score([], scoring)

    parcel = ship(context, assessor, options)
    partitions = partitions or TASKS_A_CORE * max(1, context.defaultParallelism // threads)
    # By content, so that a partition which is computed again holds the same rows.
    content = [_column(name) for name in rows.columns if name not in (ROW, DOCUMENT)]
    findings = (
        rows.repartition(partitions, *content)
        .mapInArrow(partial(_find, parcel, reading), from_arrow_schema(FOUND))
        .repartition(partitions, "author")
        .sortWithinPartitions("author", "row", "part")
        .persist(StorageLevel.DISK_ONLY)
    )

    def table(name: str) -> DataFrame:
        schema = pa.schema([(column, _type(column)) for column in tables[name][0]])
        score = partial(_score, parcel, scoring, name, schema)
        return findings.mapInArrow(score, from_arrow_schema(schema))

    return SparkStudy(table("profiles"), table("facets"), table("evidence"), findings)


def _column(name: str) -> Column:
    return F.col("`" + name.replace("`", "``") + "`")


def _rows(df: DataFrame, document: str | None) -> DataFrame:
    """Every plain column as text, since the reader tells Reddit's layout by its columns."""
    columns = []
    for field in df.schema:
        if isinstance(field.dataType, AtomicType):
            columns.append(_column(field.name).cast("string").alias(field.name))
        elif isinstance(field.dataType, ArrayType):
            joined = F.concat_ws("\n\n", _column(field.name).cast("array<string>"))
            columns.append(joined.alias(field.name))
    numbered = df.withColumn(ROW, F.monotonically_increasing_id() + 1)
    document = document or ("id" if "id" in df.columns else ROW)
    return numbered.select(*columns, ROW, _column(document).cast("string").alias(DOCUMENT))


def _type(column: str) -> pa.DataType:
    if column in TEXT_COLUMNS:
        return pa.string()
    return pa.int64() if column in COUNT_COLUMNS or column.endswith("_cues") else pa.float64()


def _batch(rows: Iterable[Iterable[object]], schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    if columns := list(zip(*rows, strict=True)):
        yield pa.record_batch([list(column) for column in columns], schema=schema)


def _find(
    parcel: Parcel, call: Call, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        found = enumerate(unpack(parcel, call.threads).find(source(batch), (ROW, DOCUMENT), call))
        yield from _batch(((own, int(row), part, data) for part, (own, row, data) in found), FOUND)


def _score(
    parcel: Parcel, call: Call, table: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    for authors in _authors(batches):
        assessor: _native.Assessor = unpack(parcel, call.threads)
        yield from _batch(assessor.score(authors, call)[table][1], schema)


def _authors(batches: Iterable[pa.RecordBatch]) -> Iterator[list[tuple[str, list[bytes]]]]:
    """Whole authors, a few thousand documents' worth at a time."""
    rows = (
        row
        for batch in batches
        for row in zip(batch["author"].to_pylist(), batch["findings"].to_pylist(), strict=True)
    )
    authors, documents = [], 0
    for author, own in groupby(rows, itemgetter(0)):
        authors.append((author, [findings for _, findings in own]))
        documents += len(authors[-1][1])
        if documents >= DOCUMENTS_SCORED_AT_ONCE:
            yield authors
            authors, documents = [], 0
    if authors:
        yield authors
