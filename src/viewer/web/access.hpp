// Who may use the viewer's server. It can read and write its user's files, so every request must
// have the token, and must not come from a page of another site.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lambent::viewer {

class Access {
 public:
  /// Draws a token. `address` is the one that is listened on.
  explicit Access(const std::string& address);

  const std::string& token() const { return token_; }
  bool is_loopback() const { return is_loopback_; }
  /// The name by which a browser reaches the server, as it stands in a URL.
  const std::string& host_name() const { return host_name_; }

  /// The last two are the request's headers.
  bool allows(std::string_view token, std::string_view host,
              std::optional<std::string_view> origin) const;

 private:
  std::string token_;
  bool is_loopback_;
  std::string host_name_;
};

/// 32 hexadecimal digits that nobody can guess.
std::string random_word();
std::string machine_name();

}  // namespace lambent::viewer
