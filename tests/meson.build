criterion_dep = dependency('criterion')
subdir('support')

subdir('chip_math')
subdir('ops')
subdir('client')
subdir('python')
subdir('compute')
