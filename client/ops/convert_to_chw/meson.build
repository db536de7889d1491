ops_sources += files('convert_to_chw.c')
