#include "runtime/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

#include "runtime/profile_format.hpp"

namespace yoke::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_file_bytes = 16 << 20;

// Each host has a file of its own, since a cluster's machines often share a home folder. The hash is FNV-1a.
std::string default_path(const Profile::Host& host) {
  const auto absolute = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::string(value != nullptr && *value == '/' ? value : "");
  };
  std::string folder = absolute("XDG_CACHE_HOME");
  if (folder.empty() && !absolute("HOME").empty()) folder = absolute("HOME") + "/.cache";
  if (folder.empty()) return "";
  std::uint32_t hash = 2166136261;
  for (const char c : describe(host)) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619;
  return fs::path(folder) / "yoke" / fmt::format("profile-{:08x}.json", hash);
}

std::string read_file(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw Error("it is not a plain file");
  if (size > most_file_bytes) throw Error("it is damaged (it is far too large)");
  std::string contents(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents))) {
    throw Error("it cannot be read");
  }
  return contents;
}

// Whole or not at all, so that a program that starts meanwhile reads the old profile or the new.
void replace_file(const std::string& path, const std::string& contents) {
  std::error_code error;
  if (const fs::path folder = fs::path(path).parent_path(); !folder.empty())
    fs::create_directories(folder, error);
  if (!error && fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    throw FileError(path, "cannot be written: it is not a plain file");
  }
  if (!error) {
    const std::string staged = fmt::format("{}.{:08x}.part", path, std::random_device()());
    std::ofstream file(staged, std::ios::binary);
    file << contents;
    file.close();
    if (file) {
      fs::rename(staged, path, error);
    } else {
      error = {errno != 0 ? errno : EIO, std::generic_category()};
    }
    std::error_code already_gone;
    fs::remove(staged, already_gone);
  }
  if (error) throw FileError(path, "cannot be written: " + error.message());
}

}  // namespace

Profile::Profile(Host host, const std::optional<std::string>& path)
    : host_(std::move(host)), path_(path ? *path : default_path(host_)) {
  if (std::error_code unknown; !fs::exists(path_, unknown)) return;
  try {
    StoredProfile stored = read_profile(host_, read_file(path_));
    facts_ = std::move(stored.facts);
    paces_.replace(stored.paces);
  } catch (const Error& error) {
    ignore(error.what());
  }
}

void Profile::confirm(const std::vector<DeviceInfo>& gpus) {
  const std::scoped_lock lock(mutex_);
  const auto same = [](const DeviceInfo& a, const DeviceInfo& b) {
    return a.name == b.name && a.processors == b.processors;
  };
  if (facts_.gpus && !std::ranges::equal(*facts_.gpus, gpus, same))
    ignore("it is stale (it was made with other GPUs)");
  facts_.gpus = gpus;
}

void Profile::ignore(const std::string& why) {
  facts_ = {};
  paces_.replace({});
  problem_ = fmt::format("the profile {} is ignored: {}; `yoke tune` makes a new one", path_, why);
}

std::optional<std::string> Profile::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

GpuCosts Profile::costs() const {
  const std::scoped_lock lock(mutex_);
  return facts_.costs;
}

void Profile::set_costs(const GpuCosts& costs) {
  const std::scoped_lock lock(mutex_);
  facts_.costs = costs;
  paces_.replace({});
}

std::optional<Phases> Profile::phases(const std::string& shape) const {
  const std::scoped_lock lock(mutex_);
  const auto found = facts_.phases.find(shape);
  return found == facts_.phases.end() ? std::nullopt : std::optional(found->second);
}

void Profile::set_phases(const std::string& shape, Phases phases) {
  const std::scoped_lock lock(mutex_);
  facts_.phases[shape] = phases;
}

std::optional<int> Profile::gpu_processors() const {
  const std::scoped_lock lock(mutex_);
  return facts_.gpus && !facts_.gpus->empty() ? std::optional(facts_.gpus->front().processors) : std::nullopt;
}

std::string Profile::save() {
  if (path_.empty())
    throw Error("there is no place for a profile: set XDG_CACHE_HOME or HOME, or name a file");
  const std::scoped_lock lock(mutex_);
  replace_file(path_, write_profile(host_, {facts_, paces_.entries()}));
  problem_.reset();
  return path_;
}

}  // namespace yoke::detail
