// The Network on real MPI, in a program that starts MPI itself. Every rank runs every test.
#include <gmock/gmock.h>
#include <mpi.h>

#include "runtime/ranks/collectives.hpp"
#include "yoke/mpi.hpp"

namespace yoke::test {
namespace {

using detail::Monitor, detail::on_all_ranks, detail::Tag, detail::wait_for;
using testing::HasSubstr, testing::ThrowsMessage;

class MpiRanks : public testing::Test {
 protected:
  // Each rank sends to the next. With `failing`, that rank throws while its messages are on their way.
  void pass_round(Index bytes, char mark, int failing = -1) const {
    on_all_ranks(context, [&] {
      const Monitor monitor(context, "ring", "bytes", bytes);
      const int before = (rank + count - 1) % count;
      const std::string own(static_cast<std::size_t>(bytes), static_cast<char>(mark + rank));
      std::string theirs(own.size(), 0);
      for (int turn = 0; turn < count; ++turn) {
        const auto sent = context.ranks().network().send((rank + 1) % count, Tag::band, own.data(), bytes);
        if (rank == failing && mark % 2 == 0) throw Error("before its receive");
        const auto received = context.ranks().network().receive(before, Tag::band, theirs.data(), bytes);
        if (rank == failing) throw Error("after its receive");
        wait_for(*received, monitor);
        wait_for(*sent, monitor);
        EXPECT_EQ(theirs.find_first_not_of(static_cast<char>(mark + before)), std::string::npos);
      }
      return Report{};
    });
  }

  Mpi mpi;
  Context context = mpi.context();
  int rank = context.ranks().rank(), count = context.ranks().count();
};

TEST_F(MpiRanks, PassMessagesOfAnySize) {
  for (const Index bytes : {0, 1, 100'000, (64 << 20) + 1}) pass_round(bytes, 'a');
}

TEST_F(MpiRanks, LeaveNoMessageOfAFailedCall) {
  char mark = 0;
  for (const Index bytes : {8, 2 << 20}) {
    for (int k = 0; k < 2 * count; ++k) {
      EXPECT_THAT([&] { pass_round(bytes, static_cast<char>(k), k / 2); },
                  ThrowsMessage<Error>(HasSubstr("its receive")));
      pass_round(bytes, static_cast<char>(50 + ++mark));
    }
  }
}

TEST_F(MpiRanks, DoNotWaitForOneThatHasEnded) {
  if (rank == 1) return;
  for (int call = 0; call < 2; ++call)
    EXPECT_THAT([&] { pass_round(2 << 20, 'a'); }, ThrowsMessage<Error>(HasSubstr("rank 1 has ended")));
}

TEST_F(MpiRanks, ShareTheCores) {
  int threads = context.threads();
  MPI_Allreduce(MPI_IN_PLACE, &threads, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT_LE(threads, std::max(count, static_cast<int>(std::thread::hardware_concurrency())));
}

TEST_F(MpiRanks, MayBeThoseOfAnyCommunicator) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  const Mpi part(MPI_Comm_c2f(half));
  MPI_Comm_free(&half);
  EXPECT_EQ(part.ranks().rank(), rank / 2);
  EXPECT_EQ(part.ranks().count(), (count + 1 - rank % 2) / 2);
  EXPECT_THROW(Mpi(MPI_Comm_c2f(MPI_COMM_NULL)), Error);
}

}  // namespace
}  // namespace yoke::test

int main(int count, char** words) {
  int level = 0;
  MPI_Init_thread(&count, &words, MPI_THREAD_SERIALIZED, &level);
  testing::InitGoogleMock(&count, words);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
