// A string literal as a template argument.
#pragma once
#include <cstddef>

namespace internal
{
template <size_t length>
struct TemplateString {
    char text[length] = {};

    constexpr TemplateString(const char (&letters)[length])
    {
        for (size_t i = 0; i < length; i++)
            text[i] = letters[i];
    }

    constexpr bool operator==(const char *other) const
    {
        size_t same = 0;
        while (same < length && text[same] == other[same])
            same++;
        return same == length;
    }
};
} // namespace internal
