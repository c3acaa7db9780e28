import subprocess

import servers
from harness import Reckon


def make_certificate(folder, name, address):
    request = f"req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN={address} -addext subjectAltName=IP:{address}"
    files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
    subprocess.run(["openssl", *request.split(), *files], cwd=folder, check=True, capture_output=True)
    return folder / f"{name}.pem"


def connects(reckon, database, **settings):
    reckon.configure({"mysql": {"port": database.port, "database": reckon.name} | settings})
    done = reckon("diffs", "--channel", "wechat", status=None)
    assert done.returncode == 0 or "SSL" in done.stderr or "TLS" in done.stderr, done.stderr
    return done.returncode == 0


def test_tls_is_verified_and_never_dropped(tmp_path, mariadb):
    own, other = make_certificate(tmp_path, "own", "127.0.0.1"), make_certificate(tmp_path, "other", "127.0.0.2")
    with Reckon(tmp_path) as reckon:
        assert not connects(reckon, mariadb, ca_file=own), "the server has no TLS"
        for certificate in (own, other):
            tls = [f"--ssl-cert={certificate}", f"--ssl-key={certificate.with_suffix('.key')}"]
            with servers.mariadb(*tls, "--require-secure-transport", *servers.QUICK_MARIADB) as server:
                assert not connects(reckon, server, tls=True), "no authority of the system's has signed it"
                assert connects(reckon, server, ca_file=certificate) == (certificate == own), "its name must fit"
