ops_sources += files('norm.c', 'place.c', 'plan.c', 'program.c', 'rules.c')
