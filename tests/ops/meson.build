ops_tests = files(
  'convert_to_chw.c',
  'defaults.c',
  'matmul.c',
  'matmul_case.c',
  'matmul_random.c',
  'matmul_rules.c',
  'norm.c',
  'norm_case.c',
  'norm_random.c',
  'reduce.c',
  'reduce_helper.c',
  'reduce_trial.c',
  'sample.c',
  'softmax.c',
  'verify.c',
  '../../client/ops/judge.c',
)

test('ops', executable('test_ops', ops_tests, dependencies: support_dep), timeout: 600)
