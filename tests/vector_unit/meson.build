test(
  'vector_unit',
  executable('test_vector_unit', files('instructions.c', 'mad.c', 'rig.c'), dependencies: [chip_dep, criterion_dep]),
)
