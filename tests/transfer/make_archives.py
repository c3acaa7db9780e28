"""Writes the archives that files_test.cc reads: make_archives.py FOLDER."""

import gzip
import io
import os
import sys
import tarfile
import zipfile
from pathlib import Path

os.chdir(sys.argv[1])
ROWS = "".join(f"order{n},{n * n}\n" for n in range(50_000)).encode()
PAIR = {"a.csv": ROWS, "b.csv": b"total\n"}


class Pipe(io.BytesIO):
    """Makes zipfile put sizes and CRCs after the content, as streaming writers do."""

    def seek(self, *_):
        raise OSError


def zip_of(members, method=zipfile.ZIP_DEFLATED, buffer_type=io.BytesIO, zip64=False):
    buffer = buffer_type()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(content)
    return buffer.getvalue()


def unmarked_name(encoded):
    """zipfile marks every name that is not ASCII as UTF-8, so the name is put in afterwards."""
    stand_in = "x" * len(encoded)
    return zip_of({stand_in: b"row\n"}).replace(stand_in.encode(), encoded)


def tar_of(members, member_type=tarfile.REGTYPE):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size, info.type, info.linkname = len(content), member_type, "elsewhere"
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


litter = ["bills/", "__MACOSX/bills/._a.csv", "bills/.DS_Store", "Thumbs.db", "Desktop.ini"]
files = {
    "rows.csv": ROWS,
    "rows.csv.gz": gzip.compress(ROWS),
    "joined.csv.gz": gzip.compress(ROWS[:1000]) + gzip.compress(ROWS[1000:]) + bytes(300),
    "pair.zip": zip_of(PAIR),
    "stored.zip": zip_of(PAIR, zipfile.ZIP_STORED),
    "streamed.zip": zip_of(PAIR, buffer_type=Pipe),
    "zip64.zip": zip_of(PAIR, zip64=True),
    "pair.tar": tar_of(PAIR),
    "pair.tar.gz": gzip.compress(tar_of(PAIR)),
    "littered.zip": zip_of(dict.fromkeys(litter, b"") | {"bills/a.csv": ROWS}),
    "empty.zip": zip_of({}),
    "link.tar": tar_of({"a.csv": b""}, tarfile.SYMTYPE),
    "gbk.zip": unmarked_name("业务明细(汇总).csv".encode("gbk")),
    "unmarked-utf8.zip": unmarked_name("业务明细(汇总).csv".encode()),
    "marked-utf8.zip": zip_of({"业务明细(汇总).csv": b"row\n"}),
    "small.zip": zip_of({"a.csv": b"first,1\n" * 9, "b.csv": b"second,2\n" * 9}),
    "small.gz": gzip.compress(b"first,1\n" * 9),
}
for name, content in files.items():
    Path(name).write_bytes(content)
