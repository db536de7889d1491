ops_sources += files('config.c', 'finish.c', 'matmul.c', 'problem.c', 'program.c', 'reference.c', 'rules.c')
