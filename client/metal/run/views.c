#include "client/metal/run/views.h"

#include "chip/array.h"
#include "proto/wire/report_page.h"

enum { COSTLY_BYTES = 14000000, FAULT_BYTES = 3000000, MOST_ATTRIBUTE_BYTES = 160 };

static size_t bytes_of(const struct ttg_views *views, bool faults)
{
    size_t bytes = 0;
    for (size_t i = 0; i < views->count; i++)
        bytes += views->items[i].has_fault == faults ? views->items[i].size : 0;
    return bytes;
}

static void drop(struct ttg_views *views, struct ttg_view *view)
{
    free(view->data);
    *view = views->items[--views->count];
}

/* Of the views without a fault: that of the operation, or with -1 the cheapest of all. NULL if there is none. */
static struct ttg_view *find(const struct ttg_views *views, json_int_t operation)
{
    struct ttg_view *found = NULL;
    for (size_t i = 0; i < views->count; i++) {
        struct ttg_view *view = &views->items[i];
        if (!view->has_fault && (operation < 0 || view->operation == operation) &&
            (!found || view->cycles < found->cycles))
            found = view;
    }
    return found;
}

/* Only cheaper views give way, and none does in vain. */
static bool make_room(struct ttg_views *views, const struct ttg_view *view)
{
    struct ttg_view *rival = find(views, view->operation);
    size_t needed = view->size;
    for (size_t i = 0; i < views->count; i++)
        needed += !views->items[i].has_fault && views->items[i].cycles >= view->cycles ? views->items[i].size : 0;
    if ((rival && rival->cycles >= view->cycles) || needed > COSTLY_BYTES)
        return false;
    if (rival)
        drop(views, rival);
    while (bytes_of(views, false) + view->size > COSTLY_BYTES)
        drop(views, find(views, -1));
    return true;
}

json_int_t ttg_views_offer(struct ttg_views *views, const Ttg__Result *run, json_int_t operation, bool has_fault)
{
    const char *page = (const char *)run->report.data;
    const char *tag = page ? memmem(page, run->report.len, TTG_REPORT_DATA_TAG, strlen(TTG_REPORT_DATA_TAG)) : NULL;
    if (!tag)
        return 0;
    if (!views->viewer)
        views->viewer = strndup(page, (size_t)(tag - page));
    const char *data = tag + strlen(TTG_REPORT_DATA_TAG);
    struct ttg_view view = {.size = run->report.len - (size_t)(data - page),
                            .id = ++views->last_id,
                            .operation = operation,
                            .cycles = run->device_cycles};
    view.has_fault = has_fault && bytes_of(views, true) + view.size <= FAULT_BYTES;
    if ((!view.has_fault && !make_room(views, &view)) || !TTG_GROW(views->items, views->count, 1) ||
        !(view.data = malloc(view.size)))
        return 0;
    memcpy(view.data, data, view.size);
    views->items[views->count++] = view;
    return view.id;
}

static int by_importance(const void *a, const void *b)
{
    const struct ttg_view *one = a, *other = b;
    if (one->has_fault != other->has_fault)
        return other->has_fault - one->has_fault;
    return (one->cycles < other->cycles) - (one->cycles > other->cycles);
}

void ttg_views_write(FILE *out, struct ttg_views *views, size_t room)
{
    if (views->count > 0)
        qsort(views->items, views->count, sizeof *views->items, by_importance);
    for (size_t i = 0; i < views->count; i++) {
        const struct ttg_view *view = &views->items[i];
        if (view->size + MOST_ATTRIBUTE_BYTES > room)
            continue;
        room -= view->size + MOST_ATTRIBUTE_BYTES;
        fprintf(out,
                TTG_REPORT_DATA_TAG " data-view=\"%" JSON_INTEGER_FORMAT "\" data-operation=\"%" JSON_INTEGER_FORMAT
                                    "\" data-cycles=\"%" JSON_INTEGER_FORMAT "\"",
                view->id, view->operation, (json_int_t)view->cycles);
        fwrite(view->data, 1, view->size, out);
    }
}

void ttg_views_free(struct ttg_views *views)
{
    while (views->count > 0)
        drop(views, &views->items[0]);
    free(views->items);
    free(views->viewer);
}
