#include "tool/support/Files.h"

#include "tool/support/Diagnostic.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

namespace mirfix {

namespace fs = sys::fs;
using Buffer = std::unique_ptr<MemoryBuffer>;

static Error tooLarge() {
  return createStringError("it is larger than the limit of " +
                           Twine(MaxInputBytes >> 30) + " GiB");
}

static Error checkIsText(StringRef Bytes) {
  if (Bytes.contains('\0'))
    return createStringError("it holds a NUL byte, so it is not MIR text");
  if (!Bytes.contains('\n') && Bytes.contains('\r'))
    return createStringError(
        "its lines end in a lone CR; save it with LF or CRLF");
  return Error::success();
}

/// Unlike MemoryBuffer's own reader, this gives up on an endless stream.
static Expected<Buffer> readStream(fs::file_t File) {
  constexpr size_t Chunk = 1 << 16;
  SmallVector<char, 0> Bytes;
  while (Bytes.size() <= MaxInputBytes) {
    size_t Size = Bytes.size();
    Bytes.resize_for_overwrite(Size + Chunk);
    Expected<size_t> Read = fs::readNativeFile(File, {&Bytes[Size], Chunk});
    if (!Read)
      return Read.takeError();
    Bytes.truncate(Size + *Read);
    // One NUL byte is enough to refuse it.
    if (*Read == 0 || (StringRef(Bytes.data() + Size, *Read).contains('\0') &&
                       !isBitcodeFile({Bytes.data(), Bytes.size()})))
      return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes));
  }
  return tooLarge();
}

static Expected<Buffer> readPath(StringRef Path) {
  Expected<fs::file_t> File = fs::openNativeFileForRead(Path);
  if (!File)
    return File.takeError();
  scope_exit Close([&] { std::ignore = fs::closeFile(*File); });
  fs::file_status Status;
  if (fs::status(*File, Status) || !fs::is_regular_file(Status))
    return readStream(*File);
  if (Status.getSize() > MaxInputBytes)
    return tooLarge();
  // A mapped file would change under us when an editor saves it in place.
  return errorOrToExpected(MemoryBuffer::getOpenFile(
      *File, Path, Status.getSize(), /*RequiresNullTerminator=*/true,
      /*IsVolatile=*/true));
}

bool isBitcodeFile(StringRef Bytes) {
  return identify_magic(Bytes) == file_magic::bitcode;
}

static Expected<Buffer> readChecked(StringRef Path,
                                    function_ref<Error(StringRef)> Check) {
  Expected<Buffer> Contents =
      Path == "-" ? readStream(fs::getStdinHandle()) : readPath(Path);
  if (Error E =
          Contents ? Check((*Contents)->getBuffer()) : Contents.takeError())
    return errorIn(Path == "-" ? "<stdin>" : Path,
                   "cannot read: " + causeOf(std::move(E)));
  return Contents;
}

Expected<Buffer> readInput(StringRef Path) {
  return readChecked(Path, checkIsText);
}

Expected<Buffer> readTextOrBitcode(StringRef Path) {
  return readChecked(Path, [](StringRef Bytes) {
    return isBitcodeFile(Bytes) ? Error::success() : checkIsText(Bytes);
  });
}

std::vector<std::filesystem::path> followLinks(StringRef Path) {
  constexpr size_t MostLinks = 40; // As in Linux.
  std::vector<std::filesystem::path> Chain = {Path.str()};
  for (std::error_code NotALink; Chain.size() <= MostLinks;) {
    std::filesystem::path Next = read_symlink(Chain.back(), NotALink);
    if (NotALink)
      break;
    Chain.push_back(Chain.back().parent_path() / Next);
  }
  return Chain;
}

std::filesystem::path realPath(StringRef Path) {
  SmallString<256> Real;
  if (!fs::real_path(Path, Real))
    return Real.c_str();
  std::error_code Code;
  std::filesystem::path Absolute = std::filesystem::absolute(Path.str(), Code);
  std::filesystem::path Partly = weakly_canonical(Absolute, Code);
  return Code ? Absolute : Partly;
}

} // namespace mirfix
