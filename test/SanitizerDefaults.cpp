// What ASan needs in order to run our programs.
//
// They survive LLVM's crashes themselves, and leak what those may have damaged.
// LLVM's own code is not instrumented, so it would not undo the poisoning that
// its headers do in ours.

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "handle_segv=0:detect_leaks=0:allow_user_poisoning=0";
}
