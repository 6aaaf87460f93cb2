"""Sizes and rates, which a preset sets, and switches, which a variant sets."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field, model_validator

from rr_keras.errors import UserError
from rr_keras.settings import Settings

WORD_LENGTH = 16  # characters read from each word
CHARACTER_COUNT = 256  # rows of the character table


class ReaderConfig(Settings):
    """The defaults are the paper's (section 5.1) where it gives one."""

    hidden_size: int = Field(default=100, ge=1, le=4096)  # d
    char_size: int = Field(default=8, ge=1, le=4096)
    char_filters: int = Field(default=100, ge=1, le=4096)
    char_width: int = Field(default=5, ge=1, le=WORD_LENGTH)
    learnt_word_size: int = Field(default=100, ge=1, le=4096)  # without pretrained vectors
    dropout: float = Field(default=0.2, ge=0, lt=1)
    initialization: Literal["matching", "glorot"] = "matching"

    # Additions to the paper's model.
    match_features: bool = False  # the encoder is told which words both texts have
    trained_words: int = Field(default=0, ge=0)  # the commonest, whose pretrained vectors train
    local_summary: bool = False  # the context ruminate layer reads each token's summariser state
    self_attention: bool = False  # between the two modelling LSTMs

    l2_weight: float = Field(default=1e-4, ge=0)
    similarity_weight: float = Field(default=1, ge=0)
    # Shares of the budget between which the similarity loss grows from 0 to its weight.
    similarity_start: float = Field(default=1 / 3, ge=0, le=1)
    similarity_full: float = Field(default=2 / 3, ge=0, le=1)

    max_train_tokens: int = Field(default=400, ge=1)  # a longer passage trains on a window
    bucket_step: int = Field(default=16, ge=1, le=1024)  # passages are padded to a multiple of this

    @model_validator(mode="after")
    def _phases_are_ordered(self) -> Self:
        if self.similarity_full < self.similarity_start:
            raise ValueError("similarity_full must not be less than similarity_start")
        return self


@dataclass(frozen=True)
class Ruminate:
    """What a ruminate layer reads and keeps."""

    summary_lstm: bool  # a BiLSTM runs over the tiled summary
    read_summary: bool = True  # z and f read the summary
    read_encoding: bool = True  # z and f read the encoding
    carry_encoding: bool = True  # f lets the encoding through

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, bool):
                raise UserError(f"{name} is {value!r}; it must be True or False.")
        if not (self.read_summary or self.read_encoding):
            raise UserError("A ruminate layer must read the summary, the encoding or both.")


QRL = Ruminate(summary_lstm=False)  # Eqs. 3-5
CRL = Ruminate(summary_lstm=True)  # Eqs. 6-8
