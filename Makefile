# Everything uses the release profile, so that the engine is compiled once.
CARGO_TARGET_DIR ?= target
export CARGO_TARGET_DIR

# The commit whose API every later one keeps.
RELEASED := ae3f0ee
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/fulcrum
DIST := $(CARGO_TARGET_DIR)/dist/fulcrum
PLAY_PACKAGES := build-essential pkg-config libasound2-dev libudev-dev libgl1 libgl1-mesa-dri libegl1 \
	libxkbcommon-x11-0 libx11-xcb1 libxcursor1 libxi6 libxrandr2
TEST_PACKAGES := xvfb xauth openbox xdotool x11-xkb-utils imagemagick umockdev gir1.2-umockdev-1.0 \
	python3-gi python3-pil python3-pytest mmdebstrap debian-archive-keyring iproute2 libopenxr-loader1 fonts-dejavu-core fonts-wqy-microhei
WINDOWS_PACKAGES := g++-mingw-w64-x86-64-posix cmake zip
WINDOWS := x86_64-pc-windows-gnu
WINDOWS_DIST := $(CARGO_TARGET_DIR)/dist/fulcrum-windows
SPEED = "$$(realpath "$$(ls -t $(CARGO_TARGET_DIR)/release/deps/speed-* | grep -v '\.\(d\|rmeta\)$$' | head -n 1)")"

# The system's own Python has the bindings to umockdev.
PYTHON := /usr/bin/python3 -B
PYTEST := $(PYTHON) -m pytest -p no:cacheprovider -q

.PHONY: play vr edit test check-windows compatible soak bench frame-times forge models routes pictures dist dist-test dist-windows test-windows packages test-packages

play: packages
	cargo run --release --package fulcrum -- $(LEVEL)

vr: packages
	@.ci/install libopenxr-loader1
	cargo run --release --package fulcrum -- --vr $(LEVEL)

edit: packages
	cargo run --release --package fulcrum-editor -- $(LEVEL)

test: test-packages
	cargo build --release --workspace --lib --bins --examples
	cargo test --release --workspace
	$(PYTEST) tests/rigs --ignore-glob '*/test_pad*'
	umockdev-wrapper $(PYTEST) tests/rigs/test_pad*.py

check-windows: packages
	.ci/check-windows "$(CACHE)"

compatible: packages
	$(PYTHON) .ci/compatible.py $(RELEASED) "$(CACHE)"

soak: packages
	cargo test --release --workspace --test soak -- --long $(SEED)

bench: test-packages
	cargo build --release --workspace --lib
	cargo bench --workspace --bench speed
	@xvfb-run -a $(PYTHON) tests/rigs/frames.py $(SPEED)

# On this display, and so on its GPU.
frame-times: test-packages
	cargo build --release --workspace --lib
	cargo bench --workspace --bench speed --no-run
	@$(PYTHON) tests/rigs/gpu_frames.py $(SPEED)

forge: packages
	cargo run --release --package fulcrum-forge

models: test-packages
	tests/modelling/export.sh
	cargo build --release --workspace --bins
	$(PYTEST) tests/rigs/test_editor_models.py -k becomes_a_level
	cp $(CARGO_TARGET_DIR)/machine.rgs tests/fixtures/machine/data/levels/pump.rgs

routes: packages
	cargo build --release --package fulcrum
	$(PYTHON) tests/pilot/yard.py $(CARGO_TARGET_DIR)/release/fulcrum
	$(PYTHON) tests/pilot/pump_room.py $(CARGO_TARGET_DIR)/release/fulcrum

pictures: test-packages
	FULCRUM_PICTURES=1 $(PYTEST) tests/rigs/test_editor*.py tests/rigs/test_menus.py tests/rigs/test_jobs.py tests/rigs/test_vr.py \
		-k 'a_packed_course or becomes_a_level or wires_are_listed or a_puzzle or lost_scripts or continue_and_restart or which_wires or a_controller_opens'
	xvfb-run -a -s '-screen 0 1280x720x24' $(PYTHON) tests/rigs/pictures.py

dist: packages
	cargo build --release --locked --package fulcrum
	rm -rf $(DIST) && mkdir -p $(DIST)
	cp -r $(CARGO_TARGET_DIR)/release/fulcrum README.md LICENSE docs tests/playtests $(DIST)
	strip $(DIST)/fulcrum
	tar -czf $(DIST).tar.gz -C $(dir $(DIST)) fulcrum
	@echo Wrote $(DIST).tar.gz

dist-test: test-packages dist
	$(PYTEST) tests/rigs/installing.py

dist-windows:
	@.ci/install $(WINDOWS_PACKAGES)
	.ci/build-windows "$(CACHE)"
	rm -rf $(WINDOWS_DIST) $(WINDOWS_DIST).zip && mkdir -p $(WINDOWS_DIST)
	cp -r $(CARGO_TARGET_DIR)/$(WINDOWS)/release/fulcrum.exe README.md LICENSE docs tests/playtests $(WINDOWS_DIST)
	x86_64-w64-mingw32-strip $(WINDOWS_DIST)/fulcrum.exe
	cd $(dir $(WINDOWS_DIST)) && zip -qr fulcrum-windows.zip fulcrum-windows
	@echo Wrote $(WINDOWS_DIST).zip

test-windows: test-packages dist-windows
	@.ci/install wine wine64 unzip
	rm -rf $(WINDOWS_DIST) && unzip -q $(WINDOWS_DIST).zip -d $(dir $(WINDOWS_DIST))
	FULCRUM_WINE="$$(realpath $(WINDOWS_DIST))" $(PYTEST) tests/rigs/windows.py tests/rigs/test_runtime_*.py \
		tests/rigs/test_mouse.py::test_it_walks_to_the_lever_and_opens_the_door
	FULCRUM_WINE="$$(realpath $(WINDOWS_DIST))" umockdev-wrapper $(PYTEST) tests/rigs/windows_pads.py

packages:
	@.ci/install $(PLAY_PACKAGES)

test-packages:
	@.ci/install $(PLAY_PACKAGES) $(TEST_PACKAGES)
