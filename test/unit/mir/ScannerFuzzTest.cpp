// Mutates small files, and compares what we make of each with what LLVM's
// parser alone does. MIRFIX_FUZZ_SEED and MIRFIX_FUZZ_ROUNDS give a longer
// search.

#include "tool/mir/Repair.h"
#include "tool/mir/SourceMap.h"
#include "tool/mir/Translation.h"
#include "tool/support/Recovery.h"
#include "tool/support/Workers.h"

#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Target/TargetMachine.h"

#include <fstream>
#include <gtest/gtest.h>
#include <random>

namespace scanner_fuzz_test {

using namespace mirfix;

static const GpuTarget Gfx900 = {"amdgcn", "gfx900"};

static constexpr StringRef Seeds[] = {
    R"(--- |
  @v = addrspace(1) global i32 0
  define void @f(ptr addrspace(1) %p) {
  entry:
    %a = alloca i32, addrspace(5) ; "slot"
    ret void
  }
  define void @"g h"() { ret void }
...
---
name: f
registers:
  - { id: 0, class: vgpr_32, preferred-register: '' }
  - { id: 10, class: sreg_32 }
stack:
  - { id: 0, name: a, size: 4 }
body: |
  bb.0.entry:
    successors: %bb.1
    %0:vgpr_32 = V_MOV_B32_e32 %stack.0.a, implicit $exec ; note
    %10:sreg_32 = S_MOV_B32 @v
  bb.1 (align 4):
    GLOBAL_STORE_DWORD $vgpr0_vgpr1, %0, 0, 0, implicit $exec :: (store (s32) into %ir.p)
...
---
name: 'g h'
...
)",
    R"(# A comment
name: f
failedISel: false
liveins: [ { reg: '$vgpr0', virtual-reg: '%1' } ]
frameInfo:
  maxAlignment: 4
body: |
  bb.0:
    %1:vgpr_32 = COPY $vgpr0
    %x:vgpr_32 = COPY /* a */ %1
    BUNDLE {
      INLINEASM &"; {", 1 /* sideeffect */
    }
    S_ENDPGM 0
)",
    "---\n{ name: f, body: \"bb.0:\\n  S_ENDPGM 0\\n\" }\n...\n"};

static constexpr StringRef Pieces[] = {"/*",
                                       "*/",
                                       "/* { */",
                                       "/* a\n      b */",
                                       ";",
                                       "#",
                                       " # x",
                                       "{",
                                       "}",
                                       "[",
                                       "]",
                                       "\"",
                                       "'",
                                       "`",
                                       "\\",
                                       ":",
                                       ",",
                                       " ",
                                       "  ",
                                       "\t",
                                       "\n",
                                       "\r\n",
                                       "\r",
                                       "0",
                                       "0x",
                                       "%",
                                       "%1",
                                       "-",
                                       "- ",
                                       "? ",
                                       "|",
                                       ">",
                                       "&a ",
                                       "!!str ",
                                       "---",
                                       "---\n",
                                       "...\n",
                                       "bb.2:",
                                       "\n  bb.2:\n",
                                       "=",
                                       "::",
                                       "(",
                                       ")"};

static std::string mutate(std::mt19937 &Random) {
  std::string Text = Seeds[Random() % std::size(Seeds)].str();
  for (unsigned Steps = 1 + Random() % 2; Steps > 0; --Steps) {
    size_t At = Random() % Text.size();
    // A change between two tokens is more often valid.
    if (Random() % 3 != 0)
      At = std::min(Text.find_first_of(" \n", At) + Random() % 2,
                    Text.size() - 1);
    StringRef Line = wholeLines(Text, StringRef(Text).substr(At, 1));
    size_t LineStart = Line.data() - Text.data();
    switch (Random() % 8) {
    case 0:
      Text.erase(At, 1 + Random() % 3);
      break;
    case 1:
      Text.erase(LineStart, Line.size());
      break;
    case 2:
      Text.insert(LineStart, Line.str());
      break;
    default:
      Text.insert(At, Pieces[Random() % std::size(Pieces)]);
    }
  }
  return Text;
}

/// The names of the functions that llc would read, or nothing if it refuses.
static std::optional<std::string> readWithLLVM(const std::string &Text) {
  auto &Context = *new LLVMContext;
  bool Failed = false;
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *, void *Flag) {
        *static_cast<bool *>(Flag) = true;
      },
      &Failed);
  TargetMachine &TM = targetMachine(Gfx900);
  std::optional<std::string> Names;
  runRecoverably([&] {
    std::unique_ptr<LLVMContext> Owner(&Context);
    auto Parser = createMIRParser(MemoryBuffer::getMemBuffer(Text), Context);
    std::unique_ptr<Module> IR = Parser->parseIRModule([&](auto, auto) {
      return TM.createDataLayout().getStringRepresentation();
    });
    if (!IR)
      return;
    IR->setTargetTriple(TM.getTargetTriple());
    MachineModuleInfo Info(&TM);
    if (verifyModule(*IR) || Parser->parseMachineFunctions(*IR, Info) || Failed)
      return;
    Names.emplace();
    for (const Function &F : *IR)
      if (Info.getMachineFunction(F))
        *Names += F.getName().str() + ";";
  });
  return Names;
}

/// What is wrong with our reading of the text, or else "accepted" or "refused".
static std::string compare(const std::string &Text) {
  MirFile File("t.mir", Text);
  Expected<ParsedFile> Ours = ParsedFile::parse(File, Gfx900);
  if (!Ours) {
    std::string Cause = toString(Ours.takeError());
    // LLVM would hang on the first, and ignore the rest of the file after the
    // second. The third is a document that does not start on a line of its own.
    bool IsOnPurpose = StringRef(Cause).contains("never closed") ||
                       StringRef(Cause).contains("must be indented") ||
                       StringRef(Cause).contains("expected '---'");
    return IsOnPurpose || !readWithLLVM(Text) ? "refused"
                                              : "only we refuse: " + Cause;
  }
  std::string Names;
  bool IsMended =
      !StringRef(Text).ends_with("\n") || !readingNotes(File).empty();
  for (const ParsedFunction &Function : Ours->functions()) {
    Names += Function.Text.Name + ";";
    IsMended |= !findRepairs(File, Function.Text).empty();
    if (!Function.Text.hidesBody() && !SourceMap(File, Function).isComplete())
      return "the text is not paired with the instructions";
  }
  return IsMended || readWithLLVM(Text) == Names
             ? "accepted"
             : "LLVM reads other functions, or none";
}

static unsigned numberInEnvironment(const char *Name, unsigned Default) {
  return decimalValue(std::getenv(Name)).value_or(Default);
}

TEST(Scanners, AgreeWithLLVMOnMutatedFiles) {
  std::mt19937 Random(numberInEnvironment("MIRFIX_FUZZ_SEED", 1));
  std::vector<std::string> Texts(
      numberInEnvironment("MIRFIX_FUZZ_ROUNDS", 120));
  for (std::string &Text : Texts)
    Text = mutate(Random);
  SmallString<64> Folder;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("mirfix-fuzz", Folder));
  for (auto [I, Text] : enumerate(Texts))
    std::ofstream((Folder + "/" + Twine(I) + ".mir").str()) << Text;

  size_t Accepted = 0;
  runTasks(
      Texts.size(), {.Timeout = Seconds(20)},
      [&](size_t I) { return compare(Texts[I]); },
      [&](size_t I, Expected<std::string> Result) {
        std::string Outcome = Result ? *Result : toString(Result.takeError());
        Accepted += Outcome == "accepted";
        EXPECT_TRUE(Outcome == "accepted" || Outcome == "refused")
            << Outcome << "\n"
            << Texts[I];
      });
  EXPECT_GT(Accepted, Texts.size() / 10);

  // The program has the parser's shortcuts, and compares with and without.
  std::string Log = (Folder + "/log").str();
  int Status = sys::ExecuteAndWait(
      MIRFIX_PROGRAM,
      {MIRFIX_PROGRAM, "-j1", "-passes=tidy", "--check", Folder},
      ArrayRef<StringRef>("GCN_MIRFIX_SHORTCUTS=check"),
      {std::nullopt, Log, Log});
  EXPECT_EQ(Status, 2);
  auto Messages = MemoryBuffer::getFile(Log);
  ASSERT_TRUE(Messages);
  for (StringRef Line : split((*Messages)->getBuffer(), '\n'))
    for (StringRef Fault :
         {"shortcuts", "crashed", "out of time", "the result"})
      EXPECT_FALSE(Line.contains(Fault)) << Line.str();
  if (!HasFailure())
    EXPECT_FALSE(sys::fs::remove_directories(Folder));
}

} // namespace scanner_fuzz_test
