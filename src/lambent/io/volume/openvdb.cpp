// OpenVDB files are read by that library's own Python module, as an importer: see vdb_importer.py.
#include <nlohmann/json.hpp>

#include <cstdlib>

#include "lambent/base/installation.hpp"
#include "lambent/io/image/byte_reader.hpp"
#include "lambent/io/importer/replies.hpp"
#include "lambent/io/volume/stored_grid.hpp"

namespace lambent::volume {
namespace {

importer::Message ask(importer::Process& process, const nlohmann::json& request,
                      std::string_view data = "") {
  process.begin_task();
  process.send(request, data);
  importer::Message reply = process.receive();
  if (const auto error = reply.json.find("error")) throw InputError(importer::one_line(*error));
  return reply;
}

GridBuilder::Index read_index(const JsonValue& array) {
  const auto at = [&](size_t axis) {
    return static_cast<int64_t>(array[axis].number(INT32_MIN, INT32_MAX));
  };
  if (array.size() != 3) array.fail("expected three numbers");
  return {at(0), at(1), at(2)};
}

/// The data is blocks, each of three 32-bit numbers for its corner and then its samples.
Grid read_blocks(const importer::Message& reply, uint32_t channels, const WarningSink& warn) {
  const JsonValue& json = reply.json;
  GridBuilder builder(read_index(json.at("first")), read_index(json.at("last")), channels);
  std::vector<float> block(channels * GridBuilder::block_samples);
  for (ByteReader reader(reply.data); !reader.rest().empty();) {
    const auto [x, y, z] = reader.little_endian<std::array<int32_t, 3>>();
    reader.take(std::span(block).size_bytes())
        .copy(reinterpret_cast<char*>(block.data()), std::string_view::npos);
    builder.add_block({x, y, z}, block);
  }
  const auto column = [&](const char* key) { return importer::read_vector(json.at(key)); };
  return finish_grid(std::move(builder),
                     {column("x_axis"), column("y_axis"), column("z_axis"), column("origin")},
                     json.at("is_level_set").boolean(), warn);
}

}  // namespace

std::vector<StoredGrid> list_openvdb(std::string_view bytes) {
  const char* chosen = std::getenv("LAMBENT_VDB_PYTHON");
  const std::string python = chosen != nullptr ? chosen : "/usr/bin/python3";
  const std::string advice =
      "it needs OpenVDB. Install python3-openvdb, or set LAMBENT_VDB_PYTHON to a Python that has "
      "its "
      "module, or convert the file with nanovdb_convert";
  if (std::error_code error; !std::filesystem::exists(python, error)) throw InputError(advice);
  const std::optional<std::filesystem::path> helper = find_installed("vdb_helper/vdb_importer.py");
  if (!helper) throw SystemError("this installation lacks the folder vdb_helper");
  const auto process = std::make_shared<importer::Process>(
      importer::Program{"OpenVDB", {python, "-E", "-B", *helper}});
  const importer::Message listing = ask(*process, {{"advice", advice}}, bytes);
  std::vector<StoredGrid> grids;
  for (const JsonValue& grid : listing.json.at("grids").elements()) {
    const auto channels = static_cast<uint32_t>(grid.at("channels").integer(0, 3));
    grids.push_back(
        {importer::name_in(grid), channels, [=, index = grids.size()](const WarningSink& warn) {
           return read_blocks(ask(*process, {{"grid", index}}), channels, warn);
         }});
  }
  return grids;
}

}  // namespace lambent::volume
