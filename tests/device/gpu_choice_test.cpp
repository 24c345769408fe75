#include "lambent/device/gpu_choice.hpp"

#include <gmock/gmock.h>

namespace lambent::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<int> chosen(std::string_view name, std::optional<uint32_t> turn = {}) {
  const cuda::GpuInfo good{.name = "good"};
  DeviceChoice choice = DeviceChoice::parse(name);
  choice.turn = turn;
  return choose_gpus(choice, {{{.name = "old", .problem = "it is too old"}, good, good, good}});
}

TEST(GpuChoice, NamesGiveTheirGpus) {
  EXPECT_THAT(chosen("cuda"), ElementsAre(1));
  EXPECT_THAT(chosen("cuda:all"), ElementsAre(1, 2, 3));
  EXPECT_THAT(chosen("cuda:3,1"), ElementsAre(3, 1));
  EXPECT_THAT(chosen("cuda:2,2"), ElementsAre(2, 2));
}

TEST(GpuChoice, RanksOfAHostTakeThemInTurn) {
  for (uint32_t rank = 0; rank < 7; ++rank) {
    EXPECT_THAT(chosen("auto", rank), ElementsAre(1 + rank % 3));
    EXPECT_THAT(chosen("cuda:all", rank), ElementsAre(1 + rank % 3));
    EXPECT_THAT(chosen("cuda:3,1", rank), ElementsAre(rank % 2 == 0 ? 3 : 1));
  }
}

TEST(GpuChoice, OneThatIsNamedMustBeUsable) {
  EXPECT_THAT([] { chosen("cuda:1,0"); }, ThrowsMessage<SystemError>(HasSubstr("too old")));
  EXPECT_THAT([] { chosen("cuda:1,4"); }, ThrowsMessage<SystemError>(HasSubstr("no cuda:4")));
}

TEST(GpuChoice, MalformedListsAreRefused) {
  for (const char* name : {"cuda:", "cuda:0,", "cuda:,0", "cuda:0,,1", "cuda:0;1", "cuda:0,-1",
                           "cuda:all,0", "cuda:0,99999999999"}) {
    EXPECT_THROW(DeviceChoice::parse(name), InputError) << name;
  }
}

}  // namespace
}  // namespace lambent::test
