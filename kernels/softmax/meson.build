builtin_kernels += ['softmax/compute']
