//! Values for type parameters and trait objects. They record how they are used, and some of them fail.

use crate::choices::{choose, choose_or, random};
use crate::make::error_kind;
use crate::transcript::{entry, opaque, put, put_formatted, say, say_formatted, stream, DESCRIBES, SAID};
use crate::{Make, MakeBoxed, Show};
use std::cmp::Ordering;
use std::collections::VecDeque;
use std::{fmt, hash, io};

const MOST_POLLS: usize = 100;
const TURNS: [&str; 3] = ["", "2", "3"];

static mut TAGS: u32 = 0;
static mut CLOSURES: Vec<(&str, [usize; 3], usize)> = Vec::new();
static mut OBJECTS: Vec<usize> = Vec::new();

pub(crate) fn begin() {
    unsafe {
        TAGS = 0;
        OBJECTS.clear();
        CLOSURES.clear();
    }
}

/// Two with one key are equal, but their tags show which of them was kept.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keyed {
    key: i8,
    tag: u32,
}

/// The same, and it records when it is dropped.
#[derive(Debug, Default)]
pub struct Tracked {
    key: i8,
    tag: u32,
}

/// The crate's own traits are implemented for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fake {
    key: i8,
    tag: u32,
}

macro_rules! keyed {
    ($($name:ident)*) => {$(
        impl Make for $name {
            #[inline]
            fn make() -> Self {
                unsafe { TAGS += 1 };
                let made = $name { key: choose(4) as i8, tag: unsafe { TAGS } };
                say_formatted(format_args!("{:?}", made));
                made
            }
        }
        impl Show for $name {
            #[inline]
            fn show(&self) {
                put_formatted(format_args!("{:?}", self))
            }
        }
        impl fmt::Display for $name {
            #[inline]
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                write!(out, "{}#{}", self.key, self.tag)
            }
        }
        impl std::error::Error for $name {}
        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.key == other.key
            }
        }
        impl Eq for $name {}
        impl PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }
        impl Ord for $name {
            #[inline]
            fn cmp(&self, other: &Self) -> Ordering {
                self.key.cmp(&other.key)
            }
        }
        impl hash::Hash for $name {
            fn hash<H: hash::Hasher>(&self, hasher: &mut H) {
                hasher.write_i8(self.key)
            }
        }
    )*};
}

keyed!(Keyed Tracked Fake);

impl Drop for Tracked {
    fn drop(&mut self) {
        if !std::thread::panicking() && self.tag != 0 {
            entry(b'k');
            put_formatted(format_args!("drop({:?})", self));
        }
    }
}

/// A call of a closure or of a `Fake`'s method. Its arguments are shown next.
pub fn callback(name: &str) {
    entry(b'k');
    put(name);
}

pub fn next_closure(name: &'static str, addresses: [usize; 3]) -> usize {
    let closures = unsafe { &mut CLOSURES };
    let mut at = 0;
    while at < closures.len() && closures[at].1[0] != addresses[0] {
        at += 1;
    }
    if at == closures.len() {
        closures.push((name, addresses, 0));
    }
    let turn = closures[at].2;
    closures[at].2 = (turn + 1) % 3;
    say(name);
    say(TURNS[turn]);
    turn
}

/// Only our own closures can be shown, by their names.
pub(crate) fn show_closure(address: usize, type_name: &str) {
    for (name, addresses, _) in unsafe { &CLOSURES[..] } {
        for turn in 0..3 {
            if addresses[turn] == address {
                put(name);
                return put(TURNS[turn]);
            }
        }
    }
    opaque(type_name)
}

/// What a callback answers is drawn when it is asked, so it is said in its own entry.
pub fn answer<T>(make: fn() -> T) -> T {
    let said = unsafe { SAID.len() };
    let value = make();
    state_answer(said);
    value
}

fn state_answer(said: usize) {
    if unsafe { DESCRIBES } {
        let text = unsafe { SAID.split_off(said) };
        if text != "()" {
            put_formatted(format_args!(" -> {}", text));
        }
    }
}

/// Marks a trait object as ours: it has recorded all that was done with it.
pub fn stand_in<T: ?Sized>(object: Box<T>) -> Box<T> {
    unsafe { OBJECTS.push(&*object as *const T as *const u8 as usize) };
    object
}

pub fn is_stand_in<T: ?Sized>(object: &T) -> bool {
    unsafe { OBJECTS.contains(&(object as *const T as *const u8 as usize)) }
}

pub fn leak<'a, T>(value: T) -> &'a mut T {
    Box::leak(Box::new(value))
}

/// An iterator that records what is taken from it. It may not know its length, unless it `IS_EXACT`.
#[derive(Clone, Debug)]
pub struct Items<T, const IS_EXACT: bool = false>(VecDeque<T>, bool);

impl<T: Make, const IS_EXACT: bool> Make for Items<T, IS_EXACT> {
    fn make() -> Self {
        let items = Vec::make();
        let is_exact = IS_EXACT || choose(2) == 0;
        say(if is_exact { ".into_iter()" } else { ".into_iter().filter(|_| true)" });
        Items(items.into(), is_exact)
    }
}

impl<T, const IS_EXACT: bool> Show for Items<T, IS_EXACT> {
    fn show(&self) {
        put_formatted(format_args!("an iterator with {} left", self.0.len()))
    }
}

fn taken<T: Show>(item: Option<T>) -> Option<T> {
    if let Some(item) = &item {
        callback("next() -> ");
        item.show();
    }
    item
}

impl<T: Show, const IS_EXACT: bool> Iterator for Items<T, IS_EXACT> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        taken(self.0.pop_front())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (if self.1 { self.0.len() } else { 0 }, Some(self.0.len()))
    }
}

impl<T: Show, const IS_EXACT: bool> DoubleEndedIterator for Items<T, IS_EXACT> {
    fn next_back(&mut self) -> Option<T> {
        taken(self.0.pop_back())
    }
}

impl<T: Show> ExactSizeIterator for Items<T, true> {}

/// It takes `chunk` bytes at a time, and fails once it has no `room`, for good or just once.
#[derive(Debug)]
pub struct Writer {
    room: usize,
    chunk: usize,
    recovers: bool,
    fails_to_flush: bool,
}

fn limit(usual: usize) -> usize {
    let fresh = if random().one_in(2) { 0 } else { 1 + random().below(usual) };
    choose_or(1 << 12, fresh).wrapping_sub(1)
}

impl Make for Writer {
    fn make() -> Writer {
        let writer = Writer {
            room: limit(24),
            chunk: limit(3).max(1),
            recovers: choose(2) == 1,
            fails_to_flush: choose(4) == 3,
        };
        match writer.room {
            usize::MAX => say("Vec::new()"),
            room => say_formatted(format_args!("&mut [0u8; {}][..]", room)),
        }
        if writer.chunk != usize::MAX {
            say_formatted(format_args!(" /* that takes {} at a time */", writer.chunk));
        }
        writer
    }
}

impl Writer {
    fn accept(&mut self, bytes: &[u8], most: usize) -> Option<usize> {
        if self.room == 0 && !bytes.is_empty() {
            self.room = if self.recovers { usize::MAX } else { 0 };
            return None;
        }
        let size = bytes.len().min(self.room).min(most);
        self.room -= size;
        stream(b'w', &bytes[..size]);
        Some(size)
    }
}

impl io::Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.accept(bytes, self.chunk).ok_or(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        callback("flush()");
        if self.fails_to_flush {
            Err(io::ErrorKind::Other.into())
        } else {
            Ok(())
        }
    }
}

impl fmt::Write for Writer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut bytes = text.as_bytes();
        while !bytes.is_empty() {
            bytes = &bytes[self.accept(bytes, usize::MAX).ok_or(fmt::Error)?..];
        }
        Ok(())
    }
}

impl hash::Hasher for Writer {
    fn write(&mut self, bytes: &[u8]) {
        stream(b'w', bytes)
    }

    fn finish(&self) -> u64 {
        0
    }
}

/// It gives `chunk` bytes at a time, and may fail where its data ends.
#[derive(Debug)]
pub struct Reader {
    data: Vec<u8>,
    position: usize,
    chunk: usize,
    failure: Option<io::ErrorKind>,
}

impl Make for Reader {
    fn make() -> Reader {
        say("&");
        let data = u8::make_many();
        say("[..]");
        let (chunk, failure) = (limit(3).max(1), if choose(4) == 3 { Some(error_kind()) } else { None });
        if chunk != usize::MAX {
            say_formatted(format_args!(" /* that gives {} at a time */", chunk));
        }
        if let Some(kind) = failure {
            say_formatted(format_args!(" /* and then fails with {:?} */", kind));
        }
        Reader { data, position: 0, chunk, failure }
    }
}

impl io::BufRead for Reader {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let rest = &self.data[self.position..];
        match self.failure {
            Some(kind) if rest.is_empty() => Err(kind.into()),
            _ => Ok(&rest[..rest.len().min(self.chunk)]),
        }
    }

    fn consume(&mut self, size: usize) {
        self.position = self.data.len().min(self.position + size);
    }
}

impl io::Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = io::BufRead::fill_buf(self)?.len().min(buffer.len());
        buffer[..size].copy_from_slice(&self.data[self.position..][..size]);
        self.position += size;
        Ok(size)
    }
}

impl Show for Writer {
    fn show(&self) {
        put("a writer")
    }
}

impl Show for Reader {
    fn show(&self) {
        put_formatted(format_args!("a reader at byte {}", self.position))
    }
}

macro_rules! objects {
    ($([$($parameters:tt)*] $object:ty, $stand_in:ty, |$value:ident| $shown:expr;)*) => {$(
        impl<'a, $($parameters)*> MakeBoxed for $object {
            #[inline]
            fn make_boxed() -> Box<Self> {
                stand_in::<Self>(Box::new(<$stand_in>::make()))
            }
        }
        impl<'a, $($parameters)*> Show for $object {
            #[inline]
            fn show(&self) {
                let $value = self;
                let ours = self as *const Self as *const $stand_in;
                if is_stand_in(self) { unsafe { (*ours).show() } } else { $shown }
            }
        }
    )*};
}

objects! {
    [] dyn io::Write + 'a, Writer, |_value| opaque("dyn Write");
    [] dyn fmt::Write + 'a, Writer, |_value| opaque("dyn Write");
    [] dyn io::Read + 'a, Reader, |_value| opaque("dyn Read");
    [] dyn io::BufRead + 'a, Reader, |_value| opaque("dyn BufRead");
    [] dyn fmt::Display + 'a, Keyed, |value| value.to_string().show();
    [] dyn fmt::Debug + 'a, Keyed, |value| format!("{:?}", value).show();
}

/// The formats with which a `fmt` method is tried.
pub fn formatted(
    write: &mut dyn FnMut(&mut fmt::Formatter) -> fmt::Result,
    style: usize,
) -> Result<String, fmt::Error> {
    struct Adapter<'a>(std::cell::RefCell<&'a mut dyn FnMut(&mut fmt::Formatter) -> fmt::Result>);
    impl fmt::Display for Adapter<'_> {
        fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
            self.0.borrow_mut()(out)
        }
    }
    let (mut text, value) = (String::new(), Adapter(std::cell::RefCell::new(write)));
    let out: &mut dyn fmt::Write = &mut text;
    match style {
        0 => write!(out, "{}", value),
        1 => write!(out, "{:#}", value),
        2 => write!(out, "{:>12}", value),
        3 => write!(out, "{:.1}", value),
        _ => write!(out, "{:+08}", value),
    }?;
    Ok(text)
}

pub fn format_style() -> usize {
    let style = choose(5);
    say(["/* {} */", "/* {:#} */", "/* {:>12} */", "/* {:.1} */", "/* {:+08} */"][style]);
    style
}

pub fn block_on<F: std::future::Future>(future: F) -> F::Output {
    struct Idle;
    impl std::task::Wake for Idle {
        #[inline]
        fn wake(self: std::sync::Arc<Self>) {}
    }
    let (mut future, waker) = (Box::pin(future), std::sync::Arc::new(Idle).into());
    for _ in 0..MOST_POLLS {
        if let std::task::Poll::Ready(value) =
            future.as_mut().poll(&mut std::task::Context::from_waker(&waker))
        {
            return value;
        }
    }
    crate::give_up("a future that waits")
}

pub fn show_fake(fake: *const Fake) {
    unsafe { (*fake).show() }
}

pub fn is_some() -> bool {
    let is_some = choose(4) > 0;
    say(if is_some { "Some(" } else { "None" });
    is_some
}
