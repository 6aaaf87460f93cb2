"""Trains variants, scores them, and writes the table.

python -m experiments.run --variant no_crl --preset demo
python -m experiments.run --variant all --preset small --seeds 0,1,2
"""

import sys
from pathlib import Path

from absl import flags

from experiments import catalogue, command, worker
from experiments.job import Job, parse_changes
from rr_keras import data_folder
from rr_keras.errors import UserError

TASK = flags.DEFINE_string("task", "squad", "squad or ptb.")
VARIANT = flags.DEFINE_list("variant", "full", "Names, FILE.py:Class or all, with commas.")
PRESET = flags.DEFINE_string(
    "preset", "paper", "paper, small, tuned or demo; for ptb also literal or lstm."
)
SEEDS = flags.DEFINE_list("seeds", "0", "Seeds, with commas.")
SET = flags.DEFINE_multi_string("set", [], "Overrides a setting: key=value. May be repeated.")
OUT = flags.DEFINE_string("out", "runs", "Root of the runs.")
DRY_RUN = flags.DEFINE_bool("dry_run", False, "List the work and stop.")
WORKERS = flags.DEFINE_integer("workers", None, "Runs at once. Default: one a GPU or core.", 1)
SCHEDULER = flags.DEFINE_string("scheduler", None, "Run on the Dask cluster at this address.")
TENSORBOARD = flags.DEFINE_bool("tensorboard", False, "Also log to each run's tensorboard folder.")
WORKER = flags.DEFINE_bool("worker", False, "Set by a sweep on the processes that it starts.")
DATA_DIR = command.define_data_dir()
INPUTS = [
    flags.DEFINE_string("train_file", None, "Your own training data."),
    flags.DEFINE_string("dev_file", None, "Your own dev data."),
    flags.DEFINE_string("test_file", None, "Your own test text (ptb only)."),
    flags.DEFINE_string("vectors", None, "glove.6B.100d (default), .50d etc., a file, or none."),
    flags.DEFINE_string("init_from", None, "A run, an export or pretrained, to start from."),
]


def jobs_from_flags() -> list[Job]:
    """Seed by seed, so that a sweep stopped early still gives a whole table."""
    rows = catalogue.experiment(TASK.value).rows
    everything = [name for name, row in rows.items() if row.subclass and row.in_all]
    variants = [v for name in VARIANT.value for v in (everything if name == "all" else [name])]
    if not (
        variants
        and SEEDS.value
        and all(seed.isdecimal() and len(seed) < 10 for seed in SEEDS.value)
    ):
        raise UserError(
            "Give at least one --variant, and --seeds as whole numbers of up to 9 digits: 0,1,2."
        )
    changes = parse_changes(SET.value)
    inputs = {flag.name: flag.value for flag in INPUTS if flag.value is not None}
    out, data_dir = Path(OUT.value).expanduser(), data_folder.locate(DATA_DIR.value)
    jobs = [
        Job(
            TASK.value,
            variant,
            PRESET.value,
            seed,
            out,
            data_dir,
            changes,
            inputs,
            TENSORBOARD.value,
        )
        for seed in dict.fromkeys(map(int, SEEDS.value))
        for variant in dict.fromkeys(variants)
    ]
    if len({job.folder.path for job in jobs}) < len(jobs):
        raise UserError("Two of these variants have one name, so would share a folder.")
    return jobs


def main(_: list[str]) -> int:
    jobs = jobs_from_flags()
    from experiments import execute, study, sweep  # Slower to import than a mistake is to find.

    if DRY_RUN.value:
        print(sweep.plan(jobs))
        return 0
    if WORKER.value:
        worker.exit_with_parent()
        execute.execute(jobs[0])
        return 0
    failures = {}
    if len(jobs) == 1 and not SCHEDULER.value:
        execute.execute(jobs[0])
    else:
        failures = sweep.sweep(jobs, SCHEDULER.value, WORKERS.value)
    try:
        if len(failures) < len(jobs):
            print(study.write_tables(jobs[0].study), flush=True)
    finally:
        for folder, cause in failures.items():
            print(f"Failed: {folder}. {cause}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    command.launch(main)
