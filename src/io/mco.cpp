// MCML's output. Readers find each part by its keyword, and some count lines, so comments and blank lines
// stand where MCML has them.
#include <fmt/format.h>

#include <algorithm>

#include "yoke/io/mcml.hpp"
#include "yoke/io/output_file.hpp"

namespace yoke::io {
namespace {

constexpr std::size_t in_a_line = 5;

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

void check_shapes(const McmlRun& run, const PhotonTallies& tallies) {
  const PhotonGrid& grid = run.grid;
  const auto fits = [&](const EscapedLight& light) {
    return std::ssize(light.by_radius) == grid.radii && std::ssize(light.by_angle) == grid.angles &&
           light.by_radius_and_angle.rows() == grid.radii &&
           light.by_radius_and_angle.columns() == grid.angles;
  };
  const AbsorbedLight& absorbed = tallies.absorbed;
  if (!fits(tallies.diffuse) || !fits(tallies.transmitted) ||
      absorbed.by_layer.size() != run.tissue.layers.size() || std::ssize(absorbed.by_depth) != grid.depths ||
      absorbed.by_radius_and_depth.rows() != grid.radii ||
      absorbed.by_radius_and_depth.columns() != grid.depths)
    throw Error("write_mco: the tallies are not of this run's grid and layers");
}

void write_input(OutputFile& file, const McmlRun& run, Index photons) {
  const PhotonGrid& grid = run.grid;
  std::string name = run.output_name.empty() ? "unnamed.mco" : on_one_line(run.output_name);
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '#'; }, '_');
  file.write(
      fmt::format("InParm\t\t\t# The run, with lengths in cm\n{}\tA\t\t# name, as text\n{}\t\t\t# photons\n"
                  "{}\t{}\t\t# dz, dr\n{}\t{}\t{}\t# depths, radii, angles\n\n"
                  "{}\t\t\t\t\t# layers\n#n\tmua\tmus\tg\td\n{}\t\t\t\t\t# above\n",
                  name, photons, grid.depth_step, grid.radius_step, grid.depths, grid.radii, grid.angles,
                  run.tissue.layers.size(), run.tissue.index_above));
  Index number = 0;
  for (const TissueLayer& layer : run.tissue.layers) {
    file.write(fmt::format("{}\t{}\t{}\t{}\t{}\t# layer {}\n", layer.refractive_index, layer.absorption,
                           layer.scattering, layer.anisotropy, layer.thickness, ++number));
  }
  file.write(fmt::format("{}\t\t\t\t\t# below\n\n", run.tissue.index_below));
}

void write_totals(OutputFile& file, const PhotonTallies& tallies) {
  file.write(
      fmt::format("RAT # Parts of the launched weight; {:.3G} was unfinished\n{:<14.6G} \t# specular\n",
                  tallies.unfinished, tallies.specular));
  const auto write = [&](const char* name, const PhotonFraction& part) {
    file.write(
        fmt::format("{:<14.6G} \t# {}, with a standard error of {:.2G}\n", part.value, name, part.error));
  };
  write("diffuse", tallies.diffuse);
  write("absorbed", tallies.absorbed);
  write("transmitted", tallies.transmitted);
  file.write("\nA_l # Absorbed in each layer\n");
  for (const double part : tallies.absorbed.by_layer) file.write(fmt::format("{:12.4G}\n", part));
  file.write("\n");
}

void write_list(OutputFile& file, const char* keyword, const char* meaning,
                const std::vector<double>& values) {
  file.write(fmt::format("{} # {}\n", keyword, meaning));
  for (const double value : values) file.write(fmt::format("{:12.4E}\n", value));
  file.write("\n");
}

void write_table(OutputFile& file, const char* keyword, const char* light, const char* axis, const char* unit,
                 const Matrix<double>& table) {
  file.write(
      fmt::format("# {} by radius and {}\n# Unit: {}\n# Rows: {}, one for each radius\n"
                  "# Columns: {}, one for each {}\n# Row after row, whatever the lines\n{}\n",
                  light, axis, unit, table.rows(), table.columns(), axis, keyword));
  std::size_t written = 0;
  for (const double value : table.elements())
    file.write(fmt::format("{:12.4E} {}", value, ++written % in_a_line == 0 ? "\n" : ""));
  file.write("\n");
}

}  // namespace

void write_mco(const std::string& path, const McmlRun& run, const PhotonTallies& tallies,
               const std::string& remark) {
  check_shapes(run, tallies);
  OutputFile file(path);
  file.write(fmt::format(
      "A1 \t# The format's version\n\n####\n# Written by yoke photons. Its parts are\n# InParm and RAT;\n"
      "# the lists A_l, A_z, Rd_r, Rd_a, Tt_r and Tt_a;\n# and the tables A_rz, Rd_ra and Tt_ra.\n####\n\n# "
      "{}\n\n",
      on_one_line(remark)));
  write_input(file, run, tallies.photons);
  write_totals(file, tallies);
  write_list(file, "A_z", "Absorbed by depth, 1/cm", tallies.absorbed.by_depth);
  write_list(file, "Rd_r", "Diffuse by radius, 1/cm2", tallies.diffuse.by_radius);
  write_list(file, "Rd_a", "Diffuse by angle, 1/sr", tallies.diffuse.by_angle);
  write_list(file, "Tt_r", "Transmitted by radius, 1/cm2", tallies.transmitted.by_radius);
  write_list(file, "Tt_a", "Transmitted by angle, 1/sr", tallies.transmitted.by_angle);
  write_table(file, "A_rz", "Absorbed", "depth", "1/cm3", tallies.absorbed.by_radius_and_depth);
  write_table(file, "Rd_ra", "Diffuse", "angle", "1/(cm2 sr)", tallies.diffuse.by_radius_and_angle);
  write_table(file, "Tt_ra", "Transmitted", "angle", "1/(cm2 sr)", tallies.transmitted.by_radius_and_angle);
  file.commit();
}

}  // namespace yoke::io
