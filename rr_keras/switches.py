"""Variants as class attributes, for any model."""

import inspect
from collections.abc import Iterable

from rr_keras.errors import UserError, unknown


def check_switch_names(variant: type, base: type, switches: Iterable[str]) -> None:
    """Refuses what a run could not store; it would silently train or load another model."""
    valid, order = list(switches), variant.__mro__
    for own in (parent for parent in order if parent not in base.__mro__):
        for name, value in vars(own).items():
            if name in valid:
                if order.index(own) > order.index(base):
                    raise UserError(
                        f"{own.__name__}.{name} would be ignored. In {variant.__name__}'s "
                        f"parents, list {own.__name__} before {base.__name__}."
                    )
            elif inspect.isfunction(value) and (hasattr(base, name) or not name.startswith("_")):
                raise UserError(
                    f"{own.__name__} defines the method {name!r}. A variant sets switches only; "
                    "new behaviour goes in a layer of your own."
                )
            elif not name.startswith("_"):
                raise unknown(f"switch in {own.__name__}:", name, valid)
