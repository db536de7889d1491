#include "core/division.h"

#include <stdbool.h>
#include <string.h>
#include <ucontext.h>

#ifdef __x86_64__

enum { OPERAND_SIZE_PREFIX = 0x66, REX = 0x40, REX_W = 8, REX_X = 2, REX_B = 1, DIVIDE_BYTE = 0xF6, DIV = 6, IDIV = 7 };
enum { MODE_REGISTER = 3, RM_HAS_INDEX = 4, RM_NO_BASE = 5 };

struct decoder {
    const greg_t *registers;
    const uint8_t *at;
    uint8_t rex;
};

static uint64_t register_value(const struct decoder *decoder, unsigned number)
{
    static const int places[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                 REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    return (uint64_t)decoder->registers[places[number]];
}

static unsigned extended(const struct decoder *decoder, unsigned field, unsigned rex_bit)
{
    return (field & 7) | (decoder->rex & rex_bit ? 8 : 0);
}

static uint64_t take_displacement(struct decoder *decoder, size_t bytes)
{
    int32_t wide = 0;
    memcpy(&wide, decoder->at, bytes);
    decoder->at += bytes;
    return (uint64_t)(bytes == 1 ? (int8_t)wide : wide);
}

static uintptr_t take_address(struct decoder *decoder, unsigned mode, unsigned rm)
{
    uint64_t address = 0;
    unsigned base = rm;
    if (rm == RM_HAS_INDEX) {
        const unsigned scaled = *decoder->at++, index = extended(decoder, scaled >> 3, REX_X);
        address = index == RM_HAS_INDEX ? 0 : register_value(decoder, index) << (scaled >> 6);
        base = scaled & 7;
    }
    if (mode == 0 && base == RM_NO_BASE) {
        address += take_displacement(decoder, 4);
        return address + (rm == RM_HAS_INDEX ? 0 : (uintptr_t)decoder->at);
    }
    return address + register_value(decoder, extended(decoder, base, REX_B)) +
           take_displacement(decoder, mode == 2 ? 4 : mode);
}

/* Only a dividend of 32 or 64 bits can overflow, since C widens smaller ones first. */
static bool take_is_zero(struct decoder *decoder, unsigned operand, size_t bytes)
{
    uint64_t divisor = 0;
    if (operand >> 6 == MODE_REGISTER)
        divisor = register_value(decoder, extended(decoder, operand, REX_B)) << (64 - 8 * bytes);
    else
        memcpy(&divisor, (const void *)take_address(decoder, operand >> 6, operand & 7), bytes);
    return bytes < 4 || divisor == 0;
}

/* A write of 32 bits clears the rest of the register, and a narrower one leaves it. */
static void store(greg_t *place, uint64_t value, size_t bytes)
{
    if (bytes == 4)
        *place = 0;
    memcpy(place, &value, bytes);
}

enum ttg_trapped_division ttg_finish_division(void *context, uintptr_t *after)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    struct decoder decoder = {.registers = registers, .at = (const uint8_t *)registers[REG_RIP]};
    const bool halved = *decoder.at == OPERAND_SIZE_PREFIX;
    decoder.at += halved;
    if ((*decoder.at & 0xF0) == REX)
        decoder.rex = *decoder.at++;
    const unsigned opcode = *decoder.at++, operand = *decoder.at++, operation = operand >> 3 & 7;
    if ((opcode & ~1U) != DIVIDE_BYTE || (operation != DIV && operation != IDIV))
        return TTG_NO_DIVISION;
    const size_t bytes = opcode == DIVIDE_BYTE ? 1 : decoder.rex & REX_W ? 8 : halved ? 2 : 4;
    const bool by_zero = take_is_zero(&decoder, operand, bytes);
    const uint64_t dividend = (uint64_t)registers[REG_RAX];
    if (bytes == 1) {
        store(&registers[REG_RAX], dividend << 8 | UINT8_MAX, 2);
    } else {
        store(&registers[REG_RAX], by_zero ? UINT64_MAX : dividend, bytes);
        store(&registers[REG_RDX], by_zero ? dividend : 0, bytes);
    }
    registers[REG_RIP] = (greg_t)decoder.at;
    *after = (uintptr_t)decoder.at;
    return by_zero ? TTG_DIVIDED_BY_ZERO : TTG_DIVISION_OVERFLOWED;
}

#else

enum ttg_trapped_division ttg_finish_division(void *context, uintptr_t *after)
{
    (void)context, (void)after;
    return TTG_NO_DIVISION;
}

#endif
