/* A JSON document, read value by value, so that every refusal gives the file, the place and the cause. */
#pragma once
#include "client/lib/status.h"

#include <jansson.h>
#include <stdint.h>

struct ttg_document {
    json_t *root;
    const char *path; /* NULL if the document was made from a command line */
    char *text;
    json_t *labels;            /* without a path: pairs of a value and the option that gave it */
    enum ttgrid_status status; /* of the last read that returned false; ttgrid_error() has its message */
};

/* A value and the way to it. Its parent must outlive it. */
struct ttg_json_node {
    json_t *json; /* NULL if absent or null */
    struct ttg_document *document;
    const struct ttg_json_node *parent;
    const char *key; /* NULL in a list */
    size_t index;
};

/* Both leave a document that ttg_document_free accepts, even when they fail. */
enum ttgrid_status ttg_document_parse(const char *path, const char *bytes, size_t size, struct ttg_document *document);
enum ttgrid_status ttg_document_load(const char *path, struct ttg_document *document);
void ttg_document_free(struct ttg_document *document);

struct ttg_json_node ttg_root(struct ttg_document *document);
struct ttg_json_node ttg_member(const struct ttg_json_node *object, const char *key);
struct ttg_json_node ttg_element(const struct ttg_json_node *list, size_t index);

/* Makes ttgrid_error() "job.json:3:14: steps[0].op: CAUSE", or "--option: CAUSE". */
void ttg_add_place(const struct ttg_json_node *node);

/* Returns status. A failure's message gets the node's place. */
static inline enum ttgrid_status ttg_status_at(const struct ttg_json_node *node, enum ttgrid_status status)
{
    if (status != TTGRID_OK)
        ttg_add_place(node);
    return status;
}

/* The same as a truth, so that reads chain with &&. The document keeps the status. */
static inline bool ttg_succeeds_at(const struct ttg_json_node *node, enum ttgrid_status status)
{
    if (status != TTGRID_OK)
        node->document->status = ttg_status_at(node, status);
    return status == TTGRID_OK;
}
#define ttg_reject(node, ...) ttg_succeeds_at(node, ttg_invalid(__VA_ARGS__))

/* The status of a chain of reads. */
static inline enum ttgrid_status ttg_status_of(const struct ttg_json_node *node, bool succeeded)
{
    return succeeded ? TTGRID_OK : node->document->status;
}
