"""Runs a command whole, with its tables in a private temporary folder."""

import shutil
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import getpid
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from . import _native
from ._calls import Call, Option, StrPath
from ._frames import Data, source

TABLE = "result.parquet"


def private_folder(owner: object) -> Path:
    """A temporary folder that is deleted with its owner."""
    folder, creator = Path(mkdtemp(prefix="traitlens-")), getpid()

    def delete() -> None:
        if getpid() == creator:  # A forked child must leave its parent's folder alone.
            shutil.rmtree(folder, ignore_errors=True)

    weakref.finalize(owner, delete)
    return folder


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="traitlens-") as folder:
        yield Path(folder)


def as_files(data: Data, spare: Path) -> list[Path]:
    """The data's own files, or else `spare` with the data in it."""
    inputs = source(data)
    if inputs.paths:
        return inputs.paths
    pq.write_table(
        inputs.table, spare, compression="none", use_dictionary=False, write_statistics=False
    )
    return [spare]


def run_command(
    command: str,
    data: Data,
    output: StrPath,
    options: Mapping[str, Option],
    labels: Data | None = None,
) -> None:
    with scratch_folder() as scratch:
        inputs = as_files(data, scratch / "data.parquet")
        label_files = None if labels is None else as_files(labels, scratch / "labels.parquet")
        call = Call.of({**options, "labels": label_files, "output": output})
        try:
            _native.run(replace(call, flags=[command, *call.flags, "--", *map(str, inputs)]))
        except _native.TraitlensError as error:
            message = str(error).replace(str(scratch / "data.parquet"), "the data frame")
            message = message.replace(str(scratch / "labels.parquet"), "the labels")
            raise _native.TraitlensError(message) from None


def command_table(
    command: str, data: Data, options: Mapping[str, Option], labels: Data | None = None
) -> pd.DataFrame:
    with scratch_folder() as scratch:
        run_command(command, data, scratch / TABLE, options, labels)
        return pq.ParquetFile(pa.py_buffer((scratch / TABLE).read_bytes())).read().to_pandas()
