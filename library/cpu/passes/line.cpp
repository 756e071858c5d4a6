// Highway compiles this file once for each instruction set.
#include "cpu/passes/line.hpp"

#include "ck/utility/type_convert.hpp"
#include "core/with_type.hpp"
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

}  // namespace ck::cpu
#endif
