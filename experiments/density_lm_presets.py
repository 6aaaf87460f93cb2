"""The language model's presets. docs/language-model.md gives the scores measured with them."""

from pydantic import Field

from rr_keras.density_lm.config import LanguageModelConfig
from rr_keras.training.config import TrainingConfig

PTB_TRAINING_TOKENS = 929_589


class LanguageModelSettings(LanguageModelConfig, TrainingConfig):
    vocabulary_size: int = Field(10_000, ge=3)
    synthetic: bool = False  # generated text, unless --train_file is given


def _epochs(count: int, batch_size: int) -> dict[str, int]:
    """A budget on Penn Treebank, with a validation after each epoch."""
    steps = -(-PTB_TRAINING_TOKENS // batch_size)
    return {"batch_size": batch_size, "steps": count * steps, "validate_every": steps}


# Section 5.3 to the letter.
LITERAL = LanguageModelSettings.model_validate(
    {
        **_epochs(25, batch_size=128),
        "initialization": "uniform",
        "optimizer": "sgd",
        "learning_rate": 1,
        "momentum": 0.9,
        "average_decay": 0,
        "plateau_patience": 1,
        "plateau_gain": 1,
        "plateau_factor": 0.5,
        "plateau_floor": 0.01,
    }
)
# The paper's sizes and schedule, with the start and the optimiser under which SMALL learns.
PAPER = LITERAL.changed(
    {
        "initialization": "he",
        "batch_norm": True,
        "optimizer": "adam",
        "learning_rate": 0.001,
        "rho": 0.999,
        # Most words are in no batch for hundreds of steps. With the usual 1e-7, Adam moves their
        # weights at full speed all the same, and the network silences its features in defence.
        "epsilon": 1e-4,
        "clip_norm": 5,
        "warmup_steps": 50,
    }
)
SMALL = PAPER.changed(
    {
        **_epochs(4, batch_size=128),
        "dimension": 32,
        "first_width": 32,
        "middle_width": 64,
        "decay": 0.3,
        "dropout": 0,
        "learning_rate": 0.002,
        "schedule": "cosine",
    }
)
DEMO = SMALL.changed(
    {
        "synthetic": True,
        "first_width": 16,
        "middle_width": 32,
        "last_width": 64,
        "lstm_size": 64,
        "batch_size": 64,
        "steps": 800,
        "learning_rate": 0.005,
        "validate_every": 200,
    }
)
# Kim et al. (2016), for lstm_char_small: 20 rows of 35 tokens and plain SGD.
LSTM = LITERAL.changed(
    {**_epochs(25, batch_size=700), "unroll": 35, "momentum": 0, "clip_norm": 5, "plateau_floor": 0}
)
PRESETS = {"paper": PAPER, "small": SMALL, "demo": DEMO, "literal": LITERAL, "lstm": LSTM}
