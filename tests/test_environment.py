import platform

import pytest

from tests import support

# Prints the page faults of ten steps that each take 48 MB and free it.
SCRIPT = """
import pathlib, resource, sys
from rr_keras.backend import environment
environment.configure(pathlib.Path(sys.argv[1]))
def step():
    return len([bytearray(8 * 2**20) for _ in range(6)])
step()
before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
for _ in range(10):
    step()
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="tunes glibc's allocator")
def test_a_step_reuses_the_memory_that_the_last_one_freed(tmp_path):
    assert int(support.python("-c", SCRIPT, tmp_path).stdout) < 100
