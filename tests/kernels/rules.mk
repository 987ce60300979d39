# A kernel program's name says how to build it: build/kernels/KERNEL.SYSTEM.ISA.LEVEL[.SIZE].elf,
# as in fir.bare.thumb2.O2.elf. See README.md in this folder.
PAPER_KERNELS := wvec fir fir2dim n_complex_update mult32 sobel idct
OTHER_KERNELS := histogram matrix_product search distance
FLOAT_KERNELS := saxpy float_fir fft float_matrix_product

kernels.float := $(FLOAT_KERNELS)
kernels.paper := $(PAPER_KERNELS)
kernels.other := $(OTHER_KERNELS)
compiler.bare.a32 := arm-none-eabi-gcc --specs=rdimon.specs -mcpu=arm926ej-s -marm
compiler.bare.thumb2 := arm-none-eabi-gcc --specs=rdimon.specs -march=armv7-a -mthumb
compiler.bare.vfp := arm-none-eabi-gcc --specs=rdimon.specs -march=armv7-a+fp -mfloat-abi=hard -marm
compiler.linux.a32 := arm-linux-gnueabi-gcc -static -marm
compiler.linux.thumb2 := arm-linux-gnueabihf-gcc -static -mthumb
size.large := -DDATA_BYTES=168000 -DTHINNING=10
size.quick := -DDATA_BYTES=2800 -DTHINNING=100

part = $(word $(1),$(subst ., ,$*))
chosen_kernels = $(or $(kernels.$(call part,1)),$(call part,1))

$(BUILD)/kernels/%.elf: $(wildcard tests/kernels/*.[ch]) tests/kernels/rules.mk
	@mkdir -p $(@D)
	$(compiler.$(call part,2).$(call part,3)) -$(call part,4) -g -Wall -Wextra -Werror \
		$(size.$(call part,5)) -DKERNELS='$(foreach name,$(chosen_kernels),X($(name)))' -o $@ \
		tests/kernels/main.c $(chosen_kernels:%=tests/kernels/%.c)
