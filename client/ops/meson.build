ops_sources = files('build.c', 'call.c', 'fields.c', 'operand.c', 'split.c', 'table.c', 'verify.c')

# Each operation's folder adds its builder to ops_sources.
subdir('norm')
subdir('convert_to_chw')
subdir('matmul')
subdir('reduce')
subdir('softmax')
