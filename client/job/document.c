#include "client/job/document.h"

#include "client/job/lenient.h"
#include "client/job/maxima.h"
#include "plan/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *syntax_advice(const json_error_t *error)
{
    if (json_error_code(error) == json_error_invalid_utf8)
        return "; save the file as UTF-8";
    if (json_error_code(error) == json_error_premature_end_of_input)
        return "; a bracket or a quote is not closed";
    if (strstr(error->text, "invalid escape"))
        return "; write a path with / or \\\\";
    if (strstr(error->text, "'}' expected") || strstr(error->text, "']' expected"))
        return "; is a comma missing?";
    return "";
}

enum ttgrid_status ttg_document_parse(const char *path, const char *bytes, size_t size, struct ttg_document *document)
{
    *document = (struct ttg_document){.path = path};
    enum ttgrid_status status = ttg_strict_json(path, bytes, size, &document->text);
    if (status != TTGRID_OK)
        return status;
    json_error_t error;
    document->root = json_loads(document->text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (document->root)
        return TTGRID_OK;
    if (json_error_code(&error) == json_error_out_of_memory || !error.text[0])
        return ttg_no_memory();
    return ttg_invalid("%s:%d:%d: %s%s", path, error.line, error.column, error.text, syntax_advice(&error));
}

enum ttgrid_status ttg_document_load(const char *path, struct ttg_document *document)
{
    char *bytes;
    size_t size;
    *document = (struct ttg_document){0};
    int error = -ttg_file_read(path, TTG_MAX_JOB_BYTES, &bytes, &size);
    if (error == EFBIG)
        return ttg_invalid("%s: the file is larger than the limit of %llu MiB", path, TTG_MAX_JOB_BYTES >> 20);
    if (error != 0)
        return ttg_fail_errno(error, "read", path);
    enum ttgrid_status status = ttg_document_parse(path, bytes, size, document);
    free(bytes);
    return status;
}

void ttg_document_free(struct ttg_document *document)
{
    json_decref(document->root);
    json_decref(document->labels);
    free(document->text);
    *document = (struct ttg_document){0};
}

static json_t *unless_null(json_t *json) { return json_is_null(json) ? NULL : json; }

struct ttg_json_node ttg_root(struct ttg_document *document)
{
    return (struct ttg_json_node){.json = unless_null(document->root), .document = document};
}

struct ttg_json_node ttg_member(const struct ttg_json_node *object, const char *key)
{
    return (struct ttg_json_node){unless_null(json_object_get(object->json, key)), object->document, object, key, 0};
}

struct ttg_json_node ttg_element(const struct ttg_json_node *list, size_t index)
{
    return (struct ttg_json_node){unless_null(json_array_get(list->json, index)), list->document, list, NULL, index};
}

/* jansson keeps no positions, but it keeps the order of keys. So a value is found again by counting commas. */

static const char *skip_space(const char *at) { return at + strspn(at, " \t\n"); }

/* Returns the position after the next separator that is not inside a string or brackets. */
static const char *skip_past(const char *at, char separator)
{
    bool quoted = false;
    for (int depth = 0; *at; at++) {
        if (quoted && *at == '\\')
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted && depth == 0 && *at == separator)
            return skip_space(at + 1);
        else if (!quoted)
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    }
    return at;
}

/* Returns false if the file does not have the node. */
static bool position_in_parent(const struct ttg_json_node *node, size_t *position)
{
    *position = node->index;
    if (!node->key)
        return node->index < json_array_size(node->parent->json);
    json_t *object = node->parent->json;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at), ++*position)
        if (strcmp(json_object_iter_key(at), node->key) == 0)
            return true;
    return false;
}

/* Returns where the node starts, at its key if it has one. An absent node starts where its parent does. */
static const char *find_text(const struct ttg_json_node *node)
{
    if (!node->parent)
        return skip_space(node->document->text);
    const char *at = find_text(node->parent);
    size_t position;
    if (!position_in_parent(node, &position))
        return at;
    at = skip_space((node->parent->key ? skip_past(at, ':') : at) + 1);
    while (position-- > 0)
        at = skip_past(at, ',');
    return at;
}

static void append_route(const struct ttg_json_node *node, char *route, size_t size)
{
    if (!node->parent)
        return;
    append_route(node->parent, route, size);
    size_t used = strlen(route);
    if (node->key)
        snprintf(route + used, size - used, "%s%.80s", used ? "." : "", node->key);
    else
        snprintf(route + used, size - used, "[%zu]", node->index);
}

static const char *find_label(const struct ttg_json_node *node)
{
    const json_t *labels = node->document->labels;
    for (; node; node = node->parent)
        for (size_t i = 0; i < json_array_size(labels); i += 2)
            if (json_array_get(labels, i) == node->json)
                return json_string_value(json_array_get(labels, i + 1));
    return NULL;
}

void ttg_add_place(const struct ttg_json_node *node)
{
    const struct ttg_document *document = node->document;
    if (!document->path) {
        const char *label = find_label(node);
        if (label && label[0])
            ttg_set_error("%s: %s", label, ttgrid_error());
        return;
    }
    unsigned line = 1, column = 1;
    for (const char *at = document->text, *end = find_text(node); at < end; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xc0) != 0x80);
    }
    char route[400] = "";
    append_route(node, route, sizeof route);
    ttg_set_error("%s:%u:%u: %s%s%s", document->path, line, column, route, route[0] ? ": " : "", ttgrid_error());
}
