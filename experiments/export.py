"""Writes a trained reader as one portable file.

python -m experiments.export --model runs/squad/small/full/seed0 --output reader.rrk
"""

from pathlib import Path

from absl import flags

from experiments import command
from rr_keras import data_folder
from rr_keras.reader import storage

MODEL = flags.DEFINE_string("model", None, "A run folder, an export or pretrained.", required=True)
OUTPUT = flags.DEFINE_string("output", None, "The file to write.", required=True)
WITH_VECTORS = flags.DEFINE_bool("with_vectors", False, "Put the word vectors inside.")
VECTORS = flags.DEFINE_string("vectors", None, "The word vectors, if they have moved.")
DATA_DIR = command.define_data_dir()


def main(_: list[str]) -> None:
    model, output = storage.locate(MODEL.value), Path(OUTPUT.value).expanduser()
    stored = storage.read(model, VECTORS.value, data_folder.locate(DATA_DIR.value))
    storage.export(stored, output, WITH_VECTORS.value)
    print(output)


if __name__ == "__main__":
    command.launch(main)
