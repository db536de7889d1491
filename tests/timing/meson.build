timing_tests = files(
  'bench.c',
  'bottleneck.c',
  'engine.c',
  'network.c',
  'own_work.c',
  'paths.c',
  'programs.c',
  'recordings.c',
  'traces.c',
  'waits.c',
)

test(
  'timing',
  executable('test_timing', timing_tests, validate_cases, dependencies: [support_dep, analysis_dep]),
  depends: [validate, recorder, replay],
  timeout: 600,
)
