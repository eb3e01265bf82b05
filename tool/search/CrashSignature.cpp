// Reads LLVM's error messages and its stack dumps, symbolized or not.

#include "tool/search/CrashSignature.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace mirfix {
namespace {

constexpr size_t FramesToCompare = 3;

std::string maskNumbers(StringRef Line) {
  std::string Masked;
  while (!Line.empty()) {
    if (!isDigit(Line.front())) {
      Masked += Line.front();
      Line = Line.drop_front();
      continue;
    }
    Masked += 'N';
    Line = Line.consume_front("0x") ? Line.drop_while(isHexDigit)
                                    : Line.drop_while(isDigit);
  }
  return Masked;
}

std::optional<std::string> firstLineWith(ArrayRef<StringRef> Lines,
                                         ArrayRef<StringRef> Markers) {
  for (StringRef Line : Lines)
    if (any_of(Markers, [&](StringRef Word) { return Line.contains(Word); }))
      return maskNumbers(Line.trim());
  return std::nullopt;
}

/// llvm_unreachable prints its message on the line before its location.
std::optional<std::string> unreachableMessage(ArrayRef<StringRef> Lines) {
  for (auto [Before, Line] : zip(Lines, drop_begin(Lines)))
    if (Line.starts_with("UNREACHABLE executed"))
      return maskNumbers((Before.trim() + ": " + Line.trim()).str());
  return std::nullopt;
}

std::optional<std::string> errorLine(ArrayRef<StringRef> Lines) {
  if (auto Line = firstLineWith(Lines, {"*** Bad machine code", "Assertion `",
                                        "Assertion '", "Assertion failed",
                                        "LLVM ERROR:", "fatal error:"}))
    return Line;
  if (auto Line = unreachableMessage(Lines))
    return Line;
  return firstLineWith(Lines, {"error:", "UNREACHABLE executed"});
}

/// The innermost pass, without the name of the function that it ran on.
StringRef runningPass(ArrayRef<StringRef> Lines) {
  for (StringRef Line : reverse(Lines))
    if (size_t At = Line.find("Running pass "); At != StringRef::npos)
      return Line.substr(At).split(" on ").first.trim();
  return {};
}

/// A frame's function, or where it has no name, its offset. The loader moves a
/// library by whole pages, so an address keeps its last three digits.
std::optional<StringRef> frameName(StringRef Line) {
  // "#4 0x7f12ab llvm::f(int) (libLLVM.so+0x12ab)" when symbolized, and
  // "4 libLLVM.so 0x7f12ab llvm::f(int) + 57" when not.
  static const Regex Frame("^ *(#[0-9]+|[0-9]+ +[^ ]+) +(0x[0-9a-f]+) *(.*)$");
  SmallVector<StringRef, 4> Parts;
  if (!Frame.match(Line, &Parts))
    return std::nullopt;
  StringRef Name = Parts[3].split('(').first.split(" + ").first.trim();
  if (Parts[3].starts_with("(anonymous"))
    Name = Parts[3].split("::").second.split('(').first;
  return Name.empty() ? Parts[2].take_back(3) : Name.split(" /").first;
}

/// The signal handler's frames come first, and end with the C library's.
SmallVector<StringRef> topFrames(ArrayRef<StringRef> Lines) {
  SmallVector<StringRef> Frames;
  bool PastHandler = false;
  for (StringRef Line : Lines) {
    std::optional<StringRef> Name = frameName(Line);
    if (!Name || Line.contains("__libc_start"))
      continue;
    if (!Line.contains("libc.so") && !Line.contains("__restore_rt"))
      Frames.push_back(*Name);
    else if (!std::exchange(PastHandler, true))
      Frames.clear();
  }
  Frames.truncate(std::min(Frames.size(), FramesToCompare));
  return Frames;
}

} // namespace

std::string crashSignature(const ExitStatus &End, StringRef Output) {
  if (End.How == ExitStatus::TimedOut)
    return End.describe();
  SmallVector<StringRef, 0> Lines;
  Output.split(Lines, '\n');
  if (std::optional<std::string> Line = errorLine(Lines))
    return *Line;

  std::string Signature = End.describe();
  if (StringRef Pass = runningPass(Lines); !Pass.empty())
    Signature += ", " + Pass.str();
  if (SmallVector<StringRef> Frames = topFrames(Lines); !Frames.empty())
    Signature += ", at " + join(Frames, " < ");
  return Signature;
}

} // namespace mirfix
