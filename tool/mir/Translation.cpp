#include "tool/mir/Translation.h"

#include "passes/isa/Names.h"
#include "tool/syntax/Erase.h"
#include "tool/syntax/Keys.h"
#include "tool/syntax/Registers.h"

#include "llvm/ADT/StringSet.h"

namespace mirfix {

bool Translator::apply(const VersionRule &Row, StringRef Old, std::string New) {
  if (!Version.overlaps(Row.Versions))
    return false;
  Version.narrowTo(Row.Versions);
  Edits.push_back(File.replace(Old, std::move(New)));
  return true;
}

void Translator::refuse(StringRef Place, const Twine &Cause) {
  if (!Found)
    Found = {Place, Cause.str()};
}

void Translator::translateKeys(const FunctionText &Function) {
  // A compiler gives all the entries of a long list the same keys, but for the
  // optional ones in the table.
  const Field *List = Function.field("registers");
  auto IsInList = [&](const VersionRule &Row) {
    return Row.Versions.isForeign() && Version.overlaps(Row.Versions) &&
           findText(List->Text, Row.Theirs) != StringRef::npos;
  };
  bool IsUniform = List && File.version().isForeign() &&
                   none_of(rulesFor(VersionRule::Key), IsInList) &&
                   none_of(rulesFor(VersionRule::VitalKey), IsInList);
  forEachMapping(Function, IsUniform ? 16 : SIZE_MAX, [&](const Mapping &Map) {
    for (const Field &F : Map.Members) {
      if (isLinkedField(F))
        continue;
      if (const VersionRule *Row = findRule(VersionRule::Key, F.Key))
        Version.narrowTo(Row->Versions);
      if (findRule(VersionRule::VitalKey, F.Key) && !F.bareValue().empty())
        refuse(F.Key, "has no key '" + F.Key + "'");
    }
    eraseMembers(File, Map, std::not_fn(isLinkedField), Edits);
  });
}

void Translator::checkClass(StringRef Class) {
  static const StringSet<> Known = [] {
    StringSet<> Names = {"", "_", "sgpr", "vgpr", "agpr", "vcc"};
    for (const MCRegisterClass &Each : registerTable().regclasses())
      Names.insert(StringRef(registerTable().getRegClassName(&Each)).lower());
    return Names;
  }();
  if (!Known.contains(Class))
    refuse(Class, "has no register class '" + Class + "'");
}

/// Implicit operands do not count: a bundle lists the halves of what it writes.
static bool namesHalfRegister(const Statement &S) {
  StringRef Explicit = S.Text.split(" implicit").first;
  return S.Kind == Statement::Instruction &&
         (Explicit.contains("vgpr_16") || Explicit.contains("lo16") ||
          Explicit.contains("hi16"));
}

std::optional<Obstacle> Translator::translate(const FunctionText &Function) {
  Found.reset();
  TypeOfRegister.clear();
  std::vector<Statement> Statements = splitStatements(Function.Body);
  HasHalfRegisters = any_of(Statements, namesHalfRegister);
  translateKeys(Function);
  for (const auto &[Kind, Text] : Statements)
    if (Kind == Statement::Instruction)
      translateInstruction(Text);
  return Found;
}

void finishTranslation(VersionRange Version, const FunctionText &Text,
                       MachineFunction &MF) {
  assert(Version.isForeign());
  for (const VersionRule &Row : rulesFor(VersionRule::SymbolicWait))
    if (Version.overlaps(Row.Versions))
      encodeWaits(Text, MF);
  for (auto Kind : {VersionRule::NarrowerClass, VersionRule::StricterClass})
    for (const VersionRule &Row : rulesFor(Kind))
      if (Version.overlaps(Row.Versions))
        narrowRegisterClasses(MF, Row.Ours);
  for (const VersionRule &Row : rulesFor(VersionRule::UnstripedSgprs))
    if (Version.liesIn(Row.Versions))
      preserveUnstripedSgprs(MF, Row.Theirs);
}

std::vector<Diagnostic> readingNotes(const MirFile &File) {
  std::vector<Diagnostic> Notes;
  auto Note = [&](StringRef Place, const Twine &Message) -> Diagnostic & {
    return Notes.emplace_back(Diagnostic{Severity::Note, File.path().str(),
                                         File.positionOf(Place),
                                         Message.str()});
  };
  StringSet<> Reported;
  for (const FunctionText &Function : File.functions()) {
    // In a long list, which a compiler wrote, all entries have the same keys.
    size_t RegisterLines = File.text().size() < (64 << 10) ? SIZE_MAX : 1;
    forEachMapping(Function, RegisterLines, [&](const Mapping &Map) {
      for (const Field &F : Map.Members)
        if (!isLinkedField(F) && !findRule(VersionRule::Key, F.Key) &&
            !findRule(VersionRule::VitalKey, F.Key) && Function.field("name") &&
            Reported.insert(F.Key).second)
          Note(F.Key, "LLVM " + Twine(LinkedVersion) + " has no key '" + F.Key +
                          "'; it stays in the file, but is ignored");
    });
    if (!File.version().isForeign())
      continue;
    EditList Unused;
    if (std::optional<Obstacle> Found =
            Translator(File, Unused).translate(Function))
      Note(Found->Place,
           "function '" + Function.Name +
               "' is skipped: it is from another version of LLVM, and LLVM " +
               Twine(LinkedVersion) + " " + Found->Cause)
          .Function = Function.Name;
  }
  return Notes;
}

} // namespace mirfix
