// The plane and the quantity that a picture of a flow shows.
#pragma once

#include "command.hpp"
#include "yoke/core/matrix.hpp"
#include "yoke/io/flow.hpp"

namespace yoke::cli {

class FlowSlice {
 public:
  void declare(Arguments& arguments);
  bool was_given() const { return plane_ || !quantity_.empty(); }
  /// Throws UsageError if the plane is not in the box.
  void settle(const std::array<Index, 3>& size);

  /// As a picture has it: y is upward, or z if the plane is across y. A solid cell is NaN.
  template <class T>
  Matrix<T> cut(const io::FlowSnapshot<T>& flow) const;

 private:
  std::optional<std::string> plane_;
  std::string quantity_;
  std::size_t axis_ = 2;
  Index place_ = 0;
};

}  // namespace yoke::cli
