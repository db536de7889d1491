kernel_tests = files(
  'build.c',
  'compiler.c',
  'debugging.c',
  'headers.c',
  'helpers.c',
  'mailboxes.c',
  'metal_builds.c',
  'releases.c',
  'tutorial.c',
  'widths.c',
)

# The reader of tt-metal's builds uses the library's inside, and the tests must share that copy with it.
test_kernels = executable(
  'test_kernels',
  kernel_tests,
  link_whole: client_lib,
  dependencies: [support_dep, metal_builds_dep],
)
test('kernels', test_kernels, timeout: 600)
