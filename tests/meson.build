criterion = dependency('criterion')
criterion_dep = declare_dependency(
  link_whole: static_library('left_out', 'support/left_out.c', dependencies: criterion),
  dependencies: criterion,
)
subdir('support')

subdir('structure')
subdir('chip_math')
subdir('vector_unit')
subdir('ops')
subdir('client')
subdir('metal_device')
subdir('python')
subdir('compute')
subdir('definedness')
subdir('cli')
subdir('launcher')
subdir('robust')
subdir('kernels')
subdir('report')
subdir('runtime')
subdir('timing')
subdir('findings')
