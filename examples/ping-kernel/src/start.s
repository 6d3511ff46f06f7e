# From QEMU's PVH entry, in 32-bit mode, to `kernel_main`, with the first 4 GiB mapped onto themselves.

.section .note.pvh, "a", @note
.balign 4
    .long 4, 4, 18                  # the sizes of name and value; XEN_ELFNOTE_PHYS32_ENTRY
    .asciz "Xen"
    .long start32

.section .text.start, "ax"
.code32
.global start32
start32:
    mov $stack_top, %esp
    mov $directories, %edi
    mov $0x83, %eax                 # present, writable, 2 MiB
1:  mov %eax, (%edi)
    add $8, %edi
    add $0x200000, %eax
    jnc 1b
    mov $pointers, %edi
    mov $directories + 3, %eax
2:  mov %eax, (%edi)
    add $8, %edi
    add $4096, %eax
    cmp $pointers + 32, %edi
    jne 2b
    movl $pointers + 3, top_level
    mov $top_level, %eax
    mov %eax, %cr3
    mov $0x620, %eax                # PAE, SSE and its exceptions
    mov %eax, %cr4
    mov $0xc0000080, %ecx           # long mode, in EFER
    rdmsr
    or $0x100, %eax
    wrmsr
    mov $0x80000013, %eax           # paging, protection and the FPU
    mov %eax, %cr0
    lgdt segments_pointer
    ljmp $8, $start64

.code64
start64:
    xor %eax, %eax
    mov %eax, %ds
    mov %eax, %es
    mov %eax, %ss
    mov $stack_top, %esp
    call kernel_main

.section .rodata.segments, "a"
.balign 8
segments:
    .quad 0, 0x00af9b000000ffff     # none; 64-bit code
segments_pointer:
    .word 15
    .long segments

.section .bss.start, "aw", @nobits
.balign 4096
top_level:   .skip 4096
pointers:    .skip 4096
directories: .skip 4 * 4096
             .skip 64 * 1024
stack_top:

.text
