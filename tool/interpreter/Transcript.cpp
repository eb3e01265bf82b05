#include "tool/interpreter/Transcript.h"

#include "tool/interpreter/Print.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace mirfix {
namespace {

class TranscriptWriter : public Observer {
public:
  TranscriptWriter(const Program &P, const Inputs &Given,
                   const TranscriptOptions &With,
                   function_ref<void(StringRef)> Print)
      : P(P), Source(Given, P.WaveSize), With(With), Print(Print), Running(P) {}

  bool run();

private:
  void beforeStep(const Executor &, const Step &Next) override;
  void leftBlock(unsigned, unsigned) override { finishInstruction(); }
  void finishInstruction();
  void printInputs();
  void printHeading(unsigned Entry, const Twine &Prefix);
  void printSlots(StringRef Name, ArrayRef<Slot> Words, uint64_t Lanes);
  void printEvent(const Trace::Event &Event);
  void printAccess(const Trace::Event &Event);
  void printReturnedState();

  const Program &P;

  const InputSource Source;
  const TranscriptOptions &With;
  const function_ref<void(StringRef)> Print;
  std::string Pending;
  raw_string_ostream OS{Pending};
  Wave Running;
  /// The instruction that is running, and EXEC when it began.
  std::optional<unsigned> Current;
  uint64_t ExecBefore = 0;
  size_t EventsPrinted = 0;
  bool HasStarted = false;
};

void TranscriptWriter::printSlots(StringRef Name, ArrayRef<Slot> Words,
                                  uint64_t Lanes) {
  OS << "  " << Name << " = "
     << formatLanes(Words[0].IsVector ? Lanes : 1,
                    [&](unsigned Lane) {
                      return map_to_vector<4>(Words, [&](Slot Word) {
                        return Running.registers().lane(Word, Lane);
                      });
                    })
     << '\n';
}

void TranscriptWriter::printInputs() {
  OS << "inputs\n  $exec = " << formatMask(Running.exec(), P.WaveSize) << '\n';
  for (unsigned Word = 0; Word < word::End; ++Word)
    if (P.isInput(Word))
      printSlots(nameOfWord(Word), physicalSlot(Word), Running.exec());
}

void TranscriptWriter::printHeading(unsigned Entry, const Twine &Prefix) {
  OS << Prefix;
  if (P.Listing[Entry].Is == ListingEntry::Label)
    OS << "the end of the function\n";
  else
    OS << "line " << P.Listing[Entry].Line << ": " << P.Texts[Entry].Text
       << '\n';
}

/// An address in LDS or scratch has 32 bits. One on the function's own stack is
/// an offset into some part of that.
void TranscriptWriter::printAccess(const Trace::Event &Event) {
  std::array<SmallVector<WordBits, 4>, MaxLanes> Addresses, Data;
  std::string Within;
  for (const Trace::Touch &Each : Running.trace().touchesOf(Event)) {
    Data[Each.Lane].push_back(Each.Data);
    if (!Addresses[Each.Lane].empty())
      continue;
    uint64_t Address = Each.Address.value_or(0);
    uint32_t Part = Hi_32(Address), Undefined = Each.Address ? 0 : ~0U;
    Addresses[Each.Lane] = {{Lo_32(Address), Undefined}};
    if (Part >= stack_part::Incoming && Part < stack_part::End)
      Within = " from " + describeAddress(Running, Make_64(Part, 0));
    else if (Part != aperture::Local && Part != aperture::Private)
      Addresses[Each.Lane].push_back({Part, Undefined});
  }
  OS << "  address" << Within << " = "
     << formatLanes(Event.Lanes, [&](unsigned Lane) { return Addresses[Lane]; })
     << '\n';
  if (Event.Access->IsStore)
    OS << "  data = " << formatLanes(Event.Lanes, [&](unsigned Lane) {
      return Data[Lane];
    }) << '\n';
}

void TranscriptWriter::printEvent(const Trace::Event &Event) {
  printHeading(Event.Origin, "event " + Twine(++EventsPrinted) + ", ");
  OS << (Event.Is == step::Event::Kill ? "  dying lanes = " : "  lanes = ")
     << formatMask(Event.Lanes, P.WaveSize) << '\n';
  if (Event.Access)
    return printAccess(Event);
  for (auto [Operand, Words] :
       zip(Event.What->Operands,
           operandsOf(Running.trace(), Event, P.WaveSize))) {
    // An immediate can be read in the heading.
    if (StringRef(Operand.Name).starts_with("operand "))
      continue;
    bool IsPerLane = any_of(Words, [](SeenWord Word) { return Word.IsVector; });
    OS << "  " << Operand.Name << " = "
       << formatLanes(IsPerLane ? Event.Lanes : 1,
                      [&Words = Words](unsigned Lane) {
                        return map_to_vector<4>(
                            Words, [&](SeenWord Word) { return Word[Lane]; });
                      })
       << '\n';
  }
  if (Event.Is == step::Event::Return)
    printReturnedState();
}

/// Only what the function has failed to put back.
void TranscriptWriter::printReturnedState() {
  for (unsigned Word = 0; Word < word::End; ++Word) {
    uint64_t Changed = 0;
    forEachLane(P.Mentioned[Word] ? Running.lanesSeenByCaller(Word) : 0,
                [&](unsigned Lane) {
                  WordBits Now =
                      Running.registers().lane(physicalSlot(Word), Lane);
                  if (Now.Unknown ||
                      Now.Value != Running.valueOnEntry(Word, Lane).Value)
                    Changed |= uint64_t(1) << Lane;
                });
    if (Changed)
      printSlots("the caller's " + nameOfWord(Word), physicalSlot(Word),
                 Changed);
  }
}

void TranscriptWriter::finishInstruction() {
  if (Current && With.ShowsEachInstruction &&
      P.Listing[*Current].Is != ListingEntry::Label) {
    printHeading(*Current, "");
    OS << "  exec = " << formatMask(ExecBefore, P.WaveSize) << '\n';
    for (const step::Event::Operand &Result : P.Texts[*Current].Results)
      printSlots(Result.Name, Result.Value, ExecBefore);
  }
  Current.reset();
  for (const Trace::Event &Event : Running.trace().Events)
    printEvent(Event);
  Running.clearTrace();
  constexpr size_t ChunkSize = 1 << 16;
  if (Pending.size() > ChunkSize)
    Print(std::exchange(Pending, {}));
}

void TranscriptWriter::beforeStep(const Executor &, const Step &Next) {
  if (!std::exchange(HasStarted, true))
    printInputs();
  WatchesSteps = With.ShowsEachInstruction;
  if (Current == Next.Origin)
    return;
  finishInstruction();
  Current = Next.Origin;
  ExecBefore = Running.exec();
}

bool TranscriptWriter::run() {
  // The validator gives the second version of a function this many at most.
  RunSettings Settings{.MaxSteps =
                           With.MaxSteps.value_or(3 * defaultStepLimit(P)),
                       .IgnoresFences = With.IgnoresFences,
                       .TracksWaits = With.ChecksWaits,
                       .UndefinesUninterpreted = true,
                       .Watcher = this};
  const Trace &Seen = Running.run(Source, Settings);
  finishInstruction();
  if (Seen.NumChoices)
    OS << "note: an undefined value decided a branch or EXEC; the seed chose "
          "for it\n";
  for (const Hazard &Found : Running.hazards())
    OS << "note: " << describeHazard(P, Found) << '\n';
  if (Seen.FirstStray)
    OS << "note: line " << P.Listing[Seen.FirstStray->Origin].Line << ": "
       << describeStray(Running) << '\n';
  for (unsigned Entry : Seen.Uninterpreted)
    OS << "note: " << describeUninterpreted(P, Entry) << '\n';
  if (!Seen.Ended)
    OS << "stopped: no end after " << Settings.MaxSteps
       << " steps; --max-steps allows more\n";
  Print(Pending);
  return Seen.Ended && Seen.Uninterpreted.empty();
}

} // namespace

bool transcribe(const Program &P, const Inputs &Given,
                const TranscriptOptions &With,
                function_ref<void(StringRef)> Print) {
  Print(P.Name + ":\n");
  if (P.Unsupported.empty())
    return TranscriptWriter(P, Given, With, Print).run();
  Print("unsupported: " + P.Unsupported + "\n");
  return false;
}

} // namespace mirfix
