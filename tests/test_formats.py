"""Today's settings are the stored ones, once those have been upgraded."""

import pytest

from experiments import catalogue
from rr_keras.training.run_folder import RunFolder
from tests import support

RESULTS = support.ROOT / "experiments" / "results"


def test_a_format_1_run_can_be_resumed_under_its_preset():
    folder = RunFolder(RESULTS / "squad" / "small" / "full" / "seed0")
    assert '"format_version": 1' in folder.config_file.read_text()
    folder.check_unchanged(
        {"settings": catalogue.experiment("squad").presets["small"].model_dump()}
    )


@pytest.mark.parametrize("task", ["squad", "ptb"])
def test_every_stored_run_has_every_setting_of_today(task):
    folders = [RunFolder(file.parent) for file in (RESULTS / task).rglob("config.json")]
    assert folders
    for config in (folder.config() for folder in folders):
        preset = catalogue.experiment(task).presets[config["preset"]]
        assert set(config["settings"]) == set(preset.model_dump())
