# What compiled Rust expects of a C library.

.section .text.memory, "ax"
.global memcpy, memset, memcmp, bcmp, rust_eh_personality

memcpy:
    mov %rdi, %rax
    mov %rdx, %rcx
    rep movsb
    ret

memset:
    mov %rdi, %r8
    mov %esi, %eax
    mov %rdx, %rcx
    rep stosb
    mov %r8, %rax
    ret

memcmp:
bcmp:
    mov %rdx, %rcx
    xor %eax, %eax
    repe cmpsb
    je 1f
    movzbl -1(%rdi), %eax
    movzbl -1(%rsi), %ecx
    sub %ecx, %eax
1:  ret

# The prebuilt core library names it, though nothing unwinds.
rust_eh_personality:
    ud2

.text
