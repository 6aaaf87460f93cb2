import numpy as np
import pytest
from scipy import stats

from rr_keras.reporting.statistics import Difference, Noise, compare, t_critical
from tests.reporting.simulation import WORLDS, simulate


def compare_totals(**totals):
    scores = {name: np.array(runs, float)[:, None] for name, runs in totals.items()}
    return compare(scores, "full", np.ones(1))


@pytest.mark.parametrize("degrees", [1, 1.01, 1.3, 2, 3.7, 47, 100_000])
def test_critical_values_are_scipys(degrees):
    for rate in (0.05, 0.05 / 12, 0.05 / 100):
        assert t_critical(rate, degrees) == pytest.approx(stats.t.isf(rate / 2, degrees), rel=5e-3)


def test_without_articles_the_noisiest_rows_get_welchs_interval():
    variant, full = [70, 73, 71.5], [75, 74, 75.7]
    row = compare_totals(full=full, variant=variant, steady=[60, 60.1, 60.2])["variant"]
    welch = stats.ttest_ind(variant, full, equal_var=False)
    assert row.interval() == pytest.approx(welch.confidence_interval(), abs=0.01)
    assert row.interval(12) == pytest.approx(welch.confidence_interval(1 - 0.05 / 12), abs=0.05)


def test_seeds_that_agree_by_luck_borrow_the_median_spread():
    rows = compare_totals(full=[70, 70], lucky=[69, 69], a=[68, 70], b=[68, 70], c=[0, 90])
    assert rows["lucky"].interval() == pytest.approx(rows["a"].interval())
    assert rows["lucky"].noises == (Noise(2, 2),)
    assert rows["c"].noises[0].variance == (4050 + 2) / 2


def test_article_noise_is_the_jackknife_of_the_question_weighted_difference():
    sizes, gaps = np.array([10, 30, 20, 40]), np.array([4.0, -1, 2, 0.5])
    full = np.tile([50.0, 80, 60, 70], (2, 1))
    row = compare({"full": full, "variant": full + gaps}, "full", sizes)["variant"]
    left_out = [np.average(np.delete(gaps, a), weights=np.delete(sizes, a)) for a in range(4)]
    margin = stats.t.isf(0.025, 100**2 / 3000 - 1) * np.sqrt(3 * np.var(left_out))
    assert row.interval() == pytest.approx((0.7 - margin, 0.7 + margin), rel=1e-4)


def test_one_seed_on_either_side_gives_no_verdict():
    for full, variant in ([[70], [10, 10.1]], [[70, 70.1], [10]], [[70], [10]]):
        row = compare_totals(full=full, variant=variant)["variant"]
        assert row.estimate == pytest.approx(-60, abs=0.1)
        assert (row.interval(), row.verdict(12)) == (None, None)


def test_identical_scores_are_unresolved():
    assert compare_totals(full=[100, 100], same=[100, 100])["same"].verdict(12) == "unresolved"


def test_a_verdict_follows_the_corrected_interval_and_the_direction():
    noises = (Noise(1, 1000),)
    assert Difference(2.5, noises).verdict(1) == "better"
    assert Difference(2.5, noises).verdict(12) == "unresolved"
    assert [Difference(x, noises).verdict(12) for x in (3, -3)] == ["better", "worse"]
    assert [Difference(x, noises).verdict(12, True) for x in (3, -3)] == ["worse", "better"]


@pytest.mark.parametrize(
    "world",
    [
        "Seed spread 1, 2 seeds",
        "Seed spread 1, correlated 0.7 between variants",
        "Every other seed spread 1.2",
        "The same, 2 seeds against 5",
        "Article spread 3",
    ],
)
def test_false_verdicts_stay_under_five_percent(world):
    rates = simulate(WORLDS[world], studies=400)
    assert rates.false_verdict <= 0.05
    assert rates.coverage >= 0.95


def test_a_real_difference_is_found():
    assert simulate(WORLDS["3 seeds"], studies=100).power[3] > 0.8
    assert simulate(WORLDS["5 seeds"], studies=100).power[2] > 0.9
