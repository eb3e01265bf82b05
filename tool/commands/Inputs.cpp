#include "tool/commands/Inputs.h"

#include "tool/support/Diagnostic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

namespace mirfix {

namespace fs = sys::fs;

/// Does not follow links to directories, which may form a loop.
static void listDirectory(StringRef Directory, std::vector<std::string> &Paths,
                          function_ref<void(Error)> Failed) {
  std::vector<fs::directory_entry> Entries;
  std::error_code Code;
  for (fs::directory_iterator Entry(Directory, Code, /*follow_symlinks=*/false),
       End;
       !Code && Entry != End; Entry.increment(Code))
    Entries.push_back(*Entry);
  if (Code)
    Failed(errorIn(Directory, "cannot read: " + Code.message()));
  sort(Entries, [](auto &A, auto &B) { return A.path() < B.path(); });
  for (const fs::directory_entry &Entry : Entries)
    if (Entry.type() == fs::file_type::directory_file)
      listDirectory(Entry.path(), Paths, Failed);
    else if (Entry.path().ends_with(".mir") &&
             (Entry.type() == fs::file_type::regular_file ||
              (Entry.type() == fs::file_type::symlink_file &&
               !fs::is_directory(Entry.path()))))
      Paths.push_back(Entry.path());
}

std::vector<InputFile> findInputs(ArrayRef<std::string> Arguments,
                                  function_ref<void(Error)> Failed) {
  std::vector<std::string> Paths;
  for (const std::string &Argument : Arguments)
    if (Argument != "-" && fs::is_directory(Argument))
      listDirectory(Argument, Paths, Failed);
    else
      Paths.push_back(Argument);

  std::vector<InputFile> Files;
  StringSet<> Seen;
  for (std::string &Path : Paths) {
    SmallString<256> Real;
    uint64_t Size = 0;
    if (Path == "-" || fs::real_path(Path, Real) || fs::file_size(Path, Size))
      Real = Path;
    if (Seen.insert(Real).second)
      Files.push_back({std::move(Path), Size});
  }
  return Files;
}

} // namespace mirfix
