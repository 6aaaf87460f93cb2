"""Loops, gradients, compilation and input feeding on TensorFlow."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import keras
import tensorflow as tf

from rr_keras.backend import environment
from rr_keras.backend.types import Spec, Tensor

NAME = "tensorflow"
# Whether a function compiled without `xla` runs at any shape with no further compilation.
DYNAMIC_SHAPES = True


def gpu_count() -> int:
    return len(tf.config.get_visible_devices("GPU"))


def gpu_name() -> str | None:
    gpus = tf.config.get_visible_devices("GPU")
    if not gpus:
        return None
    return tf.config.experimental.get_device_details(gpus[0]).get("device_name", "GPU")


def uses_cudnn() -> bool:
    return gpu_count() > 0


def prefers_shards() -> bool:
    """Whether parts of a batch are best run side by side, a core to each."""
    return gpu_count() == 0


def scan(
    step: Callable[..., tuple[Any, Sequence[Tensor]]],
    state: Any,
    sequences: Sequence[Tensor],
    outputs: int,
    reverse: bool,
) -> Sequence[Tensor]:
    """Runs `state, results = step(state, *slices)` along axis 0 and stacks the results.

    `keras.ops.scan` on TensorFlow drops results that are not shaped like the state, and cannot
    scan several inputs of unknown length.
    """
    length = tf.shape(sequences[0])[0]

    def body(index: Tensor, state: Any, stacks: list[Any]) -> tuple[Tensor, Any, list[Any]]:
        time = length - 1 - index if reverse else index
        state, results = step(state, *(sequence[time] for sequence in sequences))
        return index + 1, state, [s.write(time, r) for s, r in zip(stacks, results, strict=True)]

    stacks = [tf.TensorArray(sequences[0].dtype, size=length) for _ in range(outputs)]
    _, _, stacks = tf.while_loop(lambda index, *_: index < length, body, (0, state, stacks))
    results = [stack.stack() for stack in stacks]
    for result in results:
        result.set_shape([sequences[0].shape[0], *result.shape[1:]])
    return results


def gradients(
    function: Callable[[], tuple[Tensor, Any]],
    variables: Sequence[keras.Variable],
    overrides: Sequence[tuple[keras.Variable, Tensor]],
) -> tuple[Any, list[Tensor]]:
    """Calls `loss, extras = function()` in a stateless scope; returns extras and gradients."""
    sources = [variable.value for variable in variables]
    # Keras looks for a regularized weight's value in the scope alone.
    state = [*((v, v.value) for v in variables if v.regularizer), *overrides]
    with tf.GradientTape() as tape, keras.StatelessScope(state, collect_losses=True):
        loss, extras = function()
    # Dense, because Adadelta would square the repeated rows of a sparse gradient one by one.
    found = tape.gradient(loss, sources, unconnected_gradients="zero")
    return extras, [tf.convert_to_tensor(gradient) for gradient in found]


def compiled(
    function: Callable[..., Any],
    variables: Sequence[keras.Variable],
    specs: Sequence[Any] | None = None,
    xla: bool = True,
) -> Callable[..., Any]:
    """`function` as a graph. It may read and assign `variables`, and run in several threads.

    With `specs` it is traced once, here, for all shapes. XLA, which cannot hold cuDNN's LSTM,
    is left out on a GPU.
    """
    del variables  # TensorFlow captures them itself.
    xla = xla and not uses_cudnn()
    graph = tf.function(function, jit_compile=xla, autograph=False)
    if specs is None:
        return graph
    concrete = graph.get_concrete_function(*_signature(specs))
    call = _sparing_memory(concrete) if xla else concrete
    return lambda *inputs: call(*tf.nest.map_structure(tf.convert_to_tensor, inputs))


def dataset(make: Callable[[int], Any], steps: range, specs: Any) -> tf.data.Dataset:
    """`make(step)` for each step, prepared ahead of its use."""
    batches = tf.data.Dataset.from_generator(
        lambda: map(make, steps), output_signature=_signature(specs)
    )
    return batches.apply(tf.data.experimental.assert_cardinality(len(steps))).prefetch(2)


def feed(make: Callable[[int], Any], steps: range, specs: Any) -> Iterator[Any]:
    return iter(dataset(make, steps, specs))


def _sparing_memory(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that XLA compiles anew at each shape, which leaves much behind."""
    _reserve_one_region()
    shapes_seen = set()

    def call(*tensors: Any) -> Any:
        results = function(*tensors)
        shapes = tuple(tensor.shape for tensor in tf.nest.flatten(tensors))
        if shapes not in shapes_seen:
            shapes_seen.add(shapes)
            environment.return_freed_memory()
        return results

    return call


def _reserve_one_region() -> None:
    """Makes all shapes share their working memory.

    oneDNN's allocator adds a region whenever a request outgrows those it has, and never frees
    one. Pages of this one cost nothing until they are used.
    """
    with tf.device("CPU"):
        tf.raw_ops.Empty(shape=[2**29], dtype=tf.float32)


def _signature(specs: Any) -> Any:
    if isinstance(specs, Spec):
        return tf.TensorSpec(specs.shape, specs.dtype)
    if isinstance(specs, dict):
        return {name: _signature(spec) for name, spec in specs.items()}
    return tuple(_signature(spec) for spec in specs)
