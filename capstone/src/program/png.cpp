#include "program/png.h"

#include <fstream>
#include <stdexcept>

namespace tracer {
namespace {

using namespace std::string_literals;

std::string high_byte_first(uint32_t number) {
  return {char(number >> 24), char(number >> 16), char(number >> 8),
          char(number)};
}

std::string low_byte_first(uint16_t number) {
  return {char(number), char(number >> 8)};
}

uint32_t crc32(const std::string& bytes) {
  uint32_t remainder = ~0u;
  for (const uint8_t byte : bytes) {
    remainder ^= byte;
    for (int bit = 0; bit < 8; ++bit) {
      remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320 : 0);
    }
  }
  return ~remainder;
}

uint32_t adler32(const std::string& bytes) {
  uint32_t sum = 1;
  uint32_t sum_of_sums = 0;
  for (const uint8_t byte : bytes) {
    sum = (sum + byte) % 65521;
    sum_of_sums = (sum_of_sums + sum) % 65521;
  }
  return sum_of_sums << 16 | sum;
}

// A zlib stream whose blocks are all stored as they are.
std::string stored(const std::string& bytes) {
  constexpr size_t kLargestBlock = 65535;
  std::string stream = "\x78\x01";
  for (size_t start = 0; start < bytes.size(); start += kLargestBlock) {
    const std::string block = bytes.substr(start, kLargestBlock);
    const bool is_last = start + block.size() == bytes.size();
    stream += char(is_last) + low_byte_first(block.size()) +
              low_byte_first(~block.size()) + block;
  }
  return stream + high_byte_first(adler32(bytes));
}

std::string chunk(const std::string& type, const std::string& data) {
  return high_byte_first(data.size()) + type + data +
         high_byte_first(crc32(type + data));
}

}  // namespace

void write_png(const std::string& path, const Picture& picture) {
  std::string rows;
  const int row_size = 3 * picture.width;
  for (int row = 0; row < picture.height; ++row) {
    const auto start = picture.levels.begin() + row * row_size;
    rows += '\0';  // The row's levels are not predicted from their neighbours.
    rows.append(start, start + row_size);
  }
  const std::string eight_bit_colour = "\x08\x02\0\0\0"s;
  const std::string header = high_byte_first(picture.width) +
                             high_byte_first(picture.height) + eight_bit_colour;
  std::ofstream file(path, std::ios::binary);
  file << "\x89PNG\r\n\x1a\n"
       << chunk("IHDR", header) << chunk("IDAT", stored(rows))
       << chunk("IEND", "");
  file.close();
  if (!file) throw std::runtime_error("cannot write " + path);
}

}  // namespace tracer
