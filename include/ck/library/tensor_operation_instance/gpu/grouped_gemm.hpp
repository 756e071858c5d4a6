// The factories for DeviceGroupedGemm and DeviceGroupedGemmSplitK, which list the same instances.
#pragma once

#include "ck/library/tensor_operation_instance/gemm_adapter.hpp"
#include "ck/tensor_operation/gpu/device/device_grouped_gemm_splitk.hpp"

namespace ck::tensor_operation::device::instance {

template <class ALayout, class BLayout, class DsLayout, class ELayout, class AData, class BData,
          class DsData, class EData, class AOp, class BOp, class CDEOp>
struct DeviceGroupedGemmAdapter final
    : GemmAdapter<DeviceGroupedGemmSplitK<ALayout, BLayout, DsLayout, ELayout, AData, BData, DsData,
                                          EData, AOp, BOp, CDEOp>,
                  ALayout, BLayout, DsLayout, ELayout, AData, BData, DsData, EData, AOp, BOp, CDEOp,
                  core::GroupedMatmul> {
    using DeviceGroupedGemmAdapter::GemmAdapter::GemmAdapter;

    static constexpr std::size_t kDs = DsData::Size();
    using Ds = std::array<const void*, kDs>;

    std::unique_ptr<BaseArgument> MakeArgumentPointer(std::vector<const void*>& as,
                                                      std::vector<const void*>& bs,
                                                      std::vector<Ds>& dss, std::vector<void*>& es,
                                                      std::vector<GemmDesc>& descs, AOp /*a_op*/,
                                                      BOp /*b_op*/, CDEOp cde_op) override {
        const std::size_t count = descs.size();
        core::GroupedMatmul problem;
        std::string& fault = problem.fault;
        expect_count(fault, "pointers to A", as, "the number of groups", count);
        expect_count(fault, "pointers to B", bs, "the number of groups", count);
        expect_count(fault, "pointers to E", es, "the number of groups", count);
        if (kDs != 0) expect_count(fault, "lists of Ds", dss, "the number of groups", count);

        problem.groups.reserve(count);
        for (std::size_t group = 0; group < count && fault.empty(); ++group) {
            const GemmDesc& desc = descs[group];
            std::array<index_t, kDs> stride_ds{};
            const std::size_t given = std::min(desc.stride_Ds_.size(), stride_ds.size());
            for (std::size_t d = 0; d < given; ++d) stride_ds[d] = desc.stride_Ds_[d];
            if (given != kDs && desc.M_ != 0) {
                expect_equal(fault, "the number of D strides in group " + std::to_string(group),
                             given, "the number of Ds", kDs);
            }
            problem.groups.push_back(
                this->matmul_for(as[group], bs[group], kDs != 0 ? dss[group] : Ds{}, es[group],
                                 desc.M_, desc.N_, desc.K_, desc.stride_A_, desc.stride_B_,
                                 stride_ds, desc.stride_C_, epilogue_of(cde_op)));
        }
        return this->argument_for(std::move(problem));
    }

    void SetKBatchSize(BaseArgument* argument, index_t k_parts) const override {
        using Grouped = ProblemArgument<core::GroupedMatmul>;
        auto* grouped = dynamic_cast<Grouped*>(argument);
        if (grouped == nullptr) throw std::runtime_error(Grouped::kForeign);
        for (core::Matmul& group : grouped->problem.groups) group.k_parts = k_parts;
    }
};

template <class... Parameters>
struct DeviceOperationInstanceFactory<DeviceGroupedGemm<Parameters...>>
    : AdapterFactory<DeviceGroupedGemmAdapter<Parameters...>, core::grouped_instances,
                     DeviceGroupedGemm<Parameters...>> {};

template <class... Parameters>
struct DeviceOperationInstanceFactory<DeviceGroupedGemmSplitK<Parameters...>>
    : AdapterFactory<DeviceGroupedGemmAdapter<Parameters...>, core::grouped_instances> {};

}  // namespace ck::tensor_operation::device::instance
