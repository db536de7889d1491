kernel_tests = files(
  'build.c',
  'compiler.c',
  'debugging.c',
  'headers.c',
  'helpers.c',
  'mailboxes.c',
  'releases.c',
  'tutorial.c',
)

test('kernels', executable('test_kernels', kernel_tests, dependencies: support_dep), timeout: 600)
