"""The format of config.json, and the migrations from earlier ones."""

from typing import Any

from rr_keras.errors import UserError

VERSION = 2
# Settings that format 1 lacks, with the values that its runs had in effect.
_NEW_FOR_ALL = {"weight_decay": 0}
_NEW_FOR_READERS = {
    "match_features": False,
    "trained_words": 0,
    "local_summary": False,
    "self_attention": False,
    "score_on": "dev",
}


def upgraded(config: Any, source: object) -> dict[str, Any]:
    """A stored config in today's format."""
    version = config.get("format_version") if isinstance(config, dict) else None
    if not isinstance(version, int):
        raise UserError(f"{source} was not written by rr_keras: it has no format version.")
    if version > VERSION:
        raise UserError(
            f"{source} has format {version}, and this release reads up to {VERSION}. "
            "Upgrade rr_keras."
        )
    if version == 1 and isinstance(config.get("settings"), dict):
        new = _NEW_FOR_ALL | (_NEW_FOR_READERS if config.get("task") == "squad" else {})
        return {**config, "format_version": VERSION, "settings": new | config["settings"]}
    return config
