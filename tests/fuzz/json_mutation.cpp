#include "fuzz/json_mutation.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <random>

#include "fuzz/bundle.hpp"

namespace lambent::fuzz {
namespace {

constexpr auto awkward_numbers = std::to_array<double>(
    {0,          1,      2,      3,      4,    5,    6,     8,     12,     16,     -1,    0.5,
     255,        5120,   5121,   5122,   5123, 5125, 5126,  65535, 0x1p20, 0x1p27, 1e9,   0x1p31,
     0x1p32 - 1, 0x1p32, 0x1p53, 0x1p64, 1e19, 3e38, -3e38, 1e300, 1e-20,  1e-45,  1e-320});

std::vector<nlohmann::json*> all_values(nlohmann::json& root) {
  std::vector<nlohmann::json*> values{&root};
  for (size_t next = 0; next < values.size(); ++next) {
    if (!values[next]->is_structured()) continue;
    for (nlohmann::json& child : *values[next]) values.push_back(&child);
  }
  return values;
}

}  // namespace

std::optional<std::string> mutate_json(std::string_view bundle, unsigned seed) {
  const std::string_view model = bundle.substr(0, bundle.find(side_file_mark));
  // Copying and writing a value recurse.
  if (std::ranges::count(model, '[') + std::ranges::count(model, '{') > 500) return std::nullopt;
  auto root = nlohmann::json::parse(model, nullptr, /*allow_exceptions=*/false);
  if (root.is_discarded()) return std::nullopt;

  std::mt19937 random(seed);
  const auto pick = [&](auto& range) -> auto& {
    return *std::next(range.begin(), static_cast<ptrdiff_t>(random() % range.size()));
  };
  const std::vector<nlohmann::json*> values = all_values(root);
  nlohmann::json& value = *pick(values);
  if (value.is_number() && random() % 8 != 0) {
    value = pick(awkward_numbers);
  } else if (value.is_array() && !value.empty() && random() % 2 == 0) {
    value.push_back(nlohmann::json(pick(value)));
  } else if (value.is_structured() && !value.empty() && random() % 4 != 0) {
    value.erase(std::next(value.begin(), static_cast<ptrdiff_t>(random() % value.size())));
  } else {
    value = nlohmann::json(*pick(values));
  }
  return root.dump().append(bundle.substr(model.size()));
}

}  // namespace lambent::fuzz
