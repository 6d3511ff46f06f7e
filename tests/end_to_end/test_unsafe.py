"""`reox fix` removes `unsafe` with no model."""

import subprocess

import pytest

from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo", "cargo-clippy")

# In the manner of c2rust, old and new. Each has a swap, a partition and a sort.
LOMUTO = """
#[no_mangle]
pub unsafe extern "C" fn exchange(mut x: *mut c_int, mut y: *mut c_int) {
    if x == y {
        return;
    }
    let mut kept: c_int = *x;
    *x = *y;
    *y = kept;
}
#[no_mangle]
pub unsafe extern "C" fn split(mut items: *mut c_int, mut first: c_int, mut last: c_int) -> c_int {
    let mut pivot: c_int = *items.offset(last as isize);
    let mut edge: c_int = first - 1 as c_int;
    let mut at: c_int = first;
    while at < last {
        if *items.offset(at as isize) < pivot {
            edge += 1;
            exchange(&mut *items.offset(edge as isize), &mut *items.offset(at as isize));
        }
        at += 1;
    }
    exchange(
        items.offset(edge as isize).offset(1 as c_int as isize),
        items.offset(last as isize),
    );
    return edge + 1 as c_int;
}
#[no_mangle]
pub unsafe extern "C" fn sortAll(mut items: *mut c_int, mut first: c_int, mut last: c_int) {
    if first < last {
        let mut middle: c_int = split(items, first, last);
        sortAll(items, first, middle - 1 as c_int);
        sortAll(items, middle + 1 as c_int, last);
    }
}
"""
HOARE = """
unsafe extern "C" fn trade(mut p: *mut c_int, mut q: *mut c_int) {
    let mut t: c_int = 0;
    t = *q;
    *q = *p;
    *p = t;
}
unsafe extern "C" fn divide(mut a: *mut c_int, mut lo: c_int, mut hi: c_int) -> c_int {
    let mut pivot: c_int = *a.offset((lo + (hi - lo) / 2 as c_int) as isize);
    let mut i: c_int = lo - 1 as c_int;
    let mut j: c_int = hi + 1 as c_int;
    loop {
        i += 1;
        while *a.offset(i as isize) < pivot {
            i += 1;
        }
        j -= 1;
        while *a.offset(j as isize) > pivot {
            j -= 1;
        }
        if i >= j {
            return j;
        }
        trade(a.offset(i as isize) as *mut c_int, a.offset(j as isize) as *mut c_int);
    }
}
pub unsafe extern "C" fn hoare(mut a: *mut c_int, mut lo: c_int, mut hi: c_int) {
    if a.is_null() || lo >= hi {
        return;
    }
    let mut p: c_int = divide(a, lo, hi);
    hoare(a, lo, p);
    hoare(a, p + 1 as c_int, hi);
}
"""
BY_INDEX = """
unsafe fn swap(mut v: *mut c_int, mut i: usize, mut j: usize) {
    let mut t: c_int = *v.add(i);
    *v.add(i) = *v.add(j);
    *v.add(j) = t;
}
unsafe fn partition(mut v: *mut c_int, mut start: usize, mut end: usize) -> usize {
    let mut last: usize = start;
    for i in start + 1..end {
        if *v.add(i) < *v.add(start) {
            last += 1;
            swap(v, last, i);
        }
    }
    swap(v, start, last);
    return last;
}
unsafe fn by_index(mut v: *mut c_int, mut start: usize, mut end: usize) {
    if start + 1 < end {
        let mut pivot: usize = partition(v, start, end);
        by_index(v, start, pivot);
        by_index(v, pivot + 1, end);
    }
}
"""
BY_LENGTH = """
unsafe extern "C" fn flip(mut a: *mut c_int, mut b: *mut c_int) {
    std::ptr::swap(a, b);
}
unsafe extern "C" fn around_last(mut a: *mut c_int, mut n: c_int) -> c_int {
    let mut smaller: c_int = 0 as c_int;
    let mut j: c_int = 0 as c_int;
    while j < n - 1 as c_int {
        if *a.offset(j as isize) < *a.offset((n - 1 as c_int) as isize) {
            flip(a.offset(smaller as isize), a.offset(j as isize));
            smaller += 1;
        }
        j += 1;
    }
    flip(a.offset(smaller as isize), a.offset(n as isize).offset(-(1 as c_int as isize)));
    return smaller;
}
unsafe extern "C" fn by_length(mut a: *mut c_int, mut n: c_int) {
    if n <= 1 as c_int {
        return;
    }
    let mut p: c_int = around_last(a, n);
    by_length(a, p);
    by_length(a.offset(p as isize).offset(1 as c_int as isize), n - p - 1 as c_int);
}
"""
MAIN = """
fn main() {
    let mut one = vec![2, 8, 3, 5, 3, 9, 1, 7];
    unsafe {
        sortAll(one.as_mut_ptr(), 0, (one.len() - 1).try_into().unwrap());
    }
    println!("{one:?}");
    let mut two: Vec<c_int> = (0..12).map(|n| n * 7 % 10).collect();
    let last = two.len() as c_int - 1;
    unsafe { hoare(two.as_mut_ptr() as *mut c_int, 0 as c_int, last) };
    println!("{:?}", two);
    let mut three = Vec::new();
    for n in [4, 6, 2, 2, 0] {
        three.push(n);
    }
    let start = three.as_mut_ptr();
    unsafe {
        by_index(start, 0, 5);
    }
    println!("{three:?}");
    let mut four: Vec<c_int> = vec![5, -1, 9, 0, 3];
    unsafe {
        by_length(four.as_mut_ptr(), four.len() as c_int);
    }
    println!("{:?}", four);
}
"""
HEAD = "#![allow(unused_assignments, unused_mut)]\nuse std::os::raw::c_int;"
HASH = """static mut PRIMES: [u32; 2] = [31, 37];
unsafe extern "C" fn mix(state: u32, byte: u8) -> u32 {
    state.wrapping_mul(PRIMES[usize::from(byte & 1)]) ^ u32::from(byte)
}
unsafe extern "C" fn mix_twice(state: u32, byte: u8) -> u32 {
    mix(mix(state, byte), byte)
}
#[no_mangle]
pub unsafe extern "C" fn hash_first(text: *const u8) -> u32 {
    mix_twice(7, *text)
}
"""


def test_quicksorts_end_with_no_unsafe(bench):
    bench.write(
        {"Cargo.toml": manifest(), "src/main.rs": HEAD + LOMUTO + HOARE + BY_INDEX + BY_LENGTH + MAIN}
    )
    reply = bench.reox("fix", "--write", "--format", "json")
    fixed = bench.read("src/main.rs")
    assert "unsafe" not in fixed, fixed
    assert "*mut" not in fixed
    assert reply.json["measures"]["unsafe_operations"]["after"] == 0
    printed = subprocess.run(
        ["cargo", "run", "-q"], cwd=bench.root, capture_output=True, text=True, check=True
    )
    assert printed.stdout.splitlines() == [
        "[1, 2, 3, 3, 5, 7, 8, 9]",
        "[0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 8, 9]",
        "[0, 2, 2, 4, 6]",
        "[-1, 0, 3, 5, 9]",
    ]


def test_a_library_with_no_tests_loses_the_marks_that_it_does_not_need(bench):
    bench.crate(HASH)
    rewrites = bench.fix("--write")
    assert bench.read() == HASH.replace("static mut", "static").replace("\nunsafe extern", "\nextern")
    assert {each["verdict"] for each in rewrites if each["rule"] == "private-abi"} == {"unverified"}
