#include "tool/commands/InputLoader.h"

#include "tool/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

namespace mirfix {

/// Does not follow links to directories, which may form a loop.
static void listDirectory(StringRef Directory, ArrayRef<StringRef> Extensions,
                          std::vector<std::string> &Paths,
                          function_ref<void(Error)> Failed) {
  std::vector<sys::fs::directory_entry> Entries;
  std::error_code Code;
  for (sys::fs::directory_iterator
           Entry(Directory, Code, /*follow_symlinks=*/false),
       End;
       !Code && Entry != End; Entry.increment(Code))
    Entries.push_back(*Entry);
  if (Code)
    Failed(errorIn(Directory, "cannot read: " + Code.message()));
  sort(Entries, [](auto &A, auto &B) { return A.path() < B.path(); });
  for (const sys::fs::directory_entry &Entry : Entries)
    if (Entry.type() == sys::fs::file_type::directory_file)
      listDirectory(Entry.path(), Extensions, Paths, Failed);
    else if (any_of(Extensions,
                    [&](StringRef End) {
                      return StringRef(Entry.path()).ends_with(End);
                    }) &&
             (Entry.type() == sys::fs::file_type::regular_file ||
              (Entry.type() == sys::fs::file_type::symlink_file &&
               !sys::fs::is_directory(Entry.path()))))
      Paths.push_back(Entry.path());
}

Expected<ConfiguredInput> InputLoader::configure(StringRef Path) {
  StringRef Name = Path != "-"         ? Path
                   : StdinName.empty() ? "<stdin>"
                                       : StringRef(StdinName);
  Expected<const Config &> Project = Configs.find(Name);
  if (!Project)
    return Project.takeError();
  ConfiguredInput Input = {{Path.str(), Name.str(), {Flags, Project->Target}},
                           Project->Passes ? &*Project->Passes : nullptr};
  Input.RealPath = realPath(Name);
  if (Path != "-")
    std::ignore = sys::fs::file_size(Path, Input.Size);

  std::vector<std::filesystem::path> Names = followLinks(Name);
  // A link may itself be reached through a link to its directory.
  for (size_t Link = 0, Links = Names.size() - 1; Link < Links; ++Link)
    Names.push_back(realPath((Names[Link].parent_path() / ".").native()) /
                    Names[Link].filename());
  Names.emplace_back(Input.RealPath);
  for (const std::filesystem::path &Each : Names) {
    Expected<const Config &> Nearest = Configs.find(Each.native());
    if (!Nearest)
      return Nearest.takeError();
    Input.IsExcluded |= Nearest->excludes(Each.native());
  }
  return Input;
}

Expected<MirInput> InputLoader::load(StringRef Path) {
  Expected<ConfiguredInput> Input = configure(Path);
  if (!Input)
    return Input.takeError();
  return MirInput::read(Input->Request);
}

std::vector<ConfiguredInput>
InputLoader::findAll(ArrayRef<std::string> Arguments,
                     function_ref<void(Error)> Failed) {
  std::vector<std::string> Paths;
  for (const std::string &Argument : Arguments)
    if (Argument != "-" && sys::fs::is_directory(Argument))
      listDirectory(Argument, Extensions, Paths, Failed);
    else
      Paths.push_back(Argument);

  std::vector<ConfiguredInput> Inputs;
  // An excluded link must not hide a file that is not excluded.
  StringSet<> Included, Excluded, FaultyConfigs;
  for (const std::string &Path : Paths) {
    Expected<ConfiguredInput> Input = configure(Path);
    if (!Input) {
      Diagnostic Fault = toDiagnostic(Input.takeError());
      if (FaultyConfigs.insert(Fault.Path).second)
        Failed(toError(std::move(Fault)));
    } else if ((Input->IsExcluded ? Excluded : Included)
                   .insert(Path == "-" ? Path : Input->RealPath)
                   .second) {
      Inputs.push_back(std::move(*Input));
    }
  }
  return Inputs;
}

Seconds defaultTimeout(size_t InputBytes) {
  return Seconds(60) * (1 + InputBytes / 1e6);
}

} // namespace mirfix
