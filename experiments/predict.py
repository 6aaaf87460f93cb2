"""Answers questions with a trained reader, or scores text with a language model.

python -m experiments.predict --model pretrained --context "..." --question "..."
python -m experiments.predict --model RUN --input questions.json --output predictions.json
python -m experiments.predict --model PTB_RUN --text "the company said"
"""

import json
from pathlib import Path
from typing import Any

from absl import flags

from experiments import command, user_code
from rr_keras import data_folder, files
from rr_keras.backend import environment
from rr_keras.errors import UserError
from rr_keras.loading import load_reader, model_paths
from rr_keras.reader import squad
from rr_keras.reader.answer import Answer
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.questions import Question, check_texts, check_top

MODEL = flags.DEFINE_string(
    "model", None, "A run folder, an export or pretrained; several, with commas.", required=True
)
QUESTION = flags.DEFINE_string("question", None, "One question.")
CONTEXT = flags.DEFINE_string("context", None, "Its passage.")
CONTEXT_FILE = flags.DEFINE_string("context_file", None, "Or a text file that holds its passage.")
INPUT = flags.DEFINE_string("input", None, "Questions: SQuAD JSON or JSON Lines, maybe gzipped.")
TEXT = flags.DEFINE_string("text", None, "Text for a language model to score and continue.")
OUTPUT = flags.DEFINE_string("output", None, "A file for the result; default: standard output.")
TOP = flags.DEFINE_integer("top", None, "List this many answers, or next words.")
VECTORS, LAYERS = command.define_reader_parts()
DATA_DIR = command.define_data_dir()


def main(_: list[str]) -> None:
    given = {flag.name for flag in (QUESTION, CONTEXT, CONTEXT_FILE, INPUT, TEXT) if flag.present}
    if given not in ({"question", "context"}, {"question", "context_file"}, {"input"}, {"text"}):
        raise UserError("Give --question with --context or --context_file, or --input, or --text.")
    environment.configure(data_folder.locate(DATA_DIR.value), only_predicts=True)
    if OUTPUT.value is None:
        print(_result().decode())
        return
    output = Path(OUTPUT.value).expanduser()
    sources = [INPUT.value, CONTEXT_FILE.value, VECTORS.value, *LAYERS.value]
    files.refuse_overwriting(output, [*sources, *model_paths(MODEL.value)])
    with files.write_atomically(output) as file:  # Opened first, so a bad path wastes no work.
        file.write(_result() + b"\n")


def _result() -> bytes:
    if TEXT.value is not None:
        from experiments import predict_text

        top = 10 if TOP.value is None else TOP.value
        result: Any = predict_text.predict(Path(MODEL.value), TEXT.value, top)
    else:
        result = _answers()
    # A lone surrogate comes out as the JSON escape that it came in as.
    return json.dumps(result, ensure_ascii=False, indent=1).encode(errors="backslashreplace")


def _answers() -> Any:
    top = 1 if TOP.value is None else TOP.value
    check_top(top)
    questions = (
        [_one_question()] if INPUT.value is None else squad.read_questions(INPUT.value, "predict")
    )
    for source in LAYERS.value:
        user_code.import_source(source)
    reader = load_reader(MODEL.value, VECTORS.value, DATA_DIR.value)
    ranked = reader.rank(Corpus(questions), top, progress=INPUT.present)

    def shown(answers: list[Answer]) -> Any:
        if TOP.present:
            return [answer.to_json() for answer in answers]
        return answers[0].text if INPUT.present else answers[0].to_json()

    by_id = {q.id: shown(answers) for q, answers in zip(questions, ranked, strict=True)}
    return by_id if INPUT.present else by_id[""]


def _one_question() -> Question:
    question, context = QUESTION.value or "", CONTEXT.value or ""
    if CONTEXT_FILE.value is not None:
        with files.open_text(Path(CONTEXT_FILE.value).expanduser()) as file:
            context = file.read()
    check_texts(question, context, "Cannot answer")
    return Question("", question, context)


if __name__ == "__main__":
    command.launch(main)
