"""Prints a study's table, and writes table.md, table.csv, table.tex and forest.png into it.

python -m experiments.table runs/squad/small
python -m experiments.table --trials trials
"""

from absl import flags

from experiments import command, study
from rr_keras.errors import UserError

WRITE = flags.DEFINE_bool("write", True, "Write the four files. --nowrite only prints.")
TRIALS = flags.DEFINE_bool("trials", False, "Only print a row a run, whatever their settings.")


def main(arguments: list[str]) -> None:
    if len(arguments) != 1:
        raise UserError("Name one study folder: python -m experiments.table runs/squad/small")
    make = study.write_tables if WRITE.value else study.markdown
    print((study.trials_markdown if TRIALS.value else make)(arguments[0]), end="")


if __name__ == "__main__":
    command.launch(main, takes_arguments=True)
