# make           builds build/reckon
# make demo      installs what is missing, builds, and reconciles some sample days
# make test      installs what is missing, builds, and runs every test
# make quick     builds and runs the tests that need no server
# make lint      checks format and style; FILES="a.cc b.py" checks only those
# make format    mends the format; takes FILES too
# make clean     removes build/
#
# JOBS=N sets how many compilers run at once. WERROR=ON makes warnings errors, until WERROR=OFF.

ifndef JOBS
JOBS := $(shell infra/jobs.sh)
endif
export JOBS

CONFIGURE = cmake -S . -B build -G Ninja --log-level=WARNING $(if $(WERROR),-DRECKON_WERROR=$(WERROR))
NINJA = ninja -C build -j $(JOBS)
CTEST = ctest --test-dir build --output-on-failure --no-tests=error -j $(JOBS)

.PHONY: reckon demo test quick lint format clean configure-tests setup-build setup-test setup-lint
.NOTPARALLEL:

reckon:
	@command -v cmake >/dev/null || { echo "cmake is missing: run infra/setup.sh first" >&2; exit 1; }
	$(if $(wildcard build/build.ninja),$(if $(WERROR),$(CONFIGURE)),$(CONFIGURE) -DRECKON_TESTS=OFF)
	$(NINJA) reckon

demo: setup-build reckon
	build/reckon demo

test: setup-test configure-tests
	$(NINJA)
	$(CTEST)
	tests/system/private_network.sh .tools/venv/bin/python -m pytest --numprocesses 3 --dist loadfile tests/system

quick: configure-tests
	$(NINJA) $$($(CTEST) -L quick --show-only 2>/dev/null | sed -n 's/^ *Test *#[0-9]*: \(.*\)/\1_test/p')
	$(CTEST) -L quick

lint: setup-lint configure-tests
	infra/lint.sh check $(FILES)

format: setup-lint
	infra/lint.sh format $(FILES)

clean:
	rm -rf build

configure-tests:
	$(CONFIGURE) -DRECKON_TESTS=ON

setup-build setup-test setup-lint:
	@infra/setup.sh $(@:setup-%=%)
