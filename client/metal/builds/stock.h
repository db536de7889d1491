/* Whether a kernel is stock: whether it and all that it includes are files of an installed wheel, unchanged.
 *
 * The answer is needed before the kernel is compiled, so every #include counts, whatever condition it stands under. A
 * file is read once in a process. */
#pragma once
#include "client/metal/builds/record.h"

struct ttg_wheel;

/* `listing` is the wheel's RECORD. Without one, or if it cannot be read, nothing is stock. NULL if memory is short. */
struct ttg_wheel *ttg_wheel_open(const char *listing);
void ttg_wheel_close(struct ttg_wheel *wheel);

/* Called for each file that a kernel includes and the wheel has otherwise. */
typedef void ttg_edit_fn(void *context, const char *path);
bool ttg_wheel_has_kernel(struct ttg_wheel *wheel, const struct ttg_build_record *record, ttg_edit_fn *on_edit,
                          void *context);
