#include "runtime/mpi/network.hpp"

#include <algorithm>
#include <array>

#include "runtime/waiting.hpp"

namespace yoke::detail {
namespace {

constexpr Index piece_bytes = Index{64} << 20;  // MPI counts in an int

// Every MPI has the tags up to 32767.
constexpr int word_tag = 0;
constexpr int alarm_kind = 15;  // those below it are for Tag
constexpr int tag_sets = 2000;

}  // namespace

void check_mpi(int code) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  throw Error(std::string("MPI has failed: ") + text.data());
}

class MpiNetwork::Message final : public Transfer {
 public:
  Message(MpiNetwork& network, int other, bool is_sent)
      : network_(network), other_(other), is_sent_(is_sent) {}

  // A receive that has begun cannot be cancelled, and no send can. Their memory is in use until they end.
  ~Message() override {
    if (pieces_.empty()) return;
    bool is_cancelled = is_sent_;
    wait_until([&] {
      const std::scoped_lock lock(network_.mutex_);
      network_.raise_alarm();
      if (!std::exchange(is_cancelled, true)) {
        for (MPI_Request& piece : pieces_) MPI_Cancel(&piece);
      }
      network_.drop_messages();
      test();
      return pieces_.empty();
    });
  }

  /// Calls `post(offset, bytes, request)` for each piece.
  void start(Index bytes, const auto& post) {
    pieces_.reserve(static_cast<std::size_t>(bytes / piece_bytes + 1));
    for (Index offset = 0; offset == 0 || offset < bytes; offset += piece_bytes) {
      MPI_Request request = MPI_REQUEST_NULL;
      check_mpi(post(offset, static_cast<int>(std::min(piece_bytes, bytes - offset)), &request));
      pieces_.push_back(request);
    }
  }

  // What a rank has sent before its alarm still arrives.
  bool is_done() override {
    const std::scoped_lock lock(network_.mutex_);
    check_mpi(test());
    if (pieces_.empty()) return true;
    network_.hear_alarms();
    if (network_.state_of(other_) == State::working) return false;
    check_mpi(test());
    if (!pieces_.empty()) throw RankFailed(other_);
    return true;
  }

 private:
  // Forgets the pieces that have ended, well or not.
  int test() {
    while (!pieces_.empty()) {
      int has_ended = 0;
      const int code = MPI_Test(&pieces_.back(), &has_ended, MPI_STATUS_IGNORE);
      if (code != MPI_SUCCESS || has_ended != 0) pieces_.pop_back();
      if (code != MPI_SUCCESS || has_ended == 0) return code;
    }
    return MPI_SUCCESS;
  }

  MpiNetwork& network_;
  int other_;
  bool is_sent_;
  std::vector<MPI_Request> pieces_;
};

MpiNetwork::MpiNetwork(MPI_Comm original, bool ends_mpi) : ends_mpi_(ends_mpi) {
  check_mpi(MPI_Comm_dup(original, &communicator_));
  MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_RETURN);
  int size = 0;
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &size);
  peers_.resize(static_cast<std::size_t>(size));
}

// An empty word says that a rank has gone.
MpiNetwork::~MpiNetwork() {
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (has_ended != 0) return;
  raise_alarm();
  for (int other = 0; other < count(); ++other) {
    if (other != rank_) MPI_Send(nullptr, 0, MPI_BYTE, other, word_tag, communicator_);
  }
  state_of(rank_) = State::gone;
  wait_until([&] {
    std::string bytes;
    for (MPI_Status status; take(MPI_ANY_SOURCE, MPI_ANY_TAG, bytes, status);) {
      if (status.MPI_TAG == word_tag && bytes.empty()) state_of(status.MPI_SOURCE) = State::gone;
    }
    return std::ranges::count(peers_, State::gone) == count();
  });
  MPI_Comm_free(&communicator_);
  if (ends_mpi_) MPI_Finalize();
}

std::unique_ptr<Transfer> MpiNetwork::send(int to, Tag tag, const void* data, Index bytes) {
  auto message = std::make_unique<Message>(*this, to, true);
  const std::scoped_lock lock(mutex_);
  hear_alarms();
  if (state_of(to) != State::working) throw RankFailed(to);
  message->start(bytes, [&](Index offset, int size, MPI_Request* request) {
    return MPI_Isend(static_cast<const char*>(data) + offset, size, MPI_BYTE, to,
                     tag_of(static_cast<int>(tag)), communicator_, request);
  });
  return message;
}

std::unique_ptr<Transfer> MpiNetwork::receive(int from, Tag tag, void* data, Index bytes) {
  auto message = std::make_unique<Message>(*this, from, false);
  const std::scoped_lock lock(mutex_);
  if (state_of(rank_) != State::working) throw RankFailed(rank_);  // its message may have been dropped
  message->start(bytes, [&](Index offset, int size, MPI_Request* request) {
    return MPI_Irecv(static_cast<char*>(data) + offset, size, MPI_BYTE, from, tag_of(static_cast<int>(tag)),
                     communicator_, request);
  });
  return message;
}

// A word ends with its rank's state.
std::vector<std::string> MpiNetwork::conclude(const std::string& word, bool has_failed) {
  const std::scoped_lock lock(mutex_);
  if (has_failed) raise_alarm();
  const std::string own = word + static_cast<char>(state_of(rank_));
  std::vector<MPI_Request> sends(peers_.size(), MPI_REQUEST_NULL);
  for (int other = 0; other < count(); ++other) {
    if (other == rank_) continue;
    MPI_Isend(own.data(), static_cast<int>(own.size()), MPI_BYTE, other, word_tag, communicator_,
              &sends[static_cast<std::size_t>(other)]);
  }

  std::vector<std::string> words;
  bool is_well = true;
  for (int other = 0; other < count(); ++other) {
    std::string& theirs = words.emplace_back(other == rank_ ? own : "");
    const auto has_come = [&] {
      if (state_of(rank_) == State::failed) drop_messages();
      MPI_Status status;
      return take(other, word_tag, theirs, status);
    };
    if (other != rank_ && state_of(other) != State::gone) wait_until(has_come, longest_awake_wait);
    if (theirs.empty()) state_of(other) = State::gone;
    is_well &= theirs.ends_with(static_cast<char>(State::working));
    if (!theirs.empty()) theirs.pop_back();
  }
  check_mpi(MPI_Waitall(count(), sends.data(), MPI_STATUSES_IGNORE));
  if (is_well) return words;
  hear_alarms();
  drop_messages();
  std::ranges::replace(peers_, State::failed, State::working);
  ++failures_;
  return words;
}

int MpiNetwork::tag_of(int kind) const { return (failures_ % tag_sets + 1) * (alarm_kind + 1) + kind; }

// Receives a message of any size, if one has come.
bool MpiNetwork::take(int from, int tag, std::string& bytes, MPI_Status& status) {
  int has_come = 0, size = 0;
  MPI_Iprobe(from, tag, communicator_, &has_come, &status);
  if (has_come == 0) return false;
  MPI_Get_count(&status, MPI_BYTE, &size);
  bytes.resize(static_cast<std::size_t>(size));
  MPI_Recv(bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, communicator_, MPI_STATUS_IGNORE);
  return true;
}

void MpiNetwork::raise_alarm() {
  if (std::exchange(state_of(rank_), State::failed) == State::failed) return;
  for (int other = 0; other < count(); ++other) {
    if (other != rank_) MPI_Send(nullptr, 0, MPI_BYTE, other, tag_of(alarm_kind), communicator_);
  }
}

void MpiNetwork::hear_alarms() {
  std::string nothing;
  for (MPI_Status status; take(MPI_ANY_SOURCE, tag_of(alarm_kind), nothing, status);)
    state_of(status.MPI_SOURCE) = std::max(state_of(status.MPI_SOURCE), State::failed);
}

void MpiNetwork::drop_messages() {
  std::string bytes;
  for (int kind = 0; kind < alarm_kind; ++kind) {
    for (MPI_Status status; take(MPI_ANY_SOURCE, tag_of(kind), bytes, status);) {
    }
  }
}

}  // namespace yoke::detail
