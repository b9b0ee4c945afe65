// The forms in which `align` prints its results.
#pragma once

#include "strings.hpp"
#include "yoke/jobs/align.hpp"

namespace yoke::cli {

/// Prints nothing before the first result, so that a run that fails early leaves standard output empty.
class AlignmentWriter {
 public:
  virtual ~AlignmentWriter() = default;
  /// The results of one record of A must come together.
  virtual void write(const PairAlignment& pair) = 0;
  virtual void finish() {}
};

/// The arguments must outlive the writer.
std::unique_ptr<AlignmentWriter> pairwise_writer(const Strings& strings, const Scoring& scoring);
/// Throws for records that SAM cannot hold.
std::unique_ptr<AlignmentWriter> sam_writer(const Strings& strings);

}  // namespace yoke::cli
