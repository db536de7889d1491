test(
  'compute',
  executable(
    'test_compute',
    files('faults.c', 'habits.c', 'metal.c', 'names.c', 'operations.c', 'orders.c', 'rig.c', 'shortcuts.c'),
    files('sfpu.c', 'sfpu_recordings.c', 'sfpu_references.c'),
    dependencies: [support_dep, sfpu_dep],
  ),
  timeout: 300,
)
