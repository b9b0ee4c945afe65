// What work sharing and task graphs both do with their arguments. The checks throw Error.
#pragma once

#include <string>

#include "yoke/runtime/uses.hpp"

namespace yoke::detail {

/// `where` begins the message, and `number` is the array's place in `uses`, from 0.
void check_work(const std::string& where, const Work& work, const RawBodies& bodies);
void check_array(const std::string& where, const Work& work, std::size_t number, const RawUse& use);

/// A chunk's elements of an array whose first element lies at `memory`.
RawSlice slice_of(const RawUse& use, void* memory, Interval chunk);

/// Whether its timings may stand for those of other work of its name.
inline bool is_named(const Work& work) { return work.name != Work().name; }

}  // namespace yoke::detail
