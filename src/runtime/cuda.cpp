// NVIDIA GPUs as Accelerators.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "runtime/cuda_partition.hpp"
#include "runtime/first_process.hpp"
#include "runtime/gpu_code.hpp"
#include "runtime/waiting.hpp"

namespace yoke::detail {
namespace {

std::size_t size(Index value) { return static_cast<std::size_t>(value); }

void launch_in(Stream stream, const Launch& launch) {
  std::array arguments{const_cast<void*>(launch.tile), const_cast<void*>(launch.program)};
  check(cudaLaunchKernel(launch.entry, dim3(static_cast<unsigned>(launch.blocks)),
                         dim3(static_cast<unsigned>(launch.threads)), arguments.data(), 0, stream),
        "launch a kernel");
}

class CudaEvent final : public Event {
 public:
  CudaEvent() { check(cudaEventCreate(&event_), "make an event"); }
  ~CudaEvent() override { cudaEventDestroy(event_); }

  cudaEvent_t handle() const { return event_; }

  bool reached() override {
    const cudaError_t status = cudaEventQuery(event_);
    if (status == cudaErrorNotReady) return false;
    check(status, "run");
    return true;
  }
  // CUDA's own waits either spin, or wake up to 0.4 ms late.
  void wait() override {
    wait_until([this] { return reached(); });
  }
  double seconds_since(const Event& earlier) const override {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, static_cast<const CudaEvent&>(earlier).event_, event_),
          "time its work");
    return milliseconds * 1e-3;
  }

 private:
  cudaEvent_t event_{};
};

// A CUDA graph.
class CudaSeries final : public Series {
 public:
  CudaSeries(int ordinal, cudaStream_t stream, const std::function<void()>& enqueue)
      : ordinal_(ordinal), stream_(stream) {
    const CurrentGpu current(ordinal_);
    check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed), "record launches");
    cudaGraph_t graph{};
    try {
      enqueue();
    } catch (...) {
      if (cudaStreamEndCapture(stream_, &graph) == cudaSuccess) cudaGraphDestroy(graph);
      throw;
    }
    check(cudaStreamEndCapture(stream_, &graph), "record launches");
    const cudaError_t status = cudaGraphInstantiate(&graph_, graph, 0);
    cudaGraphDestroy(graph);
    check(status, "record launches");
  }
  ~CudaSeries() override { cudaGraphExecDestroy(graph_); }

  void launch() override {
    const CurrentGpu current(ordinal_);
    check(cudaGraphLaunch(graph_, stream_), "launch a kernel");
  }

 private:
  int ordinal_;
  cudaStream_t stream_;
  cudaGraphExec_t graph_{};
};

class CudaQueue final : public Queue {
 public:
  CudaQueue(int ordinal, const Partition* partition) : ordinal_(ordinal) {
    const CurrentGpu current(ordinal_);
    if (partition != nullptr) {
      stream_ = partition->make_stream();
    } else {
      check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "start");
    }
  }
  ~CudaQueue() override { cudaStreamDestroy(stream_); }

  void copy(const Copy& rectangle) override {
    const CurrentGpu current(ordinal_);
    const Copy copy = rectangle.flattened();
    if (copy.rows > 1 && std::max(copy.to_pitch, copy.from_pitch) <= std::numeric_limits<int>::max()) {
      check(cudaMemcpy2DAsync(copy.to, size(copy.to_pitch), copy.from, size(copy.from_pitch),
                              size(copy.width), size(copy.rows), cudaMemcpyDefault, stream_),
            "copy");
      return;
    }
    copy.split(copy.width, [this](const Copy& row) {
      check(cudaMemcpyAsync(row.to, row.from, size(row.width), cudaMemcpyDefault, stream_), "copy");
    });
  }

  void zero(void* memory, Index bytes) override {
    const CurrentGpu current(ordinal_);
    check(cudaMemsetAsync(memory, 0, size(bytes), stream_), "clear memory");
  }

  void launch(const Launch& launch) override {
    const CurrentGpu current(ordinal_);
    launch_in(stream_, launch);
  }

  std::unique_ptr<Series> prepare(std::span<const Launch> launches) override {
    return std::make_unique<CudaSeries>(ordinal_, stream_, [&] {
      for (const Launch& each : launches) launch(each);
    });
  }

  void invoke(std::function<void(Stream)> body) override {
    const CurrentGpu current(ordinal_);
    cudaGetLastError();  // one that the caller's earlier code left is not the body's
    body(stream_);
    check(cudaGetLastError(), "launch a kernel");
  }

  std::shared_ptr<Event> record() override {
    const CurrentGpu current(ordinal_);
    auto event = std::make_shared<CudaEvent>();
    check(cudaEventRecord(event->handle(), stream_), "record an event");
    return event;
  }

  void follow(const std::shared_ptr<Event>& event) override {
    const CurrentGpu current(ordinal_);
    check(cudaStreamWaitEvent(stream_, static_cast<const CudaEvent&>(*event).handle(), 0), "order its work");
  }

  void drain() noexcept override {
    cudaError_t status{};
    wait_until([&] { return (status = cudaStreamQuery(stream_)) != cudaErrorNotReady; });
    if (status != cudaSuccess) cudaGetLastError();
  }

 private:
  int ordinal_;
  cudaStream_t stream_{};
};

// `allocate` is a CUDA call of the shape of cudaMalloc.
template <class Allocate>
MemoryPool::Source source(int ordinal, Allocate allocate, cudaError_t (*release)(void*)) {
  return {[=](Index bytes) -> void* {
            const CurrentGpu current(ordinal);
            void* block = nullptr;
            const cudaError_t status = allocate(&block, size(bytes));
            if (status == cudaErrorMemoryAllocation) {
              cudaGetLastError();
              return nullptr;
            }
            check(status, "allocate memory");
            return block;
          },
          [=](void* block) {
            const CurrentGpu current(ordinal);
            release(block);
          }};
}

cudaError_t lock_pages(void** block, std::size_t bytes) {
  return cudaHostAlloc(block, bytes, cudaHostAllocPortable);
}

class Gpu final : public Accelerator {
 public:
  Gpu(int ordinal, DeviceInfo info, Index memory_limit, const Partition* partition)
      : Accelerator(std::move(info), memory_limit, source(ordinal, cudaMalloc, cudaFree),
                    source(ordinal, lock_pages, cudaFreeHost)),
        ordinal_(ordinal),
        partition_(partition) {}

  bool is_page_locked(const void* host_memory) override {
    const CurrentGpu current(ordinal_);
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, host_memory), "look up a pointer");
    if (attributes.type == cudaMemoryTypeDevice) {
      throw Error("a view of host memory points into a GPU's: give it Location::gpu");
    }
    return attributes.type == cudaMemoryTypeHost;
  }

  Index resident_blocks(const void* entry, int threads) override {
    const std::scoped_lock lock(mutex_);
    int& each = blocks_each_[entry];
    if (each == 0) {
      const CurrentGpu current(ordinal_);
      check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, entry, threads, 0), "load a kernel");
    }
    return Index{std::max(each, 1)} * info().processors;
  }

 private:
  Index free_memory() override {
    const CurrentGpu current(ordinal_);
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "report its memory");
    return static_cast<Index>(free);
  }

  std::unique_ptr<Queue> make_queue() override { return std::make_unique<CudaQueue>(ordinal_, partition_); }

  int ordinal_;
  const Partition* partition_;
  std::mutex mutex_;
  std::map<const void*, int> blocks_each_;  // by kernel; the planner asks thousands of times
};

std::unique_ptr<Accelerator> open_gpu(int ordinal, const ContextOptions& options) {
  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, ordinal), "describe itself");
  DeviceInfo info{DeviceKind::gpu, card.name, card.multiProcessorCount,
                  static_cast<Index>(card.totalGlobalMem), fmt::format("sm_{}{}", card.major, card.minor)};
  const Partition* partition = nullptr;
  if (options.gpu_sms > 0 && options.gpu_sms < info.processors) {
    partition = &Partition::of(ordinal, options.gpu_sms);
    info.processors = partition->multiprocessors();
  }
  return std::make_unique<Gpu>(ordinal, std::move(info), options.gpu_memory, partition);
}

std::string explain(cudaError_t status) {
  cudaGetLastError();
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInitializationError)
    return "CUDA cannot start, as happens in a process forked from one that has started it";
  if (status != cudaErrorInsufficientDriver) return cudaGetErrorString(status);
  return fmt::format("the NVIDIA driver supports CUDA {}.{}, and this yoke was built with {}.{}",
                     driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
}

}  // namespace

bool is_built_with_cuda() { return true; }

void launch_with_counters(Stream stream, const Launch& launch, std::span<unsigned> zeroed) {
  if (!zeroed.empty()) check(cudaMemsetAsync(zeroed.data(), 0, zeroed.size_bytes(), stream), "clear memory");
  launch_in(stream, launch);
}

// A library belongs to no context, so its kernel can be launched on any GPU of its architecture.
const void* load_kernel(const std::string& cubin, const char* variable, std::span<std::byte> value) {
  const auto require = [](CUresult status) {
    if (status != CUDA_SUCCESS)
      throw DeviceError(
          fmt::format("the GPU failed to load a kernel: driver error {}", static_cast<int>(status)));
  };
  const CurrentGpu current(0);
  check(cudaSetDevice(0), "start");  // the driver needs a context on this thread
  CUlibrary library{};
  require(call_driver<decltype(cuLibraryLoadData)>("cuLibraryLoadData", &library, cubin.data(), nullptr,
                                                   nullptr, 0U, nullptr, nullptr, 0U));
  CUdeviceptr address{};
  std::size_t bytes = 0;
  require(
      call_driver<decltype(cuLibraryGetGlobal)>("cuLibraryGetGlobal", &address, &bytes, library, variable));
  require(bytes == value.size() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE);
  require(call_driver<decltype(cuMemcpyDtoH)>("cuMemcpyDtoH", value.data(), address, bytes));
  unsigned count = 0;
  require(call_driver<decltype(cuLibraryGetKernelCount)>("cuLibraryGetKernelCount", &count, library));
  CUkernel kernel{};
  if (count > 0)
    require(
        call_driver<decltype(cuLibraryEnumerateKernels)>("cuLibraryEnumerateKernels", &kernel, 1U, library));
  return kernel;
}

Accelerators find_gpus(const ContextOptions& options, GpuTurn turn) {
  static FirstProcess cuda_process;
  if (!cuda_process.claim())
    return {{},
            "this process was forked from one that had started CUDA; start it as a new program (in Python, "
            "by 'spawn')"};
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0)
    return {{}, explain(status == cudaSuccess ? cudaErrorNoDevice : status)};
  try {
    // Half of CUDA's start-up is this, and it must not fall into the first timed run.
    check(cudaInitDevice(turn.place % count, 0, 0), "start");
    Accelerators found;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      if (turn.takes(ordinal, count)) found.list.push_back(open_gpu(ordinal, options));
    }
    return found;
  } catch (const DeviceError& error) {
    return {{}, error.what()};
  }
}

}  // namespace yoke::detail
