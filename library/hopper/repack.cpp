#include "hopper/repack.hpp"

#include "core/recipe/passes.hpp"

namespace ck::hopper {

void repack(std::span<View> views, std::byte* to, const core::Launch& launch) {
    std::vector<core::Copy> copies;
    for (View& view : views) {
        if (tma_can_address(view)) continue;
        const core::InputMatrix from = view.matrix;
        const long_index_t pitch = repacked_pitch(view);
        const long_index_t matrix = view.rows * pitch;
        const long_index_t matrices = matrix * view.batch.inner;
        copies.push_back({.from = from.data,
                          .to = to,
                          .from_type = view.type,
                          .to_type = view.type,
                          .has_padding = true,
                          .rank = 4,
                          .axes = {{view.batch.outer, from.batch_stride.outer, matrices},
                                   {view.batch.inner, from.batch_stride.inner, matrix},
                                   {view.rows, from.row_stride, pitch},
                                   {view.columns, from.column_stride, 1}}});
        view.matrix = {to, pitch, 1, {matrices, matrix}};
        to += static_cast<std::size_t>(repacked_bytes(view));
    }
    if (!copies.empty()) core::launch_copies(copies, launch);
}

}  // namespace ck::hopper
