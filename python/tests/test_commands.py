"""Each function gives what its command writes."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import traitlens


def assert_same(frame, file):
    frame.to_csv("frame.csv", index=False)
    assert len(frame) > 0
    pd.testing.assert_frame_equal(pd.read_csv("frame.csv"), pd.read_csv(file), check_dtype=False)


@pytest.fixture
def labelled(diaries, command):
    table = diaries.assign(tidy=diaries["author"].str[-1].astype(int) % 2)
    table.to_csv("in.csv", index=False)
    return table


@pytest.mark.parametrize(
    "form",
    [
        lambda table: table,
        lambda table: table.set_index("author"),
        lambda table: table.astype({"author": "category"}),
        lambda table: "in.csv",
        lambda table: ["in.csv"],
        pl.from_pandas,
        lambda table: pl.from_pandas(table).lazy(),
        pa.Table.from_pandas,
    ],
)
def test_assess(labelled, command, form):
    command("assess", "in.csv", "-o", "study")
    study = traitlens.assess(form(labelled), author="author", text="text")
    for name in ("profiles", "facets", "evidence"):
        assert_same(getattr(study, name), f"study/{name}.csv")


def test_cues_and_embed_keep_every_row(command):
    texts = ["I love big parties.", None, "I worry about everything."]
    pd.DataFrame({"n": [1, 2, 3], "text": texts}).to_csv("in.csv", index=False)
    command("cues", "in.csv", "-o", "cues.csv")
    command("embed", "in.csv", "-o", "vectors.npy")
    for form in (list, pd.Series, pl.Series, pa.array, np.array):
        assert_same(traitlens.cues(form(texts)), "cues.csv")
        np.testing.assert_array_equal(traitlens.embed(form(texts)), np.load("vectors.npy"))


def test_match(labelled, command):
    command("match", "in.csv", "--target", "shy, curious", "-o", "m.csv", "--evidence", "e.csv")
    assert_same(traitlens.match(labelled, {"extraversion": 0, "openness": 1}), "m.csv")
    assert_same(traitlens.match_evidence(labelled, "RxxxI"), "e.csv")


def test_vectors_and_features(labelled, command, capfd):
    command("vectors", "in.csv", "--set", "disorders", "-o", "vectors")
    command("features", "in.csv", "--features", "style", "-o", "features.csv")
    capfd.readouterr()
    assert_same(traitlens.vectors(labelled, set="disorders"), "vectors/scores.csv")
    assert_same(traitlens.features(labelled, features="style"), "features.csv")
    assert capfd.readouterr().out == ""


def test_evaluate_train_and_predict(labelled, command):
    flags = ["--label", "tidy", "--features", "words", "--learner", "logistic"]
    options = {"features": "words", "learner": "logistic"}
    command("evaluate", "in.csv", *flags, "--folds", 2, "-o", "results")
    command("train", "in.csv", *flags, "-o", "model")
    command("predict", "model", "in.csv", "-o", "predicted.csv", "--explain", "why.csv")
    texts, labels = labelled[["author", "text"]], labelled[["author", "tidy"]].drop_duplicates()
    metrics = traitlens.evaluate(texts, "tidy", labels=labels, folds=2, **options)
    assert_same(metrics, "results/metrics.csv")
    model = pickle.loads(pickle.dumps(traitlens.train(labelled, "tidy", **options)))
    assert_same(model.predict(texts), "predicted.csv")
    assert_same(traitlens.predict("model", texts, explain="own.csv"), "predicted.csv")
    assert_same(pd.read_csv("own.csv"), "why.csv")


def test_labels(command):
    table = pd.DataFrame({"author": ["ann", "bo"], "text": ["I'm an INTJ.", "I am 34 years old."]})
    table.to_csv("in.csv", index=False)
    command("labels", "in.csv", "-o", "labels.csv")
    assert_same(traitlens.labels(table), "labels.csv")


def test_screenplay(command, examples):
    script = examples / "lighthouse.fountain"
    command("screenplay", script, "-o", "lines.csv")
    command("assess", script, "-o", "study")
    lines = traitlens.screenplay(script)
    assert_same(lines, "lines.csv")
    assert_same(traitlens.assess(lines).profiles, "study/profiles.csv")
    assert set(traitlens.screenplay(script.read_text())["character"]) == set(lines["character"])
