// One table on all the ranks of an MPI job. Usage: mpirun -n 4 long_table [LENGTH]
#include <iostream>
#include <random>
#include <string>

#include "yoke/mpi.hpp"
#include "yoke/table/solve.hpp"

struct CommonSubsequence {
  using Cell = std::int32_t;
  using Reads = yoke::Reads<yoke::west, yoke::north_west, yoke::north>;

  YOKE_HD Cell border(yoke::Index /*i*/, yoke::Index /*j*/) const { return 0; }
  YOKE_HD Cell operator()(const auto& at, char x, char y) const {
    return yoke::max(at.west(), at.north(), at.north_west() + (x == y));
  }
};

int main(int count, char** words) try {
  const yoke::Mpi mpi;
  const yoke::Context context = mpi.context();

  // Every rank has the inputs, makes the call, and gets the answer.
  std::mt19937 random(1);
  std::string a(count == 2 ? std::stoul(words[1]) : 100'000, ' '), b = a;
  for (char& letter : a) letter = "ACGT"[random() % 4];
  for (char& letter : b) letter = "ACGT"[random() % 4];
  const auto result = yoke::solve(context, CommonSubsequence{}, yoke::rows(a), yoke::columns(b));

  if (mpi.ranks().rank() == 0) std::cout << "length " << result.last << '\n' << to_string(result.report);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
