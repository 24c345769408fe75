#include "viewer/web/access.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"
#include "lambent/io/mesh/words.hpp"

namespace lambent::viewer {
namespace {

bool is_ip_address(const std::string& text) {
  in6_addr address{};
  return inet_pton(AF_INET, text.c_str(), &address) == 1 ||
         inet_pton(AF_INET6, text.c_str(), &address) == 1;
}

bool is_loopback_address(const std::string& text) {
  return is_ip_address(text) && (text.starts_with("127.") || text == "::1");
}

/// Without the port, which a tunnel may change, and without an IPv6 address's brackets.
std::string name_in(std::string_view host) {
  return in_lower_case(host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                                             : host.substr(0, host.find(':')));
}

/// Its time does not tell how much of a guess was right.
bool is_same_secret(std::string_view guess, std::string_view secret) {
  unsigned difference = guess.size() == secret.size() ? 0 : 1;
  for (size_t i = 0; i < guess.size() && i < secret.size(); ++i)
    difference |= static_cast<unsigned>(guess[i] ^ secret[i]);
  return difference == 0;
}

}  // namespace

std::string random_word() {
  std::array<uint64_t, 2> bits{};
  if (getentropy(bits.data(), sizeof bits) != 0)
    throw SystemError("the system gives no random numbers");
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

Access::Access(const std::string& address)
    : token_(random_word()), is_loopback_(is_loopback_address(address)) {
  if (!is_ip_address(address))
    throw InputError(in_quotes(address) + " is not an IP address to listen on, such as 127.0.0.1");
  const bool is_any = address == "0.0.0.0" || address == "::";
  host_name_ = is_any                                   ? machine_name()
               : address.find(':') != std::string::npos ? "[" + address + "]"
                                                        : address;
}

bool Access::allows(std::string_view token, std::string_view host,
                    std::optional<std::string_view> origin) const {
  // Another site can make its own name lead here, but cannot take on an IP address as its name.
  const std::string name = name_in(host);
  const bool is_ours =
      name == "localhost" || is_loopback_address(name) ||
      (!is_loopback_ && (is_ip_address(name) || name == in_lower_case(machine_name())));
  return is_same_secret(token, token_) && is_ours &&
         (!origin || *origin == "http://" + std::string(host));
}

}  // namespace lambent::viewer
