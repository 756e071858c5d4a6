// The factories for DeviceContractionMultipleD and DeviceBatchedContractionMultipleD, with any
// ranks and any functor that is made of steps. CK has a header for each epilogue; those forward to
// this one.
#pragma once

#include "ck/library/tensor_operation_instance/adapter.hpp"
#include "ck/library/tensor_operation_instance/matmul_parameters.hpp"
#include "ck/tensor_operation/gpu/device/device_batched_contraction_multiple_d.hpp"
#include "ck/tensor_operation/gpu/device/device_contraction_multiple_d.hpp"

namespace ck::tensor_operation::device::instance {

/// Gathers a contraction's modes from the lengths and strides of its tensors, one after another.
class ModeGatherer {
  public:
    using Role = core::Mode::Role;

    ModeGatherer(core::Contraction& problem, index_t g, index_t m, index_t n, index_t k)
        : problem_(&problem) {
        for (const auto& [role, count] :
             {std::pair{Role::Batch, g}, {Role::M, m}, {Role::N, n}, {Role::K, k}}) {
            problem.modes.insert(problem.modes.end(), count, {role, 0, 0, 0, {}, 0});
        }
        sources_.resize(problem.modes.size());
    }

    /// Adds a tensor that has every mode but the `absent` ones. `stride_in(mode)` is its stride
    /// there.
    template <class StrideIn>
    void add(const std::string& name, Role absent, const std::vector<index_t>& lengths,
             const std::vector<index_t>& strides, StrideIn stride_in) {
        std::vector<core::Mode>& modes = problem_->modes;
        std::string& fault = problem_->fault;
        long_index_t rank = 0;
        for (const core::Mode& mode : modes) rank += mode.role != absent ? 1 : 0;
        expect_count(fault, "lengths of " + name, lengths, "its rank", rank);
        expect_count(fault, "strides of " + name, strides, "its rank", rank);

        for (std::size_t index = 0, axis = 0; index < modes.size() && fault.empty(); ++index) {
            core::Mode& mode = modes[index];
            if (mode.role == absent) continue;
            const std::string source = "length " + std::to_string(axis) + " of " + name;
            if (sources_[index].empty()) {
                sources_[index] = source;
                mode.length = lengths[axis];
            }
            expect_equal(fault, source, lengths[axis], sources_[index], mode.length);
            stride_in(mode) = strides[axis++];
        }
    }

  private:
    core::Contraction* problem_;
    /// For each mode, which entry of which tensor gave its length.
    std::vector<std::string> sources_;
};

template <class DeviceOp, index_t kG, index_t kM, index_t kN, index_t kK, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp, class ComputeData = void>
struct ContractionAdapter final
    : Adapter<DeviceOp, core::Contraction>,
      MatmulParameters<AData, BData, DsData, EData, AOp, BOp, CDEOp, ComputeData> {
    using Adapter<DeviceOp, core::Contraction>::Adapter;
    using Sizes = std::vector<index_t>;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(
        const void* a, const void* b, std::array<const void*, DsData::Size()> ds, void* e,
        const Sizes& a_lengths, const Sizes& a_strides, const Sizes& b_lengths,
        const Sizes& b_strides, const std::array<Sizes, DsData::Size()>& ds_lengths,
        const std::array<Sizes, DsData::Size()>& ds_strides, const Sizes& e_lengths,
        const Sizes& e_strides, AOp /*a_op*/, BOp /*b_op*/, CDEOp cde_op) override {
        using core::Mode;
        core::Contraction problem{this->kTypes, {}, a, b, {}, e, epilogue_of(cde_op)};
        ModeGatherer modes(problem, kG, kM, kN, kK);
        modes.add("A", Mode::Role::N, a_lengths, a_strides,
                  [](Mode& mode) -> auto& { return mode.a; });
        modes.add("B", Mode::Role::M, b_lengths, b_strides,
                  [](Mode& mode) -> auto& { return mode.b; });
        modes.add("E", Mode::Role::K, e_lengths, e_strides,
                  [](Mode& mode) -> auto& { return mode.e; });
        for (index_t d = 0; d < DsData::Size(); ++d) {
            problem.ds[d] = ds[d];
            modes.add("D" + std::to_string(d), Mode::Role::K, ds_lengths[d], ds_strides[d],
                      [d](Mode& mode) -> auto& { return mode.ds[d]; });
        }
        return this->argument_for(std::move(problem));
    }
};

template <index_t kM, index_t kN, index_t kK, class AData, class BData, class DsData, class EData,
          class AOp, class BOp, class CDEOp, class ComputeData>
struct DeviceOperationInstanceFactory<DeviceContractionMultipleD<
    kM, kN, kK, AData, BData, DsData, EData, AOp, BOp, CDEOp, ComputeData>>
    : AdapterFactory<
          ContractionAdapter<DeviceContractionMultipleD<kM, kN, kK, AData, BData, DsData, EData,
                                                        AOp, BOp, CDEOp, ComputeData>,
                             0, kM, kN, kK, AData, BData, DsData, EData, AOp, BOp, CDEOp,
                             UnlessDefault<ComputeData, AData>>,
          core::contraction_instances> {};

template <index_t kG, index_t kM, index_t kN, index_t kK, class AData, class BData, class DsData,
          class EData, class AOp, class BOp, class CDEOp>
struct DeviceOperationInstanceFactory<
    DeviceBatchedContractionMultipleD<kG, kM, kN, kK, AData, BData, DsData, EData, AOp, BOp, CDEOp>>
    : AdapterFactory<
          ContractionAdapter<DeviceBatchedContractionMultipleD<kG, kM, kN, kK, AData, BData, DsData,
                                                               EData, AOp, BOp, CDEOp>,
                             kG, kM, kN, kK, AData, BData, DsData, EData, AOp, BOp, CDEOp>,
          core::contraction_instances> {};

}  // namespace ck::tensor_operation::device::instance
