#include "tool/commands/DiffReport.h"

#include "tool/support/Diff.h"
#include "tool/support/Shell.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {

namespace fs = std::filesystem;

static bool isInside(const fs::path &File, const fs::path &Directory) {
  return std::mismatch(Directory.begin(), Directory.end(), File.begin(),
                       File.end())
             .first == Directory.end();
}

void DiffReport::expect(StringRef RealPath) {
  Waits |= !isInside(RealPath.str(), Base);
}

void DiffReport::print(const fs::path &File, StringRef Hunks) {
  assert(isInside(File, Base) && "the path would start with `..`");
  Out.printOutput(diffHeader(File.lexically_relative(Base).native(), Colour));
  Out.printOutput(Hunks);
}

void DiffReport::add(StringRef RealPath, std::string Hunks) {
  if (Waits)
    Waiting.emplace_back(RealPath.str(), std::move(Hunks));
  else
    print(RealPath.str(), Hunks);
}

void DiffReport::finish() {
  auto HoldsAll = [&](const fs::path &Directory) {
    return all_of(make_first_range(Waiting), [&](const fs::path &File) {
      return isInside(File, Directory);
    });
  };
  // The nearest directory from Start upwards that holds them all and qualifies.
  auto Climb = [&](fs::path Start, auto Qualifies) -> std::optional<fs::path> {
    for (; !HoldsAll(Start) || !Qualifies(Start); Start = Start.parent_path())
      if (!Start.has_relative_path())
        return std::nullopt;
    return Start;
  };
  auto IsTopOfWorkTree = [](const fs::path &Directory) {
    std::error_code Ignored;
    return exists(Directory / ".git", Ignored);
  };
  if (!HoldsAll(Base)) {
    Base = Climb(Waiting.front().first.parent_path(), IsTopOfWorkTree)
               .value_or(Climb(Base, HoldsAll).value_or("/"));
    Out.diagnose(noteIn("", "a file is outside the current directory, so apply "
                            "the diff in " +
                                quoteForShell(Base.native())));
  }
  for (const auto &[File, Hunks] : Waiting)
    print(File, Hunks);
}

} // namespace mirfix
