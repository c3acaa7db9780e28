#include <absl/strings/str_replace.h>
#include <absl/time/clock.h>
#include <fmt/core.h>

#include <cstdio>

#include "config/config.h"
#include "jobs/commands/commands.h"

namespace reckon::jobs {
namespace {

// A line that starts with "#" and no space is a setting, and works as it stands once the "#" is gone.
constexpr const char* kTemplate =
    R"toml(# Reckon's configuration; docs/configuration.md has every setting, and `reckon doctor` checks it.
# Paths are relative to this file. Secrets are never written here: NAME_env or NAME_file says where they are.

# Raw statements and, unless [mysql] and [temporal] are set, both embedded servers. Back it up.
data_dir = "data"

# One table for each merchant account. Once it has data, a new name takes `reckon channel rename`.
[channels.wechat]
# `reckon parse FILE` tells which format a statement has.
format = "wechat_trade"
# A path, or an https://, sftp://, ftps:// or s3:// address. {date} is 2026-08-18; {date:%Y%m%d} is 20260818.
# Leave it out if you download statements by hand, and give them to `reckon statements import`.
source = "bills/{date}.csv"
# A further file that only some days have. WeChat Pay's ALL bill leaves out refunds paid from a topped-up balance:
# they are in its RECHARGE_REFUND bill.
#optional_source = "bills/{date}-recharge-refund.csv"
# The zone in which the channel cuts its days. Once it has data, a new one takes `reckon channel rebuild`.
timezone = "Asia/Shanghai"
# The first day to reconcile.
start_date = $START_DATE
# When `reckon up` starts on the day before, in that zone; or "never".
#run_at = "10:30"
# How long a run waits for a late statement.
#bill_wait = "6h"
# How far apart the two sides may time the same payment.
#cutoff_window = "10m"
# How far apart two records may be and still belong together.
#lookback = "35d"

# What the columns of your own export mean. `reckon map FILE --channel wechat` proposes this table for your file.
# Without it, the export needs Reckon's own columns (docs/merchant-records.md). This one reads:
#   id,order_no,pay_channel,state,total_fen,created_at,paid_at
#   17,M1001,wechat,1,4990,2026-08-18 10:15:02,2026-08-18 10:15:30
#[channels.wechat.flows]
#columns.payment_id = "id"
#columns.merchant_ref = "order_no"
#columns.status = "state"
#columns.amount = "total_fen"
# The first that is not empty.
#columns.time = ["paid_at", "created_at"]
#units = "minor"
#statuses = { 0 = "INIT", 1 = "SUCCESS", 2 = "CLOSED" }
#constants = { kind = "PAYMENT", currency = "CNY" }
# The rows of other channels are left out.
#filter = { pay_channel = "wechat" }

# Credentials for a source on a server.
#[channels.wechat.fetch]
#user = "merchant"
#password_env = "BILLS_PASSWORD"

# Reckon can fetch from WeChat Pay, Alipay, Stripe, PayPal and Adyen itself (docs/channel-apis.md). For Adyen, first set
# the Settlement details report to be generated automatically, as CSV: Customer Area, Reports, Manage report.

# Lets Reckon mend lost orders through your payment service (docs/repair.md). Without it, all goes to people.
#[channels.wechat.repair]
#url = "https://payments.example/recon/repairs"
#query_url = "https://payments.example/recon/trades?kind={kind}&merchant_ref={merchant_ref}"
#secret_env = "REPAIR_SECRET"
# The most for one repair, and the most repairs for one day.
#max_amount = "1000.00"
#max_count = 500

# Where events go: a webhook, Kafka or RocketMQ (docs/events.md). Without it, they stay in the outbox.
#[events.webhook]
#url = "https://payments.example/recon/events"
#secret_env = "WEBHOOK_SECRET"

# Servers of your own. Workers on several machines need both, and [s3] or a file_store that they share.
#[mysql]
#host = "mysql.example"
#user = "reckon"
#password_env = "MYSQL_PASSWORD"
#database = "reckon"

#[temporal]
#address = "temporal.example:7233"
#namespace = "reckon"
)toml";

Exit Init(const Invocation& call) {
  const std::string path = call.config_file.string();
  const absl::TimeZone zone = DefaultsOf(statements::FormatNamed("wechat_trade")).channel.rules.zone;
  const std::string text =
      absl::StrReplaceAll(kTemplate, {{"$START_DATE", FormatDate(absl::ToCivilDay(absl::Now(), zone) - 1)}});
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr) {
    throw UsageError(errno == EEXIST
                         ? path + " exists, and was left as it is"
                         : fmt::format("cannot write {}: {}", path, std::generic_category().message(errno)));
  }
  const bool written = std::fputs(text.c_str(), file) != EOF;
  if (std::fclose(file) != 0 || !written) {
    const std::string cause = std::generic_category().message(errno);
    std::filesystem::remove(path);
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, cause));
  }
  PrintProgress(fmt::format("wrote {}; describe your channel in it, then run `reckon doctor`", path));
  return Exit::kDone;
}

}  // namespace

Commands InitCommand() { return {{"init", "Write a commented configuration, unless one exists", {}, Init}}; }

}  // namespace reckon::jobs
