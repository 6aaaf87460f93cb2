import pytest

from experiments import study
from rr_keras.errors import UserError
from tests.reporting.made_up import write_run


def test_each_trial_stands_beside_the_likest_earlier_one_on_the_same_questions(tmp_path):
    def trial(name, score, variant="full", dev="a", **settings):
        data, folder = {"dev": dev, "synthetic": False}, tmp_path / name / "squad" / "small"
        write_run(folder, variant, 0, score, noise=0, settings=settings, data=data)

    trial("1", 60, rate=1)
    trial("2", 63, rate=1, wide=True)
    trial("3", 61, rate=2, wide=True)
    trial("4|", 59, "bidaf", rate=1)
    trial("5", 62, rate=3, wide=True)
    trial("6", 90, dev="b", rate=1)
    _, _, grid, _ = study.trials_markdown(tmp_path).split("\n\n")
    assert [" ".join(line.split()) for line in grid.splitlines()[2:]] == [
        "| 1/full | | | 60.00 | 50.00 | |",
        "| 2/full | 1/full | wide is true, not false | 63.00 | 53.00 | +3.00 |",
        "| 3/full | 2/full | rate is 2, not 1 | 61.00 | 51.00 | -2.00 |",
        r"| 4\|/bidaf | 1/full | variant is bidaf, not full | 59.00 | 49.00 | -1.00 |",
        "| 5/full | 2/full | rate is 3, not 1 | 62.00 | 52.00 | -1.00 |",
        "| 6/full | | | 90.00 | 80.00 | |",
    ]


def test_a_folder_without_runs_is_refused(tmp_path):
    with pytest.raises(UserError, match="no finished run"):
        study.trials_markdown(tmp_path)
