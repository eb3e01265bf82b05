#include "tool/commands/Config.h"

#include "tool/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

#include <fnmatch.h>

namespace mirfix {
namespace {

class ConfigReader {
public:
  ConfigReader(StringRef Path, StringRef Text)
      : Path(Path), Stream(Text, Sources) {
    Sources.setDiagHandler(
        [](const SMDiagnostic &Found, void *Self) {
          std::optional<SMDiagnostic> &First =
              static_cast<ConfigReader *>(Self)->Fault;
          if (!First)
            First = Found;
        },
        this);
  }

  Error read(Config &Result);

private:
  std::vector<std::string> strings(yaml::Node *Value);
  void readField(yaml::KeyValueNode &Field, Config &Result);
  void refuse(yaml::Node *Where, const Twine &Cause) {
    IsOurs |= !Fault;
    Stream.printError(Where, Cause);
  }

  StringRef Path;
  SourceMgr Sources;
  yaml::Stream Stream;
  /// The first fault, and whether we found it or the YAML parser did.
  std::optional<SMDiagnostic> Fault;
  bool IsOurs = false;
};

} // namespace

/// One string, or a list of them.
std::vector<std::string> ConfigReader::strings(yaml::Node *Value) {
  std::vector<std::string> Result;
  SmallString<64> Storage;
  if (auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Value))
    Result.push_back(Scalar->getValue(Storage).str());
  else if (auto *List = dyn_cast_or_null<yaml::SequenceNode>(Value))
    for (yaml::Node &Item : *List)
      append_range(Result, strings(&Item));
  else if (Value && !isa<yaml::NullNode>(Value))
    refuse(Value, "expected a string or a list of strings");
  return Result;
}

void ConfigReader::readField(yaml::KeyValueNode &Field, Config &Result) {
  std::string Key = join(strings(Field.getKey()), ",");
  std::vector<std::string> Values = strings(Field.getValue());
  std::string Value = join(Values, ",");
  auto Refuse = [&](const Twine &Cause) { refuse(Field.getKey(), Cause); };
  if (Key == "passes") {
    if (Error E = parsePipeline(Value).moveInto(Result.Passes))
      Refuse(causeOf(std::move(E)));
  } else if (Key == "mtriple") {
    Result.Target.Triple = Value;
    if (!Result.Target.isAmdgcn())
      Refuse("'" + Value + "' is not an amdgcn triple");
  } else if (Key == "mcpu") {
    Result.Target.CPU = Value;
    if (!isKnownGpu(Value))
      Refuse("'" + Value + "' is not an amdgcn GPU");
  } else if (Key == "mattr") {
    Result.Target.Features = Value;
    if (std::optional<StringRef> Unknown = findUnknownFeature(Value))
      Refuse("'" + *Unknown + "' is not an amdgcn feature");
  } else if (Key == "exclude") {
    append_range(Result.Exclude, Values);
  } else {
    Refuse("unknown key '" + Key +
           "'; the keys are passes, mtriple, mcpu, mattr and exclude");
  }
}

Error ConfigReader::read(Config &Result) {
  yaml::Node *Root = Stream.begin()->getRoot();
  if (auto *Fields = dyn_cast_or_null<yaml::MappingNode>(Root))
    for (yaml::KeyValueNode &Field : *Fields)
      readField(Field, Result);
  else if (Root && !isa<yaml::NullNode>(Root))
    refuse(Root, "expected lines of the form 'key: value'");
  if (!Fault)
    return Error::success();
  return errorAt(
      Path, {unsigned(Fault->getLineNo()), unsigned(Fault->getColumnNo() + 1)},
      (IsOurs ? "" : "this is not valid YAML: ") + Fault->getMessage());
}

static std::string absolutePath(StringRef Path) {
  SmallString<256> Absolute = Path;
  std::ignore = sys::fs::make_absolute(Absolute);
  sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  return std::string(Absolute);
}

/// Whether the pattern's parts match the path's first parts. `**` stands for
/// any number of them.
static bool matches(StringRef Pattern, StringRef Path) {
  if (Pattern.empty() || Path.empty())
    return Pattern.empty();
  auto [Glob, OtherGlobs] = Pattern.split('/');
  auto [Name, OtherNames] = Path.split('/');
  if (Glob == "**")
    return matches(OtherGlobs, Path) || matches(Pattern, OtherNames);
  return fnmatch(Glob.str().c_str(), Name.str().c_str(), 0) == 0 &&
         matches(OtherGlobs, OtherNames);
}

bool Config::excludes(StringRef Path) const {
  return any_of(Exclude, [&](StringRef Pattern) {
    // As in .gitignore, only a slash ties a pattern to this directory.
    Pattern = Pattern.rtrim('/');
    std::string Anywhere = Pattern.contains('/') ? "" : "**/";
    Pattern.consume_front("./");
    return !Pattern.empty() && matches(Anywhere + Pattern.ltrim('/').str(),
                                       StringRef(absolutePath(Path))
                                           .substr(Directory.size())
                                           .ltrim('/'));
  });
}

const Config &ConfigFinder::findIn(StringRef Directory) {
  if (Directory.empty())
    return None;
  const Config *&Found = ByDirectory[Directory];
  if (Found)
    return *Found;
  SmallString<256> Path = Directory;
  sys::path::append(Path, ".gcn-mirfix.yaml");
  if (!sys::fs::exists(Path))
    return *(Found = &findIn(sys::path::parent_path(Directory)));
  Config &Result = *Loaded.emplace_back(new Config{Directory.str()});
  Expected<std::unique_ptr<MemoryBuffer>> Text = readInput(Path);
  if (Error E = Text ? ConfigReader(Path, (*Text)->getBuffer()).read(Result)
                     : Text.takeError())
    Result.Fault = toDiagnostic(std::move(E));
  return *(Found = &Result);
}

Expected<const Config &> ConfigFinder::find(StringRef Path) {
  const Config &Nearest = findIn(sys::path::parent_path(absolutePath(Path)));
  if (Nearest.Fault)
    return toError(*Nearest.Fault);
  return Nearest;
}

} // namespace mirfix
