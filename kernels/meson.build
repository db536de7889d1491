compute_kernels = [
  'convert_to_chw/compute',
  'matmul/compute',
  'matmul/finish_compute',
  'norm/compute',
  'reduce/dot',
  'reduce/sum',
  'softmax/compute',
]
movement_kernels = [
  'convert_to_chw/reader',
  'convert_to_chw/writer',
  'matmul/finish_reader',
  'matmul/finish_writer',
  'matmul/in0_receiver',
  'matmul/in0_rotating',
  'matmul/in0_sender',
  'matmul/in1_receiver_writer',
  'matmul/in1_sender_writer',
  'norm/reader',
  'norm/writer',
  'reduce/gather',
  'reduce/reader',
  'reduce/writer',
]

# What makes native code behave as a kernel does, and keeps each call on its own source line.
kernel_args = ['-g', '-fno-strict-aliasing', '-funsigned-char', '-fno-optimize-sibling-calls', '-fno-plt']
kernel_args += cc.get_supported_arguments('-fno-crossjumping', '-fno-tree-tail-merge', '-fno-ipa-icf')

# The checked variant reports every basic block, and every access through a pointer, to the worker, which stands in for
# the sanitizers.
checked_args = ['-fsanitize=thread', '-fsanitize-coverage=trace-pc', '-fno-builtin']
kernel_variants = {'': [], '.checked': checked_args + ['-DTTK_CHECKED', '-include', 'ttk/checked.h']}

kernel_options = ['b_sanitize=none', 'b_lundef=false', 'optimization=2']

# All but a built-in kernel's entry is static, so its three passes differ only in that name.
passes = {}
foreach trisc, number : {'unpack': 0, 'math': 1, 'pack': 2}
  passes += {trisc: [f'-DCOMPILE_FOR_TRISC=@number@', '-DTRISC_' + trisc.to_upper(), f'-DTTK_ENTRY="ttk_entry_@trisc@"']}
endforeach

foreach kernel : compute_kernels + movement_kernels
  foreach suffix, variant_args : kernel_variants
    name = kernel.replace('/', '.') + suffix
    parts = []
    foreach trisc, pass_args : kernel in compute_kernels ? passes : {'whole': []}
      parts += static_library(
        name + '.' + trisc,
        kernel + '.c',
        c_args: kernel_args + variant_args + pass_args,
        include_directories: [root_include, api_include],
        override_options: kernel_options,
        pic: true,
      )
    endforeach
    shared_module(
      name,
      name_prefix: '',
      link_whole: parts,
      override_options: kernel_options,
      install: true,
      install_dir: resource_dir / 'kernels',
    )
  endforeach
endforeach
