/* A JSON document, read value by value, so that every refusal gives the file, the place and the cause. */
#pragma once
#include "client/job/problem.h"

#include <jansson.h>
#include <stdint.h>

struct ttg_document {
    json_t *root;
    const char *path; /* NULL if the document was made from a command line */
    char *text;
    json_t *labels; /* without a path: pairs of a value and the option that gave it */
    struct ttg_problem *problem;
};

/* A value and the way to it. Its parent must outlive it. */
struct ttg_node {
    json_t *json; /* NULL if absent or null */
    const struct ttg_document *document;
    const struct ttg_node *parent;
    const char *key; /* NULL in a list */
    size_t index;
};

/* Both leave a document that ttg_document_free accepts, even when they fail. */
bool ttg_document_parse(const char *path, const char *bytes, size_t size, struct ttg_document *document,
                        struct ttg_problem *problem);
bool ttg_document_load(const char *path, struct ttg_document *document, struct ttg_problem *problem);
void ttg_document_free(struct ttg_document *document);

struct ttg_node ttg_root(const struct ttg_document *document);
struct ttg_node ttg_member(const struct ttg_node *object, const char *key);
struct ttg_node ttg_element(const struct ttg_node *list, size_t index);

/* Sets the document's problem to "job.json:3:14: steps[0].op: CAUSE", or to "--option: CAUSE". */
__attribute__((format(printf, 2, 3))) void ttg_node_blame(const struct ttg_node *node, const char *format, ...);
#define ttg_reject(node, ...) (ttg_node_blame(node, __VA_ARGS__), false)

/* Puts the node's place before the problem that is already set, and keeps its status. */
void ttg_node_add_place(const struct ttg_node *node);
#define ttg_fail_at(node) (ttg_node_add_place(node), false)

/* Whether a call of the library succeeded. If not, its message becomes the problem, at the node's place. */
static inline bool ttg_succeeds_at(const struct ttg_node *node, enum ttgrid_status status)
{
    return ttg_succeeds(node->document->problem, status) || ttg_fail_at(node);
}
