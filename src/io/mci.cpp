// MCML's input: a version, a number of runs, and for each run a fixed order of lines.
#include <fmt/core.h>

#include "core/tissue_checks.hpp"
#include "fields.hpp"
#include "numeral.hpp"
#include "yoke/io/mcml.hpp"

namespace yoke::io {
namespace detail {
namespace {

namespace limits = yoke::detail::tissue;

constexpr Index most_runs = 1'000'000;

// The lines that have more than a comment. Its functions throw Error, about the line that it is on.
class Parser {
 public:
  explicit Parser(std::string_view text) : lines_(text) {}

  Index line() const { return line_; }

  McmlInput input() {
    start("the file's version");
    if (const std::string_view version = word(); parse_numeral(version, '.').real != 1) {
      throw Error(version == "A1"
                      ? "this is an output of MCML's, and not an input"
                      : "an MCML input starts with its version, 1.0, and not " + excerpt(version));
    }
    const Index count = count_line("the number of runs", most_runs);
    std::vector<McmlRun> all;
    while (std::ssize(all) < count) all.push_back(run(fmt::format("run {} of {}", all.size() + 1, count)));
    if (!find_line()) return {std::move(all), std::nullopt};
    if (is_numeral(word()))
      throw Error("there are numbers after the last run: is its number of layers too low?");
    return {std::move(all), line_};
  }

 private:
  McmlRun run(const std::string& which) {
    McmlRun run;
    start(which);
    run.line = line_;
    run.output_name = word();
    // MCML too writes text, whichever is asked for.
    const std::string format = ascii_lower_case(word());
    if (is_numeral(run.output_name) && format.empty())
      throw Error(which + " must start with an output name: is the last run's number of layers too low?");
    if (!format.empty() && format != "a" && format != "b" && format != "ascii" && format != "binary")
      throw Error("the output name, which has no spaces, is followed by A or B, and not " + excerpt(format));
    run.photons = count_line("the number of photons", limits::most_photons);

    start("the line with dz and dr");
    run.grid.depth_step = fields_.real("dz");
    run.grid.radius_step = fields_.real("dr");
    limits::check_steps(run.grid);
    start("the line with the numbers of bins");
    run.grid.depths = fields_.whole("the number of depths");
    run.grid.radii = fields_.whole("the number of radii");
    run.grid.angles = fields_.whole("the number of angles");
    limits::check_bins(run.grid);

    const Index layers = count_line("the number of layers", limits::most_layers);
    run.tissue.index_above = index_line("the refractive index above");
    for (Index k = 1; k <= layers; ++k)
      run.tissue.layers.push_back(layer(fmt::format("layer {} of {}", k, layers)));
    run.tissue.index_below = index_line("the refractive index below");
    return run;
  }

  TissueLayer layer(const std::string& which) {
    start(which);
    TissueLayer layer{.refractive_index = fields_.real("n")};
    if (!fields_.has_more()) throw Error(which + " needs n, mua, mus, g and d, and this line has one number");
    layer.absorption = fields_.real("mua");
    layer.scattering = fields_.real("mus");
    layer.anisotropy = fields_.real("g");
    layer.thickness = fields_.real("d");
    limits::check_layer(layer);
    return layer;
  }

  Index count_line(const char* what, Index most) {
    start(what);
    const Index count = fields_.whole(what);
    limits::check_count(what, count, most);
    return count;
  }

  double index_line(const char* what) {
    start(what);
    const double index = fields_.real(what);
    if (fields_.has_more()) throw Error(fmt::format("{} stands alone: is the number of layers right?", what));
    limits::check_index(index);
    return index;
  }

  std::string_view word() { return fields_.word(); }

  void start(const std::string& what) {
    if (!find_line()) throw Error("the file ends here, before " + what);
  }

  bool find_line() {
    if (fields_.has_more() && !is_numeral(Fields(fields_).word()))
      throw Error(excerpt(word()) +
                  " follows the line's fields: a remark starts with #, and lengths are in cm");
    fields_.end_line();
    for (; !lines_.done(); lines_.advance()) {
      text_ = trim(lines_.text().substr(0, lines_.text().find('#')));
      fields_ = Fields(text_);
      if (!fields_.has_more()) continue;
      line_ = lines_.number();
      lines_.advance();
      return true;
    }
    return false;
  }

  Lines lines_;
  std::string text_;  // of the line, without its comment
  Fields fields_{text_};
  Index line_ = 1;
};

McmlInput parse_mci(Input& input) {
  decode_text(input, "an MCML input", LegacyText::read_as_latin1);
  Parser parser(input.bytes);
  try {
    return parser.input();
  } catch (const Error& error) {
    input.fail(parser.line(), error.what());
  }
}

}  // namespace
}  // namespace detail

McmlInput read_mci(const std::string& path) { return detail::read_input(path, detail::parse_mci); }

}  // namespace yoke::io
