ENTRY(start32)

SECTIONS {
    . = 1M;
    .note : { KEEP(*(.note.pvh)) }
    .text : ALIGN(4K) { *(.text .text.*) }
    .rodata : ALIGN(4K) { *(.rodata .rodata.*) }
    .data : ALIGN(4K) { *(.data .data.* .got) }
    .bss : ALIGN(4K) { *(.bss .bss.*) }
    /DISCARD/ : { *(.eh_frame .eh_frame_hdr .gcc_except_table*) }
}
