test(
  'chip_math',
  executable(
    'test_chip_math',
    files('convert.c', 'facts.c', 'fast.c', 'shortcuts.c', 'tiles.c', 'variants.c'),
    c_args: cc.get_supported_arguments('-Wno-psabi'), # about passing aligned tiles by value before GCC 4.6
    dependencies: [chip_dep, criterion_dep],
  ),
)

# Takes a folder of reference vectors, which the repository does not hold.
executable('check_vectors', 'check_vectors.c', 'tiles.c', dependencies: chip_dep)
