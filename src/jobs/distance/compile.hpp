// Compiles a rule of words.hpp.
#pragma once

#include "jobs/distance/kernels.hpp"
#include "jobs/pairs/compiled.hpp"

namespace yoke::detail {

template <class Rule>
struct RowPlace {
  const typename Rule::Cell& before;
  const typename Rule::South& above;
  Index column;

  YOKE_HD const auto& west() const { return before; }
  YOKE_HD const auto& north() const { return above; }
  YOKE_HD Index j() const { return column + 1; }
};

template <template <int> class Template, int Planes>
WordKernels compile_words(const Template<Planes>& rule) {
  using Rule = Template<Planes>;
  using South = typename Rule::South;
  constexpr Index words = sizeof(South) / sizeof(int);
  const auto fill_row = [rule](const void* word, const void* letters, Index columns, int* edge,
                               Slopes* slopes) {
    const auto x = *static_cast<const typename Rule::Row*>(word);
    typename Rule::Cell cell = rule.border(1, 0);
    for (Index j = 0; j < columns; ++j) {
      South above;
      std::memcpy(&above, edge + j * words, sizeof above);
      const Bits y = rule.prepare_column(static_cast<const typename Rule::Letter*>(letters)[j]);
      cell = rule(RowPlace<Rule>{cell, above, j}, x, y);
      above = rule.south(cell);
      std::memcpy(edge + j * words, &above, sizeof above);
      slopes[j] = Rule::slopes(cell);
    }
  };
  South rising = rule.south(rule.border(0, 1));
  if constexpr (requires { rising.rose; }) rising.rose = 1;
  std::vector<int> cell(words);
  std::memcpy(cell.data(), &rising, sizeof rising);
  return {compile_batch<typename Rule::Row, typename Rule::Letter>(rule), Planes, cell, fill_row};
}

template <int Planes>
AnyEdits<Planes> any_edits(const WordRule<Planes>& base, Metric metric, bool is_search) {
  return {base, metric == Metric::osa ? ~Bits{0} : 0, is_search ? 0U : 1U};
}

}  // namespace yoke::detail
