"""Keyword arguments as the command's flags, and the models that stay loaded between calls."""

import os
import sys
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from threading import Lock
from typing import TypeAlias, TypeVar, cast

from . import _native

StrPath: TypeAlias = str | os.PathLike[str]
Option: TypeAlias = StrPath | float | bool | Sequence[StrPath | float] | None
T = TypeVar("T")

DETECTOR_OPTIONS = frozenset(_native.detector_options())
MOST_LOADED = 6

_loaded: OrderedDict[object, object] = OrderedDict()
_loaded_lock = Lock()


@dataclass(frozen=True)
class Call:
    flags: Sequence[str] = ()
    threads: int = 0
    quiet: bool = False

    @classmethod
    def of(cls, options: Mapping[str, Option]) -> "Call":
        own = {name: value for name, value in options.items() if name not in ("threads", "quiet")}
        threads = options.get("threads") or 0
        if not isinstance(threads, Real) or threads < 0 or threads % 1:
            raise _native.TraitlensError(f"threads is {threads!r}; give a positive whole number")
        return cls(tuple(_flags(own)), int(threads), bool(options.get("quiet")))

    def note(self, line: str) -> None:
        if not self.quiet:
            print(line, file=sys.stderr, flush=True)


def _flags(options: Mapping[str, Option]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Iterable) and not isinstance(value, str | os.PathLike):
            yield from (f"{flag}={_plain(item)}" for item in value)
        elif value is not None and value is not False:
            yield f"{flag}={_plain(value)}"


def _plain(value: object) -> object:
    """R passes `min_cues = 3` as 3.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def loaded(kind: str, names: Iterable[Option], load: Callable[[], T]) -> T:
    """What `load` gave for these names before, unless one is a file that has changed since."""
    key = (kind, *((str(name), _stamp(str(name))) for name in names))
    with _loaded_lock:
        found = _loaded.get(key)
    if found is None:
        found = load()
    with _loaded_lock:
        _loaded[key] = found
        _loaded.move_to_end(key)
        while len(_loaded) > MOST_LOADED:
            _loaded.popitem(last=False)
    return cast(T, found)


def _stamp(name: str) -> tuple[object, ...]:
    if not os.path.exists(name):
        return ()
    files = sorted(Path(name).iterdir()) if os.path.isdir(name) else [Path(name)]
    stats = [file.stat() for file in files if file.exists()]
    return tuple((stat.st_ino, stat.st_mtime_ns, stat.st_size) for stat in stats)


def assessor(options: Mapping[str, Option]) -> tuple[_native.Assessor, Call]:
    """The assessor that the detector's options name, and a call with all the others."""
    own = {name: options.get(name) for name in sorted(DETECTOR_OPTIONS)}
    call = Call.of({name: value for name, value in options.items() if name not in own})
    loading = replace(call, flags=tuple(_flags(own)))
    return loaded("assessor", own.values(), lambda: _native.Assessor(loading)), call


def encoder(name: StrPath | None, call: Call) -> _native.Encoder:
    path = None if name is None else os.fspath(name)
    return loaded("encoder", [path], lambda: _native.Encoder(path, call))
