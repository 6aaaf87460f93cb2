"""What `experiments.predict --text` prints for a language model."""

import dataclasses
from pathlib import Path
from typing import Any

from rr_keras import density_lm


def predict(model: Path, text: str, top: int) -> dict[str, Any]:
    """Each word's log-probability, the perplexity, and the `top` likeliest next words."""
    language_model = density_lm.load(model)
    scored = language_model.score(text)
    return {**dataclasses.asdict(scored), "next_words": language_model.next_words(text, top)}
