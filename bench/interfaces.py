"""Times Python, the server and Spark beside the command line, on distinct Reddit comments.

usage: interfaces.py python|serve|spark|spark-one-author DATA_FOLDER COMMENTS [TRAITLENS]
"""

import json
import multiprocessing
import os
import selectors
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import traitlens

PROGRAM = (
    sys.argv[4] if sys.argv[4:] else str(Path(__file__).parents[1] / "target/release/traitlens")
)
RUNS = 3
CLIENTS = 32
REQUEST = b"POST /%b HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b"
TARGET = "high openness, low extraversion"
LEARNING = {"label": "half", "features": "words", "learner": "logistic"}
# Each function's options, and its input as a multiple of COMMENTS, so that each runs for seconds.
FUNCTIONS: dict[str, tuple[dict[str, Any], float]] = {
    "assess": ({}, 1),
    "cues": ({}, 1),
    "embed": ({}, 0.25),
    "match": ({"target": TARGET}, 1),
    "vectors": ({}, 2),
    "features": ({}, 25),
    "evaluate": (LEARNING, 25),
    "train": (LEARNING, 25),
    "predict": ({}, 25),
    "labels": ({}, 25),
}
SCRIPTS = 20
SMALL_CALLS = 30


def read_comments(data: Path) -> pd.DataFrame:
    users = pd.read_parquet(data / "reddit-mbti/reddit_mbti.parquet").query(
        "text_type == 'comment'"
    )
    users = users.rename(columns={"redditor_id": "author", "post": "text"})
    posts = users.assign(text=users["text"].str.split(" ||| ", regex=False)).explode("text")
    posts = posts[["author", "text"]].dropna().drop_duplicates("text")
    return posts[posts["text"].str.strip() != ""].reset_index(drop=True)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(name: str, *inputs: str, output: str = "", **options: str) -> float:
    output = output or {"embed": "out.npy", "train": "model"}.get(name, f"{name}.csv")
    shutil.rmtree(output, ignore_errors=True)
    flags = [f"--{flag}={value}" for flag, value in options.items()]
    line = [PROGRAM, name, *inputs, *flags, "-o", output, "--quiet"]
    return seconds(lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL))


def call(name: str, data: Any, options: dict[str, Any]) -> None:
    model = ["model"] if name == "predict" else []
    result = getattr(traitlens, name)(*model, data, **options, quiet=True)
    if name == "assess":
        _ = result.profiles, result.facets, result.evidence


def apart(work: Callable[[], float]) -> float:
    """In a process of its own, so that no model is loaded and no sentence is remembered."""
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()
    process = context.Process(target=lambda: answers.put(work()))
    process.start()
    process.join()
    assert process.exitcode == 0
    return float(answers.get())


def small_call(name: str, inputs: list[Any], options: dict[str, Any]) -> float:
    return statistics.median(seconds(partial(call, name, own, options)) for own in inputs)


def compare(name: str, data: Any, files: list[str], small: list[Any], options: Any) -> None:
    model = ["model"] if name == "predict" else []
    own = partial(seconds, partial(call, name, data, options))
    runs = [(command(name, *model, *files, **options), apart(own)) for _ in range(RUNS)]
    base, best = map(min, zip(*runs, strict=True))
    each = f"{1000 * apart(partial(small_call, name, small, options)):.1f} ms" if small else ""
    print(
        f"| `{name}` | {len(data):,} | {base:.2f} s | {best:.2f} s | {best / base:.2f} | {each} |"
    )


def time_python(comments: pd.DataFrame, count: int) -> None:
    """The command reads a CSV file, and the function a pandas frame. Both load their model."""
    for name in traitlens.__all__:
        getattr(traitlens, name)  # Each is imported when it is first used.
    print("| Function | Rows | Command | Python | Ratio | A call on one row |")
    singles = [comments.iloc[[row]] for row in range(SMALL_CALLS)]
    for name, (options, multiple) in FUNCTIONS.items():
        rows = comments.head(int(multiple * count))
        if "label" in options:
            rows = rows.assign(half=rows["author"].factorize()[0] % 2)
        rows.to_csv("in.csv", index=False)
        compare(name, rows, ["in.csv"], [] if "label" in options else singles, options)
    script = Path(sys.argv[2]) / "screenplays/Big-Fish.pdf"
    copies = [str(shutil.copy(script, f"{number}.pdf")) for number in range(SCRIPTS)]
    short = Path(__file__).parents[1] / "examples/lighthouse.fountain"
    compare("screenplay", copies, copies, [short] * SMALL_CALLS, {})


def ask(port: int, requests: list[bytes]) -> None:
    """Each client sends its next request on an answer. Bare sockets, since they share the cores."""
    waiting, clients = iter(requests), selectors.DefaultSelector()
    for request in islice(waiting, CLIENTS):
        client = socket.create_connection(("127.0.0.1", port))
        client.sendall(request)
        clients.register(client, selectors.EVENT_READ, client)
    while clients.get_map():
        for key, _ in clients.select():
            head, _blank, body = key.data.recv(1 << 16).partition(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200")
            if rest := int(head.partition(b"content-length: ")[2].split()[0]) - len(body):
                key.data.recv(rest, socket.MSG_WAITALL)
            if request := next(waiting, b""):
                key.data.sendall(request)
            else:
                clients.unregister(key.data).data.close()


def serve(route: str, bodies: list[bytes]) -> float:
    with subprocess.Popen([PROGRAM, "serve", "--port", "0"], stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            port = int(server.stderr.readline().rpartition(b":")[2])
            requests = [REQUEST % (route.encode(), len(body), body) for body in bodies]
            return seconds(lambda: ask(port, requests))
        finally:
            server.terminate()


def time_server(comments: pd.DataFrame, count: int) -> None:
    """Each comment is an author."""
    texts = list(comments["text"].head(count))
    comments[["text"]].head(count).to_csv("in.csv", index=False)

    def bodies(size: int, options: dict[str, str]) -> list[bytes]:
        parts = (texts[at : at + size] for at in range(0, count, size))
        return [json.dumps({"texts": part, **options}).encode() for part in parts]

    print("| Route | The command | One comment a request | Ten |")
    for route, options in (("assess", {}), ("cues", {}), ("match", {"target": TARGET})):
        one, ten = bodies(1, options), bodies(10, options)
        runs = [
            (command(route, "in.csv", **options), serve(route, one), serve(route, ten))
            for _ in range(RUNS)
        ]
        base, *own = map(min, zip(*runs, strict=True))
        shares = " | ".join(f"{base / best:.0%}" for best in own)
        print(f"| `/{route}` | {count / base:,.0f} comments a second | {shares} |")


def start_spark() -> Any:
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    return SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()


def spark_job(frame: Any, folder: str) -> None:
    from traitlens.spark import assess

    study = assess(frame)
    study.profiles.write.parquet(f"{folder}/profiles")
    study.evidence.write.parquet(f"{folder}/evidence")


def time_spark(comments: pd.DataFrame, count: int) -> None:
    """After a small job, so that the time is that of a cluster which is already running."""
    comments = comments.head(count)
    comments.to_csv("in.csv", index=False)
    comments.to_parquet("in.parquet", index=False, row_group_size=50_000)
    frame = start_spark().read.parquet("in.parquet")
    warming = seconds(lambda: spark_job(frame.sample(100 / count, seed=0), "warming"))
    own = seconds(lambda: spark_job(frame, "spark"))
    base = command("assess", "in.csv", output="study", threads="2")
    print(f"command {base:.1f} s, Spark {own:.1f} s after {warming:.1f} s of warming up")
    print(f"{base / own:.0%} of its throughput, {count / own / 2:.0f} comments a core-second")
    profiles = [pd.read_parquet("spark/profiles"), pd.read_csv("study/profiles.csv")]
    found, expected = (
        table.sort_values("author", ignore_index=True).drop(columns=["author", "no_score_reason"])
        for table in profiles
    )
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)
    print(f"the profiles are equal, with {len(pd.read_parquet('spark/evidence'))} quotes")


def time_one_author(comments: pd.DataFrame, count: int) -> None:
    """Distinct short documents: the comments' short sentences, each with a few endings."""
    sentences = comments["text"].str.split(r"[.!?\r\n]+\s*", regex=True).explode().dropna()
    sentences = sentences[sentences.str.count(" ").between(2, 9)].drop_duplicates()
    endings = (".", " too.", " now.", " though.", " anyway.", " really.")
    texts = pd.concat([sentences + ending for ending in endings]).drop_duplicates()
    assert len(texts) >= count
    time_spark(pd.DataFrame({"author": "busy", "text": texts}), count)


def main() -> None:
    jobs = {
        "python": time_python,
        "serve": time_server,
        "spark": time_spark,
        "spark-one-author": time_one_author,
    }
    sys.argv[2] = os.path.abspath(sys.argv[2])
    comments = read_comments(Path(sys.argv[2]))
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        jobs[sys.argv[1]](comments, int(sys.argv[3]))


if __name__ == "__main__":
    main()
