#include "chip/format.h"

#include <stddef.h>

const struct ttg_format_info ttg_formats[] = {
    {TTG_BFLOAT16, "bfloat16", "Float16_b", 2048, 2, TTG_FLOAT},
    {TTG_FLOAT32, "float32", "Float32", 4096, 4, TTG_FLOAT},
    {TTG_BFLOAT8_B, "bfloat8_b", "Bfp8_b", 1088, 0, TTG_BLOCK_FLOAT},
    {TTG_BFLOAT4_B, "bfloat4_b", "Bfp4_b", 576, 0, TTG_BLOCK_FLOAT},
    {TTG_INT32, "int32", "Int32", 4096, 4, TTG_INTEGER},
    {TTG_UINT32, "uint32", "UInt32", 4096, 4, TTG_INTEGER},
    {TTG_UINT16, "uint16", "UInt16", 2048, 2, TTG_INTEGER},
    {TTG_UINT8, "uint8", "UInt8", 1024, 1, TTG_INTEGER},
    {.format = TTG_NO_FORMAT},
};

/* Data movement carries their bytes, and nothing here reads their values. */
static const struct ttg_format_info carried_formats[] = {
    {TTG_FLOAT16, "float16", "Float16", 2048, 2, TTG_FLOAT},
    {TTG_INT8, "int8", "Int8", 1024, 1, TTG_INTEGER},
    {TTG_FP8_E4M3, "fp8_e4m3", "Fp8_e4m3", 1024, 1, TTG_FLOAT},
    {.format = TTG_NO_FORMAT},
};

static const struct ttg_format_info *find_format(const struct ttg_format_info *table, uint32_t code)
{
    for (const struct ttg_format_info *info = table; info->name; info++)
        if (info->format == code)
            return info;
    return NULL;
}

const struct ttg_format_info *ttg_format_info(uint32_t code) { return find_format(ttg_formats, code); }

const struct ttg_format_info *ttg_cb_format_info(uint32_t code)
{
    const struct ttg_format_info *info = ttg_format_info(code);
    return info ? info : find_format(carried_formats, code);
}
