"""What a token is told about the other text before it is encoded. Not in the paper."""

from keras import ops

from rr_keras.backend.types import Tensor

_SCALE = 2  # Five features must count among a hundred or more.


def match_features(context: Tensor, query: Tensor, word_keys: Tensor) -> list[Tensor]:
    """Tokens [B, C] and [B, Q] to [B, C, 5] and [B, Q, 5].

    The features say whether the other text has the token as written, in any case, and as a stem;
    how rare its stem is in the passage; and the product of the last two.
    """
    context_keys, query_keys = (
        [tokens, *ops.unstack(ops.take(word_keys, tokens, axis=0), 2, axis=-1)]
        for tokens in (context, query)
    )

    def features(own: list[Tensor], other: list[Tensor]) -> Tensor:
        found = [ops.minimum(_counts(*keys), 1) for keys in zip(own, other, strict=True)]
        rarity = 1 / ops.maximum(_counts(own[-1], context_keys[-1]), 1)
        return _SCALE * ops.stack([*found, rarity, found[-1] * rarity], axis=-1)

    return [features(context_keys, query_keys), features(query_keys, context_keys)]


def _counts(keys: Tensor, among: Tensor) -> Tensor:
    """Only padding has the key 0, so no word matches it."""
    return ops.sum(ops.cast(ops.equal(keys[:, :, None], among[:, None, :]), "float32"), axis=-1)
