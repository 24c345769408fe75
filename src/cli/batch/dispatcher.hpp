// Handing out a batch's models as devices come free, and keeping account of them.
#pragma once

#include <mutex>

#include "cli/batch/ledger.hpp"

namespace lambent::cli {

struct ModelOutcome {
  ModelReport report;
  uint32_t pictures = 0;  ///< That were rendered now.
  bool was_complete = false;
  std::string maker{};  ///< The process that it comes from, if that is another.
};

/// Where a device gets its models.
class ModelFeed {
 public:
  enum class Need : uint8_t { now, later };

  virtual ~ModelFeed() = default;

  /// None for now means that there are no more. None for later means only that.
  virtual std::optional<BatchModel> take(Need need) = 0;
  /// Throws InputError unless the feed's own process sees these files as the caller does.
  virtual void confirm(const std::set<std::filesystem::path>& /*files*/) {}
  /// Hears of a model when all its files are written, or it has failed.
  virtual void finish(const ModelOutcome& outcome) = 0;
};

/// It tells the user and the manifest of each model. Any thread may call it.
class Dispatcher final : public ModelFeed {
 public:
  Dispatcher(std::vector<BatchModel> models, const Ledger& ledger, size_t device_count)
      : models_(std::move(models)), ledger_(ledger), device_count_(device_count) {}

  std::optional<BatchModel> take(Need need) override;
  void finish(const ModelOutcome& outcome) override;
  /// From now on it has no more.
  void close();

  /// When all devices have stopped, sums up and returns the exit status.
  int conclude(const std::string& device, double seconds) const;

 private:
  std::mutex mutex_;
  std::vector<BatchModel> models_;
  const Ledger& ledger_;
  size_t device_count_;
  size_t next_ = 0;
  size_t rendered_ = 0, skipped_ = 0, failed_ = 0;
  uint64_t pictures_ = 0;
};

}  // namespace lambent::cli
