// Turns a task's result into bytes and back, for the trip out of a worker.
// Numbers, enums, strings and vectors work as they are. A struct lists its
// members: `auto fields() { return std::tie(A, B); }`.

#ifndef MIRFIX_TOOL_SUPPORT_WIRE_H
#define MIRFIX_TOOL_SUPPORT_WIRE_H

#include "tool/support/TextEdit.h"

#include <cstring>
#include <tuple>

namespace mirfix {
namespace wire {

/// Visits every number and string in a value. Channel is Writer or Reader.
template <typename Channel, typename T> void transfer(Channel &C, T &Value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    C.bytes(&Value, sizeof(T));
  } else if constexpr (std::is_same_v<T, TextEdit>) {
    transfer(C, Value.Offset);
    transfer(C, Value.Length);
    transfer(C, Value.Text);
  } else if constexpr (requires { Value.fields(); }) {
    std::apply([&](auto &...Field) { (transfer(C, Field), ...); },
               Value.fields());
  } else {
    size_t Size = Value.size();
    transfer(C, Size);
    Value.resize(Size);
    if constexpr (std::is_same_v<T, std::string>)
      C.bytes(Value.data(), Size);
    else
      for (auto &Element : Value)
        transfer(C, Element);
  }
}

struct Writer {
  std::string Bytes;
  void bytes(const void *Data, size_t Size) {
    Bytes.append(static_cast<const char *>(Data), Size);
  }
};

struct Reader {
  StringRef Bytes;
  void bytes(void *Data, size_t Size) {
    std::memcpy(Data, Bytes.data(), Size);
    Bytes = Bytes.drop_front(Size);
  }
};

} // namespace wire

template <typename T> std::string encode(T Value) {
  wire::Writer Out;

  wire::transfer(Out, Value);
  return std::move(Out.Bytes);
}

template <typename T> T decode(StringRef Bytes) {
  wire::Reader In{Bytes};
  T Value{};
  wire::transfer(In, Value);
  return Value;
}

} // namespace mirfix

#endif
