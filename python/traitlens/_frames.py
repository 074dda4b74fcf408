"""What users pass, as Rust takes it; and Rust's tables as data frames."""

import os
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from . import _native
from ._calls import StrPath
from ._columns import TEXT, as_text, texts


class ArrowTable(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


class LazyTable(Protocol):
    def collect(self) -> ArrowTable: ...


Data: TypeAlias = StrPath | Iterable[StrPath | None] | pd.DataFrame | ArrowTable | LazyTable

# Results' columns that stay text even if they hold 007 or NA.
TEXT_COLUMNS = frozenset(
    "author document quote text domain facet direction statement no_score_reason "
    "fits breaks verdict trait reason label features learner metric".split()
)


@dataclass
class Source:
    paths: list[Path] = field(default_factory=list)
    table: pa.Table = field(default_factory=lambda: pa.table({}))

    @property
    def columns(self) -> list[tuple[str, list[str]]]:
        cells = (column.to_pylist() for column in self.table.columns)
        return list(zip(self.table.column_names, cells, strict=True))


def source(data: Data, names_may_be_files: bool = True) -> Source:
    """A lone string is a path. A list of strings is texts, unless each one is a file's name."""
    if isinstance(data, str | os.PathLike):
        if (
            isinstance(data, str)
            and " " in data
            and not _has_suffix(data)
            and not os.path.exists(data)
        ):
            raise FileNotFoundError(f"there is no file {data[:60]!r}; give texts in a list")
        return Source(paths=[Path(data)])
    if (columns := _columns(data)) is not None:
        return Source(table=_table(columns))
    if not isinstance(data, Iterable) or isinstance(data, bytes):
        raise TypeError(f"give paths, a list of strings or a table, not {type(data).__name__}")
    items: list[Any] = data.to_pylist() if hasattr(data, "to_pylist") else list(data)

    def is_path(item: object) -> bool:
        is_name = names_may_be_files and isinstance(item, str) and _has_suffix(item)
        return isinstance(item, os.PathLike) or (is_name and os.path.isfile(str(item)))

    if items and all(map(is_path, items)):
        return Source(paths=[Path(item) for item in items])
    if items and all(isinstance(item, Mapping) for item in items):
        return source(pd.DataFrame(items))
    names = _index_columns(data.index, ["text"]) if isinstance(data, pd.Series) else []
    return Source(table=_table([*names, ("text", pa.array(texts(items), TEXT))]))


def _has_suffix(name: str) -> bool:
    return os.path.splitext(name)[1][1:].isalnum()


def _columns(data: Any) -> list[tuple[object, Any]] | None:
    if isinstance(data, pd.DataFrame):
        return [*_index_columns(data.index, data.columns), *data.items()]
    if isinstance(data, Mapping):
        if not all(map(pd.api.types.is_list_like, data.values())):
            raise TypeError('a dict holds columns, as in {"author": [...], "text": [...]}')
        return list(data.items())
    if hasattr(type(data), "collect_schema") and hasattr(type(data), "collect"):
        return _columns(data.collect())
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema"):
        table = pa.table(data)
        return list(zip(table.column_names, table.columns, strict=True))
    return None


def _index_columns(index: pd.Index, taken: Container[object]) -> list[tuple[object, Any]]:
    named = (name for name in index.names if name is not None and name not in taken)
    return [(name, index.get_level_values(name)) for name in named]


def _table(columns: list[tuple[object, Any]]) -> pa.Table:
    converted = ((str(name), as_text(values)) for name, values in columns)
    kept = [(name, cells) for name, cells in converted if cells is not None]
    if len({len(cells) for _, cells in kept}) > 1:
        lengths = ", ".join(f"{name} has {len(cells)}" for name, cells in kept[:20])
        raise _native.TraitlensError(f"the columns differ in their number of values: {lengths}")
    return pa.Table.from_arrays([cells for _, cells in kept], [name for name, _ in kept])


def frame(table: "_native.Rows") -> pd.DataFrame:
    columns, rows = table
    result = pd.DataFrame(rows, columns=columns)
    # A column with no values has no type to infer.
    blank = [name for name, kind in result.dtypes.items() if kind == np.dtype(object)]
    blank = [name for name in blank if name not in TEXT_COLUMNS and result[name].isna().all()]
    types = {name: bool if name == "is_cue" else float for name in blank}
    return result.astype(types) if types else result


def beside(data: Data, result: pd.DataFrame) -> pd.DataFrame:
    """Gives a result that has a row for each of the data's its index, so that the two line up."""
    if isinstance(data, pd.DataFrame | pd.Series) and len(data) == len(result):
        result.index = data.index
    return result


def read_result(path: Path) -> pd.DataFrame:
    """A CSV file that traitlens wrote, without the marks that guard text in a spreadsheet."""
    table = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(block_size=1 << 27),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(TEXT_COLUMNS, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    blank_as_number = [
        column.with_type(pa.float64()) if pa.types.is_null(column.type) else column
        for column in table.schema
    ]
    result = table.cast(pa.schema(blank_as_number)).to_pandas()
    for name in TEXT_COLUMNS.intersection(result.columns):
        if (guarded := result[name].str.startswith("'", na=False)).any():
            result.loc[guarded, name] = result.loc[guarded, name].map(_native.unguarded)
    return result
