// The formats behind read_numbers.
#pragma once

#include <string_view>
#include <vector>

#include "input.hpp"
#include "yoke/io/numbers.hpp"

namespace yoke::io::detail {

bool is_npy(std::string_view bytes);
NumberTable parse_npy(const Input& input);
TypedTable parse_typed_npy(const Input& input);
AnyImage parse_npy_image(const Input& input);

/// An array of up to three dimensions. The table has a row for each first index, in C order.
struct NpyArray {
  NumberTable table;
  std::vector<Index> shape;
};
NpyArray parse_npy_array(const Input& input);
/// Which elements of such an array are not zero.
struct NpyMask {
  Matrix<bool> table;
  std::vector<Index> shape;
};
NpyMask parse_npy_mask(const Input& input);
/// For messages, such as "element [1, 0, 2]".
std::string npy_element(const std::vector<Index>& shape, Index row, Index column);

/// Takes decoded text.
NumberTable parse_text_table(const Input& input, bool takes_nan = false);

}  // namespace yoke::io::detail
