// Asks for huge pages under tensors. Without them, touching fresh memory takes much of a short command's
// time.
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

void* operator new(std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  void* block = std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  if (bytes >= 2 * huge_page) {
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(block) % huge_page;
    madvise(static_cast<char*>(block) + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
  }
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
