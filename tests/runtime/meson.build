test(
  'runtime',
  executable(
    'test_runtime',
    files('allocator.c', 'arguments.c', 'chip.c', 'daemon.c', 'division.c', 'log.c', 'noc.c', 'placed.c', 'ring.c', 'streams.c', 'written.c'),
    dependencies: [support_dep, daemon_dep],
  ),
  timeout: 600,
)
