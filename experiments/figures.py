"""Draws a run's attention, gates, error analysis and learning curves.

python -m experiments.figures --model RUN --baseline RUN --out figures/
python -m experiments.figures --model RUN --question "..." --context "..."
"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from absl import flags

from experiments import command, finished_run, user_code
from rr_keras import data_folder, files
from rr_keras.backend import environment
from rr_keras.errors import UserError
from rr_keras.loading import load_reader
from rr_keras.reader import analysis, analysis_tables, storage
from rr_keras.reader.questions import Question, check_texts
from rr_keras.training.run_folder import RunFolder

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MODEL = flags.DEFINE_string("model", None, "A run folder, an export or pretrained.", required=True)
BASELINE = flags.DEFINE_string("baseline", None, "A run to compare it with.")
OUT = flags.DEFINE_string("out", "figures", "The folder for the figures.")
FORMAT = flags.DEFINE_enum("format", "png", ["png", "pdf", "svg"], "Their file format.")
DATA_DIR = command.define_data_dir()

# The question of Figures 3 and 4.
ID = flags.DEFINE_string("id", None, "The dev question whose attention and gates to draw.")
QUESTION = flags.DEFINE_string("question", None, "Or a question of your own.")
CONTEXT = flags.DEFINE_string("context", None, "Its passage.")

# What the run names but does not hold.
DEV_FILE = flags.DEFINE_string("dev_file", None, "The run's dev questions, if they have moved.")
VECTORS, LAYERS = command.define_reader_parts()

log = logging.getLogger(__name__)
_SHORT_PASSAGE = 600  # characters: about two strips of the figure


def main(_: list[str]) -> None:
    asked = {flag.name for flag in (ID, QUESTION, CONTEXT) if flag.present}
    if asked not in (set(), {"id"}, {"question", "context"}):
        raise UserError("Give --question with --context, or --id, or neither.")
    if QUESTION.present:
        check_texts(QUESTION.value, CONTEXT.value, "Cannot draw")
    environment.configure(data_folder.locate(DATA_DIR.value))
    paths = [storage.locate(flag.value) for flag in (MODEL, BASELINE) if flag.value is not None]
    if paths[0].is_file():
        if BASELINE.present or not QUESTION.present:
            raise UserError(
                "An exported reader holds no dev questions or logs. "
                "Give --question and --context, and no --baseline."
            )
        _draw_internals(_chosen_question(paths[0]))
        return
    tasks = {finished_run.read_config(path)["task"] for path in paths}
    if len(tasks) > 1:
        raise UserError("--model and --baseline are runs of different tasks.")
    if tasks == {"squad"}:
        _draw_reader(paths)
    elif asked:
        raise UserError(f"{paths[0]} is not a reader, so it takes no question.")
    else:
        _draw_curves(paths)


def _draw_reader(paths: list[Path]) -> None:
    """The model is loaded last, so that most mistakes are found before TensorFlow starts."""
    question, model = _chosen_question(paths[0]), RunFolder(paths[0])
    scored = []
    if unfinished := [path for path in paths if not RunFolder(path).finished]:
        log.warning("No error analysis: %s is unfinished.", unfinished[0])
    else:
        scored = finished_run.read_many(*paths, dev_file=DEV_FILE.value, data_dir=DATA_DIR.value)
    _draw_curves(paths)
    if scored:
        from rr_keras.reader import plots

        _save("f1_by_kind", plots.f1_by_kind(*scored))
        _save("breakdown", plots.breakdown(*scored))
    if model.weights_file.exists():
        _draw_internals(question)
    else:
        log.warning("No attention or gates: %s has no weights.", model.path)
    if scored:
        print(analysis_tables.scores(*scored), end="")


def _chosen_question(run: Path) -> Question:
    if QUESTION.value and CONTEXT.value:
        return Question("", QUESTION.value, CONTEXT.value)
    questions = finished_run.dev_questions(run, DEV_FILE.value, DATA_DIR.value)
    if ID.value is not None:
        return analysis.question_with_id(questions, ID.value)
    # The first on a short passage, else the shortest: never one picked for its answer.
    return min(questions, key=lambda question: max(len(question.context), _SHORT_PASSAGE))


def _draw_curves(paths: list[Path]) -> None:
    from rr_keras.reporting import curves  # Matplotlib is slow to import.

    _save("learning_curves", curves.learning_curves(*paths))


def _draw_internals(question: Question) -> None:
    from rr_keras.reader import plots

    for source in LAYERS.value:
        user_code.import_source(source)
    reader = load_reader(MODEL.value, VECTORS.value, DATA_DIR.value)
    if question.id:
        log.info("Inspecting dev question %s; --id chooses another.", question.id)
    inspection = reader.inspect(question.question, question.context)
    _save("attention", plots.attention(inspection))
    _save("gates", plots.gates(inspection))


def _save(name: str, figure: "Figure") -> None:
    path = Path(OUT.value).expanduser() / f"{name}.{FORMAT.value}"
    with files.write_atomically(path) as file:
        figure.savefig(file, format=FORMAT.value)
    log.info("Wrote %s", path)


if __name__ == "__main__":
    command.launch(main)
