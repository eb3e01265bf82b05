// Translates the IR section, and the IR constants in a body.

#include "tool/mir/Translation.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringSwitch.h"

namespace mirfix {

static const fltSemantics *formatNamed(StringRef Type) {
  return StringSwitch<const fltSemantics *>(Type)
      .Case("half", &APFloat::IEEEhalf())
      .Case("bfloat", &APFloat::BFloat())
      .Case("float", &APFloat::IEEEsingle())
      .Case("double", &APFloat::IEEEdouble())
      .Default(nullptr);
}

static bool isInLiteral(char C) {
  return isAlnum(C) || C == '.' || C == '+' || C == '-';
}

/// The value of a literal that our parser would refuse, if this is one.
static std::optional<APFloat> newStyleValue(StringRef Literal,
                                            const fltSemantics &Format) {
  APInt Bits;
  if (Literal.consume_front("f0x"))
    return Literal.getAsInteger(16, Bits)
               ? std::nullopt
               : std::optional(APFloat(
                     Format, Bits.zextOrTrunc(APFloat::getSizeInBits(Format))));
  StringRef Unsigned = Literal.ltrim("+-");
  if (Unsigned == "qnan")
    return APFloat::getQNaN(Format, Literal.starts_with("-"));
  bool IsDecimal =
      !Unsigned.empty() && isDigit(Unsigned.front()) && Unsigned.contains('.');
  bool IsSpecial = Unsigned.size() < Literal.size() &&
                   (Unsigned == "inf" || Unsigned.starts_with("nan(") ||
                    Unsigned.starts_with("snan("));
  if (!IsDecimal && !IsSpecial)
    return std::nullopt;
  APFloat Value(Format);
  std::optional<APFloat::opStatus> Status =
      expectedToOptional(Value.convertFromString(Literal.ltrim('+'),
                                                 APFloat::rmNearestTiesToEven));
  bool IsRounded = Status != APFloat::opOK && &Format != &APFloat::IEEEdouble();
  return Status && (IsSpecial || IsRounded) ? std::optional(Value)
                                            : std::nullopt;
}

static std::string oldStyleLiteral(const APFloat &Value) {
  const fltSemantics &Format = Value.getSemantics();
  uint64_t Bits = Value.bitcastToAPInt().getZExtValue();
  if (APFloat::getSizeInBits(Format) == 16)
    return (&Format == &APFloat::BFloat() ? "0xR" : "0xH") +
           utohexstr(Bits, false, 4);
  // A float is written as the double of the same value. Converting a signalling
  // NaN would make it quiet.
  if (&Format == &APFloat::IEEEsingle())
    Bits = Value.isNaN()
               ? (Bits >> 31) << 63 | 0x7FFULL << 52 | (Bits & 0x7FFFFF) << 29
               : bit_cast<uint64_t>(Value.convertToDouble());
  return "0x" + utohexstr(Bits, false, 16);
}

/// A literal has the last floating-point type that its line has named.
void Translator::translateFloats(StringRef Line) {
  const fltSemantics *Format = nullptr;
  for (StringRef Token; !(Token = takeToken(Line)).empty();) {
    if (const fltSemantics *Named = formatNamed(Token))
      Format = Named;
    if (!Format || !isInLiteral(Token.front()))
      continue;
    StringRef Literal =
        leading<isInLiteral>(between(Token.begin(), Line.end()));
    if (Literal.size() < Token.size())
      continue;
    Line = between(Literal.end(), Line.end());
    if (Literal.ends_with("nan") && Line.starts_with("("))
      Literal = between(Literal.begin(), Line.begin() + Line.find(')') + 1);
    if (std::optional<APFloat> Value = newStyleValue(Literal, *Format))
      apply(rulesFor(VersionRule::FloatLiteral).front(), Literal,
            oldStyleLiteral(*Value));
  }
}

static bool isFastMathFlag(StringRef Word) {
  return is_contained(
      {"fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"},
      Word);
}

void Translator::translateIR(StringRef Lines) {
  for (const VersionRule &Row : rulesFor(VersionRule::GpuName)) {
    std::string Attribute = ("\"target-cpu\"=\"" + Row.Theirs + "\"").str();
    for (size_t At = 0; Version.overlaps(Row.Versions) &&
                        (At = Lines.find(Attribute, At)) != StringRef::npos;
         At += Attribute.size())
      apply(Row,
            Lines.substr(At, Attribute.size() - 1).take_back(Row.Theirs.size()),
            Row.Ours.str());
  }
  if (!Version.overlaps({LinkedVersion + 1, VersionRange::Future}))
    return;
  while (!Lines.empty()) {
    StringRef Line = takeLine(Lines), Rest = Line;
    translateFloats(Line);
    StringRef First = takeToken(Rest);
    // A group may not be empty, so an attribute that means nothing stays in it.
    if (First == "attributes" || First == "define" || First == "declare") {
      for (StringRef Word : splitWords(Rest))
        if (const VersionRule *Row =
                findRule(VersionRule::Attribute, leading<isWordChar>(Word)))
          apply(*Row, Word, First == "attributes" ? "\"translated\"" : "");
    } else if (takeToken(Rest) == "=") {
      if (const VersionRule *Row =
              findRule(VersionRule::FastMathFlags, takeToken(Rest)))
        for (StringRef Word;
             isFastMathFlag(Word = takeToken(Rest)) || Word == "nneg";)
          if (Word != "nneg")
            apply(*Row, Word, "");
    }
  }
}

} // namespace mirfix
