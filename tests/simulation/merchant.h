#pragma once

#include "engine/repair_surroundings.h"
#include "tests/simulation/crashes.h"
#include "tests/simulation/deployment.h"
#include "tests/simulation/dice.h"

namespace reckon::simulation {

// The channel and the payment service, as a repair pass meets them. They throw BrokenPromise at a wrong request.
class Merchant final : public engine::RepairSurroundings {
 public:
  struct Hooks {
    std::function<void()> while_channel_is_asked;
    // Just before a request for this difference is stored.
    std::function<void(const Difference&, RepairAction)> before_request;
  };

  Merchant(Deployment& deployment, Crashes& crashes) : deployment_(deployment), crashes_(crashes) {}

  // Without a seed, nothing fails.
  void BeginPass(std::optional<uint64_t> seed, Hooks hooks);
  // The repair_no of each, in order.
  std::vector<std::string> Applied() const;
  // What its records say of the payments that it has booked or released.
  std::vector<Incoming> RepairedRecords() const;

  std::unique_ptr<engine::RepairStore> OpenStore() override { return deployment_.OpenRepairStore(); }
  ChannelAnswer AskChannel(const Finding& finding) override;
  engine::ServiceAnswer CallService(const engine::Repair& repair) override;

  std::string NumberFor(std::string_view text) override;
  std::string RequestFor(const std::string& repair_no, RepairAction action, const Difference& difference) override;
  bool AskTheSame(const std::string& request, const std::string& other) override;

  void AwaitTurn() override { crashes_.Tick(); }
  void Sleep(Duration) override { crashes_.Tick(); }
  void ThrowIfStopped() override { crashes_.Tick(); }

  void RepairInParallel(size_t count, const std::function<void(size_t)>& work) override;
  void Measure(const std::function<void()>& sending) override { sending(); }
  void WriteInBackground(std::function<void(engine::RepairStore&)> write) override { write(*OpenStore()); }
  void AwaitWrites() override {}

 private:
  struct Request {
    RepairAction action = RepairAction::kRecordPayment;
    Finding finding;
    int64_t diff_id = 0;
  };

  bool Fails(int percent) { return dice_ && dice_->Percent(percent); }
  std::optional<Record> StatementRowOf(const Request& earlier) const;
  bool IsOnePayment(const Request& earlier, const Record& billed) const;
  void Apply(const engine::Repair& repair);

  Deployment& deployment_;
  Crashes& crashes_;
  std::optional<Dice> dice_;
  Hooks hooks_;
  // By their text.
  std::map<std::string, Request> requests_;
  // By repair_no.
  std::map<std::string, std::string> heard_;
  std::map<std::string, Request> applied_;
};

}  // namespace reckon::simulation
