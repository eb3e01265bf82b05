#include "tool/interpreter/Print.h"

#include "passes/isa/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {

std::string formatValue(ArrayRef<WordBits> Words) {
  std::string Text = "0x";
  for (WordBits Word : reverse(Words))
    for (int Shift = 28; Shift >= 0; Shift -= 4)
      Text += Word.Unknown >> Shift & 15
                  ? '?'
                  : hexdigit(Word.Value >> Shift & 15, /*LowerCase=*/true);
  return Text;
}

std::string formatMask(uint64_t Lanes, unsigned WaveSize) {
  return "0x" + utohexstr(Lanes, /*LowerCase=*/true, WaveSize / 4);
}

std::string
formatLanes(uint64_t Lanes,
            function_ref<SmallVector<WordBits, 4>(unsigned)> WordsIn) {
  struct Run {
    unsigned First, Last;
    std::string Value;
  };
  std::vector<Run> Runs;
  forEachLane(Lanes, [&](unsigned Lane) {
    std::string Value = formatValue(WordsIn(Lane));
    if (!Runs.empty() && Runs.back().Last + 1 == Lane &&
        Runs.back().Value == Value)
      Runs.back().Last = Lane;
    else
      Runs.push_back({Lane, Lane, std::move(Value)});
  });
  if (Runs.empty())
    return "(no lanes)";
  if (all_of(Runs, [&](const Run &R) { return R.Value == Runs[0].Value; }))
    return Runs[0].Value;

  std::string Text;
  raw_string_ostream OS(Text);
  ListSeparator Gap("  ");
  for (const Run &R : Runs) {
    OS << Gap << '[' << R.First;
    if (R.Last != R.First)
      OS << '-' << R.Last;
    OS << "] " << R.Value;
  }
  return Text;
}

std::string nameOfEvent(const Program &P, const Trace::Event &E) {
  const ListingEntry &Entry = P.Listing[E.Origin];
  return Entry.Is == ListingEntry::Label ? "the end of the function"
                                         : Entry.name().str();
}

std::string describeAddress(const Wave &Running, uint64_t Address) {
  uint32_t Part = Hi_32(Address), Offset = Lo_32(Address);
  std::string Low = formatValue(WordBits::exactly(Offset));
  if (Part == aperture::Local || Part == aperture::Private)
    return Low + (Part == aperture::Local ? " in LDS" : " in scratch");
  if (Part == stack_part::Incoming || Part == stack_part::Outgoing)
    return formatv("offset {0} of the {1} stack arguments", Offset,
                   Part == stack_part::Incoming ? "function's" : "callee's");
  for (auto [Index, Object] : enumerate(Running.frame().Objects))
    if (Object.Identity && Part == stack_part::Object + Object.Identity)
      return formatv("offset {0} of the stack object {1}", Offset,
                     Object.Name.empty() ? utostr(Index)
                                         : "'" + Object.Name + "'");
  return formatValue({WordBits::exactly(Offset), WordBits::exactly(Part)});
}

std::string describeHazard(const Program &P, const Hazard &Found) {
  auto NameOf = [&](unsigned Entry) -> std::string {
    if (Entry == Hazard::FromCaller)
      return "a load of the caller's";
    std::string Name = P.Listing[Entry].name().str();
    unsigned Line = P.Listing[Entry].Line;
    return Line ? Name + " on line " + utostr(Line) : Name;
  };
  std::string Act =
      Found.Is == Hazard::LdsRead
          ? "accesses LDS at " + formatValue(WordBits::exactly(4 * Found.Word))
          : (Found.Is == Hazard::Read          ? "reads "
             : Found.Is == Hazard::Overwritten ? "overwrites "
                                               : "returns with a load into ") +
                nameOfWord(Found.Word);
  return formatv("{0} {1} before a wait on {2} covers {3}", NameOf(Found.Use),
                 Act, nameOfCounter(P.Generation, Found.By),
                 NameOf(Found.Load));
}

std::string describeStray(const Wave &Running) {
  auto [Origin, Lane, Index, Offset] = Running.trace().FirstStray.value();
  return formatv("lane {0} accesses offset {1} of the stack object {2}, which "
                 "has {3} bytes",
                 Lane, Offset, Index, Running.frame().Objects[Index].Size);
}

std::string describeUninterpreted(const Program &P, unsigned Entry) {
  return formatv("{0} on line {1} has no definition, so its results show as ?",
                 P.Listing[Entry].name(), P.Listing[Entry].Line);
}

} // namespace mirfix
