// ckFirstRuns: a helper of `ckBenchmark --host`, which times each of its steps. They are to start,
// to create the device's context, and then to make the first call of each family.
#include <unistd.h>

#include <iostream>

#include "benchmark/host/callers.hpp"
#include "ck/host_utility/hip_check_error.hpp"

#ifdef CK_BACKEND_CUDA
#include <cuda_runtime_api.h>
#endif

namespace {

/// The benchmark asks with an empty line, and is answered with one.
void report_step() {
    char line = 0;
    if (read(STDIN_FILENO, &line, 1) != 1 || write(STDIN_FILENO, &line, 1) != 1)
        throw std::runtime_error("only `ckBenchmark --host` can run this");
}

/// On CUDA the HIP calls are the library's own, so they would hide some of its cost here.
void create_context() {
#ifdef CK_BACKEND_CUDA
    if (cudaFree(nullptr) != cudaSuccess) throw std::runtime_error("cannot create a context");
#else
    HIP_CHECK_ERROR(hipFree(nullptr));
#endif
}

}  // namespace

int main() try {
    report_step();
    create_context();
    report_step();
    const ck::profiler::Playground playground;
    for (const ck::profiler::Caller& caller : ck::profiler::library_callers(playground)) {
        caller.prepare(ck::profiler::kUsualSize)(nullptr);
        HIP_CHECK_ERROR(hipDeviceSynchronize());
        report_step();
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "ckFirstRuns: " << error.what() << '\n';
    return 1;
}
