#pragma once

#include "adapters/embedded/server.h"

namespace reckon::embedded {

// Temporal's single-process server, on loopback, with its state in an SQLite file.
class TemporalServer : public Server {
 public:
  explicit TemporalServer(const std::filesystem::path& folder);

  std::string address() const;
  std::string ui_address() const;

 private:
  struct Ports {
    int grpc = 0;
    int ui = 0;
  };

  void Initialise(const std::filesystem::path& data) override;
  void ChooseAddress() override;
  ProcessOptions Command(const std::filesystem::path& data) const override;
  bool Answers() const override;

  Ports ReadPorts() const;
};

}  // namespace reckon::embedded
