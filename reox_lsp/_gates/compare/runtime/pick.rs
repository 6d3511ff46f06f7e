//! Picks the best way to make or show a type, and falls back instead of failing to compile.
//! Method lookup tries level 0 first, and reaches the others through `Deref`.

use crate::show::{show_debug, Show};
use crate::transcript::{opaque, put, DESCRIBES, SAID};
use crate::Make;
use std::any::type_name;
use std::fmt::Debug;
use std::marker::PhantomData;

const MOST_OVERWRITTEN: usize = 32;
const MOST_ITEMS: usize = 600;

pub struct Pick<T: ?Sized, const LEVEL: u8>(PhantomData<T>);

impl<T: ?Sized, const LEVEL: u8> Pick<T, LEVEL> {
    pub const NEW: Self = Pick(PhantomData);
}

pub fn pick<T: ?Sized>(_: &T) -> Pick<T, 0> {
    Pick(PhantomData)
}

macro_rules! falls_back {
    ($($level:literal to $next:literal),*) => {$(
        impl<T: ?Sized> std::ops::Deref for Pick<T, $level> {
            type Target = Pick<T, $next>;
            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                unsafe { &*(self as *const Self as *const Self::Target) }
            }
        }
    )*};
}

falls_back!(0 to 1, 1 to 2, 2 to 3, 3 to 4, 4 to 5, 5 to 6, 6 to 7);

impl<T: Make> Pick<T, 0> {
    pub fn make(&self) -> T {
        T::make()
    }
}

impl<T> Pick<T, 1> {
    pub fn make(&self) -> T {
        crate::give_up(type_name::<T>())
    }

    pub fn use_up(&self, _: T) {}
}

/// Two equal values can be in different places, so a `&mut` that the code hands out is written through.
fn overwrite<T: Make>(place: &mut T) {
    let said = unsafe { SAID.len() };
    if T::IS_PLAIN {
        *place = T::make();
    }
    if unsafe { DESCRIBES } {
        unsafe { SAID.truncate(said) }
    }
}

impl<'a, T: Make> Pick<&'a mut T, 0> {
    pub fn consume(&self, value: &'a mut T) {
        put("&mut ");
        value.show();
        overwrite(value)
    }

    pub fn use_up(&self, value: &'a mut T) {
        overwrite(value)
    }
}

impl<'a, T: Make> Pick<&'a mut [T], 0> {
    pub fn use_up(&self, values: &'a mut [T]) {
        values.iter_mut().take(MOST_OVERWRITTEN).for_each(overwrite)
    }
}

impl<'a, T: Make> Pick<Option<&'a mut T>, 0> {
    pub fn consume(&self, value: Option<&'a mut T>) {
        let Some(value) = value else { return put("None") };
        put("Some(&mut ");
        value.show();
        overwrite(value);
        put(")")
    }
}

impl<T: Show + ?Sized> Pick<T, 1> {
    pub fn show(&self, value: &T) {
        value.show()
    }
}

impl<T: Show> Pick<T, 1> {
    pub fn consume(&self, value: T) {
        value.show()
    }
}

fn drain<T: Iterator>(mut items: T, show: fn(&T::Item)) {
    put("an iterator over [");
    for index in 0..MOST_ITEMS {
        let Some(item) = items.next() else { return put("]") };
        put(if index > 0 { ", " } else { "" });
        show(&item);
    }
    put(", ..]")
}

impl<T: Iterator> Pick<T, 2>
where
    T::Item: Show,
{
    pub fn consume(&self, value: T) {
        drain(value, Show::show)
    }
}

impl<T: Iterator> Pick<T, 3>
where
    T::Item: Debug,
{
    pub fn consume(&self, value: T) {
        drain(value, |item| show_debug(item, type_name::<T::Item>()))
    }
}

impl<T: Show, E: Debug> Pick<Result<T, E>, 4> {
    pub fn show(&self, value: &Result<T, E>) {
        put(if value.is_ok() { "Ok(" } else { "Err(" });
        match value {
            Ok(value) => value.show(),
            Err(error) => show_debug(error, type_name::<E>()),
        }
        put(")")
    }

    pub fn consume(&self, value: Result<T, E>) {
        self.show(&value)
    }
}

impl<T: Debug + ?Sized> Pick<T, 5> {
    pub fn show(&self, value: &T) {
        show_debug(&value, type_name::<T>())
    }
}

impl<T: Debug> Pick<T, 5> {
    pub fn consume(&self, value: T) {
        self.show(&value)
    }
}

/// A boxed closure of ours is a function pointer. One that wraps it has the same size, so this is
/// for fields only, whose closures are also seen by being called.
fn show_boxed<T: ?Sized>(boxed: &Box<T>) {
    let is_pointer =
        type_name::<T>().contains("::Fn") && std::mem::size_of_val(&**boxed) == std::mem::size_of::<usize>();
    let address =
        if is_pointer { unsafe { (&**boxed as *const T as *const usize).read_unaligned() } } else { 0 };
    crate::stand_ins::show_closure(address, type_name::<T>());
    put(";")
}

impl<T: ?Sized> Pick<Box<T>, 6> {
    pub fn show(&self, value: &Box<T>) {
        show_boxed(value)
    }
}

impl<T: ?Sized> Pick<Option<Box<T>>, 6> {
    pub fn show(&self, value: &Option<Box<T>>) {
        value.iter().for_each(show_boxed)
    }
}

impl<T: ?Sized> Pick<Vec<Box<T>>, 6> {
    pub fn show(&self, value: &Vec<Box<T>>) {
        value.iter().for_each(show_boxed)
    }
}

impl<T: ?Sized> Pick<T, 7> {
    pub fn show(&self, _: &T) {
        opaque(type_name::<T>())
    }
}

impl<T> Pick<T, 7> {
    pub fn consume(&self, value: T) {
        self.show(&value)
    }
}
