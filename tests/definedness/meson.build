definedness_tests = files('../cli/fixtures.c', 'expectations.c', 'pages.c', 'trial.c', 'values.c')

test(
  'definedness',
  executable('test_definedness', definedness_tests, dependencies: [support_dep, jansson_dep]),
  depends: ttgrid_submit,
  timeout: 600,
)

# Notes are sent by a call that the library does not export.
test(
  'adopted',
  executable('test_adopted', 'adopted.c', link_whole: client_lib, dependencies: [support_dep, client_deps]),
  timeout: 600,
)
