#include "passes/isa/SemanticsTable.h"

#include "passes/isa/SmallFloats.h"

#include "llvm/ADT/StringSwitch.h"

#include <algorithm>
#include <string_view>

namespace mirfix {
namespace {

using enum Operation;
using enum ValueType;
using enum SemanticsRow::Trait;
using Fn = FloatFunction;

/// Stands for the type that ends the opcode's name.
constexpr auto T = ValueType(0xffff);

struct Entry {
  /// Separated by spaces.
  std::string_view Stems;
  Operation Op;
  ValueType Result;
  std::array<ValueType, 3> Sources;
  uint32_t Traits = 0;
  uint8_t Parameter = 0;
};

/// Lets a row combine traits and quirks, which are two enumerations.
constexpr uint32_t operator|(SemanticsRow::Trait A, Quirk B) {
  return uint32_t(A) | uint32_t(B);
}

constexpr uint32_t Transcendental = Approximate | AlwaysFlushes;
constexpr auto Down = uint8_t(Rounding::Down), Up = uint8_t(Rounding::Up),
               TowardZero = uint8_t(Rounding::TowardZero),
               Nearest = uint8_t(Rounding::Nearest);

// clang-format off
constexpr Entry Entries[] = {
#include "passes/isa/IntegerOpcodes.def"
#include "passes/isa/FloatOpcodes.def"
};
// clang-format on

template <typename Visitor> constexpr void forEachStem(Visitor Visit) {
  for (const Entry &E : Entries)
    for (size_t Begin = 0, End = 0; End < E.Stems.size(); Begin = ++End) {
      while (End < E.Stems.size() && E.Stems[End] != ' ')
        ++End;
      Visit(E.Stems.substr(Begin, End - Begin), E);
    }
}

constexpr uint32_t hashOfStem(std::string_view Stem) {
  uint32_t Hash = 0;
  for (char C : Stem)
    Hash = Hash * 131 + C;
  return Hash;
}

/// An open-addressed hash table that the compiler fills, so that a small run
/// pays nothing for the size of the list.
struct IndexSlot {
  std::string_view Stem;
  const Entry *Row = nullptr;
};
constexpr size_t IndexSize = 1021;
constexpr auto Index = [] {
  std::array<IndexSlot, IndexSize> Slots;
  forEachStem([&](std::string_view Stem, const Entry &E) {
    size_t At = hashOfStem(Stem) % IndexSize;
    while (Slots[At].Row)
      At = (At + 1) % IndexSize;
    Slots[At] = {Stem, &E};
  });
  return Slots;
}();

ValueType typeNamed(StringRef Name) {
  return StringSwitch<ValueType>(Name)
      .Cases({"U16", "B16"}, U16)
      .Cases({"U32", "B32"}, U32)
      .Cases({"U64", "B64"}, U64)
      .Case("U24", U24)
      .Case("U8", U8)
      .Case("I16", I16)
      .Case("I24", I24)
      .Case("I32", I32)
      .Case("I64", I64)
      .Case("F16", F16)
      .Case("F32", F32)
      .Case("F64", F64)
      .Default(None);
}

std::optional<uint8_t> relationsNamed(StringRef Name) {
  // Each name's position is its set of relations.
  constexpr StringLiteral Names[] = {"F",   "LT",  "EQ",  "LE",  "GT",  "LG",
                                     "GE",  "O",   "U",   "NGE", "NLG", "NGT",
                                     "NLE", "NEQ", "NLT", "TRU"};
  if (Name == "NE")
    return Less | Greater;
  if (Name == "T")
    return Less | Equal | Greater;
  const auto *Found = std::find(std::begin(Names), std::end(Names), Name);
  if (Found == std::end(Names))
    return std::nullopt;
  return Found - Names;
}

/// The hundreds of compares are all named FAMILY_CONDITION_TYPE.
std::optional<SemanticsRow> compareRow(StringRef Stem) {
  uint32_t Traits = 0;
  // The signalling compares of gfx6 and gfx7 differ only in their exceptions.
  if (Stem.consume_front("V_CMPX_") || Stem.consume_front("V_CMPSX_"))
    Traits = WritesExec | NoFold;
  else if (Stem.consume_front("S_CMPK_"))
    Traits = ShortImmediate;
  else if (!Stem.consume_front("V_CMP_") && !Stem.consume_front("V_CMPS_") &&
           !Stem.consume_front("S_CMP_"))
    return std::nullopt;

  auto [Condition, TypeName] = Stem.split('_');
  ValueType Type = typeNamed(TypeName);
  if (Type == None)
    return std::nullopt;
  if (Condition == "CLASS")
    return SemanticsRow{Class, None, {Type, U16}, Traits};
  std::optional<uint8_t> Relations = relationsNamed(Condition);
  if (!Relations)
    return std::nullopt;
  // llc never selects these.
  if (Condition == "F" || Condition == "T" ||
      (Traits == ShortImmediate && (Condition == "GE" || Condition == "LE")))
    Traits |= NoFold;
  return SemanticsRow{Compare, None, {Type, Type}, Traits, *Relations};
}

} // namespace

std::optional<SemanticsRow> findSemanticsRow(StringRef Stem) {
  for (size_t At = hashOfStem(Stem) % IndexSize; Index[At].Row;
       At = (At + 1) % IndexSize) {
    if (Index[At].Stem != std::string_view(Stem))
      continue;
    const Entry &E = *Index[At].Row;
    SemanticsRow Row{E.Op, E.Result, E.Sources, E.Traits, E.Parameter};
    ValueType Last = typeNamed(Stem.rsplit('_').second);
    std::ranges::replace(Row.Sources, T, Last);
    if (Row.Result == T)
      Row.Result = Last;
    return Row;
  }
  return compareRow(Stem);
}

} // namespace mirfix
