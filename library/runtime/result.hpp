#pragma once

#include <string>
#include <utility>
#include <variant>

namespace ck {

/// Why something cannot be done, in words that a client can act on.
struct Refusal {
    std::string reason;
};

/// A value, or the reason why there is none.
template <class T>
class [[nodiscard]] Result {
  public:
    Result(const T& value) : state_(value) {}
    Result(T&& value) : state_(std::move(value)) {}
    Result(Refusal refusal) : state_(std::move(refusal)) {}

    explicit operator bool() const { return std::holds_alternative<T>(state_); }
    const T& operator*() const& { return std::get<T>(state_); }
    T&& operator*() && { return std::get<T>(std::move(state_)); }
    const T* operator->() const { return &**this; }
    const Refusal& refusal() const { return std::get<Refusal>(state_); }

  private:
    std::variant<T, Refusal> state_;
};

}  // namespace ck
