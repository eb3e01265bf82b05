#include "test/stages/DumpCheck.h"

#include "test/stages/Assembly.h"
#include "tool/mir/ParsedFile.h"
#include "tool/pipeline/Llc.h"
#include "tool/pipeline/Pipeline.h"
#include "tool/support/Workers.h"
#include "tool/validate/Validate.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/xxhash.h"

namespace mirfix {

void CheckCounts::operator+=(const CheckCounts &More) {
  Dumps += More.Dumps;
  Repeated += More.Repeated;
  Results += More.Results;
  Excused += More.Excused;
  Unconfirmed += More.Unconfirmed;
  Uncompilable += More.Uncompilable;
  Unknown += More.Unknown;
  Unreadable += More.Unreadable;
}

namespace {

struct Compiled {
  std::string Assembly;
  /// Only if the validator is to compare them.
  StringMap<Snapshot> Functions;
};

struct Rewritten {
  std::string Passes, Text;
};

/// Takes MIR through one compiler to an object file, by both routes.
class Judge {
public:
  Judge(const Compilation &How, bool External, bool Validates) {
    auto Keep = [this, Validates](const MachineFunction &MF) {
      if (Validates)
        Finished[MF.getName()] = takeSnapshot(MF);
    };
    Llc = External ? makeExternalCompiler(How) : makeLinkedCompiler(How, Keep);
  }

  Compiler &compiler() { return *Llc; }

  Expected<Compiled> compile(StringRef Mir, const StopPoint &From) {
    Compiled Result;
    if (Error E = Llc->compile(Mir, From, CodeGenFileType::AssemblyFile)
                      .moveInto(Result.Assembly))
      return E;
    Result.Functions = std::exchange(Finished, {});
    // Most stages lead to the same few versions of the code.
    if (Assembles.contains(Result.Assembly))
      return Result;
    if (Error E = Llc->assemble(Result.Assembly))
      return E;
    if (Error E =
            Llc->compile(Mir, From, CodeGenFileType::ObjectFile).takeError())
      return E;
    Assembles.insert(Result.Assembly);
    return Result;
  }

private:
  std::unique_ptr<Compiler> Llc;
  StringMap<Snapshot> Finished;
  StringSet<> Assembles;
};

class DumpCheck {
public:
  DumpCheck(const Compilation &How, const CheckOptions &Options)
      : How(How), Options(Options),
        First(How, Options.External, Options.Validates),
        Second(How, /*External=*/true, /*Validates=*/false) {}

  CheckReport run(StringRef Path, ArrayRef<StopPoint> At);
  CheckReport runOnMir(StringRef Text, ArrayRef<StopPoint> At);

private:
  Expected<PipelineResult> apply(StringRef Passes, StringRef Text) const;
  void rewrite(StringRef Dump, const StopPoint &At);
  void check(const Rewritten &Result, const StopPoint &At);
  Error findFault(Judge &With, const Rewritten &Result, const StopPoint &At);
  void addFault(StringRef Passes, const StopPoint &At, Error Cause);

  const Compilation &How;
  const CheckOptions &Options;
  Judge First, Second;
  /// The current dump, repaired so that llc reads it, and what we made of it.
  std::string Input;
  std::vector<Rewritten> Results;
  /// The code that the dump gave, at the last stage at which it was compiled.
  std::optional<Compiled> Reference;
  CheckReport Report;
};

} // namespace

Expected<PipelineResult> DumpCheck::apply(StringRef Passes,
                                          StringRef Text) const {
  Expected<Pipeline> Parsed = parsePipeline(Passes);
  if (!Parsed)
    return Parsed.takeError();
  return runPipeline(MirFile("dump.mir", Text), *Parsed,
                     {.Target = {.Flags = How.Target}});
}

void DumpCheck::addFault(StringRef Passes, const StopPoint &At, Error Cause) {
  Report.Faults.push_back(
      {At.Pass, Passes.str(), toString(std::move(Cause)),
       "# RUN: llc " + join(How.flags(), " ") + " -start-after=" + At.Pass +
           " -verify-machineinstrs -o - %s\n# passes: " + Passes.str() + "\n" +
           Input});
}

void DumpCheck::rewrite(StringRef Dump, const StopPoint &At) {
  Results.clear();
  Input = repairedForLlc(Dump);

  SetVector<std::string, std::vector<std::string>, StringSet<>> Used;
  auto Add = [&](const std::string &Passes) {
    Expected<PipelineResult> Result = apply(Passes, Input);
    if (!Result) {
      Error Cause = Result.takeError();
      if (errorToBool(Second.compile(Input, At).takeError()))
        return consumeError(std::move(Cause));
      return addFault(Passes, At, std::move(Cause));
    }
    if (Passes == "cleanup")
      for (const Rewrite &Made : Result->Rewrites)
        Used.insert(Made.Pass);
    std::string Text = applyEdits(Input, Result->Edits);
    if (Text != Input &&
        none_of(Results, [&](const Rewritten &R) { return R.Text == Text; }))
      Results.push_back({Passes, std::move(Text)});
  };
  for (const std::string &Passes : Options.PassLists) {
    if (Passes == "each")
      for_each(Used, Add);
    else if (Passes != "one")
      Add(Passes);
    else if (!Used.empty())
      Add(Used[(xxh3_64bits(Input) + Options.Seed) % Used.size()]);
  }
}

static Error compareBehaviour(const Compiled &Before, const Compiled &After) {
  for (const auto &[Name, Old] : Before.Functions)
    if (Verdict Judged = validate(Old, After.Functions.at(Name));
        Judged.Is == Verdict::Differs)
      return createStringError("the final code of " + Name + " " +
                               Judged.text());
  return Error::success();
}

/// Also succeeds if the input fails too.
Error DumpCheck::findFault(Judge &With, const Rewritten &Result,
                           const StopPoint &At) {
  Expected<Compiled> Ours = With.compile(Result.Text, At);
  auto Compare = [&]() -> Error {
    if (Reference->Assembly == Ours->Assembly)
      return Error::success();
    return Result.Passes == "tidy"
               ? compareSelection(Reference->Assembly, Ours->Assembly)
               : compareBehaviour(*Reference, *Ours);
  };
  // The dumps of one compilation nearly always lead to the same code.
  bool NeedsReference = Result.Passes == "tidy" || Options.Validates;
  if (Ours && (!NeedsReference || (Reference && !errorToBool(Compare()))))
    return Error::success();
  Reference = expectedToOptional(With.compile(Input, At));
  if (!Reference) {
    Report.Counts.Excused += !Ours;
    consumeError(Ours.takeError());
    return Error::success();
  }
  return Ours ? Compare() : Ours.takeError();
}

void DumpCheck::check(const Rewritten &Result, const StopPoint &At) {
  setActivity("checking " + Result.Passes + " after " + At.Pass);
  ++Report.Counts.Results;
  Error Fault = findFault(First, Result, At);
  if (!Fault)
    return;
  Reference.reset();
  Error Confirmed = findFault(Second, Result, At);
  if (Confirmed) {
    consumeError(std::move(Fault));
    return addFault(Result.Passes, At, std::move(Confirmed));
  }
  // Only the linked compiler shows its functions to the validator.
  std::string Cause = toString(std::move(Fault));
  if (StringRef(Cause).starts_with("the final code"))
    return addFault(Result.Passes, At, createStringError(Twine(Cause)));
  ++Report.Counts.Unconfirmed;
}

CheckReport DumpCheck::run(StringRef Path, ArrayRef<StopPoint> At) {
  std::optional<std::vector<std::string>> Dumps =
      expectedToOptional(First.compiler().dump(Path, At));
  if (!Dumps)
    return {{.Uncompilable = 1}, {}};
  for (auto [Index, Dump] : enumerate(*Dumps)) {
    ++Report.Counts.Dumps;
    bool IsNew = Index == 0 || Dump != (*Dumps)[Index - 1];
    bool IsLast = Index + 1 == At.size() || Dump != (*Dumps)[Index + 1];
    if (IsNew)
      rewrite(Dump, At[Index]);
    if (!IsNew && !IsLast && !Options.Repeats) {
      ++Report.Counts.Repeated;
      continue;
    }
    for (const Rewritten &Result : Results)
      if (IsNew || Result.Passes == "cleanup" || Options.Repeats)
        check(Result, At[Index]);
  }
  return std::move(Report);
}

CheckReport DumpCheck::runOnMir(StringRef Text, ArrayRef<StopPoint> At) {
  if (Text.empty())
    return {};
  rewrite(Text, At.front());
  Report.Counts.Dumps = At.size();
  // llc does not say when a pass is given a form that it was not written for.
  std::optional<ParsedFile> Parsed;
  MirFile File("test.mir", Input);
  if (errorToBool(ParsedFile::parse(File, How.Target).moveInto(Parsed)))
    return std::move(Report);
  auto AllHave = [&](MachineFunctionProperties::Property P) {
    return all_of(Parsed->functions(), [&](const ParsedFunction &F) {
      return F.MF.getProperties().hasProperty(P);
    });
  };
  using enum MachineFunctionProperties::Property;
  for (const StopPoint &Stop : At)
    if (AllHave(NoVRegs) == Stop.IsAllocated &&
        (Stop.IsSsa ? AllHave(IsSSA) : AllHave(NoPHIs)))
      for (const Rewritten &Result : Results)
        check(Result, Stop);
  return std::move(Report);
}

CheckReport checkMir(StringRef Text, const Compilation &How,
                     ArrayRef<StopPoint> At, const CheckOptions &Options) {
  return DumpCheck(How, Options).runOnMir(Text, At);
}

CheckReport checkDumps(StringRef Path, const Compilation &How,
                       ArrayRef<StopPoint> At, const CheckOptions &Options) {
  return DumpCheck(How, Options).run(Path, At);
}

} // namespace mirfix
