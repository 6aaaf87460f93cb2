import filelock
import pytest

from tests import support


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory, request):
    """A finished, unbroken run on the awkward questions, made once for all test processes."""
    root = tmp_path_factory.getbasetemp()
    out = (root.parent if hasattr(request.config, "workerinput") else root) / "tiny"
    folder = out / "squad" / "small" / "bidaf_plus" / "seed0"
    with filelock.FileLock(f"{out}.lock"):
        if not folder.exists():
            support.command("run", *support.tiny_flags(out), "--variant=bidaf_plus")
    return folder
