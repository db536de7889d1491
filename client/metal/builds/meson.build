metal_builds_dep = declare_dependency()
