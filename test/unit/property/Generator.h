// Makes random valid functions, full of what the passes look for and of the
// traps that they must avoid.

#ifndef MIRFIX_TEST_UNIT_PROPERTY_GENERATOR_H
#define MIRFIX_TEST_UNIT_PROPERTY_GENERATOR_H

#include "passes/isa/Gpu.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mirfix::property {

struct TestGpu {
  TestGpu(StringRef Name, StringRef Features = "");

  StringRef Name, Features;
  Gpu Model;
  bool UsesTrue16;
};

enum class Form { SSA, NonSSA, Allocated };

/// A seed for the function as a whole, then one for each step of its code. Any
/// steps may be left out, which is how a failing function shrinks.
using Recipe = std::pair<uint32_t, std::vector<uint32_t>>;

/// Our passes must take any valid MIR. llc's need take only what a selector
/// makes: SSA form, structured control flow, and stores as the only results.
enum class Consumer { Passes, Llc };

/// A file with a RUN line for the GPU, and one function for each recipe.
std::string generateFile(const TestGpu &Target, ArrayRef<Recipe> Recipes,
                         Consumer For = Consumer::Passes);

} // namespace mirfix::property

#endif
