test(
  'chip_math',
  executable(
    'test_chip_math',
    files('convert.c', 'facts.c', 'fast.c', 'shortcuts.c', 'tiles.c', 'variants.c'),
    c_args: cc.get_supported_arguments('-Wno-psabi'), # about passing aligned tiles by value before GCC 4.6
    dependencies: [chip_dep, criterion_dep],
  ),
)

# Verbose, so that a run says which instruction sets this processor lacks.
test(
  'recordings',
  executable('check_vectors', 'check_vectors.c', 'tiles.c', dependencies: chip_dep),
  args: meson.project_source_root() / 'tests' / 'recordings' / 'numerics',
  verbose: true,
)
