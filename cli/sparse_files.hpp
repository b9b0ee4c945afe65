// What the commands on sparse matrices and graphs share.
#pragma once

#include "command.hpp"
#include "output.hpp"
#include "yoke/io/sparse.hpp"

namespace yoke::cli {

inline constexpr const char* matrix_help = "A matrix in Matrix Market's format; - is standard input";
inline constexpr const char* graph_help =
    "A graph: an edge list, DIMACS or Matrix Market; - is standard input";

/// The option -o, and the summary that is printed unless that takes standard output.
class ResultFile {
 public:
  void declare(Arguments& arguments, const std::string& help);
  /// Throws UsageError.
  void check(const Session& session) const;

  bool is_wanted() const { return path_.has_value(); }
  const std::string& path() const { return *path_; }
  bool is_npy() const { return path_ && (path_->ends_with(".npy") || path_->ends_with(".NPY")); }

  void summarise(const Session& session, const JsonFields& fields, const Report& report) const;

 private:
  std::optional<std::string> path_;
};

/// Refuses a file whose sizes call for more memory than is free.
void require_memory(const std::string& path, double bytes);

/// In the precision `T`, which is float or double. Refuses a value that is too large for that.
template <class T>
SparseMatrix<T> read_matrix(const Session& session, const std::string& path);
template <class T>
std::vector<T> read_vector(const Session& session, const std::string& path);

/// The root of the sum of squares. Says on standard error if it is not finite.
template <class T>
double norm_of(const Session& session, View<const T> values);

}  // namespace yoke::cli
