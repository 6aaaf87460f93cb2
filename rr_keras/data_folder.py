"""The data folder: checksummed downloads and caches."""

import logging
import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rr_keras import files
from rr_keras.errors import UserError

log = logging.getLogger(__name__)
Arrays = dict[str, np.ndarray]
_TIMEOUT_SECONDS = 15


def locate(data_dir: str | Path | None = None) -> Path:
    """The given folder, else $RR_DATA_DIR, else ~/.cache/rr_keras."""
    chosen = data_dir or os.environ.get("RR_DATA_DIR") or "~/.cache/rr_keras"
    return Path(chosen).expanduser().absolute()


@dataclass(frozen=True)
class Download:
    name: str  # the path inside the data folder
    url: str
    sha256: str

    def fetch(self, data_dir: Path) -> Path:
        """The checked file; the network is used only if it is missing."""
        path = data_dir / self.name
        if not path.exists():
            self._download(path)
        elif files.file_checksum(path) != self.sha256:
            raise UserError(
                f"{path} is not the published file: its SHA-256 should be {self.sha256}. "
                "Move it away to download it again."
            )
        return path

    def _download(self, path: Path) -> None:
        import pooch

        log.info("Downloading %s", self.url)
        downloader = pooch.HTTPDownloader(progressbar=True, timeout=_TIMEOUT_SECONDS)
        pooch.get_logger().setLevel(logging.WARNING)
        try:
            pooch.retrieve(self.url, self.sha256, path.name, path.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            cause = "wrong checksum" if "SHA256 hash" in str(error) else _root_cause(error)
            raise UserError(
                f"Could not download {self.url} ({cause}). Fetch it yourself and put it at {path}."
            ) from None


def _root_cause(error: BaseException) -> str:
    return _root_cause(error.__context__) if error.__context__ else files.reason(error)


def cached(data_dir: Path, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """`compute()`, remembered under a key that must cover all that it depends on."""
    path = data_dir / "cache" / f"{key}.npz"
    try:
        return read_arrays(path)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        arrays = compute()  # Missing or damaged.
    try:
        write_arrays(path, arrays)
    except UserError as error:  # A shared data folder is often read-only.
        log.warning("%s Going on without this cache.", error)
    return arrays


def read_arrays(path: Path | zipfile.Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        return dict(archive)


def write_arrays(path: Path, arrays: Arrays) -> None:
    with files.write_atomically(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def pack_text(text: str) -> np.ndarray:
    """Text as an array, so that it can sit in an .npz file without pickling."""
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


def unpack_text(array: np.ndarray) -> str:
    return array.tobytes().decode(errors="surrogatepass")
