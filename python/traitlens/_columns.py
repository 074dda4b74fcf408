"""A column of any library and type, as the text that a CSV file would hold."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pa.large_string()
# Arrow's errors for values of mixed types, and Python's for huge numbers and halves of an emoji.
UNFIT = (pa.ArrowException, OverflowError, UnicodeEncodeError)


def as_text(values: Any) -> pa.ChunkedArray | None:
    """Missing values are empty. `None` for a column of vectors or records, which nothing reads."""
    is_arrow = isinstance(values, pa.Array | pa.ChunkedArray)
    try:
        array = _cast(values if is_arrow else pa.array(values, from_pandas=True))
    except UNFIT:
        array = pa.array(map(_cell, values.to_pylist() if is_arrow else values), TEXT)
    if array is None:
        return None
    return pa.chunked_array(getattr(array, "chunks", [array]), TEXT).fill_null("")


def _cast(array: Any) -> Any:
    kind = array.type
    if pa.types.is_dictionary(kind) and pa.types.is_floating(kind.value_type):
        return _cast(array.cast(kind.value_type))
    if pa.types.is_floating(kind):
        array = pc.if_else(pc.is_nan(array), None, array)
        # One missing value makes pandas hold ids as floats, which must not become 2e+10.
        if pc.all(pc.and_(pc.equal(pc.floor(array), array), pc.less(pc.abs(array), 1e18))).as_py():
            array = array.cast(pa.int64())
    elif pa.types.is_nested(kind):
        item = getattr(kind, "value_type", kind)
        if pa.types.is_floating(item) or pa.types.is_integer(item) or pa.types.is_struct(item):
            return None
    return array.cast(TEXT)


def _cell(value: object) -> str:
    if isinstance(value, Iterable) and pd.api.types.is_list_like(value):
        return "\n\n".join(map(_cell, value))
    return "" if pd.isna(value) else well_formed(str(value))


def well_formed(text: str) -> str:
    """Half an emoji, which a text cut short in JSON ends with, becomes U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def texts(items: Iterable[object]) -> list[str]:
    """Strings as they are, and missing values as empty ones."""

    def text(item: object) -> str:
        if isinstance(item, str):
            return well_formed(item)
        if pd.isna(item) is True:
            return ""
        raise TypeError(f"a text must be a string, not {type(item).__name__}")

    return [text(item) for item in items]
