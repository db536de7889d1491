ops_sources += files('softmax.c')
