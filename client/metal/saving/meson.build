metal_saving_dep = declare_dependency(
  link_with: static_library(
    'metal_saving',
    'folder.c',
    'program_json.c',
    'saving.c',
    dependencies: [client_dep, metal_notes_dep],
    pic: true,
  ),
  dependencies: [client_dep, metal_notes_dep],
)
