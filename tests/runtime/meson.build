runtime_tests = files('allocator.c', 'chip.c', 'daemon.c', 'log.c', 'noc.c', 'ring.c')

test('runtime', executable('test_runtime', runtime_tests, dependencies: [support_dep, daemon_dep]), timeout: 600)
