"""Explicit vectors for Numba: the only file that speaks LLVM.

A `vector` holds one float32 for each of LANES rows and supports + - * /, so kernels read like scalar
code. Every operation is generic LLVM IR, which becomes AVX-512, AVX2, SSE or NEON as the target allows.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import lower_builtin, models, register_model, type_callable

# The target only sets two sizes. Any sizes are correct anywhere; these fill its registers without spilling.
_FEATURES = (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
LANES = 16 if "+avx512f" in _FEATURES else 8 if "+avx" in _FEATURES else 4
REGISTERS = 32 if "+avx512f" in _FEATURES or "+neon" in _FEATURES else 16

_FLOAT, _INTEGER = ir.FloatType(), ir.IntType(32)
_FLOATS, _INTEGERS = ir.VectorType(_FLOAT, LANES), ir.VectorType(_INTEGER, LANES)
_FUSABLE = ("contract",)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"float32x{LANES}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


vector, pointer = _Vector(), types.CPointer(types.float32)
Vector = Pointer = Any  # for annotations: these values exist only in compiled code


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    if wanted == vector and given != vector:
        first = builder.insert_element(
            _FLOATS(ir.Undefined), context.cast(builder, value, given, types.float32), _INTEGER(0)
        )
        return builder.shuffle_vector(first, first, _INTEGERS([0] * LANES))
    if wanted == pointer and given != pointer:
        return context.make_array(given)(context, builder, value).data
    return context.cast(builder, value, given, wanted)


def _operation(result: Any, *wanted: Any, key: Any = None) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *operands)` callable from compiled code.

    A number passed for a vector is broadcast, and an array passed for a pointer gives its first element's.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands = zip(values, signature.args, wanted, strict=True)
            emitted = emit(builder, *(_convert(context, builder, *operand) for operand in operands))
            return context.get_dummy_value() if result == types.none else emitted

        def typer(a: Any = None, b: Any = None, c: Any = None) -> Any:
            return result if key is None or vector in (a, b) else None

        type_callable(key or emit)(lambda _: typer)
        for given in [(vector, types.Any), (types.Number, vector)] if key else [(types.VarArg(types.Any),)]:
            lower_builtin(key or emit, *given)(lower)
        return emit

    return define


for _key, _name in (
    (operator.add, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
    (operator.truediv, "fdiv"),
):
    _operation(vector, vector, vector, key=_key)(
        lambda builder, a, b, name=_name: getattr(builder, name)(a, b, flags=_FUSABLE)
    )


@_operation(pointer, pointer, types.intp)
def at(builder: Any, floats: Any, offset: Any) -> Any:
    return builder.gep(floats, [offset])


@_operation(vector, pointer, types.intp)
def load(builder: Any, floats: Any, offset: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(floats, [offset]), _FLOATS.as_pointer()), align=4)


@_operation(types.none, pointer, types.intp, vector)
def store(builder: Any, floats: Any, offset: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(builder.gep(floats, [offset]), _FLOATS.as_pointer()), align=4)


@_operation(vector, vector)
def broadcast(builder: Any, value: Any) -> Any:
    return value


@_operation(types.float32, vector)
def total(builder: Any, value: Any) -> Any:
    kind = ir.FunctionType(_FLOAT, [_FLOAT, _FLOATS])
    reduce = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
    return builder.call(reduce, [_FLOAT(-0.0), value], fastmath=("reassoc",))


@_operation(types.CPointer(vector))
def registers(builder: Any) -> Any:
    """Room for REGISTERS vectors. Once the loops over it are unrolled, LLVM keeps it in registers."""
    return builder.bitcast(
        cgutils.alloca_once(builder, ir.ArrayType(_FLOATS, REGISTERS)), _FLOATS.as_pointer()
    )


@_operation(vector, vector)
def exp_minus(builder: Any, z: Any) -> Any:
    """exp(-z), held within 2**±40 so that neither it nor a product of a few overflows or goes denormal."""

    def constant(number: float) -> Any:
        return _FLOATS([number] * LANES)

    x = builder.fmul(z, constant(-1.442695041))
    for comparison, limit in ("<", constant(40.0)), (">", constant(-40.0)):
        x = builder.select(builder.fcmp_ordered(comparison, x, limit), x, limit)
    # Adding this rounds x to an integer and leaves it, with the exponent's bias, in the low bits.
    rounder = constant(1.5 * 2**23 + 127)
    rounded = builder.fadd(x, rounder)
    fraction = builder.fsub(x, builder.fsub(rounded, rounder))
    power = constant(_TWO_TO_THE[0])
    for coefficient in _TWO_TO_THE[1:]:
        power = builder.fadd(
            builder.fmul(power, fraction, flags=_FUSABLE), constant(coefficient), flags=_FUSABLE
        )
    whole = builder.shl(builder.bitcast(rounded, _INTEGERS), _INTEGERS([23] * LANES))
    return builder.fmul(power, builder.bitcast(whole, _FLOATS), flags=_FUSABLE)


# 2**x on [-0.5, 0.5], highest power first: a least-squares fit of the relative error, exact at 0.
_TWO_TO_THE = (0.00132186773, 0.00967170722, 0.0555089306, 0.240222379, 0.693146856, 1.0)
