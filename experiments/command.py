"""What every command does alike: flags, logging and errors."""

import logging
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from absl import app, flags

from rr_keras.errors import UserError
from rr_keras.training.signals import Interrupted

flags.disclaim_key_flags()  # So that --help lists the shared flags as the command's own.


def launch(main: Callable[[list[str]], int | None], takes_arguments: bool = False) -> NoReturn:
    """Runs `main(positional arguments)`, and shows a user's mistake without a traceback."""

    def guarded(argv: list[str]) -> int | None:
        _log_to_standard_error()
        signal.signal(signal.SIGTERM, _stop)
        try:
            if argv[1:] and not takes_arguments:
                raise UserError(f"Unexpected argument {argv[1]!r}. See --help.")
            return main(argv[1:])
        except UserError as error:
            print(f"Error: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt as stop:
            print(str(stop) or "Stopped.", file=sys.stderr)
            return getattr(stop, "exit_status", 128 + signal.SIGINT)

    if {"--help", "-h"} & set(sys.argv[1:]):  # absl would exit with status 1.
        app.usage(shorthelp=True, writeto_stdout=True, exitcode=0)
    app.run(guarded)


def define_data_dir() -> flags.FlagHolder:
    return flags.DEFINE_string(
        "data_dir", None, "Downloads and caches. Default: $RR_DATA_DIR, else ~/.cache/rr_keras."
    )


def define_reader_parts() -> tuple[flags.FlagHolder, flags.FlagHolder]:
    """--vectors and --layers: what a stored reader names but does not hold."""
    return (
        flags.DEFINE_string("vectors", None, "The word vectors, if they have moved."),
        flags.DEFINE_list("layers", [], "Python files that define a reader's own layers."),
    )


def _stop(number: int, _: object) -> NoReturn:
    raise Interrupted(number, "")


def _log_to_standard_error() -> None:
    logging.basicConfig(format="%(message)s", level=logging.WARNING, force=True)
    logging.getLogger("absl").setLevel(logging.ERROR)
    for name in ("rr_keras", "experiments", "__main__"):
        logging.getLogger(name).setLevel(logging.INFO)
