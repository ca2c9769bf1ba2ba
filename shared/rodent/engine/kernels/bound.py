"""Lets Python hand a kernel its many arrays once, and after that only their address.

Unpacking the world's arrays costs microseconds a call, which is more than one rat's step.
"""

import functools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from rodent.engine.kernels.compiling import entry

_ROOM = 8192


@intrinsic  # type: ignore[untyped-decorator]
def _store(typing_context: Any, address: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        assert context.get_abi_sizeof(arguments[1].type) <= _ROOM
        builder.store(arguments[1], builder.inttoptr(arguments[0], arguments[1].type.as_pointer()))

    return numba.void(address, value), emit


@intrinsic  # type: ignore[untyped-decorator]
def unpack(typing_context: Any, address: Any, kind: Any) -> Any:
    """In a kernel, return the value that `bind` stored."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = context.get_value_type(kind.instance_type).as_pointer()
        return builder.load(builder.inttoptr(arguments[0], pointer))

    return kind.instance_type(address, kind), emit


@entry
def _pack(address: int, value: Any) -> None:
    _store(address, value)


def bind(kernel: Any, value: tuple[Any, ...], *like: object) -> Callable[..., Any]:
    """Return `kernel(address, kind, *rest)` as a function of the rest.

    For speed nothing checks their types, so they must be exactly those of the examples in `like`.
    """
    memory = np.empty(_ROOM // 8, np.int64)
    address, kind = memory.ctypes.data, numba.typeof(value)
    _pack(address, value)
    compiled = kernel.compile(tuple(map(numba.typeof, (address, kind, *like))))
    bound: Any = functools.partial(compiled, address, kind)
    bound.keeps_alive = memory, value
    return bound  # type: ignore[no-any-return]
