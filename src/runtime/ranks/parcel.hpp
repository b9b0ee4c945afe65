// Values in a row of bytes, for a message. All ranks run one program on one kind of processor.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "yoke/core/error.hpp"

namespace yoke::detail {

/// A string or a vector, which goes with its length.
template <class T>
concept Resizable = requires(T& values) { values.resize(0); };

class Packer {
 public:
  explicit Packer(std::string& bytes) : bytes_(bytes) {}

  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (Resizable<T>) {
      put(value.size());
      put(value.data(), value.size());
    } else {
      put(&value, 1);
    }
  }
  template <class T>
  void put(const T* values, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes_.append(reinterpret_cast<const char*>(values), count * sizeof(T));
  }

  std::string& bytes_;
};

/// Takes what a Packer was given, in the same order.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (take(values), ...);
  }
  bool empty() const { return bytes_.empty(); }

 private:
  template <class T>
  void take(T& value) {
    if constexpr (Resizable<T>) {
      std::size_t count = 0;
      take(count);
      need(count);
      value.resize(count);
      if (count > 0) take(value.data(), count);
    } else {
      take(&value, 1);
    }
  }
  template <class T>
  void take(T* values, std::size_t count) {
    need(count * sizeof(T));
    bytes_.remove_prefix(bytes_.copy(reinterpret_cast<char*>(values), count * sizeof(T)));
  }
  void need(std::size_t bytes) const {
    if (bytes > bytes_.size()) throw Error("the ranks have not made the same call");
  }

  std::string_view bytes_;
};

}  // namespace yoke::detail
