#include "gemm/fixture.hpp"

#include "gemm/random_problems.hpp"

namespace ck::test {

template class InstanceTest<TypedTest, Family, Problem, Trial, Arguments>;

Families TypedTest::families(Kind kind) {
    Families found = families_of(type(), kind);
    std::erase_if(found, [&](const Family* family) { return !is_built(*family); });
    return found;
}

const Family& TypedTest::splitting() {
    const Families found = families_of(type(), Kind::Split);
    return !found.empty() && found[0]->has_usual_types() ? *found[0] : plain();
}

Families TypedTest::four_layouts(const std::string& functor, const std::string& rest) {
    Families found;
    for (const char* layouts : {" RR", " RC", " CR", " CC"}) {
        found.push_back(&named(std::string(functor).append(layouts).append(rest)));
    }
    return found;
}

Families one_of_each_op() {
    Families found;
    for (const char* name :
         {"AddAddFastGelu RC,RR>R", "PassThrough Batched RC>R", "AddAddFastGelu Grouped CR,RR>R",
          "PassThrough EPermute RC>S", "PassThrough CPermute RC>S", "Add BiasPermute RC,S>S",
          "AddAdd Means RC,BR>R", "AddReluAdd Layernorm RC,RR>R", "PassThrough Complex RC>R",
          "Bilinear Contraction SS,S>S", "Add BatchedContraction SS,S>S"}) {
        found.push_back(&family_named(f16(), name));
    }
    return found;
}

std::vector<Problem> GemmTest::problems_in_place(Data data) {
    constexpr index_t kWide = kOnEmulator ? 24 : 264;
    constexpr index_t kDeep = kOnEmulator ? 264 : 4104;
    std::vector<Problem> problems{{.m = kWide, .n = kWide, .k = 72},
                                  {.m = 8, .n = 40, .k = kDeep},
                                  {.m = kWide + 1, .n = 43, .k = kWide + 3}};
    for (Problem& problem : problems) {
        problem.ds = {kBroadcast, kInPlace};
        problem.data = data;
    }
    return problems;
}

void GemmTest::expect_right_periodic(const Family& family, Problem problem) {
    problem.periodic = true;
    for (Problem& group : problem.groups) group.periodic = true;
    expect_right(family, problem);
}

void GemmTest::expect_right_at_random(const Families& families, int count, index_t largest) {
    if (families.empty()) return;
    for_random_cases(count, [&](Dice& dice, bool is_small) {
        const Family& family = *dice.one_of(families);
        RandomProblems random(dice, is_small ? std::min(largest, 72) : largest);
        expect_right_then_spoil(family, random.problem(family), dice);
    });
}

void GemmTest::expect_all_have_accepted(const Family& family) {
    if (const NumberType& factor = number_type(family.a.type);
        kOnEmulator && factor.bytes == 1 && !factor.is_integer()) {
        GTEST_SKIP() << "only some of the emulated chips multiply 8-bit floats";
    }
    InstanceTest::expect_all_have_accepted(family);
}

}  // namespace ck::test
