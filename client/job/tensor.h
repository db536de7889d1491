/* One entry of a job's "tensors". */
#pragma once
#include "client/job/job.h"

/* A key of a tensor. The operations' command line has an option for each row that has help. */
struct ttg_tensor_key {
    const char *key;
    const char *within; /* the key whose object has this one, and reads it; else NULL */
    bool (*read)(struct ttg_job_file *job, struct ttg_job_tensor *tensor, const struct ttg_json_node *node);
    const char *value, *help;
    const char *const *choices;
    bool for_every_input; /* with no role in front, its option means every input, and not only the first */
    bool is_list;         /* with an entry for each use of its option */
};
/* In the order of reading. The last row has no key. */
extern const struct ttg_tensor_key ttg_tensor_keys[];

/* Reads tensor->node, and opens its files. */
bool ttg_read_tensor(struct ttg_job_file *job, struct ttg_job_tensor *tensor);
/* Fails if the expected values could not be those of a tensor with this spec. */
bool ttg_check_expected_shape(const struct ttg_job_tensor *tensor, const struct ttgrid_spec *spec);
