#include "hopper/tensor_map.hpp"

#include <cudaTypedefs.h>

#include "core/arithmetic.hpp"
#include "hopper/tile.hpp"
#include "runtime/cuda/error.hpp"
#include "runtime/text.hpp"

namespace ck::hopper {

namespace {

constexpr int kTmaAlignment = 16;

/// Through the runtime, so that the library loads on a machine with no driver.
auto find_encoder() {
    void* function = nullptr;
    runtime::check_cuda(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000,
                                                         cudaEnableDefault, nullptr),
                        "finding cuTensorMapEncodeTiled");
    return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(function);
}

long_index_t pitch_bytes(const View& view) {
    return view.rows == 1 ? round_up(view.columns * kElementBytes, kTmaAlignment)
                          : view.matrix.row_stride * kElementBytes;
}

}  // namespace

bool tma_can_address(const View& view) {
    return view.has_contiguous_rows() && is_aligned(view.matrix.data, kTmaAlignment) &&
           pitch_bytes(view) % kTmaAlignment == 0 &&
           pitch_bytes(view) >= view.columns * kElementBytes;
}

CUtensorMap make_tensor_map(const View& view, int box_rows, int box_row_bytes) {
    static const auto encode = find_encoder();
    const cuuint64_t size[] = {static_cast<cuuint64_t>(view.columns),
                               static_cast<cuuint64_t>(view.rows)};
    const auto pitch = static_cast<cuuint64_t>(pitch_bytes(view));
    const cuuint32_t box[] = {static_cast<cuuint32_t>(box_row_bytes / kElementBytes),
                              static_cast<cuuint32_t>(box_rows)};
    const cuuint32_t steps[] = {1, 1};

    CUtensorMap map;
    const auto try_to_encode = [&] {
        return encode(&map, CU_TENSOR_MAP_DATA_TYPE_UINT16, 2, const_cast<void*>(view.matrix.data),
                      size, &pitch, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                      box_row_bytes == 128 ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_64B,
                      CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    };
    CUresult result = try_to_encode();
    if (result == CUDA_ERROR_INVALID_CONTEXT) {  // This is the thread's first use of its device.
        int device = 0;
        HIP_CHECK_ERROR(hipGetDevice(&device));
        HIP_CHECK_ERROR(hipSetDevice(device));
        result = try_to_encode();
    }
    if (result != CUDA_SUCCESS) {
        throw std::runtime_error(concat("cuTensorMapEncodeTiled failed with error ", result));
    }
    return map;
}

}  // namespace ck::hopper
