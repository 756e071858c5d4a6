// How the blocks that share some rows tell each other their moments. They are all resident, but not
// in one cluster: clusters of three or more leave a tenth of an H100 idle, and end at eight blocks.
//
// Each block posts letters in a mailbox of its own in the workspace, and the others poll it. A
// warp's letters go to two places in turn, since no block can be more than one tile ahead. The sign
// of a row's squares tells a letter from the one that had its place before.
//
// The workspace starts as junk. So a block first empties its mailbox, and then shows the launch's
// password until the others have seen it. A graph can then run the launch again.
#pragma once

#include "hopper/params.hpp"
#include "hopper/ptx.cuh"

namespace ck::hopper {

/// Of a lane's two rows.
struct Moments {
    float mean[2];
    float squares[2];  ///< The sum of the squared deviations from the mean.
};

/// Every member is called by a whole warp.
template <Tile tile>
class Mailboxes {
  public:
    /// Those of the blocks whose first tiles lie in row `team` of the tiles. `own` is among them.
    CK_DEVICE Mailboxes(const NormalizationParams& params, int team, int own)
        : params_(params), first_(team * params.abreast), own_(own) {}

    /// Returns when every mailbox is empty or holds real letters.
    CK_DEVICE void open() const {
        CK_UNROLL
        for (int word = 0; word < tile.letter_bytes() / 8; word += 32) {
            post_word(password_of(own_) + kLettersOffset + word + lane_index(), ~0ULL);
        }
        __syncwarp();
        if (lane_index() == 0) release_word(password_of(own_), params_.password);
        CK_NO_UNROLL
        for (int block = lane_index(); block < params_.abreast; block += 32) {
            while (acquire_word(password_of(block)) != params_.password) {
            }
        }
    }

    /// For when a letter has come from every block.
    CK_DEVICE void hide_password() const {
        if (lane_index() == 0) post_word(password_of(own_), 0);
    }

    /// `round` counts the warp's tiles.
    struct Place {
        int warp;
        int round;
        int slab;
    };

    CK_DEVICE void post(Place place, const Moments& moments) const {
        const int lane = fresh_lane_index();
        const bool is_lower = lane % 2 == 1;
        const float mean = is_lower ? moments.mean[1] : moments.mean[0];
        const float squares = is_lower ? moments.squares[1] : moments.squares[0];
        const std::uint32_t marked = (__float_as_uint(squares) & ~kMark) | mark_of(place);
        if (lane % 4 < 2) {
            post_word(letter(own_, place, lane) + lane % 2,
                      std::uint64_t{marked} << 32 | __float_as_uint(mean));
        }
    }

    /// The four lanes that share two rows each read the letters of every fourth block, some at
    /// once.
    static constexpr int kAtOnce = tile.sums_per_thread() > 128 ? 2 : 4;
    using Letters = uint4[kAtOnce];

    /// Starts to read them, from block `first` on. They may not have come yet.
    CK_DEVICE void look(Place place, Letters& letters, int first = 0) const {
        const int lane = fresh_lane_index();
        CK_UNROLL
        for (int i = 0; i < kAtOnce; ++i) {
            const int block = first + lane % 4 + 4 * i;
            letters[i] = {0, mark_of(place), 0, mark_of(place)};
            poll_words_if(block < params_.abreast && params_.abreast > 1,
                          letter(block, place, lane), letters[i]);
        }
    }

    /// Calls `visit(block, moments)` for each of this lane's blocks. `letters` are from a first
    /// look.
    template <class Visit>
    CK_DEVICE void collect(Place place, Letters& letters, Visit visit) const {
        CK_NO_UNROLL
        for (int first = 0;; look(place, letters, first)) {
            std::uint32_t stale = 0;
            CK_UNROLL
            for (const uint4& each : letters) {
                stale |= (each.y ^ mark_of(place)) | (each.w ^ mark_of(place));
            }
            if (__any_sync(~0U, stale & kMark)) continue;
            CK_UNROLL
            for (int i = 0; i < kAtOnce; ++i) {
                const auto rows = bit_cast<float4>(letters[i]);
                const int block = first + fresh_lane_index() % 4 + 4 * i;
                if (block >= params_.abreast) continue;
                visit(block, Moments{{rows.x, rows.z}, {fabsf(rows.y), fabsf(rows.w)}});
            }
            first += 4 * kAtOnce;
            if (first >= params_.abreast) return;
        }
    }

  private:
    static constexpr std::uint32_t kMark = 1U << 31;
    static constexpr int kWords = tile.mailbox_bytes() / 8;
    static constexpr int kLettersOffset = kWords - tile.letter_bytes() / 8;

    static CK_DEVICE std::uint32_t mark_of(Place place) { return place.round / 2 % 2 * kMark; }

    CK_DEVICE std::uint64_t* password_of(int block) const {
        return params_.mailboxes + (first_ + block) * kWords;
    }

    /// The lane's two rows of it.
    CK_DEVICE std::uint64_t* letter(int block, Place place, int lane) const {
        const int index = (place.warp * 2 + place.round % 2) * tile.slabs() + place.slab;
        return password_of(block) + kLettersOffset + index * kChunkRows + lane / 4 * 2;
    }

    const NormalizationParams& params_;
    int first_;
    int own_;
};

}  // namespace ck::hopper
