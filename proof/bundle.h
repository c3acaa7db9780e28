#pragma once

#include <string>

#include "domain/open_money.h"
#include "proof/contents.h"
#include "proof/signing.h"
#include "resources/resources.h"

// Making and checking a proof bundle. What is wrong with one is thrown as InputRefused, naming the part.
namespace reckon::proof {

// collect.cc: adds all that a day's results rest on, and the results. Call it within a snapshot of `db`.
// Of the manifest, it fills in what the batch says.
Manifest Collect(Resources& resources, store::Connection& db, const store::Channel& channel, ReconDate date,
                 Parts& parts);

// signature.cc: adds the signer's key, the manifest of all parts, and its signature.
void Sign(Parts& parts, Manifest manifest, const SigningKey& key);

struct Signed {
  Manifest manifest;
  // The fingerprint of the key that the bundle carries and is signed with. Whose key that is, it cannot show.
  std::string signer;
};

// Checks the signature, and that the parts are exactly those of the manifest.
Signed CheckSignature(const Parts& parts);

// The steps of those two, which a month's bundle takes as well.
void SignManifest(Parts& parts, const std::string& manifest, const SigningKey& key);
PublicKey SignerOfManifest(const Parts& parts);
void RequireOnlyListed(const Parts& parts, const std::map<std::string, Parts::Part>& manifest);

struct Rematched {
  // Why the statement's records could not be worked out from its files. Empty if they were.
  std::string why_not_parsed;
  // False if the bundle does not list those records either, so that the outcomes are the signer's word.
  bool matched_again = true;
  Totals outcomes;
  int64_t differences = 0;
  int64_t void_differences = 0;
  OpenMoney open;
};

// rematch.cc: parses and matches the day again, and holds the result against the outcomes and decisions.
Rematched Rematch(const Parts& parts, const Manifest& manifest);

}  // namespace reckon::proof
