builtin_kernels += ['convert_to_chw/compute', 'convert_to_chw/reader', 'convert_to_chw/writer']
