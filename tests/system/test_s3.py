import hashlib
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

import seaweed
from books import DAYS, troubled_books

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def bucket():
    with seaweed.seaweed():
        yield


def use_bucket(reckon, **settings):
    reckon.environment |= seaweed.KEYS
    reckon.configure({"s3": seaweed.settings(prefix=reckon.name) | settings})


# First, before the module's own SeaweedFS starts: two would share the sockets that it keeps in /tmp.
def test_three_hosts_without_a_shared_folder_finish_a_run_while_one_is_cut_off(tmp_path):
    # In a network of its own, since RocketMQ refuses to start beside any interface but loopback.
    subprocess.run([HERE / "private_network.sh", sys.executable, HERE / "three_hosts.py", tmp_path], check=True)


def test_evidence_is_kept_in_the_bucket_and_large_files_go_in_parts(reckon, bucket):
    use_bucket(reckon)
    books = troubled_books(clean=100_000)
    reckon.load(books)
    reckon.run()
    assert reckon.open_findings() == books.expected

    bill = (reckon.folder / "bills" / f"{DAYS[0]}.csv").read_bytes()
    hashes = [hashlib.sha256(content).hexdigest() for content in (bill, (reckon.folder / "flows.csv").read_bytes())]
    stored = [f"{reckon.name}/raw/{sha256[:2]}/{sha256}" for sha256 in hashes]
    assert {key for key in seaweed.stored_keys() if key.startswith(reckon.name)} == set(stored)
    assert seaweed.call(f"/{stored[0]}") == bill
    assert b'-2"' in seaweed.call(f"/{stored[0]}", "--head"), "the ETag of two parts"
    assert not (reckon.folder / "data/files/raw").exists()
    assert "one-fen-0,`oPayer" in reckon("diffs", "show", reckon.diff("one-fen-0")["id"]).stdout

    seaweed.call(f"/{stored[0]}", "-X", "PUT", "-d", "something else")
    reckon.run()
    assert seaweed.call(f"/{stored[0]}") == bill, "fetching it again mends a damaged copy"


def test_a_wrong_key_or_plain_http_to_another_machine_is_refused(reckon, bucket):
    use_bucket(reckon)
    troubled_books().write_flows(reckon.folder / "flows.csv")
    importing = ["flows", "import", "--channel", "wechat", "flows.csv", "--partial"]
    reckon.environment["S3_SECRET_KEY"] = "mistaken"
    said = reckon(*importing, status=2).stderr
    assert "check [s3]" in said and "mistaken" not in said
    (store,) = (row for row in reckon.json("doctor", status=2) if row["check"] == "file_store")
    assert store["advice"].startswith("check [s3]")

    use_bucket(reckon, url="http://storage.invalid/evidence")
    assert "must be https" in reckon(*importing, status=2).stderr


def test_a_bucket_with_object_lock_takes_a_run(reckon, bucket):
    assert seaweed.call("-locked", "-X", "PUT", "-H", "x-amz-bucket-object-lock-enabled: true") is not None
    assert b"Enabled" in seaweed.call("-locked?object-lock=")
    use_bucket(reckon, url=seaweed.settings()["url"] + "-locked")
    books = troubled_books()
    reckon.load(books)
    reckon.run()
    assert reckon.open_findings() == books.expected


def use_source(reckon, key, bucket_name="evidence"):
    reckon.environment |= seaweed.KEYS
    fetch = seaweed.settings()
    fetch["url"] = fetch["url"].removesuffix("/evidence")
    reckon.configure(source=f"s3://{bucket_name}/{reckon.name}/{key}", fetch=fetch)
    return fetch


def upload(reckon, key, content):
    (reckon.folder / "upload").write_bytes(content)
    assert seaweed.call(f"/{reckon.name}/{quote(key)}", "--upload-file", reckon.folder / "upload") is not None


def test_a_bill_comes_from_a_bucket_and_is_checked(reckon, bucket):
    fetch = use_source(reckon, "{date}.csv")
    books = troubled_books()
    reckon.import_flows(books)
    assert "is not there yet" in reckon.run(0, "--wait", "0s", status=4).stderr

    bill = books.bill_text(0).encode()
    upload(reckon, f"{DAYS[0]}.csv", bill)
    upload(reckon, f"{DAYS[0]}.csv.md5", b"0" * 32)
    assert "MD5 checksum mismatch" in reckon.run(status=3).stderr
    upload(reckon, f"{DAYS[0]}.csv.md5", hashlib.md5(bill).hexdigest().encode())
    source = f"s3://evidence/{reckon.name}/{{date}}.csv"
    reckon.configure(source=source, fetch=fetch | {"max_size": len(bill) - 1})
    assert "larger than max_size" in reckon.run(status=3).stderr

    reckon.configure(source=source, fetch=seaweed.settings())
    reckon.run()
    assert reckon.open_findings() == books.expected
    assert reckon.status()["files"][0]["checked"] == "MD5"


def test_a_match_is_found_beyond_the_first_page_of_a_listing(reckon, bucket):
    use_source(reckon, "a b+c/{date}*.csv")
    books = troubled_books()
    reckon.import_flows(books)
    assert "no file matches" in reckon.run(0, "--wait", "0s", status=4).stderr

    folder = f"/{reckon.name}/{quote('a b+c')}"
    assert seaweed.call(f"{folder}/{DAYS[0]}-[1-1100].txt", "-X", "PUT", "-d", "no bill") is not None
    upload(reckon, f"a b+c/{DAYS[0]}/deeper.csv", b"no bill")
    name = f"{DAYS[0]}_R&D <'账单'> 100%+.csv"
    upload(reckon, f"a b+c/{name}", books.bill_text(0).encode())
    reckon.run()
    assert reckon.open_findings() == books.expected
    assert [file["name"] for file in reckon.status()["files"]] == [name]


@pytest.mark.parametrize("key", ["{date}.csv", "{date}*.csv"])
def test_a_wrong_key_or_bucket_is_not_taken_for_a_late_file(reckon, bucket, key):
    use_source(reckon, key, "no-such-bucket")
    assert "NoSuchBucket; check the bucket's name" in reckon.run(0, "--wait", "0s", status=None).stderr
    use_source(reckon, key)
    reckon.environment["S3_SECRET_KEY"] = "mistaken"
    said = reckon.run(0, "--wait", "0s", status=None).stderr
    assert "SignatureDoesNotMatch; check the source's fetch table" in said and "mistaken" not in said
    assert [(stage["stage"], stage["state"]) for stage in reckon.status()["stages"]] == [("probe", "FAILED")]
