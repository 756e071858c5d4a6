// A run is a few evenly spaced elements of a tensor, packed into registers.
#pragma once

#include "gpu/access.hpp"
#include "gpu/platform.hpp"

namespace ck::gpu {

template <int kBytes>
using Unsigned =
    std::conditional_t<kBytes <= 2, std::conditional_t<kBytes == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<kBytes == 4, std::uint32_t, std::uint64_t>>;
template <class T>
using BitsOf = Unsigned<sizeof(T)>;

/// Moving a run needs only the size of its elements, so `Bits` is a `BitsOf`.
template <class Bits, int kLength = kRunLength>
struct Run {
    using Word = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;
    static constexpr int kInWord = sizeof(Bits) < 4 ? 4 / sizeof(Bits) : 1;
    static constexpr int kWords = ceil_div(kLength, kInWord);

    Word words[kWords];

    CK_DEVICE Bits operator[](int index) const {
        return static_cast<Bits>(words[index / kInWord] >> shift_of(index));
    }
    /// The element must have been zero.
    CK_DEVICE void set(int index, Word bits) { words[index / kInWord] |= bits << shift_of(index); }

    /// The elements from `count` on are not read, and are zero. The pins keep clang from
    /// hoisting a lane mask for each element out of a loop, which spills scalar registers.
    static CK_DEVICE Run load(const Bits* source, std::uint32_t stride, int count, Access access) {
        Run run{};
        if constexpr (kLength == 1) {
            if (count > 0) run.words[0] = load_global<Bits>(source);
        } else if (access == Access::Wide && count >= kLength) {
            run.template load_words<kWideWords>(source);
        } else if (kInWord > 1 && access == Access::Words && count >= kLength) {
            run.template load_words<1>(source);
        } else if constexpr (kInWord == 1) {
            pin(count);
            CK_UNROLL
            for (int i = 0; i < kLength; ++i) {
                if (i < count) run.words[i] = load_global<Bits>(source);
                source += stride;
            }
        } else if (count > 0) {
            pin(count);
            // Reading the last element again spares a branch, so all loads are in flight at once.
            Word elements[kLength];
            CK_UNROLL
            for (int i = 0; i < kLength; ++i) {
                const Word element = load_global<Bits>(source);
                elements[i] = i < count ? element : 0;
                source += i + 1 < count ? stride : 0;
            }
            CK_UNROLL
            for (int i = 0; i < kLength; ++i) run.set(i, elements[i]);
        }
        return run;
    }

    /// One element, repeated.
    static CK_DEVICE Run load_one(const Bits* source, int count) {
        constexpr Word kOnes = ~Word{0} / static_cast<Bits>(~Word{0});
        const Word element = count > 0 ? load_global<Bits>(source) : 0;
        Run run;
        CK_UNROLL
        for (Word& word : run.words) word = element * kOnes;
        return run;
    }

    /// Writes the elements before `count`.
    CK_DEVICE void store(Bits* destination, std::uint32_t stride, int count, Access access) const {
        if constexpr (kLength == 1) {
            if (count > 0) store_global(destination, (*this)[0]);
        } else if (access == Access::Wide && count >= kLength) {
            store_words<kWideWords>(destination);
        } else if (kInWord > 1 && access == Access::Words && count >= kLength) {
            store_words<1>(destination);
        } else if (count > 0) {
            pin(count);
            CK_UNROLL
            for (int i = 0; i < kLength; ++i) {
                if (i < count) store_global(destination, (*this)[i]);
                destination += stride;
            }
        }
    }

  private:
    static constexpr int kWideWords = std::min<int>(kWords, kChunkBytes / sizeof(Word));

    static CK_DEVICE int shift_of(int index) { return index % kInWord * 8 * int{sizeof(Bits)}; }

    template <int kAtOnce>
    CK_DEVICE void load_words(const Bits* source) {
        CK_UNROLL
        for (int first = 0; first < kWords; first += kAtOnce) {
            const auto loaded = load_global<Vector<Word, kAtOnce>>(source + first * kInWord);
            CK_UNROLL
            for (int i = 0; i < kAtOnce; ++i) words[first + i] = loaded[i];
        }
    }

    template <int kAtOnce>
    CK_DEVICE void store_words(Bits* destination) const {
        CK_UNROLL
        for (int first = 0; first < kWords; first += kAtOnce) {
            Vector<Word, kAtOnce> stored{};
            CK_UNROLL
            for (int i = 0; i < kAtOnce; ++i) stored[i] = words[first + i];
            store_global(destination + first * kInWord, stored);
        }
    }
};

}  // namespace ck::gpu
