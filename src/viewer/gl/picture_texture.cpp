#include "viewer/gl/picture_texture.hpp"

#include <fmt/core.h>

#include <bit>

#include "lambent/base/error.hpp"
#include "viewer/embedded.hpp"

namespace lambent::viewer {
namespace {

GLuint link_program(std::string_view vertex_source, std::string_view fragment_source) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] :
       {std::pair{GL_VERTEX_SHADER, vertex_source}, {GL_FRAGMENT_SHADER, fragment_source}}) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    glShaderSource(shader, 1, &text, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint is_linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (is_linked == GL_FALSE) {
    std::array<char, 512> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw SystemError(fmt::format("OpenGL refuses the viewer's shaders: {}", log.data()));
  }
  return program;
}

/// Leaves it bound.
void allocate_texture(GLuint texture, GLint format, Size size) {
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, format, static_cast<GLsizei>(size.width),
               static_cast<GLsizei>(size.height), 0, GL_RGBA, GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  if (glGetError() != GL_NO_ERROR) {
    throw SystemError(
        fmt::format("OpenGL cannot show a picture of {}x{}", size.width, size.height));
  }
}

}  // namespace

PictureTexture::PictureTexture(bool may_use_interop)
    : may_use_interop_(may_use_interop),
      program_(link_program(embedded::cover_shader,
                            std::string(embedded::tone_map_shader).append(embedded::tone_curves))) {
  glGenVertexArrays(1, &no_vertices_);
  glGenFramebuffers(1, &framebuffer_);
  glGenTextures(1, &linear_);
  glGenTextures(1, &mapped_);
}

PictureTexture::~PictureTexture() {
  link_.reset();
  glDeleteTextures(1, &mapped_);
  glDeleteTextures(1, &linear_);
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteVertexArrays(1, &no_vertices_);
  glDeleteProgram(program_);
}

void PictureTexture::make_room(const Snapshot& snapshot) {
  if (snapshot.size().width <= capacity_.width && snapshot.size().height <= capacity_.height)
    return;
  const auto grown = [](uint32_t side, uint32_t needed) {
    return max(side, (needed + 255) / 256 * 256);
  };
  const Size wanted{grown(capacity_.width, snapshot.size().width),
                    grown(capacity_.height, snapshot.size().height)};
  link_.reset();
  capacity_ = {};
  allocate_texture(linear_, GL_RGBA32F, wanted);
  capacity_ = wanted;
}

void PictureTexture::upload(const Snapshot& snapshot) {
  make_room(snapshot);
  // AOVs and denoised pictures come from the host, between those that the GPU holds.
  if (may_use_interop_ && !link_ && snapshot.address().gpu) {
    link_ = GlLink::open(linear_, snapshot);
    may_use_interop_ = link_ != nullptr;
  }
  if (link_ && snapshot.address().gpu) {
    try {
      return link_->copy(snapshot);
    } catch (const SystemError&) {
      // If the fault is the GPU's and not the link's, the copy below reports it.
      link_.reset();
      may_use_interop_ = false;
    }
  }
  on_host_.resize(snapshot.size().area());
  snapshot.read(0, 1, on_host_);
  glBindTexture(GL_TEXTURE_2D, linear_);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, static_cast<GLsizei>(snapshot.size().width),
                  static_cast<GLsizei>(snapshot.size().height), GL_RGBA, GL_FLOAT, on_host_.data());
}

void PictureTexture::tone_map(const Settings& settings, Size shown) {
  const Size size = snapshot_->size();
  allocate_texture(mapped_, GL_RGBA8, size);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, mapped_, 0);
  glViewport(0, 0, static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height));
  glUseProgram(program_);
  const auto uniform = [&](const char* name) { return glGetUniformLocation(program_, name); };
  glUniform1f(uniform("gain"), std::exp2(settings.display.exposure));
  glUniform1i(uniform("tone_map"), static_cast<GLint>(settings.display.tone_map));
  glUniform1i(uniform("transparent"), settings.transparent ? 1 : 0);
  glUniform1i(uniform("checker_size"),
              static_cast<GLint>(max(12 * size.height / shown.height, 1U)));
  glBindTexture(GL_TEXTURE_2D, linear_);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);

  glBindTexture(GL_TEXTURE_2D, mapped_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, size == shown ? GL_NEAREST : GL_LINEAR);
  if (size.width > shown.width * 3 / 2) {
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  }
}

ImTextureID PictureTexture::show(const std::shared_ptr<const Snapshot>& snapshot,
                                 const Settings& settings, Size shown, bool /*is_finished*/) {
  const std::tuple look{settings.display, settings.transparent, shown};
  const bool is_new = std::exchange(snapshot_, snapshot) != snapshot;
  const bool looks_new = std::exchange(look_, look) != look;
  if (is_new) upload(*snapshot);
  if (is_new || looks_new) tone_map(settings, shown);
  return std::bit_cast<ImTextureID>(uintptr_t{mapped_});
}

}  // namespace lambent::viewer
