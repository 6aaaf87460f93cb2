"""Times the main model's training step beside the machine's matrix products. Prints speed.json.

taskset -c 0 python -m experiments.results.ptb.measure_speed
"""

import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from experiments.execute import describe_hardware
from experiments.job import Job
from rr_keras import data_folder
from rr_keras.backend import environment

_SIDE = 1024  # of the matrices whose product sets the ceiling


def seconds(function: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(2 + repeats):
        began = time.perf_counter()
        function()
        times.append(time.perf_counter() - began)
    return statistics.median(times[2:])  # The first two compile.


def product_rate(dtype: str) -> float:
    """GFLOP/s of the faster of XLA and oneDNN."""
    from keras import ops, random

    from rr_keras.backend.active import backend

    matrix = ops.cast(random.normal((_SIDE, _SIDE)), dtype)

    def rate(xla: bool) -> float:
        product = backend.compiled(ops.matmul, [], xla=xla)
        return 2e-9 * _SIDE**3 / seconds(lambda: np.asarray(product(matrix, matrix)), 20)

    return max(rate(xla=True), rate(xla=False))


def training_flops(model: Any) -> int:
    """For a token: each layer's product and its two gradients, of which the first needs one."""
    from rr_keras.density_lm.layers import MlpConv

    x = model.encoder(np.zeros((1, model.config.window), np.int32))
    products = []
    for layer in model.stack:
        x = layer(x)
        if isinstance(layer, MlpConv):
            kernels = [part.kernel for part in (layer.convolution, *layer.mlp)]
            products += [x.shape[1] * x.shape[2] * np.prod(kernel.shape) for kernel in kernels]
    products.append(np.prod(model.logits.kernel.shape))
    return int(2 * (3 * sum(products) - products[0]))


def measure(preset: str, precision: str, repeats: int) -> dict[str, Any]:
    from experiments.tasks import ptb
    from rr_keras.backend.active import backend
    from rr_keras.training.step import Stepper

    job = Job("ptb", "full", preset, 0, Path(), data_folder.locate(), {"precision": precision})
    task: Any = ptb.build(job)
    stepper, batch = Stepper(task, job.settings, job.seed), task.batch(0, shards=1)
    encoder = backend.compiled(task.model.encoder, task.model.variables, xla=False)
    step = seconds(lambda: stepper(batch, 0, 1e-4), repeats)
    encoding = seconds(lambda: encoder(batch[0]["contexts"]), 20)
    tokens_a_second = job.settings.batch_size / step
    return {
        "preset": preset,
        "precision": precision,
        "tokens_a_second": round(tokens_a_second, 1),
        "gflops": round(tokens_a_second * training_flops(task.model) / 1e9),
        "product_gflops": round(product_rate(precision.removeprefix("mixed_"))),
        "encoder_share": round(encoding / step, 4),
    }


if __name__ == "__main__":
    environment.configure(data_folder.locate())
    cases = [("paper", "float32", 3), ("small", "float32", 40), ("small", "mixed_bfloat16", 40)]
    steps = [measure(*case) for case in cases]
    print(json.dumps({"hardware": describe_hardware(), "steps": steps}, indent=1))
