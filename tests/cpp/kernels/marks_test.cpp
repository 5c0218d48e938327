#include "winze/kernels/marks.h"

#include <cmath>

#include "each_target.h"
#include "winze/base/random.h"

namespace winze {
namespace {

TEST(Marks, AgreeWithAPlainLoop) {
  for_each_target([] {
    Random random{1, "marks"};
    for (const std::size_t size : {0, 1, 7, 8, 63, 64, 65, 128, 1'001}) {
      std::string text;
      std::vector<double> values;
      std::vector<std::uint32_t> positions;
      std::vector<std::uint8_t> known((size + 7) / 8);
      for (std::uint32_t at = 0; at < size; ++at) {
        const std::size_t kind = random.below(size == 128 ? 4 : 8);
        text += std::string_view(",\xff\0\"ab\x80z", 8)[kind];
        values.push_back(kind < 4 ? std::nan("") : HUGE_VAL);
        if (kind < 4) positions.push_back(at);
        if (kind >= 4) known[at / 8] |= 1 << at % 8;
      }
      EXPECT_EQ(find_marks(text, {',', '\xff', '\0', '"'}), positions);
      std::vector<std::uint8_t> bits(known.size(), 0xaa);
      EXPECT_EQ(mark_known(values, bits.data()), positions.size());
      EXPECT_EQ(bits, known);
    }
  });
}

}  // namespace
}  // namespace winze
