// The checks that work sharing and task graphs have in common. Each throws Error.
#pragma once

#include <string>

#include "yoke/runtime/uses.hpp"

namespace yoke::detail {

/// `where` begins the message, and `number` is the array's place in `uses`, from 0.
void check_work(const std::string& where, const Work& work, const RawBodies& bodies);
void check_array(const std::string& where, std::size_t number, const RawUse& use);

}  // namespace yoke::detail
