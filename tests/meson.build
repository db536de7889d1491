criterion_dep = dependency('criterion')

subdir('chip_math')
