"""Times traitlens beside its peers, as whole processes. Run encoder_setup.py first."""

import argparse
import csv
import shutil
import subprocess
import sys
import time
from itertools import product
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
TRAITLENS = HERE.parent / "target/release/traitlens"
# The fastest of those that the `batches` job tries, on the machine in docs/performance.md.
BATCHES = {"onnxruntime": 8, "openvino": 8, "sentence-transformers": 16}


def measure(*command: object) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    started = time.perf_counter()
    timed = ["/usr/bin/time", "--format=%M", *map(str, command)]
    notes = subprocess.run(timed, stderr=subprocess.PIPE, text=True, check=True).stderr
    return time.perf_counter() - started, int(notes.split()[-1]) / 1024


def peer(job: str, engine: str, source: Path, batch: int) -> float:
    return measure(sys.executable, HERE / "encoder_peers.py", job, engine, source, batch)[0]


def assess(source: Path, *options: str, fresh: bool = True) -> tuple[float, float]:
    if fresh:
        shutil.rmtree(source.parent / "study", ignore_errors=True)
    return measure(TRAITLENS, "assess", source, "-o", source.parent / "study", *options)


def compare(job: str, source: Path, engines: list[str], rounds: int) -> None:
    """The best of some rounds, in each of which every program runs once."""
    times: dict[str, list[float]] = {name: [] for name in ["traitlens", *engines]}
    vectors = source.parent / "traitlens.npy"
    for _ in range(rounds):
        ours = (
            measure(TRAITLENS, "embed", source, "-o", vectors) if job == "embed" else assess(source)
        )
        times["traitlens"].append(ours[0])
        for engine in engines:
            times[engine].append(peer(job, engine, source, BATCHES[engine]))
    for name, seconds in times.items():
        ratio = min(seconds) / min(times["traitlens"])
        line = f"{job} {source.name}: {name} {min(seconds):.2f} s, {ratio:.2f}x"
        if job == "embed" and "sentence-transformers" in engines:
            own, exact = (
                np.load(source.parent / f"{n}.npy") for n in (name, "sentence-transformers")
            )
            cosines = (own * exact).sum(axis=1)
            line += f", cosine {cosines.mean():.4f} mean and {cosines.min():.4f} least"
        print(line, flush=True)


def write_copies(source: Path, target: Path, rows_wanted: int) -> None:
    """Later copies get other authors and one more line, so no document is a repeat."""
    with source.open(newline="") as file:
        rows = list(csv.reader(file))[1:]
    with target.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["author", "text"])
        for place in range(rows_wanted):
            copy, (author, text) = place // len(rows), rows[place % len(rows)]
            writer.writerow([f"{author}-{copy}", f"{text}\n{copy}"] if copy else [author, text])


def growth(work: Path, original: str, comments: int) -> None:
    source = work / "grown.csv"
    write_copies(work / original, source, comments)
    first, memory = assess(source)
    print(f"{comments} comments: {first:.1f} s, {memory:.0f} MB", flush=True)
    again, memory = assess(source, "--threshold", "0.8", "--norms", "sample", fresh=False)
    print(f"other scoring options: {again:.1f} s, {again / first:.1%} of it, {memory:.0f} MB")
    write_copies(work / original, source, comments * 101 // 100)
    again, _ = assess(source, fresh=False)
    print(f"1% more documents: {again:.1f} s, {again / first:.1%} of the first run")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument(
        "jobs", nargs="+", choices=["embed", "assess", "person", "growth", "batches"]
    )
    parser.add_argument("--engines", nargs="+", default=list(BATCHES))
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--comments", type=int, default=400_000, help="for growth")
    parser.add_argument("--original", default="all.csv", help="the comments that growth copies")
    arguments = parser.parse_args()
    work, engines = arguments.work, arguments.engines
    for job in arguments.jobs:
        if job == "growth":
            growth(work, arguments.original, arguments.comments)
        elif job == "batches":
            for engine, batch in product(engines, [4, 8, 16, 32, 64]):
                print(engine, batch, peer("embed", engine, work / "sentences.csv", batch))
        else:
            source = {"embed": "sentences.csv", "assess": "comments.csv", "person": "person.csv"}[
                job
            ]
            compare(
                "embed" if job == "embed" else "assess", work / source, engines, arguments.rounds
            )


if __name__ == "__main__":
    main()
