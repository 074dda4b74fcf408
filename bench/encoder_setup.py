"""Prepares the inputs and the peers' int8 models for speed.py."""

import argparse
import re
import sys
from pathlib import Path

import encoder_peers as peers
import nncf
import numpy as np
import onnx
import openvino
import pandas as pd
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from tokenizers import Tokenizer

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))

from corpus import is_reserved  # noqa: E402

BANK = Path(__file__).parent.parent / "banks/big-five.csv"


def write_inputs(data: Path, work: Path, sentence_count: int, comment_count: int) -> list[str]:
    """The timed inputs are by reserved authors, on whom nothing was trained or tuned."""
    posts = pd.read_parquet(data / "reddit-mbti/reddit_mbti.parquet").dropna(subset="post")
    every = posts.assign(
        author=posts["redditor_id"], text=posts["post"].str.split(" ||| ", regex=False)
    )
    every = every.explode("text")[["author", "text", "text_type"]]
    every.to_csv(work / "all.csv", index=False, columns=["author", "text"])
    is_unseen = every["author"].map(is_reserved) & every["text_type"].str.contains("comment")
    unseen = every[is_unseen][["author", "text"]]
    unseen.head(comment_count).to_csv(work / "comments.csv", index=False)
    person = unseen.tail(200).assign(author="one")
    person[person["text"].str.split().str.len().cumsum() <= 1000].to_csv(
        work / "person.csv", index=False
    )
    sentences = [
        sentence
        for text in unseen["text"].sample(frac=1, random_state=0)
        for sentence in re.split(r"(?<=[.!?])\s+|\n+", text)
        if re.search(r"\bI\b", sentence)
    ]
    pd.DataFrame({"text": sentences[:sentence_count]}).to_csv(work / "sentences.csv", index=False)
    return sentences[-300:]


def write_models(work: Path, calibration: list[str]) -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(peers.MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    tokenizer.save(str(work / "tokenizer.json"))
    exported = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    (work / "float.onnx").write_bytes(Path(exported).read_bytes())

    fused = optimize_model(str(work / "float.onnx"), "bert", num_heads=12, hidden_size=384)
    fused.save_model_to_file(str(work / "fused.onnx"))
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(
        work / "fused.onnx", work / "int8.onnx", per_channel=True, extra_options=options
    )

    samples = nncf.Dataset([peers.model_inputs([ids]) for ids in peers.tokenize(work, calibration)])
    model = openvino.convert_model(work / "float.onnx")
    quantised = nncf.quantize(
        model, samples, model_type=nncf.ModelType.TRANSFORMER, subset_size=100
    )
    openvino.save_model(quantised, work / "int8.xml")

    encode = peers.load("onnxruntime", work, 16)
    np.save(work / "bank.npy", encode(list(pd.read_csv(BANK)["statement"])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sentences", type=int, default=10_000)
    parser.add_argument("--comments", type=int, default=10_000)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    calibration = write_inputs(
        arguments.data, arguments.work, arguments.sentences, arguments.comments
    )
    write_models(arguments.work, calibration)


if __name__ == "__main__":
    main()
