#include "tool/prove/Solver.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FormatVariadic.h"

#include <z3.h>

namespace mirfix::proof {
namespace {

/// Linking to it would make every command pay for loading it.
struct Z3Library {
  sys::DynamicLibrary Loaded =
      sys::DynamicLibrary::getPermanentLibrary(MIRFIX_Z3_LIBRARY);

  template <typename Function> Function *find(const char *Name) {
    return reinterpret_cast<Function *>(Loaded.getAddressOfSymbol(Name));
  }

  decltype(Z3_mk_context) *MakeContext =
      find<decltype(Z3_mk_context)>("Z3_mk_context");
  decltype(Z3_del_context) *DeleteContext =
      find<decltype(Z3_del_context)>("Z3_del_context");
  decltype(Z3_set_error_handler) *SetErrorHandler =
      find<decltype(Z3_set_error_handler)>("Z3_set_error_handler");
  decltype(Z3_eval_smtlib2_string) *Evaluate =
      find<decltype(Z3_eval_smtlib2_string)>("Z3_eval_smtlib2_string");
};

const Z3Library &z3() {
  static const Z3Library Library;
  return Library;
}

} // namespace

Solver::~Solver() {
  if (Context)
    z3().DeleteContext(static_cast<Z3_context>(Context));
}

std::string Solver::send(const std::string &Commands) {
  if (!Context) {
    Context = z3().MakeContext(nullptr);
    z3().SetErrorHandler(static_cast<Z3_context>(Context), nullptr);
  }
  return z3().Evaluate(static_cast<Z3_context>(Context), Commands.c_str());
}

Solver::Answer Solver::ask(const Question &Asked, unsigned WorkLimit) {
  if (!z3().Loaded.isValid())
    return {};
  constexpr StringLiteral Tactic = "(then solve-eqs smt)";
  std::string Reply =
      send(formatv("(push){0}(set-option :rlimit {1})(check-sat-using {2})"
                   "(set-option :rlimit 0)",
                   Asked.Text, WorkLimit, Tactic));
  // Any error would be part of the reply.
  assert(!StringRef(Reply).contains("unknown constant") && "a bad question");
  Answer Result{Reply == "unsat\n" ? Answer::Impossible
                : Reply == "sat\n" ? Answer::Possible
                                   : Answer::NotKnown};
  for (const std::string &Name : Asked.Wanted) {
    if (Result.Is != Answer::Possible)
      break;
    std::string Value = send("(eval " + Name + " :completion true)");
    if (!to_integer(StringRef(Value).trim().substr(2),
                    Result.Values.emplace_back(), 16))
      Result = {};
  }
  send("(pop)");
  return Result;
}

} // namespace mirfix::proof
