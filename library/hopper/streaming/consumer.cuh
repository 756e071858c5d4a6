// A warpgroup multiplies its team's stages.
#pragma once

#include "hopper/streaming/reader.cuh"

namespace ck::hopper::streaming {

template <core::ElementType kType, int kThin>
class Consumer {
  public:
    CK_DEVICE Consumer(const Params& params, const Place& place, const Post& post, int warp,
                       float (&sums)[kThin / 2])
        : params_(params),
          post_(post),
          warp_(warp),
          thin_rows_(uniform(min(kThin, params.thin.rows - place.thin_row))),
          sums_(sums) {
        const Factor& wide = params.wide;
        wide_ = is_box(wide.reading)
                    ? Reader(wide.reading, 16 * warp)
                    : Reader(wide, Strip(wide, place.batch, post.wide_row(place)), 16 * warp);
        if (!is_box(params.thin.reading)) {
            thin_ = Reader(params.thin, Strip(params.thin, place.batch, place.thin_row), 0);
        }
    }

    CK_DEVICE void multiply() {
        CK_UNROLL
        for (float& sum : sums_) sum = 0;
        Cursor cursor(params_, post_);
        const int wide_offset = uniform(post_.wide_offset(params_));
        CK_NO_UNROLL
        for (int left = params_.k - post_.first_k; left > 0; left -= params_.round_k) {
            const int depth = min(left, params_.step_k);
            SharedAddress boxes = cursor.stage() + params_.thin.offset;
            cursor.wait_until_full();
            if (!is_box(params_.thin.reading)) boxes = swizzled(boxes, depth);
            multiply_any({cursor.stage() + wide_offset, boxes, depth});
            cursor.empty().arrive();  // Every lane has read the stage itself.
            cursor.advance();
        }
    }

  private:
    /// Of the thin factor, swizzled and `kStepElements` deep.
    static constexpr int kBoxBytes = kThin * kStepBytes;

    struct Step {
        SharedAddress wide;
        SharedAddress thin;
        int depth;
    };

    CK_DEVICE void multiply_any(const Step& step) {
        using enum core::ElementType;
        using enum Reading;
#define CK_FORM(type, reading) \
    case form_of(type, reading): return multiply_as<type, reading>(step)
#define CK_COPIED_FORMS(type)     \
    CK_FORM(type, PairsAlong);    \
    CK_FORM(type, ElementsAlong); \
    CK_FORM(type, ElementsAcross)
        switch (params_.wide_form) {
            CK_COPIED_FORMS(kType);
            CK_COPIED_FORMS(I8);
            CK_FORM(I8, BoxAlong);
            CK_FORM(I8, BoxAcross);
            CK_COPIED_FORMS(F8Ocp);
            CK_FORM(F8Ocp, BoxAlong);
            CK_FORM(F8Ocp, BoxAcross);
            default: __builtin_unreachable();
        }
#undef CK_COPIED_FORMS
#undef CK_FORM
    }

    template <core::ElementType kStored, Reading kReading>
    CK_DEVICE void multiply_as(const Step& step) {
        if constexpr (kStored == kType || can_widen(kStored, kType)) {
            const bool has_second_box = kStored != kType && step.depth > kStepElements;
            // Only beside few sums is there room for the fragments of both.
            if (kThin == 16 && has_second_box) {
                start_box<kStored, kReading>(step, 0);
                start_box<kStored, kReading>(step, 1);
                return await_sums();
            }
            CK_NO_UNROLL
            for (int box = 0; box <= int{has_second_box}; ++box) {
                start_box<kStored, kReading>(step, box);
                await_sums();
            }
        }
    }

    /// The other warpgroups fill the gap.
    CK_DEVICE void await_sums() {
        wgmma_wait<0>();
        pin_sums(sums_);
    }

    template <core::ElementType kStored, Reading kReading>
    CK_DEVICE void start_box(const Step& step, int box) {
        constexpr int kPitch = wide_pitch(kReading, kStored == kType ? kElementBytes : 1);
        Fragment fragments[kWgmmasInStep];
        wide_.read<kType, kStored, kReading>(step.wide, kPitch, box * kStepElements, fragments);
        const SharedOperand<true, kStepElements> thin(step.thin + box * kBoxBytes);
        wgmma_begin();
        CK_UNROLL
        for (int slice = 0; slice < kWgmmasInStep; ++slice) {
            wgmma_from_registers<kType>(sums_, fragments[slice], thin.slice(slice));
        }
        wgmma_commit();
    }

    /// Rearranges the thin factor's lines as TMA would have left them, and returns where.
    CK_DEVICE SharedAddress swizzled(SharedAddress lines, int depth) const {
        const SharedAddress boxes = post_.memory + params_.swizzled_offset;
        const int threads = params_.team_warpgroups.value() * 128;
        named_barrier_sync(1 + post_.team, threads);  // No wgmma still reads the last boxes.
        if (is_along_k(params_.thin.reading)) {
            swizzle<Reading::ElementsAlong>(lines, boxes, depth);
        } else {
            swizzle<Reading::ElementsAcross>(lines, boxes, depth);
        }
        publish_to_wgmma();
        named_barrier_sync(1 + post_.team, threads);
        return boxes;
    }

    /// Each warp of a warpgroup takes one slice of a box, and the warpgroups share out the rows.
    template <Reading kReading>
    CK_DEVICE void swizzle(SharedAddress lines, SharedAddress boxes, int depth) const {
        const int pitch = params_.thin.pitch;
        const int row_bytes = is_along_k(kReading) ? pitch : kElementBytes;
        CK_NO_UNROLL
        for (int k = 0; k < depth; k += kStepElements, boxes += kBoxBytes) {
            CK_NO_UNROLL
            for (int row = 16 * post_.member; row < thin_rows_;
                 row += 16 * params_.team_warpgroups.value()) {
                Fragment fragment[1];
                thin_.read<kType, kType, kReading>(lines + row * row_bytes, pitch, k + 16 * warp_,
                                                   fragment);
                store_matrices(boxes + row * kStepBytes + place_in_box_, fragment[0]);
            }
        }
    }

    const Params& params_;
    Post post_;
    int warp_;  ///< In the warpgroup.
    int thin_rows_;
    float (&sums_)[kThin / 2];
    std::uint32_t place_in_box_ =
        held(lane_index() % 16 * kStepBytes +
             ((2 * warp_ + lane_index() / 16) ^ lane_index() % 8) * kVectorBytes);
    Reader wide_;
    Reader thin_{};
};

}  // namespace ck::hopper::streaming
