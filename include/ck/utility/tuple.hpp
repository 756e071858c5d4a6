#pragma once

#include "ck/utility/number.hpp"
#include "ck/utility/sequence.hpp"
#include "ck/utility/type.hpp"

namespace ck {

/// A tuple for host and device code. Mostly a list of types: `Tuple<>` means "no Ds".
template <class... Ts>
struct Tuple {
    __host__ __device__ static constexpr index_t Size() { return 0; }
};

template <class First, class... Rest>
struct Tuple<First, Rest...> {
    constexpr Tuple() = default;
    __host__ __device__ constexpr Tuple(const First& first, const Rest&... rest)
        : first_(first), rest_{rest...} {}

    __host__ __device__ static constexpr index_t Size() { return 1 + sizeof...(Rest); }

    template <index_t I>
    __host__ __device__ constexpr auto& At(Number<I> /*index*/) {
        return element<I>(*this);
    }
    template <index_t I>
    __host__ __device__ constexpr const auto& At(Number<I> /*index*/) const {
        return element<I>(*this);
    }
    template <index_t I>
    __host__ __device__ constexpr auto& operator[](Number<I> index) {
        return At(index);
    }
    template <index_t I>
    __host__ __device__ constexpr const auto& operator[](Number<I> index) const {
        return At(index);
    }

  private:
    template <index_t I, class Self>
    __host__ __device__ static constexpr auto& element(Self& self) {
        static_assert(I >= 0 && I < Size(), "the index is outside the tuple");
        if constexpr (I == 0) {
            return self.first_;
        } else {
            return self.rest_.At(Number<I - 1>{});
        }
    }

    First first_{};
    Tuple<Rest...> rest_{};
};

template <index_t I, class T>
using tuple_element_t = remove_cvref_t<decltype(std::declval<T&>().At(Number<I>{}))>;

template <class... Ts>
__host__ __device__ constexpr Tuple<Ts...> make_tuple(const Ts&... values) {
    return {values...};
}

}  // namespace ck
