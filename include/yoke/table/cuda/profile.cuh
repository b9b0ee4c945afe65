// A ScoreTable's look-ups for two packed tables of a batch.
//
// Where both have the same rows, as in a search, each lane keeps in shared memory what every code scores
// against its own rows. A column then takes one load for each table, in which no two lanes meet in a bank.
#pragma once

#include "yoke/table/cuda/warp.cuh"

namespace yoke::detail::gpu {

class LaneProfile {
 public:
  static constexpr int depth = 16;

  /// A byte for each of a lane's rows.
  struct alignas(16) Bytes {
    unsigned word[depth / 4];
  };
  /// Of a column of each table.
  struct Scores {
    Bytes low, high;

    // The sign of a byte, which is 0, fills the byte above it.
    YOKE_DEVICE Halves at(int r) const {
      unsigned bits = 0;
      asm("prmt.b32 %0, %1, %2, %3;"
          : "=r"(bits)
          : "r"(low.word[r / 4]), "r"(high.word[r / 4]), "r"(0xC480 + 0x1111 * (r % 4)));
      return Halves::of_naturals(bits);
    }
  };

  /// At a kernel's start.
  YOKE_DEVICE static void load(const ScoreTable& table) {
    room().owner[this_lane()] = {};
    for (unsigned k = this_lane(); k < sizeof table; k += warp_size)
      reinterpret_cast<char*>(&room().table)[k] = reinterpret_cast<const char*>(&table)[k];
    __syncwarp();
  }

  /// For the rows from `first` on.
  template <class Turned>
  YOKE_DEVICE void start(const Turned& low, const Turned& high, int first) {
    is_shared_ = __all_sync(all_lanes, low.x == high.x && low.rows == high.rows) != 0;
    Owner& owner = room().owner[this_lane()];
    const Owner wanted{low.x, low.rows, first};
    if (is_shared_ && owner.x == wanted.x && owner.rows == wanted.rows && owner.first == first) return;
    owner = is_shared_ ? wanted : Owner{};
    const Bytes codes = bytes([&](int r) { return room().table.code_of[low.row_input(first + r)]; });
    if (is_shared_) {
#pragma unroll 1
      for (int code = 0; code < ScoreTable::codes; ++code) own(code) = look_up(codes, code);
    } else {
      own(0) = codes;
      own(1) = bytes([&](int r) { return room().table.code_of[high.row_input(first + r)]; });
    }
  }

  YOKE_DEVICE Scores scores(int low_letter, int high_letter) const {
    const int low = room().table.code_of[low_letter], high = room().table.code_of[high_letter];
    if (is_shared_) return {own(low), own(high)};
    return {look_up(own(0), low), look_up(own(1), high)};
  }

 private:
  struct Owner {
    const void* x;
    int rows, first;
  };
  struct Room {
    Bytes by_code[ScoreTable::codes][warp_size];  // or, if the rows differ, each table's codes
    Owner owner[warp_size];
    ScoreTable table;
  };

  YOKE_DEVICE static Room& room() { return shared<Room>(); }
  YOKE_DEVICE static Bytes& own(int code) { return room().by_code[code][this_lane()]; }

  template <class Function>
  YOKE_DEVICE static Bytes bytes(const Function& of_row) {
    Bytes made{};
#pragma unroll
    for (int r = 0; r < depth; ++r) made.word[r / 4] += static_cast<unsigned>(of_row(r)) << r % 4 * 8;
    return made;
  }
  YOKE_DEVICE static Bytes look_up(Bytes rows, int column) {
    return bytes([&](int r) {
      return room().table.scores[(rows.word[r / 4] >> r % 4 * 8 & 255) * ScoreTable::stride + column];
    });
  }

  bool is_shared_;
};

}  // namespace yoke::detail::gpu
