// The URIs by which glTF names buffers and images. Errors give the cause alone.
#pragma once

#include <string>
#include <string_view>

namespace lambent::gltf {

bool is_data_uri(std::string_view uri);

/// The bytes that a data URI holds (RFC 2397).
std::string decode_data_uri(std::string_view uri);

/// The name of the file that `uri` refers to. Throws InputError if it has a host.
std::string file_name_in_uri(std::string_view uri);

}  // namespace lambent::gltf
