import os
import shutil
import tempfile
from pathlib import Path

import hypothesis
import pytest

from rr_keras.backend import environment

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--gpu", action="store_true", help="Check the GPU path against the CPU's.")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the environment.
        folder = tempfile.mkdtemp(prefix="rr-data-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
        os.environ["RR_DATA_DIR"] = folder
    if not config.getoption("--gpu"):
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    environment.configure(Path(os.environ["RR_DATA_DIR"]))


@pytest.fixture
def gpu(request):
    if not request.config.getoption("--gpu"):
        pytest.skip("needs --gpu")
