// No damage gets past the reader of binaries, and no forgery crashes it.
// RUN: %build && %t

#include "Inputs/Harness.h"

#include <cstring>
#include <random>

static void expectRefused(const std::string &Bytes,
                          int Line = __builtin_LINE()) {
  expect(!fromBinary(Bytes), Line);
  expectEqual(Status, CL_INVALID_BINARY, Line);
}

/// Set the checksum as the documentation says.
static std::string withChecksum(std::string Bytes) {
  uint32_t CRC = ~0u;
  for (unsigned char Byte : Bytes.substr(16)) {
    CRC ^= Byte;
    for (int Bit = 0; Bit < 8; ++Bit)
      CRC = CRC >> 1 ^ (CRC & 1 ? 0xEDB88320 : 0);
  }
  CRC = ~CRC;
  std::memcpy(&Bytes[12], &CRC, sizeof(CRC));
  return Bytes;
}

static void damage(const std::string &Good) {
  expect(withChecksum(Good) == Good);
  for (size_t I = 0; I < Good.size(); ++I) {
    if (I)
      expectRefused(Good.substr(0, I));
    std::string Flipped = Good;
    Flipped[I] ^= 1 << I % 8;
    expectRefused(Flipped);
  }
  expectRefused(Good + '\0');
  std::string Newer = Good;
  ++Newer[8];
  expectRefused(Newer);
}

static void forge(const std::string &Good) {
  std::mt19937 Random(1);
  int Accepted = 0, Rounds = 3000;
  for (int Round = 0; Round < Rounds; ++Round) {
    std::string Bytes = Good;
    for (int Edits = 1 + Random() % 3; Edits; --Edits) {
      // Half of the edits go to the end, where the description is.
      size_t Span = Random() % 2 ? Bytes.size() - 16 : 30;
      Bytes[Bytes.size() - 1 - Random() % Span] = Random();
    }
    if (cl_program P = fromBinary(withChecksum(Bytes))) {
      binaryOf(P);
      clReleaseProgram(P);
      ++Accepted;
    } else {
      expectEqual(Status, CL_INVALID_BINARY);
    }
  }
  expect(Accepted && Accepted < Rounds);
}

/// The code of \p Binary alone has no checksum, so its own rules must tell.
static void damageBare(const std::string &Binary) {
  std::string Code = codeOf(Binary);
  expect(fromBinary(Code));
  for (size_t Cut : {4, 20, 64, 200})
    expectRefused(Code.substr(0, Cut));
  expectRefused(Code.replace(60, 100, 100, '\xFF'));
}

int main() {
  setUp();
  cl_program Object = object(storing("1"), "-cl-kernel-arg-info");
  for (const std::string &Good :
       {binaryOf(Object), binaryOf(linked({Object}))}) {
    damage(Good);
    forge(Good);
    damageBare(Good);
  }

  // Only the linker reads bitcode, and it runs as a process of its own.
  std::string Forged = binaryOf(Object);
  tryLink({fromBinary(withChecksum(Forged.replace(100, 500, 500, 'x')))});
  expectEqual(Status, CL_LINK_PROGRAM_FAILURE);

  expect(!fromBinary(""));
  expectEqual(Status, CL_INVALID_VALUE);
}
