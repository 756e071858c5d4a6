// A strided tensor in host memory.
#pragma once

#include <iostream>  // CK clients use it without including it.

#include "ck/library/utility/algorithm.hpp"
#include "ck/library/utility/host_tensor_descriptor.hpp"
#include "ck/library/utility/numeric.hpp"
#include "ck/library/utility/parallel_tensor_functor.hpp"

namespace ck {

/// Starts as all zeros. As a range it is `mData`: memory order, padding included.
template <class T>
struct Tensor {
    using Descriptor = HostTensorDescriptor;
    using Data = std::vector<T>;

    Tensor(Descriptor descriptor)
        : mDesc(std::move(descriptor)), mData(mDesc.GetElementSpaceSize()) {}
    Tensor(utils::Extents lengths) : Tensor(Descriptor(std::move(lengths))) {}
    template <class Integer, utils::IfInteger<Integer> = true>
    Tensor(std::initializer_list<Integer> lengths) : Tensor(Descriptor(lengths)) {}
    Tensor(utils::Extents lengths, utils::Extents strides)
        : Tensor(Descriptor(std::move(lengths), std::move(strides))) {}
    template <class U>
    explicit Tensor(const Tensor<U>& other) : Tensor(other.template CopyAsType<T>()) {}

    const std::vector<std::size_t>& GetLengths() const { return mDesc.GetLengths(); }
    const std::vector<std::size_t>& GetStrides() const { return mDesc.GetStrides(); }
    std::size_t GetNumOfDimension() const { return mDesc.GetNumOfDimension(); }
    std::size_t GetElementSize() const { return mDesc.GetElementSize(); }
    std::size_t GetElementSpaceSize() const { return mDesc.GetElementSpaceSize(); }
    std::size_t GetElementSpaceSizeInBytes() const { return sizeof(T) * GetElementSpaceSize(); }

    template <class... Indices>
    std::size_t GetOffsetFromMultiIndex(const Indices&... indices) const {
        return mDesc.GetOffsetFromMultiIndex(indices...);
    }

    template <class... Indices>
    T& operator()(const Indices&... indices) {
        return mData[GetOffsetFromMultiIndex(indices...)];
    }
    template <class... Indices>
    const T& operator()(const Indices&... indices) const {
        return mData[GetOffsetFromMultiIndex(indices...)];
    }
    T& operator()(const std::vector<std::size_t>& index) {
        return mData[GetOffsetFromMultiIndex(index)];
    }
    const T& operator()(const std::vector<std::size_t>& index) const {
        return mData[GetOffsetFromMultiIndex(index)];
    }

    auto begin() { return mData.begin(); }
    auto begin() const { return mData.begin(); }
    auto end() { return mData.end(); }
    auto end() const { return mData.end(); }
    T* data() { return mData.data(); }
    const T* data() const { return mData.data(); }
    std::size_t size() const { return mData.size(); }

    void SetZero() { ranges::fill(mData, T{}); }

    /// The same lengths and strides, with each value through `type_convert`.
    template <class U>
    Tensor<U> CopyAsType() const {
        Tensor<U> copy(mDesc);
        ranges::transform(mData, copy.begin(), [](T value) { return type_convert<U>(value); });
        return copy;
    }

    /// Calls `function(*this, index)` for every index, in row-major order.
    template <class Function>
    void ForEach(Function&& function) {
        for_each(*this, function);
    }
    template <class Function>
    void ForEach(Function&& function) const {
        for_each(*this, function);
    }

    /// Sets element (i...) to `generator(i...)`.
    template <class Generator>
    void GenerateTensorValue(Generator generator, std::size_t threads = 1) {
        // Indices that share an element must not write it at the same time.
        if (GetElementSize() > size()) threads = 1;
        utils::for_each_index(GetLengths(), threads, [&](const std::vector<std::size_t>& index) {
            (*this)(index) = generate(generator, index);
        });
    }

    Descriptor mDesc;
    Data mData;

  private:
    static constexpr std::size_t kMaxGeneratedRank = 12;

    template <class Self, class Function>
    static void for_each(Self& self, Function& function) {
        // By value: the client's function may take a reference that is not const.
        utils::for_each_index(self.GetLengths(), 1,
                              // NOLINTNEXTLINE(performance-unnecessary-value-param)
                              [&](std::vector<std::size_t> index) { function(self, index); });
    }

    template <class Generator, std::size_t... kAxes>
    static constexpr bool takes(std::index_sequence<kAxes...> /*axes*/) {
        return std::is_invocable_v<Generator&, decltype(kAxes)...>;
    }

    /// The rank is known only at run time, so each one that the generator takes is compiled.
    template <class Generator, std::size_t kRank = 1>
    static T generate(Generator& generator, const std::vector<std::size_t>& index) {
        if constexpr (kRank > kMaxGeneratedRank) {
            throw std::runtime_error("cannot call the generator with " +
                                     std::to_string(index.size()) + " indices");
        } else {
            constexpr std::make_index_sequence<kRank> kAxes;
            if constexpr (takes<Generator>(kAxes)) {
                if (index.size() == kRank) {
                    return type_convert<T>(utils::call_with_index(generator, index, kAxes));
                }
            }
            return generate<Generator, kRank + 1>(generator, index);
        }
    }
};

}  // namespace ck

// NOLINTNEXTLINE(misc-unused-using-decls): older clients omit `ck::`.
using ck::Tensor;
