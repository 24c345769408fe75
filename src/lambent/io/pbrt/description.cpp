#include "lambent/io/pbrt/description.hpp"

#include "lambent/io/conversion/quantities.hpp"
#include "lambent/io/pbrt/tokens.hpp"

namespace lambent::pbrt {
namespace {

Vec3d vector_at(std::span<const double> numbers, size_t first = 0) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

Transform matrix_of(const std::array<double, 16>& columns) {
  std::array<double, 16> rows{};
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = columns[i % 4 * 4 + i / 4];
  return affine_from_rows(rows);
}

class Parser {
 public:
  explicit Parser(Source& source) : source_(source) {
    const auto by_default = [&](const char* kind, const char* type) {
      return Placed{{source.place, kind, type}};
    };
    scene_.camera = by_default("Camera", "perspective");
    scene_.film = by_default("Film", "rgb");
    scene_.sampler = by_default("Sampler", "zsobol");
    scene_.filter = by_default("PixelFilter", "gaussian");
    scene_.integrator = by_default("Integrator", "volpath");
  }

  Description parse() && {
    parse(source_.main_file());
    if (!has_world_)
      throw InputError("there is no WorldBegin; render the scene that includes this file");
    return std::move(scene_);
  }

 private:
  struct State {
    Transform transform;
    bool is_for_end_time = false;  ///< Transforms then apply to the end of a motion alone.
    Attributes attributes;
    std::vector<ShapeStatement>* object = nullptr;
  };

  void parse(const SourceText& file) {
    for (Tokens tokens(file, source_); !tokens.has_ended();) {
      const std::string_view directive = tokens.word();
      statement_ = source_.place;
      if (!(read_transform(directive, tokens) || read_structure(directive, tokens) ||
            read_attribute(directive, tokens) || read_option(directive, tokens) ||
            read_content(directive, tokens))) {
        throw InputError(in_quotes(directive) + " is not a statement of pbrt-v4");
      }
    }
  }

  Placed entity(std::string_view kind, std::string type, Tokens& tokens) {
    limits::entities.check(++entity_count_);
    return {{statement_, std::string(kind), std::move(type), tokens.parameters()},
            state_.transform};
  }
  Placed entity(std::string_view kind, Tokens& tokens) {
    return entity(kind, tokens.string(), tokens);
  }

  bool read_transform(std::string_view directive, Tokens& tokens) {
    Transform result = state_.transform;
    if (directive == "Identity") {
      result = {};
    } else if (directive == "Translate") {
      result = result * Transform::translation(vector_at(tokens.numbers<3>()));
    } else if (directive == "Scale") {
      result = result * Transform::scaling(vector_at(tokens.numbers<3>()));
    } else if (directive == "Rotate") {
      const auto numbers = tokens.numbers<4>();
      result = result * checked_rotation(vector_at(numbers, 1), numbers[0]);
    } else if (directive == "LookAt") {
      const auto numbers = tokens.numbers<9>();
      result = result *
               look_at(vector_at(numbers), vector_at(numbers, 3), vector_at(numbers, 6)).inverse();
    } else if (directive == "Transform") {
      result = matrix_of(tokens.numbers<16>());
    } else if (directive == "ConcatTransform") {
      result = result * matrix_of(tokens.numbers<16>());
    } else if (directive == "CoordinateSystem") {
      coordinate_systems_[tokens.string()] = result;
    } else if (directive == "CoordSysTransform") {
      result = named(coordinate_systems_, "coordinate system", tokens.string());
    } else {
      return false;
    }
    if (!is_finite(result)) throw InputError("the transform is not finite");
    if (!state_.is_for_end_time) state_.transform = result;
    return true;
  }

  bool read_structure(std::string_view directive, Tokens& tokens) {
    if (directive == "Include" || directive == "Import") {
      const State outer = state_;
      source_.include(tokens.string(), [&](const SourceText& file) { parse(file); });
      if (directive == "Import") state_ = outer;
    } else if (directive == "WorldBegin") {
      has_world_ = true;
      state_.is_for_end_time = false;
      coordinate_systems_["world"] = state_.transform = {};
    } else if (directive == "AttributeBegin" || directive == "TransformBegin" ||
               directive == "ObjectBegin") {
      limits::open_blocks.check(stack_.size() + 1);
      stack_.push_back(state_);
      if (directive == "ObjectBegin") (state_.object = &scene_.objects[tokens.string()])->clear();
    } else if (directive == "AttributeEnd" || directive == "TransformEnd" ||
               directive == "ObjectEnd") {
      if (stack_.empty()) throw InputError(fmt::format("{} ends nothing", directive));
      if (directive == "TransformEnd") stack_.back().attributes = state_.attributes;
      state_ = stack_.back();
      stack_.pop_back();
    } else {
      return directive == "WorldEnd";
    }
    return true;
  }

  const std::string* medium_named(const std::string& name) {
    return name.empty() ? nullptr : &*scene_.medium_names.insert(name).first;
  }

  bool read_attribute(std::string_view directive, Tokens& tokens) {
    Attributes& attributes = state_.attributes;
    if (directive == "Material" || directive == "NamedMaterial") {
      attributes.material = &scene_.unnamed.emplace_back(entity(directive, tokens));
    } else if (directive == "AreaLightSource") {
      attributes.area_light = &scene_.unnamed.emplace_back(entity(directive, tokens));
    } else if (directive == "ReverseOrientation") {
      attributes.is_reversed = !attributes.is_reversed;
    } else if (directive == "MediumInterface") {
      attributes.inside = medium_named(tokens.string());
      attributes.outside =
          tokens.is_at_string() ? medium_named(tokens.string()) : attributes.inside;
    } else if (directive == "ActiveTransform") {
      state_.is_for_end_time = tokens.word() == "EndTime";
      if (state_.is_for_end_time) source_.warn("animated transforms stay where they start");
    } else if (directive == "TransformTimes") {
      tokens.numbers<2>();
    } else {
      return false;
    }
    return true;
  }

  bool read_option(std::string_view directive, Tokens& tokens) {
    for (Placed* option :
         {&scene_.camera, &scene_.film, &scene_.sampler, &scene_.filter, &scene_.integrator}) {
      if (directive != option->kind) continue;
      *option = entity(directive, tokens);
      if (option == &scene_.camera) {
        coordinate_systems_["camera"] = option->to_world = checked_inverse(state_.transform);
        scene_.camera_medium = state_.attributes.outside;
      }
      return true;
    }
    if (directive == "Accelerator") {
      entity(directive, tokens);
    } else if (directive == "Option") {
      const Placed option = entity(directive, "", tokens);
      source_.reading(option, [] {});
    } else if (directive == "ColorSpace" || directive == "Attribute") {
      if (const Placed ignored = entity(directive, tokens); ignored.type != "srgb")
        source_.drop(ignored);
    } else {
      return false;
    }
    return true;
  }

  bool read_content(std::string_view directive, Tokens& tokens) {
    if (directive == "Shape") {
      (state_.object != nullptr ? *state_.object : scene_.shapes)
          .push_back({entity(directive, tokens), state_.attributes});
    } else if (directive == "LightSource") {
      scene_.lights.push_back(entity(directive, tokens));
    } else if (directive == "ObjectInstance") {
      if (state_.object != nullptr) throw InputError("an object cannot hold instances");
      scene_.instances.push_back(entity(directive, tokens));
    } else if (directive == "Texture") {
      const std::string name = tokens.string();
      auto& textures =
          tokens.string() == "float" ? scene_.float_textures : scene_.spectrum_textures;
      textures.insert_or_assign(name, entity(directive, tokens));
    } else if (directive == "MakeNamedMaterial" || directive == "MakeNamedMedium") {
      const bool is_material = directive == "MakeNamedMaterial";
      Placed made = entity(is_material ? "Material" : "Medium", tokens);
      const std::string name = std::exchange(made.type, made.required_text("type"));
      (is_material ? scene_.materials : scene_.media).insert_or_assign(name, std::move(made));
    } else {
      return false;
    }
    return true;
  }

  Source& source_;
  Description scene_;
  State state_;
  std::vector<State> stack_;
  std::map<std::string, Transform, std::less<>> coordinate_systems_;
  Place statement_;
  uint64_t entity_count_ = 0;
  bool has_world_ = false;
};

}  // namespace

Description describe_scene(Source& source) { return Parser(source).parse(); }

}  // namespace lambent::pbrt
