"""A sentence encoder with a head for cues, and its fine-tuning."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

import examples
from examples import FACETS, POLES

MOST_TOKENS = 72
BATCH = 64
FACET_LOSS_WEIGHT = 0.3
# A second head reads this layer, so that the product can stop there if it sees no cue.
EARLY_LAYERS = 2
EARLY_LOSS_WEIGHT = 0.3


class Network(nn.Module):
    """Outputs: any cue of each pole, a clear cue of each pole, then each pole's six facets.

    The early head's outputs follow: the first two of those three.
    """

    def __init__(self, base: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        self.encoder = AutoModel.from_pretrained(
            base, add_pooling_layer=False, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        ).requires_grad_(False)
        self.encoder.encoder.requires_grad_(True)
        self.head = nn.Linear(self.encoder.config.hidden_size, POLES * (2 + FACETS))
        self.early_head = nn.Linear(self.encoder.config.hidden_size, 2 * POLES)
        for head in (self.head, self.early_head):
            nn.init.constant_(head.bias[: 2 * POLES], -3.0)

    def tokenize(self, sentences: pd.Series) -> list[list[int]]:
        encoded = self.tokenizer(list(sentences), truncation=True, max_length=MOST_TOKENS)
        return list(encoded["input_ids"])

    def forward(self, tokens: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(input_ids=tokens, output_hidden_states=True).hidden_states
        last, early = (states[layer].float().mean(dim=1) for layer in (-1, EARLY_LAYERS))
        return torch.cat([self.head(last), self.early_head(early)], dim=1)


def batches(tokens: list[list[int]], rows: np.ndarray) -> Iterator[np.ndarray]:
    """Sentences of one length go together, so no work is spent on padding."""
    lengths = np.array([len(tokens[row]) for row in rows])
    for length in np.unique(lengths):
        alike = rows[lengths == length]
        yield from np.array_split(alike, -(-len(alike) // BATCH))


def loss(logits: Tensor, strengths: Tensor, facets: Tensor) -> Tensor:
    cues = torch.cat([strengths > 0, strengths > 1], dim=1).float()
    poles, facet_logits, early = logits.split([2 * POLES, POLES * FACETS, 2 * POLES], dim=1)
    pole_loss, early_loss = (
        functional.binary_cross_entropy_with_logits(outputs, cues, reduction="sum")
        for outputs in (poles, early)
    )
    facet_loss = functional.cross_entropy(
        facet_logits.reshape(-1, FACETS), facets.flatten(), ignore_index=-1, reduction="sum"
    )
    return (pole_loss + FACET_LOSS_WEIGHT * facet_loss + EARLY_LOSS_WEIGHT * early_loss) / BATCH


def fine_tune(network: Network, training: pd.DataFrame, epochs: int, rate: float) -> None:
    tokens = network.tokenize(training["input"])
    strengths = torch.tensor(examples.strengths(training["label"]))
    facets = torch.tensor(examples.facets(training["label"]))
    random = np.random.default_rng(0)
    steps = []
    for _ in range(epochs):
        epoch = list(batches(tokens, random.permutation(len(tokens))))
        steps += [epoch[place] for place in random.permutation(len(epoch))]

    body = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    heads = [*network.head.parameters(), *network.early_head.parameters()]
    groups: list[dict[str, Any]] = [{"params": body}, {"params": heads, "lr": 2e-3}]
    optimiser = torch.optim.AdamW(groups, rate, (0.9, 0.99), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 60, 1, 1.4 * (1 - step / len(steps)))
    )
    started, recent = time.monotonic(), 0.0
    for step, rows in enumerate(steps, 1):
        logits = network(torch.tensor([tokens[row] for row in rows]))
        cost = loss(logits, strengths[rows], facets[rows])
        cost.backward()
        nn.utils.clip_grad_norm_(body, 3.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent += cost.item() / 50
        if step % 50 == 0:
            elapsed = time.monotonic() - started
            print(f"step {step} of {len(steps)}: loss {recent:.3f}, {elapsed:.0f} s", flush=True)
            recent = 0.0
