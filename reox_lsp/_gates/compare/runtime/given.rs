//! Inputs that a model wrote. Its code runs before the call and only makes values, which are then written
//! into the transcript whole: two runs that were not given the same thing never agree.

use crate::call::{watch, ARGUMENT};
use crate::pair::Pair;
use crate::record::{Ending, Manner};
use crate::transcript::{current, entry, put, say, MUST_SEE, SAID};

const SAMPLE_SALTS: u64 = 12;

#[derive(Clone, Copy, PartialEq)]
enum Showing {
    Other,
    /// A value that is looked at again after the call.
    Lent,
    GivenAway,
}

static mut SHOWING: Showing = Showing::Other;
/// Where the shared values are that the lent ones hold.
static mut IN_SIGHT: Vec<usize> = Vec::new();

/// What a model's code can use, so that one case stands for many inputs.
pub mod prelude {
    use crate::choices;

    pub fn any<T: crate::Make>() -> T {
        let said = unsafe { super::SAID.len() };
        let value = T::make();
        unsafe { super::SAID.truncate(said) };
        value
    }

    pub fn one_of<T>(values: impl IntoIterator<Item = T>) -> T {
        let mut values: Vec<T> = values.into_iter().collect();
        values.swap_remove(choices::choose(values.len()))
    }

    pub fn between<T: TryFrom<i128> + TryInto<i128>>(least: T, most: T) -> T {
        let (least, most) = (least.try_into().ok().unwrap(), most.try_into().ok().unwrap());
        assert!(least <= most);
        let drawn = choices::integer(64, least < 0) as i64 as i128;
        let is_inside = (least..=most).contains(&drawn);
        T::try_from(if is_inside { drawn } else { least + drawn.rem_euclid(most - least + 1) }).ok().unwrap()
    }
}

/// A `&mut` to a value that outlives the call, and is looked at afterwards.
#[macro_export]
macro_rules! lend {
    ($name:literal, $value:expr) => {{
        let __reox_place = $crate::Box::into_raw($crate::Box::new($value));
        let __reox_show = move || $crate::show!(unsafe { &*__reox_place });
        $crate::given::lent($name, "&mut ", "", $crate::Box::new(__reox_show));
        unsafe { &mut *__reox_place }
    }};
}

#[macro_export]
macro_rules! given {
    (value $argument:ident, $before:literal) => {{
        $crate::given::describe($before, &|| $crate::show!(&$argument));
        $argument
    }};
    (reference $argument:ident, $before:literal) => {{
        let __reox_place = &*$argument as *const _;
        $crate::given::same_type(&*$argument, __reox_place);
        $crate::given::borrowed($crate::Box::new(move || $crate::show!(unsafe { &*__reox_place })));
        $crate::given!(value $argument, $before)
    }};
}

pub fn same_type<T: ?Sized>(_: &T, _: *const T) {}

pub fn lent(name: &'static str, before: &str, after: &str, show: Box<dyn Fn() + '_>) {
    let text = seen(&show, Showing::Lent);
    entry(b'c');
    ["let ", name, " = ", before, &text, after].into_iter().for_each(put);
    unsafe { ARGUMENT = name };
    watch(show, true)
}

pub fn borrowed(show: Box<dyn Fn() + '_>) {
    watch(show, false)
}

pub fn describe(before: &str, show: &dyn Fn()) {
    let text = seen(show, if before.is_empty() { Showing::GivenAway } else { Showing::Lent });
    entry(b't');
    put(&text);
    say(if text.starts_with('"') { "" } else { before });
    say(&text)
}

pub(crate) fn forget() {
    unsafe {
        SHOWING = Showing::Other;
        IN_SIGHT.clear()
    }
}

pub(crate) fn is_giving_away() -> bool {
    unsafe { SHOWING == Showing::GivenAway }
}

/// Whether the call gets every owner of this shared value, so that a change to it would go unseen.
pub(crate) fn loses_sight_of(address: usize) -> bool {
    unsafe {
        if SHOWING == Showing::Lent {
            IN_SIGHT.push(address)
        }
        is_giving_away() && !IN_SIGHT.contains(&address)
    }
}

fn seen(show: &dyn Fn(), showing: Showing) -> String {
    let start = current().len;
    unsafe { (MUST_SEE, SHOWING) = (true, showing) };
    show();
    unsafe { (MUST_SEE, SHOWING) = (false, Showing::Other) };
    let text = String::from_utf8_lossy(&current().filled()[start..]).into_owned();
    current().len = start;
    text
}

/// Prints the transcript of one call, if two processes and many hash seeds agree on it.
pub(crate) fn sample() {
    let (mut pair, mut texts) = (Pair::start(), Vec::new());
    for salt in 0..SAMPLE_SALTS {
        let runs = pair.run_one(Manner { fuel: 6_000_000, salt, is_isolated: true, describes: true }, &[]);
        for record in [runs.old, runs.new] {
            let has_ended = matches!(record.summary.ending, Ending::Returned | Ending::Panicked);
            let is_seen = has_ended && record.summary.ran_target && !record.summary.is_opaque;
            texts.push(is_seen.then_some(record.text));
        }
    }
    if let (Some(text), true) = (&texts[0], texts.iter().all(|text| *text == texts[0])) {
        println!("sample {}", String::from_utf8_lossy(text).replace('\n', " "));
    }
    println!("finished ")
}
