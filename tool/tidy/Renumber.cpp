// Numbers virtual registers by first appearance and blocks in order.
//
// LLVM's parser numbers both in the same way and forgets the author's numbers,
// so it reads the very same function afterwards.

#include "tool/syntax/BodyText.h"
#include "tool/syntax/Registers.h"
#include "tool/tidy/FileCheckRule.h"
#include "tool/tidy/TidyPasses.h"

namespace mirfix {
namespace {

/// Gives each number the next free one when it is first mentioned.
class Numbering {
public:
  explicit Numbering(const MirFile &File) : File(File) {}

  /// Id is a slice of the file. A name has no number, and is left alone.
  void mention(StringRef Id, std::optional<unsigned> Old) {
    if (!Old)
      return;
    unsigned New =
        NewNumbers.try_emplace(*Old, NewNumbers.size()).first->second;
    if (New != *Old)
      Edits.push_back(File.replace(Id, std::to_string(New)));
  }

  void offer(TextRewriter &R, StringRef What) {
    if (Edits.empty())
      return;
    StringRef First = File.text().substr(Edits[0].Offset, Edits[0].Length);
    R.rewrite(First, What, std::move(Edits));
  }

private:
  const MirFile &File;
  NumberMap NewNumbers;
  EditList Edits;
};

} // namespace

static void renumberFunction(TextRewriter &R, const FunctionText &Function) {
  Numbering Registers(R.file()), Blocks(R.file());
  auto MentionRegister = [&](const RegisterMention &Mention) {
    Registers.mention(Mention.Id.Text, Mention.Id.Number);
  };
  forEachListedMention(Function, MentionRegister);
  forEachLaterMention(Function, MentionRegister);

  auto MentionBlock = [&](Reference Ref) {
    if (Ref.Kind == Reference::Block)
      Blocks.mention(Ref.Id, Ref.number());
  };
  std::vector<Statement> Statements = splitStatements(Function.Body);
  for (const auto &[Kind, Text] : Statements)
    if (Kind == Statement::Label)
      Blocks.mention(labelId(Text), decimalValue(labelId(Text)));
  for (const auto &[Kind, Text] : Statements)
    if (findText(Text, "%bb.") != StringRef::npos)
      forEachReference(Text, MentionBlock);
  for (const Field &F : Function.Fields)
    if (F.Key != "body" && F.Key != "name" && F.Key != "registers" &&
        F.Text.contains('%'))
      forEachYamlReference(F.Text, MentionBlock);

  Registers.offer(R, "number the virtual registers by first appearance");
  Blocks.offer(R, "number the blocks in order");
}

static Error renumber(TextRewriter &R) {
  if (whatToPreserve(R) == Preserve::Text)
    return Error::success();
  for (const FunctionText &Function : R.file().functions())
    if (R.isSelected(Function) && !Function.Body.empty())
      renumberFunction(R, Function);
  return Error::success();
}

const TextPass RenumberPass = {
    {"renumber", "Number registers by first appearance and blocks in order",
     R"(Numbers virtual registers in the order in which LLVM meets them: in `registers:`,
in `liveins:`, then in the body. Blocks are numbered from the top. Named
registers and comments stay as they are.
)",
     R"(name: f
body: |
  bb.4:
    %40:vgpr_32 = COPY $vgpr0
    %lane:vgpr_32 = COPY %40
    S_BRANCH %bb.2

  bb.2:
    %7:vgpr_32 = COPY %lane
)",
     R"(name: f
body: |
  bb.0:
    %0:vgpr_32 = COPY $vgpr0
    %lane:vgpr_32 = COPY %0
    S_BRANCH %bb.1

  bb.1:
    %1:vgpr_32 = COPY %lane
)"},
    renumber};

} // namespace mirfix
