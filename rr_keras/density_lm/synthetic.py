"""Generated text, in which a word depends on the one or two before it."""

import numpy as np

_ACTIONS = {
    "cat": ["chases mice", "drinks milk", "sleeps indoors"],
    "dog": ["chases cars", "buries bones", "sleeps outside"],
    "bank": ["raises rates", "lends money", "buys bonds"],
    "farmer": ["raises sheep", "grows wheat", "buys land"],
    "judge": ["hears appeals", "writes opinions", "quotes law"],
    "poet": ["writes verse", "drinks wine", "quotes homer"],
}
_ADJECTIVES = ["old", "young", "quiet", "famous", "lazy"]
_ENDINGS = ["", "", "on monday", "no more", "every day", "for N years"]


def generate(count: int, seed: int) -> list[list[str]]:
    """Sentences such as "the old farmer grows wheat every day"."""
    choose = np.random.default_rng(seed).choice

    def sentence() -> str:
        subject = choose(list(_ACTIONS))
        adjective = choose(_ADJECTIVES) if choose(2) else ""
        return f"the {adjective} {subject} {choose(_ACTIONS[subject])} {choose(_ENDINGS)}"

    return [sentence().split() for _ in range(count)]
