test(
  'client',
  executable(
    'test-client',
    'device.c',
    'operations.c',
    'program.c',
    'settings.c',
    'tensor.c',
    dependencies: [support_dep, jansson_dep, threads_dep],
  ),
  timeout: 300,
)
