"""Small texts, settings and jobs for the language model's tests."""

from experiments.job import Job
from rr_keras.density_lm import synthetic
from rr_keras.density_lm.vocabulary import Vocabulary

SENTENCES = synthetic.generate(300, seed=7)
VOCABULARY = Vocabulary.fit(SENTENCES)
TINY = {"first_width": 4, "middle_width": 8, "last_width": 16, "lstm_size": 8, "batch_size": 32}


def job(folder, variant="full", preset="demo", inputs=None, **changes):
    inputs = {flag: str(path) for flag, path in (inputs or {}).items()}
    return Job("ptb", variant, preset, 0, folder, folder / "data", changes, inputs)


def write(path, sentences):
    path.write_text("".join(" ".join(words) + "\n" for words in sentences))
    return path
