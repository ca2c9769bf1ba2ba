"""The one check that an ONNX model passes before anything runs it."""

import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import onnx
from google.protobuf.message import DecodeError, Message
from pydantic import Field

from rodent.errors import RodentError, shorten
from rodent.schemas import limits
from rodent.schemas.base import Model, Steps, checked
from rodent.training.interface import OBSERVATION_NAMES

OPSETS, HIGHEST_IR = range(7, 29), 14
PROBE_SECONDS = 10
EPISODE_LENGTH_KEY, DT_KEY = "rodent.episode_length", "rodent.dt"

# No loops, which may never end, and nothing random, which could not be repeated.
ALLOWED_OPERATORS = frozenset(
    """
    Abs Acos Acosh Add And ArgMax ArgMin Asin Asinh Atan Atanh AveragePool BatchNormalization
    Cast CastLike Ceil Celu Clip Concat Constant ConstantOfShape Conv Cos Cosh CumSum
    DequantizeLinear Div DynamicQuantizeLinear Einsum Elu Equal Erf Exp Expand Flatten Floor
    Gather GatherElements GatherND Gelu Gemm GlobalAveragePool GlobalMaxPool Greater
    GreaterOrEqual GroupNormalization HardSigmoid HardSwish Hardmax Identity If
    InstanceNormalization IsInf IsNaN LayerNormalization LeakyRelu Less LessOrEqual Log
    LogSoftmax LpNormalization MatMul MatMulInteger Max MaxPool Mean Min Mish Mod Mul Neg Not
    OneHot Or PRelu Pad Pow QuantizeLinear RMSNormalization Range Reciprocal ReduceL1 ReduceL2
    ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum
    ReduceSumSquare Relu Reshape Round ScatterElements ScatterND Selu Shape Sigmoid Sign Sin
    Sinh Size Slice Softmax Softplus Softsign Split Sqrt Squeeze Sub Sum Swish Tan Tanh
    ThresholdedRelu Tile TopK Transpose Trilu Unsqueeze Where Xor
    """.split()  # noqa: SIM905
)
_INPUT_TYPES = {onnx.TensorProto.FLOAT: "float32", onnx.TensorProto.DOUBLE: "float64"}


class ModelError(RodentError):
    """A model that cannot be used, and how to mend it."""


class Tensor(Model):
    name: str
    dtype: str
    shape: list[int]


class ModelInfo(Model):
    """What the check found out."""

    sha256: str
    size_bytes: int
    input: Tensor
    output: Tensor
    """The output that holds the action."""
    action: Literal["continuous", "scores", "index"]
    episode_length: Steps | None
    dt: Annotated[float, Field(gt=0, le=1)] | None


def check_model(content: bytes) -> ModelInfo:
    """Return how to run a model, or raise `ModelError`. This process never runs it."""
    if len(content) > limits.MODEL_BYTES:
        raise ModelError(
            f"The model is over the limit of {limits.MODEL_BYTES / 1e6:g} MB. Use a smaller one."
        )
    try:
        model = onnx.load_model_from_string(content)
    except DecodeError:
        model = onnx.ModelProto()
    if not model.graph.output:
        raise ModelError(
            "This is not an ONNX model. Make one with rodent.export_onnx(model, path)."
        )
    _check_versions(model)
    _check_parts(model)
    observation = _observation_input(model)
    output, action = _action_output(_probe(content, observation))
    return ModelInfo(
        sha256=hashlib.sha256(content).hexdigest(),
        size_bytes=len(content),
        input=observation,
        output=output,
        action=action,
        episode_length=_note(model, EPISODE_LENGTH_KEY, Steps),
        dt=_note(model, DT_KEY, Annotated[float, Field(gt=0, le=1)]),
    )


def _note(model: onnx.ModelProto, key: str, kind: Any) -> Any:
    text = next((entry.value for entry in model.metadata_props if entry.key == key), None)
    try:
        return None if text is None else checked(kind, float(text), key)
    except (ValueError, RodentError):
        raise ModelError(
            f"The model's metadata gives {key} as {shorten(text)}. Correct it."
        ) from None


def _check_versions(model: onnx.ModelProto) -> None:
    opset = next((o.version for o in model.opset_import if o.domain in ("", "ai.onnx")), None)
    if opset not in OPSETS:
        raise ModelError(
            f"The model uses opset {opset}, and opsets {OPSETS[0]} to {OPSETS[-1]} can be run. Export "
            "it with opset_version=17, or give make_model opset_imports=[make_opsetid('', 17)]."
        )
    if model.ir_version > HIGHEST_IR:
        raise ModelError(
            f"The model has IR version {model.ir_version}, and up to {HIGHEST_IR} can be run. "
            "Set model.ir_version = 10 before saving it."
        )


def _parts(message: Message) -> Iterator[Message]:
    """Yield all that a message holds, in attributes, subgraphs and functions too."""
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for part in [value] if isinstance(value, Message) else value:
                yield from _parts(part)


def _check_parts(model: onnx.ModelProto) -> None:
    functions = {
        (function.domain, function.name)
        for function in model.functions
        if function.domain not in ("", "ai.onnx")
    }
    for part in _parts(model):
        if isinstance(part, onnx.TensorProto) and (part.data_location or part.external_data):
            raise ModelError(
                "The model keeps its weights in another file. Export it as one file: with "
                "external_data=False, or with rodent.export_onnx."
            )
        if isinstance(part, onnx.NodeProto):
            standard = part.domain in ("", "ai.onnx") and part.op_type in ALLOWED_OPERATORS
            local = (part.domain, part.op_type) in functions and not part.domain.startswith(
                ("ai.onnx", "com.m", "com.ms")
            )
            if not (standard or local):
                raise ModelError(
                    f"The model uses the operator {shorten(part.op_type)}, which is not allowed. Export "
                    "a feed-forward, deterministic policy in eval mode, as rodent.export_onnx does."
                )


def _observation_input(model: onnx.ModelProto) -> Tensor:
    weights = {tensor.name for tensor in model.graph.initializer}
    inputs = [value for value in model.graph.input if value.name not in weights]
    if len(inputs) != 1:
        raise ModelError(f"The model has {len(inputs)} inputs. Give it one, for the observation.")
    tensor, count = inputs[0].type.tensor_type, len(OBSERVATION_NAMES)
    given = [side.dim_value if side.dim_value > 0 else None for side in tensor.shape.dim]
    shape = [count] if len(given) == 1 else [1, count]
    if len(given) > 2 or any(
        side not in (None, wanted) for side, wanted in zip(given, shape, strict=False)
    ):
        raise ModelError(
            f"The model's input is shaped {[side or 'any' for side in given]}, and must be "
            f"[1, {count}] or [any, {count}]. Export it with an example of that shape, and train it "
            "without extra observations."
        )
    if tensor.elem_type not in _INPUT_TYPES:
        raise ModelError(
            "The model's input is not of floating-point numbers. Export it as float32."
        )
    return Tensor(name=str(inputs[0].name), dtype=_INPUT_TYPES[tensor.elem_type], shape=shape)


def _probe(content: bytes, observation: Tensor) -> list[dict[str, Any]]:
    """Run the model on trial inputs in a process of its own, and return what each output gave."""
    script = Path(__file__).with_name("model_probe.py")
    command = [sys.executable, "-P", str(script), observation.model_dump_json()]
    with tempfile.TemporaryDirectory() as nowhere:
        try:
            done = subprocess.run(
                command, input=content, capture_output=True, cwd=nowhere, timeout=PROBE_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise ModelError(
                f"The model took over {PROBE_SECONDS} s to load and to answer a few observations. "
                "Use a smaller one."
            ) from None
    verdict = json.loads(done.stdout) if done.returncode == 0 else {"error": "it crashed"}
    if "error" in verdict:
        raise ModelError(
            f"The model could not be run on a trial observation: {verdict['error'][:300]}. "
            "Check it with onnxruntime, or export it again with rodent.export_onnx."
        )
    return list(verdict["outputs"])


def _action_output(outputs: list[dict[str, Any]]) -> tuple[Tensor, Any]:
    """Take the output named `action`, or else the first that is shaped like an action."""
    named = [output for output in outputs if output["name"] in ("action", "actions")]
    for output in named or outputs:
        sides = (
            tuple(side for side in output["shape"] or [0] if side != 1)
            if output["shape"] != []
            else ()
        )
        whole = output["dtype"].startswith(("int", "uint"))
        kinds = {(): "index"} if whole else {(2,): "continuous", (5,): "scores"}
        if sides in kinds and (whole or output["dtype"].startswith("float")):
            if not output["finite"]:
                raise ModelError(
                    "The model's action was NaN or infinite for a trial observation. Check its weights, "
                    "and any division or logarithm in it."
                )
            if whole and not 0 <= output["lowest"] <= output["highest"] <= 4:
                raise ModelError("The model chose an action outside 0 to 4. Give it five actions.")
            return Tensor(**{name: output[name] for name in Tensor.model_fields}), kinds[sides]
    found = ", ".join(
        f"{output['dtype']} {output['shape'] or 'of changing shape'}" for output in outputs[:5]
    )
    raise ModelError(
        f"No output of the model is an action; it gives {found}. Give it [turn, speed], five scores, "
        "or one whole number from 0 to 4."
    )
