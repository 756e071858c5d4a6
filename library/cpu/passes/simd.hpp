// Lines of any type but f64, to and from f32. Included once for each instruction set.
#include "core/with_type.hpp"
#include "cpu/passes/line.hpp"
#include "cpu/simd/vector.hpp"

HWY_BEFORE_NAMESPACE();
namespace ck::cpu::HWY_NAMESPACE {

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

inline void read_line(const InputLine& line, float* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        convert_line(reinterpret_cast<const T*>(line.data), line.stride, values, 1, count);
    });
}

inline void write_line(const OutputLine& line, const float* values, int count) {
    core::with_type(line.type, [&]<class T>(std::type_identity<T>) {
        convert_line(values, 1, reinterpret_cast<T*>(line.data), line.stride, count);
    });
}

inline LineRoutines line_routines() { return {.read = read_line, .write = write_line}; }

}  // namespace ck::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
