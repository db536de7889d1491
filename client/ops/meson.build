# Each operation, in the order of --help, with the sources that it brings. One of them defines ttg_op_NAME.
operations = {
  'matmul': files(
    'matmul/config.c',
    'matmul/finish.c',
    'matmul/matmul.c',
    'matmul/problem.c',
    'matmul/program.c',
    'matmul/reference.c',
    'matmul/rules.c',
  ),
  'layernorm': files('norm/norm.c', 'norm/place.c', 'norm/plan.c', 'norm/program.c', 'norm/rules.c'),
  'rmsnorm': [],
  'convert_to_chw': files('convert_to_chw/convert_to_chw.c'),
  'softmax': files('softmax/softmax.c'),
  'sum': files('reduce/lines.c', 'reduce/rules.c', 'reduce/sum.c'),
  'mean': [],
  'dot': files('reduce/dot.c'),
}

ops_sources = files(
  'build.c',
  'call.c',
  'describe.c',
  'fields.c',
  'judge.c',
  'operand.c',
  'split.c',
  'table.c',
  'verify.c',
)
operation_rows = []
foreach name, sources : operations
  ops_sources += sources
  operation_rows += 'X(@0@)'.format(name)
endforeach
configure_file(output: 'operations.h', configuration: {'TTG_OPERATIONS(X)': ' '.join(operation_rows)})
