/* The values that several parts of a job have in common: settings, core ranges and data types. */
#pragma once
#include "chip/format.h"
#include "client/job/job.h"

/* Sets the field prefix + key for each key of an object. The key `except`, if not NULL, is allowed and left alone. */
bool ttg_read_settings(const struct ttg_json_node *object, const char *prefix, const char *except,
                       struct ttgrid_settings *settings);
bool ttg_read_setting(const struct ttg_json_node *node, const char *name, struct ttgrid_settings *settings);

struct ttg_ranges {
    struct ttgrid_range at[TTG_MAX_JOB_RANGES];
    size_t count;
};
bool ttg_read_ranges(const struct ttg_job_file *job, const struct ttg_json_node *node, struct ttg_ranges *ranges);
bool ttg_read_dtype(const struct ttg_json_node *node, enum ttgrid_dtype *dtype);

/* A dtype, or any other format that a circular buffer can have, by the name of its DataFormat. */
bool ttg_read_format(const struct ttg_json_node *node, uint32_t *format);
/* From whichever of "tile", "transpose_tile" and "face_geometry" the object has. */
bool ttg_read_tile(const struct ttg_json_node *object, struct ttg_tile_shape *tile);
/* [x, y] */
bool ttg_read_core(const struct ttg_json_node *node, struct ttgrid_core *core);

/* Writes a number with the fewest digits that read back as the same number. */
enum { TTG_NUMBER_TEXT = 40 };
void ttg_number_text(const json_t *number, char text[TTG_NUMBER_TEXT]);
