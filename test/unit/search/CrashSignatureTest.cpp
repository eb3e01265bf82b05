// What counts as failing in the same way.

#include "tool/search/CrashSignature.h"

#include <gtest/gtest.h>

namespace crash_signature_test {

using namespace mirfix;

namespace {

std::string signatureOf(StringRef Output) {
  return crashSignature({ExitStatus::Signalled, SIGSEGV}, Output);
}

TEST(CrashSignature, IsTheFirstVerifierLine) {
  EXPECT_EQ(signatureOf("# After SI Fold Operands\n"
                        "*** Bad machine code: Illegal immediate ***\n"
                        "*** Bad machine code: Another ***\n"
                        "LLVM ERROR: Found 2 machine code errors.\n"),
            "*** Bad machine code: Illegal immediate ***");
}

TEST(CrashSignature, MasksNumbersAndAddresses) {
  EXPECT_EQ(signatureOf("LLVM ERROR: cannot select %12 at 0x55fe0a\n"),
            "LLVM ERROR: cannot select %N at N");
  EXPECT_EQ(signatureOf("llc: A.cpp:41: void f(): Assertion `X' failed.\n"),
            "llc: A.cpp:N: void f(): Assertion `X' failed.");
}

TEST(CrashSignature, KeepsTheMessageOfAnUnreachable) {
  EXPECT_EQ(signatureOf("bad kind\nUNREACHABLE executed at A.cpp:7!\n"),
            "bad kind: UNREACHABLE executed at A.cpp:N!");
}

TEST(CrashSignature, IsThePassAndTopFramesForABareSignal) {
  EXPECT_EQ(
      signatureOf(
          "1.\tRunning pass 'Function Pass Manager' on module 'a.mir'.\n"
          "2.\tRunning pass 'SI Fold Operands' on function '@f'\n"
          "0  libLLVM.so 0x00007f01 llvm::sys::PrintStackTrace(int) + 57\n"
          "1  libc.so.6  0x00007f02\n"
          "2  libLLVM.so 0x00007f12345 llvm::Reg::id() const + 4\n"
          "3  libLLVM.so 0x00007f6789a\n"
          "4  libLLVM.so 0x00007f03 llvm::run(int) + 9\n"
          "5  llc        0x00007f04 main + 1\n"
          "6  libc.so.6  0x00007f05\n"),
      "signal 11 (Segmentation fault), Running pass 'SI Fold Operands', "
      "at llvm::Reg::id < 89a < llvm::run");
}

TEST(CrashSignature, ReadsSymbolizedFrames) {
  EXPECT_EQ(
      signatureOf(" #0 0x01 SignalHandler(int) Signals.cpp:0:0\n"
                  " #1 0x02 (/lib/libc.so.6+0x3c050)\n"
                  " #2 0x03 (anonymous namespace)::Fold::run(int) /a.cpp:3:1\n"
                  " #3 0x7f6789a (/lib/libLLVM.so+0x189a)\n"
                  " #4 0x05 main /src/llc.cpp:400:2\n"),
      "signal 11 (Segmentation fault), at Fold::run < 89a < main");
}

TEST(CrashSignature, IsTheExitCodeWhenNothingIsPrinted) {
  EXPECT_EQ(crashSignature({ExitStatus::Exited, 3}, ""), "exit code 3");
}

} // namespace

} // namespace crash_signature_test
