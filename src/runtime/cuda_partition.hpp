// Holds every kernel in its streams to some of a GPU's multiprocessors: a green context.
#pragma once

#include <map>
#include <mutex>

#include "runtime/cuda_support.hpp"

namespace yoke::detail {

class Partition {
 public:
  /// One for each size asked for lasts as long as the process. The driver does not give back all of a green
  /// context that is destroyed: version 580 keeps 4 MiB of the GPU's memory, and 1.7 of the host's.
  static const Partition& of(int ordinal, int multiprocessors) {
    static std::mutex mutex;
    static auto& made = *new std::map<std::pair<int, int>, Partition>;  // a static Context may outlive it
    const std::scoped_lock lock(mutex);
    return made.try_emplace({ordinal, multiprocessors}, ordinal, multiprocessors).first->second;
  }

  Partition(int ordinal, int multiprocessors) {
    const CurrentGpu current(ordinal);
    check(cudaFree(nullptr), "start");
    CUdevResource all{};
    CUdevResource part{};
    CUdevResourceDesc description{};
    unsigned groups = 1;
    require(call_driver<decltype(cuDeviceGetDevResource)>("cuDeviceGetDevResource", ordinal, &all,
                                                          CU_DEV_RESOURCE_TYPE_SM));
    require(call_driver<decltype(cuDevSmResourceSplitByCount)>(
        "cuDevSmResourceSplitByCount", &part, &groups, &all, nullptr,
        CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING, static_cast<unsigned>(multiprocessors)));
    require(call_driver<decltype(cuDevResourceGenerateDesc)>("cuDevResourceGenerateDesc", &description, &part,
                                                             1U));
    require(call_driver<decltype(cuGreenCtxCreate)>("cuGreenCtxCreate", &context_, description, ordinal,
                                                    CU_GREEN_CTX_DEFAULT_STREAM));
    multiprocessors_ = static_cast<int>(part.sm.smCount);
  }
  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;
  ~Partition() = default;

  /// What was asked for, rounded up to a number that the GPU allows.
  int multiprocessors() const { return multiprocessors_; }

  cudaStream_t make_stream() const {
    CUstream stream{};
    require(call_driver<decltype(cuGreenCtxStreamCreate)>("cuGreenCtxStreamCreate", &stream, context_,
                                                          CU_STREAM_NON_BLOCKING, 0));
    return stream;
  }

 private:
  static void require(CUresult status) {
    if (status != CUDA_SUCCESS) {
      throw DeviceError("cannot hold the GPU to some of its multiprocessors: driver error " +
                        std::to_string(status));
    }
  }

  CUgreenCtx context_{};
  int multiprocessors_ = 0;
};

}  // namespace yoke::detail
