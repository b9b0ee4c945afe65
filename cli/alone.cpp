#include "team.hpp"

namespace yoke::cli {

Team join_team() { return {}; }

}  // namespace yoke::cli
