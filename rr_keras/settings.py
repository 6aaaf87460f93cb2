"""Checked, immutable settings."""

from collections.abc import Mapping
from typing import Any, Self

import pydantic

from rr_keras.errors import UserError, unknown


class Settings(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with some settings replaced; strings are read as the setting's type."""
        fields = type(self).model_fields
        for name in changes:
            if name not in fields:
                raise unknown("setting", name, sorted(fields))
        try:
            return self.model_validate({**self.model_dump(), **changes})
        except pydantic.ValidationError as error:
            problem = error.errors()[0]
            name = f" {problem['loc'][0]}={problem['input']}" if problem["loc"] else "s"
            cause = problem["msg"].removeprefix("Value error, ")
            raise UserError(f"Bad setting{name}: {cause}.") from None

    @classmethod
    def picked_from(cls, values: Mapping[str, Any]) -> Self:
        """This class's share of a wider set of settings."""
        return cls().changed({name: values[name] for name in cls.model_fields if name in values})
