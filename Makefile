PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin

# maturin installs into this environment, and pyo3 builds against its Python.
export VIRTUAL_ENV := $(CURDIR)/.venv
export PYO3_PYTHON := $(BIN)/python
unexport CONDA_PREFIX
# Cargo would look for make's job server, which it is not given.
unexport MAKEFLAGS MFLAGS

NATIVE_SOURCES := Cargo.toml Cargo.lock .cargo/config.toml $(wildcard crates/*/Cargo.toml) \
  $(shell find crates/*/src crates/*/templates crates/*/starters crates/page/engine \
    crates/page/web/board crates/page/web/page crates/page/web/notebook)
CARGO_FLAGS := --quiet --locked
# The other crates are tested through Python.
TESTED_CRATES := $(addprefix --package virants-,ants arena engine jobs virus)

.PHONY: demo build lab notebooks test test-rust test-levels test-python test-browser lint lint-rust \
  lint-python lint-web page test-platforms wheels reference bench compare census weights

demo: build
	"$(BIN)/virants" page --html play.html
	"$(BIN)/virants" play --watch --seconds 0.2
	"$(BIN)/virants" ants --watch

build: .venv/native

test: test-rust test-levels test-python

# With assertions and overflow checks, which takes a build of its own. Only one vector level is
# compiled for it: naming this machine's processor spares those below AVX2.
test-rust: .venv/base
	RUSTFLAGS="-C target-cpu=native --cfg disable_dispatch_sse4_2 --cfg disable_dispatch_avx512" \
	  cargo test $(CARGO_FLAGS) $(TESTED_CRATES)

# The shipped code, on each vector level. With `--workspace`, it is not compiled again.
test-levels: build
	for level in avx512 avx2 portable; do \
	  VIRANTS_SIMD=$$level cargo test $(CARGO_FLAGS) --workspace --release --test all simd_ || exit; \
	done

# Many of these wait on other processes, so they run on more workers than there are cores.
test-python: .venv/dev build
	"$(BIN)/pytest" --quiet --numprocesses 5 --dist worksteal --nbmake python/tests notebooks

# Needs Chromium or Chrome on PATH.
test-browser: .venv/dev build
	"$(BIN)/pytest" --quiet --override-ini addopts= python/tests/browser

# Windows under Wine, Arm under qemu, and the linter for macOS. ONLY names some of them.
test-platforms: .venv/dev build
	.ci/platforms $(ONLY)

# Zig links against an old glibc, whichever this machine has.
wheels: .venv/wheels
	@echo "Compiling twice, which takes several minutes."
	for target in x86_64 aarch64; do \
	  PATH="$(BIN):$$PATH" maturin build --quiet --out dist --zig --compatibility manylinux2014 \
	    --target $$target-unknown-linux-gnu || exit; \
	done
	"$(BIN)/maturin" sdist --out dist

reference: .venv/dev build
	"$(BIN)/python" docs/refresh_reference.py

lab: .venv/notebook .venv/rl .venv/tune build
	"$(BIN)/jupyter" lab notebooks

notebooks: .venv/dev build
	"$(BIN)/python" notebooks/refresh.py $(ONLY)

# The engine as WebAssembly. It is kept in the repository, so that an install needs no more tools.
page:
	$(PYTHON) crates/page/engine/build.py

lint: lint-rust lint-python lint-web

# Needs Node.
lint-web: crates/page/web/node_modules
	$(PYTHON) crates/page/engine/build.py --check
	npm run --silent --prefix crates/page/web lint

crates/page/web/node_modules: crates/page/web/package-lock.json
	npm ci --silent --prefix crates/page/web

lint-rust: build
	cargo fmt --check
	cargo clippy $(CARGO_FLAGS) --workspace --release --all-targets --all-features -- -D warnings

lint-python: .venv/dev build
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/python" -m mypy.stubtest virants._core --mypy-config-file pyproject.toml

bench: .venv/bench build
	cd python && "$(BIN)/python" -m benchmarks $(ONLY)

compare: build
	cd python && "$(BIN)/python" -m benchmarks.workbench $(WITH)

census: build
	cd python && "$(BIN)/python" -m benchmarks.census $(WITH)

TRAIN := cargo run --quiet --release -p virants-engine --features training --example train --
weights:
	$(TRAIN) adjacent 1500 crates/engine/src/estimate/adjacent.weights
	$(TRAIN) connected 400 crates/engine/src/estimate/connected.weights

INSTALL := "$(BIN)/uv" pip install --quiet --requirements pyproject.toml

.venv/base: pyproject.toml
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check "maturin>=1.9.4,<2" uv
	touch $@

# The package is installed in place, so an edit to its Python needs no build.
.venv/native: .venv/base $(NATIVE_SOURCES)
	@echo "Compiling. The first time takes several minutes, and prints nothing."
	"$(BIN)/maturin" develop --quiet >/dev/null
	touch $@

# One stamp for each extra of pyproject.toml. The tests use those of the product too.
DEV_EXTRAS := dev notebook rl tune cluster
.venv/%: .venv/base
	$(INSTALL) $(addprefix --extra ,$(if $(filter dev,$*),$(DEV_EXTRAS),$*))
	touch $@
