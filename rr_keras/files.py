"""Reading users' text files and writing ours whole or not at all."""

import contextlib
import gzip
import hashlib
import json
import os
import uuid
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from rr_keras.errors import UserError


@contextlib.contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Opens UTF-8 text, gzipped if its name ends in .gz."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text ({error.reason}). Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"Cannot read {path}: {reason(error)}.") from None


def read_json(path: Path) -> Any:
    with open_text(path) as file:
        return parse_json(file.read(), path)


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno + first_line - 1}, column {error.colno}"
        raise UserError(f"{path}, {where}: not valid JSON ({error.msg}).") from None
    except (RecursionError, ValueError) as error:
        raise UserError(f"{path}: not usable JSON ({error}).") from None


@contextlib.contextmanager
def write_atomically(path: Path) -> Iterator[IO[bytes]]:
    """Yields a file that replaces `path` only once it is complete and on disk."""
    if path.exists() and not path.is_file():
        raise UserError(f"Cannot write {path}: it is a folder or a device.")
    target = path.resolve()  # Writes through a link.
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {reason(error)}.") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def refuse_overwriting(output: Path, sources: Iterable[str | Path | None]) -> None:
    """Keeps a result off the files, and out of the run folders, that it is made from."""
    for source in filter(None, sources):
        if output.resolve().is_relative_to(Path(source).expanduser().resolve()):
            raise UserError(f"Writing {output} would change {source}. Choose another place.")


def write_text(path: Path, text: str) -> None:
    with write_atomically(path) as file:
        file.write(text.encode())


def write_json(path: Path, value: Any, indent: int | None = 1) -> None:
    write_text(path, json.dumps(value, indent=indent) + "\n")


def file_checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {reason(error)}.") from None


def content_checksum(value: Any) -> str:
    """SHA-256 of a JSON-like value, whatever file it was read from."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def reason(error: BaseException) -> str:
    return getattr(error, "strerror", None) or str(error)
