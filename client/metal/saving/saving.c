#include "client/metal/saving/saving.h"

#include <stdlib.h>
#include <string.h>

#include "chip/array.h"
#include "client/lib/buffer_banks.h"
#include "client/metal/observer/notes.h"
#include "client/metal/saving/program_json.h"
#include "proto/wire/addresses.h"

struct ttg_snapshot {
    struct ttgrid_device *device;
    struct ttg_placed_program placed;
    json_t *buffers;
    struct copy {
        char name[32];
        uint8_t *bytes;
        size_t size;
    } * copies;
    size_t copy_count;
    enum ttgrid_status status;
};

static enum ttgrid_status copy_buffer(struct ttg_snapshot *snapshot, const Ttg__Buffer *buffer, json_t *entry)
{
    const struct ttg_chip *chip = &snapshot->device->chip;
    const size_t banks = ttg_buffer_bank_count(chip, buffer), share = ttg_buffer_bank_bytes(chip, buffer);
    if (!TTG_GROW(snapshot->copies, snapshot->copy_count, 1))
        return ttg_no_memory();
    struct copy *copy = &snapshot->copies[snapshot->copy_count++];
    *copy = (struct copy){.bytes = malloc(banks * share + 1), .size = banks * share};
    snprintf(copy->name, sizeof copy->name, "buffers/%zu.bin", json_array_size(snapshot->buffers) - 1);
    enum ttgrid_status status =
        copy->bytes && json_object_set_new(entry, "file", json_string(copy->name)) == 0 ? TTGRID_OK : ttg_no_memory();
    for (uint32_t i = 0; i < banks && status == TTGRID_OK; i++) {
        const struct ttgrid_place place = ttg_buffer_place(chip, buffer, i);
        status = ttgrid_device_read(snapshot->device, &place, copy->bytes + i * share, share);
    }
    return status;
}

static void take_note(void *context, const Ttg__Notes__Note *note)
{
    struct ttg_snapshot *snapshot = context;
    if (snapshot->status != TTGRID_OK)
        return;
    const uint64_t bytes = ttg_buffer_bank_bytes(&snapshot->device->chip, note->buffer);
    json_t *entry = ttg_note_json(note);
    if (json_array_append_new(snapshot->buffers, entry) != 0)
        snapshot->status = ttg_no_memory();
    else if (note->written && ttg_run_is_given(&snapshot->placed.run, note->buffer->address, bytes))
        snapshot->status = copy_buffer(snapshot, note->buffer, entry);
}

enum ttgrid_status ttg_snapshot_take(struct ttgrid_device *device, const struct ttgrid_program *program,
                                     struct ttg_snapshot **snapshot)
{
    struct ttg_snapshot *made = *snapshot = calloc(1, sizeof *made);
    if (!made || !(made->buffers = json_array()))
        return ttg_no_memory();
    made->device = device;
    made->status = ttg_notes_know_buffers()
                       ? ttg_place_program(&device->chip, device->l1_first_free, program, &made->placed)
                       : ttg_invalid("tt-metal's buffers cannot be seen");
    ttg_notes_each(&device->chip, take_note, made);
    return made->status;
}

void ttg_snapshot_free(struct ttg_snapshot *snapshot)
{
    if (!snapshot)
        return;
    for (size_t i = 0; i < snapshot->copy_count; i++)
        free(snapshot->copies[i].bytes);
    free(snapshot->copies);
    json_decref(snapshot->buffers);
    ttg_placed_program_free(&snapshot->placed);
    free(snapshot);
}

static void write_job_file(const struct ttg_snapshot *snapshot, struct ttg_job_folder *folder)
{
    const struct ttg_chip *chip = &snapshot->device->chip;
    json_t *job = json_pack("{si ss s[ii] ss sO s[{so}]}", "version", 1, "arch", chip->arch->name, "device_grid",
                            (int)chip->grid.x, (int)chip->grid.y, "tt_metal_home", folder->tree, "buffers",
                            snapshot->buffers, "steps", "program", ttg_program_json(chip, &snapshot->placed, folder));
    char *text = json_dumps(job, JSON_INDENT(1));
    if (text)
        ttg_job_folder_write(folder, "job.json", text, strlen(text));
    else if (folder->status == TTGRID_OK)
        folder->status = ttg_invalid("a path or a define is not UTF-8, or memory is short");
    free(text);
    json_decref(job);
}

enum ttgrid_status ttg_snapshot_save(const struct ttg_snapshot *snapshot, const struct ttgrid_result *result,
                                     const char *parent, const char *operation, const char *tree, char **job_file)
{
    struct ttg_job_folder folder = {.tree = tree};
    ttg_job_folder_make(&folder, parent, operation[0] ? operation : "program");
    for (size_t i = 0; i < snapshot->copy_count; i++)
        ttg_job_folder_write(&folder, snapshot->copies[i].name, snapshot->copies[i].bytes, snapshot->copies[i].size);
    const char *file;
    for (size_t i = 0; (file = ttgrid_result_source_at(result, i)) != NULL; i++)
        ttg_job_folder_copy(&folder, file);
    /* Last, so that a job file means a whole job. */
    write_job_file(snapshot, &folder);
    if (folder.status == TTGRID_OK && asprintf(job_file, "%s/job.json", folder.path) < 0)
        folder.status = ttg_no_memory();
    free(folder.path);
    return folder.status;
}
