// Settings as they are typed on a command line.
#pragma once

#include <map>
#include <string>

#include "lambent/scene/settings.hpp"

namespace lambent::cli {

/// Such as "--max-depth".
std::string option_for(std::string_view setting);

/// Throws InputError if the text is no value for that setting.
void set_setting(Settings& settings, std::string_view wanted, std::string_view text);

/// By name, of those that have a value. `set_setting` reads each back exactly.
using SettingTexts = std::map<std::string_view, std::string>;
SettingTexts texts_of(const Settings& settings);
Settings settings_from(const SettingTexts& texts);

}  // namespace lambent::cli
