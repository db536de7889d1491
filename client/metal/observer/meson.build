metal_notes_dep = declare_dependency()
