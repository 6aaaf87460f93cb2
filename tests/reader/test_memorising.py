import numpy as np
import pytest

from ablations.reader import Full
from experiments.reader_presets import PRESETS
from rr_keras.backend.active import backend
from rr_keras.reader import synthetic
from rr_keras.reader.corpus import Corpus
from rr_keras.reader.pipeline import TrainingBatches
from rr_keras.reader.vocabulary import Vocabulary
from rr_keras.training.optimizers import make_optimizer


@pytest.fixture(scope="module")
def eight_examples():
    config = PRESETS["small"].changed({"hidden_size": 16, "char_filters": 8, "bucket_step": 8})
    corpus = Corpus(synthetic.generate(2, seed=0))
    vocabulary = Vocabulary.fit(corpus.texts, None, 16)
    (batch,) = TrainingBatches(corpus, vocabulary, config, 8, steps=1, seed=0).batch(0)
    model = Full(config, 16, len(vocabulary.words))

    def gradients():
        outputs = {}

        def loss():
            outputs.update(model(batch))
            return model.loss_terms(batch, outputs)["loss"], outputs

        return backend.gradients(loss, model.trainable_weights, [])

    return model, model.get_weights(), batch, backend.compiled(gradients, [], xla=False)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_optimiser_memorises_eight_examples(eight_examples, preset):
    model, initial, batch, gradients = eight_examples
    model.set_weights(initial)
    optimizer = make_optimizer(PRESETS[preset], model.trainable_weights)
    update = backend.compiled(optimizer.apply, [], xla=False)
    for _ in range(300):
        outputs, found = gradients()
        picks = {side: np.argmax(outputs[f"{side}_logits"], axis=1) for side in ("start", "end")}
        if all((picks[side] == batch[side]).all() for side in picks):
            return
        update(found)
    pytest.fail(f"Still wrong after 300 steps: {picks}")
