#include "yoke/jobs/photons.hpp"

#include <fmt/core.h>

#include "command.hpp"
#include "output.hpp"
#include "photon_files.hpp"

namespace yoke::cli {
namespace {

// Less is within the bound to which weight is conserved.
constexpr double notable_weight = 1e-4;

class Photons final : public Command {
 public:
  Help help() const override {
    return {"photons", "Monte Carlo transport of light in layered tissue, from an input file of MCML's",
            "yoke photons examples/skin.mci --photons 100000 -o results"};
  }

  void declare(Arguments& arguments) override {
    arguments.required("FILE", input_, "An .mci file, with one run or several; - is standard input");
    arguments.count("--photons", photons_, "For each run, instead of the file's count", 1, Index{1} << 53);
    arguments.count("--seed", seed_, "Of the first run, 0 by default; each later run has the next", 0,
                    Index{1} << 62);
    arguments.count("--max-steps", max_steps_, "Give up a photon after so many; 1000000 by default", 1,
                    100'000'000);
    arguments.optional("-o,--output", folder_, "Write each run's tallies into this folder");
    arguments.one_of("--format", format_, {"mco", "npy", "both"}, "Of those files; mco by default");
  }

  void run(const Session& session) override {
    if (!format_.empty() && !folder_) throw UsageError("--format needs -o, the folder to write into");
    if (folder_ == "-" || folder_ == "") throw UsageError("-o takes a folder, such as . for this one");
    session.require_device();
    const auto [runs, unread_from] = io::read_mci(input_);
    if (unread_from) {
      say(fmt::format("{}:{}: the file states {} as its number of runs, so the rest of it is not read\n",
                      input_name(input_), *unread_from, runs.size()));
    }
    std::optional<PhotonFiles> files;
    if (folder_)
      files.emplace(*folder_, format_ != "npy", format_ == "npy" || format_ == "both", input_, runs);

    ResultLines lines(session.json,
                      {"run", "name", "photons", "seed", "specular", "diffuse", "absorbed", "transmitted",
                       "unfinished", "diffuse_error", "absorbed_error", "transmitted_error"});
    const double part = 1 / static_cast<double>(runs.size());
    for (std::size_t k = 0; k < runs.size(); ++k) {
      const io::McmlRun& run = runs[k];
      const auto number = static_cast<Index>(k);
      const Index seed = seed_.value_or(0) + number;
      PhotonOptions options{photons_.value_or(run.photons), static_cast<std::uint64_t>(seed), run.grid};
      options.max_steps = max_steps_.value_or(options.max_steps);
      const Context context =
          session.context.for_part(part * static_cast<double>(k), part * static_cast<double>(k + 1));
      const PhotonResult result = transport_photons(context, run.tissue, options);
      if (files) files->write(k, run, result, fmt::format("Seed {}", seed));
      lines << number << std::string_view(files ? files->name(k) : run.output_name) << result.photons << seed
            << result.specular << result.diffuse.value << result.absorbed.value << result.transmitted.value
            << result.unfinished << result.diffuse.error << result.absorbed.error << result.transmitted.error;
      flush();
      if (result.unfinished > notable_weight) {
        say(fmt::format("{}:{}: {:.2g} of the weight was still on its way after {} steps; see --max-steps\n",
                        input_name(input_), run.line, result.unfinished, options.max_steps));
      }
      session.show(result.report);
    }
  }

 private:
  std::string input_, format_;
  std::optional<std::string> folder_;
  std::optional<Index> photons_, seed_, max_steps_;
};

}  // namespace

std::unique_ptr<Command> photons_command() { return std::make_unique<Photons>(); }

}  // namespace yoke::cli
