builtin_kernels += [
  'matmul/compute',
  'matmul/finish_compute',
  'matmul/finish_reader',
  'matmul/finish_writer',
  'matmul/in0_receiver',
  'matmul/in0_rotating',
  'matmul/in0_sender',
  'matmul/in1_receiver_writer',
  'matmul/in1_sender_writer',
]
