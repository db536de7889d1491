test(
  'robust',
  executable(
    'robust',
    'faults.c',
    'observe.c',
    'test_ending.c',
    'test_faults.c',
    'test_limits.c',
    'test_progress.c',
    'test_protocol.c',
    'test_shortage.c',
    'test_soak.c',
    dependencies: [support_dep, proto_dep, jansson_dep],
  ),
  depends: ttgrid_submit,
  timeout: 600,
)
subdir('interleave')
