// Numbers virtual registers by first appearance and blocks in order.
//
// LLVM's parser numbers both in the same way and forgets the author's numbers,
// so it reads the very same function afterwards.

#include "tool/syntax/Erase.h"
#include "tool/tidy/FileCheckRule.h"
#include "tool/tidy/TidyPasses.h"

#include "llvm/ADT/DenseMap.h"

namespace mirfix {
namespace {

/// Gives each number the next free one when it is first mentioned.
class Numbering {
public:
  explicit Numbering(const MirFile &File) : File(File) {}

  /// Id is a slice of the file. A name is left alone.
  void mention(StringRef Id) {
    uint32_t Old = 0;
    if (Id.getAsInteger(10, Old))
      return;
    unsigned New = NewNumbers.try_emplace(Old, NewNumbers.size()).first->second;
    if (New != Old)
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
  DenseMap<uint64_t, unsigned> NewNumbers;
  EditList Edits;
};

} // namespace

static void renumberFunction(TextRewriter &R, const FunctionText &Function) {
  Numbering Registers(R.file()), Blocks(R.file());
  auto Mention = [&](Reference Ref) {
    if (Ref.Kind == Reference::VirtualRegister)
      Registers.mention(Ref.Id);
    else if (Ref.Kind == Reference::Block)
      Blocks.mention(Ref.Id);
  };

  for (StringRef Rest = Function.Body; !Rest.empty();)
    if (StringRef Line = takeLine(Rest).ltrim(); Line.starts_with("bb."))
      Blocks.mention(labelId(Line));

  if (const Field *List = Function.field("registers"))
    for (StringRef Entry : splitEntries(*List)) {
      Registers.mention(entryValue(Entry, "id"));
      forEachReference(entryValue(Entry, "preferred-register"), Mention);
    }
  if (const Field *List = Function.field("liveins"))
    for (StringRef Entry : splitEntries(*List))
      forEachReference(entryValue(Entry, "virtual-reg"), Mention);
  forEachReference(Function.Body, Mention);

  for (StringRef Key : {"frameInfo", "jumpTable"})
    if (const Field *NamesBlocks = Function.field(Key))
      forEachYamlReference(NamesBlocks->Text, Mention);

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
