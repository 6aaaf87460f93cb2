"""Importing the Python files that a user names on the command line."""

import functools
import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from rr_keras.errors import UserError, unknown


def check_reference(reference: str) -> None:
    source, _, name = reference.rpartition(":")
    if not name.isidentifier() or not source:
        raise UserError(f"{reference!r} should look like my_ideas.py:MyVariant.")
    if source.endswith(".py") and not Path(source).is_file():
        raise UserError(f"There is no file {source}.")


@functools.cache
def import_source(source: str) -> ModuleType:
    """Imports a .py file, which may import its neighbours, or an installed module."""
    if not source.endswith(".py"):
        try:
            return importlib.import_module(source)
        except ModuleNotFoundError as error:
            if not f"{source}.".startswith(f"{error.name}."):
                raise  # The module exists, and one of its own imports failed.
            message = f"There is no module {source!r}. A file's name must end in .py."
            raise UserError(message) from None
    path = Path(source).resolve()
    spec = importlib.util.spec_from_file_location(f"user_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise UserError(f"There is no file {source}.")
    sys.path.append(str(path.parent))
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def import_subclass(reference: str, base: type) -> Any:
    source, _, name = reference.rpartition(":")
    members = vars(import_source(source))
    found = {key: v for key, v in members.items() if isinstance(v, type) and issubclass(v, base)}
    if name not in found:
        raise unknown(f"{base.__name__} subclass in {source}:", name, found)
    return found[name]
