#include "runtime/cpu.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <vector>

#include "runtime/cores.hpp"
#include "runtime/waiting.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace yoke::detail {
namespace {

std::string processor_name() {
#ifdef __x86_64__
  std::array<unsigned, 13> words{};
  for (unsigned leaf = 0; leaf < 3; ++leaf) {
    unsigned* word = words.data() + 4 * leaf;
    __get_cpuid(0x80000002 + leaf, word, word + 1, word + 2, word + 3);
  }
  const std::string name(reinterpret_cast<const char*>(words.data()));
  const auto first = name.find_first_not_of(' ');
  if (first != std::string::npos) return name.substr(first, name.find_last_not_of(' ') + 1 - first);
#endif
  return "CPU";
}

constexpr Index copy_part_bytes = Index{64} << 10;
constexpr Index parts_for_a_helper = 4;

int thread_count(int most) { return most > 0 ? std::min(most, usable_cores()) : usable_cores(); }

struct SharedCopy {
  void take_parts() {
    for (std::size_t k = next++; k < parts.size(); k = next++) {
      parts[k].run();
      ++done;
    }
  }

  std::vector<Copy> parts;
  std::atomic<std::size_t> next = 0, done = 0;
};

}  // namespace

// The copies that have parts left.
class Cpu::Copies {
 public:
  void run(const std::shared_ptr<SharedCopy>& copy, const std::function<void()>& call_helpers) {
    change([&] { open_.push_back(copy); });
    call_helpers();
    copy->take_parts();
    change([&] { std::erase(open_, copy); });
    wait_until([&] { return copy->done == copy->parts.size(); });
  }

  void help() {
    if (!any_) return;
    std::unique_lock lock(mutex_);
    const auto copies = open_;
    lock.unlock();
    for (const auto& copy : copies) copy->take_parts();
  }

  std::atomic<Index> called = 0;  // helpers that are yet to come

 private:
  void change(const auto& edit) {
    const std::scoped_lock lock(mutex_);
    edit();
    any_ = !open_.empty();
  }

  std::mutex mutex_;
  std::vector<std::shared_ptr<SharedCopy>> open_;
  std::atomic<bool> any_ = false;
};

Cpu::Cpu(int most_threads, Isa isa)
    : Pool(thread_count(most_threads)),
      isa_(isa),
      name_(processor_name()),
      copies_(std::make_shared<Copies>()) {}

DeviceInfo Cpu::info() const {
  return {DeviceKind::cpu, name_, threads(), sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
          std::string(to_string(isa_))};
}

void Cpu::copy(const Copy& copy) {
  const Index helpers = std::min<Index>(threads(), copy.bytes() / (parts_for_a_helper * copy_part_bytes)) - 1;
  if (helpers < 1) return copy.run();
  const auto shared = std::make_shared<SharedCopy>();
  copy.split(copy_part_bytes, [&](const Copy& part) { shared->parts.push_back(part); });
  copies_->run(shared, [&] {
    for (Index k = copies_->called; k < helpers; ++k) {
      ++copies_->called;
      offer([copies = copies_] {
        --copies->called;
        copies->help();
      });
    }
  });
}

void Cpu::help() { copies_->help(); }

}  // namespace yoke::detail
