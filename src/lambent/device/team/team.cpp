#include "lambent/device/team/team.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/device/host_snapshot.hpp"
#include "lambent/device/team/balance.hpp"
#include "lambent/device/team/crew.hpp"
#include "lambent/device/team/holders.hpp"

namespace lambent {
namespace {

using order::Sums;

class Team final : public Device {
 public:
  explicit Team(std::vector<std::unique_ptr<Member>> members)
      : crew_(std::move(members)), balance_(0, guess_speeds()) {}

  std::string name() const override { return name_of_team(crew_[0].name, crew_.size()); }
  uint32_t batch_capacity() const override;
  uint32_t member_count() const override { return static_cast<uint32_t>(crew_.size()); }
  uint64_t bytes_in_use() const override { return crew_.bytes_in_use(); }
  DeviceMemory memory() const override;
  std::optional<int> gpu() const override { return crew_[0].gpu; }

  void upload(const bake::Geometry& part) override { crew_.run_on_all(order::Upload{&part}); }
  void upload(const bake::Materials& part) override { crew_.run_on_all(order::Upload{&part}); }
  void upload(const bake::Environment& part) override { crew_.run_on_all(order::Upload{&part}); }
  void upload(const bake::Lights& part) override { crew_.run_on_all(order::Upload{&part}); }

  void begin_frame(const FrameRequest& frame, uint32_t batch_items) override;
  void reserve(uint32_t batch_items) override { crew_.run_on_all(order::Reserve{batch_items}); }
  kernel::Tally render(const kernel::Batch& batch) override;

  void read_film(uint32_t first, std::span<kernel::FilmPixel> pixels) const override {
    read(Sums::film, first, pixels);
  }
  void write_film(uint32_t first, std::span<const kernel::FilmPixel> pixels) override {
    write(Sums::film, first, pixels);
  }
  void read_spreads(uint32_t first, std::span<kernel::Spread> spreads) const override {
    read(Sums::spreads, first, spreads);
  }
  void write_spreads(uint32_t first, std::span<const kernel::Spread> spreads) override {
    write(Sums::spreads, first, spreads);
  }
  std::unique_ptr<Snapshot> snapshot() const override;
  SurveyPlanes survey(const SurveyRequest& request) const override;

 private:
  std::vector<double> guess_speeds() const;
  template <class T>
  void read(Sums sums, uint32_t first, std::span<T> values) const;
  template <class T>
  void write(Sums sums, uint32_t first, std::span<const T> values);
  /// Each member gets the sums of its run that others hold.
  void move_sums(Sums sums, std::span<const PixelRun> runs);
  void hand_over(std::span<const PixelRun> runs);

  mutable Crew crew_;
  Balance balance_;
  Holders holders_;
  FrameRequest frame_{};
};

std::vector<double> Team::guess_speeds() const {
  std::vector<double> speeds;
  for (size_t i = 0; i < crew_.size(); ++i) {
    speeds.push_back(1.0 * crew_[i].batch_capacity / crew_[0].batch_capacity);
  }
  return speeds;
}

uint32_t Team::batch_capacity() const {
  uint32_t most = 0;
  for (size_t i = 0; i < crew_.size(); ++i) most = max(most, crew_[i].batch_capacity);
  return most;
}

// Every member has room for every pixel, so the one with the least sets the limit.
DeviceMemory Team::memory() const {
  const std::vector<Parcel<Answer>> answers = crew_.run_on_all(order::MeasureMemory{});
  std::map<decltype(DeviceMemory::owner), uint64_t> sharers;
  for (const Parcel<Answer>& answer : answers) ++sharers[answer.head.memory.owner];
  DeviceMemory least{};
  for (const Parcel<Answer>& answer : answers) {
    const DeviceMemory& memory = answer.head.memory;
    least.scene = max(least.scene, memory.scene);
    least.bytes_per_pixel = max(least.bytes_per_pixel, memory.bytes_per_pixel);
    if (!memory.for_frames) continue;
    least.for_frames =
        min(least.for_frames.value_or(UINT64_MAX), *memory.for_frames / sharers[memory.owner]);
  }
  return least;
}

void Team::begin_frame(const FrameRequest& frame, uint32_t batch_items) {
  crew_.run_on_all(order::BeginFrame{frame, batch_items});
  frame_ = frame;
  // The next frame of an animation, or of a viewer, is much like the last.
  if (balance_.pixel_count() != frame.pixel_count) balance_ = {frame.pixel_count, guess_speeds()};
  holders_ = {};
  hand_over(balance_.cut({0, frame.pixel_count}));
}

void Team::hand_over(std::span<const PixelRun> runs) {
  for (size_t member = 0; member < runs.size(); ++member) holders_.give(runs[member], member);
}

void Team::move_sums(Sums sums, std::span<const PixelRun> runs) {
  std::vector<Crew::Task> reads;
  std::vector<Crew::Task> writes;
  for (size_t member = 0; member < runs.size(); ++member) {
    for (const auto& [run, holder] : holders_.of(runs[member])) {
      if (holder == member) continue;
      reads.push_back({holder, {order::Read{sums, run}}});
      writes.push_back({member, {order::Write{sums, run.first}}});
    }
  }
  std::vector<Parcel<Answer>> found = crew_.run(std::move(reads));
  for (size_t i = 0; i < writes.size(); ++i) writes[i].order.cargo = std::move(found[i].cargo);
  crew_.run(std::move(writes));
}

kernel::Tally Team::render(const kernel::Batch& batch) {
  const std::vector<PixelRun> runs = balance_.cut({batch.first_pixel, batch.pixel_count});
  if (batch.first_sample > 0) {
    move_sums(Sums::film, runs);
    if (frame_.rules.keeps_spread) move_sums(Sums::spreads, runs);
  }
  hand_over(runs);

  std::vector<size_t> busy;
  std::vector<Crew::Task> tasks;
  for (size_t member = 0; member < runs.size(); ++member) {
    const auto [first, count] = runs[member];
    if (count == 0) continue;
    busy.push_back(member);
    tasks.push_back(
        {member, {order::Render{{first, count, batch.first_sample, batch.sample_count}}}});
  }
  const std::vector<Parcel<Answer>> answers = crew_.run(std::move(tasks));
  kernel::Tally tally;
  std::vector<double> seconds(runs.size());
  for (size_t i = 0; i < busy.size(); ++i) {
    tally += answers[i].head.tally;
    seconds[busy[i]] = answers[i].head.seconds;
  }
  balance_.learn(runs, seconds);
  return tally;
}

template <class T>
void Team::read(Sums sums, uint32_t first, std::span<T> values) const {
  std::vector<Crew::Task> tasks;
  for (const auto& [run, holder] : holders_.of({first, static_cast<uint32_t>(values.size())})) {
    tasks.push_back({holder, {order::Read{sums, run}}});
  }
  auto next = values.begin();
  for (Parcel<Answer>& answer : crew_.run(std::move(tasks))) {
    next = std::ranges::copy(values_in<T>(answer.cargo), next).out;
  }
}

template <class T>
void Team::write(Sums sums, uint32_t first, std::span<const T> values) {
  std::vector<Crew::Task> tasks;
  for (const auto& [run, holder] : holders_.of({first, static_cast<uint32_t>(values.size())})) {
    Cargo cargo = cargo_of(values.subspan(run.first - first, run.count));
    tasks.push_back({holder, {order::Write{sums, run.first}, std::move(cargo)}});
  }
  crew_.run(std::move(tasks));
}

std::unique_ptr<Snapshot> Team::snapshot() const {
  std::vector<kernel::FilmPixel> film(frame_.pixel_count);
  read_film(0, film);
  return std::make_unique<HostSnapshot>(frame_.size(), film);
}

SurveyPlanes Team::survey(const SurveyRequest& request) const {
  const std::vector<Holders::Holding> holdings = holders_.of(request.pixels_of(frame_));
  std::vector<Crew::Task> tasks;
  tasks.reserve(holdings.size());
  for (const auto& [run, holder] : holdings) {
    tasks.push_back(
        {holder, {order::Survey{request.kind, request.origin, run}, cargo_of(request.object_ids)}});
  }
  std::vector<Parcel<Answer>> answers = crew_.run(std::move(tasks));
  SurveyPlanes planes;
  for (size_t plane = 0; plane < planes.size(); ++plane) {
    Raster<Vec4> whole(frame_.size());
    for (size_t i = 0; i < answers.size(); ++i) {
      const auto [first, count] = holdings[i].run;
      std::ranges::copy(values_in<Vec4>(answers[i].cargo).subspan(plane * count, count),
                        whole.pixels().begin() + first);
    }
    planes[plane] = std::make_shared<HostSnapshot>(std::move(whole));
  }
  return planes;
}

}  // namespace

std::unique_ptr<Device> form_team(std::vector<std::unique_ptr<Member>> members) {
  return std::make_unique<Team>(std::move(members));
}

std::unique_ptr<Device> form_team(std::vector<std::unique_ptr<Device>> devices) {
  if (devices.size() == 1) return std::move(devices[0]);
  std::vector<std::unique_ptr<Member>> members;
  for (std::unique_ptr<Device>& device : devices) {
    std::string name = device->name();
    members.push_back(std::make_unique<LocalMember>(std::move(name), std::move(device)));
  }
  return form_team(std::move(members));
}

std::string name_of_team(const std::string& first, size_t size) {
  return size == 1 ? first : fmt::format("{} and {} more", first, size - 1);
}

}  // namespace lambent
