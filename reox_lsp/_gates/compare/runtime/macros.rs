//! All the generated code is calls of these, placed in the module of the item that each is about.

#[macro_export]
macro_rules! entry_point {
    () => {
        #[export_name = "main"]
        extern "C" fn __reox_main() -> i32 {
            $crate::start()
        }
    };
}

/// A part announces itself at start-up, since no path leads from the root into a private module.
#[macro_export]
macro_rules! part {
    ($name:ident, $id:expr, $role:ident, $is_open:expr, $owner:ty, |$receiver:ident| $body:expr) => {
        #[no_mangle]
        fn $name($receiver: *mut u8) -> *mut u8 {
            // What dropping the value does is among the effects of the part.
            $crate::std::hint::black_box($crate::free::<$owner> as fn(*mut u8));
            $body
        }
        const _: () = {
            extern "C" fn __reox_announce() {
                $crate::register::<$owner>($id, $crate::Role::$role, $is_open, $name)
            }
            #[used]
            #[cfg_attr(target_vendor = "apple", link_section = "__DATA,__mod_init_func")]
            #[cfg_attr(not(target_vendor = "apple"), link_section = ".init_array")]
            static __REOX_ANNOUNCE: extern "C" fn() = __reox_announce;
        };
    };
}

#[macro_export]
macro_rules! make {
    ($made:ty) => {
        $crate::Pick::<$made, 0>::NEW.make()
    };
}

/// Takes a reference.
#[macro_export]
macro_rules! show {
    ($value:expr) => {{
        let __reox_shown = $value;
        $crate::pick(__reox_shown).show(__reox_shown)
    }};
}

/// Makes the arguments, runs `$invocation`, and deals with its result as `$outcome` says.
#[macro_export]
macro_rules! call {
    (
        $opening:expr, $closing:expr, $outcome:ident,
        [$($variable:ident $name:literal $made:expr;)*] $invocation:expr
    ) => {{
        let mut __reox_call = $crate::Call::begin($opening);
        $(
            __reox_call.argument($name);
            let $variable = $made;
            __reox_call.has_type(&$variable);
        )*
        let __reox_constructs = !matches!(stringify!($outcome), "shown" | "shown_of_any_type");
        __reox_call.enter($closing, __reox_constructs);
        let __reox_result = $invocation;
        let __reox_made = $crate::outcome!($outcome, __reox_call, __reox_result);
        __reox_call.leave(__reox_constructs);
        __reox_made
    }};
}

#[macro_export]
macro_rules! outcome {
    (shown, $call:ident, $result:ident) => {{
        $call.has_type(&$result);
        $call.state_types();
        $crate::outcome!(shown_of_any_type, $call, $result)
    }};
    (shown_of_any_type, $call:ident, $result:ident) => {{
        $crate::begin_result();
        $crate::pick(&$result).consume($result);
        $crate::NOTHING
    }};
    (kept, $call:ident, $result:ident) => {
        $result
    };
    (kept_if_some, $call:ident, $result:ident) => {{
        $crate::begin_result();
        $crate::put(if $result.is_some() { "Some(..)" } else { "None" });
        $result
    }};
    (kept_if_ok, $call:ident, $result:ident) => {{
        $crate::begin_result();
        match &$result {
            $crate::std::result::Result::Ok(_) => $crate::put("Ok(..)"),
            $crate::std::result::Result::Err(__reox_error) => {
                $crate::put("Err(");
                $crate::show!(__reox_error);
                $crate::put(")")
            }
        }
        $result.ok()
    }};
}

/// Naming the type here keeps a value of another one from being taken for it.
#[macro_export]
macro_rules! construct {
    ($owner:ty, $made:expr) => {
        $crate::Option::<$owner>::map_or($made.into(), $crate::NOTHING, $crate::hand_over)
    };
}

/// A struct or a variant, from fields that are each `name "how it is said" value`.
#[macro_export]
macro_rules! literal {
    ($owner:ty, [$($path:tt)*], $opening:expr, $closing:expr, [$($field:tt $said:literal $made:expr;)*]) => {{
        $crate::say($opening);
        let __reox_made: $owner = $($path)* { $($field: { $crate::say($said); $made }),* };
        $crate::say($closing);
        $crate::hand_over(__reox_made)
    }};
}

#[macro_export]
macro_rules! fields {
    (
        $owner:ty, $receiver:ident,
        $([$($path:tt)*] $opening:literal $closing:literal [$($field:tt $variable:ident $said:literal)*])*
    ) => {{
        match *$crate::borrow::<$owner>($receiver) {
            $($($path)* { $($field: ref $variable),* } => {
                $crate::put($opening);
                $($crate::put($said); $crate::show!($variable);)*
                $crate::put($closing);
            })*
        }
        $crate::NOTHING
    }};
}

#[macro_export]
macro_rules! set_field {
    ($owner:ty, $receiver:ident, $field:tt, $made:expr) => {
        $crate::call!(concat!(".", stringify!($field), " = "), "", shown, [__reox_value "value" $made;]
            $crate::std::mem::replace(&mut $crate::borrow::<$owner>($receiver).$field, __reox_value))
    };
}

/// A closure that was returned is known by what it returns in turn.
#[macro_export]
macro_rules! results_of {
    ($closure:expr, [$($given:ty;)*]) => {{
        let mut __reox_closure = $closure;
        [(); 4].map(|()| {
            $crate::callback("its result with");
            __reox_closure($($crate::answer(|| $crate::make!($given))),*)
        })
    }};
}

#[macro_export]
macro_rules! value_of {
    (static $name:ident) => {
        unsafe { &*$crate::std::ptr::addr_of!($name) }
    };
}

#[macro_export]
macro_rules! show_static {
    (static $name:ident) => {{
        $crate::begin_static(stringify!($name));
        $crate::show!($crate::value_of!(static $name));
        $crate::NOTHING
    }};
    (thread_local $name:ident) => {{
        $crate::begin_static(stringify!($name));
        $name.with(|__reox_value| $crate::show!(__reox_value));
        $crate::NOTHING
    }};
}

/// One of the crate's types is made and shown by whichever parts there are for it.
#[macro_export]
macro_rules! own_type {
    ([$($parameters:tt)*] $owner:ty, [$($conditions:tt)*], $has_cells:expr) => {
        impl<$($parameters)*> $crate::Make for $owner $($conditions)* {
            fn make() -> Self {
                $crate::make_own()
            }
        }
        impl<$($parameters)*> $crate::Show for $owner $($conditions)* {
            const HAS_CELLS: bool = $has_cells;
            fn show(&self) {
                $crate::show_own(self)
            }
        }
    };
}

/// An object that the crate made is known by what its `$getter`s return, if those are all its methods.
#[macro_export]
macro_rules! own_object {
    ($bound:ident, $is_all:expr, [$($getter:ident)*]) => {
        impl<'a> $crate::MakeBoxed for dyn $bound + 'a {
            fn make_boxed() -> $crate::Box<Self> {
                $crate::stand_in::<Self>($crate::Box::new(<$crate::Fake as $crate::Make>::make()))
            }
        }
        impl<'a> $crate::Show for dyn $bound + 'a {
            fn show(&self) {
                if $crate::is_stand_in(self) {
                    $crate::show_fake(self as *const Self as *const $crate::Fake)
                } else if $is_all {
                    $(
                        $crate::put(concat!(" .", stringify!($getter), "() = "));
                        $crate::show!(&self.$getter());
                    )*
                } else {
                    $crate::opaque(concat!("dyn ", stringify!($bound)))
                }
            }
        }
    };
}

/// The body of a stand-in: records the call, and answers from the tape.
#[macro_export]
macro_rules! answer {
    ($name:expr, [$($argument:ident)*], $result:ty) => {{
        $crate::callback(concat!($name, "("));
        let mut __reox_separator = "";
        $($crate::put(__reox_separator); $crate::show!(&$argument); __reox_separator = ", ";)*
        $crate::put(")");
        $($crate::pick(&$argument).use_up($argument);)*
        $crate::answer(|| $crate::make!($result))
    }};
}

/// Closures given to one parameter take turns among three, so that the order of stored ones shows.
#[macro_export]
macro_rules! closure {
    ($name:expr, [$($argument:ident $given:ty;)*], $result:ty) => {{
        let __reox_closures: [fn($($given),*) -> $result; 3] = [
            |$($argument),*| $crate::answer!($name, [$($argument)*], $result),
            |$($argument),*| $crate::answer!(concat!($name, "2"), [$($argument)*], $result),
            |$($argument),*| $crate::answer!(concat!($name, "3"), [$($argument)*], $result),
        ];
        __reox_closures[$crate::next_closure($name, __reox_closures.map(|closure| closure as usize))]
    }};
}

/// For what is made inside a wrapper that has to coerce to a trait object.
#[macro_export]
macro_rules! wrapped {
    (reference $whole:ty, $made:expr) => {{
        $crate::say("&mut ");
        let __reox_made: $whole = $crate::leak($made);
        __reox_made
    }};
    (boxed $whole:ty, $made:expr) => {{
        $crate::say("Box::new(");
        let __reox_made: $whole = $crate::Box::new($made);
        $crate::say(")");
        __reox_made
    }};
    (listed $item:ty, $made:expr) => {
        $crate::many::<$item>(|| $made)
    };
    (optional $whole:ty, $made:expr) => {{
        let __reox_made: $whole =
            if $crate::is_some() { $crate::Option::Some($made) } else { $crate::Option::None };
        $crate::say(if __reox_made.is_some() { ")" } else { "" });
        __reox_made
    }};
}
