"""An init and a call for each row of api/ttk/sfpu_list.h that tt-metal 0.81 has, as both sets of headers take them."""

import re
from pathlib import Path

LIST = (Path(__file__).parents[2] / "api/ttk/sfpu_list.h").read_text()
ROWS = {name: (int(tiles), int(scalars)) for name, tiles, scalars in re.findall(r"X\((\w+), +(\d), (\d),", LIST)}

TWO, HALF = "0x40000000", "0x3F000000"
INT, UINT = "DataFormat::Int32", "DataFormat::UInt32"
FLOAT_CODE, INT_CODE, UINT_CODE, BFLOAT16_CODE, UINT16_CODE, UINT8_CODE = 0, 8, 24, 5, 9, 30

# Rows that older releases have, or that have no call of their own.
ABSENT = r"\w*quant_u?int8_tile|(addcmul|mask)_tile_int|logical_not_unary.*|\w+_(piecewise|coarse)_tile|rdiv_\w+_tile"

# The first pattern that a row's name fits gives its init.
INITS = {
    r"(add|sub|mul|div|rsub)_unary_tile(_int32)?": "binop_with_scalar_tile_init()",
    r"(floor|ceil|trunc|frac|round)_tile": "rounding_op_tile_init()",
    r"bitwise_\w+_binary_tile": "binary_bitwise_tile_init()",
    r"binary_\w+_shift_tile(_uint)?": "binary_shift_tile_init()",
    r"(fmod|remainder)_tile": rf"\1_tile_init({TWO}, {HALF})",
    r"(mul|eq|ne)_int_tile": rf"\1_int_tile_init<{INT}>()",
    r"(lt|le|gt|ge)_int32_tile": rf"\1_int_tile_init<{INT}>()",
    r"(lt|le)_uint_tile": rf"\1_int_tile_init<{UINT}>()",
    r"(signbit_tile_int32|remainder_tile_uint32)": r"\1_init()",
    r"mac_tile": "mac_tile_init<FMT>()",
    r"(mish|gelu)_tile": r"\1_tile_init<false>()",
    r"(exp|gelu|sigmoid|tanh)_approx_tile": r"\1_tile_init<true>()",
    r"exp_approx_unclamped_tile": "exp_tile_init<true, 0x3F800000, InputClamping::None>()",
    r"mask_posinf_tile": "mask_tile_init()",
    r"(\w*quant\w*)": rf"\1_init({TWO})",
    r"(\w+)_u?int\d*": r"\1_init()",
    r"(\w+)": r"\1_init()",
}

# Likewise, what stands before its arguments.
CALLS = {
    r"(lerp|mac|snake_beta|addcdiv|addcmul|where)_tile|copy_dest_values": r"\g<0><FMT>",
    r"(bitwise_(and|or|xor)\w*|\w+_shift|(add|sub|rsub|mul|eq|ne)_int)_tile|fill_tile_int": rf"\g<0><{INT}>",
    r"(\w+_shift_tile)_uint": rf"\1<{UINT}>",
    r"(lt|le|gt|ge)_int32_tile": rf"\1_int_tile<{INT}>",
    r"(lt|le)_uint_tile": rf"\1_int_tile<{UINT}>",
    r"(mish|gelu)_tile": r"\1_tile<false>",
    r"(exp|gelu|tanh)_approx_tile": r"\1_tile<true>",
    r"sigmoid_approx_tile": "sigmoid_tile<VectorMode::RC, true>",
    r"exp_approx_unclamped_tile": "exp_tile<true, false, InputClamping::None>",
    r"\w+": r"\g<0>",
}

# Likewise, its arguments, where the row's numbers do not give them.
ARGUMENTS = {
    r"(exp(_approx\w*)?|hardmish|fmod|remainder)_tile": "0",
    r"\w*quant\w*": "0, 1, 0",
    r"(power_iterative|round)_tile|(left|right)_shift_tile\w*": "0, 2",
    r"fill_tile\w*": "0, 3",
    r"mask\w*": "0, 1",
    r"copy_dest_values": "1, 0",
    r"isclose_binary_tile": f"0, 1, 0, {HALF}, {HALF}",
    r"\w*clamp_tile\w*|hardtanh_tile": f"0, {HALF}, {TWO}",
}


def _cast(source, target):
    return f"typecast_tile_init<{source}, {target}>()", f"typecast_tile<{source}, {target}>(0)"


def _reduce(pool, form, dimension):
    kind = f"PoolType::{pool}, {form}"
    return f"sfpu_reduce_init<{kind}>()", f"sfpu_reduce<{kind}, ReduceDim::REDUCE_{dimension}>(0)"


SPELLED_OUT = {
    "cast_float_to_int32": _cast(FLOAT_CODE, INT_CODE),
    "cast_float_to_uint32": _cast(FLOAT_CODE, UINT_CODE),
    "cast_float_to_uint16": _cast(FLOAT_CODE, UINT16_CODE),
    "cast_float_to_uint8": _cast(FLOAT_CODE, UINT8_CODE),
    "cast_float_to_bfloat16": _cast(FLOAT_CODE, BFLOAT16_CODE),
    "cast_int32_to_float": _cast(INT_CODE, FLOAT_CODE),
    "cast_uint32_to_float": _cast(UINT_CODE, FLOAT_CODE),
}

# The work across the values of a tile, by the names of its footprints.
ACROSS = {
    f"{pool.lower()}_{kind}_{lines}": _reduce(pool, form, dimension)
    for pool in ("SUM", "MAX", "MIN")
    for kind, form in (("float", "FMT"), ("int", INT))
    for lines, dimension in (("columns", "COL"), ("rows", "ROW"))
} | {
    "average_float_columns": _reduce("AVG", "FMT", "COL"),
    "cumsum": ("cumsum_tile_init()", "cumsum_tile(0)"),
    "welford": ("welford_init()", "welford_update<0>(0, 0, {}); welford_save_state(0)"),
    "topk": ("topk_tile_init()", "topk_local_sort(0, 0, 5)"),
    "max_with_index": ("max_reduce_with_indices_init()", "max_reduce_with_indices(0, 1)"),
    "add_top_rows": ("sfpu_add_top_row_init()", "sfpu_add_top_row<DataFormat::Float32>(0, 1, 0)"),
    "broadcast_column": ("sfpu_sub_bcast_col_init()", "sfpu_sub_bcast_col(0, 1)"),
    "broadcast_row": ("sfpu_sub_bcast_row_init()", "sfpu_sub_bcast_row(0, 1)"),
    "random": ("rand_tile_init(5)", f"rand_tile(0, 0, {TWO})"),
}


def _by_pattern(table, name, otherwise=None):
    found = (fit.expand(text) for pattern, text in table.items() if (fit := re.fullmatch(pattern, name)))
    return next(found, otherwise)


def _spelling(name):
    tiles, scalars = ROWS[name]
    slots = ["0"] if tiles <= 1 else [*map(str, range(tiles)), "0"]
    arguments = _by_pattern(ARGUMENTS, name, ", ".join(slots + [TWO] * scalars))
    return SPELLED_OUT.get(name) or (_by_pattern(INITS, name), f"{_by_pattern(CALLS, name)}({arguments})")


SPELLINGS = {name: _spelling(name) for name in ROWS if not re.fullmatch(ABSENT, name)} | ACROSS


def names_for(chip, wide):
    """Those that tt-metal compiles for this chip and width of DST."""
    refused = {"nextafter_bf16_binary_tile" if wide else "nextafter_binary_tile"}
    if chip == "wormhole":
        refused |= {"softcap_tile", "situ_glu_tile", "clamped_silu_glu_tile"}
    return [name for name in SPELLINGS if name not in refused]
