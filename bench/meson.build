executable('tile_math', 'tile_math.c', dependencies: chip_dep)
subdir('operations')
subdir('validate')
