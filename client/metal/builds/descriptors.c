#include "client/metal/builds/descriptors.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *opening;
    size_t offset;
} tables[] = {
    {" unpack_src_format[", offsetof(struct ttg_cb_descriptor, format)},
    {" unpack_dst_format[", offsetof(struct ttg_cb_descriptor, unpacked_format)},
    {" pack_src_format[", offsetof(struct ttg_cb_descriptor, format_before_packing)},
    {" unpack_tile_r_dim[", offsetof(struct ttg_cb_descriptor, tile_height)},
    {" unpack_tile_c_dim[", offsetof(struct ttg_cb_descriptor, tile_width)},
    {" unpack_tile_size[", offsetof(struct ttg_cb_descriptor, tile_bytes)},
    {" unpack_tile_face_r_dim[", offsetof(struct ttg_cb_descriptor, face_rows)},
    {" unpack_tile_num_faces[", offsetof(struct ttg_cb_descriptor, faces)},
};

bool ttg_take_word(const char **text, uint32_t *word)
{
    const char *start = *text + strspn(*text, " \n");
    if (!isdigit((unsigned char)*start))
        return false;
    char *end;
    const unsigned long long value = strtoull(start, &end, 0);
    *word = (uint32_t)value;
    *text = end + strspn(end, "uU");
    return value <= UINT32_MAX;
}

static const char *after(const char *text, const char *words)
{
    const char *found = text ? strstr(text, words) : NULL;
    return found ? found + strlen(words) : NULL;
}

/* Returns the length of the table, or 0. */
static uint32_t read_table(const char *text, const char *opening, size_t offset, struct ttg_cb_descriptor *cbs)
{
    const char *at = after(after(text, opening), "{");
    uint32_t count = 0;
    for (uint32_t value; at && count < TTG_MAX_CBS && ttg_take_word(&at, &value); at += *at == ',')
        memcpy((char *)&cbs[count++] + offset, &value, sizeof value);
    return at && at[strspn(at, " \n")] == '}' ? count : 0;
}

static bool read_switch(const char *text, const char *opening, const char *off, const char *on, bool *value)
{
    const char *at = after(text, opening);
    *value = at && strncmp(at, on, strlen(on)) == 0;
    return *value || (at && strncmp(at, off, strlen(off)) == 0);
}

static enum ttgrid_status lacks(const char *name)
{
    return ttg_invalid("chlkc_descriptors.h does not give %.*s in a form that ttgrid knows", (int)strcspn(name, "["),
                       name);
}

static enum ttgrid_status read_compute(const char *text, struct ttg_descriptors *descriptors)
{
    const char *fidelity = after(after(text, " MATH_FIDELITY = "), "(");
    if (!fidelity || !ttg_take_word(&fidelity, &descriptors->phases) || descriptors->phases > 4)
        return lacks("MATH_FIDELITY");
    descriptors->phases += descriptors->phases == 0;
    if (!read_switch(text, " APPROX = ", "false", "true", &descriptors->approximate))
        return lacks("APPROX");
    if (!read_switch(text, " DST_ACCUM_MODE = ", "false", "true", &descriptors->wide_dst))
        return lacks("DST_ACCUM_MODE");
    if (!read_switch(text, " DST_SYNC_MODE DstSync::", "SyncHalf", "SyncFull", &descriptors->full_sync))
        return lacks("DST_SYNC_MODE");
    return TTGRID_OK;
}

enum ttgrid_status ttg_descriptors_parse(const char *text, bool compute, struct ttg_descriptors *descriptors)
{
    *descriptors = (struct ttg_descriptors){0};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        const uint32_t count = read_table(text, tables[i].opening, tables[i].offset, descriptors->cbs);
        if (count == 0 || (i > 0 && count != descriptors->cb_count))
            return lacks(tables[i].opening + 1);
        descriptors->cb_count = count;
    }
    for (uint32_t cb = 0; cb < descriptors->cb_count; cb++)
        if (descriptors->cbs[cb].format > TTG_NO_FORMAT)
            return lacks("unpack_src_format");
    return compute ? read_compute(text, descriptors) : TTGRID_OK;
}
