#include "tool/commands/RunArguments.h"

#include "tool/support/Diagnostic.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <charconv>
#include <cmath>

namespace mirfix {
namespace {

using enum ValueType;

constexpr ValueType ElementTypes[] = {I8,  I16, I32, I64, U8, U16,
                                      U32, U64, F16, F32, F64};

const fltSemantics &formatOf(ValueType Type) {
  return Type == F16   ? APFloat::IEEEhalf()
         : Type == F32 ? APFloat::IEEEsingle()
                       : APFloat::IEEEdouble();
}

APFloat floatOf(uint64_t Bits, ValueType Type) {
  return {formatOf(Type), APInt(bitWidth(Type), Bits)};
}

/// An integer may be written as signed or as unsigned, whatever its type.
std::optional<uint64_t> parseValue(StringRef Text, ValueType Type) {
  if (isFloat(Type)) {
    APFloat Value(formatOf(Type));
    auto Status = expectedToOptional(
        Value.convertFromString(Text, APFloat::rmNearestTiesToEven));
    if (!Status || *Status & APFloat::opOverflow)
      return std::nullopt;
    return Value.bitcastToAPInt().getZExtValue();
  }
  bool IsNegative = Text.consume_front("-");
  uint64_t Size = 0;
  if (Text.getAsInteger(Text.consume_front_insensitive("0x") ? 16 : 10, Size) ||
      Size > (IsNegative ? signBit(Type) : bitMask(Type)))
    return std::nullopt;
  return (IsNegative ? -Size : Size) & bitMask(Type);
}

class ArgumentReader {
public:
  ArgumentReader(StringRef Text, ValueType Type, uint64_t Count)
      : Text(Text), Type(Type), Size(Count * bitWidth(Type) / 8) {}

  Error readList(StringRef List);
  Error readFile(StringRef Path);
  /// What was read, repeated to the full size.
  std::string take();

private:
  Error fail(const Twine &Cause) const {
    return usageError("--arg=" + Text + ": " + Cause);
  }
  Error append(uint64_t Bits);
  Error appendRange(uint64_t From, uint64_t To, bool IsSigned);

  const StringRef Text;
  const ValueType Type;
  const uint64_t Size;
  std::string Bytes;
};

Error ArgumentReader::append(uint64_t Bits) {
  if (Bytes.size() == Size)
    return fail("there is room for only " +
                counted(Size * 8 / bitWidth(Type), "value"));
  for (unsigned Shift = 0; Shift < bitWidth(Type); Shift += 8)
    Bytes += char(Bits >> Shift);
  return Error::success();
}

/// In steps of one, up or down, with both ends.
Error ArgumentReader::appendRange(uint64_t From, uint64_t To, bool IsSigned) {
  if (!isFloat(Type)) {
    uint64_t Bias = IsSigned ? signBit(Type) : 0;
    for (int Step = (From ^ Bias) < (To ^ Bias) ? 1 : -1; From != To;
         From = (From + Step) & bitMask(Type))
      if (Error E = append(From))
        return E;
    return append(To);
  }
  double First = floatOf(From, Type).convertToDouble(),
         Span = floatOf(To, Type).convertToDouble() - First;
  if (!std::isfinite(Span))
    return fail("the ends of a range must be finite");
  // The ends were rounded, so 0.1..3.1 may span a little less than 3.
  double Slack = std::min(0.25, std::ldexp(std::abs(First) + std::abs(Span),
                                           -int(fractionWidth(Type))));
  for (uint64_t Step = 0; Step <= std::abs(Span) + Slack; ++Step) {
    APFloat Value(Step ? First + std::copysign(Step, Span) : First);
    bool LosesInfo = false;
    Value.convert(formatOf(Type), APFloat::rmNearestTiesToEven, &LosesInfo);
    if (Error E = append(Value.bitcastToAPInt().getZExtValue()))
      return E;
  }
  return Error::success();
}

Error ArgumentReader::readList(StringRef List) {
  for (StringRef Item : split(List, ',')) {
    auto [First, Last] = Item.trim().split("..");
    bool IsRange = Item.contains("..");
    std::optional<uint64_t> From = parseValue(First, Type),
                            To = IsRange ? parseValue(Last, Type) : From;
    if (!From || !To)
      return fail("'" + (From ? Last : First) + "' is not a value of type " +
                  nameOfType(Type));
    if (Error E = IsRange ? appendRange(*From, *To, Item.contains('-'))
                          : append(*From))
      return E;
  }
  return Bytes.empty() ? fail("a value is missing") : Error::success();
}

Error ArgumentReader::readFile(StringRef Path) {
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  if (!File)
    return fail("cannot read it: " + toString(File.takeError()));
  // One byte more than fits shows that the file is too long.
  Bytes.resize(Size + 1);
  size_t Filled = 0, Read = 1;
  Error Failure = Error::success();
  while (!Failure && Read && Filled < Bytes.size()) {
    Failure =
        sys::fs::readNativeFile(
            *File,
            MutableArrayRef(Bytes.data(), Bytes.size()).drop_front(Filled))
            .moveInto(Read);
    Filled += Read;
  }
  if (std::error_code Code = sys::fs::closeFile(*File); Failure || Code)
    return fail("cannot read it: " +
                (Failure ? toString(std::move(Failure)) : Code.message()));
  Bytes.resize(Filled);
  if (Filled > Size)
    return fail("the file has more than the buffer's " + counted(Size, "byte"));
  if (!Filled || Filled % (bitWidth(Type) / 8))
    return fail("the file has " + counted(Filled, "byte") +
                ", which is not one or more whole elements");
  return Error::success();
}

std::string ArgumentReader::take() {
  Bytes.reserve(Size);
  while (Bytes.size() < Size)
    Bytes.append(Bytes, 0, Size - Bytes.size());
  return std::move(Bytes);
}

template <typename T> std::string shortestText(T Value) {
  char Text[32];
  bool IsModerate =
      Value == 0 || (std::abs(Value) >= 1e-5 && std::abs(Value) < 1e16);
  return {Text, std::to_chars(Text, std::end(Text), Value,
                              IsModerate ? std::chars_format::fixed
                                         : std::chars_format::scientific)
                    .ptr};
}

std::string formatFloat(uint64_t Bits, ValueType Type) {
  double Value = floatOf(Bits, Type).convertToDouble();
  if (std::isnan(Value))
    return "nan";
  // The library does not know halves. As for the others, an integer is in full.
  for (int Digits = 0; Type == F16 && Value != std::trunc(Value); ++Digits) {
    char Text[32];
    char *End = std::to_chars(Text, std::end(Text), Value,
                              std::chars_format::scientific, Digits)
                    .ptr;
    if (parseValue(StringRef(Text, End - Text), F16) == Bits) {
      std::from_chars(Text, End, Value);
      break;
    }
  }
  return Type == F32 ? shortestText(float(Value)) : shortestText(Value);
}

} // namespace

std::string nameOfType(ValueType Type) {
  return (isFloat(Type)    ? "f"
          : isSigned(Type) ? "i"
                           : "u") +
         utostr(bitWidth(Type));
}

Expected<Extent> parseExtent(StringRef Option, StringRef Text,
                             unsigned &Dimensions) {
  Extent Sizes = {1, 1, 1};
  SmallVector<StringRef, 3> Parts;
  Text.split(Parts, ',');
  for (auto [I, Part] : enumerate(Parts))
    if (I == Sizes.size() || Part.trim().getAsInteger(10, Sizes[I]) ||
        !Sizes[I])
      return usageError(Option +
                        ": expected one to three positive numbers, such as 64 "
                        "or 16,16, and found '" +
                        Text + "'");
  Dimensions = std::max<unsigned>(Dimensions, Parts.size());
  return Sizes;
}

Expected<KernelArgument> parseArgument(StringRef Text) {
  auto [Head, Values] = Text.split('=');
  auto [Name, Length] = Head.split('[');
  const ValueType *Type = find_if(ElementTypes, [Name = Name](ValueType T) {
    return nameOfType(T) == Name;
  });
  bool IsArray = Head.contains('[');
  uint64_t Count = 1;
  if (Type == std::end(ElementTypes) || !Text.contains('=') ||
      (IsArray &&
       (!Length.consume_back("]") || Length.getAsInteger(10, Count) || !Count)))
    return usageError(
        "--arg=" + Text +
        ": expected TYPE=VALUE or TYPE[N]=VALUES, where TYPE is i8 to i64, u8 "
        "to u64, f16, f32 or f64 and N is at least 1");
  if (Count > Region::MaxSize / (bitWidth(*Type) / 8))
    return usageError("--arg=" + Text + ": a buffer may have at most " +
                      Twine(Region::MaxSize >> 20) + " MiB");
  ArgumentReader Reader(Text, *Type, Count);
  if (Error E = IsArray && Values.consume_front("@") ? Reader.readFile(Values)
                                                     : Reader.readList(Values))
    return E;
  return KernelArgument{*Type, IsArray, Reader.take()};
}

std::string formatElement(PartlyKnown<uint64_t> Bits, ValueType Type) {
  if (!Bits.isKnown())
    return "?";
  if (isFloat(Type))
    return formatFloat(Bits.Value, Type);
  return isSigned(Type) ? itostr(SignExtend64(Bits.Value, bitWidth(Type)))
                        : utostr(Bits.Value);
}

} // namespace mirfix
