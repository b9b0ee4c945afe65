// Takes a profiler's place, and prints the name of each NVTX range.
#include <nvtx3/nvToolsExt.h>

#include <cstdio>

namespace {

int on_push(const char* name) {
  std::printf("range %s\n", name);
  return 0;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): NVTX looks for this name
extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(get_table(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable functions = nullptr;
  unsigned count = 0;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count);
  *functions[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(on_push);
  return 1;
}
