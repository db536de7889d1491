/* A job's "buffers": memory that another allocator has laid out, with its bytes as the device held them. */
#pragma once
#include "client/job/job.h"

/* Checks them. With job->device it also fills the memory, and tells the daemon what lies there. */
bool ttg_read_buffers(struct ttg_job_file *job);
