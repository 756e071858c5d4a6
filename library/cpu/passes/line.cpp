// Highway compiles this file once for each instruction set.
#include "cpu/passes/line.hpp"

#include "ck/utility/type_convert.hpp"
#include "core/with_type.hpp"
#include "cpu/cache.hpp"
#include "cpu/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/passes/line.cpp"
#include <hwy/foreach_target.h>

#include "cpu/vector_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {
namespace {

/// Between f32 and any type but f64.
template <class From, class To>
HWY_NOINLINE void convert_line(const From* from, long_index_t from_stride, To* to,
                               long_index_t to_stride, int count) {
    if constexpr (!is_same_v<From, double> && !is_same_v<To, double>) {
        // A plain copy waits on memory, and on Zen 5 is slower in this loop.
        const int whole = !is_same_v<From, To> && from_stride == 1 && to_stride == 1
                              ? count - count % kLanes<float>
                              : 0;
        CK_KEEP_LOOP
        for (int i = 0; i < whole; i += kLanes<float>) store(load(from + i), to + i);
        CK_KEEP_LOOP
        for (int i = whole; i < count; i += kLanes<float>) {
            store(load(from + i * from_stride, from_stride, count - i), to + i * to_stride,
                  to_stride, count - i);
        }
    }
}

void read_line(const InputLine& line, float* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        convert_line(reinterpret_cast<const T*>(line.data), line.stride, values, 1, count);
    });
}

void write_line(const OutputLine& line, const float* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        convert_line(values, 1, reinterpret_cast<T*>(line.data), line.stride, count);
    });
}

/// One element in each lane. `T` only gives the size.
template <class T>
void pack_rows_of(const InputLine& first_row, int width, int height, std::byte* packed) {
    using Sum = std::conditional_t<sizeof(T) == sizeof(double), double, float>;
    constexpr int kSide = kLanes<Sum>;
    for (int column = 0; column < width; column += kSide) {
        for (int row = 0; row < height; row += kSide) {
            const T* from = reinterpret_cast<const T*>(first_row.data) + row;
            T* to = reinterpret_cast<T*>(packed) + column;
            Vector<Sum> square[kSide];
            CK_UNROLL_FULLY
            for (int i = 0; i < kSide; ++i) {
                const T* line = from + std::min(column + i, width - 1) * first_row.stride;
                // So many streams are too many for the processor's own prefetcher.
                prefetch(line + kSide * first_row.stride, 1);
                const Codes<T> codes = load_codes(line, 1, height - row);
                if constexpr (sizeof(T) == sizeof(Sum)) {
                    square[i] = hn::BitCast(Tag<Sum>(), codes);
                } else {
                    square[i] = hn::BitCast(Tag<Sum>(), hn::PromoteTo(Tag<std::int32_t>(), codes));
                }
            }
            transpose<Sum>(square);
            for (int i = 0; i < std::min(kSide, height - row); ++i) {
                Codes<T> codes;
                if constexpr (sizeof(T) == sizeof(Sum)) {
                    codes = hn::BitCast(CodeTag<T>(), square[i]);
                } else {
                    codes = hn::DemoteTo(CodeTag<T>(), hn::BitCast(Tag<std::int32_t>(), square[i]));
                }
                store_codes(codes, to + long_index_t{row + i} * width, 1, width - column);
            }
        }
    }
}

void pack_any_rows(const InputLine& first_row, int width, int height, std::byte* packed) {
    switch (core::facts_of(first_row.type).bytes) {
        case 1: return pack_rows_of<f8_t>(first_row, width, height, packed);
        case 2: return pack_rows_of<half_t>(first_row, width, height, packed);
        case 4: return pack_rows_of<float>(first_row, width, height, packed);
        default: return pack_rows_of<double>(first_row, width, height, packed);
    }
}

}  // namespace
}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ck::cpu {
namespace {

template <class Real>
void read_each(const InputLine& line, Real* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        const auto* elements = reinterpret_cast<const T*>(line.data);
        for (int i = 0; i < count; ++i) values[i] = round_to<Real>(elements[i * line.stride]);
    });
}

template <class Real>
void write_each(const OutputLine& line, const Real* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        auto* elements = reinterpret_cast<T*>(line.data);
        for (int i = 0; i < count; ++i) elements[i * line.stride] = round_to<T>(values[i]);
    });
}

}  // namespace

void read(const InputLine& line, double* values, int count) { read_each(line, values, count); }

void write(const OutputLine& line, const double* values, int count) {
    write_each(line, values, count);
}

void read(const InputLine& line, float* values, int count) {
    if (line.type == core::ElementType::F64) return read_each(line, values, count);
    static const auto in_vectors = CK_CHOSEN(read_line);
    in_vectors(line, values, count);
}

void write(const OutputLine& line, const float* values, int count) {
    if (line.type == core::ElementType::F64) return write_each(line, values, count);
    static const auto in_vectors = CK_CHOSEN(write_line);
    in_vectors(line, values, count);
}

void pack_rows(const InputLine& first_row, int width, int height, std::byte* packed) {
    static const auto in_vectors = CK_CHOSEN(pack_any_rows);
    in_vectors(first_row, width, height, packed);
}

}  // namespace ck::cpu
#endif
