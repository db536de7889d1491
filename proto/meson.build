protobuf_c_dep = dependency('libprotobuf-c')

# What workers need. It links nothing else, so that they start quickly.
shared_lib = static_library(
  'shared',
  'descriptors.c',
  'event.c',
  'finding.c',
  'findings.c',
  'marks.c',
  'park.c',
  'plan.c',
  'tensor_pages.c',
  dependencies: [chip_dep, dependency('libxxhash').partial_dependency(compile_args: true)],
  pic: true,
)
shared_dep = declare_dependency(link_with: shared_lib, dependencies: chip_dep)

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
wire_lib = static_library('wire', 'wire.c', dependencies: [shared_dep, protobuf_c_dep], pic: true)
proto_dep = declare_dependency(
  link_with: [wire_lib, messages_lib],
  sources: messages[1],
  dependencies: [shared_dep, protobuf_c_dep],
)
