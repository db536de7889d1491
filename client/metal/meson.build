# What ttgrid-run hands to tt-metal is installed below here, laid out as it is in the build directory.
metal_dir = resource_dir / 'client' / 'metal'

subdir('run')
subdir('builds')
subdir('observer')
subdir('saving')
subdir('device')
