//! Writes a value into the transcript, whole, and in an order that does not depend on hashing.

use crate::transcript::{current, opaque, put, put_bytes, put_formatted};
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::*;
use std::fmt::Debug;
use std::rc::Rc;
use std::sync::{atomic::*, Arc, Mutex, OnceLock, RwLock};

const DEEPEST_SHARING: usize = 40;

pub trait Show {
    /// Whether it can be changed through a shared reference.
    const HAS_CELLS: bool = false;

    fn show(&self);
}

/// `Debug` marks what it leaves out with `..`, and says nothing true of an address or a trait object.
pub fn show_debug(value: &dyn Debug, type_name: &str) {
    let text = format!("{:?}", value);
    if type_name.starts_with("fn(") || type_name.starts_with("for<") {
        crate::stand_ins::show_closure(
            usize::from_str_radix(text.trim_start_matches("0x"), 16).unwrap_or(0),
            type_name,
        )
    } else if text.contains(".. }") || text.contains("(..)") || text.contains("0x") || is_vague(type_name) {
        opaque(type_name)
    } else {
        put(&text)
    }
}

fn is_vague(type_name: &str) -> bool {
    let mut is_vague =
        type_name.contains("dyn ") || type_name.contains("::Weak<") || type_name.contains("MaybeUninit<");
    is_vague |= crate::given::is_giving_away() && (type_name.contains("::Rc<") || type_name.contains("::Arc<"));
    for name in &crate::plan::plan().vague_types[..] {
        is_vague |= type_name.contains(name.as_str());
    }
    is_vague
}

macro_rules! by_debug {
    ($($shown:ty),*) => {$(
        impl Show for $shown {
            #[inline]
            fn show(&self) {
                put_formatted(format_args!("{:?}", self))
            }
        }
    )*};
}

by_debug!(
    (),
    bool,
    char,
    str,
    String,
    f32,
    f64,
    u8,
    u16,
    u32,
    u64,
    u128,
    usize,
    i8,
    i16,
    i32,
    i64,
    i128,
    isize,
    std::cmp::Ordering,
    std::convert::Infallible,
    std::time::Duration,
    std::time::SystemTime,
    std::ops::RangeFull,
    std::fmt::Error,
    std::num::ParseIntError,
    std::num::ParseFloatError,
    std::num::TryFromIntError,
    std::num::FpCategory,
    std::num::NonZeroU8,
    std::num::NonZeroU16,
    std::num::NonZeroU32,
    std::num::NonZeroU64,
    std::num::NonZeroUsize,
    std::str::ParseBoolError,
    std::str::Utf8Error,
    std::string::FromUtf8Error,
    std::char::ParseCharError,
    std::array::TryFromSliceError,
    std::io::ErrorKind,
    std::path::Path,
    std::path::PathBuf,
    std::process::ExitCode,
    std::ffi::CStr,
    std::ffi::CString,
    std::ffi::OsStr,
    std::ffi::OsString,
    std::ffi::NulError,
    std::net::Ipv4Addr,
    std::net::Ipv6Addr,
    std::net::IpAddr,
    std::net::SocketAddr
);

macro_rules! atomics {
    ($($shown:ty),*) => {$(
        impl Show for $shown {
            const HAS_CELLS: bool = true;
            #[inline]
            fn show(&self) {
                put_formatted(format_args!("{:?}", self))
            }
        }
    )*};
}

atomics!(
    AtomicBool,
    AtomicU8,
    AtomicU16,
    AtomicU32,
    AtomicU64,
    AtomicUsize,
    AtomicI32,
    AtomicI64,
    AtomicIsize
);

macro_rules! errors {
    ($($shown:ty),*) => {$(
        impl<'a> Show for $shown {
            #[inline]
            fn show(&self) {
                put_formatted(format_args!("{:?} /* {:?} */", self, self.to_string()))
            }
        }
    )*};
}

errors!(std::io::Error, dyn std::error::Error + 'a, dyn std::error::Error + Send + Sync + 'a);

macro_rules! through {
    ($([$($parameters:tt)*] $shown:ty, $has_cells:expr, |$value:ident| $body:expr;)*) => {$(
        impl<$($parameters)*> Show for $shown {
            const HAS_CELLS: bool = $has_cells;
            fn show(&self) {
                let $value = self;
                $body
            }
        }
    )*};
}

#[cfg(has_lazy_lock)]
through! {
    [T: Show] std::sync::LazyLock<T>, T::HAS_CELLS, |value| (**value).show();
}

through! {
    [T: Show + ?Sized] &T, T::HAS_CELLS, |value| (**value).show();
    [T: Show + ?Sized] &mut T, T::HAS_CELLS, |value| (**value).show();
    [T: Show + ?Sized] Box<T>, T::HAS_CELLS, |value| (**value).show();
    [T: Show + ?Sized] Rc<T>, T::HAS_CELLS, |value| shared(&**value, Rc::strong_count(value));
    [T: Show + ?Sized] Arc<T>, T::HAS_CELLS, |value| shared(&**value, Arc::strong_count(value));
    [T: Show + ToOwned + ?Sized] Cow<'_, T>, T::HAS_CELLS, |value| (**value).show();
    [T: Show + Copy] Cell<T>, true, |value| value.get().show();
    [T: Show + ?Sized] RefCell<T>, true, |value| match value.try_borrow() {
        Ok(inner) => inner.show(),
        Err(_) => opaque("a borrowed RefCell"),
    };
    [T: Show + ?Sized] Mutex<T>, true, |value| match value.try_lock() {
        Ok(inner) => inner.show(),
        Err(_) => opaque("a locked Mutex"),
    };
    [T: Show + ?Sized] RwLock<T>, true, |value| match value.try_read() {
        Ok(inner) => inner.show(),
        Err(_) => opaque("a locked RwLock"),
    };
    [T: Show] OnceCell<T>, true, |value| value.get().show();
    [T: Show] OnceLock<T>, true, |value| value.get().show();
    [T: Show + ?Sized] std::cell::Ref<'_, T>, T::HAS_CELLS, |value| (**value).show();
    [T: Show + ?Sized] std::cell::RefMut<'_, T>, T::HAS_CELLS, |value| (**value).show();
    [T: ?Sized] std::marker::PhantomData<T>, false, |_value| put("PhantomData");
    [T: Show] std::num::Wrapping<T>, false, |value| wrapped("Wrapping(", &value.0);
    [T: Show] std::cmp::Reverse<T>, T::HAS_CELLS, |value| wrapped("Reverse(", &value.0);
    [T: Show] std::ops::Range<T>, false, |value| { value.start.show(); put(".."); value.end.show() };
    [T: Show] std::ops::RangeInclusive<T>, false,
        |value| { value.start().show(); put("..="); value.end().show() };
    [T: Show] std::ops::RangeFrom<T>, false, |value| { value.start.show(); put("..") };
    [T: Show] std::ops::RangeTo<T>, false, |value| { put(".."); value.end.show() };
    [T: Show] std::io::Cursor<T>, false, |value| (value.get_ref(), value.position()).show();
    [T: Show] Option<T>, T::HAS_CELLS, |value| match value {
        Some(inner) => wrapped("Some(", inner),
        None => put("None"),
    };
    [T: Show, E: Show] Result<T, E>, T::HAS_CELLS || E::HAS_CELLS, |value| match value {
        Ok(inner) => wrapped("Ok(", inner),
        Err(inner) => wrapped("Err(", inner),
    };
    [T: Show] [T], T::HAS_CELLS, |value| {
        let mut index = 0;
        put("[");
        while index < value.len() {
            put(if index > 0 { ", " } else { "" });
            value[index].show();
            index += 1;
        }
        put("]")
    };
    [T: Show, const N: usize] [T; N], T::HAS_CELLS, |value| <[T]>::show(value);
    [T: Show] Vec<T>, T::HAS_CELLS, |value| <[T]>::show(value);
    [T: Show] VecDeque<T>, T::HAS_CELLS, |value| listed(value.iter(), false);
    [] std::str::Chars<'_>, false, |value| value.as_str().show();
    [T: Show] std::slice::Iter<'_, T>, T::HAS_CELLS, |value| value.as_slice().show();
    [I: Show + Iterator<Item = T> + Clone, T: Show + Clone] std::iter::Peekable<I>, false,
        |value| listed(value.clone(), false);
    [T: Show] LinkedList<T>, T::HAS_CELLS, |value| listed(value.iter(), false);
    [T: Show] BTreeSet<T>, T::HAS_CELLS, |value| listed(value.iter(), false);
    [T: Show] BinaryHeap<T>, T::HAS_CELLS, |value| listed(value.iter(), true);
    [T: Show, S] HashSet<T, S>, T::HAS_CELLS, |value| listed(value.iter(), true);
    [K: Show, V: Show] BTreeMap<K, V>, V::HAS_CELLS, |value| listed(value.iter(), false);
    [K: Show, V: Show, S] HashMap<K, V, S>, V::HAS_CELLS, |value| listed(value.iter(), true);
}

macro_rules! tuples {
    ($(($first:ident $(, $rest:ident $index:tt)*))*) => {$(
        impl<$first: Show, $($rest: Show),*> Show for ($first, $($rest),*) {
            const HAS_CELLS: bool = $first::HAS_CELLS $(|| $rest::HAS_CELLS)*;
            fn show(&self) {
                put("(");
                self.0.show();
                $(put(", "); self.$index.show();)*
                put(")")
            }
        }
    )*};
}

tuples!((A) (A, B 1) (A, B 1, C 2) (A, B 1, C 2, D 3) (A, B 1, C 2, D 3, E 4) (A, B 1, C 2, D 3, E 4, F 5));

fn wrapped<T: Show>(opening: &str, inner: &T) {
    put(opening);
    inner.show();
    put(")")
}

fn shared<T: Show + ?Sized>(value: &T, owners: usize) {
    show_shared(&|| value.show(), value as *const T as *const u8 as usize, T::HAS_CELLS, owners)
}

/// A copy is not as good as another owner when the value can change. Shared values can form a cycle.
#[inline(never)]
fn show_shared(show: &dyn Fn(), address: usize, can_change: bool, owners: usize) {
    static mut DEPTH: usize = 0;
    if can_change && crate::given::loses_sight_of(address) {
        return opaque("an `Rc` or `Arc` that is no clone of one in `values`");
    }
    unsafe {
        if DEPTH == DEEPEST_SHARING {
            return opaque("a cycle of shared values");
        }
        DEPTH += 1;
        show();
        DEPTH -= 1;
    }
    if can_change {
        put_formatted(format_args!(" /* owners: {} */", owners))
    }
}

fn listed<I: Iterator>(mut items: I, is_unordered: bool)
where
    I::Item: Show,
{
    list(&mut || items.next().map(|item| item.show()).is_some(), is_unordered)
}

fn list(show_next: &mut dyn FnMut() -> bool, is_unordered: bool) {
    let start = current().len;
    let mut texts: Vec<Vec<u8>> = Vec::new();
    while show_next() {
        let text = current().filled()[start..].to_vec();
        let mut at = texts.len();
        while is_unordered && at > 0 && texts[at - 1][..] > text[..] {
            at -= 1;
        }
        texts.insert(at, text);
        current().len = start;
    }
    put("[");
    for index in 0..texts.len() {
        put(if index > 0 { ", " } else { "" });
        put_bytes(&texts[index]);
    }
    put("]")
}
