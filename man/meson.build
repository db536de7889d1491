install_man('ttgrid.1')

pages = {
  'ttgrid-run.1': ['ttgrid-run.md', 'run the real ttnn on an emulated Tensix grid'],
  'ttgrid-submit.1': ['command-line.md', 'run operations and kernels on an emulated Tensix grid'],
  'ttgrid-job.5': ['job-files.md', 'the job file of ttgrid-submit'],
}
man_pages = []
foreach name, page : pages
  man_pages += custom_target(
    input: '..' / 'docs' / page[0],
    output: name,
    command: [find_program('from_manual.py'), '@INPUT@', '@OUTPUT@', page[1]],
    install: true,
    install_dir: get_option('mandir') / 'man' + name[-1],
  )
endforeach
