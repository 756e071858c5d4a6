// From global to shared memory. Where TMA cannot be used, a line is copied as the aligned vectors
// that hold it, so it keeps its place in the first of them.
#pragma once

#include "hopper/streaming/post.cuh"

namespace ck::hopper::streaming {

CK_DEVICE const std::byte* vector_of(const std::byte* address) {
    return reinterpret_cast<const std::byte*>(reinterpret_cast<std::uintptr_t>(address) &
                                              ~std::uintptr_t{kVectorBytes - 1});
}

/// One thread's part of the copies of a strip: the same vector of every so-manyth line.
class Copier {
  public:
    Copier() = default;

    CK_DEVICE Copier(const Factor& factor, const Strip& strip, int step_k, int offset, int thread) {
        int line = thread;
        const int column = factor.line_vectors.take_digit(line) * kVectorBytes;
        const int lines = is_along_k(factor.reading) ? strip.rows : step_k;
        const auto source =
            bit_cast<uint2>(add_product(strip.origin, factor.line_bytes, line) + column);
        source_ = bit_cast<const std::byte*>(uint2{held(source.x), held(source.y)});
        place_ = held(offset + line * factor.pitch + column);
        lines_left_ = held(line < factor.lines_at_once && strip.rows > 0 ? lines - line : 0);
        bytes_left_ =
            held((is_along_k(factor.reading) ? 0 : strip.rows * factor.element_bytes) - column);
    }

    /// Starts to copy the step from `k` on. Whatever lies beyond K becomes zero.
    template <bool kThroughL1>
    CK_DEVICE void start(const Params& params, const Factor& factor, SharedAddress stage,
                         int k) const {
        if (k >= factor.inside_first && k < factor.inside_end) {
            return for_each_line(factor, stage, k,
                                 [](int, const std::byte* from, SharedAddress to) {
                                     start_vector_copy<kThroughL1>(to, vector_of(from));
                                 });
        }
        const bool is_along = is_along_k(factor.reading);
        const int depth = min(params.k - k, params.step_k);
        const int missing_lines = is_along ? 0 : params.step_k - depth;
        const int bytes_left = bytes_left_ + (is_along ? depth * factor.element_bytes : 0);
        const auto bytes_of = [&](int lines_left, const std::byte* from) CK_INLINE_LAMBDA {
            const int wanted = lines_left > missing_lines ? bytes_left + place_in_vector(from) : 0;
            return max(0, min(wanted, kVectorBytes));
        };
        const auto overhangs = [&](const std::byte* vector, int bytes) CK_INLINE_LAMBDA {
            return bytes > 0 && (vector < factor.data || vector + kVectorBytes > factor.end);
        };
        bool leaves_some = false;
        for_each_line(factor, stage, k, [&](int left, const std::byte* from, SharedAddress to) {
            const int bytes = bytes_of(left, from);
            const bool leaves = overhangs(vector_of(from), bytes);
            leaves_some |= leaves;
            if (!leaves) start_vector_copy<kThroughL1>(to, vector_of(from), bytes);
        });
        if (!leaves_some) return;
        for_each_line<1>(factor, stage, k, [&](int left, const std::byte* from, SharedAddress to) {
            const int bytes = bytes_of(left, from);
            if (overhangs(vector_of(from), bytes)) copy_singly(factor, vector_of(from), to, bytes);
        });
    }

  private:
    /// `visit` is told how many lines the step has from its own on.
    template <int kAtOnce = 4, class Visit>
    CK_DEVICE void for_each_line(const Factor& factor, SharedAddress stage, int k,
                                 Visit visit) const {
        const std::byte* from = add_product(source_, factor.k_bytes, k);
        SharedAddress to = stage + place_;
        const int skip = factor.lines_at_once;
        CK_NO_UNROLL
        for (int left = lines_left_; left > 0; left -= kAtOnce * skip) {
            CK_UNROLL
            for (int i = 0; i < kAtOnce; ++i) {
                if (i == 0 || left > i * skip) visit(left - i * skip, from, to);
                from = add_product(from, factor.line_bytes, skip);
                to += skip * factor.pitch;
            }
        }
    }

    /// For a vector that starts before the tensor, or ends after it.
    static CK_DEVICE void copy_singly(const Factor& factor, const std::byte* vector,
                                      SharedAddress to, int bytes) {
        const int first = vector < factor.data ? place_in_vector(factor.data) : 0;
        std::uint32_t words[4]{};
        CK_UNROLL
        for (int i = 0; i < kVectorBytes; ++i) {
            const std::uint32_t byte =
                i >= first && i < bytes ? static_cast<std::uint32_t>(vector[i]) : 0;
            words[i / 4] |= byte << i % 4 * 8;
        }
        shared_at<uint4>(to) = {words[0], words[1], words[2], words[3]};
        __threadfence_block();  // The stage's barrier waits only for asynchronous copies.
    }

    const std::byte* source_;
    int place_;
    int lines_left_;
    int bytes_left_;  ///< In its line, but for those along K.
};

/// A warp that loads a warpgroup's panels of the wide factor, and its share of the thin one's.
class Producer {
  public:
    CK_DEVICE Producer(const Params& params, const Place& place, const Post& post)
        : params_(params), place_(place), post_(post) {
        if (!is_box(params.wide.reading)) {
            wide_ = {params.wide, Strip(params.wide, place.batch, post.wide_row(place)),
                     params.step_k, post.wide_offset(params), lane_index()};
        }
        if (!is_box(params.thin.reading)) {
            thin_ = {params.thin, Strip(params.thin, place.batch, place.thin_row), params.step_k,
                     params.thin.offset, post.member * 32 + lane_index()};
        }
    }

    CK_DEVICE void run() const {
        prefetch();
        wait_for_previous_kernel();
        Cursor cursor(params_, post_);
        CK_NO_UNROLL
        for (int k = post_.first_k; k < params_.k; k += params_.round_k, cursor.advance()) {
            cursor.wait_until_empty();
            load_wide(cursor, k);
            load_thin(cursor, k);
            __syncwarp();
            arrive_after_copies(cursor.full());
        }
    }

  private:
    CK_DEVICE Box box_of(const Factor& factor, int row, int k) const {
        const bool is_along = is_along_k(factor.reading);
        return {is_along ? k : row, is_along ? row : k,
                static_cast<int>(place_.batch.inner) & factor.batch_masks[0],
                static_cast<int>(place_.batch.outer) & factor.batch_masks[1]};
    }

    CK_DEVICE bool has_wide_rows() const { return post_.wide_row(place_) < params_.wide.rows; }

    /// Keeps memory busy while the previous kernel ends. The other readings lost by it.
    CK_DEVICE void prefetch() const {
        constexpr int kSteps = 2;
        if (params_.wide.reading != Reading::BoxAlong || !has_wide_rows() || !elect_one()) return;
        const int end = min(params_.k, kSteps * params_.round_k);
        CK_NO_UNROLL
        for (int k = post_.first_k; k < end; k += params_.round_k) {
            tma_prefetch(params_.wide_map, box_of(params_.wide, post_.wide_row(place_), k));
        }
    }

    CK_DEVICE void load_wide(const Cursor& cursor, int k) const {
        const Factor& wide = params_.wide;
        if (!is_box(wide.reading)) return wide_.start<false>(params_, wide, cursor.stage(), k);
        if (!has_wide_rows() || !elect_one()) return;
        expect_bytes(cursor.full(), wide.box_bytes);
        tma_load({cursor.stage() + post_.wide_offset(params_), cursor.full(), 0}, params_.wide_map,
                 box_of(wide, post_.wide_row(place_), k));
    }

    CK_DEVICE void load_thin(const Cursor& cursor, int k) const {
        const Factor& thin = params_.thin;
        // Short lines share vectors, for which all blocks would otherwise queue at L2.
        if (!is_box(thin.reading)) return thin_.start<true>(params_, thin, cursor.stage(), k);
        if (post_.member > 0 || !elect_one()) return;
        Destination to{cursor.stage() + thin.offset, cursor.full(), 0};
        CK_NO_UNROLL
        for (const int end = min(k + params_.step_k, params_.k); k < end; k += kStepElements) {
            expect_bytes(cursor.full(), thin.box_bytes);
            tma_load(to, params_.thin_map, box_of(thin, place_.thin_row, k));
            to = to.after(thin.panel_rows * kStepBytes);
        }
    }

    const Params& params_;
    const Place& place_;
    Post post_;
    Copier wide_{};
    Copier thin_{};
};

}  // namespace ck::hopper::streaming
