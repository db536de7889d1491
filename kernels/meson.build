builtin_kernels = [
  'convert_to_chw/compute',
  'convert_to_chw/reader',
  'convert_to_chw/writer',
  'matmul/compute',
  'matmul/finish_compute',
  'matmul/finish_reader',
  'matmul/finish_writer',
  'matmul/in0_receiver',
  'matmul/in0_rotating',
  'matmul/in0_sender',
  'matmul/in1_receiver_writer',
  'matmul/in1_sender_writer',
  'norm/compute',
  'norm/reader',
  'norm/writer',
  'reduce/dot',
  'reduce/gather',
  'reduce/reader',
  'reduce/sum',
  'reduce/writer',
  'softmax/compute',
]

# What makes native code behave as a kernel does, and keeps each call on its own source line.
kernel_args = ['-g', '-fno-strict-aliasing', '-funsigned-char', '-fno-optimize-sibling-calls']
kernel_args += cc.get_supported_arguments('-fno-crossjumping', '-fno-tree-tail-merge', '-fno-ipa-icf')

# The checked variant reports every access through a pointer to the worker, which stands in for the sanitizer.
kernel_variants = {'': [], '.checked': ['-fsanitize=thread', '-fno-builtin', '-DTTK_CHECKED', '-include', 'ttk/checked.h']}

foreach kernel : builtin_kernels
  foreach suffix, variant_args : kernel_variants
    shared_module(
      kernel.replace('/', '.') + suffix,
      kernel + '.c',
      name_prefix: '',
      c_args: kernel_args + variant_args,
      include_directories: [root_include, api_include],
      override_options: ['b_sanitize=none', 'b_lundef=false', 'optimization=2'],
      install: true,
      install_dir: resource_dir / 'kernels',
    )
  endforeach
endforeach
