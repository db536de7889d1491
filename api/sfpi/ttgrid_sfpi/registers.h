// DST, the eight registers and the constants, as SFPI names them.
#pragma once
#include <ttgrid_sfpi/conversions.h>

namespace sfpi
{

enum class DataLayout {
    None = -1,
    Default,
    FSrcB,
    F32,
    F16a,
    F16b,
    I32,
    U32,
    U16,
    U8,
    SM32,
    SM16,
    SM8,
    M32,
    LO16,
    HI16
};

enum class LRegs : uint8_t { LReg0, LReg1, LReg2, LReg3, LReg4, LReg5, LReg6, LReg7, LRegCount };

namespace impl_
{

#ifdef ARCH_BLACKHOLE
constexpr bool format_12_converts = false;
#else
constexpr bool format_12_converts = true;
#endif

template <class T>
constexpr DataLayout natural_layout = OneOf<T, vFloat16a>   ? DataLayout::F16a
                                      : OneOf<T, vFloat16b> ? DataLayout::F16b
                                      : OneOf<T, vFloat>    ? DataLayout::FSrcB
                                      : OneOf<T, vUInt16>   ? DataLayout::U16
                                      : OneOf<T, vUInt>     ? DataLayout::U32
                                      : OneOf<T, vSMag16>   ? DataLayout::SM16
                                      : OneOf<T, vSMag>     ? DataLayout::SM32
                                      : format_12_converts  ? DataLayout::SM32
                                                            : DataLayout::I32;

constexpr unsigned format_of(DataLayout layout)
{
    switch (layout) {
    case DataLayout::FSrcB:
        return SFPLOAD_MOD0_FMT_SRCB;
    case DataLayout::F32:
        return SFPLOAD_MOD0_FMT_FP32;
    case DataLayout::F16a:
        return SFPLOAD_MOD0_FMT_FP16A;
    case DataLayout::F16b:
        return SFPLOAD_MOD0_FMT_FP16B;
    case DataLayout::U16:
        return SFPLOAD_MOD0_FMT_UINT16;
    case DataLayout::SM16:
        return SFPLOAD_MOD0_FMT_INT16;
    case DataLayout::SM8:
        return SFPLOAD_MOD0_FMT_INT8;
    case DataLayout::LO16:
        return SFPLOAD_MOD0_FMT_LO16;
    case DataLayout::HI16:
        return SFPLOAD_MOD0_FMT_HI16;
    default:
        return SFPLOAD_MOD0_FMT_INT32;
    }
}

// How a T goes to DST and back, when the kernel asks for a layout or leaves it to the type.
template <class T, DataLayout Asked>
struct Transfer {
    static constexpr DataLayout layout = Asked == DataLayout::Default ? natural_layout<T> : Asked;
    static_assert(OneOf<T, vFloat> == (layout >= DataLayout::FSrcB && layout <= DataLayout::F16b) &&
                      layout != DataLayout::None && layout != DataLayout::U8,
                  "this layout does not suit this type");

    // Between two's complement, and sign and magnitude.
    static constexpr bool changes_form = OneOf<T, vInt> ? layout >= DataLayout::SM32 && layout <= DataLayout::SM8
                                                        : OneOf<T, vSMag> && layout == DataLayout::I32;
    static constexpr bool by_format = changes_form && format_12_converts && format_of(layout) == SFPLOAD_MOD0_FMT_INT32;
    static constexpr bool by_code = changes_form && !by_format;
    static constexpr unsigned format = by_format ? SFPLOAD_MOD0_FMT_SM32 : format_of(layout);
};

// Four rows' even or odd columns.
template <DataLayout Layout = DataLayout::Default>
class DstVector
{
    int address;
    unsigned address_mode;

    template <class T>
    TTGRID_SFPI void store(T v) const
    {
        using How = Transfer<T, Layout>;
        sfpu_t raw = v.get();
        if constexpr (How::by_code)
            raw = OneOf<T, vInt> ? int_to_smag(raw).get() : smag_to_int(vSMag(raw)).get();
        apply(TTK_SFPI_STORE, How::format + 16 * address_mode, raw, splat(address));
    }

public:
    TTGRID_SFPI constexpr DstVector(int row, unsigned step) : address(row), address_mode(step) {}
    DstVector(const DstVector &) = default;
#if !defined(TTGRID_TREE) || TTGRID_RELEASE < 800
    TTGRID_SFPI void operator=(const DstVector &other) const { store<vFloat>(other); }
    TTGRID_SFPI vFloat operator-() const { return sfpi::operator-(static_cast<const vFloat &>(*this)); }
#else
    void operator=(const DstVector &) const = delete; // which type is meant?
#endif

    TTGRID_SFPI constexpr int get() const { return address; }

    template <DataLayout New = DataLayout::Default>
    TTGRID_SFPI constexpr DstVector<New == DataLayout::Default ? Layout : New> mode(int step = -1) const
    {
        return {address, step < 0 ? address_mode : step};
    }

    template <OneOf<vFloat, vInt, vUInt, vSMag> T>
    TTGRID_SFPI operator T() const
    {
        using How = Transfer<T, Layout>;
        const sfpu_t raw = apply(TTK_SFPI_LOAD, How::format + 16 * address_mode, splat(address));
        if constexpr (How::by_code)
            return T(OneOf<T, vInt> ? smag_to_int(vSMag(raw)).get() : int_to_smag(raw).get());
        else
            return T(raw);
    }

    TTGRID_SFPI void operator=(OneOf<vInt, vUInt, vSMag, vFloat16a, vFloat16b> auto v) const { store(v); }
    TTGRID_SFPI void operator=(vFloat v) const { store(v); }
    TTGRID_SFPI void operator=(float v) const { store(vFloat(v)); }
    template <class Constant>
    TTGRID_SFPI void operator=(const Constant &constant) const requires requires
    {
        constant.value();
    }
    {
        store(constant.value());
    }
};

struct DstRegFile {
    TTGRID_SFPI constexpr DstVector<> operator[](int index) const
    {
        return {index * int(SFP_DESTREG_STRIDE), SFPLOAD_ADDR_MODE_NOINC};
    }
    // INCRWC has four bits for the step.
    TTGRID_SFPI void operator+=(int vectors) const
    {
        ttk_vector_instruction(0x38000000 | (vectors * SFP_DESTREG_STRIDE & 15) << 14);
    }
    TTGRID_SFPI void operator++() const { *this += 1; }
    TTGRID_SFPI void operator++(int) const { *this += 1; }
};

class Register
{
    unsigned index;

public:
    TTGRID_SFPI constexpr explicit Register(unsigned number) : index(number) {}
    Register(const Register &) = default;
    TTGRID_SFPI constexpr int get() const { return index; }

    template <Vector T>
    TTGRID_SFPI operator T() const
    {
        return T(apply(TTK_SFPI_READ, index));
    }
    TTGRID_SFPI sfpu_t operator=(vVal v) const
    {
        apply(TTK_SFPI_WRITE, index, v.get());
        return v.get();
    }
    TTGRID_SFPI const Register &operator=(const Register &other) const
    {
        *this = vVal(apply(TTK_SFPI_READ, other.index));
        return *this;
    }
    // Keeps the compiler from using the register for anything else.
    TTGRID_SFPI void in_use() const { *this = *this; }
};

struct LRegFile {
    TTGRID_SFPI constexpr Register operator[](LRegs name) const { return Register(unsigned(name)); }
};

template <class T>
class Constant
{
    unsigned index;

public:
    TTGRID_SFPI constexpr explicit Constant(unsigned number) : index(number) {}
    Constant(const Constant &) = default;
    void operator=(const Constant &) const = delete;

    TTGRID_SFPI T value() const { return apply(TTK_SFPI_READ, index); }
    TTGRID_SFPI operator T() const { return value(); }
    TTGRID_SFPI void operator=(T v) const { ttk_sfpi_configure(index, ttk_vector(v.get())); }
};

} // namespace impl_

constexpr impl_::DstRegFile dst_reg;
constexpr impl_::LRegFile l_reg;

constexpr impl_::Constant<vFloat> vConstFloatPrgm0(CREG_IDX_PRGM1), vConstFloatPrgm1(CREG_IDX_PRGM2),
    vConstFloatPrgm2(CREG_IDX_PRGM3);
constexpr impl_::Constant<vInt> vConstIntPrgm0(CREG_IDX_PRGM1), vConstIntPrgm1(CREG_IDX_PRGM2),
    vConstIntPrgm2(CREG_IDX_PRGM3), vConstTileId(CREG_IDX_TILEID);

} // namespace sfpi
