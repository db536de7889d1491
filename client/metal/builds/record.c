#include "client/metal/builds/record.h"

#include <limits.h>
#include <stdio.h>

#include "chip/array.h"
#include "plan/file.h"

enum { MAX_FILE_BYTES = 64 << 20 };

struct reader {
    struct ttg_build_record *record;
    const char *folder, *tree;
    const char *overlay; /* the root that tt-metal sees */
    size_t overlay_length;
    FILE *text;
    bool needs_text;
};

static const char *past(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return end + (*end == '\n');
}

static enum ttgrid_status read_file(const struct reader *reader, const char *place, const char *name, char **bytes,
                                    size_t *size)
{
    char *path;
    if (asprintf(&path, "%s/%s%s", reader->folder, place, name) < 0)
        return ttg_no_memory();
    const int error = -ttg_file_read_regular(path, MAX_FILE_BYTES, bytes, size);
    const enum ttgrid_status status = error ? ttg_fail_errno(error, "read", path) : TTGRID_OK;
    free(path);
    return status;
}

typedef enum ttgrid_status take_fn(struct reader *reader, const char *text);

static enum ttgrid_status take_generated(struct reader *reader, const char *name, take_fn *take)
{
    char *text;
    enum ttgrid_status status = read_file(reader, "../", name, &text, &(size_t){0});
    if (status != TTGRID_OK)
        return status;
    status = take(reader, text);
    free(text);
    return status;
}

/* Returns a copy that names the real tree in place of the overlay. */
static char *real_path(const struct reader *reader, const char *path, size_t length)
{
    const size_t root = reader->overlay_length;
    const bool within = root > 0 && length > root && memcmp(path, reader->overlay, root) == 0 && path[root] == '/';
    while (length > 1 && path[length - 1] == '/')
        length--;
    char *real;
    const size_t skipped = within ? root : 0;
    return asprintf(&real, "%s%.*s", within ? reader->tree : "", (int)(length - skipped), path + skipped) < 0 ? NULL
                                                                                                              : real;
}

/* ---- Defines ---- */

static enum ttgrid_status take_args(struct ttg_build_record *record, const char *list)
{
    record->arg_count = 0;
    for (uint32_t word; *list; list += *list == ',') {
        if (!ttg_take_word(&list, &word))
            return ttg_invalid("its compile-time arguments are not a list of numbers");
        if (!TTG_GROW(record->args, record->arg_count, 1))
            return ttg_no_memory();
        record->args[record->arg_count++] = word;
    }
    return TTGRID_OK;
}

static enum ttgrid_status take_define(struct ttg_build_record *record, const char *name, const char *value)
{
    if (strcmp(name, "KERNEL_COMPILE_TIME_ARGS") == 0)
        return take_args(record, value);
    if (strcmp(name, "NOC_INDEX") == 0)
        return ttg_take_word(&value, &record->noc) ? TTGRID_OK : ttg_invalid("its NOC_INDEX is not a number");
    record->dynamic_noc |= strcmp(name, "NOC_MODE") == 0 && strcmp(value, "0") != 0;
    if (strcmp(name, "FULL_KERNEL_NAME") == 0 || strcmp(name, "NOC_MODE") == 0)
        return TTGRID_OK;
    if (!TTG_GROW(record->defines, record->define_count, 1))
        return ttg_no_memory();
    struct ttg_recorded_define *define = &record->defines[record->define_count++];
    *define = (struct ttg_recorded_define){strdup(name), strdup(value)};
    return define->name && define->value ? TTGRID_OK : ttg_no_memory();
}

/* The name ends at the first of `separators` after its parameters, if it has any. */
static enum ttgrid_status split_define(struct ttg_build_record *record, const char *text, size_t length,
                                       const char *separators, const char *by_default)
{
    char *name = strndup(text, length);
    if (!name)
        return ttg_no_memory();
    for (char *joint = name; (joint = strstr(joint, "\\\n")) != NULL;)
        *joint = ' ';
    char *end = name + strcspn(name, "( =");
    end = *end == '(' ? strchrnul(end, ')') : end;
    end += strcspn(end, separators);
    const char *value = *end ? end + 1 : by_default;
    *end = '\0';
    const enum ttgrid_status status = take_define(record, name, value);
    free(name);
    return status;
}

static void keep_line(struct reader *reader, const char *line, const char *end)
{
    if (past(line, "#pragma once") || past(line, "//") || *line == '\n')
        return;
    fprintf(reader->text, "%.*s%s", (int)(end - line), line, end[-1] == '\n' ? "" : "\n");
    reader->needs_text = true;
}

static enum ttgrid_status take_defines(struct reader *reader, const char *text)
{
    enum ttgrid_status status = TTGRID_OK;
    for (const char *line = text, *end; *line && status == TTGRID_OK; line = end) {
        const char *define = past(line, "#define ");
        for (end = next_line(line); define && *end && end[-2] == '\\';)
            end = next_line(end);
        if (define)
            status = split_define(reader->record, define, (size_t)(end - define) - (end[-1] == '\n'), " ", "");
        else
            keep_line(reader, line, end);
    }
    return status;
}

/* ---- The compiler's arguments ---- */

static enum ttgrid_status take_folder(struct reader *reader, const char *path)
{
    struct ttg_build_record *record = reader->record;
    if (strcmp(path, ".") == 0 || strcmp(path, "..") == 0)
        return TTGRID_OK;
    if (!reader->overlay) {
        reader->overlay = path;
        reader->overlay_length = strlen(path) - (path[0] && path[strlen(path) - 1] == '/');
    }
    char *real = TTG_GROW(record->folders, record->folder_count, 1) ? real_path(reader, path, strlen(path)) : NULL;
    if (!real)
        return ttg_no_memory();
    record->folders[record->folder_count++] = real;
    return TTGRID_OK;
}

static enum ttgrid_status take_firmware(struct reader *reader, const char *path)
{
    free(reader->record->firmware);
    reader->record->firmware = real_path(reader, path, strlen(path));
    return reader->record->firmware ? TTGRID_OK : ttg_no_memory();
}

/* The platform's defines come first, and end with KERNEL_BUILD. ttgrid's compiler has its own. */
static enum ttgrid_status take_arguments(struct reader *reader, const char *words, size_t size)
{
    static const char *const processors[] = {[TTG_RISCV_0] = "-DCOMPILE_FOR_BRISC",
                                             [TTG_RISCV_1] = "-DCOMPILE_FOR_NCRISC",
                                             [TTG_COMPUTE] = "-DCOMPILE_FOR_TRISC"};
    bool on_tensix = false, past_platform = false;
    enum ttgrid_status status = TTGRID_OK;
    for (const char *word = words, *last = "", *before_last = ""; word < words + size && status == TTGRID_OK;
         before_last = last, last = word, word += strlen(word) + 1) {
        for (size_t i = 0; !past_platform && i < sizeof processors / sizeof *processors; i++)
            if (past(word, processors[i])) {
                reader->record->processor = (enum ttg_processor)i;
                on_tensix = true;
            }
        if (past(word, "-I"))
            status = take_folder(reader, word + 2);
        else if (past(word, "-D") && past_platform)
            status = split_define(reader->record, word + 2, strlen(word + 2), "=", "1");
        else if (strcmp(before_last, "-o") == 0)
            status = take_firmware(reader, word);
        else if (strcmp(last, "-include") == 0 && word[0] != '/')
            status = take_generated(reader, word, take_defines);
        past_platform |= strcmp(word, "-DKERNEL_BUILD") == 0;
    }
    if (status == TTGRID_OK && !past_platform)
        return ttg_invalid("the compiler's arguments are not in a form that ttgrid knows");
    if (status == TTGRID_OK && !on_tensix)
        return ttg_invalid("it is for an Ethernet or a DRAM core, and ttgrid models only Tensix cores");
    return status;
}

/* ---- The source ---- */

/* `binding` is "NAME{COMMON ARGUMENT, BYTES". */
static enum ttgrid_status take_scratchpad(struct ttg_build_record *record, const char *binding)
{
    struct ttg_scratchpad pad;
    const char *at = binding + strcspn(binding, "{\n");
    if (*at++ != '{' || !ttg_take_word(&at, &pad.common_arg) || *at++ != ',' || !ttg_take_word(&at, &pad.bytes))
        return ttg_invalid("a scratchpad's binding is not in a form that ttgrid knows");
    if (!TTG_GROW(record->scratchpads, record->scratchpad_count, 1))
        return ttg_no_memory();
    record->scratchpads[record->scratchpad_count++] = pad;
    return TTGRID_OK;
}

static enum ttgrid_status take_header(struct reader *reader, const char *text)
{
    enum ttgrid_status status = TTGRID_OK;
    for (const char *line = text; *line && status == TTGRID_OK; line = next_line(line)) {
        keep_line(reader, line, next_line(line));
        const char *binding = past(line, "constexpr ScratchpadBindingToken ");
        if (binding)
            status = take_scratchpad(reader->record, binding);
    }
    return status;
}

/* A build's folder is NAME/HASH/PROCESSOR, and tt-metal names a kernel in a file after that file. */
static const char *kernel_name(const char *folder, int *length)
{
    const char *start = folder + strlen(folder), *end = start;
    for (int level = 0; level < 3 && start > folder; level++) {
        end = start;
        start = memrchr(folder, '/', (size_t)(end - folder));
        start = start ? start : folder;
    }
    start += start < end && *start == '/';
    *length = (int)(end - start);
    return start;
}

static enum ttgrid_status take_source(struct reader *reader, const char *text)
{
    struct ttg_build_record *record = reader->record;
    int name_length;
    const char *name = kernel_name(reader->folder, &name_length), *path = past(text, "#include \"");
    const size_t length = path ? strcspn(path, "\"\n") : 0;
    const char *slash = path ? memrchr(path, '/', length) : NULL;
    record->in_file = slash && strncmp(slash + 1, name, (size_t)name_length) == 0;
    if (record->in_file)
        record->source = real_path(reader, path, length);
    else if (asprintf(&record->source, "%s/%.*s.cpp", reader->tree, name_length, name) < 0)
        record->source = NULL;
    if (!record->source)
        return ttg_no_memory();
    if (record->in_file) {
        fprintf(reader->text, "#include \"%s\"\n", record->source);
        text = next_line(text);
    }
    fputs(text, reader->text);
    reader->needs_text |= !record->in_file || text[strspn(text, "\n")];
    return TTGRID_OK;
}

/* The file that tt-metal would compile: a few generated headers, then the kernel or a line that includes it. Those
 * headers are put in its text. Without any, a kernel that came as text keeps its line numbers. */
static enum ttgrid_status take_main_file(struct reader *reader, const char *text)
{
    static const char suffix[] = "_generated.h";
    enum ttgrid_status status = TTGRID_OK;
    for (; status == TTGRID_OK; text = next_line(text)) {
        char name[NAME_MAX + 1];
        if (past(text, "#define TRISC_MATH\n") || past(text, "void kernel_main();\n"))
            continue;
        if (sscanf(text, "#include \"%255[a-z_.]", name) != 1 || strlen(name) < sizeof suffix ||
            strcmp(name + strlen(name) - strlen(suffix), suffix) != 0)
            return take_source(reader, text);
        status = take_generated(reader, name, past(name, "defines_") ? take_defines : take_header);
    }
    return status;
}

static enum ttgrid_status take_descriptors(struct reader *reader, const char *text)
{
    if (!(reader->record->descriptors_text = strdup(text)))
        return ttg_no_memory();
    return ttg_descriptors_parse(text, reader->record->processor == TTG_COMPUTE, &reader->record->descriptors);
}

static enum ttgrid_status take_all(struct reader *reader)
{
    char *words;
    size_t size;
    enum ttgrid_status status = read_file(reader, "", TTG_RECORD_NAME, &words, &size);
    if (status != TTGRID_OK)
        return status;
    if ((status = take_arguments(reader, words, size)) == TTGRID_OK &&
        (status = take_generated(reader, "chlkc_descriptors.h", take_descriptors)) == TTGRID_OK)
        status =
            take_generated(reader, reader->record->processor == TTG_COMPUTE ? "chlkc_math.cpp" : "kernel_includes.hpp",
                           take_main_file);
    free(words);
    return status;
}

enum ttgrid_status ttg_build_record_read(const char *folder, const char *tree, struct ttg_build_record *record)
{
    *record = (struct ttg_build_record){0};
    size_t size;
    struct reader reader = {
        .record = record, .folder = folder, .tree = tree, .text = open_memstream(&record->text, &size)};
    if (!reader.text)
        return ttg_no_memory();
    const enum ttgrid_status status = take_all(&reader);
    const bool whole = fclose(reader.text) == 0;
    if (!reader.needs_text) {
        free(record->text);
        record->text = NULL;
    }
    if (status == TTGRID_OK)
        return whole ? TTGRID_OK : ttg_no_memory();
    int length;
    const char *name = kernel_name(folder, &length);
    return ttg_fail(status, "cannot run the kernel %.*s: %s", length, name, ttgrid_error());
}

void ttg_build_record_free(struct ttg_build_record *record)
{
    for (size_t i = 0; i < record->define_count; i++) {
        free(record->defines[i].name);
        free(record->defines[i].value);
    }
    for (size_t i = 0; i < record->folder_count; i++)
        free(record->folders[i]);
    free(record->source);
    free(record->firmware);
    free(record->text);
    free(record->descriptors_text);
    free(record->args);
    free(record->defines);
    free(record->folders);
    free(record->scratchpads);
}
