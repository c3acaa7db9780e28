#pragma once

#include <deque>
#include <future>
#include <mutex>

#include "activities/stage.h"
#include "engine/repair_surroundings.h"
#include "store/difference_writer.h"

namespace reckon::activities {

// The real channel, payment service, threads and clock of one repair pass.
class RepairSurroundings final : public engine::RepairSurroundings {
 public:
  // `lock_holder` is the connection with the pass's lock, which lasts only while that is in use.
  // Requests name the channel by its `first_name`, so that a repair_no stands for the same bytes after a rename.
  RepairSurroundings(const Call& call, store::Connection& lock_holder, std::string first_name)
      : call_(call), lock_holder_(lock_holder), first_name_(std::move(first_name)) {}

  std::unique_ptr<engine::RepairStore> OpenStore() override;

  ChannelAnswer AskChannel(const Finding& finding) override;
  engine::ServiceAnswer CallService(const engine::Repair& repair) override;

  std::string NumberFor(std::string_view text) override;
  std::string RequestFor(const std::string& repair_no, RepairAction action, const Difference& difference) override;
  bool AskTheSame(const std::string& request, const std::string& other) override;

  void AwaitTurn() override;
  void Sleep(Duration duration) override { call_.activity.Sleep(duration); }
  void ThrowIfStopped() override { call_.activity.ThrowIfStopped(); }

  void RepairInParallel(size_t count, const std::function<void(size_t)>& work) override;
  void Measure(const std::function<void()>& sending) override;
  void WriteInBackground(std::function<void(engine::RepairStore&)> write) override;
  void AwaitWrites() override { AwaitWritesBut(0); }

 private:
  const RepairConfig& Config() const { return call_.config.repair.value(); }
  void StartPursuit();
  void AwaitWritesBut(size_t most_left);

  const Call& call_;
  store::Connection& lock_holder_;
  const std::string first_name_;
  const std::shared_ptr<store::SharedAnnouncements> announcements_ = std::make_shared<store::SharedAnnouncements>();
  bool pursuit_started_ = false;
  std::mutex turn_mutex_;
  std::chrono::steady_clock::time_point next_turn_;
  std::deque<std::future<void>> writes_;
};

}  // namespace reckon::activities
