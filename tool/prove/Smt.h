// Writes nodes and conditions in SMT-LIB, as they are in one lane. Node N is
// the bit vector vN, and decision N the Boolean cN.

#ifndef MIRFIX_TOOL_PROVE_SMT_H
#define MIRFIX_TOOL_PROVE_SMT_H

#include "tool/prove/Graph.h"
#include "tool/prove/Solver.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix::proof {

std::string smtName(Val V);
std::string smtName(Cond C);
std::string smtConstant(uint64_t Bits, unsigned Width = 32);
std::string smtSort(const Expr &E);

/// Whether smtDefinition() says exactly what the node is: it is a constant, a
/// choice, an operation on integers, or a comparison of floats.
bool hasSmtDefinition(const Expr &E);
std::string smtDefinition(const Graph &G, Val V);

/// Gathers a question. Nodes must be added from the oldest to the newest.
class SmtWriter {
public:
  explicit SmtWriter(const Graph &G) : G(G) {}

  /// It may be any value that has only its possible bits.
  void declare(Val V);
  /// The arguments and atoms that the text names must have been added.
  void define(Val V, const std::string &As);
  void define(const std::string &Name, StringRef Sort, const std::string &As);
  std::string nameOf(Cond C);
  void require(const Twine &Formula);

  Solver::Question Asked;

private:
  const Graph &G;
  DenseSet<unsigned> Decisions;
};

} // namespace mirfix::proof

#endif
