#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <gtest/gtest.h>

#include <fstream>

#include "adapters/system/temp_directory.h"
#include "proto/rocketmq.pb.h"
#include "tests/brokers/support.h"

namespace reckon::rocketmq {
namespace {

namespace protobuf = google::protobuf;

constexpr char kOfficialPackage[] = "apache.rocketmq.v2.";

std::string Shape(const protobuf::FieldDescriptor& field) {
  std::string type = field.type_name();
  if (field.message_type() != nullptr) type = field.message_type()->name();
  if (field.enum_type() != nullptr) type = field.enum_type()->name();
  return (field.is_repeated() ? "repeated " : "") + type + " = " + std::to_string(field.number());
}

TEST(RocketMqWire, IsASubsetOfTheProxysOwnProtocol) {
  const TempDirectory directory;
  const std::string path = directory.path() / "official.pb";
  AskBrokers("rocketmq write_descriptors " + path);
  protobuf::FileDescriptorSet files;
  std::ifstream input(path, std::ios::binary);
  ASSERT_TRUE(files.ParseFromIstream(&input));
  const protobuf::FileDescriptor& ours = *wire::Status::descriptor()->file();
  protobuf::DescriptorPool official(protobuf::DescriptorPool::generated_pool());
  for (const protobuf::FileDescriptorProto& file : files.file()) ASSERT_NE(official.BuildFile(file), nullptr);

  for (int i = 0; i < ours.message_type_count(); ++i) {
    const protobuf::Descriptor& message = *ours.message_type(i);
    for (int j = 0; j < message.field_count(); ++j) {
      const std::string name = message.name() + "." + message.field(j)->name();
      const protobuf::FieldDescriptor* theirs = official.FindFieldByName(kOfficialPackage + name);
      ASSERT_NE(theirs, nullptr) << name;
      EXPECT_EQ(Shape(*message.field(j)), Shape(*theirs)) << name;
    }
  }
  for (int i = 0; i < ours.enum_type_count(); ++i) {
    for (int j = 0; j < ours.enum_type(i)->value_count(); ++j) {
      const protobuf::EnumValueDescriptor& value = *ours.enum_type(i)->value(j);
      const protobuf::EnumValueDescriptor* theirs = official.FindEnumValueByName(kOfficialPackage + value.name());
      ASSERT_NE(theirs, nullptr) << value.name();
      EXPECT_EQ(value.type()->name(), theirs->type()->name());
      EXPECT_EQ(value.number(), theirs->number()) << value.name();
    }
  }
}

}  // namespace
}  // namespace reckon::rocketmq
