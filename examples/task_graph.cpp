// A task graph: a pipeline over the frames of a signal. The CPU makes each frame and sums it up, and any
// device may filter it. While one frame is filtered, others are made, moved and summed. Usage: task_graph
// [TRACE.json]
#include <fstream>
#include <iostream>
#include <random>
#include <vector>

#include "yoke/yoke.hpp"

using yoke::Chunk, yoke::Index, yoke::Slice;

struct Filter {
  YOKE_HD void operator()(Index item, Slice<const float> taps, Slice<const float> in,
                          Slice<float> out) const {
    float sum = 0;
    for (Index k = 0; k < taps.size(); ++k) sum += taps[k] * in[item + k];
    out[item] = sum;
  }
};

int main(int count, char** words) try {
  constexpr int frames = 32;
  constexpr Index samples = 1 << 16;
  const std::vector<float> taps(256, 1.0F / 256);
  std::vector<double> energy(1);

  yoke::Graph graph;
  for (int frame = 0; frame < frames; ++frame) {
    const auto raw = graph.temporary<float>(samples + std::ssize(taps));
    const auto smooth = graph.temporary<float>(samples);
    const auto make = [frame](Chunk /*one*/, Slice<float> out) {
      std::mt19937 random(static_cast<unsigned>(frame));
      for (Index k = 0; k < out.size(); ++k) out[k] = static_cast<float>(random() % 2001) / 1000 - 1;
    };
    const auto sum = [](Chunk /*one*/, Slice<const float> in, Slice<double> total) {
      for (Index k = 0; k < in.size(); ++k) total[0] += in[k] * in[k];
    };
    graph.add({.name = "make"}, yoke::uses(yoke::writes_all(raw)), {.cpu = make});
    graph.add({.name = "filter", .items = samples},
              yoke::uses(yoke::reads_all(taps), yoke::reads_all(raw), yoke::writes(smooth)),
              yoke::each_item(Filter{}));
    graph.add({.name = "sum"}, yoke::uses(yoke::reads_all(smooth), yoke::updates(energy)), {.cpu = sum});
  }

  const yoke::Context context;
  context.devices();  // starts CUDA now, as a longer program would have done
  const yoke::Trace trace;
  const yoke::GraphResult result = graph.run(context.with_trace(trace));
  std::cout << "energy " << energy[0] << '\n' << to_string(result.report);
  if (count == 2 && !(std::ofstream(words[1]) << trace.json() << std::flush))
    throw yoke::FileError(words[1], "cannot be written");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
