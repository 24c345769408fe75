// Few mutants would pass a checkpoint's lengths and checksum. So its bundle is the JSON header,
// followed by the pixels as the side file "film", and the rest is made to fit. Any other bundle is
// the file as it stands.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lambent::fuzz {

std::vector<std::string> checkpoint_seeds();
void read_checkpoint(std::string_view bundle, const std::filesystem::path& path);

}  // namespace lambent::fuzz
