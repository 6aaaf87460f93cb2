"""Prints the official SQuAD v1.1 scores of a predictions file.

python -m experiments.score --gold dev-v1.1.json --predictions predictions.json
"""

import json
import logging
from pathlib import Path

from absl import flags

from experiments import command
from rr_keras.reader import metrics, squad

GOLD = flags.DEFINE_string("gold", None, "Questions with their answers.", required=True)
PREDICTIONS = flags.DEFINE_string("predictions", None, "{id: answer text}", required=True)
log = logging.getLogger(__name__)


def main(_: list[str]) -> None:
    questions = squad.read_questions(GOLD.value, "score")
    scores = metrics.score(questions, metrics.read_predictions(Path(PREDICTIONS.value)))
    if scores.missing:
        log.warning(
            f"{scores.missing} of {len(questions)} questions have no prediction and score 0."
        )
    print(json.dumps(scores.totals()))


if __name__ == "__main__":
    command.launch(main)
