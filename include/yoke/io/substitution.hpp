// Reading a substitution matrix in NCBI's format. docs/formats.md has the rules.
#pragma once

#include <string>

#include "yoke/core/substitution.hpp"

namespace yoke::io {

/// Its wildcard is the usual one. `-` is standard input. Throws FileError.
SubstitutionMatrix read_matrix(const std::string& path);

}  // namespace yoke::io
