"""Variants as class attributes, for any model."""

from collections.abc import Iterable

from rr_keras.errors import UserError, unknown


def check_switch_names(variant: type, switches: Iterable[str]) -> None:
    """Refuses what a run could not store; it would silently train or load another model."""
    valid = list(switches)
    for name, value in vars(variant).items():
        if name in valid or name.startswith("_"):
            continue
        if callable(value) and not isinstance(value, type):
            raise UserError(
                f"{variant.__name__} defines the method {name!r}. A variant sets switches only; "
                "new behaviour goes in a layer of your own."
            )
        raise unknown(f"switch in {variant.__name__}:", name, valid)
