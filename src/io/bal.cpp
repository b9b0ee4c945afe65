// A line of three counts, a line for each observation, and then the cameras' and the points' numbers, in
// lines of any length.
#include "yoke/io/bal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "entry_lines.hpp"
#include "yoke/io/output_file.hpp"

namespace yoke::io {
namespace {

using namespace detail;

class BalReader {
 public:
  explicit BalReader(const Input& input) : input_(input), fields_(input.bytes) {}

  BundleProblem read() {
    return parse_header(input_, fields_, [this] {
      read_counts();
      BundleProblem problem;
      read_observations(problem);
      problem.cameras = read_numbers(cameras_, bundle_camera_size, "a camera's number", "cameras");
      problem.points = read_numbers(points_, 3, "a point's coordinate", "points");
      if (find_number()) {
        throw BadLine(fmt::format("there is more after the {} cameras and {} points that line {} promises",
                                  cameras_, points_, counts_line_));
      }
      return problem;
    });
  }

 private:
  void read_counts() {
    if (!fields_.find_line()) input_.fail("has only comments");
    counts_line_ = line_at(input_, fields_.position());
    cameras_ = parse_side(fields_, "the number of cameras", false);
    points_ = parse_side(fields_, "the number of points", false);
    observations_ = parse_side(fields_, "the number of observations", false);
    fields_.end_line();
    // A number takes two bytes at least, so this bounds the memory by the file's size.
    if (2 * (bundle_camera_size * cameras_ + 3 * points_ + 4 * observations_) > std::ssize(input_.bytes)) {
      input_.fail(
          counts_line_,
          fmt::format(
              "promises {} cameras, {} points and {} observations, but the file is too short for them",
              cameras_, points_, observations_));
    }
  }

  void read_observations(BundleProblem& problem) {
    const auto count = static_cast<std::size_t>(observations_);
    problem.camera_indices.reserve(count);
    problem.point_indices.reserve(count);
    problem.pixels.reserve(2 * count);
    for (Index k = 0; k < observations_; ++k) {
      if (!fields_.find_line()) ends_early(observations_, "observations", k);
      try {
        problem.camera_indices.push_back(read_index("the camera", cameras_));
        problem.point_indices.push_back(read_index("the point", points_));
        for (const char* what : {"x", "y"}) problem.pixels.push_back(read_finite(what));
        fields_.end_line();
      } catch (const BadLine& bad) {
        throw BadLine(fmt::format("{} (observation {} of {})", bad.what(), k + 1, observations_));
      }
    }
    is_in_line_ = false;
  }

  std::vector<double> read_numbers(Index count, Index each, const char* what, const char* things) {
    std::vector<double> numbers(static_cast<std::size_t>(count * each));
    for (Index k = 0; k < count * each; ++k) {
      if (!find_number()) ends_early(count, things, k / each);
      numbers.data()[k] = read_finite(what);
    }
    return numbers;
  }

  bool find_number() {
    if (is_in_line_ && fields_.has_more()) return true;
    if (is_in_line_) fields_.skip_line();
    return is_in_line_ = fields_.find_line();
  }

  std::int32_t read_index(const char* what, Index count) {
    const Index index = fields_.whole(what);
    if (index < 0 || index >= count)
      throw BadLine(fmt::format("{} {} is not among the {}, which count from 0", what, index, count));
    return static_cast<std::int32_t>(index);
  }

  double read_finite(const char* what) {
    const double number = fields_.real(what);
    if (std::isinf(number)) throw BadLine(fmt::format("{} is {}, and must be finite", what, number));
    return number;
  }

  [[noreturn]] void ends_early(Index count, const char* things, Index found) const {
    input_.fail(counts_line_,
                fmt::format("promises {} {}, but the file ends after {}", count, things, found));
  }

  const Input& input_;
  Fields fields_;
  Index counts_line_ = 1, cameras_ = 0, points_ = 0, observations_ = 0;
  bool is_in_line_ = false;
};

template <class... Numbers>
void write_line(OutputFile& file, Numbers... numbers) {
  constexpr std::size_t longest = 32;
  char line[longest * sizeof...(Numbers)];
  char* at = line;
  ((at = std::to_chars(at, at + longest - 1, numbers).ptr, *at++ = ' '), ...);
  at[-1] = '\n';
  file.write({line, at});
}

}  // namespace

BundleProblem read_bal(const std::string& path) {
  return read_input(path, [](Input& input) {
    decode_text(input, "a BAL problem", LegacyText::read_as_latin1);
    return BalReader(input).read();
  });
}

void write_bal(const std::string& path, BundleView<const double> problem) {
  const auto& [cameras, points, camera_indices, point_indices, pixels] = problem;
  for (const Location location : {cameras.location, points.location, camera_indices.location,
                                  point_indices.location, pixels.location}) {
    if (!location.is_host()) throw Error("a BAL problem is written from host memory");
  }
  const Index count = problem.observation_count();
  if (cameras.size % bundle_camera_size != 0 || points.size % 3 != 0 || point_indices.size != count ||
      pixels.size != 2 * count) {
    throw Error("a BAL problem's arrays do not fit together");
  }
  OutputFile file(path);
  write_line(file, problem.camera_count(), problem.point_count(), count);
  for (Index k = 0; k < count; ++k)
    write_line(file, camera_indices.data[k], point_indices.data[k], pixels.data[2 * k],
               pixels.data[2 * k + 1]);
  for (const View<const double>& numbers : {cameras, points})
    std::for_each_n(numbers.data, numbers.size, [&](double number) { write_line(file, number); });
  file.commit();
}

}  // namespace yoke::io
