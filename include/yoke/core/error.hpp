// The exceptions that yoke throws. Library code never prints and never exits.
#pragma once

#include <stdexcept>
#include <string>

#include "yoke/core/config.hpp"

namespace yoke {

/// The base of every exception from yoke. Thrown as it is for arguments that cannot be used.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file that cannot be read or written. The message is `FILE:LINE: cause`, or `FILE: cause`.
class FileError : public Error {
 public:
  FileError(const std::string& file, const std::string& cause) : Error(file + ": " + cause) {}
  /// Lines count from 1.
  FileError(const std::string& file, Index line, const std::string& cause)
      : Error(file + ":" + std::to_string(line) + ": " + cause) {}
};

/// A device that is missing, out of memory or failing.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// A call that was stopped through `Context::with_stop`. Its outputs are partly written.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace yoke
