// Registers the bare header of a cubin as a program's device code.

#include <elf.h>
#include <stddef.h>

struct Image {
  void *Start, *End, *EntriesBegin, *EntriesEnd;
};

struct Binary {
  int NumImages;
  struct Image *Images;
  void *EntriesBegin, *EntriesEnd;
};

// NOLINTNEXTLINE(readability-identifier-naming)
void __tgt_register_lib(struct Binary *);

static void registerCubin(unsigned char ABIVersion, unsigned Flags) {
  static Elf64_Ehdr Header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
                                          ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                              .e_type = ET_EXEC,
                              .e_machine = EM_CUDA,
                              .e_ehsize = sizeof(Header)};
  Header.e_ident[EI_ABIVERSION] = ABIVersion;
  Header.e_flags = Flags;
  static struct Image Image = {&Header, &Header + 1, NULL, NULL};
  static struct Binary Binary = {1, &Image, NULL, NULL};
  __tgt_register_lib(&Binary);
}
