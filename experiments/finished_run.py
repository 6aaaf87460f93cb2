"""What a reader's run folder points to: its dev questions, its predictions and its recipe."""

from pathlib import Path
from typing import Any

from experiments import catalogue
from experiments.job import Job
from experiments.reader_presets import ReaderSettings
from experiments.tasks import squad_data
from rr_keras import data_folder
from rr_keras.errors import UserError
from rr_keras.reader import metrics
from rr_keras.reader.analysis import ScoredRun
from rr_keras.reader.questions import Question
from rr_keras.reporting import legend, runs
from rr_keras.training.run_folder import RunFolder

Location = str | Path


def read(
    run: Location, dev_file: Location | None = None, data_dir: Location | None = None
) -> ScoredRun:
    """A finished run's predictions, beside the very questions that it was scored on."""
    return read_many(run, dev_file=dev_file, data_dir=data_dir)[0]


def read_many(
    *locations: Location, dev_file: Location | None = None, data_dir: Location | None = None
) -> list[ScoredRun]:
    """Runs that are to be compared, so must share their dev questions."""
    paths = [Path(location).expanduser() for location in locations]
    configs = [_reader_config(path) for path in paths]
    for path, config in zip(paths, configs, strict=True):
        if not RunFolder(path).finished:
            raise UserError(f"{path} is unfinished, so it has no dev predictions yet.")
        if config["data"].get("dev") != configs[0]["data"].get("dev"):
            raise UserError(f"{paths[0]} and {path} were scored on different dev questions.")
    questions = dev_questions(paths[0], dev_file, data_dir)
    return [
        ScoredRun(name, questions, _predictions(path, questions), runs.is_synthetic(config))
        for name, path, config in zip(legend.run_names(paths), paths, configs, strict=True)
    ]


def dev_questions(
    run: Location, dev_file: Location | None = None, data_dir: Location | None = None
) -> list[Question]:
    """Checked against the run's checksum. `dev_file` says where its file has moved to."""
    config = _reader_config(Path(run).expanduser())
    file = config["sources"].get("dev_file") if dev_file is None else str(dev_file)
    advice = "Give the file that it was scored on with --dev_file (dev_file= in Python)."
    if dev_file is None and file is not None and not Path(file).exists():
        raise UserError(f"The dev questions of {run} are no longer at {file}. {advice}")
    settings, folder = ReaderSettings.picked_from(config["settings"]), data_folder.locate(data_dir)
    split = squad_data.scored_split(settings, config["sources"].get("train_file"), file, folder)
    if split.checksum != config["data"].get("dev"):
        raise UserError(f"The questions of {file or split.name} are not those of {run}. {advice}")
    return split.questions


def job_like(run: Location, variant: str, data_dir: Location | None = None) -> Job:
    """Another variant with this run's settings, data and seed, so that it joins the same table."""
    path = Path(run).expanduser().resolve()
    config = _reader_config(path)
    task, preset, sources = config["task"], config["preset"], config["sources"]
    if path.parts[-4:-2] != (task, preset):
        raise UserError(f"{run} has left its study: it should lie in <out>/{task}/{preset}.")
    defaults = catalogue.experiment(task).presets[preset].model_dump()
    changes = {key: str(v) for key, v in config["settings"].items() if v != defaults.get(key)}
    inputs = {"vectors": "none", **sources}
    folders = path.parents[3], data_folder.locate(data_dir)
    return Job(task, variant, preset, config["seed"], *folders, changes, inputs)


def read_config(path: Path) -> dict[str, Any]:
    """The config of a run of any task."""
    if not RunFolder(path).config_file.exists():
        raise UserError(
            f"{path} is not a run folder. `python -m experiments.run --variant no_crl "
            "--preset demo` makes one: runs/squad/demo/no_crl/seed0."
        )
    return runs.read_config(path)


def _reader_config(path: Path) -> dict[str, Any]:
    config = read_config(path)
    if config["task"] != "squad":
        raise UserError(f"{path} is a run of the task {config['task']!r}, not a reader.")
    return config


def _predictions(path: Path, questions: list[Question]) -> dict[str, str]:
    file = path / "predictions.json"
    predictions = metrics.read_predictions(file)
    if missing := sum(question.id not in predictions for question in questions):
        raise UserError(f"{file} lacks {missing:,} of the run's {len(questions):,} dev questions.")
    return predictions
