// A fiber on Boost.Context that tells AddressSanitizer of each change of stack.
#pragma once

#include <sanitizer/common_interface_defs.h>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <functional>

// They are null unless the sanitizer's runtime is in the process.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

namespace ck::emulator {

/// Keeps its stack from one `start` to the next.
class Fiber {
  public:
    Fiber() = default;
    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;
    ~Fiber() { Allocator(kStackBytes).deallocate(stack_); }

    /// `body` begins at the next `resume`, and must have returned before the next `start`.
    void start(const std::function<void()>& body) {
        suspended_ = {std::allocator_arg, Lender{stack_}, [this, &body](Context&& caller) {
                          suspended_ = std::move(caller);
                          arrive(nullptr, &caller_stack_);
                          body();
                          depart(nullptr, caller_stack_);
                          return std::move(suspended_);
                      }};
    }

    /// Runs the fiber until it yields or ends.
    void resume() {
        void* frames = nullptr;
        depart(&frames, {static_cast<std::byte*>(stack_.sp) - stack_.size, stack_.size});
        suspended_ = std::move(suspended_).resume();
        Extent own_stack;
        arrive(frames, &own_stack);
    }

    /// Called on the fiber.
    void yield() {
        void* frames = nullptr;
        depart(&frames, caller_stack_);
        suspended_ = std::move(suspended_).resume();
        arrive(frames, &caller_stack_);
    }

  private:
    using Context = boost::context::fiber;
    using Allocator = boost::context::protected_fixedsize_stack;
    static constexpr std::size_t kStackBytes = std::size_t{128} << 10;

    struct Extent {
        const void* bottom = nullptr;
        std::size_t bytes = 0;
    };

    struct Lender {
        boost::context::stack_context stack;

        boost::context::stack_context allocate() const { return stack; }
        void deallocate(boost::context::stack_context& /*stack*/) const noexcept {}
    };

    static void depart(void** frames, Extent to) {
        if (&__sanitizer_start_switch_fiber == nullptr) return;
        __sanitizer_start_switch_fiber(frames, to.bottom, to.bytes);
    }

    static void arrive(void* frames, Extent* from) {
        if (&__sanitizer_finish_switch_fiber == nullptr) return;
        __sanitizer_finish_switch_fiber(frames, &from->bottom, &from->bytes);
    }

    boost::context::stack_context stack_ = Allocator(kStackBytes).allocate();
    Context suspended_;  ///< Whichever of the fiber and its caller is not running.
    Extent caller_stack_;
};

}  // namespace ck::emulator
