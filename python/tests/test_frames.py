"""The awkward things that real frames have."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import traitlens

TEXTS = ["I love big parties.", "I worry about everything.", None, np.nan]
FRAME = pd.DataFrame({"author": ["20000000000", "7", "20000000000", "8"], "text": TEXTS})
TABLE = pa.Table.from_pandas(FRAME)
NUMBERS = [20_000_000_000, 7, 20_000_000_000, 8]

FORMS = {
    "objects": FRAME.astype(object),
    "categories": FRAME.astype("category"),
    "integer authors": FRAME.assign(author=NUMBERS),
    "integer categories": FRAME.assign(author=pd.Categorical(NUMBERS)),
    "float authors": FRAME.assign(author=[2e10, 7, np.nan, 8]),
    "repeated index": FRAME.set_axis([9, 3, 3, 1]),
    "series by author": FRAME.set_index("author")["text"],
    "other columns": FRAME.assign(
        vector=list(np.ones((4, 300))), raw=b"\xff", month=pd.Period("2020"), any=[{}, 1, "a", None]
    ),
    "strings": TABLE.cast(pa.schema(dict.fromkeys(FRAME.columns, pa.string()))),
    "large strings": TABLE.cast(pa.schema(dict.fromkeys(FRAME.columns, pa.large_string()))),
    "dictionaries": pa.table({name: TABLE[name].dictionary_encode() for name in FRAME}),
    "chunks": pa.concat_tables([TABLE.slice(0, 1), TABLE.slice(1, 0), TABLE.slice(1)]),
    "Polars categories": pl.from_arrow(TABLE).cast(pl.Categorical),
    "Polars NaN": pl.from_arrow(TABLE).with_columns(author=pl.Series([2e10, 7.0, np.nan, 8.0])),
    "lazy": pl.from_arrow(TABLE).lazy(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_plain_frame(form):
    """`match` takes the columns in memory, and `features` through a file."""
    for function in (lambda data: traitlens.match(data, "shy"), traitlens.features):
        found = function(FORMS[form])
        assert list(found["author"]) == ["20000000000", "7", "8"]
        pd.testing.assert_frame_equal(found, function(FRAME))


def test_rows_keep_their_index():
    frame = FRAME.iloc[[1, 0]]
    assert list(frame.join(traitlens.cues(frame)["domain"])["domain"]) == [
        "neuroticism",
        "extraversion",
    ]
    assert list(traitlens.embed(frame["text"]).index) == [1, 0]


def test_an_empty_frame_gives_an_empty_result_or_says_so():
    cues = traitlens.cues(FRAME.head(0))
    assert cues[cues["is_cue"]].shape == (0, 7) and cues["confidence"].dtype == float
    assert traitlens.embed([]).shape == (0, 384)
    with pytest.raises(traitlens.TraitlensError, match="no documents"):
        traitlens.assess(FRAME.head(0))


def test_half_an_emoji_is_no_failure():
    texts = ["I love big parties \ud83d"]
    for form in (texts, {"text": texts}):
        assert list(traitlens.cues(form)["text"]) == ["I love big parties \ufffd"]
    assert traitlens.Reward("outgoing")(completions=texts)[0] > 0


def test_a_dict_of_strings_is_not_read_letter_by_letter():
    with pytest.raises(TypeError, match="a dict holds columns"):
        traitlens.assess({"author": "ann", "text": "Hi."})
    with pytest.raises(traitlens.TraitlensError, match="author has 2, text has 1"):
        traitlens.features({"author": ["ann", "bo"], "text": ["Hi."]})


def test_numbers_name_authors_and_set_options_whatever_their_type():
    study = traitlens.assess(FORMS["integer authors"], min_cues=1.0, threads=np.int64(1))
    assert study[7].author == "7" and 7 in study and 9 not in study
    assert list(study) == ["20000000000", "7", "8"]
