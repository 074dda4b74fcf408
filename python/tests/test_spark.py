"""Real PySpark, with two worker processes that have an empty model cache and may not download."""

import os
import sys
from importlib import import_module
from itertools import product

import pandas as pd
import pytest
import traitlens
import traitlens.spark
from pyspark import TaskContext
from pyspark.sql import SparkSession


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "7",
        "spark.executorEnv.HF_HUB_CACHE": str(tmp_path_factory.mktemp("empty")),
        "spark.executorEnv.HF_HUB_OFFLINE": "1",
    }
    session = SparkSession.builder.master("local[2,3]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="module")
def comments(diaries):
    """Short rows; one author has most, and some are repeats, a bot's or removed."""
    rows = diaries.assign(body=diaries["text"].str.split(". ", regex=False)).explode("body")
    rows = rows[["author", "body"]].reset_index(drop=True)
    rows.loc[rows.index % 3 > 0, "author"] = "busy"
    odd = pd.DataFrame(
        {"author": ["AutoModerator", "007", "007"], "body": ["Hi", "[removed]", None]}
    )
    rows = pd.concat([rows, rows.head(20), odd], ignore_index=True)
    return rows.assign(subreddit="diary", id=[f"c{row}" for row in rows.index])


def assert_same(found, expected, order):
    found, expected = (
        table.replace("", None).sort_values(order, ignore_index=True).astype(expected.dtypes)
        for table in (found.toPandas(), expected)
    )
    assert len(found) > 0
    pd.testing.assert_frame_equal(found, expected)


def failing_once(stage, log):
    """A stage whose tasks hand over all their rows and then fail, on their first attempt."""

    def run(*arguments):
        yield from getattr(import_module("traitlens.spark"), stage)(*arguments)
        task = TaskContext.get()
        (log / f"{stage} {task.attemptNumber()} {os.getpid()}").touch()
        if task.attemptNumber() == 0:
            raise RuntimeError("a worker was lost")

    return run


def test_tables_equal_one_machines_even_if_every_task_fails_once(
    spark, comments, monkeypatch, tmp_path
):
    rows = comments.astype(object).where(comments.notna(), None).to_numpy().tolist()
    frame = spark.createDataFrame(rows, list(comments.columns))
    with monkeypatch.context() as patch:
        for name in ("_find", "_score"):
            # By name, so that a worker calls its own unpatched function.
            patch.setattr(traitlens.spark, name, failing_once(name, tmp_path))
        study = traitlens.spark.assess(frame, author="author", text="body", partitions=2)
    expected = traitlens.assess(comments)
    assert_same(study.profiles, expected.profiles, ["author"])
    assert_same(study.facets, expected.facets, ["author", "domain", "facet"])
    assert_same(study.evidence, expected.evidence, ["document", "start"])
    stages, attempts, workers = zip(
        *(file.name.split() for file in tmp_path.iterdir()), strict=True
    )
    assert set(zip(stages, attempts, strict=True)) == set(product(["_find", "_score"], "01"))
    assert len(set(workers)) > 1


def test_one_authors_documents_go_to_every_task(spark, monkeypatch, tmp_path):
    def counting(parcel, call, batches):
        (tmp_path / str(TaskContext.get().partitionId())).write_text(str(sum(map(len, batches))))
        return iter(())

    monkeypatch.setattr(traitlens.spark, "_find", counting)
    frame = spark.range(400, numPartitions=1).selectExpr("'busy' author", "'Post ' || id text")
    traitlens.spark.assess(frame, partitions=4).profiles.collect()
    counts = [int(file.read_text()) for file in tmp_path.iterdir()]
    assert len(counts) == 4 and sum(counts) == 400 and max(counts) < 150


def test_a_bank_reaches_the_workers(spark, diaries, examples):
    options = {
        "bank": examples / "banks/loneliness.csv",
        "detector": "similarity",
        "threshold": 0.3,
    }
    frame = spark.createDataFrame(diaries.to_numpy().tolist(), list(diaries.columns))
    profiles, _ = traitlens.spark.assess(frame, partitions=2, **options)
    expected = traitlens.assess(diaries, **options).profiles
    ranks = [column for column in expected if column.endswith("_percentile")]
    assert_same(profiles.drop(*ranks), expected.drop(columns=ranks), ["author"])


def test_a_wrong_column_fails_before_any_task(spark):
    with pytest.raises(traitlens.TraitlensError, match='no column "essay"'):
        traitlens.spark.assess(
            spark.createDataFrame([("a", "b")], ["author", "text"]), text="essay"
        )
