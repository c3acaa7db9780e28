"""Every test names the stand-in as `credentials_url`, so that none can reach a real metadata address."""

import time

import pytest

from aws import ROLE, Bucket, Roles
from books import Books
from feeding import publish_feed_file, records
from harness import eventually

IMPORT = ("flows", "import", "--channel", "wechat", "flows.csv", "--partial")


@pytest.fixture
def roles(reckon):
    with Roles() as server:
        token = reckon.folder / "token"
        token.write_text(server.token + "\n")
        reckon.environment = {name: value for name, value in reckon.environment.items() if not name.startswith("AWS_")}
        reckon.environment |= {
            "AWS_EC2_METADATA_SERVICE_ENDPOINT": server.url,
            "AWS_CONTAINER_CREDENTIALS_FULL_URI": server.url,
            "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": str(token),
            "AWS_WEB_IDENTITY_TOKEN_FILE": str(token),
            "AWS_ROLE_ARN": ROLE,
        }
        Books(clean=3).write_flows(reckon.folder / "flows.csv")
        yield server


@pytest.fixture
def bucket(roles):
    with Bucket(roles) as server:
        yield server


def use(reckon, bucket, credentials, feeds=None, **more):
    s3 = {"url": f"{bucket.url}/evidence", "credentials": credentials, "credentials_url": bucket.roles.url}
    reckon.configure({"s3": s3 | more}, feeds=feeds or {})


@pytest.mark.parametrize("credentials", ["instance", "container", "web_identity"])
def test_a_workers_credentials_are_renewed_before_they_expire(reckon, roles, bucket, credentials):
    use(reckon, bucket, credentials, {"shop": {"type": "file", "source": "flows/{date}.csv", "poll": "1s"}})
    roles.lifetime = 4
    books = Books(clean=3)
    publish_feed_file(reckon, books)
    worker = reckon.serve("worker", "--queues", "feed")
    eventually(lambda: len(records(reckon)) == 3, "the first file")

    roles.token, roles.lifetime = "second token", 3600
    (reckon.folder / "token").write_text(roles.token)
    time.sleep(max(0, max(roles.expiries.values()) - time.time()))
    books.book("later")
    publish_feed_file(reckon, books)
    eventually(lambda: len(records(reckon)) == 4, "the second file")
    assert bucket.refused == 0
    assert "role/secret" not in worker.log.read_text()


def test_credentials_that_end_early_are_replaced_and_each_part_has_a_checksum(reckon, roles, bucket):
    use(reckon, bucket, "instance")
    flows = reckon.folder / "flows.csv"
    Books(clean=2000).write_flows(flows)
    header, *rows = flows.read_text().splitlines()
    flows.write_text(f"{header},remark\n" + "".join(f"{row},{'x' * 9000}\n" for row in rows))
    answer = bucket.answer

    def revoke_at_the_second_part(request):
        if request.query.get("partNumber") == "2":
            roles.expiries["ASIA0"] = 0
        return answer(request)

    bucket.answer = revoke_at_the_second_part
    reckon(*IMPORT)
    assert list(bucket.files.values()) == [flows.read_bytes()]
    assert (bucket.refused, len(roles.expiries)) == (1, 2)


def test_no_role_is_asked_for_unless_the_configuration_names_it(reckon, roles, bucket):
    use(reckon, bucket, None, credentials_url=None)
    assert "unless credentials names a kind of role" in reckon(*IMPORT, status=2).stderr
    reckon.environment["KEY"] = "stale"
    keys = {"access_key_env": "KEY", "secret_key_env": "KEY"}
    use(reckon, bucket, None, credentials_url=None, **keys)
    assert "check [s3]" in reckon(*IMPORT, status=2).stderr
    use(reckon, bucket, "instance", **keys)
    assert "keys cannot be given too" in reckon(*IMPORT, status=2).stderr
    assert roles.requests == []


def test_what_keeps_a_role_from_working_is_named(reckon, roles, bucket):
    use(reckon, bucket, "web_identity")
    roles.token = "another"
    said = reckon(*IMPORT, status=None).stderr
    assert "no web_identity credentials for S3" in said and "AccessDenied" in said and "first token" not in said
    del reckon.environment["AWS_ROLE_ARN"]
    assert "needs AWS_ROLE_ARN" in reckon(*IMPORT, status=2).stderr

    use(reckon, bucket, "instance")
    bucket.region = "eu-west-1"
    assert "the bucket is in eu-west-1" in reckon(*IMPORT, status=2).stderr
    use(reckon, bucket, "instance", region="eu-west-1")
    reckon(*IMPORT)


def test_a_source_is_read_with_a_role_and_a_wrong_region_is_named(reckon, roles, bucket):
    books = Books(clean=3)
    bucket.files[f"/bills/{books.days[0]}.csv"] = books.bill_text(0).encode()
    bucket.region = "eu-west-1"
    fetch = {"url": bucket.url, "credentials": "instance", "credentials_url": roles.url}
    reckon.configure(source="s3://bills/{date}.csv", fetch=fetch)
    assert "the bucket is in eu-west-1, not in us-east-1" in reckon.run(status=None).stderr

    reckon.configure(source="s3://bills/{date}.csv", fetch=fetch | {"region": "eu-west-1"})
    reckon.import_flows(books)
    roles.expiries.clear()
    reckon.run()
    assert (reckon.open_findings(), len(roles.expiries)) == ([], 1)
