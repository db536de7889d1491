definedness_tests = files('../cli/fixtures.c', 'expectations.c', 'pages.c', 'trial.c', 'values.c')

test(
  'definedness',
  executable('test_definedness', definedness_tests, dependencies: [support_dep, jansson_dep]),
  depends: ttgrid_submit,
  timeout: 600,
)
