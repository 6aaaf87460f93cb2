"""What happens between two hops."""

from typing import Any

import keras

from rr_keras.backend.types import Tensor
from rr_keras.reader.config import Ruminate
from rr_keras.reader.layers.ruminate import Summarization
from rr_keras.reader.variants import Switches


class Rumination(keras.Layer):
    """One reading that rewrites the encodings: attention, a summary, and the ruminate layers."""

    def __init__(
        self, switches: Switches, units: int, dropout: float, local_summary: bool, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.local_summary = local_summary

        def ruminate(chosen: Ruminate | None, name: str) -> keras.Layer | None:
            return chosen and switches.ruminate_layer(chosen, dropout, name=name)

        sides = (switches.query_ruminate, switches.context_ruminate)
        self.summarises = any(side and side.read_summary for side in sides)
        if self.summarises:
            self.attention = switches.attention_layer(name="attention")
            self.summarization = Summarization(units, dropout, name="summarization")
        self.query_layer = ruminate(switches.query_ruminate, "query")
        self.context_layer = ruminate(switches.context_ruminate, "context")

    def build(self, input_shape: Any) -> None:
        """The sublayers build themselves when they are first called."""

    def call(
        self,
        context: Tensor,
        query: Tensor,
        in_context: Tensor,
        in_query: Tensor,
        training: bool = False,
    ) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
        seen, summary, states = {}, None, None
        if self.summarises:
            flow, seen["interaction"] = self.attention(context, query, in_context, in_query)
            summary, states = self.summarization(flow, in_context, training=training)
        if self.query_layer:
            query, seen["query_gate"] = self.query_layer(
                query, summary=summary, present=in_query, training=training
            )
        if self.context_layer:
            read = states if self.local_summary else summary
            context, seen["context_gate"] = self.context_layer(
                context, summary=read, present=in_context, training=training
            )
        return context, query, seen

    def start_matching(self) -> None:
        start_matching(self.query_layer, self.context_layer, self.summarises and self.attention)


def start_matching(*layers: Any) -> None:
    """Gives the matching initialisation to those layers that have one."""
    for layer in layers:
        if hasattr(layer, "start_matching"):
            layer.start_matching()
