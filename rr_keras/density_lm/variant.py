"""Switches as class attributes, for the language model and its baselines alike."""

import typing
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import pydantic

from rr_keras.errors import UserError
from rr_keras.switches import check_switch_names


class Variant:
    """A direct subclass is a family, whose annotated attributes are its switches.

    A subclass of a family is a variant, which may only set those.
    """

    _family: ClassVar[type]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if Variant in cls.__bases__:
            cls._family = cls
            return
        kinds = cls._kinds()
        check_switch_names(cls, cls._family, kinds)
        for name, kind in kinds.items():
            try:
                setattr(cls, name, kind.validate_python(getattr(cls, name)))
            except pydantic.ValidationError as error:
                cause = error.errors()[0]["msg"]
                raise UserError(f"Bad switch {name} in {cls.__name__}: {cause}.") from None

    @classmethod
    def switches(cls) -> dict[str, Any]:
        """The family and every switch, as JSON holds them."""
        kinds = cls._kinds().items()
        values = {name: kind.dump_python(getattr(cls, name), mode="json") for name, kind in kinds}
        return {"family": cls._family.__name__, **values}

    @classmethod
    def with_switches(cls, switches: Mapping[str, Any]) -> type[Self]:
        """The variant that `switches()` described, without the file that defined it."""
        values = {name: value for name, value in switches.items() if name != "family"}
        return typing.cast(type[Self], type(f"Stored{cls.__name__}", (cls,), values))

    @classmethod
    def _kinds(cls) -> dict[str, pydantic.TypeAdapter]:
        return {n: pydantic.TypeAdapter(kind) for n, kind in cls._family.__annotations__.items()}
