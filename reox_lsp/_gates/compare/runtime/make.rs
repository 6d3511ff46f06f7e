//! Makes values of std's types from the tape, and says each as Rust.

use crate::call::watch;
use crate::choices::{self, choose, choose_or, has_more, random, DEPTH};
use crate::transcript::{say, say_formatted};
use crate::Show;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::*;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::{atomic::*, Arc, Mutex, RwLock};

const DEEPEST_OPTION: usize = 6;

pub trait Make: Show + Sized {
    /// Whether making one runs none of the code under test.
    const IS_PLAIN: bool = false;

    fn make() -> Self;

    /// Says them as `[a, b]`.
    fn make_many() -> Vec<Self> {
        let mut items = Vec::new();
        repeat(&mut || items.push(Self::make()));
        items
    }
}

/// What can stand behind a reference, sized or not.
pub trait MakeBoxed: Show {
    /// Whether its literal is a reference already.
    const IS_BORROWED: bool = false;

    fn make_boxed() -> Box<Self>;
}

pub fn many<T>(make: fn() -> T) -> Vec<T> {
    let mut items = Vec::new();
    say("vec!");
    repeat(&mut || items.push(make()));
    items
}

fn repeat(make_one: &mut dyn FnMut()) {
    let (mut count, length) = (0, choices::length());
    say("[");
    unsafe { DEPTH += 1 };
    while has_more(count, length) {
        say(if count > 0 { ", " } else { "" });
        make_one();
        count += 1;
    }
    unsafe { DEPTH -= 1 };
    say("]");
}

macro_rules! integers {
    ($($made:ident)*) => {$(
        impl Make for $made {
            const IS_PLAIN: bool = true;
            #[inline]
            fn make() -> Self {
                let value = choices::integer($made::BITS, $made::MIN != 0) as $made;
                say_formatted(format_args!("{}", value));
                value
            }
        }
    )*};
}

integers!(u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! wide_integers {
    ($($made:ident $half:ident)*) => {$(
        impl Make for $made {
            const IS_PLAIN: bool = true;
            #[inline]
            fn make() -> Self {
                let low = choices::integer(64, $made::MIN != 0) as $half as $made;
                let value = match choose(6) {
                    3 => $made::MAX - low,
                    4 => $made::MIN + low,
                    5 => low << 64 | choices::integer(64, false) as $made,
                    _ => low,
                };
                crate::record::progress().summary.has_large_number |= value != low;
                say_formatted(format_args!("{}", value));
                value
            }
        }
    )*};
}

wide_integers!(u128 u64 i128 i64);

impl Make for u8 {
    const IS_PLAIN: bool = true;

    fn make() -> u8 {
        let value = choices::integer(8, false) as u8;
        say_formatted(format_args!("{}", value));
        value
    }

    fn make_many() -> Vec<u8> {
        let mut bytes = Vec::new();
        for &code in &choices::text(true)[..] {
            bytes.push(code as u8);
        }
        say_formatted(format_args!("{:?}", bytes));
        bytes
    }
}

macro_rules! floats {
    ($($made:ident)*) => {$(
        impl Make for $made {
            const IS_PLAIN: bool = true;
            #[inline]
            fn make() -> Self {
                let value = choices::float() as $made;
                if value.is_finite() {
                    say_formatted(format_args!("{:?}", value));
                } else {
                    say(concat!(stringify!($made), "::"));
                    say(if value > 0.0 { "INFINITY" } else if value < 0.0 { "NEG_INFINITY" } else { "NAN" });
                }
                value
            }
        }
    )*};
}

floats!(f32 f64);

fn text() -> String {
    let mut text = String::new();
    for &code in &choices::text(false)[..] {
        text.push(choices::as_char(code));
    }
    say_formatted(format_args!("{:?}", text));
    text
}

fn said<T: std::fmt::Debug>(value: T) -> T {
    say_formatted(format_args!("{:?}", value));
    value
}

fn said_error(text: &str) -> &str {
    say_formatted(format_args!("{:?}.parse::<_>().unwrap_err()", text));
    text
}

fn within<T>(opening: &str, make: fn() -> T, closing: &str) -> T {
    say(opening);
    let value = make();
    say(closing);
    value
}

/// For `Option` and `Result`: most often there is a value, until they are nested deep.
fn is_present() -> bool {
    choose_or(2, (unsafe { DEPTH } < DEEPEST_OPTION && !random().one_in(3)) as usize) == 1
}

macro_rules! made {
    ($([$($parameters:tt)*] $made:ty, $is_plain:expr, $body:expr;)*) => {$(
        impl<$($parameters)*> Make for $made {
            const IS_PLAIN: bool = $is_plain;
            #[inline]
            fn make() -> Self {
                $body
            }
        }
    )*};
}

made! {
    [] (), true, said(());
    [] bool, true, said(choose(2) == 1);
    [] char, true, said(choices::one_character());
    [] String, true, within("String::from(", text, ")");
    [] std::path::PathBuf, true, within("PathBuf::from(", text, ")").into();
    [] std::ffi::OsString, true, within("OsString::from(", text, ")").into();
    [] std::cmp::Ordering, true, { say("Ordering::"); said(choose(3).cmp(&1)) };
    [] std::fmt::Error, true, { say("fmt::Error"); std::fmt::Error };
    [] std::io::Error, true, within("io::Error::from(io::ErrorKind::", || said(error_kind()), ")").into();
    [] std::time::Duration, true, match choose(3) {
        0 => Self::from_millis(within("Duration::from_millis(", u64::make, ")")),
        1 => Self::from_secs(within("Duration::from_secs(", u64::make, ")")),
        _ => Self::from_nanos(within("Duration::from_nanos(", u64::make, ")")),
    };
    [] std::ops::RangeFull, true, said(..);
    [] std::time::SystemTime, true, {
        let seconds = choices::integer(38, false);
        let nanoseconds = (choices::integer(32, false) % 1_000_000_000) as u32;
        say_formatted(format_args!("UNIX_EPOCH + Duration::new({}, {})", seconds, nanoseconds));
        std::time::UNIX_EPOCH + std::time::Duration::new(seconds, nanoseconds)
    };
    [] std::net::Ipv4Addr, true, within("Ipv4Addr::from(", <[u8; 4]>::make, ")").into();
    [] std::num::ParseIntError, true, said_error(["", "x", "256"][choose(3)]).parse::<u8>().unwrap_err();
    [] std::num::ParseFloatError, true, said_error(["", "x"][choose(2)]).parse::<f64>().unwrap_err();
    [] std::string::FromUtf8Error, true, {
        say("String::from_utf8(vec![255]).unwrap_err()");
        String::from_utf8(vec![255]).unwrap_err()
    };
    [] AtomicBool, true, within("AtomicBool::new(", bool::make, ")").into();
    [] AtomicU32, true, within("AtomicU32::new(", u32::make, ")").into();
    [] AtomicU64, true, within("AtomicU64::new(", u64::make, ")").into();
    [] AtomicUsize, true, within("AtomicUsize::new(", usize::make, ")").into();
    [T: ?Sized] std::marker::PhantomData<T>, true, { say("PhantomData"); std::marker::PhantomData };
    [T: Make] std::num::Wrapping<T>, T::IS_PLAIN, std::num::Wrapping(within("Wrapping(", T::make, ")"));
    [T: Make] std::cmp::Reverse<T>, T::IS_PLAIN, std::cmp::Reverse(within("Reverse(", T::make, ")"));
    [T: Make] std::ops::Range<T>, T::IS_PLAIN, T::make()..within("..", T::make, "");
    [T: Make] std::ops::RangeInclusive<T>, T::IS_PLAIN, T::make()..=within("..=", T::make, "");
    [T: Make] std::ops::RangeFrom<T>, T::IS_PLAIN, within("", T::make, "..")..;
    [T: Make] std::ops::RangeTo<T>, T::IS_PLAIN, ..within("..", T::make, "");
    [T: Make] std::io::Cursor<T>, false, Self::new(within("Cursor::new(", T::make, ")"));
    [T: Make + Copy] Cell<T>, false, Self::new(within("Cell::new(", T::make, ")"));
    [T: Make] RefCell<T>, false, Self::new(within("RefCell::new(", T::make, ")"));
    [T: Make] Mutex<T>, false, Self::new(within("Mutex::new(", T::make, ")"));
    [T: Make] RwLock<T>, false, Self::new(within("RwLock::new(", T::make, ")"));
    [T: Make] Option<T>, T::IS_PLAIN,
        if is_present() { Some(within("Some(", T::make, ")")) } else { say("None"); None };
    [T: Make, E: Make] Result<T, E>, false,
        if is_present() { Ok(within("Ok(", T::make, ")")) } else { Err(within("Err(", E::make, ")")) };
    [T: Make] Vec<T>, T::IS_PLAIN, within("vec!", T::make_many, "");
    [T: Make] VecDeque<T>, false, {
        // A deque that wraps around its buffer has two slices.
        let mut items = Self::from(within("VecDeque::from(", T::make_many, ")"));
        if choose(2) == 1 {
            let mut wrapped = Self::with_capacity(items.len());
            wrapped.extend(items.drain(items.len() / 2..));
            while let Some(item) = items.pop_back() {
                wrapped.push_front(item);
            }
            items = wrapped;
        }
        items
    };
    ['a] std::str::Chars<'a>, false, within("", <&str>::make, ".chars()").chars();
    ['a, T: Make] std::slice::Iter<'a, T>, false, within("(", <&[T]>::make, ").iter()").iter();
    [I: Make + Iterator<Item = T> + Clone, T: Show + Clone] std::iter::Peekable<I>, false,
        within("", I::make, ".peekable()").peekable();
    [T: Make] LinkedList<T>, false, within("LinkedList::from(", T::make_many, ")").into_iter().collect();
    [T: Make + Ord] BinaryHeap<T>, false, within("BinaryHeap::from(", T::make_many, ")").into();
    [T: Make + Ord] BTreeSet<T>, false, {
        let mut set = Self::new();
        say("BTreeSet::from(");
        repeat(&mut || _ = set.insert(T::make()));
        say(")");
        set
    };
    [T: Make + Hash + Eq] HashSet<T>, false, {
        let mut set = Self::new();
        say("HashSet::from(");
        repeat(&mut || _ = set.insert(T::make()));
        say(")");
        set
    };
    [K: Make + Ord, V: Make] BTreeMap<K, V>, false, {
        let mut map = Self::new();
        say("BTreeMap::from(");
        repeat(&mut || { let (key, value) = Make::make(); map.insert(key, value); });
        say(")");
        map
    };
    [K: Make + Hash + Eq, V: Make] HashMap<K, V>, false, {
        let mut map = Self::new();
        say("HashMap::from(");
        repeat(&mut || { let (key, value) = Make::make(); map.insert(key, value); });
        say(")");
        map
    };
    [T: Make, const N: usize] [T; N], T::IS_PLAIN, {
        say("[");
        let items = std::array::from_fn(|index| within(if index > 0 { ", " } else { "" }, T::make, ""));
        say("]");
        items
    };
    [T: MakeBoxed + ?Sized] Box<T>, false,
        within(if T::IS_BORROWED { "Box::from(" } else { "Box::new(" }, T::make_boxed, ")");
    ['a, T: MakeBoxed + ?Sized] &'a T, false, {
        let value: &'a T = Box::leak(within(if T::IS_BORROWED { "" } else { "&" }, T::make_boxed, ""));
        if T::HAS_CELLS {
            watch(Box::new(move || value.show()), true);
        }
        value
    };
    ['a, T: MakeBoxed + ?Sized] &'a mut T, false, {
        let place = Box::into_raw(within("&mut ", T::make_boxed, ""));
        watch(Box::new(move || unsafe { (*place).show() }), false);
        unsafe { &mut *place }
    };
    ['a, T: MakeBoxed + ToOwned + ?Sized] Cow<'a, T>, false, {
        let value = within("Cow::Borrowed(", <&T>::make, ")");
        if choose(2) == 1 { Cow::Owned(value.to_owned()) } else { Cow::Borrowed(value) }
    };
}

macro_rules! counted {
    ($($made:ident)*) => {$(
        impl<T: MakeBoxed + ?Sized> Make for $made<T> {
            fn make() -> Self {
                let value = Self::from(within(concat!(stringify!($made), "::from("), T::make_boxed, ")"));
                // Some have no other owner, since code can tell.
                if choose(4) < 3 {
                    let other = value.clone();
                    watch(Box::new(move || other.show()), true);
                }
                value
            }
        }
    )*};
}

counted!(Rc Arc);

macro_rules! non_zero {
    ($($made:ident $inner:ident)*) => {$(
        impl Make for std::num::$made {
            #[inline]
            fn make() -> Self {
                let value = (choices::integer($inner::BITS, false) as $inner).max(1);
                say_formatted(format_args!("{}::new({}).unwrap()", stringify!($made), value));
                Self::new(value).unwrap()
            }
        }
    )*};
}

non_zero!(NonZeroU8 u8 NonZeroU16 u16 NonZeroU32 u32 NonZeroU64 u64 NonZeroUsize usize);

macro_rules! tuples {
    ($(($first:ident $(, $rest:ident)*) $closing:literal)*) => {$(
        impl<$first: Make, $($rest: Make),*> Make for ($first, $($rest),*) {
            const IS_PLAIN: bool = $first::IS_PLAIN $(&& $rest::IS_PLAIN)*;
            fn make() -> Self {
                say("(");
                let made = ($first::make(), $({ say(", "); $rest::make() }),*);
                say($closing);
                made
            }
        }
    )*};
}

tuples!((A) ",)" (A, B) ")" (A, B, C) ")" (A, B, C, D) ")" (A, B, C, D, E) ")" (A, B, C, D, E, F) ")");

pub fn error_kind() -> std::io::ErrorKind {
    use std::io::ErrorKind::*;
    [Other, UnexpectedEof, WouldBlock, BrokenPipe, NotFound, InvalidData][choose(6)]
}

impl<T: Make> MakeBoxed for T {
    fn make_boxed() -> Box<T> {
        Box::new(T::make())
    }
}

impl<T: Make> MakeBoxed for [T] {
    fn make_boxed() -> Box<[T]> {
        T::make_many().into_boxed_slice()
    }
}

macro_rules! texts {
    ($($made:ty, $body:expr;)*) => {$(
        impl MakeBoxed for $made {
            const IS_BORROWED: bool = true;
            #[inline]
            fn make_boxed() -> Box<Self> {
                $body
            }
        }
    )*};
}

texts! {
    str, text().into_boxed_str();
    std::path::Path, std::path::PathBuf::from(within("Path::new(", text, ")")).into_boxed_path();
    std::ffi::OsStr, std::ffi::OsString::from(within("OsStr::new(", text, ")")).into_boxed_os_str();
    std::ffi::CStr, {
        let text = within("&CString::new(", text, ".replace('\\0', \"\")).unwrap()").replace('\0', "");
        std::ffi::CString::new(text).unwrap().into_boxed_c_str()
    };
}
