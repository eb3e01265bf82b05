// Turns a task's result into bytes and back, for the trip out of a worker.
// Numbers, enums, strings, vectors, pairs and optionals work as they are. A
// struct lists its members: `auto fields() { return std::tie(A, B); }`.

#ifndef MIRFIX_TOOL_SUPPORT_WIRE_H
#define MIRFIX_TOOL_SUPPORT_WIRE_H

#include "tool/support/Diagnostic.h"
#include "tool/support/TextEdit.h"

#include <cstring>
#include <optional>
#include <tuple>
#include <variant>

namespace mirfix {
namespace wire {

/// Visits every number and string in a value. Channel is Writer or Reader.
template <typename Channel, typename T> void transfer(Channel &C, T &Value) {
  static_assert(!std::is_pointer_v<T>, "it may point into the worker's memory");
  if constexpr (std::is_trivially_copyable_v<T>) {
    C.bytes(&Value, sizeof(T));
  } else if constexpr (requires { Value.fields(); }) {
    std::apply([&](auto &...Field) { (transfer(C, Field), ...); },
               Value.fields());
  } else if constexpr (requires { Value.second; }) {
    transfer(C, Value.first);
    transfer(C, Value.second);
  } else if constexpr (requires { Value.has_value(); }) {
    if (C.count(Value.has_value()))
      transfer(C, Value ? *Value : Value.emplace());
  } else {
    Value.resize(C.count(Value.size()));
    if constexpr (std::is_same_v<T, std::string>)
      C.bytes(Value.data(), Value.size());
    else
      for (auto &Element : Value)
        transfer(C, Element);
  }
}

struct Writer {
  void bytes(const void *Data, size_t Size) {
    Bytes.append(static_cast<const char *>(Data), Size);
  }
  size_t count(size_t Count) {
    bytes(&Count, sizeof(Count));
    return Count;
  }

  std::string Bytes;
};

/// Never reads past the end, whatever a damaged worker has sent.
struct Reader {
  void bytes(void *Data, size_t Size) {
    RanOut |= Size > Bytes.size();
    if (RanOut)
      return;
    std::memcpy(Data, Bytes.data(), Size);
    Bytes = Bytes.drop_front(Size);
  }
  size_t count(size_t Count) {
    bytes(&Count, sizeof(Count));
    // Each element takes at least a byte.
    RanOut |= Count > Bytes.size();
    return RanOut ? 0 : Count;
  }

  StringRef Bytes;
  bool RanOut = false;
};

template <typename T> struct Unwrapped {
  using Type = T;
};
template <typename T> struct Unwrapped<Expected<T>> {
  using Type = T;
};
template <> struct Unwrapped<void> {
  using Type = std::monostate;
};
template <> struct Unwrapped<Error> : Unwrapped<void> {};

/// T, for a function that returns T or Expected<T>. It is an empty type for one
/// that returns Error or nothing.
template <typename Function, typename... Arguments>
using ResultOf = Unwrapped<std::invoke_result_t<Function, Arguments...>>::Type;

/// Calls the function, and gives its value or its error as bytes.
template <typename Function, typename... Arguments>
std::string pack(Function &Work, Arguments &...Given) {
  using T = ResultOf<Function &, Arguments &...>;
  Expected<T> Result = [&]() -> Expected<T> {
    using Returned = decltype(Work(Given...));
    if constexpr (std::is_void_v<Returned>) {
      Work(Given...);
      return T();
    } else if constexpr (std::is_same_v<Returned, Error>) {
      if (Error E = Work(Given...))
        return E;
      return T();
    } else {
      return Work(Given...);
    }
  }();
  std::optional<Diagnostic> Failure;
  if (!Result)
    Failure = toDiagnostic(Result.takeError());
  Writer Out;
  transfer(Out, Failure);
  if (!Failure)
    transfer(Out, *Result);
  return std::move(Out.Bytes);
}

template <typename T> Expected<T> unpack(StringRef Bytes) {
  Reader In{Bytes};
  std::optional<Diagnostic> Failure;
  T Value{};
  transfer(In, Failure);
  if (!Failure)
    transfer(In, Value);
  if (In.RanOut || !In.Bytes.empty())
    return createStringError("a worker sent a damaged result");
  if (Failure)
    return toError(std::move(*Failure));
  return Value;
}

} // namespace wire

} // namespace mirfix

#endif
