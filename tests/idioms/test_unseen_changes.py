"""Rewrites that would change a number's type or a variable's life, with no sign of it in the edit."""

from tests.idioms.checking import check

HASH = "let mut h = 1; for _ in 0..rounds { h = h * 31 % 1000000007; }"


def test_an_offset_that_alone_gives_a_number_its_type_stays():
    check(
        "array-through-pointer",
        f"unsafe fn f(a: [u8; 4], rounds: u32) -> u8 {{ {HASH} *a.as_ptr().offset(h % 4) }}",
    )


def test_an_index_gives_it_the_type_that_add_did():
    text = f"unsafe fn f(a: [u8; 4], rounds: u32) -> u8 {{ {HASH} *a.as_ptr().add(h % 4) }}"
    check("array-through-pointer", text, text.replace("*a.as_ptr().add(h % 4)", "a[h % 4]"))


def test_a_variable_outlives_a_guard_that_points_to_it():
    text = """
        struct Reset(*mut i32);
        impl Drop for Reset { fn drop(&mut self) { unsafe { *self.0 = 0 } } }
        fn f() {
            let mut x: i32 = 0;
            let mut reset = Reset(std::ptr::null_mut());
            x = 1;
            reset.0 = &mut x;
        }
    """
    check("dummy-initialiser", text)


def test_a_pointer_is_not_stepped_after_it_is_freed():
    text = """
        extern "C" { fn free(p: *mut u8); }
        unsafe fn f(mut p: *mut u8) {
            let fresh0 = p;
            p = p.offset(1);
            free(fresh0);
            show(p);
        }
    """
    check("post-increment", text)
