#include "import/tflite/attachments.h"

#include <minizip/unzip.h>

#include <array>
#include <cstdio>
#include <memory>

#include "base/metadata_keys.h"

namespace nngen::tflite_import {
namespace {

constexpr int most_attachments = 32;
constexpr uLong most_attachment_bytes = 1 << 20;

// Minizip's own functions work on any FILE.
unzFile open_zip_in(const std::string& bytes) {
  zlib_filefunc_def functions;
  fill_fopen_filefunc(&functions);
  functions.opaque = const_cast<std::string*>(&bytes);
  functions.zopen_file = [](voidpf opaque, const char*, int) -> voidpf {
    auto& memory = *static_cast<std::string*>(opaque);
    return fmemopen(memory.data(), memory.size(), "rb");
  };
  return unzOpen2("", &functions);
}

void add_current_file(unzFile zip, Metadata& files) {
  unz_file_info info;
  std::array<char, 256> letters{};
  if (unzGetCurrentFileInfo(zip, &info, letters.data(), letters.size() - 1, nullptr, 0, nullptr, 0) != UNZ_OK)
    return;
  const std::string name = letters.data();
  if (!name.ends_with(".txt") && !name.ends_with(".json")) return;
  if (info.uncompressed_size > most_attachment_bytes || unzOpenCurrentFile(zip) != UNZ_OK) return;
  std::string text(info.uncompressed_size, '\0');
  const bool is_whole = unzReadCurrentFile(zip, text.data(), text.size()) == std::ssize(text);
  if (unzCloseCurrentFile(zip) == UNZ_OK && is_whole) files[metadata_key::attached_file + name] = text;
}

}  // namespace

Metadata attached_files(const std::string& bytes) {
  Metadata files;
  const std::unique_ptr<void, decltype(&unzClose)> zip(open_zip_in(bytes), unzClose);
  for (int i = 0; zip && i < most_attachments; ++i) {
    add_current_file(zip.get(), files);
    if (unzGoToNextFile(zip.get()) != UNZ_OK) break;
  }
  return files;
}

}  // namespace nngen::tflite_import
