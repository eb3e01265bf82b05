#include "tool/commands/Reporter.h"

#include "tool/support/Escape.h"
#include "tool/support/Output.h"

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

static std::string wholeMessage(const Diagnostic &D) {
  return D.Details.empty() ? D.Message : D.Message + "\n" + D.Details;
}

static std::string toJson(const Diagnostic &D) {
  std::string Record;
  raw_string_ostream OS(Record);
  json::OStream Json(OS);
  auto Text = [&](StringRef Key, StringRef Value) {
    Json.attribute(Key, json::isUTF8(Value)
                            ? json::Value(Value)
                            : json::Value(json::fixUTF8(Value)));
  };
  Json.object([&] {
    Text("file", D.Path);
    Json.attribute("line", D.Where.Line);
    Json.attribute("column", D.Where.Column);
    Text("level", severityName(D.Level));
    Text("function", D.Function);
    if (!D.Pass.empty())
      Text("pass", D.Pass);
    if (!D.Verdict.empty())
      Text("verdict", D.Verdict);
    Text("message", wholeMessage(D));
  });
  // See Escape.h.
  return join(split(Record, "##["), "##\\u005b");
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

static std::string toAnnotation(const Diagnostic &D) {
  SmallVector<std::string, 4> Properties;
  if (!D.Path.empty())
    Properties.push_back("file=" + escapeForGitHub(D.Path, ":,"));
  if (D.Where.Line != 0)
    Properties.push_back("line=" + utostr(D.Where.Line));
  if (D.Where.Line != 0 && D.Where.Column != 0)
    Properties.push_back("col=" + utostr(D.Where.Column));
  if (StringRef Title = D.Pass.empty() ? D.Verdict : D.Pass; !Title.empty())
    Properties.push_back("title=" + escapeForGitHub(Title, ":,"));
  StringRef Level =
      D.Level == Severity::Note ? "notice" : severityName(D.Level);
  return ("::" + Level + (Properties.empty() ? "" : " ") +
          join(Properties, ",") + "::" + escapeForGitHub(wholeMessage(D)))
      .str();
}

static constexpr StringRef AfterRecord = ",\n";

void Report::addFinding(const Diagnostic &D) {
  if (Format == OutputFormat::Json)
    Output.append("  ").append(toJson(D)).append(AfterRecord);
  else
    Output.append(Format == OutputFormat::Text ? D.text() : toAnnotation(D))
        .append("\n");
}

void Report::addVerdict(const Diagnostic &D) {
  if (Format != OutputFormat::Text)
    return addFinding(D);
  Output += escapeLine(D.Message) + "\n";
  if (!D.Details.empty())
    Output += escapeLines(D.Details) + "\n";
}

void Report::addDiagnostic(const Diagnostic &D) {
  Errors += D.text() + "\n";
  if (Format != OutputFormat::Text)
    addFinding(D);
}

void Report::addLog(StringRef Lines) { Errors += escapeLines(Lines); }

void Reporter::printOutput(StringRef Text) {
  if (!CanPrint || Text.empty())
    return;
  if (Error E = writeOutput("-", Text)) {
    CanPrint = false;
    fail(std::move(E));
  }
}

ExitCode Reporter::printHelp(StringRef Text) {
  Format = OutputFormat::Text;
  printOutput(Text);
  return ExitCode::Done;
}

void Reporter::print(const Report &Part) {
  assert((Part.Output.empty() || Part.Format == Format) && "formats differ");
  if (Format == OutputFormat::Json)
    Records += Part.Output;
  else
    printOutput(Part.Output);
  errs() << Part.Errors;
}

void Reporter::diagnose(const Diagnostic &D) {
  Report One = {Format};
  One.addDiagnostic(D);
  print(One);
}

void Reporter::log(StringRef Lines) { errs() << escapeLines(Lines); }

void Reporter::fail(Error E) {
  HasFailed = true;
  diagnose(toDiagnostic(std::move(E)));
}

ExitCode Reporter::finish(ExitCode Code) {
  if (StringRef All = Records; Format == OutputFormat::Json)
    printOutput(All.consume_back(AfterRecord) ? ("[\n" + All + "\n]\n").str()
                                              : "[]\n");
  return HasFailed ? ExitCode::Failed : Code;
}

} // namespace mirfix
