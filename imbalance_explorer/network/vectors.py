"""Explicit vectors for Numba: the only file that speaks LLVM.

A `vector` holds one float32 for each of LANES rows and supports + - * /, so kernels read like scalar
code. Every operation is generic LLVM IR, which becomes AVX-512, AVX2, SSE or NEON as the target allows.
"""

import operator
from collections.abc import Callable, Sequence
from itertools import product
from typing import TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.base import BaseContext
from numba.core.codegen import get_host_cpu_features
from numba.core.datamodel import DataModelManager
from numba.core.typing.templates import AbstractTemplate, Signature, infer_global
from numba.extending import lower_builtin, models, register_model

# The target only sets sizes. ir.Value sizes are correct anywhere; these fill its registers without spilling.
_FEATURES = (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
LANES = 16 if "+avx512f" in _FEATURES else 8 if "+avx" in _FEATURES else 4
# The widest block of sums for each height from 1, with 32 registers or with 16.
WIDTHS = (4, 4, 4, 4, 4, 4) if "+avx512f" in _FEATURES or "+neon" in _FEATURES else (4, 4, 3, 3, 2, 2)
HEIGHT = len(WIDTHS)
ABREAST = 4  # vectors that `sigmoids` takes at once

_Emit: TypeAlias = Callable[..., ir.Value]  # from a builder and operands; compiled code passes only the operands
Vector: TypeAlias = ir.Value
Operand: TypeAlias = tuple[ir.Value, int, int]  # the address of a matrix, and its two strides

_FLOAT, _INTEGER = ir.FloatType(), ir.IntType(32)
_FLOATS, _INTEGERS = ir.VectorType(_FLOAT, LANES), ir.VectorType(_INTEGER, LANES)
_FUSABLE = ("contract",)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"float32x{LANES}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: DataModelManager, numba_type: types.Type) -> None:
        super().__init__(manager, numba_type, _FLOATS)


vector, pointer = _Vector(), types.CPointer(types.float32)
_OPERAND = types.Tuple((pointer, types.intp, types.intp))


def _splat(builder: ir.IRBuilder, number: ir.Value) -> ir.Value:
    first = builder.insert_element(_FLOATS(ir.Undefined), number, _INTEGER(0))
    return builder.shuffle_vector(first, first, _INTEGERS([0] * LANES))


def _fused(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, c: ir.Value) -> ir.Value:
    return builder.fadd(builder.fmul(a, b, flags=_FUSABLE), c, flags=_FUSABLE)


def _convert(
    context: BaseContext, builder: ir.IRBuilder, value: ir.Value, given: types.Type, wanted: types.Type
) -> ir.Value:
    if wanted == vector and given != vector:
        return _splat(builder, context.cast(builder, value, given, types.float32))
    if wanted == pointer and given != pointer:
        return context.make_array(given)(context, builder, value).data
    return context.cast(builder, value, given, wanted)


def _operation(
    result: types.Type, *wanted: types.Type, operator_: Callable[..., object] | None = None
) -> Callable[[_Emit], _Emit]:
    """Make `emit(builder, *operands)` callable from compiled code.

    A number passed for a vector is broadcast, and an array passed for a pointer gives its first element's.
    """

    def define(emit: _Emit) -> _Emit:
        called = operator_ or emit

        def lower(
            context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Sequence[ir.Value]
        ) -> ir.Value:
            operands = zip(values, signature.args, wanted, strict=True)
            emitted = emit(builder, *(_convert(context, builder, *operand) for operand in operands))
            return context.get_dummy_value() if result == types.none else emitted

        class Typing(AbstractTemplate):
            key = called

            def generic(self, given: Sequence[types.Type], _: object) -> Signature | None:
                return result(*map(types.unliteral, given)) if operator_ is None or vector in given else None

        infer_global(called, types.Function(Typing))
        for given in [(vector, types.Any), (types.Number, vector)] if operator_ else [(types.VarArg(types.Any),)]:
            lower_builtin(called, *given)(lower)
        return emit

    return define


for _key, _name in ((operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul"), (operator.truediv, "fdiv")):
    _operation(vector, vector, vector, operator_=_key)(
        lambda builder, a, b, name=_name: getattr(builder, name)(a, b, flags=_FUSABLE)
    )


@_operation(pointer, pointer, types.intp)
def at(builder: ir.IRBuilder, floats: ir.Value, offset: ir.Value) -> ir.Value:
    return builder.gep(floats, [offset])


@_operation(vector, pointer, types.intp)
def load(builder: ir.IRBuilder, floats: ir.Value, offset: ir.Value) -> ir.Value:
    return builder.load(builder.bitcast(builder.gep(floats, [offset]), _FLOATS.as_pointer()), align=4)


@_operation(types.none, pointer, types.intp, vector)
def store(builder: ir.IRBuilder, floats: ir.Value, offset: ir.Value, value: ir.Value) -> None:
    builder.store(value, builder.bitcast(builder.gep(floats, [offset]), _FLOATS.as_pointer()), align=4)


@_operation(types.none, pointer, types.intp)
def prefetch(builder: ir.IRBuilder, floats: ir.Value, offset: ir.Value) -> None:
    """Ask for a cache line that will be read soon. The address need not be valid."""
    kind = ir.FunctionType(ir.VoidType(), [floats.type, _INTEGER, _INTEGER, _INTEGER])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(hint, [builder.gep(floats, [offset]), _INTEGER(0), _INTEGER(2), _INTEGER(1)])


@_operation(vector, vector)
def broadcast(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return value


@_operation(vector, vector, vector)
def maximum(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_operation(types.float32, vector)
def total(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    kind = ir.FunctionType(_FLOAT, [_FLOAT, _FLOATS])
    add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
    return builder.call(add_up, [_FLOAT(-0.0), value], fastmath=("reassoc",))


@_operation(types.none, types.boolean, _OPERAND, _OPERAND, _OPERAND, types.intp, types.intp, types.intp)
def block_product(
    builder: ir.IRBuilder,
    forward: ir.Value,
    out: ir.Value,
    a: ir.Value,
    b: ir.Value,
    depth: ir.Value,
    height: ir.Value,
    width: ir.Value,
) -> None:
    """out[i, j] += Σₖ a[i, k] · b[j, k], for up to HEIGHT rows and for as many columns as WIDTHS allows.

    An operand is its first element's pointer and its two strides. Going `forward`, `a` holds single weights
    and `out` starts from zero. Each size is written out in full, so that its sums stay in registers.
    """

    def element(operand: ir.Value, *indices: ir.Value | int) -> tuple[ir.Value, ir.Value]:
        first, *strides = cgutils.unpack_tuple(builder, operand)
        offsets = (
            builder.mul(s, s.type(i) if isinstance(i, int) else i) for s, i in zip(strides, indices, strict=True)
        )
        return first, builder.add(*offsets)

    def emit(going_forward: bool, rows: int, columns: int) -> None:
        sums = {cell: cgutils.alloca_once(builder, _FLOATS) for cell in product(range(rows), range(columns))}
        for cell, slot in sums.items():
            builder.store(_FLOATS(None) if going_forward else load(builder, *element(out, *cell)), slot)
        with cgutils.for_range(builder, depth) as loop:
            right = [load(builder, *element(b, j, loop.index)) for j in range(columns)]
            for i in range(rows):
                place = element(a, i, loop.index)
                left = _splat(builder, builder.load(at(builder, *place))) if going_forward else load(builder, *place)
                for j in range(columns):
                    builder.store(_fused(builder, left, right[j], builder.load(sums[i, j])), sums[i, j])
        for cell, slot in sums.items():
            store(builder, *element(out, *cell), builder.load(slot))

    for going_forward in True, False:
        with builder.if_then(builder.icmp_signed("==", forward, forward.type(going_forward))):
            end = builder.append_basic_block()
            sizes = builder.switch(builder.add(builder.mul(height, height.type(max(WIDTHS))), width), end)
            for rows, widest in enumerate(WIDTHS, 1):
                for columns in range(1, widest + 1):
                    builder.position_at_end(block := builder.append_basic_block())
                    sizes.add_case(height.type(rows * max(WIDTHS) + columns), block)
                    emit(going_forward, rows, columns)
                    builder.branch(end)
            builder.position_at_end(end)


@_operation(vector, vector)
def exp_minus(builder: ir.IRBuilder, z: ir.Value) -> ir.Value:
    """exp(-z), held within 2**±40 so that neither it nor a product of a few overflows or goes denormal."""

    lanes = z.type.count
    integers = ir.VectorType(_INTEGER, lanes)

    def constant(number: float) -> ir.Value:
        return z.type([number] * lanes)

    x = builder.fmul(z, constant(-1.442695041))
    for comparison, limit in ("<", constant(40.0)), (">", constant(-40.0)):
        x = builder.select(builder.fcmp_ordered(comparison, x, limit), x, limit)
    # Adding this rounds x to an integer and leaves it, with the exponent's bias, in the low bits.
    rounder = constant(1.5 * 2**23 + 127)
    rounded = builder.fadd(x, rounder)
    fraction = builder.fsub(x, builder.fsub(rounded, rounder))
    power = constant(_TWO_TO_THE[0])
    for coefficient in _TWO_TO_THE[1:]:
        power = _fused(builder, power, fraction, constant(coefficient))
    whole = builder.shl(builder.bitcast(rounded, integers), integers([23] * lanes))
    return builder.fmul(power, builder.bitcast(whole, z.type), flags=_FUSABLE)


@_operation(types.none, pointer, types.intp)
def sigmoids(builder: ir.IRBuilder, floats: ir.Value, offset: ir.Value) -> None:
    """Replace ABREAST vectors by their sigmoids. Each is a long chain of steps, so one alone would leave units idle."""
    kind = ir.VectorType(_FLOAT, ABREAST * LANES)
    place, one = builder.bitcast(at(builder, floats, offset), kind.as_pointer()), kind([1.0] * kind.count)
    odds = exp_minus(builder, builder.load(place, align=4))
    builder.store(builder.fdiv(one, builder.fadd(one, odds, flags=_FUSABLE)), place, align=4)


# 2**x on [-0.5, 0.5], highest power first: a least-squares fit of the relative error, exact at 0.
_TWO_TO_THE = (0.00132186773, 0.00967170722, 0.0555089306, 0.240222379, 0.693146856, 1.0)
