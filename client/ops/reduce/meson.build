ops_sources += files('dot.c', 'lines.c', 'rules.c', 'sum.c')
