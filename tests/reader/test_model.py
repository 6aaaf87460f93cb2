import json
from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf

from ablations import reader as ablations
from ablations.reader_rows import ROWS
from rr_keras import CRL, QRL, ReaderConfig, RuminateLayer, RuminatingReader, UserError
from rr_keras.backend.active import backend
from rr_keras.reader import losses, synthetic
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.layers.projection import Flow, dense, project
from rr_keras.reader.pipeline import TrainingBatches
from rr_keras.reader.vocabulary import Vocabulary
from rr_keras.training import weights
from tests import support
from tests.reader.equations import Equations
from tests.reader.tiny import ADDITIONS, CONFIG, EXTENDED, WORD_SIZE, ragged_batch, tiny_model


@pytest.mark.parametrize(
    ("name", "additions"),
    [
        *((name, ()) for name in ROWS),
        *(("full", (addition,)) for addition in ADDITIONS),
        *((name, ADDITIONS) for name in ("bidaf", "crl_no_lstm", "crl_no_context")),
    ],
)
def test_variant_matches_its_equations_and_every_weight_learns(name, additions):
    model, batch = tiny_model(name, CONFIG.changed(dict.fromkeys(additions, True))), ragged_batch()
    equations = Equations(name, weights.read(weights.named(model.weights)), additions)
    with tf.GradientTape() as tape:
        outputs = model(batch, internals=True)
        terms = model.loss_terms(batch, outputs)

    for row in range(4):
        expected = equations.outputs(batch, row)
        assert set(outputs) == set(expected)
        for key, value in expected.items():
            unpadded = outputs[key].numpy()[(row, *map(slice, np.shape(value)))]
            np.testing.assert_allclose(unpadded, value, atol=2e-5, err_msg=key)
    assert equations.used == set(equations.weights), "a switched-off path has weights"
    assert float(terms["loss"]) == pytest.approx(equations.loss(batch, 0.01, phase=0.5), abs=2e-5)

    # Of the likelihood alone: L2 would give any kernel a gradient.
    gradients = tape.gradient(terms["likelihood"], model.trainable_weights)
    for weight, gradient in zip(model.trainable_weights, gradients, strict=True):
        assert np.abs(tf.convert_to_tensor(gradient)).max() > 1e-7, weight.path


def test_only_bidaf_and_its_control_lack_the_span_limit():
    limits = {name: getattr(ablations, row.subclass).span_limit for name, row in ROWS.items()}
    assert limits == {**dict.fromkeys(ROWS, 15), "bidaf": None, "no_span_limit": None}
    assert sum(row.in_all for row in ROWS.values()) == 13


@pytest.mark.parametrize("config", [CONFIG, EXTENDED])
def test_logits_do_not_depend_on_batch_mates_order_padding_or_shared_passages(config):
    model, batch = tiny_model(config=config), ragged_batch()
    together = model(batch)["end_logits"].numpy()
    assert (together[batch["context"] == 0] < -1e8).all()

    alone = {**batch, "context": batch["context"][1:2, :3], "question": batch["question"][1:2]}
    np.testing.assert_allclose(model(alone)["end_logits"][0], together[1, :3], atol=1e-5)
    wider = {side: np.pad(batch[side][::-1], [(0, 0), (0, 4)]) for side in ("context", "question")}
    np.testing.assert_allclose(model(batch | wider)["end_logits"][::-1, :7], together, atol=1e-5)
    shared = {"context": batch["context"][::-1], "passage": np.int32([3, 2, 1, 0])}
    np.testing.assert_allclose(model(batch | shared)["end_logits"], together, atol=1e-5)


def test_factored_projection_equals_the_plain_one_under_dropout():
    random = np.random.default_rng(0)
    c, q, a, focus, kernel, keep = (
        random.normal(size=shape).astype("float32")
        for shape in [(2, 5, 4), (2, 3, 4), (2, 5, 3), (2, 1, 4), (16, 6), (2, 1, 16)]
    )
    flow = Flow(*map(tf.constant, (c, q, a, a @ q, focus)))
    expected = (dense(flow).numpy() * keep) @ kernel
    np.testing.assert_allclose(project(flow, tf.constant(kernel), keep), expected, atol=1e-4)


def test_no_tensor_has_a_context_a_question_and_a_feature_axis():
    model, batch = tiny_model(), ragged_batch((11, 2), (10, 3))
    graph = tf.function(lambda: model(batch), autograph=False).get_concrete_function().graph
    shapes = [t.shape for op in graph.get_operations() for t in op.outputs if t.shape.rank]
    with_both = [shape for shape in shapes if 11 in shape and 10 in shape]
    assert with_both
    assert all(shape.num_elements() == 2 * 11 * 10 for shape in with_both)


def test_dropout_acts_only_in_training():
    model, batch = tiny_model(), ragged_batch()
    first, second = (model(batch, training=True)["start_logits"] for _ in range(2))
    assert not np.allclose(first, second)
    np.testing.assert_array_equal(model(batch)["start_logits"], model(batch)["start_logits"])


def test_similarity_loss_is_phased_in():
    progress = tf.constant([0, 0.25, 0.5, 0.75, 1])
    np.testing.assert_allclose(losses.phase_in(progress, 0.25, 0.75), [0, 0, 0.5, 1, 1])
    np.testing.assert_allclose(losses.phase_in(progress, 0, 0), 1)


@pytest.mark.parametrize("size", [32, 100])
def test_wide_bidaf_has_the_full_parameter_count(size):
    config = ReaderConfig(hidden_size=size, char_filters=size)
    full, wide = ablations.Full(config), ablations.BiDAFWide(config)
    assert wide.count_params() == pytest.approx(full.count_params(), rel=0.02)


def test_a_hop_whose_summary_nobody_reads_has_no_weights():
    class Deaf(RuminatingReader):
        query_ruminate = replace(QRL, read_summary=False)
        context_ruminate = replace(CRL, read_summary=False)

    names = weights.named(Deaf(CONFIG, WORD_SIZE).weights)
    assert {name.split("/")[1] for name in names if "rumination" in name} == {"query", "context"}


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"context_ruminat": None}, "Did you mean 'context_ruminate'"),
        ({"context_ruminate": False}, "context_ruminate is False"),
        ({"hops": 0}, "hops >= 1"),
        ({"l2_loss": "no"}, "must be bool"),
        ({"call": lambda self, x: x}, "defines the method 'call'"),
        ({"_encode": lambda self, x: x}, "defines the method '_encode'"),
        ({"__init__": lambda self: None}, "defines the method '__init__'"),
    ],
)
def test_a_wrong_switch_is_an_error(attributes, message):
    with pytest.raises(UserError, match=message):
        type("Mine", (RuminatingReader,), attributes)


def test_a_mixins_switches_count_or_are_refused():
    short = type("Short", (), {"span_limit": 3, "_helper": lambda: None})
    assert type("Mine", (short, RuminatingReader), {}).span_limit == 3
    with pytest.raises(UserError, match="list Short before RuminatingReader"):
        type("Mine", (RuminatingReader, short), {})
    with pytest.raises(UserError, match="Did you mean 'span_limit'"):
        type("Mine", (type("Typo", (), {"span_limt": 3}), RuminatingReader), {})
    with pytest.raises(UserError, match="True or False"):
        replace(QRL, read_encoding="False")


def test_a_loss_that_an_own_layer_adds_is_trained_on():
    class Charged(RuminateLayer):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            self.charge = self.add_weight((), "ones", regularizer=keras.regularizers.L1(100))

        def fuse(self, encoding, candidate, keep):
            self.add_loss(7 * self.charge)
            return super().fuse(encoding, candidate, keep)

    switches = {"ruminate_layer": Charged, "context_ruminate": None}
    model = type("Mine", (RuminatingReader,), switches)(CONFIG, WORD_SIZE, 3)
    (charged,) = (layer for layer in model._flatten_layers() if isinstance(layer, Charged))
    batch = ragged_batch()

    def loss():
        return model.loss_terms(batch, model(batch))["loss"], None

    for _ in range(2):  # An earlier call's loss must not pile up.
        assert backend.gradients(loss, [charged.charge], [])[1][0] == 107


def test_fit_and_summary_work(capsys):
    corpus = Corpus(synthetic.generate(2, seed=0))
    vocabulary = Vocabulary.fit(corpus.texts, None, WORD_SIZE)
    model = ablations.NoCRL(CONFIG, WORD_SIZE, len(vocabulary.words))
    batches = TrainingBatches(corpus, vocabulary, CONFIG, batch_size=8, steps=10, seed=0)
    model.compile(keras.optimizers.Adam(0.02))
    history = model.fit(batches.dataset(model.input_specs(labelled=True)), epochs=2, verbose=0)
    assert history.history["loss"][1] < history.history["loss"][0] - 0.5
    model.summary()
    assert f"{model.count_params():,}" in capsys.readouterr().out


def test_every_variant_reloads_in_a_fresh_process_without_its_subclass(tmp_path):
    batch, expected = ragged_batch(), {}
    np.savez(tmp_path / "batch.npz", **batch)
    for name in ROWS:
        model = tiny_model(name)
        model.save(tmp_path / f"{name}.keras")
        expected[name] = model(batch)["end_logits"], model.span_limit
    script = """
import json, pathlib, sys, keras, numpy as np
from rr_keras import RuminatingReader
batch, found = dict(np.load("batch.npz")), {}
for path in pathlib.Path().glob("*.keras"):
    model = keras.saving.load_model(path)
    found[path.stem] = model(batch)["end_logits"].numpy().tolist(), model.span_limit
assert "ablations" not in sys.modules
print(json.dumps(found))
"""
    found = json.loads(support.python("-c", script, cwd=tmp_path).stdout)
    for name, (logits, limit) in expected.items():
        np.testing.assert_allclose(found[name][0], logits, atol=1e-6)
        assert found[name][1] == limit


def test_compiled_gradients_equal_eager_ones():
    model, batch = tiny_model("bidaf_plus"), ragged_batch()

    def gradients(batch):
        def loss():
            return model.loss_terms(batch, model(batch))["loss"], None

        return backend.gradients(loss, model.trainable_weights, [])[1]

    compiled = backend.compiled(gradients, model.variables, [model.input_specs(labelled=True)])
    for found, expected in zip(compiled(batch), gradients(batch), strict=True):
        np.testing.assert_allclose(found, expected, atol=2e-5)
