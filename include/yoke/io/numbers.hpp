// Reading and writing tables of numbers, as text or .npy. docs/formats.md has the rules.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>

#include "yoke/core/matrix.hpp"
#include "yoke/io/image.hpp"

namespace yoke::io {

/// Integers if the file writes every value as one, and doubles otherwise.
using NumberTable = std::variant<Matrix<std::int64_t>, Matrix<double>>;

/// A grey image, or a NumberTable.
using Grid = std::variant<Matrix<std::uint8_t>, Matrix<std::int64_t>, Matrix<double>>;

/// A table with at least one value and no NaN; `-` is standard input. Throws FileError.
NumberTable read_numbers(const std::string& path);

/// Reads the file once, and treats it as read_grey_image or read_numbers does, by its content.
Grid read_grid(const std::string& path);

/// The type of a .npy file's elements, or one of 32 bits if that is narrower. Text is as in a NumberTable.
using TypedTable = std::variant<Matrix<std::int32_t>, Matrix<std::uint32_t>, Matrix<std::int64_t>,
                                Matrix<std::uint64_t>, Matrix<float>, Matrix<double>>;

/// As read_numbers, but there may be NaNs, and a .npy file may have a third axis, which joins the second.
TypedTable read_typed_numbers(const std::string& path);

/// Reads the file once. A PNG, JPEG or PNM file is an image, and any other is numbers.
std::variant<AnyImage, TypedTable> read_image_or_numbers(const std::string& path);

/// As .npy if the name ends so, and otherwise as text: one number a line, in the fewest digits that give it
/// back. `T` is one of a TypedTable's. `-` is standard output. The file appears whole or not at all.
template <class T>
void write_numbers(const std::string& path, std::span<const T> values);

}  // namespace yoke::io
