#include "client/metal/observer/notes.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include "chip/array.h"
#include "client/lib/adopting.h"
#include "client/metal/observer/description.h"
#include "proto/shared/segments.h"

/* NULL unless it was preloaded. */
static const struct ttg_observer *observer;

__attribute__((constructor)) static void find_observer(void) { observer = dlsym(RTLD_DEFAULT, TTG_OBSERVER_SYMBOL); }

/* The daemon has not been told of some buffer. */
static bool missed_one;
static bool starts_anew;

bool ttg_notes_know_buffers(void) { return observer && observer->knows_buffers(); }

static struct ttg_seen_place place_at(const struct ttg_chip *chip, bool dram, uint32_t bank, uint32_t address)
{
    return (struct ttg_seen_place){dram, address, dram ? (struct ttg_xy){bank, 0} : ttg_core_logical(chip, bank)};
}

void ttg_notes_host_wrote(const struct ttg_chip *chip, bool dram, uint32_t bank, uint64_t address)
{
    if (observer && address <= UINT32_MAX)
        observer->host_wrote(place_at(chip, dram, bank, (uint32_t)address));
}

bool ttg_notes_in_l1_buffer(const struct ttg_chip *chip, uint32_t core, uint32_t address)
{
    return observer && observer->in_l1_buffer(place_at(chip, false, core, address));
}

struct update {
    const struct ttg_chip *chip;
    Ttg__Notes notes; /* an added note is the start of its description */
    bool short_of_memory;
};

static void list_place(struct update *update, Ttg__Notes__Place ***list, size_t *count, struct ttg_seen_place seen)
{
    Ttg__Notes__Place *place = TTG_GROW(*list, *count, 1) ? malloc(sizeof *place) : NULL;
    update->short_of_memory |= !place;
    if (!place)
        return;
    *place = (Ttg__Notes__Place)TTG__NOTES__PLACE__INIT;
    place->dram = seen.dram;
    place->address = seen.address;
    place->bank = ttg_bank_number(update->chip, seen.dram, seen.bank);
    (*list)[(*count)++] = place;
}

static void list_gone(void *context, struct ttg_seen_place place)
{
    struct update *update = context;
    list_place(update, &update->notes.gone, &update->notes.n_gone, place);
}

static void list_written(void *context, struct ttg_seen_place place)
{
    struct update *update = context;
    list_place(update, &update->notes.written, &update->notes.n_written, place);
}

static void list_added(void *context, const struct ttg_seen_buffer *buffer)
{
    struct update *update = context;
    Ttg__Notes *notes = &update->notes;
    struct ttg_description *description =
        TTG_GROW(notes->added, notes->n_added, 1) ? ttg_describe_buffer(update->chip, buffer) : NULL;
    missed_one |= !description && buffer->place.dram;
    if (description)
        notes->added[notes->n_added++] = &description->note;
}

void ttg_notes_free(const Ttg__Notes *notes)
{
    for (size_t i = 0; i < notes->n_gone; i++)
        free(notes->gone[i]);
    for (size_t i = 0; i < notes->n_added; i++)
        free(notes->added[i]);
    for (size_t i = 0; i < notes->n_written; i++)
        free(notes->written[i]);
    free(notes->gone);
    free(notes->added);
    free(notes->written);
}

enum ttgrid_status ttg_notes_take(const struct ttg_chip *chip, Ttg__Notes *notes)
{
    static const struct ttg_change_visitor visitor = {list_gone, list_added, list_written};
    struct update update = {chip, TTG__NOTES__INIT, false};
    update.notes.complete =
        observer && observer->take_changes(&visitor, &update) && observer->knows_buffers() && !missed_one;
    update.notes.anew = starts_anew;
    starts_anew = false;
    *notes = update.notes;
    if (!update.short_of_memory)
        return TTGRID_OK;
    ttg_notes_free(notes);
    ttg_notes_restart();
    return ttg_no_memory();
}

enum ttgrid_status ttg_notes_update(struct ttgrid_device *device)
{
    Ttg__Notes notes;
    enum ttgrid_status status = ttg_device_check(device);
    if (status != TTGRID_OK || !observer || (status = ttg_notes_take(&device->chip, &notes)) != TTGRID_OK)
        return status;
    status = ttg_device_send_notes(device, &notes);
    ttg_notes_free(&notes);
    return status;
}

static void return_dram(void *context, uint64_t first, uint64_t end)
{
    const struct ttgrid_device *device = context;
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    first = ttg_round_up(first, page);
    end -= end % page;
    for (uint32_t bank = 0; bank < device->chip.arch->dram_banks; bank++)
        if (first < end && end <= device->chip.arch->dram_bank_bytes)
            madvise(device->dram + ttg_dram_offset(&device->chip, bank) + first, end - first, MADV_REMOVE);
}

void ttg_notes_launched(struct ttgrid_device *device)
{
    if (observer && device)
        observer->launched(return_dram, device);
}

void ttg_notes_restart(void)
{
    missed_one = false;
    starts_anew = true;
    if (observer)
        observer->retell();
}

struct listing {
    const struct ttg_chip *chip;
    void (*visit)(void *context, const Ttg__Notes__Note *note);
    void *context;
};

static void show_note(void *context, const struct ttg_seen_buffer *buffer)
{
    const struct listing *listing = context;
    struct ttg_description *description = ttg_describe_buffer(listing->chip, buffer);
    if (description)
        listing->visit(listing->context, &description->note);
    free(description);
}

void ttg_notes_each(const struct ttg_chip *chip, void (*visit)(void *context, const Ttg__Notes__Note *note),
                    void *context)
{
    if (observer)
        observer->each_buffer(show_note, &(struct listing){chip, visit, context});
}

void ttg_notes_operation(struct ttg_operation_note *operation)
{
    *operation = (struct ttg_operation_note){0};
    if (observer)
        observer->operation(operation);
}

void ttg_notes_want_operands(void)
{
    if (observer)
        observer->want_operands();
}

const struct ttg_seen_operands *ttg_notes_operands(void) { return observer ? observer->operands() : NULL; }

void ttg_notes_attach(const struct ttg_device_calls *calls)
{
    if (observer)
        observer->attach(calls);
}

bool ttg_notes_are_asynchronous(void) { return observer && observer->is_asynchronous(); }
