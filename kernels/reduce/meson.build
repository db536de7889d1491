builtin_kernels += ['reduce/dot', 'reduce/gather', 'reduce/reader', 'reduce/sum', 'reduce/writer']
