test(
  'compute',
  executable(
    'test_compute',
    files('faults.c', 'metal.c', 'names.c', 'operations.c', 'orders.c', 'rig.c', 'sfpu.c', 'shortcuts.c'),
    dependencies: [support_dep, sfpu_dep],
  ),
  timeout: 300,
)
