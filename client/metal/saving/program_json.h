/* A placed program and its buffers, in the words of a job file. Each call returns NULL if memory is short. */
#pragma once
#include <jansson.h>

#include "client/lib/placing.h"
#include "client/metal/saving/folder.h"

json_t *ttg_note_json(const Ttg__Notes__Note *note);

/* Also writes the kernels that came as text into the folder. */
json_t *ttg_program_json(const struct ttg_chip *chip, const struct ttg_placed_program *placed,
                         struct ttg_job_folder *folder);
