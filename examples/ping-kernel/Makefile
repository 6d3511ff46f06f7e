KERNEL := target/x86_64-unknown-linux-gnu/release/ping-kernel

.PHONY: kernel run

kernel:
	cargo build --release

# With -icount the guest's clock follows its instructions, so a busy host does not make it lose packets.
run:
	@qemu-system-x86_64 -kernel $(KERNEL) -nodefaults -display none -no-reboot -icount shift=10 \
		-serial stdio -netdev user,id=net,restrict=on -device e1000,netdev=net,romfile=
