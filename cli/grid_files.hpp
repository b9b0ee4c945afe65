// What `lbm` and `sor` share: a size, and several output files, of which some may be pictures.
#pragma once

#include "command.hpp"
#include "output.hpp"
#include "yoke/io/table.hpp"

namespace yoke::cli {

/// The numbers of a --size such as 64x32, of which there may be up to `most`. `forms` is for the message.
std::vector<Index> parse_sides(std::string_view text, std::size_t most, Index least_side,
                               std::string_view forms);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// Whether this process is the one that holds a shared job's results, and writes them.
inline bool has_results(const Session& session) { return session.context.ranks().rank() == 0; }

class GridFiles {
 public:
  void declare(Arguments& arguments, const std::string& help);

  const std::vector<std::string>& paths() const { return paths_; }
  bool has_picture() const;

  /// Before the long work, refuses files that have none of these extensions, that cannot be written, or that
  /// are the input `kept`.
  void check(const Session& session, const std::vector<std::string_view>& extensions,
             const std::optional<std::string>& kept) const;

  template <class T>
  void draw(const std::string& path, MatrixView<const T> values) {
    drawn_range_ = io::write_heat_map(path, values, picture_options(std::max(values.rows, values.columns)));
  }

  /// Prints the fields and the last picture's range, unless a file has taken standard output.
  void summarise(const Session& session, JsonFields fields) const;

 private:
  io::HeatMapOptions picture_options(Index longer_side) const;

  std::vector<std::string> paths_;
  std::vector<double> range_;
  std::optional<Index> scale_;
  std::optional<std::array<double, 2>> drawn_range_;
};

}  // namespace yoke::cli
