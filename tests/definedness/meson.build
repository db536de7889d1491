definedness_tests = files('pages.c', 'trial.c', 'values.c')

test('definedness', executable('test_definedness', definedness_tests, dependencies: support_dep), timeout: 600)
