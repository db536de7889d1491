subdir('builds')
subdir('observer')
subdir('device')
subdir('run')
