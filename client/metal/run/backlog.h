/* What --trace and --ops-csv get from each launch waits in a file with no name, since a command may make any number. */
#pragma once
#include <stdio.h>

#include "client/lib/status.h"

enum ttgrid_status ttg_backlog_open(const char *folder, FILE **backlog);
/* Makes it ready to be read. Fails if any of it could not be written. */
enum ttgrid_status ttg_backlog_rewind(FILE *backlog, const char *option);
/* A ttg_content_fn, whose context is the address of a backlog. */
bool ttg_backlog_copy(FILE *out, const void *backlog);
