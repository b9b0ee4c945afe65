// Inputs and outputs in every kind of memory, and with gaps between their rows.
#include <sys/mman.h>

#include "table/mixer.hpp"
#include "yoke/runtime/buffer.hpp"

namespace yoke::test {

class Memory : public Conformance {
 protected:
  using Word = std::uint32_t;

  // The input and the output are the two halves of one matrix, or the left halves of two.
  template <class Recurrence>
  void check(Device device, Location inputs, Location outputs) const {
    const Shape shape{201, 650};
    const Index stride = 2 * shape.columns + 3;
    const auto x = random_values<Word>(shape.rows, 1, 0, 999);
    const auto y = random_values<Word>(shape.columns, 2, 0, 999);
    const auto both = random_values<Word>(shape.rows * stride, 3, 0, 999);
    const PlainTable plain(Recurrence{}, shape, [&](const auto& at, std::size_t i, std::size_t j) {
      return Recurrence{}(at, x[i], y[j], both[i * std::size_t(stride) + j]);
    });
    const std::vector<Word> values = plain.projected(std::identity());
    std::vector<Word> expected = both;
    for (Index i = 0; i < shape.rows; ++i) {
      std::copy_n(values.begin() + i * shape.columns, shape.columns,
                  expected.begin() + i * stride + shape.columns);
    }

    const Buffer<Word> row_input = placed(x, inputs);
    const Buffer<Word> column_input = placed(y, inputs);
    const Buffer<Word> source = placed(both, inputs);
    const Buffer<Word> other = placed(inputs == outputs ? std::vector<Word>() : both, outputs);
    const Buffer<Word>& target = inputs == outputs ? source : other;
    const Buffer<Word> last_row = placed(y, outputs);
    const auto solution =
        solve(context().on(device), Recurrence{}, rows(row_input.view()), columns(column_input.view()),
              cells(MatrixView<Word>(source.data(), shape.rows, shape.columns, stride, inputs)),
              keep_cells(MatrixView<Word>(target.data() + shape.columns, shape.rows, shape.columns, stride,
                                          outputs)),
              keep_last_row(last_row.view()), keep_max(LowBits{}));
    EXPECT_TRUE(same(fetched(target), expected, stride));
    EXPECT_TRUE(same(fetched(last_row), plain.last_row()));
    EXPECT_EQ(solution.last, plain.last());
    if (device == Device::automatic && !inputs.is_host()) {
      EXPECT_EQ(solution.report.device, Device::gpu);
    }
  }

  template <class Recurrence>
  void check_each_place() const {
    const Location far = has_accelerator() && !has_little_memory() ? Location::gpu() : Location::host();
    for (const Device device : {context().device(), Device::cpu, Device::automatic}) {
      for (const Location inputs : {Location::host(), far}) {
        for (const Location outputs : {Location::host(), far}) {
          SCOPED_TRACE(testing::Message()
                       << to_string(device) << ", " << inputs.gpu_index() << " to " << outputs.gpu_index());
          check<Recurrence>(device, inputs, outputs);
        }
      }
    }
  }

  // Rows 2^31 elements apart, of which only the few pages in use are ever touched.
  template <class Recurrence>
  void check_far_rows() const {
    const Shape shape{3, 40};
    const Index stride = (Index{1} << 31) + 5;
    const auto bytes = static_cast<std::size_t>(shape.rows * stride) * sizeof(Word);
    void* space =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (space == MAP_FAILED) GTEST_SKIP() << "no address space";
    const MatrixView<Word> input(static_cast<Word*>(space), shape.rows, shape.columns, stride);
    const MatrixView<Word> output(input.data + 64, shape.rows, shape.columns, stride);
    const auto x = random_values<Word>(shape.rows, 1, 0, 999);
    const auto y = random_values<Word>(shape.columns, 2, 0, 999);
    const PlainTable plain(Recurrence{}, shape, [&](const auto& at, std::size_t i, std::size_t j) {
      return Recurrence{}(at, x[i], y[j], input(Index(i), Index(j)) = Word(i * j + 1));
    });
    solve(context(), Recurrence{}, rows(x), columns(y), cells(input), keep_cells(output),
          keep_max(LowBits{}));
    EXPECT_TRUE(same(std::vector<Word>(&output(2, 0), &output(2, shape.columns)), plain.last_row()));
    munmap(space, bytes);
  }
};
YOKE_ON_EACH_BACK_END(Memory);

using KnightMove = Mixer<west, north_west, north, north_east>;
using Horizontal = Mixer<north_west, north, north_east>;

TEST_P(Memory, StripsAnywhere) { check_each_place<KnightMove>(); }
TEST_P(Memory, RangesAnywhere) { check_each_place<Horizontal>(); }
TEST_P(Memory, StripsWithOffsetsBeyond32Bits) { check_far_rows<KnightMove>(); }
TEST_P(Memory, RangesWithOffsetsBeyond32Bits) { check_far_rows<Horizontal>(); }

}  // namespace yoke::test
