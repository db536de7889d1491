# The portable files rely on the vectorizer, and are compiled again for each instruction set (see variant.h).
math_sources = files('exact.c', 'fast.c', 'moves.c', 'pack.c', 'reduce.c', 'table.c', 'unpack.c')
math_options = get_option('optimization') == '2' and get_option('b_sanitize') == 'none' ? ['optimization=3'] : []
math_variants = []

if host_machine.cpu_family() == 'x86_64'
  math_variants += static_library(
    'math_avx2',
    math_sources,
    files('avx2/eltwise.c', 'avx2/layout.c', 'avx2/matmul.c', 'avx2/pool.c'),
    files('avx2/fast_chain.c', 'avx2/fast_eltwise.c', 'avx2/fast_matmul.c', 'avx2/fast_row_sums.c', 'avx2/panel.S'),
    c_args: ['-mavx2', '-mfma', '-DTTG_VARIANT_AVX2'],
    include_directories: root_include,
    override_options: math_options,
    pic: true,
  )
endif
