"""Times training and prediction beside the same model on stock Keras LSTMs.

python -m experiments.benchmark
python -m experiments.benchmark --gpu
"""

from pathlib import Path

from absl import flags

from experiments import command
from experiments.job import Job, parse_changes
from rr_keras import data_folder
from rr_keras.backend import environment

VARIANT = flags.DEFINE_string("variant", "full", "A name or FILE.py:Class.")
PRESET = flags.DEFINE_string("preset", "paper", "The size to time.")
SET = flags.DEFINE_multi_string("set", [], "Overrides a setting: key=value. May be repeated.")
BATCHES = flags.DEFINE_integer("batches", 12, "Training batches in a round.", 1)
ROUNDS = flags.DEFINE_integer("rounds", 3, "Rounds, of which the median is shown.", 1)
STOCK = flags.DEFINE_bool("stock", True, "Also time stock Keras LSTMs.")
GPU = flags.DEFINE_bool(
    "gpu", False, "Demand a GPU, and first check its results against the CPU's."
)
INPUTS = [
    flags.DEFINE_string("train_file", None, "Instead of SQuAD's training set."),
    flags.DEFINE_string("dev_file", None, "Instead of its dev set."),
]
DATA_DIR = command.define_data_dir()


def main(_: list[str]) -> None:
    data_dir = data_folder.locate(DATA_DIR.value)
    inputs = {flag.name: flag.value for flag in INPUTS if flag.value} | {"vectors": "none"}
    changes = parse_changes(SET.value)
    job = Job("squad", VARIANT.value, PRESET.value, 0, Path(), data_dir, changes, inputs)
    environment.configure(data_dir)
    from experiments import timing

    print(timing.report(job, BATCHES.value, ROUNDS.value, STOCK.value, GPU.value))


if __name__ == "__main__":
    command.launch(main)
