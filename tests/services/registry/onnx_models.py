"""Small models, well-behaved and not."""

import numpy as np
import onnx
from onnx import numpy_helper, parser


def layers(outputs=2, seed=0):
    random = np.random.default_rng(seed)
    return [
        (random.normal(0, 0.5, shape), random.normal(0.3, 0.3, shape[1]))
        for shape in ((31, 8), (8, outputs))
    ]


def model(body, output="float[1,2]", observation="float[1,31]", **constants):
    """`body` is ONNX text that makes `action` from `obs`."""
    made = parser.parse_model(
        f'<ir_version: 8, opset_import: ["": 17]> m ({observation} obs) => ({output} action) '
        f"{{ {body} }}"
    )
    made.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in constants.items())
    onnx.helper.set_model_props(made, {"rodent.episode_length": "100"})
    return made.SerializeToString()


def _weights(outputs, dtype=np.float32):
    return np.random.default_rng(1).normal(0.2, 1, (31, outputs)).astype(dtype)


SOUND = {
    "continuous": model("action = MatMul(obs, w)", w=_weights(2)),
    "scores": model("action = MatMul(obs, w)", "float[1,5]", w=_weights(5)),
    "index": model(
        "s = MatMul(obs, w) action = ArgMax<axis=1, keepdims=0>(s)", "int64[1]", w=_weights(5)
    ),
    "scalar": model(
        "s = MatMul(obs, w) action = ArgMax<keepdims=0>(s)", "int64", "float[31]", w=_weights(5)
    ),
    "double": model("action = MatMul(obs, w)", "double[2]", "double[31]", w=_weights(2, float)),
}


def _halfway(body, output="float[1,2]", **constants):
    """`now` is true only at the middle of an episode, which no trial observation is."""
    return model(
        f"progress = Gather<axis=1>(obs, last) now = Equal(progress, half) {body}",
        output,
        last=np.array(30),
        half=np.float32(0.5),
        ahead=np.float32([[0, 1]]),
        **constants,
    )


def _squares(side, products):
    chain = " ".join(f"m{n + 1} = MatMul(m{n}, m0)" for n in range(products))
    return _halfway(
        f"shape = Where(now, large, small) m0 = ConstantOfShape(shape) {chain} "
        f"total = ReduceSum(m{products}) action = Add(ahead, total)",
        large=np.array([side, side]),
        small=np.array([1, 1]),
    )


HANGS, SWELLS = _squares(2000, 1000), _squares(15_000, 0)
GIVES_NAN = _halfway("action = Where(now, nan, ahead)", nan=np.float32("nan"))
GIVES_NINE = _halfway(
    "action = Where(now, nine, one)", "int64[1]", nine=np.array(9), one=np.array(1)
)
