#include "tool/commands/Findings.h"

#include "tool/support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace mirfix {

Expected<OutputFormat> parseOutputFormat(StringRef Name) {
  if (Name == "text")
    return OutputFormat::Text;
  if (Name == "json")
    return OutputFormat::Json;
  if (Name == "github")
    return OutputFormat::GitHub;
  return usageError("unknown output format '" + Name +
                    "'; it must be text, json or github");
}

static StringRef levelName(Finding::LevelType Level) {
  return Level == Finding::Error     ? "error"
         : Level == Finding::Warning ? "warning"
                                     : "note";
}

static void printJson(raw_ostream &OS, const Finding &F) {
  json::OStream Json(OS);
  auto Text = [&](StringRef Key, StringRef Value) {
    Json.attribute(Key, json::isUTF8(Value)
                            ? json::Value(Value)
                            : json::Value(json::fixUTF8(Value)));
  };
  Json.object([&] {
    Text("file", F.Path);
    Json.attribute("line", F.Where.Line);
    Json.attribute("column", F.Where.Column);
    Text("level", levelName(F.Level));
    Text("function", F.Function);
    Text(F.TagKey, F.Tag);
    Text("message", F.Message);
  });
}

/// Percent-encodes what would end a field of a GitHub workflow command.
static std::string escapeForGitHub(StringRef Text, StringRef AlsoSpecial = "") {
  std::string Result;
  for (char C : Text)
    if (C == '%' || C == '\r' || C == '\n' || AlsoSpecial.contains(C))
      Result += "%" + toHex(StringRef(&C, 1));
    else
      Result += C;
  return Result;
}

void addFinding(std::string &Report, OutputFormat Format, const Finding &F) {
  raw_string_ostream OS(Report);
  switch (Format) {
  case OutputFormat::Text:
    OS << F.Path << ':' << F.Where.Line << ':' << F.Where.Column << ": "
       << levelName(F.Level) << ": " << F.Message << " [" << F.Tag << "]\n";
    return;
  case OutputFormat::Json:
    OS << "  ";
    printJson(OS, F);
    OS << ",\n";
    return;
  case OutputFormat::GitHub:
    OS << "::" << (F.Level == Finding::Note ? "notice" : levelName(F.Level))
       << " file=" << escapeForGitHub(F.Path, ":,") << ",line=" << F.Where.Line
       << ",col=" << F.Where.Column << ",title=" << escapeForGitHub(F.Tag, ":,")
       << "::" << escapeForGitHub(F.Message) << '\n';
    return;
  }
}

std::string finishReport(std::string Report, OutputFormat Format) {
  if (Format != OutputFormat::Json)
    return Report;
  if (Report.empty())
    return "[]\n";
  return ("[\n" + StringRef(Report).drop_back(strlen(",\n")) + "\n]\n").str();
}

} // namespace mirfix
