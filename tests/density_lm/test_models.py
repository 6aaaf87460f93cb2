import json

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from ablations import density_lm as variants
from ablations.density_lm_rows import ROWS
from experiments.density_lm_presets import PRESETS
from experiments.tasks import ptb
from rr_keras import UserError
from rr_keras.density_lm import char_lstm
from rr_keras.density_lm.config import Block
from rr_keras.density_lm.model import DensityLM
from rr_keras.density_lm.vocabulary import Vocabulary
from tests.density_lm.tiny import SENTENCES, TINY, VOCABULARY, job, write

SETTINGS = PRESETS["demo"].changed({**TINY, "batch_norm": False})
SUBCLASSES = [getattr(variants, row.subclass) for row in ROWS.values() if row.subclass]
IDS = VOCABULARY.encode(SENTENCES[:25])


def randomised(model):
    random = np.random.default_rng(0)
    for weight in model.trainable_weights:
        weight.assign(weight + random.normal(0, 0.1, weight.shape))
    return model


def distributions(model, ids):
    positions, scores = map(np.concatenate, zip(*model.forecasts(ids), strict=True))
    assert sorted(positions) == list(range(len(ids)))
    return scores[np.argsort(positions)]


def test_the_main_model_is_equation_9_three_times_then_an_average():
    model = randomised(variants.Full(SETTINGS, VOCABULARY))
    window = IDS[None, :35]
    weights = iter(weight.numpy() for weight in model.trainable_weights)
    x = 32 * np.array(model.encoder(window))[0]
    for block, size in enumerate([5, 5, 3]):
        patches = sliding_window_view(x, (size, size), axis=(0, 1))
        x = np.maximum(np.einsum("hwcij,ijcf->hwf", patches, next(weights)) + next(weights), 0)
        for _ in range(2):
            x = np.maximum(x @ next(weights) + next(weights), 0)
        if block < 2:
            x = x.reshape(len(x) // 2, 2, len(x) // 2, 2, -1).max(axis=(1, 3))
    expected = x.mean(axis=(0, 1)) @ next(weights) + next(weights)
    np.testing.assert_allclose(model(window)[0], expected, atol=1e-4)


@pytest.mark.parametrize(
    ("variant", "count"),
    [
        ("Full", 3_415_888),
        ("FullWidth", 5_579_025),
        ("WordVectors", 4_111_088),
        ("NoNIN", 1_422_100),
        ("TenBlocks", 6_559_260),
        ("DeepMLP", 2_563_708),
        ("TenNeurons", 1_560_762),
    ],
)
def test_parameter_counts_at_the_papers_size(variant, count):
    vocabulary = Vocabulary.fit([[f"w{n}" for n in range(9998)]])
    model = getattr(variants, variant)(PRESETS["literal"], vocabulary)
    assert sum(np.prod(weight.shape) for weight in model.trainable_weights) == count
    assert max(np.abs(weight.numpy()).max() for weight in model.trainable_weights) <= 0.05001


@pytest.mark.parametrize(
    "variant", [v for v in SUBCLASSES if issubclass(v, DensityLM) and v is not variants.Full]
)
def test_each_variant_fits_the_small_image_and_changes_the_model(variant):
    def fingerprint(model):
        shapes = [weight.shape for weight in model.weights]
        return shapes, np.array(model.encoder(IDS[None, :35])).round(4).tolist()

    model = variant(SETTINGS, VOCABULARY)
    assert np.isfinite(model(IDS[None, :35])).all()
    assert fingerprint(model) != fingerprint(variants.Full(SETTINGS, VOCABULARY))


def test_pooling_stops_when_the_image_is_used_up():
    class Deep(DensityLM):
        blocks = (Block(1, 3, 192, pool=True),) * 7

    assert np.isfinite(Deep(SETTINGS, VOCABULARY)(IDS[None, :35])).all()


@pytest.mark.parametrize("variant", ["full", "word_vectors", "lstm_char_small"])
def test_no_prediction_sees_its_target_or_any_later_word(tmp_path, variant):
    """From files on disk, with batch normalisation, which could leak between rows."""
    changed = [*SENTENCES[:10], [*SENTENCES[10][:2], "homer"], *SENTENCES[40:60]]
    tests = {"plain": SENTENCES[:25], "changed": changed}
    tasks = [
        ptb.build(job(tmp_path, variant, inputs={"test_file": write(tmp_path / n, text)}, **TINY))
        for n, text in tests.items()
    ]
    assert tasks[0].texts.vocabulary == tasks[1].texts.vocabulary
    model = randomised(tasks[0].model)
    before, after = (distributions(model, task.texts.test) for task in tasks)
    target = sum(len(sentence) + 1 for sentence in SENTENCES[:10]) + 2
    assert tasks[0].texts.test[target] != tasks[1].texts.test[target]
    np.testing.assert_allclose(before[: target + 1], after[: target + 1], atol=1e-5, rtol=0)
    assert np.abs(before[target + 1] - after[target + 1]).max() > 1e-3
    continued = model.next_word(tasks[0].texts.test[:target])
    np.testing.assert_allclose(continued, before[target], atol=1e-4)


def test_the_lstm_scores_stretches_side_by_side_and_carries_its_state_within_each(monkeypatch):
    monkeypatch.setattr(char_lstm, "_STRETCH", 64)
    monkeypatch.setattr(char_lstm, "_LANES", 2)
    model = randomised(variants.LSTMCharSmall(SETTINGS, VOCABULARY))
    found = distributions(model, IDS[:150])
    for start, stop in [(64, 104), (128, 150)]:
        logits = np.array(model(IDS[None, start - 1 : stop - 1], model.empty_state(1))[0][0])
        expected = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        np.testing.assert_allclose(found[start:stop], expected, atol=1e-4)


@pytest.mark.parametrize("variant", SUBCLASSES)
def test_switches_survive_json(variant):
    stored = json.loads(json.dumps(variant.switches()))
    restored = variant.__base__.with_switches(stored)
    assert all(getattr(restored, n) == getattr(variant, n) for n in stored if n != "family")


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"hamiltonain": "zero"}, "Did you mean 'hamiltonian'"),
        ({"hamiltonian": "none"}, "Bad switch hamiltonian in Mine.*'dense'"),
        ({"blocks": (3, 4)}, "Bad switch blocks"),
        ({"call": lambda self, x: x}, "sets switches only"),
    ],
)
def test_a_bad_switch_is_refused(attributes, message):
    with pytest.raises(UserError, match=message):
        type("Mine", (DensityLM,), attributes)


def test_bad_settings_are_refused(tmp_path):
    with pytest.raises(UserError, match="dimension=50: the alphabets have 70 or 32"):
        job(tmp_path, dimension=50)
    with pytest.raises(UserError, match="unroll=16, which must divide it"):
        job(tmp_path, "lstm_char_small", batch_size=20).config()
