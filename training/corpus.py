"""The public corpora as one pool of sentences, and the labels that refer to it by hash."""

import hashlib
import html
import re
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

import pandas as pd

DATA = Path(__file__).parent / "data"

# Labels name sentences by hash, so this rule stays fixed even when the product's splitter improves.
BOUNDARY = re.compile(r"(?<=[.!?])\s+|\n+|\|\|\|")
FIRST_PERSON = re.compile(r"\b(i|im|ive|me|my|myself|mine)\b", re.IGNORECASE)
WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    """Lower-case words without their apostrophes, as the product's `text` crate cuts them."""
    return WORD.findall(re.sub("['\u2019]", "", text.lower()))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def is_reserved(author: str) -> bool:
    """Reserved authors are for measuring: nothing is labelled, trained or fitted on them."""
    return hashlib.sha256(f"check-{author}".encode()).digest()[0] % 4 == 0


def is_reserved_part(name: str) -> bool:
    """The sets of fiction are small, so half of each is for measuring."""
    return hashlib.sha256(f"check-{name}".encode()).digest()[0] % 2 == 0


def stories(data: Path) -> pd.DataFrame:
    """The persona stories, of which half are `reserved`."""
    table = pd.read_json(data / "persona-stories/stories.jsonl", lines=True)
    first_bytes = [hashlib.sha256(name.encode()).digest()[0] for name in table["id"]]
    return table.assign(reserved=[byte % 2 == 1 for byte in first_bytes])


def documents(data: Path) -> Iterator[tuple[str, str, str]]:
    """Yields source, author and text."""
    essays = pd.read_csv(data / "essays/essays.csv", encoding="cp1252")
    for author, text in zip(essays["#AUTHID"], essays["TEXT"], strict=True):
        yield "essays", author, text
    reddit = pd.read_parquet(data / "reddit-mbti/reddit_mbti.parquet")
    for author, text in zip(reddit["redditor_id"], reddit["post"], strict=True):
        yield "reddit", author, html.unescape(text or "")
    for row, text in enumerate(pd.read_csv(data / "forum-mbti/mbti.csv")["posts"], 1):
        yield "forum", str(row), text.strip("'")


def pool(data: Path) -> pd.DataFrame:
    """Distinct sentences of the authors who are not reserved, less any that check.csv holds."""
    texts = [row for row in documents(data) if not is_reserved(row[1])]
    texts += [
        ("stories", own.id, own.text) for own in stories(data).itertuples() if not own.reserved
    ]
    rows = [
        (source, author, sentence)
        for source, author, text in texts
        for piece in BOUNDARY.split(text)
        if 2 <= len((sentence := " ".join(piece.split())).split()) <= 60
        and not sentence.startswith(">")
        and "http" not in sentence
    ]
    frame = pd.DataFrame(rows, columns=["source", "author", "text"]).drop_duplicates("text")
    frame = frame[~frame["text"].isin(pd.read_csv(data / "cues/check.csv")["text"])]
    frame["hash"] = frame["text"].map(digest)
    frame["first_person"] = frame["text"].map(lambda text: bool(FIRST_PERSON.search(text)))
    return frame.reset_index(drop=True)


def screenplay_blocks(data: Path) -> Iterator[tuple[str, str]]:
    """Yields the kind and the text of each speech and paragraph of action in the excerpts."""
    for path in sorted(data.glob("screenplay-lines/*.txt")):
        lines = path.read_text(errors="replace").split("\n")
        tags = path.with_suffix(".tags").read_text().split()
        for tag, block in groupby(zip(tags, lines, strict=False), key=lambda line: line[0]):
            if kind := {"D": "speech", "N": "action"}.get(tag):
                yield kind, " ".join(line for _, line in block)


def stage_blocks(data: Path) -> Iterator[tuple[str, str]]:
    """As `screenplay_blocks`, for the parts and scenes that are not reserved."""
    for row, text in enumerate(pd.read_excel(data / "characters/backstage.xlsx")["text"]):
        if not is_reserved_part(str(row)):
            yield "speech", text
    scenes = pd.read_csv(data / "characters/friends-personality.csv")
    for scene, text in zip(scenes["scene_id"], scenes["text"], strict=True):
        if not is_reserved_part(scene):
            for line in re.findall(r"</b>: (.*?)(?:<br>|$)", text):
                yield "speech", re.sub(r"\(.*?\)", "", html.unescape(line))
            for direction in re.findall(r"\(([A-Z][^()<]+)\)", text):
                yield "action", html.unescape(direction)


def fiction_pool(data: Path) -> pd.DataFrame:
    """Distinct sentences of dialogue and of action."""
    rows = [
        (kind, part)
        for kind, text in chain(screenplay_blocks(data), stage_blocks(data))
        for part in BOUNDARY.split(" ".join(text.split()))
        if len(part.split()) > 1
    ]
    frame = pd.DataFrame(rows, columns=["kind", "text"]).drop_duplicates("text")
    return frame.assign(source="fiction", hash=frame["text"].map(digest))
