install_man('ttgrid.1', 'ttgrid-submit.1', 'ttgrid-job.5')
