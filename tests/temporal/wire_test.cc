#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/descriptor_database.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <fstream>
#include <set>
#include <sstream>

#include "proto/temporal.pb.h"
#include "tests/temporal/harness.h"

namespace reckon::temporal {
namespace {

namespace pb = google::protobuf;

// Sends one message, and reads one, on any method of the shared server.
grpc::Status Exchange(const std::string& path, const grpc::ByteBuffer& request, grpc::ByteBuffer& response) {
  grpc::GenericStub stub(grpc::CreateChannel(SharedServer().options().address, grpc::InsecureChannelCredentials()));
  grpc::ClientContext context;
  grpc::CompletionQueue queue;
  grpc::Status status;
  const auto call = stub.PrepareUnaryCall(&context, path, request, &queue);
  call->StartCall();
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  return status;
}

std::vector<std::string> BytesFields(const std::string& message, int number) {
  pb::UnknownFieldSet fields;
  EXPECT_TRUE(fields.ParseFromString(message));
  std::vector<std::string> values;
  for (int i = 0; i < fields.field_count(); ++i) {
    if (fields.field(i).number() == number) values.emplace_back(fields.field(i).length_delimited());
  }
  return values;
}

// In gRPC's reflection, field 4 asks for the files behind a symbol, and field 4 of the reply lists them in its field 1.
void ReadDefinitions(const std::string& symbol, pb::SimpleDescriptorDatabase& database) {
  wire::Ignored request;
  request.GetReflection()->MutableUnknownFields(&request)->AddLengthDelimited(4, symbol);
  grpc::Slice bytes(request.SerializeAsString());
  grpc::ByteBuffer response;
  ASSERT_TRUE(Exchange("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", {&bytes, 1}, response).ok());
  ASSERT_TRUE(response.DumpToSingleSlice(&bytes).ok());
  for (const std::string& text : BytesFields(BytesFields({bytes.begin(), bytes.end()}, 4).at(0), 1)) {
    pb::FileDescriptorProto file;
    ASSERT_TRUE(file.ParseFromString(text));
    database.Add(file);
  }
}

class Comparison {
 public:
  void Compare(const pb::Descriptor* ours, const pb::Descriptor* theirs) {
    if (!pairs_.emplace(ours, theirs).second) return;
    reached_.insert(ours);
    for (int i = 0; i < ours->field_count(); ++i) {
      const pb::FieldDescriptor* field = ours->field(i);
      SCOPED_TRACE(field->full_name());
      const pb::FieldDescriptor* other = theirs->FindFieldByNumber(field->number());
      ASSERT_NE(other, nullptr);
      EXPECT_EQ(field->name(), other->name());
      EXPECT_EQ(field->is_repeated(), other->is_repeated());
      ASSERT_EQ(field->type(), other->type());
      if (field->message_type()) Compare(field->message_type(), other->message_type());
      if (field->enum_type()) Compare(field->enum_type(), other->enum_type());
    }
  }

  void ExpectAllReached(const pb::FileDescriptor* file) const {
    for (int i = 0; i < file->message_type_count(); ++i) {
      EXPECT_TRUE(reached_.contains(file->message_type(i))) << file->message_type(i)->name();
    }
    for (int i = 0; i < file->enum_type_count(); ++i) {
      EXPECT_TRUE(reached_.contains(file->enum_type(i))) << file->enum_type(i)->name();
    }
  }

 private:
  void Compare(const pb::EnumDescriptor* ours, const pb::EnumDescriptor* theirs) {
    reached_.insert(ours);
    for (int i = 0; i < ours->value_count(); ++i) {
      const pb::EnumValueDescriptor* other = theirs->FindValueByNumber(ours->value(i)->number());
      ASSERT_NE(other, nullptr) << ours->value(i)->name();
      EXPECT_EQ(ours->value(i)->name(), other->name());
    }
  }

  std::set<std::pair<const void*, const void*>> pairs_;
  std::set<const void*> reached_;
};

TEST(WireTest, EveryMethodFieldAndEnumValueAgreesWithTheServer) {
  const std::string name = "temporal.api.workflowservice.v1.WorkflowService";
  pb::SimpleDescriptorDatabase database;
  ASSERT_NO_FATAL_FAILURE(ReadDefinitions(name, database));
  const pb::DescriptorPool pool(&database);
  const pb::ServiceDescriptor* theirs = pool.FindServiceByName(name);
  ASSERT_NE(theirs, nullptr);

  const pb::ServiceDescriptor* ours = wire::WorkflowTask::descriptor()->file()->service(0);
  Comparison comparison;
  for (int i = 0; i < ours->method_count(); ++i) {
    const pb::MethodDescriptor* method = ours->method(i);
    const pb::MethodDescriptor* other = theirs->FindMethodByName(method->name());
    ASSERT_NE(other, nullptr) << method->name();
    EXPECT_EQ(method->input_type()->name(), std::string(method->name()) + "Request");
    comparison.Compare(method->input_type(), other->input_type());
    comparison.Compare(method->output_type(), other->output_type());
  }
  comparison.ExpectAllReached(ours->file());
  comparison.ExpectAllReached(wire::History::descriptor()->file());
}

struct Certificate {
  std::string pem;
  std::string key;
};

Certificate SelfSigned(const std::string& name) {
  const TempDirectory folder;
  const ProcessResult made =
      RunAndCapture({.argv = {"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
                              "-nodes", "-days", "1", "-subj", "/CN=" + name, "-addext", "subjectAltName=DNS:" + name,
                              "-keyout", "key", "-out", "certificate"},
                     .working_directory = folder.path()});
  EXPECT_EQ(made.status, 0) << made.output;
  const auto read = [&](const char* file) {
    std::stringstream text;
    text << std::ifstream(folder.path() / file).rdbuf();
    return text.str();
  };
  return {read("certificate"), read("key")};
}

// The development server has no TLS and no API keys, so this stands in front of it as a production front end would.
class TlsProxy : public grpc::CallbackGenericService {
 public:
  TlsProxy(const Certificate& own, const std::string& client_ca, std::string api_key) : api_key_(std::move(api_key)) {
    grpc::SslServerCredentialsOptions tls(client_ca.empty()
                                              ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                              : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
    tls.pem_root_certs = client_ca;
    tls.pem_key_cert_pairs.push_back({own.key, own.pem});
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::SslServerCredentials(tls), &port_);
    builder.RegisterCallbackGenericService(this);
    server_ = builder.BuildAndStart();
  }

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }

 private:
  class Relay : public grpc::ServerGenericBidiReactor {
   public:
    Relay(std::string path, bool allowed) : path_(std::move(path)), allowed_(allowed) { StartRead(&request_); }
    void OnReadDone(bool ok) override {
      const grpc::Status status =
          ok && allowed_ ? Exchange(path_, request_, response_) : grpc::Status(grpc::UNAUTHENTICATED, "wrong API key");
      if (!status.ok()) return Finish(status);
      StartWriteAndFinish(&response_, {}, status);
    }
    void OnDone() override { delete this; }

   private:
    std::string path_;
    bool allowed_;
    grpc::ByteBuffer request_;
    grpc::ByteBuffer response_;
  };

  grpc::ServerGenericBidiReactor* CreateReactor(grpc::GenericCallbackServerContext* context) override {
    const auto has = [&](const char* header, const std::string& value) {
      const auto found = context->client_metadata().find(header);
      return found != context->client_metadata().end() && found->second == value;
    };
    return new Relay(context->method(), api_key_.empty() || (has("authorization", "Bearer " + api_key_) &&
                                                             has("temporal-namespace", "default")));
  }

  std::string api_key_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

class TlsTest : public ServerTest {
 protected:
  ConnectionOptions Through(const TlsProxy& proxy) const {
    return {.address = proxy.address(), .ca_pem = server_.pem, .server_name = "temporal.test"};
  }
  void ExpectWorks(const ConnectionOptions& options) {
    const WorkflowRef run = Client(options).Start(start_, Text()).workflow;
    EXPECT_EQ(client_.Describe(ref_).run_id, run.run_id);
  }

  const Certificate server_ = SelfSigned("temporal.test");
  const Certificate stranger_ = SelfSigned("temporal.test");
};

TEST_F(TlsTest, VerifiesTheServer) {
  const TlsProxy proxy(server_, "", "");
  ExpectWorks(Through(proxy));
  EXPECT_FALSE(Client({.address = proxy.address(), .ca_pem = stranger_.pem, .server_name = "temporal.test"}).Healthy());
  EXPECT_FALSE(Client({.address = proxy.address(), .ca_pem = server_.pem, .server_name = "other.test"}).Healthy());
  EXPECT_FALSE(Client({.address = proxy.address(), .tls = true}).Healthy());
  EXPECT_FALSE(Client({.address = proxy.address()}).Healthy());
}

TEST_F(TlsTest, PresentsAClientCertificate) {
  const Certificate worker = SelfSigned("worker.test");
  const TlsProxy proxy(server_, worker.pem, "");
  ConnectionOptions options = Through(proxy);
  EXPECT_FALSE(Client(options).Healthy());
  options.client_certificate_pem = worker.pem;
  EXPECT_THROW(Client{options}, std::invalid_argument);
  options.client_key_pem = worker.key;
  ExpectWorks(options);
}

TEST_F(TlsTest, SendsAnApiKey) {
  const TlsProxy proxy(server_, "", "right");
  ConnectionOptions options = Through(proxy);
  options.api_key = "other";
  EXPECT_HAS(MessageOf<ServiceError>([&] { Client(options).Start(start_, Text()); }), "wrong API key");
  options.api_key = "right";
  ExpectWorks(options);
}

// A client makes no connection until its first call, and these make none.
TEST(ApiKeyTest, NeverLeavesTheMachineInPlaintext) {
  for (const char* address : {"temporal.invalid:7233", "127.0.0.1.invalid:7233", "localhost.invalid:7233"}) {
    EXPECT_HAS(MessageOf<std::invalid_argument>([&] { Client({.address = address, .api_key = "key"}); }),
               "without TLS");
  }
  ConnectionOptions loopback = SharedServer().options();
  loopback.api_key = "key";
  EXPECT_TRUE(Client(loopback).Healthy());
  loopback.api_key = "key\n";
  EXPECT_THROW(Client{loopback}, std::invalid_argument);
}

}  // namespace
}  // namespace reckon::temporal
