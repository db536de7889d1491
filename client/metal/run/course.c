#include "client/metal/run/course.h"

#include <stdlib.h>
#include <sys/param.h>

static void merge(struct ttg_point *into, const struct ttg_point *next)
{
    into->launches += next->launches;
    into->cycles += next->cycles;
    into->dram = MAX(into->dram, next->dram);
    if (next->longest > into->longest) {
        into->longest = next->longest;
        into->operation = next->operation;
    }
    if ((uint64_t)next->l1_tensors + next->l1_cbs > (uint64_t)into->l1_tensors + into->l1_cbs) {
        into->l1_tensors = next->l1_tensors;
        into->l1_cbs = next->l1_cbs;
    }
}

static int by_process(const void *a, const void *b)
{
    const struct ttg_point *one = a, *other = b;
    if (one->process != other->process)
        return one->process < other->process ? -1 : 1;
    return (one->order > other->order) - (one->order < other->order);
}

static void halve(struct ttg_course *course)
{
    qsort(course->points, course->count, sizeof *course->points, by_process);
    course->count /= 2;
    for (size_t i = 0; i < course->count; i++) {
        course->points[i] = course->points[2 * i];
        merge(&course->points[i], &course->points[2 * i + 1]);
    }
    course->halvings++;
}

/* The process's latest point if it is a recent one and has room for a launch, or else NULL. */
static struct ttg_point *open_point(struct ttg_course *course, int process)
{
    enum { MOST_PROCESSES_AT_ONCE = 256 };
    for (size_t i = course->count; i-- > 0 && course->count - i <= MOST_PROCESSES_AT_ONCE;)
        if (course->points[i].process == process)
            return course->points[i].launches >> course->halvings == 0 ? &course->points[i] : NULL;
    return NULL;
}

void ttg_course_add(struct ttg_course *course, const struct ttg_launch_record *launch, json_int_t operation)
{
    const Ttg__Result *run = launch->run;
    const struct ttg_point point = {.process = launch->process,
                                    .order = course->launches++,
                                    .launches = 1,
                                    .cycles = run->device_cycles,
                                    .operation = operation,
                                    .longest = run->device_cycles,
                                    .l1_tensors = run->memory->l1_tensors,
                                    .l1_cbs = run->memory->l1_cbs,
                                    .dram = run->memory->dram};
    struct ttg_point *open = open_point(course, launch->process);
    if (open) {
        merge(open, &point);
        return;
    }
    if (course->count == TTG_MOST_POINTS)
        halve(course);
    course->points[course->count++] = point;
}

json_t *ttg_course_json(struct ttg_course *course)
{
    qsort(course->points, course->count, sizeof *course->points, by_process);
    json_t *points = json_array();
    for (const struct ttg_point *point = course->points; point < course->points + course->count; point++) {
        json_t *row = json_pack("[IIIIII]", point->operation, (json_int_t)point->launches, (json_int_t)point->cycles,
                                (json_int_t)point->l1_tensors, (json_int_t)point->l1_cbs, (json_int_t)point->dram);
        if (json_array_append_new(points, row) != 0) {
            json_decref(points);
            return NULL;
        }
    }
    return points;
}
