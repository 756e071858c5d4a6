#include "hopper/tensor_map.hpp"

#include <cudaTypedefs.h>

#include "core/arithmetic.hpp"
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
    return view.rows == 1 ? round_up(view.columns * view.element_bytes(), kTmaAlignment)
                          : view.matrix.row_stride * view.element_bytes();
}

}  // namespace

bool tma_can_address(const View& view) {
    constexpr long_index_t kStrideLimit = long_index_t{1} << 40;
    const int bytes = view.element_bytes();
    const long_index_t pitch = pitch_bytes(view);
    const auto [outer, inner] = view.matrix.batch_stride;
    const long_index_t strides = pitch | outer * bytes | inner * bytes;
    return view.has_contiguous_rows() && is_aligned(view.matrix.data, kTmaAlignment) &&
           strides % kTmaAlignment == 0 && strides < kStrideLimit && pitch >= view.columns * bytes;
}

CUtensorMap make_tensor_map(const View& view, int box_rows, int box_columns) {
    static const auto encode = find_encoder();
    const int bytes = view.element_bytes();
    const auto unsign = [](long_index_t value) { return static_cast<cuuint64_t>(value); };
    const cuuint64_t size[] = {unsign(view.columns), unsign(view.rows), unsign(view.batch.inner),
                               unsign(view.batch.outer)};
    const cuuint64_t strides[] = {unsign(pitch_bytes(view)),
                                  unsign(view.matrix.batch_stride.inner * bytes),
                                  unsign(view.matrix.batch_stride.outer * bytes)};
    const cuuint32_t box[] = {static_cast<cuuint32_t>(box_columns),
                              static_cast<cuuint32_t>(box_rows), 1, 1};
    const cuuint32_t steps[] = {1, 1, 1, 1};

    CUtensorMap map;
    const auto try_to_encode = [&] {
        return encode(
            &map, bytes == 1 ? CU_TENSOR_MAP_DATA_TYPE_UINT8 : CU_TENSOR_MAP_DATA_TYPE_UINT16, 4,
            const_cast<void*>(view.matrix.data), size, strides, box, steps,
            CU_TENSOR_MAP_INTERLEAVE_NONE,
            box_columns * bytes == 128 ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_64B,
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
