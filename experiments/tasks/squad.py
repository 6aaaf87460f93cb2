"""Question answering, joined to the runner."""

from typing import Any

from experiments.job import Job
from experiments.reader_presets import ReaderSettings
from experiments.tasks.squad_data import SquadData, load_data
from rr_keras.training.task import Task


def describe(job: Job) -> dict[str, Any]:
    data = data_for(job)  # First, so that a bad file is refused before Keras loads.
    from rr_keras.reader import variants
    from rr_keras.reader.model import RuminatingReader

    switches = variants.to_stored(job.variant_class(RuminatingReader))
    return {"switches": switches, "data": data.checksums(), "sources": data.sources}


def build(job: Job) -> Task:
    from experiments.tasks.squad_training import SquadTask

    return SquadTask(job, settings_of(job), data_for(job))


def settings_of(job: Job) -> ReaderSettings:
    return ReaderSettings.picked_from(job.settings.model_dump())


def data_for(job: Job) -> SquadData:
    return load_data(job.data_dir, settings_of(job), **job.inputs)
