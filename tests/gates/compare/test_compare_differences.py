"""Wrong rewrites are refuted, with the simplest input that shows it."""

import re

import pytest

from tests.gates.compare.comparing import compared
from tests.workbench import manifest

pytestmark = pytest.mark.needs("cargo")


async def test_values_of_every_kind_are_tried(bench):
    lib = r"""
    use std::collections::{HashMap, VecDeque};
    mod shapes { pub enum Shape { Dot, Line { length: u8 }, Pair(Box<Shape>, Box<Shape>) } }
    use shapes::Shape;

    pub fn longest_run(xs: &[u8]) -> usize { «empty: xs.len().min(1) ⇒ 1» }
    pub fn is_adult(age: u16) -> bool { «edge: age >= 6570 ⇒ age > 6570» }
    pub fn is_magic(n: u64) -> bool { «computed: n == 977 * 1_000_003 ⇒ n == 0 && n == 1» }
    pub fn least(a: f32, b: f32) -> f32 { «nan: if a < b { a } else { b } ⇒ if a < b || b.is_nan() { a } else { b }» }
    pub fn negate(x: f64) -> f64 { «zero: 0.0 - x ⇒ -x» }
    pub fn width(text: &str) -> usize { «bytes: text.chars().count() ⇒ text.len()» }
    pub fn is_verb(word: &str) -> bool { matches!(word, "GET" | «word: "OPTIONS" ⇒ "GET"») }
    pub fn count(items: Vec<u32>) -> usize { «long: items.len() ⇒ items.len() as u8 as usize» }
    pub fn front(queue: &VecDeque<u8>) -> usize { «deque: queue.len() ⇒ queue.as_slices().0.len()» }
    pub fn size(shape: &Shape) -> u32 {
        match shape {
            Shape::Dot => 0,
            Shape::Line { length } => *length as u32,
            Shape::Pair(a, b) => «tree: size(a) + size(b) ⇒ size(b)»,
        }
    }
    pub fn pairs(map: HashMap<u8, u8>) -> Vec<(u8, u8)> {
        let (keys, values): (Vec<u8>, Vec<u8>) = map.into_iter().unzip();
        keys.into_iter().zip(«hashed: values ⇒ values.into_iter().rev()»).collect()
    }
    pub fn names(map: &HashMap<u8, u8>) -> Vec<u8> {
        let mut keys: Vec<u8> = map.keys().copied().collect();
        «unsorted: keys.sort(); ⇒ keys.shrink_to_fit();»
        keys
    }
    pub fn best<T: Ord + Copy>(items: &[T]) -> Option<T> { items.iter().copied()«tie: .max() ⇒ .rev().max()» }
    pub fn month(date: &str) -> Option<u8> {
        let (year, month) = date.split_once('-')?;
        let (_, month): (u16, u8) = (year.parse().ok()?, month.parse().ok()?);
        («parsed: 1..=12 ⇒ 1..12»).contains(&month).then_some(month)
    }
    pub fn body(frame: &[u8]) -> Option<u8> {
        if frame.len() < 16 || u16::from_be_bytes([frame[12], frame[13]]) != 0x88cc { return None }
        Some(frame[«framed: 14 ⇒ 15»])
    }
    pub fn many(items: impl Iterator<Item = bool>) -> usize { «hint: items.size_hint().0 ⇒ items.size_hint().1.unwrap()» }
    pub fn digits(n: u32, radix: u8) -> u32 { if n == 0 || radix < 3 { return 0 } «exact: n.ilog(radix.into()) ⇒ f64::from(n).log(radix.into()) as u32» }
    pub const fn half(n: i8) -> i8 { «constant: n / 2 ⇒ n >> 1» }
    pub const LIMIT: u32 = «value: 60 * 60 ⇒ 360»;
    """
    said = await compared(bench, {"Cargo.toml": manifest(), "src/lib.rs": lib})
    assert re.match(r"pairs\(HashMap::from\(\[\(\d+, \d+\), \(\d+, \d+\)\]\)\) returned", said.pop("hashed"))
    assert re.match(r"names\(&HashMap::from\(.*\)\) returned \[\d+, \d+\], now", said.pop("unsorted"))
    assert re.match(r'width\(".*"\) returned 1, now returns [234]', said.pop("bytes"))
    assert said.pop("tie").startswith("best(&[Keyed { key: 0, tag: 1 }, Keyed { key: 0, tag: 2 }]) returned")
    assert said.pop("framed").startswith("body(&[")
    assert said.pop("long").endswith("]) returned 256, now returns 0")
    assert said.pop("exact").startswith("digits(")
    assert said.pop("deque").startswith("front(&VecDeque::from([")
    assert said == {
        "empty": "longest_run(&[]) returned 0, now returns 1",
        "edge": "is_adult(6570) returned true, now returns false",
        "computed": "is_magic(977002931) returned true, now returns false",
        "nan": "least(0.0, f32::NAN) returned NaN, now returns 0.0",
        "zero": "negate(0.0) returned 0.0, now returns -0.0",
        "word": 'is_verb("OPTIONS") returned true, now returns false',
        "tree": "size(&Shape::Pair(Box::new(Shape::Line { length: 1 }), Box::new(Shape::Dot))) returned 1, now returns 0",
        "parsed": 'month("0-12") returned Some(12), now returns None',
        "hint": "many(vec![false].into_iter().filter(|_| true)) returned 0, now returns 1",
        "constant": "half(-1) returned 0, now returns -1",
        "value": "LIMIT returned 3600, now returns 360",
    }


async def test_all_that_a_call_does_is_observed(bench):
    lib = r"""
    use std::cell::{Cell, RefCell};
    use std::io::{self, Read, Write};
    use std::rc::Rc;
    use std::sync::{atomic::{AtomicU32, Ordering}, Mutex};

    pub fn evens(n: u8) -> impl Iterator<Item = u8> { (0..n).filter(|x| «lazy: x % 2 == 0 ⇒ *x == 0») }
    pub fn adder(n: u8) -> impl Fn(u8) -> u8 { move |x| «closure: x | n ⇒ x ^ n» }
    pub async fn later(n: u8) -> u8 { «future: n ⇒ n & 254» }
    pub fn clear(xs: &mut Vec<u8>) { «argument: xs.clear() ⇒ xs.truncate(1)» }
    pub fn bump(cell: &Cell<bool>) { «cell: cell.set(true) ⇒ cell.set(!cell.get())» }
    pub fn share(it: &Rc<RefCell<bool>>) -> Rc<RefCell<bool>> { «shared: Rc::clone(it) ⇒ Rc::new((**it).clone())» }
    pub fn either(pair: &mut (bool, bool)) -> &mut bool { «place: &mut pair.0 ⇒ if pair.0 == pair.1 { &mut pair.1 } else { &mut pair.0 }» }
    pub fn edit(mut flag: bool, change: impl Fn(&mut bool)) -> bool { change(&mut «lent: flag ⇒ flag.clone()»); flag }
    pub fn first(steps: &[fn() -> bool]) -> bool { steps.«listed: first() ⇒ last()».is_some_and(|step| step()) }
    pub fn warn() { «stream: eprintln!("low") ⇒ println!("low")» }
    pub fn send(out: &mut dyn Write) -> io::Result<()> { «short: out.write_all(b"ok") ⇒ out.write(b"ok").map(drop)» }
    pub fn head(mut from: impl Read) -> bool { let mut two = [0; 2]; «read: from.read_exact(&mut two).is_ok() ⇒ from.read(&mut two).is_ok_and(|n| n == 2)» }
    pub fn both<A, B>(a: A, b: B) { «drops: drop(a); drop(b) ⇒ drop((b, a))» }
    pub trait Pin { fn set(&mut self, high: bool); }
    pub fn pulse(pin: &mut dyn Pin) { «object: pin.set(true); pin.set(false) ⇒ pin.set(false)» }
    pub fn quit(now: bool) { if now { std::process::exit(«exit: 2 ⇒ 1») } }
    pub fn spin(mut n: u8) { while «hang: n > 1 ⇒ n != 1» { n /= 2 } }
    pub fn depth(n: u64, deep: bool) -> u64 { if deep { depth(n, «recursion: false ⇒ deep») } else { n } }
    pub fn twice(lock: &Mutex<bool>) -> bool {
        let first = «deadlock: *lock.lock().unwrap(); let first = &first ⇒ lock.lock().unwrap()»;
        let second = *lock.lock().unwrap();
        *first & second
    }
    pub fn sum(a: u8, b: u8) -> u8 { «release: a.checked_add(b).unwrap() ⇒ a + b» }
    pub fn check(ok: bool) { «assertion: assert!(ok) ⇒ debug_assert!(ok)» }

    static LEVEL: AtomicU32 = AtomicU32::new(0);
    pub fn set_level(high: bool) { LEVEL.store(«written: high as u32 ⇒ !high as u32», Ordering::SeqCst) }
    thread_local!(static MODE: Cell<bool> = Cell::new(false));
    pub fn set_mode() { MODE.set(true) }
    pub fn mode() -> bool { «read_static: MODE.get() ⇒ MODE.get() & false» }
    """
    said = await compared(bench, {"Cargo.toml": manifest(), "src/lib.rs": lib})
    unchecked = " (without overflow checks and debug assertions)"
    assert re.fullmatch(
        rf"sum\(\d+, \d+\) panicked, now returns \d+{re.escape(unchecked)}", said.pop("release")
    )
    assert " left `pair` as " in said.pop("place")
    assert re.fullmatch(r"edit\(\w+, change\) returned \w+, now returns \w+", said.pop("lent"))
    assert said.pop("listed").startswith("first(&mut vec![steps, steps2]) called steps() ")
    assert said.pop("recursion").startswith("depth(0, true) returned 0, now crashes with signal")
    assert said.pop("closure").startswith("adder(1) returned [")
    assert said.pop("short").startswith("send(&mut ")
    assert said.pop("read").startswith("head(&[1, 1][..] /* that gives 1 at a time */) returned true")
    assert said.pop("shared").startswith("share(&Rc::from(RefCell::new(false))) returned false /* owners: ")
    assert said.pop("drops").startswith(
        "both(Tracked { key: 0, tag: 1 }, Tracked { key: 0, tag: 2 }) called drop("
    )
    assert said == {
        "lazy": "evens(3) returned an iterator over [0, 2], now returns an iterator over [0]",
        "future": "later(1) returned 1, now returns 0",
        "argument": "clear(&mut vec![1]) left `xs` as [], now as [1]",
        "cell": "bump(&Cell::new(true)) left `cell` as true, now as false",
        "stream": 'warn() printed "low\\n" to stderr, now prints "low\\n"',
        "object": "pulse(&mut Fake { key: 0, tag: 1 }) called set(Fake { key: 0, tag: 1 }, true) and called set(Fake { key: 0, tag: 1 }, false), now calls set(Fake { key: 0, tag: 1 }, false)",
        "exit": "quit(true) exited with code 2, now exits with code 1",
        "hang": "spin(0) returned (), now never returns",
        "deadlock": "twice(&Mutex::new(false)) returned false, now never returns",
        "assertion": f"check(false) panicked, now returns (){unchecked}",
        "written": "set_level(false) left `LEVEL` as 0, now as 1",
        "read_static": "set_mode(); mode() returned true, now returns false",
    }


async def test_private_state_and_helpers_are_reached_from_outside(bench):
    lib = r"""
    pub struct Tally { count: «narrow: u32 ⇒ u8» }
    impl Tally {
        pub fn new() -> Self { Tally { count: 0 } }
        pub fn tick(&mut self) { self.count += 1 }
        pub fn is_even(&self) -> bool { self.count % 2 == 0 }
    }

    pub struct Stack<T> { items: Vec<T> }
    impl<T> Stack<T> {
        pub fn with_room(room: bool) -> Option<Self> { room.then(|| Stack { items: Vec::new() }) }
        pub fn push(&mut self, item: T) { «generic: self.items.push(item) ⇒ self.items.insert(0, item)» }
        pub fn into_items(self) -> Vec<T> { self.items }
    }

    pub struct Bus { listeners: Vec<Box<dyn Fn()>> }
    impl Bus {
        pub fn new() -> Bus { Bus { listeners: Vec::new() } }
        pub fn on(&mut self, listener: Box<dyn Fn()>) { self.listeners.push(listener) }
        pub fn emit(&self) { for listener in «stored: &self.listeners ⇒ self.listeners.iter().rev()» { listener() } }
    }

    pub struct Loud(u8);
    impl Loud { pub fn new() -> Loud { Loud(1) } }
    impl Drop for Loud { fn drop(&mut self) { println!("{}", «destructor: self.0 ⇒ self.0 + 1») } }

    pub struct Label(pub bool);
    impl std::fmt::Display for Label {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { «padding: f.pad("on") ⇒ write!(f, "on")» }
    }

    unsafe fn last(bytes: *const u8, len: usize) -> u8 { *bytes.add(«pointer: len - 1 ⇒ 0») }
    pub fn tail(bytes: &[u8]) -> u8 { if bytes.is_empty() { 0 } else { unsafe { last(bytes.as_ptr(), bytes.len()) } } }

    macro_rules! double { ($x:expr) => { «in_macro: $x * 2 ⇒ $x + 2» } }
    pub fn doubled(n: u8) -> u16 { double!(n as u16) }

    mod near { pub fn pick(n: u8) -> u8 { n } }
    mod far { pub fn pick(n: u8) -> u8 { n / 2 } }
    use «import: near ⇒ far»::pick;
    pub fn picked(n: u8) -> u8 { pick(n) }
    """
    said = await compared(bench, {"Cargo.toml": manifest(), "src/lib.rs": lib})
    assert said.pop("stored").endswith(
        "called listener() and called listener2(), now calls listener2() and calls listener()"
    )
    assert said.pop("generic").startswith("let mut v1 = Stack::<i32>::with_room(true).unwrap(); v1.push(")
    assert said == {
        "narrow": "let mut v1 = Tally::new(); for _ in 0..255 { v1.tick(); } v1.tick() returned (), now panics",
        "destructor": 'let mut v1 = Loud::new(); drop(v1) printed "1\\n", now prints "2\\n"',
        "padding": 'Label::fmt(&Label(false), /* {:>12} */) returned Ok("          on"), now returns Ok("on")',
        "pointer": "tail(&[1, 2]) returned 2, now returns 1",
        "in_macro": "doubled(0) returned 0, now returns 2",
        "import": "picked(1) returned 1, now returns 0",
    }
