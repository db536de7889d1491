metal_notes_lib = static_library('metal_notes', 'notes.c', dependencies: client_dep, pic: true)
metal_notes_dep = declare_dependency(link_with: metal_notes_lib, dependencies: client_dep)
