"""Sizes and rates, which a preset sets, and the blocks that a variant stacks."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field, field_validator

from rr_keras.density_lm.alphabet import ALPHABETS
from rr_keras.errors import UserError
from rr_keras.settings import Settings

PAPER_WIDTH = 192
Hamiltonian = Literal["dense", "diagonal", "zero"]
Weighting = Literal["tf_idf", "uniform"]


class LanguageModelConfig(Settings):
    """The defaults are the paper's (Table 1, section 5.3), except for `initialization`."""

    dimension: int = 70  # d, the size of the alphabet
    window: int = Field(35, ge=1, le=1024)  # words that a prediction reads
    decay: float = Field(1, gt=0, le=1)  # ours: a word's weight is this share of the next one's

    # What the paper's 192 channels become in each stage. Other widths keep their ratio to it.
    first_width: int = Field(PAPER_WIDTH, ge=1, le=4096)
    middle_width: int = Field(PAPER_WIDTH, ge=1, le=4096)
    last_width: int = Field(PAPER_WIDTH, ge=1, le=4096)
    dropout: float = Field(0.5, ge=0, lt=1)
    batch_norm: bool = False  # ours; a trained one folds into the layer after it
    initialization: Literal["he", "uniform"] = "he"
    precision: Literal["float32", "mixed_bfloat16"] = "float32"  # of training

    lstm_size: int = Field(300, ge=1, le=4096)
    unroll: int = Field(16, ge=1)  # the LSTM reads a batch as rows of this many tokens

    @field_validator("dimension")
    @classmethod
    def _has_an_alphabet(cls, dimension: int) -> int:
        if dimension not in ALPHABETS:
            raise ValueError(f"the alphabets have {' or '.join(map(str, ALPHABETS))} symbols")
        return dimension

    def scaled(self, width: int, stage: int = 3) -> int:
        """A width of the paper's at this preset's size."""
        stage_width = (self.first_width, self.middle_width, self.last_width)[stage - 1]
        return max(1, round(width * stage_width / PAPER_WIDTH))


@dataclass(frozen=True)
class Block:
    """An mlpconv layer (Eq. 9) at the paper's size: a convolution, then an MLP at each place."""

    stage: Literal[1, 2, 3]  # which of the preset's three widths scales it
    kernel: int
    filters: int
    mlp: tuple[int, ...] = ()
    pool: bool = False  # 2x2 max pooling follows

    def __post_init__(self) -> None:
        if min(self.kernel, self.filters, *self.mlp) < 1:
            raise UserError(f"The sizes in {self} must be positive.")
