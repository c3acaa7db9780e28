# make           builds build/reckon
# make demo      installs what is missing, builds, and reconciles some sample days
# make test      installs what is missing, builds, and runs every test
# make quick     builds and runs the tests that need no server
# make sanitize  runs those under AddressSanitizer and UBSan, and the threaded ones under ThreadSanitizer
# make lint      checks format and style; FILES="a.cc b.py" checks only those
# make format    mends the format; takes FILES too
# make simulate  runs the engine on a million random histories; OPTIONS are those of build/simulate
# make bench     measures Reckon beside its references; or runs bench/BENCH.py; OPTIONS are passed on
# make chaos     runs the fault campaign; OPTIONS are those of tests/system/chaos.py
# make install   installs under PREFIX (/usr/local) and DESTDIR
# make package   leaves a Debian package in dist/
# make image     builds the container image from that, with ENGINE (docker, podman or buildah)
# make clean     removes build/
#
# JOBS=N sets how many compilers run at once. WERROR=ON makes warnings errors, until WERROR=OFF.

ifndef JOBS
JOBS := $(shell infra/jobs.sh)
endif
export JOBS
PREFIX ?= /usr/local
ENGINE ?= docker
BENCH ?= reconcile

COMMA := ,
CONFIGURE = cmake -S . -B build -G Ninja --log-level=WARNING $(if $(WERROR),-DRECKON_WERROR=$(WERROR))
NINJA = ninja -C build -j $(JOBS)
CTEST = ctest --test-dir build --output-on-failure --no-tests=error -j $(JOBS)

.PHONY: reckon demo test quick simulate sanitize lint format bench chaos install package image clean
.PHONY: configure-tests sanitized-tests setup-build setup-test setup-lint setup-package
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
	tests/system/private_network.sh .tools/venv/bin/python -m pytest --numprocesses 4 --dist loadfile tests/system

quick: configure-tests
	$(NINJA) $$($(CTEST) -L quick --show-only 2>/dev/null | sed -n 's/^ *Test *#[0-9]*: \(.*\)/\1_test/p')
	$(CTEST) -L quick

simulate: configure-tests
	$(NINJA) simulate
	build/simulate $(OPTIONS)

ASAN_TESTS := domain engine spool statements threads
TSAN_TESTS := spool threads

# $(call build_sanitized,FOLDER,SANITIZERS,TESTS)
define build_sanitized
	cmake -S . -B build/$(1) -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DRECKON_SANITIZE=$(2)
	ninja -C build/$(1) -j $(JOBS) $(3:%=%_test)
endef

sanitized-tests: setup-test
	$(call build_sanitized,asan,address$(COMMA)undefined,$(ASAN_TESTS))
	$(call build_sanitized,tsan,thread,$(TSAN_TESTS))

# The sanitizers' own memory layout needs addresses that are not randomised.
sanitize: sanitized-tests
	for test in $(ASAN_TESTS:%=asan/%) $(TSAN_TESTS:%=tsan/%); do \
		setarch -R build/$${test}_test --gtest_brief=1 || exit; \
	done

# In a folder of its own, so that it can run beside the tests.
lint: setup-lint
	cmake -S . -B build/lint -G Ninja --log-level=WARNING -DRECKON_PRECOMPILE=OFF
	infra/lint.sh check $(FILES)

format: setup-lint
	infra/lint.sh format $(FILES)

bench: setup-test reckon
	PYTHONPATH=tests/system .tools/venv/bin/python bench/$(BENCH).py $(OPTIONS)

chaos: setup-test reckon
	tests/system/private_network.sh .tools/venv/bin/python tests/system/chaos.py $(OPTIONS)

install: setup-package reckon
	cmake --install build --strip --prefix "$(PREFIX)"

package: setup-package reckon
	cd build && cpack -B package
	rm -f dist/reckon_*.deb && mkdir -p dist && mv build/package/reckon_*.deb dist/ && rm -r build/package

image: package
	$(ENGINE) build --tag reckon --file infra/container/Containerfile $(if $(BASE),--build-arg BASE=$(BASE)) dist

clean:
	rm -rf build dist

configure-tests:
	$(CONFIGURE) -DRECKON_TESTS=ON

setup-build setup-test setup-lint setup-package:
	@infra/setup.sh $(@:setup-%=%)
