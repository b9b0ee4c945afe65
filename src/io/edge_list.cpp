// Edge lists, as SNAP and KONECT publish them and as spreadsheets save them.
#include <fmt/core.h>

#include <algorithm>

#include "numeral.hpp"
#include "sparse_formats.hpp"
#include "vertex_numbers.hpp"

namespace yoke::io::detail {
namespace {

// A wider table is more likely a matrix, or a list of each vertex's neighbours.
constexpr std::size_t most_unnamed_columns = 4;

struct Row {
  const char* start = nullptr;
  LineStyle style;
  std::vector<std::string> cells;  // in lower case
};

/// The mark that follows the line's first field.
char separator_of(std::string_view line) {
  if (line.find(';') != std::string_view::npos) return ';';
  const std::size_t comma = line.find(',');
  if (comma == std::string_view::npos) return ' ';
  const std::string_view first = trim(line.substr(0, comma));
  const std::size_t space = first.find_first_of(" \t");
  return space != std::string_view::npos && is_numeral(first.substr(0, space)) ? ' ' : ',';
}

/// `text` starts with the row.
Row row_at(std::string_view text) {
  Row row;
  row.start = text.data();
  row.style.separator = separator_of(text.substr(0, std::min(text.find('\n'), text.find(" #"))));
  for (Fields fields(text, row.style); fields.has_more();)
    row.cells.push_back(ascii_lower_case(fields.word()));
  return row;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

bool has_id(const Row& row) {
  return is_numeral(row.cells[0]) || (row.cells.size() > 1 && is_numeral(row.cells[1]));
}

struct Top {
  Row header, first_arc;
};

Top read_top(const Input& input) {
  const char* const end = input.bytes.data() + input.bytes.size();
  Top top;
  Fields fields(input.bytes);
  if (!fields.find_line()) input.fail("has no arcs");
  const char* const first_line = fields.position();
  for (int titles = 0; titles < 8 && fields.find_line(); ++titles, fields.skip_line()) {
    top.first_arc = row_at({fields.position(), end});
    if (!top.first_arc.cells.empty() && has_id(top.first_arc)) return top;
    top.header = top.first_arc;
  }
  input.fail(line_at(input, first_line),
             "is not Matrix Market, DIMACS, or an edge list with two whole numbers on each line");
}

bool names_weights(const Row& header) {
  return header.cells.size() > 2 && is_among(header.cells[2], {"weight", "length", "cost", "distance"});
}

/// Whether the line above the arcs names their columns, and is no title. The first arc's last cells may be
/// empty.
bool has_header(const Top& top) {
  const std::size_t names = top.header.cells.size(), cells = top.first_arc.cells.size();
  if (names == cells) return true;
  const char separator = top.first_arc.style.separator;
  return names > cells &&
         (names_weights(top.header) || (separator != ' ' && separator == top.header.style.separator));
}

std::size_t count_columns(const Input& input, const Top& top) {
  if (!has_header(top)) {
    const std::size_t width = top.first_arc.cells.size();
    if (width <= most_unnamed_columns) return width;
    input.fail(
        line_at(input, top.first_arc.start),
        fmt::format("has {} fields, so it may not be an edge list; if it is, name them in a header", width));
  }
  const std::vector<std::string>& names = top.header.cells;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (k == 0 ? names[k].empty()
               : is_among(names[k], {"source", "src", "from"}) ||
                     (k > 1 && is_among(names[k], {"target", "dst", "to"})))
      input.fail(line_at(input, top.header.start),
                 "the first two columns must be an arc's source and target");
  }
  return names.size();
}

bool has_weights(const Input& input, const Top& top, std::size_t width, ArcWeights weights) {
  if (weights != ArcWeights::stated) return weights == ArcWeights::third_column;
  if (width <= 2 || (width == 3 && top.first_arc.cells.back() == "{}"))
    return false;  // NetworkX's, for no attributes
  if (has_header(top) && names_weights(top.header)) return true;
  input.fail(line_at(input, top.first_arc.start),
             "the third column may be weights, or something else such as times; say which by --weighted or "
             "--unweighted, or name it 'weight' in a header");
}

}  // namespace

GraphFile parse_edge_list(Input& input, const Parallel& parallel, ArcWeights weights) {
  const Top top = read_top(input);
  const std::size_t width = count_columns(input, top);
  const bool is_weighted = has_weights(input, top, width, weights);
  return with_weight_type([&]<class Weight>(Weight /*zero*/) {
    EntryLines lines(input, top.first_arc.start, top.first_arc.style, parallel);
    auto named = lines.read<Triplets<Weight, std::int64_t>>({}, [&](Fields& fields, auto& all, Index k) {
      const std::int64_t from = fields.whole("the first vertex");
      const std::int64_t to = fields.whole("the second vertex");
      all.set(k, from, to, is_weighted ? fields.weight<Weight>() : 1);
      for (std::size_t column = is_weighted ? 3 : 2; column < width; ++column) {
        if (fields.word().empty() && top.first_arc.style.separator == ' ')
          throw BadLine(fmt::format("has {} fields, and needs {}", column, width));
      }
    });
    free_text(input);
    VertexNumbers numbers =
        number_vertices(input, named.rows.get(), named.columns.get(), named.count, parallel);
    Triplets<Weight> arcs{std::move(numbers.from), std::move(numbers.to), std::move(named.values),
                          named.count};
    named = {};
    const Index vertices = std::ssize(numbers.ids);
    const Layout layout{vertices, vertices, Symmetry::general, Repeats::keep_least};
    return GraphFile{compress(std::move(arcs), layout, parallel), std::move(numbers.ids)};
  });
}

}  // namespace yoke::io::detail
