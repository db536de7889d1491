protobuf_c_dep = dependency('libprotobuf-c')

messages = custom_target(
  'messages',
  input: 'ttgrid.proto',
  output: ['ttgrid.pb-c.c', 'ttgrid.pb-c.h'],
  command: [find_program('protoc-c'), '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)
messages_lib = static_library(
  'messages',
  messages,
  dependencies: protobuf_c_dep,
  override_options: 'warning_level=1',
  pic: true,
)
wire_lib = static_library('wire', 'addresses.c', 'wire.c', messages[1], dependencies: [shared_dep, protobuf_c_dep], pic: true)
proto_dep = declare_dependency(
  link_with: [wire_lib, messages_lib],
  sources: messages[1],
  dependencies: [shared_dep, protobuf_c_dep],
)
