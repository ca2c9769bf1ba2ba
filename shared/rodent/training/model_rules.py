"""What an ONNX file must be made of. `model_probe` applies this, in a process of its own."""

from collections.abc import Iterator
from typing import Any

import onnx
from google.protobuf.message import DecodeError, Message

from rodent.errors import RodentError, shorten
from rodent.schemas.base import checked
from rodent.training.interface import OBSERVATION_NAMES
from rodent.training.model_check import ModelError, Tensor

OPSETS, HIGHEST_IR = range(7, 29), 14
_STANDARD = ("", "ai.onnx")
# The runtime has operators of its own here, which it would run in place of a model's function.
_RESERVED = ("ai.onnx", "com.microsoft", "com.ms", "org.pytorch")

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
_INPUT_TYPES: dict[int, str] = {
    onnx.TensorProto.FLOAT: "float32",
    onnx.TensorProto.DOUBLE: "float64",
}


def read_model(content: bytes) -> onnx.ModelProto:
    """Parse a model without touching any other file, and check all its parts."""
    try:
        model = onnx.load_model_from_string(content)
    except DecodeError:
        model = onnx.ModelProto()
    if not model.graph.output:
        raise ModelError("This is not an ONNX model. Make one with rodent.export_onnx.")
    _check_versions(model)
    _check_parts(model)
    return model


def read_note(model: onnx.ModelProto, key: str, kind: Any) -> Any:
    text = next((entry.value for entry in model.metadata_props if entry.key == key), None)
    try:
        return None if text is None else checked(kind, float(text), key)
    except (ValueError, RodentError):
        raise ModelError(
            f"The model's metadata gives {key} as {shorten(text)}. Correct it."
        ) from None


def _check_versions(model: onnx.ModelProto) -> None:
    opset = next((o.version for o in model.opset_import if o.domain in _STANDARD), None)
    if opset not in OPSETS:
        raise ModelError(
            f"The model uses opset {opset}, and opsets {OPSETS[0]} to {OPSETS[-1]} can be run. "
            "Export it with opset_version=17, or give make_model "
            "opset_imports=[make_opsetid('', 17)]."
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
        if function.domain and not str(function.domain).startswith(_RESERVED)
    }
    for part in _parts(model):
        if isinstance(part, onnx.TensorProto) and (part.data_location or part.external_data):
            raise ModelError(
                "The model keeps its weights in another file. Export it as one file: with "
                "external_data=False, or with rodent.export_onnx."
            )
        if isinstance(part, onnx.NodeProto):
            standard = part.domain in _STANDARD and part.op_type in ALLOWED_OPERATORS
            if not (standard or (part.domain, part.op_type) in functions):
                raise ModelError(
                    f"The model uses the operator {shorten(part.op_type)}, which is not allowed. "
                    "Export a policy with no loop, memory or randomness, in eval mode."
                )


def observation_input(model: onnx.ModelProto) -> Tensor:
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
            f"[1, {count}] or [any, {count}]. Export it with an example of that shape, and train "
            "it without extra observations."
        )
    if tensor.elem_type not in _INPUT_TYPES:
        raise ModelError(
            "The model's input is not of floating-point numbers. Export it as float32."
        )
    return Tensor(name=str(inputs[0].name), dtype=_INPUT_TYPES[tensor.elem_type], shape=shape)
