test(
  'compute',
  executable(
    'test_compute',
    files('approximations.c', 'faults.c', 'habits.c', 'metal.c', 'names.c', 'operations.c', 'orders.c'),
    files('processors.c', 'rig.c', 'sfpu.c', 'sfpu_recordings.c', 'sfpu_references.c', 'shortcuts.c'),
    dependencies: [support_dep, sfpu_dep],
  ),
  timeout: 300,
)
