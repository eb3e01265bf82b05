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
  return Entry.Is == ListingEntry::Label
             ? "the end of the function"
             : opcodeTable().getName(Entry.Opcode).str();
}

std::string describeUninterpreted(const Program &P, unsigned Entry) {
  return formatv("{0} on line {1} has no definition, so its results show as ?",
                 opcodeTable().getName(P.Listing[Entry].Opcode),
                 P.Listing[Entry].Line);
}

} // namespace mirfix
