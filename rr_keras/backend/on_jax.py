"""The functions of `on_tensorflow`, on JAX."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import jax
import keras

from rr_keras.backend.types import Tensor

NAME = "jax"
DYNAMIC_SHAPES = False


def gpu_count() -> int:
    return sum(device.platform == "gpu" for device in jax.devices())


def gpu_name() -> str | None:
    device = jax.devices()[0]
    return None if device.platform == "cpu" else device.device_kind


def uses_cudnn() -> bool:
    return False  # Keras on JAX gives up cuDNN for any mask.


def prefers_shards() -> bool:
    return False  # JAX has its own pool of threads.


def scan(
    step: Callable[..., tuple[Any, Sequence[Tensor]]],
    state: Any,
    sequences: Sequence[Tensor],
    outputs: int,
    reverse: bool,
) -> Sequence[Tensor]:
    del outputs
    return jax.lax.scan(lambda s, slices: step(s, *slices), state, sequences, reverse=reverse)[1]


def gradients(
    function: Callable[[], tuple[Tensor, Any]],
    variables: Sequence[keras.Variable],
    overrides: Sequence[tuple[keras.Variable, Tensor]],
) -> tuple[Any, list[Tensor]]:
    def of_values(values: list[Tensor]) -> tuple[Tensor, Any]:
        state = [*zip(variables, values, strict=True), *overrides]
        with keras.StatelessScope(state, collect_losses=True):
            return function()

    found, extras = jax.grad(of_values, has_aux=True)([variable.value for variable in variables])
    return extras, found


def compiled(
    function: Callable[..., Any],
    variables: Sequence[keras.Variable],
    specs: Sequence[Any] | None = None,
    xla: bool = True,
) -> Callable[..., Any]:
    del specs, xla  # JAX always compiles, once for each shape.

    @jax.jit
    def pure(values: list[Tensor], *inputs: Any) -> tuple[Any, dict[int, Tensor]]:
        with keras.StatelessScope(list(zip(variables, values, strict=True))):
            before = [variable.value for variable in variables]
            outputs = function(*inputs)
            assigned = {i: v.value for i, v in enumerate(variables) if v.value is not before[i]}
        return outputs, assigned

    def run(*inputs: Any) -> Any:
        outputs, assigned = pure([variable.value for variable in variables], *inputs)
        for index, value in assigned.items():
            variables[index].assign(value)
        return outputs

    return run


def feed(make: Callable[[int], Any], steps: range, specs: Any) -> Iterator[Any]:
    del specs
    return map(make, steps)
