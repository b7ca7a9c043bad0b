"""Builds the engine's WebAssembly, or with --check tells whether the one that is kept is stale."""

import gzip
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
MODULE = HERE / "engine.wasm.gz"
STAMP = HERE / "sources.sha256"
TARGET = "wasm32-unknown-unknown"
PACKAGE = ["--locked", "--quiet", "--package", "virants-wasm", "--target", TARGET]
# A search recurses, so it gets the stack that a native thread has.
FLAGS = ["-Ctarget-feature=+simd128", f"-Clink-arg=-zstack-size={8 << 20}"]


def cargo(*arguments: str, **variables: str) -> str:
    env = os.environ | variables
    return subprocess.check_output(["cargo", *arguments], cwd=ROOT, env=env, encoding="utf-8")


def digest() -> str:
    """Of our crates' sources, the other crates' versions, and this file."""
    tree = cargo("tree", *PACKAGE, "--edges=normal,no-proc-macro", "--prefix=none")
    packages = sorted({tuple(line.split()[:2]) for line in tree.splitlines()})
    hasher = hashlib.sha256(Path(__file__).read_bytes())
    for name, version in packages:
        if not name.startswith("virants-"):
            hasher.update(f"{name} {version}".encode())
            continue
        source = ROOT / "crates" / name.removeprefix("virants-") / "src"
        for file in sorted(source.rglob("*"), key=Path.as_posix):
            if file.suffix in (".rs", ".weights"):
                hasher.update(file.relative_to(ROOT).as_posix().encode() + file.read_bytes())
    return hasher.hexdigest() + "\n"


def build() -> None:
    # Its messages name source files, which must tell nothing of the machine that built it.
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={TARGET}"))
    homes = {Path(package["manifest_path"]).parents[1] for package in metadata["packages"]}
    flags = FLAGS + [f"--remap-path-prefix={home}=crates" for home in sorted(homes)]
    toolchain = subprocess.check_output(["rustc", "--print=sysroot"], encoding="utf-8").strip()
    flags.append(f"--remap-path-prefix={Path(toolchain, 'lib/rustlib/src')}=/")
    how = ["--profile=page", "--crate-type=cdylib"]
    cargo("rustc", *PACKAGE, *how, CARGO_ENCODED_RUSTFLAGS="\x1f".join(flags))
    built = Path(metadata["target_directory"], TARGET, "page", "virants_wasm.wasm")
    MODULE.write_bytes(gzip.compress(built.read_bytes(), mtime=0))
    STAMP.write_text(digest(), "ascii")


if __name__ == "__main__":
    if sys.argv[1:] != ["--check"]:
        build()
    elif STAMP.read_text("ascii") != digest():
        sys.exit(f"{MODULE.relative_to(ROOT)} is older than its sources: run `make page`")
