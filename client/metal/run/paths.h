/* Paths and folders. Every buffer has PATH_MAX bytes. */
#pragma once
#include <limits.h>

#include "client/lib/status.h"

/* Returns path. One that is too long becomes empty, so that its use fails. */
char *ttg_join(char *path, const char *folder, const char *name);
bool ttg_exists_in(const char *folder, const char *name);
/* Cuts the last part off. Returns false if there is none. */
bool ttg_go_up(char *path);
/* Follows no link, and does not need the path to exist. Returns path. */
char *ttg_absolute(char *path, const char *typed);

/* Makes it if it is missing. */
enum ttgrid_status ttg_writable_folder(const char *path, unsigned mode);
