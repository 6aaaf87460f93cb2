import keras
import numpy as np
import pytest
import tensorflow as tf
from keras.src.backend.tensorflow import rnn as keras_rnn

from rr_keras import UserError
from rr_keras.backend.active import backend
from rr_keras.reader import path_check
from rr_keras.reader.layers.recurrent import BiLSTM
from tests.reader.tiny import ragged_batch, randomized, tiny_model


def test_hoisted_lstm_matches_stock_keras_in_outputs_and_gradients():
    random = np.random.default_rng(0)
    inputs = tf.constant(random.normal(size=(3, 6, 5)), tf.float32)
    probe = tf.constant(random.normal(size=(3, 6, 8)), tf.float32)
    mask = tf.sequence_mask([6, 1, 4])
    with path_check.using_path("hoisted"):
        ours = BiLSTM(4)
    stock = keras.layers.Bidirectional(keras.layers.LSTM(4, return_sequences=True))
    stock.supports_masking = True
    results = []
    for layer in (ours, stock):
        layer.build(inputs.shape)
        randomized(layer)
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            outputs = ours(inputs, mask) if layer is ours else stock(inputs, mask=mask)
            loss = tf.reduce_sum(outputs * probe)
        results.append([outputs, *tape.gradient(loss, [inputs, *layer.trainable_weights])])
    for found, expected in zip(*results, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_whole_model_agrees_on_the_stock_path():
    with path_check.using_path("stock"):
        model = tiny_model("qrl_lstm")
    assert all(0 < error < 1e-4 for error in path_check.differences(model, ragged_batch()).values())


def test_the_gpu_agrees_with_the_cpu(gpu):
    assert backend.gpu_count()
    errors = path_check.differences(tiny_model("qrl_lstm"), ragged_batch())
    assert max(errors.values()) < path_check.GPU_TOLERANCE


def test_with_a_gpu_every_lstm_is_traced_as_cudnn(monkeypatch):
    with path_check.using_path("hoisted"):
        model = tiny_model()
    monkeypatch.setattr(keras_rnn, "_is_gpu_available", lambda: True)
    monkeypatch.setattr(backend, "gpu_count", lambda: 1)
    layers = [layer for layer in model._flatten_layers() if isinstance(layer, BiLSTM)]
    assert len(layers) == 6
    for layer in layers:  # As if made on a GPU machine; making one would run the kernel.
        chosen = BiLSTM(3)
        layer.path_name = chosen.path_name
        layer.forward_lstm.use_cudnn = chosen.forward_lstm.use_cudnn
        layer.backward_lstm.use_cudnn = chosen.backward_lstm.use_cudnn

    def step(batch):
        def loss():
            return model.loss_terms(batch, model(batch, training=True))["loss"], None

        return backend.gradients(loss, model.trainable_weights, [])[1]

    specs = {k: tf.TensorSpec(*spec) for k, spec in model.input_specs(labelled=True).items()}
    graph = tf.function(step, autograph=False).get_concrete_function(specs).graph
    kinds = [operation.type for operation in graph.get_operations()]
    # Seven calls, since the encoder runs twice, in two directions.
    assert kinds.count("CudnnRNNV3") == kinds.count("CudnnRNNBackpropV3") == 14
    assert not any("While" in kind for kind in kinds)


def test_a_fallback_from_cudnn_is_an_error(monkeypatch):
    monkeypatch.setattr(backend, "gpu_count", lambda: 1)
    monkeypatch.setattr(keras_rnn, "_is_gpu_available", lambda: False)
    with pytest.raises(ValueError, match="cuDNN is not supported"):
        BiLSTM(2)(np.ones((1, 2, 3), "float32"), np.ones((1, 2), bool))


def test_cudnn_cannot_be_asked_for_without_a_gpu(monkeypatch):
    monkeypatch.setattr(backend, "gpu_count", lambda: 0)
    with path_check.using_path("cudnn"), pytest.raises(UserError, match="needs TensorFlow and a"):
        BiLSTM(2)
