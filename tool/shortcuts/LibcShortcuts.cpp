// LLVM's MIR lexer calls the C library for each character, and for each keyword
// that a word might be. These answer the usual cases without leaving the
// program, which never sets a locale.

#include "tool/shortcuts/Wrap.h"

#include "llvm/ADT/StringExtras.h"

#define BCMP "bcmp"
#define ISALPHA "isalpha"
#define ISALNUM "isalnum"
#define ISBLANK "isblank"

namespace mirfix {

using Compare = int(const unsigned char *, const unsigned char *, size_t);
Compare compareBytes MIRFIX_ORIGINAL(BCMP);
Compare compareFirstByteFirst MIRFIX_WRAPPER(BCMP);

int compareFirstByteFirst(const unsigned char *A, const unsigned char *B,
                          size_t Size) {
  return Size != 0 && *A != *B ? *A - *B : compareBytes(A, B, Size);
}

int isLetter(int C) MIRFIX_WRAPPER(ISALPHA);
int isLetter(int C) { return llvm::isAlpha(char(C)); }

int isLetterOrDigit(int C) MIRFIX_WRAPPER(ISALNUM);
int isLetterOrDigit(int C) { return llvm::isAlnum(char(C)); }

int isSpaceOrTab(int C) MIRFIX_WRAPPER(ISBLANK);
int isSpaceOrTab(int C) { return C == ' ' || C == '\t'; }

} // namespace mirfix
