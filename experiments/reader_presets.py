"""The reader's presets. docs/results.md gives their measured scores."""

from typing import Literal

from pydantic import Field

from rr_keras.reader.config import ReaderConfig
from rr_keras.training.config import TrainingConfig


class ReaderSettings(ReaderConfig, TrainingConfig):
    held_out_share: float = Field(default=0.02, ge=0, le=0.5)
    score_on: Literal["dev", "held_out"] = "dev"  # held_out is for trials, which dev must not steer
    synthetic: bool = False  # generated passages and no pretrained vectors, unless files are given


PAPER = ReaderSettings()
SMALL = PAPER.changed(
    {
        "hidden_size": 32,
        "char_filters": 32,
        "dropout": 0.1,
        "max_train_tokens": 160,
        "bucket_step": 32,
        "steps": 3000,
        "optimizer": "adam",
        "learning_rate": 0.004,
        "rho": 0.99,
        "epsilon": 1e-7,
        "clip_norm": 5,
        "schedule": "cosine",
        "warmup_steps": 100,
    }
)
TUNED = SMALL.changed(
    {
        "hidden_size": 96,
        "char_filters": 64,
        "dropout": 0.2,
        "match_features": True,
        "trained_words": 1000,
        "local_summary": True,
        "self_attention": True,
        "l2_weight": 0,
        "similarity_weight": 0,
        "max_train_tokens": 288,
        "bucket_step": 16,
        "steps": 9900,
        "batch_size": 60,
        "optimizer": "muon",
        "learning_rate": 0.006,
        "weight_decay": 0.1,
        "validate_every": 550,
        "log_every": 50,
    }
)
DEMO = SMALL.changed(
    {
        "synthetic": True,
        "learnt_word_size": 32,
        "bucket_step": 64,
        "steps": 300,
        "warmup_steps": 20,
        "validate_every": 100,
        "log_every": 50,
    }
)
PRESETS = {"paper": PAPER, "small": SMALL, "tuned": TUNED, "demo": DEMO}
