// A signature, which clients write as template arguments, as a run-time value.
#pragma once

#include "support/any_functor.hpp"
#include "support/instance.hpp"
#include "support/number_type.hpp"

namespace ck::test {

/// A signature with its functor's parameters, and so one factory's list.
template <class Signature, class Arguments>
struct FamilyOf : Signature {
    using List = std::vector<Instance> (*)();
    using Bind = std::unique_ptr<BaseArgument> (*)(BaseOperator&, const Arguments&, const Functor&);

    FamilyOf(const Signature& signature, const Functor& epilogue, List list, Bind bind)
        : Signature(signature),
          functor(&epilogue),
          instances(list),
          name(signature.name_with(epilogue)),
          bind_(bind) {}

    std::unique_ptr<BaseArgument> make_argument(const Instance& instance,
                                                const Arguments& arguments) const {
        return bind_(*instance.op, arguments, *functor);
    }

    const Functor* functor;
    List instances;
    std::string name;

  private:
    Bind bind_;
};

}  // namespace ck::test
