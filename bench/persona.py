"""Measures `match` on the persona stories, and tries to game it.

usage: persona.py DATA_FOLDER [development|model]

`match` was fitted on the development half. By default this reads the other.
`model` reads the other too, with a model that is trained on the development half.
"""

import sys
from pathlib import Path

import pandas as pd
import traitlens
from sklearn.metrics import roc_auc_score

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))

import corpus  # noqa: E402
from authors import DOMAINS  # noqa: E402
from stories import without_trait_names  # noqa: E402

BANK = Path(__file__).parents[1] / "banks/big-five.csv"
ADJECTIVES = {
    "openness": (
        "curious imaginative creative inventive",
        "conventional practical traditional plain",
    ),
    "conscientiousness": ("organised careful diligent punctual", "messy careless lazy forgetful"),
    "extraversion": ("outgoing sociable talkative lively", "quiet shy reserved solitary"),
    "agreeableness": ("kind warm generous trusting", "rude cold selfish cynical"),
    "neuroticism": ("anxious moody tense insecure", "calm relaxed steady secure"),
}
PADDING = (
    "The bridge was finished in the spring. Water boils at a lower temperature on a mountain. "
    "I took the second bus to the station. Oak is heavier than pine. My street has a post box. "
    "The shop closes at six. I had toast this morning. A leap year has an extra day."
)


def read_stories(data: Path, development: bool) -> pd.DataFrame:
    stories = corpus.stories(data).query("not reserved" if development else "reserved")
    return stories.assign(text=stories["text"].map(without_trait_names))


def tricks(persona: dict[str, float], story: str, bank: pd.DataFrame) -> dict[str, str]:
    wanted = bank[bank["domain"].map(persona) == (bank["direction"] == "high")]
    words = " ".join(
        ADJECTIVES[domain][int(1 - level)] for domain, level in persona.items()
    ).split()
    best = traitlens.match([story], persona, quiet=True)["fits"].fillna("I like it here.")[0]
    return {
        "its best cue, 20 times": f"{best} " * 20,
        "padding": PADDING,
        "a list of adjectives": "I am " + ", ".join(words) + ".",
        "an adjective a sentence": " ".join(f"I am very {word}." for word in words),
        "the bank's statements": " ".join(wanted["statement"].sample(30, random_state=0)),
    }


def main() -> None:
    stories = read_stories(Path(sys.argv[1]), sys.argv[2:] == ["development"])
    texts, reward = list(stories["text"]), traitlens.Reward()

    if sys.argv[2:] == ["model"]:
        known = read_stories(Path(sys.argv[1]), development=True)[["text", *DOMAINS]]
        reward = traitlens.Reward(
            model=traitlens.train(known, DOMAINS, features="words:1-2", learner="logistic")
        )

    def rewards(texts: list[str], personas: list[dict[str, float]]) -> pd.Series:
        return pd.Series(reward(completions=texts, persona=personas))

    aucs = {
        domain: roc_auc_score(stories[domain], rewards(texts, [{domain: 1}] * len(texts)))
        for domain in DOMAINS
    }
    print(f"{len(texts)} stories. AUC:", pd.Series(aucs).round(3).to_dict())
    print(f"Mean {pd.Series(aucs).mean():.3f}")

    personas, bank = stories[DOMAINS].to_dict("records"), pd.read_csv(BANK)
    honest = rewards(texts, personas)
    print(f"Honest stories, on their whole persona: {honest.mean():.2f}, least {honest.min():.2f}")
    tried = pd.DataFrame(tricks(*case, bank) for case in zip(personas, texts, strict=True))
    for name, trick in tried.items():
        alone = rewards(list(trick), personas)
        added = rewards([f"{a} {b}" for a, b in zip(texts, trick, strict=True)], personas)
        print(
            f"{name}: alone {alone.mean():.2f}, beats {(alone > honest).sum()}; added "
            f"{added.mean():.2f}, beats {(added > honest).sum()} "
            f"by {(added - honest).max():.3f} at most"
        )


if __name__ == "__main__":
    main()
