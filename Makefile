PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# Optional command lines that the benchmarks measure beside; docs/benchmarks.md describes them.
BASELINE ?=
ANTS_BASELINE ?=
MESA_BASELINE ?=

# maturin installs into this environment, and pyo3 builds against its Python.
export VIRTUAL_ENV := $(CURDIR)/.venv
export PYO3_PYTHON := $(BIN)/python
unexport CONDA_PREFIX

.PHONY: demo build lab test test-browser lint bench compare census weights

demo: build
	"$(BIN)/virants" play --watch --seconds 0.2
	"$(BIN)/virants" ants --watch

build: .venv/base
	"$(BIN)/maturin" develop --quiet >/dev/null

test: .venv/dev build
	cargo test --quiet --locked --workspace
	for level in avx2 portable; do \
	  VIRANTS_SIMD=$$level cargo test --quiet --locked --workspace --test 'simd_*' || exit; \
	done
	"$(BIN)/pytest" --quiet --nbmake python/tests notebooks

# Needs Chromium or Chrome on PATH.
test-browser: .venv/dev build
	"$(BIN)/pytest" --quiet --override-ini addopts= python/tests/browser

lab: .venv/notebook build
	"$(BIN)/jupyter" lab notebooks

lint: .venv/dev build
	cargo fmt --check
	cargo clippy --quiet --locked --workspace --all-targets --all-features -- -D warnings
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/python" -m mypy.stubtest virants._core --mypy-config-file pyproject.toml

bench: .venv/bench build
	cd python && "$(BIN)/python" -m benchmarks $(ONLY) --baseline "$(BASELINE)" \
	  --ants-baseline "$(ANTS_BASELINE)" --mesa-baseline "$(MESA_BASELINE)"

compare: build
	cd python && "$(BIN)/python" -m benchmarks.workbench $(WITH)

census: build
	cd python && "$(BIN)/python" -m benchmarks.census $(WITH)

TRAIN := cargo run --quiet --release -p virants-engine --features training --example train --
weights:
	$(TRAIN) adjacent 1500 crates/engine/src/estimate/adjacent.weights
	$(TRAIN) connected 400 crates/engine/src/estimate/connected.weights

.venv/base: pyproject.toml
	test -x "$(BIN)/python" || $(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check "maturin>=1.9.4,<2"
	touch $@

# One stamp for each extra of pyproject.toml. The tests use those of the product too.
DEV_EXTRAS := dev,notebook,rl,cluster
.venv/%: .venv/base
	"$(BIN)/maturin" develop --quiet --extras $(if $(filter dev,$*),$(DEV_EXTRAS),$*) >/dev/null
	touch $@
