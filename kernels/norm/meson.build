builtin_kernels += ['norm/reader', 'norm/compute', 'norm/writer']
