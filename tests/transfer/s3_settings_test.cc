#include <gtest/gtest.h>

#include <vector>

#include "adapters/s3/settings.h"

namespace reckon {
namespace {

TEST(S3Settings, ASourcesBucketIsAtAwsOrAtTheProviderGiven) {
  EXPECT_EQ(AwsBucketUrl("bills", "eu-west-1"), "https://bills.s3.eu-west-1.amazonaws.com");
  EXPECT_EQ(AwsBucketUrl("our.bills", "cn-north-1"), "https://s3.cn-north-1.amazonaws.com.cn/our.bills");
  EXPECT_EQ(BucketUrlAt("https://store.invalid", "bills"), "https://store.invalid/bills");
  EXPECT_EQ(BucketUrlAt("https://store.invalid/bills", "bills"), "https://store.invalid/bills");
  EXPECT_EQ(BucketUrlAt("https://bills.store.invalid", "bills"), "https://bills.store.invalid");
  EXPECT_EQ(BucketUrlAt("https://store.invalid/other", "bills"), std::nullopt);
}

TEST(S3Settings, TheRegionIsReadFromTheHostName) {
  const std::vector<std::pair<std::string, std::string>> regions = {
      {"s3.eu-west-1.amazonaws.com/bucket", "eu-west-1"},
      {"us-east-2.s3.eu-west-1.amazonaws.com", "eu-west-1"},
      {"bucket.s3-ap-southeast-2.amazonaws.com", "ap-southeast-2"},
      {"s3-fips-us-gov-west-1.amazonaws.com/bucket", "us-gov-west-1"},
      {"bucket.s3-fips.dualstack.us-gov-west-1.amazonaws.com:443", "us-gov-west-1"},
      {"bucket.s3.cn-northwest-1.amazonaws.com.cn", "cn-northwest-1"},
      {"bucket.vpce-1a2b-3c4d.s3.eu-north-1.vpce.amazonaws.com/bucket", "eu-north-1"},
      {"s3.us-west-004.backblazeb2.com/bucket", "us-west-004"},
      {"s3.eu-central-2.wasabisys.com/bucket", "eu-central-2"},
      {"logs-eu-1.s3.amazonaws.com", ""},
      {"s3-external-1.amazonaws.com/eu-west-1", ""},
      {"s3.eu-west-1.storage.example/bucket", ""},
  };
  for (const auto& [address, region] : regions) EXPECT_EQ(RegionInUrl("https://" + address).value_or(""), region);
}

}  // namespace
}  // namespace reckon
