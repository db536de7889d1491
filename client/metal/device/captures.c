/* A trace works on the memory that its tensors had, though many were freed during the capture. So each program is kept
 * with its notes on buffers, the first of which replace all that the daemon has. */
#include "client/metal/device/captures.h"

#include <stdlib.h>

#include "chip/array.h"
#include "client/lib/adopting.h"
#include "client/metal/device/interrupts.h"
#include "client/metal/observer/notes.h"

struct step {
    Ttg__Notes notes;
    struct ttg_host_program program;
};

struct ttg_capture {
    struct ttg_capture *next;
    struct ttg_replay replay;
    struct step *steps;
    size_t step_count;
};

static struct ttg_capture **link_to(struct ttg_captures *captures, uint32_t id)
{
    struct ttg_capture **link = &captures->all;
    while (*link && (*link)->replay.trace != id)
        link = &(*link)->next;
    return link;
}

static void close_capture(struct ttg_captures *captures)
{
    captures->open = NULL;
    ttg_notes_restart();
}

static void release(struct ttg_captures *captures, struct ttg_capture **link)
{
    struct ttg_capture *capture = *link;
    if (!capture)
        return;
    if (capture == captures->open)
        close_capture(captures);
    *link = capture->next;
    for (size_t i = 0; i < capture->step_count; i++) {
        ttg_notes_free(&capture->steps[i].notes);
        ttg_host_program_free(&capture->steps[i].program);
    }
    free(capture->steps);
    free(capture);
}

void ttg_captures_clear(struct ttg_captures *captures)
{
    while (captures->all)
        release(captures, &captures->all);
}

static enum ttgrid_status begin(struct ttg_captures *captures, struct ttgrid_device *device, uint32_t id)
{
    if (*link_to(captures, id))
        return ttg_invalid("trace %u exists already", id);
    /* Once told, a buffer counts as written, as any may be before a replay. */
    const enum ttgrid_status status = ttg_notes_update(device);
    if (status != TTGRID_OK)
        return status;
    if (!(captures->open = calloc(1, sizeof *captures->open)))
        return ttg_no_memory();
    *captures->open = (struct ttg_capture){.next = captures->all, .replay.trace = id};
    captures->all = captures->open;
    ttg_notes_restart();
    return TTGRID_OK;
}

static enum ttgrid_status add_step(struct ttg_capture *capture, const struct ttg_chip *chip,
                                   const struct ttg_host_program *program)
{
    if (program->operation.is_new)
        return ttg_invalid("Cannot load new binaries during trace capture: %s is not in the program cache. Run it "
                           "once, with tensors of the same kind, before the capture",
                           program->operation.name[0] ? program->operation.name : "the program");
    if (!TTG_GROW(capture->steps, capture->step_count, 1))
        return ttg_no_memory();
    struct step *step = &capture->steps[capture->step_count];
    step->program = *program;
    const enum ttgrid_status status = ttg_notes_take(chip, &step->notes);
    capture->step_count += status == TTGRID_OK;
    return status;
}

enum ttgrid_status ttg_captures_take(struct ttg_captures *captures, struct ttg_host_launcher *launcher,
                                     const struct ttg_host_grid *grid, const struct ttg_host_node *const *nodes)
{
    struct ttg_host_program program;
    enum ttgrid_status status = ttg_host_program_read(launcher, grid, nodes, &program);
    if (status == TTGRID_OK)
        status = add_step(captures->open, &grid->chip, &program);
    if (status != TTGRID_OK)
        ttg_host_program_free(&program);
    ttg_link_end_launch(&launcher->link);
    return status;
}

static enum ttgrid_status replay(struct ttg_capture *capture, struct ttg_host_launcher *launcher)
{
    enum ttgrid_status status = ttg_notes_update(launcher->link.device);
    capture->replay.count++;
    for (size_t i = 0; i < capture->step_count && status == TTGRID_OK && !ttg_interrupted(); i++) {
        status = ttg_device_send_notes(launcher->link.device, &capture->steps[i].notes);
        if (status == TTGRID_OK)
            status = ttg_host_program_run(launcher, &capture->steps[i].program, &capture->replay);
    }
    ttg_notes_restart();
    return status;
}

enum ttgrid_status ttg_captures_call(struct ttg_captures *captures, struct ttg_host_launcher *launcher,
                                     enum ttg_capture_call call, uint32_t id)
{
    struct ttg_capture **link = link_to(captures, id);
    if (call == TTG_CAPTURE_RELEASE) {
        release(captures, link);
        return TTGRID_OK;
    }
    if (call == TTG_CAPTURE_END) {
        if (!*link || *link != captures->open)
            return ttg_invalid("trace %u is not being captured", id);
        close_capture(captures);
        return TTGRID_OK;
    }
    if (captures->open)
        return ttg_invalid("trace %u is still being captured: end it first", captures->open->replay.trace);
    if (call == TTG_CAPTURE_BEGIN)
        return begin(captures, launcher->link.device, id);
    return *link ? replay(*link, launcher)
                 : ttg_invalid("there is no trace %u: it has been released, or its device was closed", id);
}
