// `lambent devices`.
#include "cli/workplace.hpp"

namespace lambent::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST_P(CliRender, DevicesListsOneThatRenders) {
  EXPECT_THAT(succeed({"devices"}).output, HasSubstr(GetParam()));
  const Json devices = Json::parse(succeed({"devices", "--json"}).output).at("devices");
  const auto device = std::ranges::find_if(devices, [](const Json& entry) {
    return entry.at("usable") == true && entry.at("id").get<std::string>().starts_with(GetParam());
  });
  ASSERT_NE(device, devices.end());
  const std::string id = device->at("id");
  EXPECT_THAT(stats({"ball.json", "--device", id}).at("device").get<std::string>(), StartsWith(id));
}

TEST_F(Cli, DevicesSaysWhyThereIsNoGpu) {
  EXPECT_THAT(succeed({"devices"}, {.hide_gpus = true}).output, HasSubstr("not usable: "));
  const Json json = Json::parse(succeed({"devices", "--json"}, {.hide_gpus = true}).output);
  EXPECT_EQ(json.at("devices").size(), 1U);
  EXPECT_TRUE(json.at("cuda_problem").is_string());
}

}  // namespace
}  // namespace lambent::test
