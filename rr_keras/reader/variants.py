"""The switches that a variant sets, and their stored form."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import keras

from rr_keras.errors import UserError
from rr_keras.reader.config import CRL, QRL, Ruminate
from rr_keras.reader.layers.attention import AttentionFlow
from rr_keras.reader.layers.ruminate import RuminateLayer
from rr_keras.switches import check_switch_names


class Switches:
    """The full model's switches. A variant overrides some, as class attributes."""

    hops: int = 2  # with one there is nothing to ruminate on: BiDAF
    query_ruminate: Ruminate | None = QRL
    context_ruminate: Ruminate | None = CRL
    l2_loss: bool = True
    similarity_loss: bool = True
    phase_in_similarity: bool = True
    span_limit: int | None = 15  # end minus start, in tokens
    match_full_size: bool = False  # widens a one-hop model to the full one's parameter count
    attention_layer: type[keras.Layer] = AttentionFlow
    ruminate_layer: type[keras.Layer] = RuminateLayer


NAMES = tuple(Switches.__annotations__)
_LAYERS = ("attention_layer", "ruminate_layer")
_RUMINATES = ("query_ruminate", "context_ruminate")


def check(variant: type[Switches], base: type) -> None:
    check_switch_names(variant, base, NAMES)
    for name, kind in Switches.__annotations__.items():
        value = getattr(variant, name)
        if name in _LAYERS:
            fits = isinstance(value, type) and issubclass(value, keras.Layer)
        else:
            fits = isinstance(value, kind) and isinstance(value, bool) == (kind is bool)
        if not fits:
            expected = getattr(kind, "__name__", kind) if name not in _LAYERS else "a layer class"
            raise UserError(f"{variant.__name__}.{name} is {value!r}; it must be {expected}.")
    if variant.hops < 1 or (variant.span_limit or 0) < 0:
        raise UserError(f"{variant.__name__} needs hops >= 1 and span_limit >= 0.")
    if variant.match_full_size and variant.hops > 1:
        raise UserError(f"{variant.__name__}: match_full_size is for models of one hop.")


def to_stored(variant: Switches | type[Switches]) -> dict[str, Any]:
    stored = {name: getattr(variant, name) for name in NAMES}
    for name in _RUMINATES:
        stored[name] = stored[name] and dataclasses.asdict(stored[name])
    for name in _LAYERS:
        layer = stored[name]
        stored[name] = keras.saving.get_registered_name(layer)
        if keras.saving.get_registered_object(stored[name]) is None:
            raise UserError(
                f"Put @keras.saving.register_keras_serializable() above class {layer.__name__}, "
                "so that a run can name the layer."
            )
    return stored


def from_stored(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Class attributes again. A user's own layer is looked up by name, never imported."""
    values = {name: stored[name] for name in NAMES}
    for name in _RUMINATES:
        values[name] = values[name] and Ruminate(**values[name])
    for name in _LAYERS:
        values[name] = keras.saving.get_registered_object(stored[name])
        if values[name] is None:
            raise UserError(
                f"This reader uses the layer {stored[name]!r}. Import the file that defines it "
                "first; on the command line, give --layers FILE.py."
            )
    return values


def widened(hidden_size: int, embedding_size: int) -> int:
    """The d at which one hop has about as many weights as the full model at `hidden_size`.

    Past the embeddings, one hop has 128 d² + (8 e + 58) d, and two have 256 d² + (8 e + 88) d.
    """
    target = 256 * hidden_size**2 + (8 * embedding_size + 88) * hidden_size
    linear = 8 * embedding_size + 58
    return round((math.sqrt(linear**2 + 4 * 128 * target) - linear) / (2 * 128))
