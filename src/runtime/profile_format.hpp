// A profile as JSON. docs/auto.md describes it.
#pragma once

#include <string>
#include <vector>

#include "runtime/profile.hpp"

namespace yoke::detail {

struct StoredProfile {
  Profile::Facts facts;
  std::vector<Paces::Entry> paces;
};

/// One line, equal for equal hardware.
std::string describe(const Profile::Host& host);

std::string write_profile(const Profile::Host& host, const StoredProfile& profile);

/// Throws Error, saying why, for a text that is damaged, of another version, or for another host.
StoredProfile read_profile(const Profile::Host& host, const std::string& contents);

}  // namespace yoke::detail
