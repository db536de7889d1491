# The portable files rely on the vectorizer, and are compiled again for each instruction set (see variant.h).
math_sources = files('exact.c', 'fast.c', 'integers.c', 'moves.c', 'pack.c', 'reduce.c', 'table.c', 'unpack.c')
math_sources += files('../vector_unit/steps.c')
math_options = get_option('optimization') == '2' and get_option('b_sanitize') == 'none' ? ['optimization=3'] : []
math_variants = []

vector_sources = files('vector/eltwise.c', 'vector/layout.c', 'vector/matmul.c', 'vector/pool.c', 'vector/small_values.c')
vector_sources += files('vector/fast_eltwise.c', 'vector/fast_matmul.c', 'vector/fast_row_sums.c')
instruction_sets = {
  'avx2': {'sources': files('avx2/block.S', 'avx2/fast_chain.c', 'avx2/panel.S', 'avx2/product.c'), 'flags': []},
  'avx512': {
    'sources': files('avx512/fast_chain.c', 'avx512/product.c'),
    'flags': ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl', '-mprefer-vector-width=512'],
  },
}

# Describing the variables of unrolled code would double the time that it takes to compile.
lines_only = get_option('debug') and math_options != [] ? ['-g1'] : []

foreach name, isa : host_machine.cpu_family() == 'x86_64' ? instruction_sets : {}
  math_variants += static_library(
    'math_' + name,
    math_sources,
    vector_sources,
    isa['sources'],
    c_args: ['-mavx2', '-mfma', '-DTTG_VARIANT_' + name.to_upper(), isa['flags'], lines_only],
    include_directories: root_include,
    override_options: math_options,
    pic: true,
  )
endforeach
